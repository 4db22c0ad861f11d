// SPDX-License-Identifier: Apache-2.0
/* The choices that an end-to-end test cannot make, since they would contact the default server. */
#include "meshery/settings.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void test_with_nothing_said_the_server_is_local_and_so_is_the_provider(void **state) {
    static const struct mp_server_choice choices[] = {{0}, {.server = "", .token = "", .home = "testdata"}};
    (void)state;
    for (size_t i = 0; i < MP_COUNT(choices); i++) {
        struct mp_arena arena = {0};
        struct mp_server_settings settings = {0};
        struct mp_error err;
        assert_int_equal(mp_server_settings_resolve(&settings, &arena, &choices[i], &err), 0);
        assert_string_equal(settings.url, "http://localhost:9081");
        assert_string_equal(settings.provider, "None");
        assert_string_equal(settings.token, "");
        mp_arena_free(&arena);
    }
}

static void test_a_context_that_cannot_be_read_does_not_fall_back_to_the_default(void **state) {
    static const struct mp_server_choice choices[] = {
        {.context = "production"},
        {.context = "production", .home = "testdata"},
        {.config = "testdata/absent.yaml"},
    };
    (void)state;
    for (size_t i = 0; i < MP_COUNT(choices); i++) {
        struct mp_arena arena = {0};
        struct mp_server_settings settings = {0};
        struct mp_error err;
        assert_int_equal(mp_server_settings_resolve(&settings, &arena, &choices[i], &err), -1);
        assert_int_equal(err.kind, MP_ERR_USAGE);
        mp_arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_with_nothing_said_the_server_is_local_and_so_is_the_provider),
        cmocka_unit_test(test_a_context_that_cannot_be_read_does_not_fall_back_to_the_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
