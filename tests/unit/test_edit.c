// SPDX-License-Identifier: Apache-2.0
#include "doc/edit.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum action { SET, RENAME, INSERT, APPEND, WRAP };

static const struct edit_case {
    enum mp_syntax syntax;
    enum action action;
    const char *before;
    const char *pointer;
    const char *key;
    const char *value; /* as JSON */
    const char *after; /* NULL if the edit is refused */
} cases[] = {
    {MP_JSON, SET, "{\"a\" : 1.10, \"b\":2}", "/b", NULL, "true", "{\"a\" : 1.10, \"b\":true}"},
    {MP_JSON, SET, "{\"a\": [1, 2]}", "/a", NULL, "\"x\\\"\"", "{\"a\": \"x\\\"\"}"},
    {MP_JSON, SET, "{\"a\": null}", "/a", NULL, "{\"b\": [1]}", "{\"a\": {\"b\":[1]}}"},
    {MP_JSON, SET, "{\r\n\t\"a\": 1\r\n}", "/a", NULL, "{\"b\": [1]}",
     "{\r\n\t\"a\": {\r\n\t\t\"b\": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}"},
    {MP_JSON, RENAME, "{\"a\" : 1}", "/a", "bb", NULL, "{\"bb\" : 1}"},
    {MP_JSON, RENAME, "{\"\\u0061\": 1}", "/a", "b", NULL, NULL},
    {MP_JSON, INSERT, "{\"a\":1,\"b\":2}", "/b", "k", "false", "{\"a\":1,\"k\":false,\"b\":2}"},
    {MP_JSON, INSERT, "[\n  1\n]", "/0", NULL, "[2]", "[\n  [\n    2\n  ],\n  1\n]"},
    {MP_JSON, INSERT, "[1]", "/0", "k", "1", NULL},
    {MP_JSON, APPEND, "{\n    \"a\": 1\n}", "", "k", "[2]", "{\n    \"a\": 1,\n    \"k\": [\n        2\n    ]\n}"},
    {MP_JSON, APPEND, "{\"a\": {}}", "/a", "k", "null", "{\"a\": {\"k\": null}}"},
    {MP_JSON, APPEND, "[1, 2]", "", NULL, "3", "[1, 2, 3]"},
    {MP_JSON, WRAP, "{\"a\": [1] }", "/a", NULL, NULL, "{\"a\": [[1]] }"},
    {MP_YAML, SET, "a: 'x' # why\n", "/a", NULL, "\"y\"", "a: 'y' # why\n"},
    {MP_YAML, SET, "a: x\n", "/a", NULL, "\"no\"", "a: \"no\"\n"},
    {MP_YAML, SET, "a:\nb: 1\n", "/a", NULL, "true", "a: true\nb: 1\n"},
    {MP_YAML, SET, "a:\nb: 1\n", "/a", NULL, "[1]", "a:\n  - 1\nb: 1\n"},
    {MP_YAML, SET, "a: &n x\n", "/a", NULL, "\"y\"", "a: &n \"y\"\n"},
    {MP_YAML, SET, "- a: 1\n  b: 2\n", "/0/a", NULL, "{\"c\": {\"d\": 3}}", "- a:\n    c:\n      d: 3\n  b: 2\n"},
    {MP_YAML, SET, "a:\n- 1\n- 2\nb: 3\n", "/a", NULL, "{}", "a: {}\nb: 3\n"},
    {MP_YAML, SET, "a:\n  t: |\n    x\nb: 3\n", "/a", NULL, "1", "a: 1\nb: 3\n"},
    {MP_YAML, SET, "- 1\n", "/0", NULL, "{\"a\": 1, \"b\": 2}", "- a: 1\n  b: 2\n"},
    {MP_YAML, SET, "a: 1 # why\n", "/a", NULL, "[\"x\\nz\"]", "a: [\"x\\nz\"] # why\n"},
    {MP_YAML, SET, "a: # why\n  b: 1\n", "/a", NULL, "1", NULL},
    {MP_YAML, SET, "a: !!str x\n", "/a", NULL, "1", NULL},
    {MP_YAML, SET, "a: |\n  x\n\n  # y\n\n# z\nb: 2\n", "/a", NULL, "1", "a: 1\n\n# z\nb: 2\n"},
    {MP_YAML, SET, "a: >- # why\n  x\n", "/a", NULL, "1", NULL},
    {MP_YAML, SET, "a: &n {b: 1}\nc: *n\n", "/c/b", NULL, "2", NULL},
    {MP_YAML, SET, "a: &n 1\nc: [*n]\n", "/c/0", NULL, "2", NULL},
    {MP_YAML, INSERT, "- a: 1\r\n", "/0/a", "k", "{\"b\": true}", "- k:\r\n    b: true\r\n  a: 1\r\n"},
    {MP_YAML, INSERT, "a:\n  -   x\n", "/a/0", NULL, "\"w\"", "a:\n  -   w\n  -   x\n"},
    {MP_YAML, INSERT, "-   x\n", "/0", NULL, "{\"a\": 1, \"b\": 2}", "-   a: 1\n    b: 2\n-   x\n"},
    {MP_YAML, INSERT, "a: [x, z]\n", "/a/0", NULL, "\"v, w\"", "a: [\"v, w\", x, z]\n"},
    {MP_YAML, APPEND, "a:\n  b: 1 # why\nc: 2\n", "/a", "k", "[1]", "a:\n  b: 1 # why\n  k:\n    - 1\nc: 2\n"},
    {MP_YAML, APPEND, "a: |\n  x\n", "", "k", "false", "a: |\n  x\nk: false\n"},
    {MP_YAML, APPEND, "a:\n- x\nb: 1", "/a", NULL, "{\"c\": 1, \"d\": 2}", "a:\n- x\n- c: 1\n  d: 2\nb: 1"},
    {MP_YAML, APPEND, "a: []\n", "/a", NULL, "\"x\"", "a: [x]\n"},
    {MP_YAML, WRAP, "a:\n  b: 1\n  c: 2\n", "/a", NULL, NULL, "a:\n  - b: 1\n    c: 2\n"},
};

