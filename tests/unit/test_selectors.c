// SPDX-License-Identifier: Apache-2.0
/* The view of a relationship: what selectors select and deny, third components, and paths. */
#include "base/text.h"
#include "doc/write.h"
#include "jsonschema/schema.h"
#include "model/relationship.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static struct mp_doc *parse(const char *yaml) {
    struct mp_doc *doc = mp_doc_parse(yaml, strlen(yaml), MP_YAML);
    assert_null(doc->error.message);
    return doc;
}

static struct mp_items items_of(struct mp_doc *doc) {
    return mp_items_read(&doc->arena, doc->roots.items[0]);
}

static void test_a_name_is_selected_exactly_or_by_a_wildcard_or_a_pattern(void **state) {
    (void)state;
    static const struct {
        const char *selector, *name;
        bool selects;
    } cases[] = {
        {"Pod", "Pod", true},
        {"Pod", "pod", false},
        {"Pod", "PodTemplate", false},
        {"*", "Pod", true},
        {"", "Pod", true},
        {NULL, "Pod", true},
        {"*", "*", true},
        {"*", NULL, true},
        {"Pod", "*", false},
        {"Pod", NULL, false},
        {".*", "*", false},
        {"Data.*", "Database", true},
        {"Data.*", "BigData", true},
        {"^Data", "BigData", false},
        {"Pod|Job", "Job", true},
        {"C++", "C++", true},
        {"Pod(", "Pod", false},
    };
    for (size_t i = 0; i < MP_COUNT(cases); i++)
        if (mp_selector_selects(cases[i].selector, cases[i].name, NULL) != cases[i].selects)
            fail_msg("case %zu", i);
}

static void test_only_patterns_spend_steps(void **state) {
    (void)state;
    size_t steps = 10;
    assert_true(mp_selector_selects("Pod", "Pod", &steps));
    assert_true(mp_selector_selects("P.d", "Pod", &steps));
    assert_int_equal(steps, 4);
    assert_false(mp_selector_selects("P.d", "Pod", &steps));
    assert_int_equal(steps, 0);
    assert_true(mp_selector_selects("*", "Pod", &steps));
}

static void test_a_deny_list_selects_by_kind_and_model(void **state) {
    (void)state;
    static const struct {
        const char *deny, *model, *kind;
        bool selects;
    } cases[] = {
        {"[]", "own", "Pod", false},
        {"[{kind: Pod}]", "other", "Pod", true},
        {"[{kind: Pod}]", "own", "Job", false},
        {"[{kind: Pod}]", "own", "*", false},
        {"[{kind: Pod}]", "own", NULL, false},
        {"[{kind: '*'}]", NULL, NULL, true},
        {"[{kind: ''}, {model: {name: own}}, 3]", "own", "Pod", false},
        {"[{kind: Pod, model: {name: own}}]", NULL, "Pod", true},
        {"[{kind: Pod, model: {name: own}}]", "", "Pod", true},
        {"[{kind: Pod, model: {name: own}}]", "*", "Pod", false},
        {"[{kind: Pod, model: {name: own}}]", "other", "Pod", false},
        {"[{kind: '*', model: {name: other}}]", "other", "Pod", true},
        {"[{kind: Pod, model: {name: a}}, {kind: Job, model: {name: b}}]", "b", "Pod", false},
        {"[{kind: Pod, model: {name: a}}, {kind: Pod, model: {name: b}}]", "a", "Pod", true},
        {"[{kind: 'Data.*'}]", "own", "Database", true},
        {"[{kind: 'Data.*', model: {name: other}}]", "own", "Database", false},
        {"[{kind: Pod, model: {name: '^aws-'}}]", "aws-rds", "Pod", true},
        {"[{Kind: Pod, MODEL: {Name: other}}]", "other", "Pod", true},
    };
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_doc *doc = parse(cases[i].deny);
        struct mp_items items = items_of(doc);
        struct mp_deny deny = mp_deny_index(&doc->arena, &items, "own");
        if (mp_deny_selects(&deny, cases[i].model, cases[i].kind, NULL) != cases[i].selects)
            fail_msg("case %zu", i);
        mp_doc_free(doc);
    }
}

static void test_the_third_kind_is_the_first_that_is_not_self(void **state) {
    (void)state;
    static const struct {
        const char *item, *third;
    } cases[] = {
        {"[{kind: Pod}]", NULL},
        {"[{match: {from: [], to: null}}]", NULL},
        {"[{match: {from: [{kind: self}], to: [{kind: Claim}]}}]", "Claim"},
        {"[{match: {from: [{kind: Claim}], to: [{kind: self}]}}]", "Claim"},
        {"[{match: {from: [{kind: A}], to: [{kind: B}]}}]", "A"},
        {"[{match: {to: [{kind: Claim}]}}]", "Claim"},
        {"[{match: {from: [{kind: Self}], to: [{kind: Claim}]}}]", "Claim"},
        {"[{match: {from: [{kind: self}, {kind: Claim}], to: [{kind: self}]}}]", NULL},
    };
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_doc *doc = parse(cases[i].item);
        const struct mp_item *item = items_of(doc).items;
        if (!mp_text_equal(mp_item_third_kind(item), cases[i].third))
            fail_msg("case %zu", i);
        mp_doc_free(doc);
    }
}

