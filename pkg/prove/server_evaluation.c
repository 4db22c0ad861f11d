// SPDX-License-Identifier: Apache-2.0
/* Has a Meshery server evaluate a design, and works out which values it copied. */
#include "prove/server_evaluation.h"

#include "base/uuid.h"
#include "eval/outcome.h"
#include "eval/split_keys.h"
#include "eval/value.h"
#include "jsonschema/schema.h"
#include "model/relationship.h"

struct comparison {
    struct mp_arena *arena;
    struct mp_eval_result *result;
    struct mp_map before, after; /* components by id */
    struct mp_map seen;
    struct mp_value_index index;
};

static void find_copies(struct comparison *comparison, const char *triple, const char *first_id, const char *second_id,
                        struct mp_pairs_of_paths paths) {
    struct mp_arena *arena = comparison->arena;
    struct mp_eval_copy copy = {.triple = triple,
                                .source_id = paths.reversed ? second_id : first_id,
                                .sink_id = paths.reversed ? first_id : second_id};
    const struct mp_node *source = mp_map_get(&comparison->after, copy.source_id);
    const struct mp_node *sink = mp_map_get(&comparison->after, copy.sink_id);
    const struct mp_node *sent = mp_map_get(&comparison->before, copy.sink_id);
    for (size_t i = 0; sent && i < paths.count; i++) {
        struct mp_strings path = mp_value_resolve(arena, &comparison->index, sink, &paths.sinks[i], false);
        struct mp_strings source_path = mp_value_resolve(arena, &comparison->index, source, &paths.sources[i], false);
        copy.value = mp_value_walk(&comparison->index, sink, &path, 0);
        if (!copy.value || mp_value_equal(copy.value, mp_value_walk(&comparison->index, sent, &path, 0)) ||
            !mp_value_equal(copy.value, mp_value_walk(&comparison->index, source, &source_path, 0)))
            continue;
        copy.source_path = mp_field_path_format(arena, &paths.sources[i]);
        copy.sink_path = mp_field_path_format(arena, &path);
        void **seen =
            mp_map_slot(arena, &comparison->seen, mp_arena_printf(arena, "%s %s", copy.sink_id, copy.sink_path));
        if (!*seen)
            MP_PUSH(arena, &comparison->result->copies, copy);
        *seen = comparison;
    }
}

static void infer_copies(struct mp_eval_result *result, struct mp_arena *arena, const struct mp_node *sent,
                         const struct mp_node *returned) {
    struct comparison comparison = {arena, result, mp_components_by_id(arena, sent),
                                    mp_components_by_id(arena, returned)};
    MP_FOR_EACH (instance, mp_node_get(returned, "relationships")) {
        const struct mp_relationship *relationship = mp_relationship_read(arena, instance);
        const struct mp_item *ends[] = {mp_relationship_from(relationship), mp_relationship_to(relationship)};
        find_copies(&comparison, relationship->triple, ends[0]->id, ends[1]->id,
                    mp_refs_pair(&ends[0]->patch, &ends[1]->patch, true));
        for (size_t i = 0; i < MP_COUNT(ends); i++)
            find_copies(&comparison, relationship->triple, ends[i]->match_from.id, ends[i]->match_to.id,
                        mp_refs_pair(&ends[i]->match_from.refs, &ends[i]->match_to.refs, true));
    }
    mp_value_index_free(&comparison.index);
}

int mp_evaluate_on_server(struct mp_eval_result *out, struct mp_arena *arena, struct mp_client *client,
                          const struct mp_node *design, struct mp_error *err) {
    *out = (struct mp_eval_result){.settled = true};
    struct mp_node *request = mp_node_new(arena, MP_OBJECT);
    struct mp_node *sent = mp_node_set(arena, request, "design", mp_node_borrow(arena, design));
    /* A server gives concurrent requests with one id the same answer. */
    mp_node_set_string(arena, sent, "id", mp_uuid_random().text);
    struct mp_node *options = mp_node_ensure(arena, request, "options", MP_OBJECT);
    mp_node_set_bool(arena, options, "returnDiffOnly", false);
    mp_node_set_bool(arena, options, "enableTrace", false);
    if (mp_client_post(&out->response, arena, client, MP_REGISTRY_API "/relationships/evaluate", request, err) < 0) {
        if (err->http_status == MP_HTTP_ENGINE_ERROR)
            return mp_error_help(err,
                                 "one registered definition can stop the rego engine, and `meshpack relationship "
                                 "prove` on the design's models finds it; a server that has just started fails too");
        return -1;
    }
    struct mp_node *returned = mp_node_get(out->response, "design");
    if (!mp_node_is(returned, MP_OBJECT)) {
        mp_error_format(err, MP_ERR_SYSTEM, "the reply of %s holds no design", mp_client_url(client));
        return mp_error_help(err, "check that it is the address of a Meshery server");
    }
    if (*mp_node_string(design, "id"))
        mp_node_set_string(arena, returned, "id", mp_node_string(design, "id"));
    out->split_keys = mp_design_restore_keys(arena, returned, design);
    infer_copies(out, arena, design, returned);
    return 0;
}
