// SPDX-License-Identifier: Apache-2.0
/* The plan of an import, for each state of a registry and each policy. */
#include "import/plan.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static void add(struct mp_package *package, const char *path, const char *json) {
    mp_package_add_tree(package, path, mp_json_parse(&package->arena, json, strlen(json), NULL));
}

/* A letter is a component, and the same letter in lower case another content of it. ">" is a relationship. */
static struct mp_package *package_of(const char *letters, const char *status) {
    struct mp_package *package = mp_package_new("acme");
    struct mp_arena *arena = &package->arena;
    add(package, "model.json",
        mp_arena_printf(arena, "{\"schemaVersion\": \"models.meshery.io/v1beta1\", \"status\": \"%s\"}", status));
    for (const char *letter = letters; *letter; letter++) {
        if (*letter == '>')
            add(package, "edge.json", "{\"schemaVersion\": \"relationships.meshery.io/v1alpha3\", \"kind\": \"edge\"}");
        else
            add(package, "component.json",
                mp_arena_printf(arena,
                                "{\"schemaVersion\": \"components.meshery.io/v1beta1\", \"displayName\": \"%c\", "
                                "\"component\": {\"kind\": \"%c\"}}",
                                *letter, toupper((unsigned char)*letter)));
    }
    return package;
}

#define REPLACE .policy = {.replace = true}
#define PRUNE .policy = {.replace = true, .prune = true}
#define DOES(action, components, relationships)                                                                        \
    { MP_IMPORT_##action, MP_REFUSAL_NONE, components, relationships }
#define REFUSES(refusal)                                                                                               \
    { MP_IMPORT_REFUSE, MP_REFUSAL_##refusal }

static const struct example {
    const char *package;
    const char *registered; /* NULL when there is no such model */
    struct mp_import_plan plan;
    struct mp_import_policy policy;
    bool partial, ignored, has_twin;
    struct mp_import_facts facts;
    const char *id;
} examples[] = {
    {"AB>", NULL, DOES(UPLOAD, 2, 1)},
    {"AB>", NULL, DOES(UPLOAD, 2, 1), PRUNE},
    {"AB>", NULL, REFUSES(IGNORED), .ignored = true},
    {"AB>", NULL, REFUSES(UNKNOWN_ID), .id = "other"},
    {"AB>", ">BA", DOES(NONE, 0, 0)},
    {"AB>", "AB>", DOES(NONE, 0, 0), PRUNE},
    {"AB>", "A", DOES(ADD, 1, 1)},
    {"AB>", "A", DOES(ADD, 1, 1), REPLACE},
    {"A", "AB", DOES(NONE, 0, 0), REPLACE},
    {"A", "AB", DOES(REPLACE, 1, 0), PRUNE},
    {"AB>", "a", REFUSES(CONFLICT)},
    {"AB>", "a", DOES(REPLACE, 2, 1), REPLACE},
    {"A", "AA", REFUSES(CONFLICT)},
    {"A", "AA", DOES(REPLACE, 1, 0), REPLACE},
    {"A", "aB", REFUSES(LOSES_EXTRAS), REPLACE},
    {"A", "aB", REFUSES(LOSES_EXTRAS), REPLACE, .partial = true},
    {"A", "aB", DOES(REPLACE, 1, 0), PRUNE},
    {"A", "A", REFUSES(CONFLICT), PRUNE, .has_twin = true},
    {"AB", "A", DOES(ADD, 1, 0), .has_twin = true, .id = "first"},
    {"AB", "A", REFUSES(OTHER_MODEL), .has_twin = true, .id = "first", .facts.other_model = "second"},
    {"A", "a", REFUSES(OTHER_MODEL), REPLACE, .has_twin = true, .id = "first", .facts.other_model = "second"},
    {"A", "a", REFUSES(NO_DELETE_ROUTE), REPLACE, .facts.no_delete_route = true},
    {"A", "a", REFUSES(ALREADY_IMPORTED), REPLACE, .facts.already_imported = true},
    {"AB", "A", REFUSES(SECOND_MODEL), .facts.makes_second_model = true},
    {"AB", "A", DOES(REPLACE, 2, 0), REPLACE, .facts.makes_second_model = true},
    {"A", "A", DOES(NONE, 0, 0), .facts.stale_icons = true},
    {"A", "A", DOES(REPLACE, 1, 0), REPLACE, .facts.stale_icons = true},
    {"A", "AB", DOES(NONE, 0, 0), REPLACE, .facts.stale_icons = true},
    {"A", "A", DOES(NONE, 0, 0), REPLACE, .facts = {.stale_icons = true, .no_delete_route = true}},
};

static void test_each_state_and_policy_has_its_plan(void **state) {
    struct mp_registered_model models[] = {{.id = "first"}, {.id = "second"}};
    (void)state;
    for (size_t i = 0; i < MP_COUNT(examples); i++) {
        const struct example *example = &examples[i];
        struct mp_package *package = package_of(example->package, example->ignored ? "ignored" : "enabled");
        struct mp_snapshot snapshot = mp_snapshot_of(package, example->id);
        snapshot.facts = example->facts;
        if (example->registered)
            snapshot.candidates = (struct mp_registered_models){models, example->has_twin ? 2 : 1};
        if (example->registered && !mp_snapshot_is_ambiguous(&snapshot)) {
            snapshot.model = &models[0];
            snapshot.actual = package_of(example->registered, "enabled");
        }
        snapshot.comparison = mp_compare(&snapshot.arena, package, snapshot.actual,
                                         (struct mp_compare_options){.partial = example->partial});
        struct mp_import_plan plan = mp_import_plan(&snapshot, example->policy);
        mp_snapshot_clear(&snapshot);
        mp_package_free(package);
        if (plan.action != example->plan.action || plan.refusal != example->plan.refusal ||
            plan.components != example->plan.components || plan.relationships != example->plan.relationships)
            fail_msg("example %zu: %s, refusal %d, %zu components, %zu relationships", i,
                     mp_import_action_name(plan.action), (int)plan.refusal, plan.components, plan.relationships);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_state_and_policy_has_its_plan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
