// SPDX-License-Identifier: Apache-2.0
/* Runs the trials and controls of a proof, offline or on a server. */
#include "prove/proof.h"

#include "base/text.h"
#include "eval/value.h"
#include "prove/server_evaluation.h"

#include <string.h>

enum { FEW_CONTROLS = 8 }; /* up to here, running each on the whole trial is as quick as cutting it down */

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

bool mp_proof_same_paths(struct mp_arena *arena, const struct mp_item *a, const struct mp_item *b) {
    return same_refs(arena, &a->patch, &b->patch) && same_refs(arena, &a->match_from.refs, &b->match_from.refs) &&
           same_refs(arena, &a->match_to.refs, &b->match_to.refs);
}

static bool comes_from(struct mp_arena *arena, const struct mp_item *filled, const struct mp_item *item,
                       const char *id) {
    return strcmp(filled->id, id) == 0 && mp_proof_same_paths(arena, filled, item);
}

/* An engine that merges equal definitions gives their one instance to any version of the model. */
static bool is_of_model(const struct mp_relationship *instance, const struct mp_node *model, enum mp_engine engine) {
    const char *name = mp_node_string(model, "name"), *version = mp_node_string(model, "model.version");
    const char *stated = mp_node_string(instance->model, "model.version");
    if (*name && strcmp(name, mp_node_string(instance->model, "name")) != 0)
        return false;
    return !*version || !*stated || mp_engine_traits_of(engine)->merges_by_items || strcmp(version, stated) == 0;
}

/* A server does not name its engine, but only one of them reports new instances. */
static enum mp_engine engine_behind(const struct mp_node *response) {
    return mp_node_count(mp_node_find(response, "trace.relationshipsAdded")) ? MP_ENGINE_GO : MP_ENGINE_REGO;
}

