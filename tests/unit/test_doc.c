// SPDX-License-Identifier: Apache-2.0
#include "base/text.h"
#include "doc/write.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cJSON.h>
#include <cmocka.h>

static struct mp_doc *parse(const char *text, enum mp_syntax syntax) {
    return mp_doc_parse(text, strlen(text), syntax);
}

static void assert_reads_as(const char *text, enum mp_syntax syntax, const char *json) {
    struct mp_doc *doc = parse(text, syntax);
    assert_null(doc->error.message);
    assert_string_equal(mp_json_text(&doc->arena, doc->roots.items[0]), json);
    mp_doc_free(doc);
}

static void test_json_keeps_digits_nuls_and_order(void **state) {
    (void)state;
    const char *text = "{\"z\":9223372036854775807,\"a\":[1.10,-0,1E+400],\"n\":\"x\\u0000y\"}";
    assert_reads_as(text, MP_JSON, text);
    assert_reads_as("[\"\\ud83d\\ude00\\/\\u00e9\"]", MP_JSON, "[\"\xF0\x9F\x98\x80/\xC3\xA9\"]");
}

static void test_malformed_text_is_refused_at_its_fault(void **state) {
    (void)state;
    static const struct {
        enum mp_syntax syntax;
        const char *text, *cause;
        size_t line, column;
    } cases[] = {
        {MP_JSON, "", "empty", 1, 1},
        {MP_JSON, "{\"a\":1} x", "follows the end", 1, 9},
        {MP_JSON, "[01]", "no JSON number", 1, 2},
        {MP_JSON, "[1.]", "no JSON number", 1, 2},
        {MP_JSON, "[\n\"a\nb\"]", "not closed", 2, 1},
        {MP_JSON, "[\"a\tb\"]", "raw control", 1, 4},
        {MP_JSON, "[\"caf\xE9\"]", "UTF-8", 1, 6},
        {MP_JSON, "[\"\xED\xA0\x80\"]", "UTF-8", 1, 3},
        {MP_JSON, "[\"\\ud83d\"]", "surrogate", 1, 3},
        {MP_JSON, "[\"C:\\x\"]", "backslash", 1, 5},
        {MP_JSON, "{'a':1}", "single quotes", 1, 2},
        {MP_JSON, "{\xE2\x80\x9Cx", "typographic", 1, 2},
        {MP_JSON, "[\xC2\xA0]", "no-break", 1, 2},
        {MP_JSON, "{\r\n<<<<<<< HEAD", "merge conflict", 2, 1},
        {MP_JSON, "{\"\xC3\xA9\" 1}", "colon", 1, 6},
        {MP_JSON, "[1\r2]", "comma", 2, 1},
        {MP_JSON, "{\"a\":[1", "ends before", 1, 8},
        {MP_YAML, "a:\n\tb: 1", "tab", 2, 1},
        {MP_YAML, "\xC3\xA9: *nowhere", "no anchor", 1, 4},
        {MP_YAML, "a: &self [*self]", "no anchor", 1, 11},
        {MP_YAML, "a: {{ .Values.b }}", "plain text", 1, 5},
        {MP_YAML, "a: !!binary aGk=", "no meaning", 1, 4},
        {MP_YAML, "a:\r\n  <<: 1", "merged", 2, 7},
        {MP_YAML, "a: caf\xE9 x", "UTF-8", 1, 8},
    };
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_doc *doc = parse(cases[i].text, cases[i].syntax);
        struct mp_position at = mp_doc_position(doc, doc->error.offset);
        const char *message = doc->error.message ? doc->error.message : "accepted";
        if (!strstr(message, cases[i].cause) || at.line != cases[i].line || at.column != cases[i].column)
            fail_msg("%s: %zu:%zu: %s", cases[i].text, at.line, at.column, message);
        mp_doc_free(doc);
    }
}

static void test_yaml_scalars_follow_the_core_schema(void **state) {
    (void)state;
    assert_reads_as("[no, on, ~, True, 1.10, +1, .5, 2., 0x1F, 0o17, 0644, 09, 1_000, .inf, 2024-01-02, !!str 1, '1']",
                    MP_YAML,
                    "[\"no\",\"on\",null,true,1.10,1,0.5,2,31,15,420,9,\"1_000\",\".inf\",\"2024-01-02\",\"1\",\"1\"]");
}