static void test_paths_pair_by_position_and_forward_if_they_can(void **state) {
    (void)state;
    static const struct {
        const char *items;
        size_t count;
        const char *first_source;
    } cases[] = {
        {"[{patch: {mutatorRef: [[a], [b]]}}, {patch: {mutatedRef: [[c], [d]]}}]", 2, "a"},
        {"[{patch: {mutatorRef: [[a], [b]]}}, {patch: {mutatedRef: [[c]]}}]", 1, "a"},
        {"[{patch: {mutatedRef: [[a]]}}, {patch: {mutatorRef: [[c]]}}]", 1, "c"},
        {"[{patch: {mutatorRef: [[a]], mutatedRef: [[b]]}}, {patch: {mutatorRef: [[c]], mutatedRef: [[d]]}}]", 1, "a"},
        {"[{patch: {mutatorRef: [[], null], mutatedRef: [[b]]}}, {patch: {mutatorRef: [[c]], mutatedRef: [[d]]}}]", 1,
         "c"},
        {"[{patch: {mutatorRef: [[a]]}}, {patch: {mutatorRef: [[c]]}}]", 0},
        {"[{patch: {mutatorRef: a}}, {patch: {mutatedRef: [[c]]}}]", 0},
    };
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_doc *doc = parse(cases[i].items);
        struct mp_items items = items_of(doc);
        struct mp_refs from = mp_refs_without_filler(&items.items[0].patch);
        struct mp_refs to = mp_refs_without_filler(&items.items[1].patch);
        struct mp_pairs_of_paths pairs = mp_refs_pair(&from, &to, true);
        assert_int_equal(pairs.count, cases[i].count);
        if (pairs.count)
            assert_string_equal(pairs.sources[0].items[0], cases[i].first_source);
        mp_doc_free(doc);
    }
}

static void test_the_walk_gives_every_allowed_path_with_its_kind_and_node(void **state) {
    (void)state;
    static const char *const expected[][3] = {
        {"A", "a.0", "/selectors/0/allow/from/0/patch/mutatorRef/0"},
        {"A", "b\\.c", "/selectors/0/allow/from/0/patch/mutatedRef/0"},
        {"*", "d", "/selectors/0/allow/to/1/match/refs/0"},
        {"B", "e", "/selectors/1/allow/to/0/match/from/0/mutatorRef/0"},
        {"C", "f", "/selectors/1/allow/to/0/match/to/1/mutatedRef/0"},
    };
    struct mp_doc *doc = parse("selectors:\n"
                               "- allow:\n"
                               "    from: [{kind: A, patch: {mutatorRef: [[a, 0]], mutatedRef: [[b.c]]}}]\n"
                               "    to: [null, {match: {refs: [[d]]}}]\n"
                               "  deny: {from: [{kind: A, patch: {mutatorRef: [[denied]]}}]}\n"
                               "- allow:\n"
                               "    to:\n"
                               "    - kind: B\n"
                               "      match:\n"
                               "        from: [{kind: self, mutatorRef: [[e]]}]\n"
                               "        to: [{kind: D}, {kind: C, mutatedRef: [[f]]}]\n");
    struct mp_arena *arena = &doc->arena;
    struct mp_path_uses uses = mp_relationship_paths(arena, mp_relationship_read(arena, doc->roots.items[0]));
    assert_int_equal(uses.count, MP_COUNT(expected));
    for (size_t i = 0; i < MP_COUNT(expected); i++) {
        assert_string_equal(uses.items[i].kind, expected[i][0]);
        assert_string_equal(mp_field_path_format(arena, uses.items[i].segments), expected[i][1]);
        assert_string_equal(mp_node_pointer(arena, uses.items[i].node), expected[i][2]);
    }
    mp_doc_free(doc);
}

static void test_values_of_the_wrong_type_select_nothing(void **state) {
    (void)state;
    static const char *const cases[] = {
        "[]",
        "{selectors: {a: {allow: {from: [{kind: A}]}}}}",
        "{selectors: [3, null, {allow: []}]}",
        "{selectors: [{allow: {from: {a: {kind: A}}}}]}",
        "{selectors: [{allow: {from: [A, [A]]}}]}",
    };
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_doc *doc = parse(cases[i]);
        assert_null(mp_relationship_from(mp_relationship_read(&doc->arena, doc->roots.items[0]))->node);
        mp_doc_free(doc);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_name_is_selected_exactly_or_by_a_wildcard_or_a_pattern),
        cmocka_unit_test(test_only_patterns_spend_steps),
        cmocka_unit_test(test_a_deny_list_selects_by_kind_and_model),
        cmocka_unit_test(test_the_third_kind_is_the_first_that_is_not_self),
        cmocka_unit_test(test_paths_pair_by_position_and_forward_if_they_can),
        cmocka_unit_test(test_the_walk_gives_every_allowed_path_with_its_kind_and_node),
        cmocka_unit_test(test_values_of_the_wrong_type_select_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
