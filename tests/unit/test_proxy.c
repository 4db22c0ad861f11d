// SPDX-License-Identifier: Apache-2.0
#include "base/attributes.h"
#include "http/environment.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const struct {
    const char *url;
    const char *list;
    bool is_bypassed;
} cases[] = {
    {"https://a.example", "*", true},
    {"https://a.example", "other.test, *", true},
    {"https://a.example", ", ,", false},
    {"https://a.example", "A.Example", true},
    {"https://b.a.example", "x.test , a.example", true},
    {"https://ba.example", "a.example", false},
    {"https://b.a.example", ".a.example", true},
    {"https://b.a.example", "*.a.example", true},
    {"https://a.example", ".a.example", false},
    {"https://a.example", "a.example:443", true},
    {"http://a.example", "a.example:443", false},
    {"http://me:secret@a.example:9081/x", "a.example:9081", true},
    {"http://192.0.2.7", "192.0.2.7", true},
    {"http://192.0.2.7", "2.7", false},
    {"http://192.0.2.7:81", "192.0.2.7:80", false},
    {"http://192.0.2.7", "192.0.2.0/29", true},
    {"http://192.0.2.8", "192.0.2.0/29", false},
    {"http://192.0.2.7", "192.0.2.7/33", false},
    {"http://192.0.2.7", "::/0", false},
    {"http://[2001:db8::1]", "2001:db8:0::1", true},
    {"http://[2001:db8::1]:81", "[2001:db8::1]:81", true},
    {"http://[2001:db8::1]", "2001:db8::/32", true},
    {"http://[2001:db8::1]", "2001:db8:1::/48", false},
};

static void test_no_proxy_names_domains_ports_and_networks(void **state) {
    (void)state;
    for (size_t i = 0; i < MP_COUNT(cases); i++)
        if (mp_proxy_is_bypassed(cases[i].url, cases[i].list) != cases[i].is_bypassed)
            fail_msg("%s with NO_PROXY=%s", cases[i].url, cases[i].list);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_no_proxy_names_domains_ports_and_networks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
