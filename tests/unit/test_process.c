// SPDX-License-Identifier: Apache-2.0
#include "base/process.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void test_each_end_of_a_child_is_told_apart(void **state) {
    static const struct {
        const char *argv[4], *folder;
        int timeout_ms;
        enum mp_process_outcome outcome;
        const char *expected; /* its output, or else the message */
    } cases[] = {
        {{"echo", "a b; $HOME"}, NULL, 0, MP_PROCESS_SUCCEEDED, "a b; $HOME\n"},
        {{"cat"}, NULL, 0, MP_PROCESS_SUCCEEDED, ""},
        {{"pwd"}, "/", 0, MP_PROCESS_SUCCEEDED, "/\n"},
        {{"meshpack-absent"}, NULL, 0, MP_PROCESS_NOT_INSTALLED, "meshpack-absent is not installed, or not in PATH"},
        {{"pwd"}, "absent", 0, MP_PROCESS_NOT_STARTED, "cannot run pwd in absent, which is not a folder"},
        {{"sh", "-c", "exit 127"}, NULL, 0, MP_PROCESS_FAILED, "sh failed with status 127"},
        {{"sh", "-c", "echo out; echo why >&2; false"}, NULL, 0, MP_PROCESS_FAILED, "sh failed: why"},
        {{"sh", "-c", "kill -9 $$"}, NULL, 0, MP_PROCESS_FAILED, "sh was ended by signal 9"},
        {{"yes"}, NULL, 0, MP_PROCESS_STOPPED, "yes wrote more than the limit of 100 bytes"},
        {{"sleep", "600"}, NULL, 10, MP_PROCESS_STOPPED, "sleep gave no answer for 0.01 s"},
    };
    (void)state;
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_process_options options = {
            .argv = cases[i].argv, .folder = cases[i].folder, .output_limit = 100, .timeout_ms = cases[i].timeout_ms};
        struct mp_process child;
        struct mp_error err;
        int rc = mp_process_run(&child, &options, &err);
        assert_string_equal(rc == 0 ? mp_buffer_text(&child.out) : err.message, cases[i].expected);
        assert_int_equal(child.outcome, cases[i].outcome);
        mp_process_free(&child);
    }
}

static void test_a_large_input_blocks_nobody_whether_it_is_read_or_not(void **state) {
    struct mp_buffer input = {0};
    struct mp_process child;
    struct mp_error err;
    (void)state;
    mp_buffer_repeat(&input, 'x', 1 << 20);
    struct mp_process_options options = {
        .argv = (const char *[]){"cat", NULL}, .input = input.data, .input_len = input.len};
    assert_int_equal(mp_process_run(&child, &options, &err), 0);
    assert_string_equal(child.out.data, input.data);
    mp_process_free(&child);
    options.argv = (const char *[]){"true", NULL};
    assert_int_equal(mp_process_run(&child, &options, &err), 0);
    mp_process_free(&child);
    mp_buffer_free(&input);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_end_of_a_child_is_told_apart),
        cmocka_unit_test(test_a_large_input_blocks_nobody_whether_it_is_read_or_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
