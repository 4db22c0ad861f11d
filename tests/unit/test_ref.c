// SPDX-License-Identifier: Apache-2.0
/* The forms of $ref, and the spellings of a type. */
#include "doc/doc.h"
#include "jsonschema/ref.h"
#include "jsonschema/types.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define NOTHING "nothing"

static struct mp_node *parse(struct mp_arena *arena, const char *quoted_singly) {
    char *text = mp_arena_strdup(arena, quoted_singly);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    struct mp_node *root = mp_json_parse(arena, text, strlen(text), NULL);
    assert_non_null(root);
    return root;
}

static const char document[] =
    "{'$id': 'https://example.com/v1/root.json', 'allOf': [{}, {}], 'default': {'$anchor': 'data'},"
    " 'properties': {'default': {'$anchor': 'field'}, '$id': {}},"
    " '$defs': {'plain': {}, 'a/b': {}, 'a~b': {}, 'a~1b': {}, 'a b': {}, '100%': {}, '\xC3\xA9': {}, '': {},"
    "  'anchored': {'$anchor': 'spec'}, 'dynamic': {'$dynamicAnchor': 'node'},"
    "  'draft7': {'$id': '#seven'}, 'draft4': {'id': '#four'}, 'urn': {'$id': 'urn:acme:thing'},"
    "  'part': {'$id': 'sub/part.json', '$defs': {'plain': {}, 'own': {'$anchor': 'spec'}}}}}";

static void test_each_form_of_ref_finds_its_target(void **state) {
    static const struct {
        const char *from, *ref, *target;
    } cases[] = {
        {"", "#", ""},
        {"", "", ""},
        {"", "#/$defs/plain", "/$defs/plain"},
        {"", "#/$defs/", "/$defs/"},
        {"", "#/allOf/1", "/allOf/1"},
        {"", "#/$defs/a~1b", "/$defs/a~1b"},
        {"", "#/$defs/a~0b", "/$defs/a~0b"},
        {"", "#/$defs/a~01b", "/$defs/a~01b"},
        {"", "#/$defs/a%7E1b", "/$defs/a~1b"},
        {"", "#/$defs/a%2fb", "/$defs/a~1b"},
        {"", "#/%24defs/a%20b", "/$defs/a b"},
        {"", "#/$defs/%C3%A9", "/$defs/\xC3\xA9"},
        {"", "#/$defs/100%25", "/$defs/100%"},
        {"", "#/$defs/100%", "/$defs/100%"},
        {"", "#spec", "/$defs/anchored"},
        {"", "#node", "/$defs/dynamic"},
        {"", "#seven", "/$defs/draft7"},
        {"", "#four", "/$defs/draft4"},
        {"", "#field", "/properties/default"},
        {"", "urn:acme:thing", "/$defs/urn"},
        {"", "root.json#/$defs/plain", "/$defs/plain"},
        {"", "https://example.com/v1/root.json#spec", "/$defs/anchored"},
        {"", "sub/part.json", "/$defs/part"},
        {"", "./sub/part.json#spec", "/$defs/part/$defs/own"},
        {"", "/v1/sub/part.json#/$defs/plain", "/$defs/part/$defs/plain"},
        {"", "https://example.com/v1/sub/part.json#", "/$defs/part"},
        {"/$defs/part", "#/$defs/plain", "/$defs/part/$defs/plain"},
        {"/$defs/part", "#spec", "/$defs/part/$defs/own"},
        {"/$defs/part", "../root.json#spec", "/$defs/anchored"},
        {"/$defs/part", "#/$defs/anchored", "/$defs/anchored"},
        {"", "#/$defs/absent", NOTHING},
        {"", "#/$defs/plain%00", NOTHING},
        {"", "#/allOf/2", NOTHING},
        {"", "#/allOf/01", NOTHING},
        {"", "#absent", NOTHING},
        {"", "#data", NOTHING},
        {"", "other.json#spec", NOTHING},
        {"", "../../../root.json", NOTHING},
        {"", "https://example.org/v1/root.json#/$defs/plain", NOTHING},
    };
    struct mp_arena arena = {0};
    (void)state;
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_node *root = parse(&arena, document);
        const struct mp_node *ref = mp_node_add(&arena, mp_node_at_pointer(root, cases[i].from), "$ref",
                                                mp_node_new_string(&arena, cases[i].ref));
        struct mp_ref_resolver resolver = {&arena, root};
        const struct mp_node *target = mp_ref_resolve(&resolver, ref);
        const char *found = target ? mp_node_pointer(&arena, target) : NOTHING;
        if (strcmp(found, cases[i].target) != 0)
            fail_msg("%s gives %s, not %s", cases[i].ref, found, cases[i].target);
    }
    mp_arena_free(&arena);
}

static void test_each_spelling_of_a_type_has_one_name(void **state) {
    static const char *const cases[][2] = {
        {"{}", "any"},
        {"{'type': 'text'}", "any"},
        {"{'type': ['integer', 'number']}", "number"},
        {"{'type': ['null', 'array']}", "array or null"},
        {"{'type': ['integer', 'string']}", "string or integer"},
        {"{'x-kubernetes-int-or-string': true}", "string or integer"},
        {"{'type': 'string', 'x-kubernetes-int-or-string': true}", "string or integer"},
        {"{'type': 'string', 'format': 'int-or-string'}", "string or integer"},
        {"{'type': 'string', 'x-kubernetes-int-or-string': false}", "string"},
    };
    struct mp_arena arena = {0};
    (void)state;
    for (size_t i = 0; i < MP_COUNT(cases); i++)
        assert_string_equal(mp_schema_types_text(&arena, mp_types_stated(parse(&arena, cases[i][0]))), cases[i][1]);
    mp_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_form_of_ref_finds_its_target),
        cmocka_unit_test(test_each_spelling_of_a_type_has_one_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
