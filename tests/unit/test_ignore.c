// SPDX-License-Identifier: Apache-2.0
#include "base/fs.h"
#include "base/process.h"
#include "base/text.h"
#include "model/ignore.h"
#include "model/listing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { RANDOM_CASES = 1500 };

static const char *const paths[] = {"a",
                                    "b/a",
                                    "b/b/a",
                                    "b/b/b/ab",
                                    "ab/a",
                                    "ab/b/ba",
                                    "ba",
                                    "c/a/b/c",
                                    "c/ab/a/b",
                                    "c/c",
                                    "A",
                                    "1",
                                    "-",
                                    "]",
                                    "[a",
                                    "!a",
                                    "#b",
                                    "*",
                                    "b ",
                                    " b",
                                    "a\\b",
                                    "a\t",
                                    "\xC3\xA9",
                                    "components/drafting/App.json",
                                    "components/draft-1.json",
                                    "draft.json"};

static const char *const table[] = {"**/draft*.json",
                                    "components/**/*.json",
                                    "components/*.json",
                                    "**/a/**/b",
                                    "b/**",
                                    "b/**/",
                                    "**/b/",
                                    "/**/a",
                                    "**",
                                    "b/**\\/a",
                                    "*/a",
                                    "/*\n!/b",
                                    "*\n!*/\n!a",
                                    "b/\n!b/a",
                                    "b/*\n!b/a",
                                    "a\n!a\na",
                                    "./a",
                                    "//a",
                                    "b//a",
                                    "/",
                                    "!",
                                    "#b",
                                    "\\#b",
                                    "!a",
                                    "\\!a",
                                    "\\*",
                                    "b  ",
                                    "b\\ ",
                                    "b\\  ",
                                    " b",
                                    "a\t",
                                    "a\r\nba\r",
                                    "a\\",
                                    "a\\\\b",
                                    "\357\273\277a",
                                    "?",
                                    "??",
                                    "b?a",
                                    "[a",
                                    "[]]",
                                    "[!a]",
                                    "[^a-b]",
                                    "[a-]",
                                    "[b-a]",
                                    "[--1]",
                                    "b[/]a",
                                    "[[:upper:][:digit:]]",
                                    "[[:nothing:]a]",
                                    "[[:a]",
                                    "[\\]]",
                                    "*a*a*a*a*a*a*a*a*b"};

static unsigned next_random(unsigned *seed, size_t limit) {
    *seed = *seed * 1103515245U + 12345U;
    return (*seed >> 16) % limit;
}

/* Some versions of git, against its manual, let two stars after a letter cross folders. So none is made there. */
static const char *random_rules(struct mp_arena *arena, unsigned *seed) {
    static const char *const pieces[] = {"a",    "a",   "b",    "b",    "c", "/", "/", "*",  "*", "?",
                                         "/**/", "/**", "[ab]", "[!a]", "[", "]", "-", "\\", " "};
    static const char *const starts[] = {"", "", "", "!", "/", "**/", "!**/"};
    struct mp_buffer text = {0};
    for (unsigned lines = 1 + next_random(seed, 3); lines; lines--) {
        mp_buffer_puts(&text, starts[next_random(seed, MP_COUNT(starts))]);
        for (unsigned count = 1 + next_random(seed, 4); count; count--) {
            const char *piece = pieces[next_random(seed, MP_COUNT(pieces))];
            if (*piece != '*' || !mp_text_ends_with(mp_buffer_text(&text), "*"))
                mp_buffer_puts(&text, piece);
        }
        mp_buffer_putc(&text, '\n');
    }
    return mp_buffer_finish(&text, arena);
}

static void write_rules(struct mp_arena *arena, struct mp_entries *entries, const char *root, const char *folder,
                        const char *rules) {
    struct mp_error err;
    assert_int_equal(mp_fs_make_folders(mp_path_join(arena, root, folder), &err), 0);
    FILE *file = fopen(mp_arena_printf(arena, "%s/%s/.gitignore", root, folder), "w");
    assert_non_null(file);
    fputs(rules, file);
    assert_int_equal(fclose(file), 0);
    MP_PUSH(arena, entries, (struct mp_entry){mp_path_join(arena, folder, MP_IGNORE_FILE), rules, strlen(rules)});
}