static void test_yaml_merges_let_the_nearest_win(void **state) {
    (void)state;
    assert_reads_as("- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}", MP_YAML,
                    "[{\"x\":1,\"y\":1},{\"y\":2,\"z\":2},{\"x\":3,\"y\":1,\"z\":2}]");
}

static void test_yaml_positions_count_bytes_after_accents_and_crlf(void **state) {
    (void)state;
    struct mp_doc *doc = parse("# \xF0\x9F\x98\x80\r\n\xC3\xA9: \"\xE2\x82\xAC\"\r\n\r\nb:\r\n  - here\r\n", MP_YAML);
    const struct mp_node *node = mp_node_at_pointer(doc->roots.items[0], "/b/0");
    assert_int_equal(node->end - node->start, 4);
    assert_memory_equal(doc->text + node->start, "here", 4);
    assert_int_equal(mp_doc_position(doc, node->start).line, 5);
    mp_doc_free(doc);
}

static void test_duplicate_keys_are_found_in_objects_of_any_size(void **state) {
    (void)state;
    for (int members = 1; members < 60; members += 29) {
        struct mp_buffer text = {0};
        for (int i = 0; i < members; i++)
            mp_buffer_printf(&text, "%c\"k%d\":0", i ? ',' : '{', i);
        mp_buffer_puts(&text, ",\"k\\u0030\":1}");
        struct mp_doc *doc = parse(text.data, MP_JSON);
        assert_int_equal(doc->quirks.count, 1);
        assert_ptr_equal(doc->quirks.items[0].node, doc->roots.items[0]->last);
        mp_doc_free(doc);
        mp_buffer_free(&text);
    }
}

static uint32_t next_random(uint32_t *seed, size_t below) {
    *seed = *seed * 1664525 + 1013904223;
    return (uint32_t)((*seed >> 8) % below);
}

static const char *random_text(struct mp_arena *arena, uint32_t *seed) {
    static const char *const pieces[] = {"a",        "no",
                                         "1.10",     "0x1F",
                                         "~",        " ",
                                         "\n",       "\t",
                                         "\r",       "\"",
                                         "\\",       "'",
                                         ": ",       " #",
                                         "- ",       "{",
                                         "<<",       "\x01",
                                         "\x7F",     "/",
                                         "\xC3\xA9", "\xE2\x80\xA8",
                                         "\xC2\x85", "a run of ordinary text, past any vector's end"};
    const char *text = "";
    for (uint32_t count = next_random(seed, 6); count; count--)
        text = mp_arena_printf(arena, "%s%s", text, pieces[next_random(seed, MP_COUNT(pieces))]);
    return text;
}

static struct mp_node *random_tree(struct mp_arena *arena, uint32_t *seed, int depth) {
    uint32_t choice = next_random(seed, depth ? 8 : 5);
    if (choice < 2)
        return mp_node_new_string(arena, random_text(arena, seed));
    if (choice < 5)
        return choice == 2   ? mp_node_new_integer(arena, (long long)next_random(seed, 2000) - 1000)
               : choice == 3 ? mp_node_new_bool(arena, next_random(seed, 2))
                             : mp_node_new(arena, MP_NULL);
    struct mp_node *node = mp_node_new(arena, choice == 5 ? MP_ARRAY : MP_OBJECT);
    for (uint32_t count = next_random(seed, 5); count; count--) {
        struct mp_node *child = random_tree(arena, seed, depth - 1);
        if (node->type == MP_ARRAY)
            mp_node_append(node, child);
        else
            mp_node_set(arena, node, random_text(arena, seed), child);
    }
    return node;
}

static void assert_round_trip(const struct mp_node *tree, enum mp_syntax written, enum mp_syntax read) {
    struct mp_buffer text = {0};
    mp_doc_write(&text, tree, written);
    struct mp_doc *doc = mp_doc_parse(text.data, text.len, read);
    if (doc->roots.count != 1 || !mp_node_equal(tree, doc->roots.items[0]))
        fail_msg("not read back as written:\n%s", text.data);
    mp_doc_free(doc);
    mp_buffer_free(&text);
}

