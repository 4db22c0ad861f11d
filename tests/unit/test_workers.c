// SPDX-License-Identifier: Apache-2.0
#include "base/workers.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

static void use_much_stack(void *total) {
    volatile char frame[1 << 20];
    for (size_t i = sizeof frame; i--;)
        frame[i] = 1;
    *(int *)total = frame[0] + frame[sizeof frame - 1];
}

static void do_nothing(void *context) {
    (void)context;
}

static void test_a_thread_has_a_large_stack_where_the_default_is_small(void **state) {
    int total = 0;
    (void)state;
#ifdef __linux__
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    assert_int_equal(pthread_setattr_default_np(&small), 0);
    pthread_attr_destroy(&small);
#endif
    setenv("MESHPACK_THREADS", "2", 1);
    mp_workers_run_beside(use_much_stack, do_nothing, &total);
    assert_int_equal(total, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_thread_has_a_large_stack_where_the_default_is_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
