// SPDX-License-Identifier: Apache-2.0
#include "base/attributes.h"
#include "base/version.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* Oldest first. */
static const char *const versions[] = {"",
                                       "1..2",
                                       "1.x",
                                       "latest",
                                       "nightly-9",
                                       "nightly-10",
                                       "v", /* no versions */
                                       "0.9.0",
                                       "v0.10.0",
                                       "1.0.0-2",
                                       "1.0.0-10",
                                       "1.0.0-1a",
                                       "1.0.0-RC",
                                       "1.0.0-alpha",
                                       "v1.0.0-alpha.1",
                                       "1.0.0-alpha.beta",
                                       "1.0.0-alpha-1",
                                       "1.0.0-beta",
                                       "1.0.0-beta.2",
                                       "1.0.0-beta.11",
                                       "v1.0.0-rc.1",
                                       "v1.0.0-rc.1+b9",
                                       "1.0.0-rc10",
                                       "1.0.0-rc2",
                                       "1.0",
                                       "1.0.0",
                                       "v1.0.0",
                                       "v1.0.0+a-1",
                                       "v1.0.0+b2",
                                       "v1.0.0+b10",
                                       "1.0.0.1",
                                       "1.0.1-0",
                                       "1.02.0",
                                       "1.2.0",
                                       "v1.10",
                                       "2",
                                       "2024.1.5",
                                       "18446744073709551616.0.0",
                                       "18446744073709551617.0.0"};

static void test_every_pair_of_versions_is_in_order(void **state) {
    (void)state;
    for (size_t i = 0; i < MP_COUNT(versions); i++) {
        for (size_t k = 0; k < MP_COUNT(versions); k++) {
            int order = mp_semver_compare(versions[i], versions[k]);
            if ((order < 0) != (i < k) || (order > 0) != (i > k))
                fail_msg("`%s` against `%s` gives %d", versions[i], versions[k], order);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_pair_of_versions_is_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
