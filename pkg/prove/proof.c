// SPDX-License-Identifier: Apache-2.0
/* Runs the trials and controls of a proof, offline or on a server. */
#include "prove/proof.h"

#include "base/text.h"
#include "eval/value.h"
#include "prove/server_evaluation.h"

#include <string.h>

const struct mp_rule mp_rule_not_proven = {
    .id = "not-proven",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A relationship that does not fire, or that fires whatever the values",
    .reason = "`relationship prove` makes a design that should satisfy the definition and requires an approved "
              "instance. It then changes each compared value in turn and requires the instance to go. The message says "
              "which of the two failed, under which engine, and why.",
};

const char *mp_verdict_name(enum mp_verdict_kind kind) {
    static const char *const names[] = {"proven", "failed", "annotation", "not-evaluated"};
    return names[kind];
}

/* Who evaluates: a server if there is a client, else an engine that knows only this definition. */
struct evaluator {
    const struct mp_relationship *relationship;
    enum mp_engine engine;
    struct mp_client *client;
};

static bool has_member(const struct mp_items *items, const char *id) {
    for (size_t i = 0; i < items->count; i++) {
        if (strcmp(items->items[i].id, id) == 0)
            return true;
    }
    return false;
}

static bool same_refs(struct mp_arena *arena, const struct mp_refs *a, const struct mp_refs *b) {
    return strcmp(mp_refs_text(arena, a), mp_refs_text(arena, b)) == 0;
}

/* The paths tell an item's instance from those of other items and definitions between the same components. */
static bool comes_from(struct mp_arena *arena, const struct mp_item *filled, const struct mp_item *item,
                       const char *id) {
    return strcmp(filled->id, id) == 0 && same_refs(arena, &filled->patch, &item->patch) &&
           same_refs(arena, &filled->match_from.refs, &item->match_from.refs) &&
           same_refs(arena, &filled->match_to.refs, &item->match_to.refs);
}

static bool is_expected(struct mp_arena *arena, const struct mp_trial *trial, const struct mp_relationship *instance) {
    const struct mp_item *from = mp_relationship_from(instance), *to = mp_relationship_to(instance);
    if (instance->policy == MP_POLICY_ALIAS)
        return strcmp(to->id, trial->to_id) == 0 && mp_text_equal(from->kind, trial->from->kind) &&
               mp_node_equal(mp_node_first(from->patch.sources.node), mp_field_path_node(arena, &trial->alias_path));
    if (instance->policy == MP_POLICY_LABELS)
        return instance->sets.count && has_member(&instance->sets.items[0].from, trial->from_id) &&
               has_member(&instance->sets.items[0].to, trial->to_id);
    return comes_from(arena, from, trial->from, trial->from_id) && comes_from(arena, to, trial->to, trial->to_id) &&
           (!trial->third_id || strcmp(from->match_to.id, trial->third_id) == 0);
}

static void apply_control(struct mp_arena *arena, struct mp_node *design, const struct mp_control *control) {
    MP_FOR_EACH (component, mp_node_get(design, "components")) {
        if (strcmp(mp_node_string(component, "id"), control->component_id) != 0)
            continue;
        struct mp_node *value = (struct mp_node *)mp_value_walk(component, &control->path, 0);
        if (control->removes) {
            mp_node_remove(value);
        } else if (mp_node_is(value, MP_OBJECT)) {
            mp_node_assign(value, mp_node_new(arena, MP_OBJECT));
            mp_node_set_string(arena, value, "something", "else");
        } else if (value) {
            mp_node_assign(value, mp_node_new_string(arena, "something-else"));
        }
    }
}

/* 1 if the trial's instance is approved, 0 if not, -1 if the evaluation failed. `control` may be NULL. */
static int try(const struct evaluator *evaluator, const struct mp_trial *trial, const struct mp_control *control,
               struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_node *design = mp_node_borrow(&arena, trial->design);
    if (control)
        apply_control(&arena, design, control);
    struct mp_eval_definition definition = {evaluator->relationship->root, evaluator->relationship->model, ""};
    struct mp_eval_scope scope = {.definitions = {&definition, 1}};
    struct mp_eval_result result = {0};
    int rc = evaluator->client ? mp_evaluate_on_server(&result, &arena, evaluator->client, design, err)
                               : mp_eval_run(&result, &arena, design, &scope, evaluator->engine, err);
    MP_FOR_EACH (node, rc < 0 ? NULL : mp_node_find(result.response, "design.relationships")) {
        const struct mp_relationship *instance = mp_relationship_of_instance(&arena, node);
        if (strcmp(mp_node_string(node, "status"), "approved") == 0 &&
            strcmp(instance->lower_triple, evaluator->relationship->lower_triple) == 0 &&
            is_expected(&arena, trial, instance))
            rc = 1;
    }
    mp_arena_free(&arena);
    return rc;
}

static void fail(struct mp_verdict *verdict, struct mp_reason reason) {
    verdict->kind = MP_VERDICT_FAILED;
    verdict->reason = reason;
}

