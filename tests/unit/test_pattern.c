// SPDX-License-Identifier: Apache-2.0
#include "base/pattern.h"

#include "base/attributes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static void test_an_expression_matches_anywhere_as_in_re2(void **state) {
    static const struct {
        const char *expression, *yes, *no;
    } cases[] = {
        {"Pod", "MyPodTemplate", "pod"},
        {"^Pod$", "Pod", "Pod\n"},
        {"^(Role|User)s?$", "Users", "ClusterRole"},
        {"a|^b", "b", "cb"},
        {"(?i)pod", "POD", "PAD"},
        {"(?P<name>a)(?<other>b)(?:c)", "abc", "ab"},
        {"^[\\w-.]+$", "a-b.c", "a,b"},
        {"^[]a]$", "]", "b"},
        {"^[^[:digit:]:]$", "a", ":"},
        {"^[:a:]$", ":", "b"},
        {"^a{2,3}?$", "aaa", "aaaa"},
        {"^a{,2}$", "a{,2}", "aa"},
        {"^*a", "ba", "b"},
        {"\\Qa.b", "a.b", "axb"},
        {"^\\x41\\x{42}\\103\\v$", "ABC\v", "ABC\n"},
        {"^\\pL\\p{Lu}.$", "a\xC3\x89\xC3\xA9", "aaa"},
        {"^\\p{Greek}\\p{^Latin}\\P{Nd}\\p{Any}$", "\xCE\xB1-a1", "a-a1"},
        {"^(a{2}|b{1,10}){2,100}c{0,1000}$", "aab", "aa"},
        {"b.", "a\nbc", "b\xFF"},
    };
    (void)state;
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        assert_null(mp_pattern_problem(cases[i].expression));
        if (!mp_pattern_search(cases[i].expression, cases[i].yes) ||
            mp_pattern_search(cases[i].expression, cases[i].no))
            fail_msg("%s", cases[i].expression);
    }
    assert_true(mp_pattern_search("", "anything"));
}

static void test_what_re2_cannot_read_has_a_problem_and_matches_nothing(void **state) {
    static const char *const refused[] = {
        "*",
        "a**",
        "a++",
        "a{1001}",
        "(a",
        "a)",
        "a)(b",
        "[a",
        "[z-a]",
        "a\\",
        "(a)\\1",
        "a\\Z",
        "\\ha",
        "\\x{4",
        "\\p",
        "(?=a)",
        "(?!b)",
        "(?<=a)a",
        "(?<!b)a",
        "(?>a)",
        "(?x)a",
        "(?#c)a",
        "(?R)",
        "(*ANY)a",
        "\\p{Emoji}",
        "\\p{sc=Latin}",
        "\\p{latin}",
        "\\p{L&}",
        "\\p{}",
        "\\p{^}",
        "(a{1,63}b?){1,16}",
        "((a{11})*|b){100,}",
    };
    (void)state;
    for (size_t i = 0; i < MP_COUNT(refused); i++)
        if (!mp_pattern_problem(refused[i]) || mp_pattern_new(refused[i]) || mp_pattern_search(refused[i], "aaa"))
            fail_msg("%s", refused[i]);
}

static void test_nested_repeats_do_not_backtrack(void **state) {
    static const char text[] = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!";
    (void)state;
    assert_false(mp_pattern_search("^(a+)+$", text));
    assert_true(mp_pattern_search("^(a+)+$|!", text));
}

static void test_many_alternatives_at_once_still_match(void **state) {
    char text[302] = {0};
    (void)state;
    memset(text, 'a', 300);
    assert_false(mp_pattern_search("[a-z]{290}b", text));
    text[300] = 'b';
    assert_true(mp_pattern_search("[a-z]{290}b", text));
    assert_true(mp_pattern_search("^(x?){200}ab$", "ab"));
    assert_false(mp_pattern_search("^(x?){200}ab$", "abb"));
    assert_true(mp_pattern_search("(.?){1000}x$", "too costly to decide: x?"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_expression_matches_anywhere_as_in_re2),
        cmocka_unit_test(test_what_re2_cannot_read_has_a_problem_and_matches_nothing),
        cmocka_unit_test(test_nested_repeats_do_not_backtrack),
        cmocka_unit_test(test_many_alternatives_at_once_still_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
