// SPDX-License-Identifier: Apache-2.0
/* Where two definitions differ, and which reorderings are no difference. */
#include "base/text.h"
#include "diff/tree.h"
#include "doc/doc.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* JSON with ' for ". `pointers` are joined by spaces. */
struct example {
    const char *before, *after, *pointers;
};

static char *with_quotes(struct mp_arena *arena, const char *text) {
    char *json = mp_arena_strdup(arena, text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return json;
}

static struct mp_node *parse(struct mp_arena *arena, const char *text) {
    struct mp_node *root = mp_json_parse(arena, with_quotes(arena, text), strlen(text), NULL);
    assert_non_null(root);
    return root;
}

static struct mp_node *component_with(struct mp_arena *arena, const char *schema) {
    struct mp_node *root = parse(arena, "{'component': {}}");
    mp_node_set_string(arena, root->first, "schema", with_quotes(arena, schema));
    return root;
}

static void assert_differences(struct mp_arena *arena, const struct mp_node *before, const struct mp_node *after,
                               const char *prefix, const char *expected) {
    struct mp_differences found = mp_tree_differences(arena, before, after);
    struct mp_strings pointers = {0};
    for (size_t i = 0; i < found.count; i++) {
        assert_true(mp_text_starts_with(found.items[i].pointer, prefix));
        MP_PUSH(arena, &pointers, found.items[i].pointer + strlen(prefix));
    }
    assert_string_equal(mp_text_join(arena, &pointers, " "), expected);
    assert_int_equal(found.count == 0, *expected == '\0');
    assert_int_equal(mp_tree_differences(arena, after, before).count, found.count);
}

#define ALLOW(type, items) "{'type': '" type "', 'selectors': [{'allow': {'from': [" items "]}}]}"

static void test_definitions_differ_where_their_fingerprints_do(void **state) {
    static const struct example examples[] = {
        {"{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}", ""},
        {"{'a': 1, 'b': 2}", "{'a': '1', 'c/~': 2}", "/a /c~1~0 /b"},
        {"{}", "{'styles': {'x': 1, 'y': 2}}", "/styles/x /styles/y"},
        {"{'data': [1, 2]}", "{'data': [2, 1]}", "/data/0 /data/1"},
        {"{'data': [1]}", "{'data': [1, {'a': 1}]}", "/data/1"},
        {"{'configuration': {'from': [1, 2]}}", "{'configuration': {'from': [2, 1]}}",
         "/configuration/from/0 /configuration/from/1"},
        {"{'capabilities': [{'entityState': ['a', 'b']}, {'key': 1}]}",
         "{'capabilities': [{'key': 1}, {'entityState': ['b', 'a']}]}", ""},
        {"{'capabilities': [{'key': 1}]}", "{'capabilities': [{'key': 1}, {'key': 1}]}", "/capabilities/1"},
        {"{'selectors': [{'allow': {}}, {'deny': {}}]}", "{'selectors': [{'deny': {}}, {'allow': {}}]}", ""},
        {ALLOW("non-binding", "{'kind': 'A', 'n': 1}, {'kind': 'A', 'n': 2}"),
         ALLOW("non-binding", "{'kind': 'A', 'n': 2}, {'kind': 'A', 'n': 1}"), ""},
        {ALLOW("binding", "{'kind': 'A'}, {'kind': 'B'}"), ALLOW("binding", "{'kind': 'B'}, {'kind': 'A'}"), ""},
        {ALLOW("binding", "{'kind': 'A', 'n': 1}, {'kind': 'A', 'n': 2}"),
         ALLOW("binding", "{'kind': 'A', 'n': 2}, {'kind': 'A', 'n': 1}"),
         "/selectors/0/allow/from/0/n /selectors/0/allow/from/1/n"},
        {ALLOW("sibling", "{'kind': '*'}, {'kind': 'B'}"), ALLOW("sibling", "{'kind': 'B'}, {'kind': '*'}"),
         "/selectors/0/allow/from/0/kind /selectors/0/allow/from/1/kind"},
        {"{'type': 'binding', 'selectors': [{'deny': {'to': [{'kind': '*'}, {'kind': 'B'}]}}]}",
         "{'type': 'binding', 'selectors': [{'deny': {'to': [{'kind': 'B'}, {'kind': '*'}]}}]}", ""},
        {ALLOW("binding", "{'match': {'to': [1, 2]}}"), ALLOW("binding", "{'match': {'to': [2, 1]}}"),
         "/selectors/0/allow/from/0/match/to/0 /selectors/0/allow/from/0/match/to/1"},
    };
    (void)state;
    for (size_t i = 0; i < MP_COUNT(examples); i++) {
        struct mp_arena arena = {0};
        const struct mp_node *before = parse(&arena, examples[i].before), *after = parse(&arena, examples[i].after);
        assert_differences(&arena, before, after, "", examples[i].pointers);
        struct mp_digest old_print = mp_tree_fingerprint(before), new_print = mp_tree_fingerprint(after);
        assert_int_equal(mp_text_equal(old_print.text, new_print.text), *examples[i].pointers == '\0');
        mp_arena_free(&arena);
    }
}

static void test_schemas_are_compared_by_meaning(void **state) {
    static const struct example examples[] = {
        {"{'required': ['a', 'b']}", "{ 'required' : ['b', 'a'] }", ""},
        {"{'required': ['a', 'b']}", "{'required': ['c', 'a']}", "/required/1 /required/0"},
        {"{'enum': [1, null, {'a': 1, 'b': 2}]}", "{'enum': [{'b': 2, 'a': 1}, 1, null]}", ""},
        {"{'enum': [1.0, 2]}", "{'enum': [1, 2]}", ""},
        {"{'enum': [[1, 2]]}", "{'enum': [[2, 1]]}", "/enum/0 /enum/0"},
        {"{'type': ['string', 'null']}", "{'type': ['null', 'string']}", ""},
        {"{'oneOf': [{'enum': [1, 2]}, true]}", "{'oneOf': [true, {'enum': [2, 1]}]}", ""},
        {"{'anyOf': [{'minimum': 1}, true]}", "{'anyOf': [true, {'minimum': 2}]}", "/anyOf/1/minimum"},
        {"{'items': [true, false]}", "{'items': [false, true]}", "/items/0 /items/1"},
        {"{'default': {'enum': [1, 2]}}", "{'default': {'enum': [2, 1]}}", "/default/enum/0 /default/enum/1"},
        {"{'properties': {'default': {'enum': [1, 2]}}}", "{'properties': {'default': {'enum': [2, 1]}}}", ""},
        {"{'properties': {}}", "{'properties': {'a': {'type': 'string'}}}", "/properties/a"},
        {"{'title': 'a', 'title': 'b'}", "{'title': 'b'}", ""},
    };
    (void)state;
    for (size_t i = 0; i < MP_COUNT(examples); i++) {
        struct mp_arena arena = {0};
        assert_differences(&arena, component_with(&arena, examples[i].before),
                           component_with(&arena, examples[i].after), "/component/schema", examples[i].pointers);
        mp_arena_free(&arena);
    }
}

static void test_required_and_enum_are_sets_in_every_subschema(void **state) {
    static const char *const wrappers[][2] = {
        {"{'items': ", "}"},
        {"{'items': [", "]}"},
        {"{'prefixItems': [", "]}"},
        {"{'contains': ", "}"},
        {"{'propertyNames': ", "}"},
        {"{'additionalItems': ", "}"},
        {"{'unevaluatedProperties': ", "}"},
        {"{'then': ", "}"},
        {"{'$defs': {'a': ", "}}"},
        {"{'dependentSchemas': {'a': ", "}}"},
        {"{'dependencies': {'a': ", "}}"},
    };
    (void)state;
    for (size_t i = 0; i < MP_COUNT(wrappers); i++) {
        struct mp_arena arena = {0};
        const char *start = wrappers[i][0], *end = wrappers[i][1];
        const char *before = mp_arena_printf(&arena, "%s{'required': ['a', 'b'], 'enum': [1, 2]}%s", start, end);
        const char *after = mp_arena_printf(&arena, "%s{'required': ['b', 'a'], 'enum': [2, 1]}%s", start, end);
        assert_differences(&arena, component_with(&arena, before), component_with(&arena, after), "", "");
        mp_arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_definitions_differ_where_their_fingerprints_do),
        cmocka_unit_test(test_schemas_are_compared_by_meaning),
        cmocka_unit_test(test_required_and_enum_are_sets_in_every_subschema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