static void test_random_trees_are_read_back_as_written(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        struct mp_arena arena = {0};
        const struct mp_node *tree = random_tree(&arena, &seed, 4);
        assert_round_trip(tree, MP_JSON, MP_JSON);
        assert_round_trip(tree, MP_YAML, MP_YAML);
        assert_round_trip(tree, MP_JSON, MP_YAML);
        mp_arena_free(&arena);
    }
}

/* cJSON accepts more than JSON, so only what we accept can be held against it. */
static void assert_cjson_agrees(struct mp_arena *arena, const char *text, const struct mp_node *tree) {
    cJSON *direct = cJSON_Parse(text), *through_us = cJSON_Parse(mp_json_text(arena, tree));
    assert_non_null(direct);
    char *expected = cJSON_PrintUnformatted(direct), *found = cJSON_PrintUnformatted(through_us);
    assert_string_equal(found, expected);
    free(expected);
    free(found);
    cJSON_Delete(direct);
    cJSON_Delete(through_us);
}

static void test_checker_reader_and_cjson_agree_on_damaged_text(void **state) {
    (void)state;
    static const char damage[] = "\"\\{}[],: \n0-.eEut\xC3\xA9";
    uint32_t seed = 2;
    size_t accepted = 0, rounds = 20000;
    for (size_t i = 0; i < rounds; i++) {
        struct mp_arena arena = {0};
        struct mp_buffer text = {0};
        mp_json_write(&text, random_tree(&arena, &seed, 3), next_random(&seed, 4));
        text.data[next_random(&seed, text.len)] = damage[next_random(&seed, sizeof damage - 1)];
        const struct mp_node *tree = mp_json_parse(&arena, text.data, text.len, NULL);
        if (mp_json_is_valid(text.data, text.len, NULL) != (tree != NULL))
            fail_msg("the checker and the reader disagree on %s", text.data);
        if (tree)
            assert_cjson_agrees(&arena, text.data, tree);
        accepted += tree != NULL;
        mp_buffer_free(&text);
        mp_arena_free(&arena);
    }
    assert_in_range(accepted, rounds / 20, rounds - rounds / 20);
}

static void test_equality_ignores_order_and_spelling_but_no_digit(void **state) {
    (void)state;
    struct mp_doc *doc = parse("[{\"a\":1,\"b\":[1.0]}, {\"b\":[1e0],\"a\":1}, 9223372036854775807, "
                               "9223372036854775806, \"1\", 1]",
                               MP_JSON);
    const struct mp_node *list = doc->roots.items[0];
    assert_true(mp_node_equal(mp_node_at(list, 0), mp_node_at(list, 1)));
    assert_false(mp_node_equal(mp_node_at(list, 2), mp_node_at(list, 3)));
    assert_false(mp_node_equal(mp_node_at(list, 4), mp_node_at(list, 5)));
    mp_doc_free(doc);
}

static void test_pointers_escape_slashes_and_tildes(void **state) {
    (void)state;
    struct mp_doc *doc = parse("{\"a/b\": [0, {\"~\": true}]}", MP_JSON);
    const struct mp_node *node = mp_node_at_pointer(doc->roots.items[0], "/a~1b/1/~0");
    assert_true(mp_node_is_true(node));
    assert_string_equal(mp_node_pointer(&doc->arena, node), "/a~1b/1/~0");
    assert_null(mp_node_at_pointer(doc->roots.items[0], "/a~1b/2"));
    mp_doc_free(doc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_json_keeps_digits_nuls_and_order),
        cmocka_unit_test(test_malformed_text_is_refused_at_its_fault),
        cmocka_unit_test(test_yaml_scalars_follow_the_core_schema),
        cmocka_unit_test(test_yaml_merges_let_the_nearest_win),
        cmocka_unit_test(test_yaml_positions_count_bytes_after_accents_and_crlf),
        cmocka_unit_test(test_duplicate_keys_are_found_in_objects_of_any_size),
        cmocka_unit_test(test_random_trees_are_read_back_as_written),
        cmocka_unit_test(test_checker_reader_and_cjson_agree_on_damaged_text),
        cmocka_unit_test(test_equality_ignores_order_and_spelling_but_no_digit),
        cmocka_unit_test(test_pointers_escape_slashes_and_tildes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
