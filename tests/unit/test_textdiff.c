// SPDX-License-Identifier: Apache-2.0
#include "base/textdiff.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void diff(struct mp_buffer *out, const char *before, const char *after) {
    mp_textdiff(out, (struct mp_diff_text){"a", before, strlen(before)},
                (struct mp_diff_text){"b", after, strlen(after)});
}

static void assert_diff(const char *before, const char *after, const char *expected) {
    struct mp_buffer out = {0};
    diff(&out, before, after);
    assert_string_equal(mp_buffer_text(&out), expected);
    mp_buffer_free(&out);
}

static size_t line_length(const char *text) {
    return strcspn(text, "\n") + 1;
}

/* As `patch` does without fuzz, for texts that end with a newline. Returns the number of changed lines. */
static size_t assert_applies(const char *before, const char *after) {
    struct mp_buffer patch = {0}, result = {0};
    size_t next_line = 1, changes = 0;
    diff(&patch, before, after);
    for (const char *at = patch.len ? strstr(patch.data, "@@") : ""; *at; at += line_length(at)) {
        size_t len = line_length(at) - 1;
        if (*at == '@') {
            for (size_t start = strtoul(at + 4, NULL, 10); next_line < start; next_line++) {
                mp_buffer_add(&result, before, line_length(before));
                before += line_length(before);
            }
            continue;
        }
        if (*at != '+') {
            assert_memory_equal(before, at + 1, len);
            before += len;
            next_line++;
        }
        if (*at != '-')
            mp_buffer_add(&result, at + 1, len);
        changes += *at != ' ';
    }
    mp_buffer_puts(&result, before);
    assert_string_equal(mp_buffer_text(&result), after);
    mp_buffer_free(&patch);
    mp_buffer_free(&result);
    return changes;
}

static void test_small_diffs_have_the_usual_form(void **state) {
    (void)state;
    assert_diff("x\n", "x\n", "");
    assert_diff("", "x\n", "--- a\n+++ b\n@@ -0,0 +1,1 @@\n+x\n");
    assert_diff("x\n", "x", "--- a\n+++ b\n@@ -1,1 +1,1 @@\n-x\n+x\n\\ No newline at end of file\n");
    assert_diff("1\n2\n3\n4\n5\n6\n7\n8\n9\n", "1\n2\n3\n4\nfive\n6\n7\n8\n9\n",
                "--- a\n+++ b\n@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+five\n 6\n 7\n 8\n");
}

static void test_a_name_cannot_add_lines_to_the_diff(void **state) {
    (void)state;
    struct mp_buffer out = {0};
    mp_textdiff(&out, (struct mp_diff_text){"a b\n", "\0\n", 2}, (struct mp_diff_text){"/dev/null", "", 0});
    assert_string_equal(out.data, "--- \"a b\\012\"\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-");
    mp_buffer_free(&out);
}

static unsigned next_random(uint32_t *seed, unsigned bound) {
    *seed = *seed * 1664525u + 1013904223u;
    return (*seed >> 8) % bound;
}

static void test_the_diff_of_random_texts_applies(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int round = 0; round < 500; round++) {
        struct mp_buffer texts[2] = {{0}};
        unsigned alphabet = 2 + next_random(&seed, round % 2 ? 4 : 400), rarity = 2 + next_random(&seed, 30);
        for (unsigned lines = next_random(&seed, 400); lines > 0; lines--) {
            unsigned value = next_random(&seed, alphabet);
            for (int side = 0; side < 2; side++)
                if (next_random(&seed, rarity))
                    mp_buffer_printf(&texts[side], "%u\n", value);
        }
        assert_applies(mp_buffer_text(&texts[0]), mp_buffer_text(&texts[1]));
        mp_buffer_free(&texts[0]);
        mp_buffer_free(&texts[1]);
    }
}

static void test_many_changes_in_a_large_text_stay_minimal(void **state) {
    (void)state;
    struct mp_buffer before = {0}, after = {0};
    for (int i = 0; i < 100000; i++) {
        mp_buffer_printf(&before, "%d\n", i % 7);
        mp_buffer_printf(&after, "%d\n", i % 100 ? i % 7 : -1);
    }
    assert_int_equal(assert_applies(before.data, after.data), 2000);
    mp_buffer_free(&before);
    mp_buffer_free(&after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_small_diffs_have_the_usual_form),
        cmocka_unit_test(test_a_name_cannot_add_lines_to_the_diff),
        cmocka_unit_test(test_the_diff_of_random_texts_applies),
        cmocka_unit_test(test_many_changes_in_a_large_text_stay_minimal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