/* Each case has a folder of its own, so that one run of git answers for all. Gives how many paths were ignored. */
static size_t compare_with_git(struct mp_arena *arena, struct mp_strings cases, const char *deeper_rules) {
    char root[] = "/tmp/meshpack-ignore-XXXXXX";
    assert_non_null(mkdtemp(root));
    struct mp_entries entries = {0};
    struct mp_buffer questions = {0};
    for (size_t i = 0; i < cases.count; i++) {
        write_rules(arena, &entries, root, mp_arena_printf(arena, "%zu", i), cases.items[i]);
        if (deeper_rules)
            write_rules(arena, &entries, root, mp_arena_printf(arena, "%zu/b", i), deeper_rules);
        for (size_t k = 0; k < MP_COUNT(paths); k++) {
            const char *path = mp_arena_printf(arena, "%zu/%s", i, paths[k]);
            MP_PUSH(arena, &entries, (struct mp_entry){.path = path, .data = ""});
            mp_buffer_add(&questions, path, strlen(path) + 1);
        }
    }
    static const char script[] =
        "unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE XDG_CONFIG_HOME; export HOME=$PWD; git init -q && "
        "git -c core.ignoreCase=false check-ignore --no-index --stdin -z";
    struct mp_process_options options = {.argv = (const char *[]){"sh", "-c", script, NULL},
                                         .folder = root,
                                         .input = questions.data,
                                         .input_len = questions.len};
    struct mp_process git;
    struct mp_error err;
    int rc = mp_process_run(&git, &options, &err);
    mp_fs_remove_tree(root);
    if (rc < 0)
        fail_msg("%s", err.message);

    struct mp_map ignored_by_git = {0}, kept = {0};
    for (size_t at = 0; at < git.out.len; at += strlen(git.out.data + at) + 1)
        mp_map_put(arena, &ignored_by_git, git.out.data + at, "");
    struct mp_listing listing = mp_listing_of_entries(arena, entries);
    for (size_t i = 0; i < listing.count; i++)
        if (listing.items[i].guess != MP_GUESS_SKIPPED)
            mp_map_put(arena, &kept, listing.items[i].path, "");
    for (size_t at = 0; at < questions.len; at += strlen(questions.data + at) + 1) {
        const char *path = questions.data + at;
        bool is_kept = mp_map_get(&kept, path) != NULL;
        if (is_kept == (mp_map_get(&ignored_by_git, path) != NULL))
            fail_msg("unlike git, `%s` %s `%s`", cases.items[strtoul(path, NULL, 10)], is_kept ? "keeps" : "ignores",
                     path);
    }
    mp_process_free(&git);
    mp_buffer_free(&questions);
    return ignored_by_git.count;
}

static void test_a_table_of_rules_agrees_with_git(void **state) {
    struct mp_arena arena = {0};
    struct mp_strings cases = {(const char **)table, MP_COUNT(table)};
    (void)state;
    assert_true(compare_with_git(&arena, cases, NULL) > cases.count);
    assert_true(compare_with_git(&arena, cases, "!a\n/b/b\n") > cases.count);
    mp_arena_free(&arena);
}

static void test_random_rules_agree_with_git(void **state) {
    struct mp_arena arena = {0};
    struct mp_strings cases = {0};
    unsigned seed = 1;
    (void)state;
    for (size_t i = 0; i < RANDOM_CASES; i++)
        MP_PUSH(&arena, &cases, random_rules(&arena, &seed));
    assert_true(compare_with_git(&arena, cases, NULL) > RANDOM_CASES);
    mp_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_table_of_rules_agrees_with_git),
        cmocka_unit_test(test_random_rules_agree_with_git),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