static bool is_expected(struct mp_arena *arena, const struct mp_trial *trial, const struct mp_relationship *instance) {
    const struct mp_item *from = mp_relationship_from(instance), *to = mp_relationship_to(instance);
    if (instance->policy == MP_POLICY_ALIAS)
        return strcmp(to->id, trial->to_id) == 0 && mp_text_equal(from->kind, trial->from->kind) &&
               mp_node_equal(mp_node_first(from->patch.sources.node), mp_node_new_strings(arena, &trial->alias_path));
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
        struct mp_node *value = (struct mp_node *)mp_value_walk(NULL, component, &control->path, 0);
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

struct attempt {
    bool approved; /* the trial's instance */
    size_t instances;
    enum mp_engine engine; /* that answered */
};

/* Evaluates the trial's design, changed by `control` unless that is NULL. */
static int evaluate(struct attempt *out, const struct evaluator *evaluator, const struct mp_trial *trial,
                    const struct mp_control *control, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_node *design = trial->design;
    if (control) {
        design = mp_node_borrow(&arena, design);
        apply_control(&arena, design, control);
    }
    const struct mp_relationship *relationship = evaluator->relationship;
    struct mp_eval_definition definition = {relationship->root, relationship->model, .view = relationship};
    struct mp_eval_scope scope = {.definitions = {&definition, 1}};
    struct mp_eval_result result = {0};
    int rc = 0;
    if (evaluator->client)
        rc = mp_evaluate_on_server(&result, &arena, evaluator->client, design, err);
    else
        rc = mp_eval_run(&result, &arena, design, &scope, evaluator->engine, err);
    const struct mp_node *instances = rc < 0 ? NULL : mp_node_find(result.response, "design.relationships");
    *out = (struct attempt){.instances = mp_node_count(instances), .engine = evaluator->engine};
    if (evaluator->client)
        out->engine = engine_behind(result.response);
    MP_FOR_EACH (node, instances) {
        if (out->approved || strcmp(mp_node_string(node, "status"), "approved") != 0)
            continue;
        const struct mp_relationship *instance = mp_relationship_read(&arena, node);
        out->approved = strcmp(instance->lower_triple, relationship->lower_triple) == 0 &&
                        is_of_model(instance, relationship->model, out->engine) && is_expected(&arena, trial, instance);
    }
    mp_arena_free(&arena);
    return rc;
}

/*
 * Whether the control's pair of paths, as a definition of its own, matches and stops matching. All pairs must hold, so
 * the control then ends the whole match too. A false answer settles nothing.
 */
static bool pair_is_compared(const struct mp_proof *proof, enum mp_engine engine, const struct mp_trial *trial,
                             const struct mp_control *control) {
    struct mp_arena arena = {0};
    struct mp_proof_planner planner = {&arena, proof->package};
    const struct mp_relationship *excerpt =
        mp_excerpt_for_path(&arena, proof->relationship, trial->from, trial->to, control->position, control->row);
    struct mp_trial small = mp_proof_plan_trial(&planner, excerpt, excerpt->sets.items, 0, 0);
    struct evaluator evaluator = {excerpt, engine};
    struct mp_error ignored;
    struct attempt attempt = {0};
    bool compared =
        small.controls.count && evaluate(&attempt, &evaluator, &small, NULL, &ignored) == 0 && attempt.approved;
    for (size_t i = 0; compared && i < small.controls.count; i++)
        compared = evaluate(&attempt, &evaluator, &small, &small.controls.items[i], &ignored) == 0 && !attempt.approved;
    mp_arena_free(&arena);
    return compared;
}

static void fail(struct mp_verdict *verdict, struct mp_reason reason) {
    verdict->kind = MP_VERDICT_FAILED;
    verdict->reason = reason;
}

static int run_trial(struct mp_verdict *verdict, struct mp_arena *arena, const struct mp_proof *proof,
                     const struct evaluator *evaluator, const struct mp_trial *trial, struct mp_error *err) {
    if (trial->obstacle.text) {
        fail(verdict, trial->obstacle);
        return 0;
    }
    struct attempt attempt = {0};
    if (evaluate(&attempt, evaluator, trial, NULL, err) < 0)
        return -1;
    if (!attempt.approved)
        fail(verdict, mp_proof_explain(arena, proof->relationship, trial, NULL, evaluator->engine));
    else if (proof->engine_fault.text && mp_engine_traits_of(attempt.engine)->has_known_faults)
        fail(verdict, proof->engine_fault);
    else if (!trial->controls.count)
        fail(verdict,
             (struct mp_reason){"it matches every such pair, since it compares no value that can differ",
                                "pair a path under `configuration`, with the strategy `equal`", trial->from->node});
    /* A pair cannot be tried alone where another instance may write its value back, or where only some are compared. */
    bool skips_pairs = trial->third_id && mp_engine_traits_of(evaluator->engine)->link_pairs != SIZE_MAX;
    bool by_pair = proof->has_excerpts && trial->controls.count > FEW_CONTROLS && !evaluator->client &&
                   attempt.instances == 1 && !skips_pairs;
    for (size_t i = 0; i < trial->controls.count && verdict->kind == MP_VERDICT_PROVEN; i++) {
        const struct mp_control *control = &trial->controls.items[i];
        if (!by_pair || !pair_is_compared(proof, evaluator->engine, trial, control)) {
            if (evaluate(&attempt, evaluator, trial, control, err) < 0)
                return -1;
            if (attempt.approved)
                fail(verdict, mp_proof_explain(arena, proof->relationship, trial, control, evaluator->engine));
        }
        verdict->controls++;
    }
    return 0;
}

/* Whether the trial passes on the items that can match in its design. Only the whole definition can fail a trial. */
static bool passes_on_excerpt(const struct mp_proof *proof, enum mp_engine engine, const struct mp_trial *trial) {
    struct mp_arena arena = {0};
    struct evaluator evaluator = {mp_excerpt_for_design(&arena, proof->index, trial->design), engine};
    struct mp_verdict verdict = {MP_VERDICT_PROVEN};
    struct mp_error ignored;
    int rc = run_trial(&verdict, &arena, proof, &evaluator, trial, &ignored);
    mp_arena_free(&arena);
    return rc == 0 && verdict.kind == MP_VERDICT_PROVEN;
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
    else if (evaluator->client && proof->unregistered.text)
        fail(out, proof->unregistered);
    for (size_t i = 0; i < proof->trials.count && out->kind == MP_VERDICT_PROVEN; i++) {
        const struct mp_trial *trial = &proof->trials.items[i];
        if (proof->index && !evaluator->client && passes_on_excerpt(proof, evaluator->engine, trial))
            out->controls += trial->controls.count;
        else if (run_trial(out, arena, proof, evaluator, trial, err) < 0)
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

/* For a definition that the rego engine proves. A reply without an instance does not show the engine. */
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
        "import the model, check it with `meshpack verify`, and restart a stock server: " MP_RESTART_ADVICE};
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
    else if (!proof->unregistered.text)
        out->reason = explain_server(arena, proof);
    return 0;
}
