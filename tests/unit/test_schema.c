// SPDX-License-Identifier: Apache-2.0
#include "jsonschema/schema.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { COMMON_PATHS = 7 };

static struct mp_schema *schema_from(struct mp_arena *arena, const char *quoted_singly) {
    char *text = mp_arena_strdup(arena, quoted_singly);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return mp_schema_parse(arena, text, strlen(text));
}

static void test_a_typed_path_is_read_and_written_back(void **state) {
    static const char *const cases[][2] = {
        {"a.b[0].c", "a.b.0.c"}, {"a[][*][_]", "a._._._"}, {"labels.app\\.io/name", "labels.app\\.io/name"},
        {"a[x]", "a\\[x]"},      {"a\\", "a\\\\"},         {"a..b", "a..b"},
    };
    struct mp_arena arena = {0};
    (void)state;
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_strings path = mp_field_path_parse(&arena, cases[i][0]);
        assert_string_equal(mp_field_path_format(&arena, &path), cases[i][1]);
    }
    assert_string_equal(mp_field_path_parse(&arena, "labels.app\\.io/name").items[1], "app.io/name");
    mp_arena_free(&arena);
}

static void test_every_listed_path_resolves_to_its_type_and_a_cycle_ends(void **state) {
    struct mp_arena arena = {0};
    struct mp_buffer lines = {0};
    struct mp_schema *schema = schema_from(&arena, "{'properties': {'metadata': {}, 'a.b': {'type': 'boolean'},"
                                                   " 'list': {'items': {'type': ['string', 'number']}},"
                                                   " '': {'type': 'object', 'properties': {'in': {'type': 'string'}}},"
                                                   " 'map': {'type': 'object'}, 'again': {'$ref': '#'}}}");
    struct mp_schema_paths paths = mp_schema_list(&arena, schema);
    (void)state;
    for (size_t i = COMMON_PATHS; i < paths.count; i++) {
        struct mp_strings path = mp_field_path_parse(&arena, paths.items[i].text);
        struct mp_field_path_result result = mp_schema_resolve(&arena, schema, &path);
        assert_int_equal(result.status, MP_FIELD_PATH_FOUND);
        assert_int_equal(result.types, paths.items[i].types);
        if (path.count < 3 || strcmp(path.items[1], "again") != 0)
            mp_buffer_printf(&lines, "%s %s%s\n", paths.items[i].text, mp_schema_types_text(&arena, result.types),
                             paths.items[i].is_open ? " open" : "");
    }
    assert_false(paths.cut_short);
    assert_string_equal(mp_buffer_finish(&lines, &arena),
                        "configuration.a\\.b boolean\nconfiguration.list array\nconfiguration.list.0 string or number\n"
                        "configuration.. object\nconfiguration..in string\n"
                        "configuration.map object open\nconfiguration.again object\n");
    mp_arena_free(&arena);
}

static void test_listing_a_ref_bomb_is_cut_short(void **state) {
    enum { LEVELS = 60 };
    struct mp_arena arena = {0};
    struct mp_buffer text = {0};
    (void)state;
    mp_buffer_puts(&text, "{'$ref': '#/d0'");
    for (int i = 0; i < LEVELS; i++)
        mp_buffer_printf(&text, ", 'd%d': {'properties': {'a': {'$ref': '#/d%d'}, 'b': {'$ref': '#/d%d'}}}", i, i + 1,
                         i + 1);
    mp_buffer_puts(&text, "}");
    assert_true(mp_schema_list(&arena, schema_from(&arena, mp_buffer_finish(&text, &arena))).cut_short);
    mp_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_typed_path_is_read_and_written_back),
        cmocka_unit_test(test_every_listed_path_resolves_to_its_type_and_a_cycle_ends),
        cmocka_unit_test(test_listing_a_ref_bomb_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