static bool edit(struct mp_editor editor, const struct edit_case *row) {
    const struct mp_node *node = mp_node_at_pointer(editor.doc->roots.items[0], row->pointer);
    const char *json = row->value ? row->value : "null";
    const struct mp_node *value = mp_json_parse(editor.arena, json, strlen(json), NULL);
    switch (row->action) {
    case SET:
        return mp_edit_set(editor, node, value);
    case RENAME:
        return mp_edit_rename_key(editor, node, row->key);
    case INSERT:
        return mp_edit_insert(editor, node, row->key, value);
    case APPEND:
        return mp_edit_append(editor, node, row->key, value);
    default:
        return mp_edit_wrap_in_array(editor, node);
    }
}

static void test_each_edit_follows_the_layout_around_it(void **state) {
    (void)state;
    for (const struct edit_case *row = cases; row < cases + MP_COUNT(cases); row++) {
        struct mp_doc *doc = mp_doc_parse(row->before, strlen(row->before), row->syntax);
        struct mp_edits edits = {0};
        struct mp_buffer out = {0};
        bool made = edit((struct mp_editor){&doc->arena, doc, &edits}, row);
        mp_edits_apply(&out, doc, &edits, 1);
        assert_string_equal(mp_buffer_text(&out), row->after ? row->after : row->before);
        assert_int_equal(made, row->after != NULL);
        struct mp_doc *after = mp_doc_parse(out.data, out.len, row->syntax);
        assert_null(after->error.message);
        mp_doc_free(after);
        mp_buffer_free(&out);
        mp_doc_free(doc);
    }
}

static void test_a_list_that_overlaps_is_left_out_whole(void **state) {
    (void)state;
    struct {
        struct mp_edit first[2], second[2];
        size_t applied;
        const char *after;
    } rows[] = {
        {{{4, 5, "b"}, {0, 1, "a"}}, {{1, 2, ""}, {6, 6, "c"}}, 2, "a23b5c"},
        {{{0, 2, "a"}, {2, 3, "b"}}, {{5, 6, "c"}, {1, 4, "d"}}, 1, "ab345"},
        {{{1, 2, "a"}, {1, 1, "b"}}, {{3, 3, "c"}, {3, 3, "d"}}, 2, "0ba2cd345"},
        {{{1, 1, "a"}, {2, 2, "b"}}, {{2, 2, "c"}, {4, 4, "d"}}, 1, "0a1b2345"},
        {{{0, 3, "a"}, {2, 4, "b"}}, {{0, 1, "c"}, {0, 1, "c"}}, 1, "c12345"},
        {{{0, 1, "a"}, {0, 1, "b"}}, {{2, 3, "c"}, {5, 7, "d"}}, 0, "012345"},
    };
    const struct mp_doc doc = {.text = "012345", .len = 6};
    for (size_t i = 0; i < MP_COUNT(rows); i++) {
        struct mp_buffer out = {0};
        const struct mp_edits lists[] = {{rows[i].first, 2}, {rows[i].second, 2}};
        assert_int_equal(mp_edits_apply(&out, &doc, lists, 2), rows[i].applied);
        assert_string_equal(mp_buffer_text(&out), rows[i].after);
        mp_buffer_free(&out);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_edit_follows_the_layout_around_it),
        cmocka_unit_test(test_a_list_that_overlaps_is_left_out_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