static int run_trial(struct mp_verdict *verdict, struct mp_arena *arena, const struct evaluator *evaluator,
                     const struct mp_trial *trial, struct mp_error *err) {
    if (trial->obstacle.text) {
        fail(verdict, trial->obstacle);
        return 0;
    }
    int approved = try(evaluator, trial, NULL, err);
    if (approved == 0)
        fail(verdict, mp_proof_explain(arena, evaluator->relationship, trial, NULL, evaluator->engine));
    if (approved <= 0)
        return approved;
    if (!trial->controls.count)
        fail(verdict,
             (struct mp_reason){"it matches every such pair, since it compares no value that can differ",
                                "pair a path under `configuration`, with the strategy `equal`", trial->from->node});
    for (size_t i = 0; i < trial->controls.count && verdict->kind == MP_VERDICT_PROVEN; i++) {
        approved = try(evaluator, trial, &trial->controls.items[i], err);
        if (approved < 0)
            return -1;
        if (approved)
            fail(verdict,
                 mp_proof_explain(arena, evaluator->relationship, trial, &trial->controls.items[i], evaluator->engine));
        verdict->controls++;
    }
    return 0;
}

static bool has_paths(const struct mp_items *items) {
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_item *item = &items->items[i];
        if (item->patch.sources.count || item->patch.sinks.count || item->label_refs.count || item->match_from.kind)
            return true;
    }
    return false;
}

/* With paths, the engines evaluate it like any other, whatever it calls itself. */
static bool is_annotation(const struct mp_relationship *relationship) {
    for (size_t i = 0; i < relationship->sets.count; i++) {
        if (has_paths(&relationship->sets.items[i].from) && has_paths(&relationship->sets.items[i].to))
            return false;
    }
    return mp_text_equal_nocase(relationship->sub_type, "annotation") || mp_node_is_true(relationship->is_annotation);
}

static int run_proof(struct mp_verdict *out, struct mp_arena *arena, const struct mp_proof *proof,
                     const struct evaluator *evaluator, struct mp_error *err) {
    const struct mp_triple *triple = mp_triple_named(proof->relationship->lower_triple);
    *out = (struct mp_verdict){MP_VERDICT_PROVEN};
    if (proof->fault.text)
        fail(out, proof->fault);
    else if (is_annotation(proof->relationship))
        *out = (struct mp_verdict){MP_VERDICT_ANNOTATION, {"annotations are drawn by hand and never evaluated"}};
    else if (triple && triple->policy == MP_POLICY_NONE)
        *out = (struct mp_verdict){
            MP_VERDICT_NOT_EVALUATED,
            {"neither engine evaluates this triple; both evaluate hierarchical/sibling/matchlabels"}};
    else if (proof->obstacle.text)
        fail(out, proof->obstacle);
    for (size_t i = 0; i < proof->trials.count && out->kind == MP_VERDICT_PROVEN; i++) {
        if (run_trial(out, arena, evaluator, &proof->trials.items[i], err) < 0)
            return -1;
    }
    return 0;
}

struct mp_verdict mp_proof_offline(struct mp_arena *arena, const struct mp_proof *proof, enum mp_engine engine) {
    struct mp_verdict verdict;
    struct mp_error err = {0};
    if (run_proof(&verdict, arena, proof, &(struct evaluator){proof->relationship, engine, NULL}, &err) < 0)
        fail(&verdict, (struct mp_reason){mp_arena_strdup(arena, err.message), mp_arena_strdup(arena, err.help),
                                          mp_node_get(proof->relationship->root, "selectors")});
    return verdict;
}

/* For a definition that the rego engine proves. A server does not say which engine it runs. */
static struct mp_reason explain_server(struct mp_arena *arena, const struct mp_proof *proof) {
    struct mp_verdict go = mp_proof_offline(arena, proof, MP_ENGINE_GO);
    if (go.kind == MP_VERDICT_FAILED) {
        go.reason.text = mp_arena_printf(
            arena, "either it is not registered as written, or the server runs the go engine, for which %s",
            go.reason.text);
        return go.reason;
    }
    return (struct mp_reason){
        "both engines prove it offline, so the server does not have it as written",
        "import the model, check it with `meshpack verify`, and restart a stock server, keeping its database"};
}

int mp_proof_remote(struct mp_verdict *out, struct mp_arena *arena, const struct mp_proof *proof,
                    struct mp_client *client, struct mp_error *err) {
    int rc = run_proof(out, arena, proof, &(struct evaluator){proof->relationship, MP_ENGINE_REGO, client}, err);
    if (rc < 0 && err->http_status != MP_HTTP_ENGINE_ERROR)
        return -1;
    if (rc == 0 && out->kind != MP_VERDICT_FAILED)
        return 0;
    struct mp_verdict expected = mp_proof_offline(arena, proof, MP_ENGINE_REGO);
    if (expected.kind == MP_VERDICT_FAILED)
        fail(out, expected.reason);
    else if (rc < 0)
        return -1;
    else
        out->reason = explain_server(arena, proof);
    return 0;
}
