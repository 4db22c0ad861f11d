// SPDX-License-Identifier: Apache-2.0
/* Copies values along instances, and undoes the copies of deleted ones. */
#include "base/text.h"
#include "eval/policies.h"
#include "eval/value.h"
#include "jsonschema/schema.h"

#include <string.h>

/* Values on their way between two components. */
struct flow {
    const struct mp_relationship *relationship;
    struct mp_design_component *source, *sink;
    struct mp_pairs_of_paths paths;
    enum mp_read_mode mode;
    bool undone;
};

/* It has no paths unless both components are there. */
static struct flow flow_between(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                                const char *first_id, const char *second_id, struct mp_pairs_of_paths paths,
                                enum mp_read_mode mode) {
    struct mp_design_component *first = mp_eval_find_component(ev, first_id),
                               *second = mp_eval_find_component(ev, second_id);
    if (!first || !second)
        paths.count = 0;
    return (struct flow){relationship, paths.reversed ? second : first, paths.reversed ? first : second, paths, mode};
}

/* A NULL value removes the sink. */
static void plan_write(struct mp_evaluation *ev, const struct flow *flow, size_t index, const struct mp_node *value) {
    struct mp_arena *arena = &ev->arena;
    struct mp_strings path = flow->paths.sinks[index];
    if (!path.count || !mp_eval_has_room(ev, 0))
        return;
    if (flow->mode != MP_READ_LITERAL)
        path = mp_value_resolve(arena, &ev->index, flow->sink->node, &path, flow->mode == MP_READ_FIRST_STAGE);
    struct mp_write write = {.component = flow->sink, .path = path, .value = mp_node_borrow(arena, value)};
    write.copy = (struct mp_eval_copy){.triple = flow->relationship->triple,
                                       .source_id = flow->source->id,
                                       .source_path = mp_field_path_format(arena, &flow->paths.sources[index]),
                                       .sink_id = flow->sink->id,
                                       .sink_path = mp_field_path_format(arena, &path),
                                       .value = write.value,
                                       .undone = flow->undone};
    MP_PUSH(arena, &ev->writes, write);
}

/* Copies each source to its sink; or, to undo that, resets each sink that still equals its source. */
static void plan_flow(struct mp_evaluation *ev, struct flow flow, bool undoes) {
    flow.undone = undoes;
    for (size_t i = 0; i < flow.paths.count; i++) {
        const struct mp_node *source = mp_eval_read(ev, flow.source, &flow.paths.sources[i], flow.mode);
        const struct mp_node *sink = mp_eval_read(ev, flow.sink, &flow.paths.sinks[i], flow.mode);
        bool is_equal = mp_value_equal(source, sink);
        if (undoes && sink && is_equal)
            plan_write(ev, &flow, i, mp_eval_default(ev, flow.sink, &flow.paths.sinks[i]));
        else if (!undoes && !is_equal && (source || ev->traits->writes_null))
            plan_write(ev, &flow, i, source ? source : mp_node_new(&ev->arena, MP_NULL));
    }
}

static struct flow link_of(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                           const struct mp_item *item) {
    return flow_between(ev, relationship, item->match_from.id, item->match_to.id,
                        mp_refs_pair(&item->match_from.refs, &item->match_to.refs, true), MP_READ_LAST);
}

void mp_eval_patch(struct mp_evaluation *ev, const struct mp_instance *instance) {
    const struct mp_relationship *relationship = instance->relationship;
    const struct mp_item *from = mp_relationship_from(relationship), *to = mp_relationship_to(relationship);
    if (!mp_eval_find_component(ev, from->id) || !mp_eval_find_component(ev, to->id))
        return;
    bool undoes = ev->traits->undoes_deleted && strcmp(instance->status, "deleted") == 0;
    struct mp_pairs_of_paths paths = mp_refs_pair(&from->patch, &to->patch, ev->traits->tries_reverse);
    size_t planned = ev->writes.count;
    plan_flow(ev, flow_between(ev, relationship, from->id, to->id, paths, MP_READ_LITERAL), undoes);
    if (ev->traits->fills_links && relationship->policy == MP_POLICY_BINDING && ev->writes.count == planned) {
        plan_flow(ev, link_of(ev, relationship, from), undoes);
        plan_flow(ev, link_of(ev, relationship, to), undoes);
    }
}

static bool has_value(const struct mp_node *sink, const struct mp_node *value) {
    MP_FOR_EACH (element, mp_node_is(sink, MP_ARRAY) ? sink : NULL) {
        if (mp_value_equal(element, value))
            return true;
    }
    return mp_value_equal(sink, value);
}

bool mp_eval_patch_inventory(struct mp_evaluation *ev, const struct mp_instance *instance) {
    const struct mp_relationship *relationship = instance->relationship;
    const struct mp_item *from = mp_relationship_from(relationship), *to = mp_relationship_to(relationship);
    struct flow flow = flow_between(ev, relationship, from->id, to->id, mp_refs_pair(&from->patch, &to->patch, true),
                                    MP_READ_FIRST_STAGE);
    mp_eval_check_wildcards(ev, relationship, flow.paths.sources, flow.paths.count);
    mp_eval_check_wildcards(ev, relationship, flow.paths.sinks, flow.paths.count);
    size_t planned = ev->writes.count;
    for (size_t i = 0; i < flow.paths.count; i++) {
        const struct mp_node *source = mp_eval_read(ev, flow.source, &flow.paths.sources[i], flow.mode);
        if (source && !has_value(mp_eval_read(ev, flow.sink, &flow.paths.sinks[i], flow.mode), source))
            plan_write(ev, &flow, i, source);
    }
    for (size_t i = planned; i < ev->writes.count; i++) {
        if (!mp_value_can_add(&ev->index, flow.sink->node, &ev->writes.items[i].path)) {
            ev->writes.count = planned;
            return false;
        }
    }
    return true;
}

/* A component's configuration with a phase's writes in it: all of them arrive, or none. */
struct draft {
    struct mp_node *configuration;
    struct mp_map inserted; /* the paths of the elements that the first stage has put in */
    bool failed;
};

/* JSON Patch `add` puts a new element in at the first index of a path, and moves the old ones up. */
static void insert_element(struct mp_evaluation *ev, struct draft *draft, const struct mp_strings *path) {
    struct mp_node *array = draft->configuration;
    size_t at = 1, position = 0;
    for (; at < path->count && mp_node_is(array, MP_OBJECT); at++)
        array = (struct mp_node *)mp_value_walk(&ev->index, array, &(struct mp_strings){path->items + at, 1}, 0);
    if (at == path->count || !mp_text_to_size(&position, path->items[at]))
        return;
    const char *element = mp_field_path_format(&ev->arena, &(struct mp_strings){path->items, at + 1});
    if (!mp_eval_first_time(&ev->arena, &draft->inserted, element) || !mp_node_is(array, MP_ARRAY))
        return;
    struct mp_node **elements = mp_node_take_children(&ev->arena, array);
    for (size_t i = 0; elements[i]; i++) {
        if (i == position)
            mp_node_append(array, mp_node_new(&ev->arena, MP_NULL));
        mp_node_append(array, elements[i]);
    }
    mp_value_index_free(&ev->index);
}

static bool write_configuration(struct mp_evaluation *ev, struct draft *draft, const struct mp_write *write) {
    struct mp_strings path = write->path;
    if (ev->quiet)
        insert_element(ev, draft, &path);
    else /* The server joins the segments with dots and splits them again, so a dot in a key makes two keys. */
        path = mp_text_split(&ev->arena, mp_text_join(&ev->arena, &path, "."), '.');
    if (path.count == 1 && !mp_node_is(write->value, MP_OBJECT))
        return false;
    if (write->value)
        return mp_value_write(&ev->arena, &ev->index, draft->configuration, &path, 1,
                              mp_node_borrow(&ev->arena, write->value));
    mp_node_remove((struct mp_node *)mp_value_walk(NULL, draft->configuration, &path, 1));
    return true;
}

/* Only a field that is there is replaced, and never the id that everything refers to. */
static bool write_field(struct mp_evaluation *ev, const struct mp_write *write) {
    const struct mp_node *field = mp_value_walk(NULL, write->component->node, &write->path, 0);
    return field && write->value && field->type == write->value->type && strcmp(write->path.items[0], "id") != 0 &&
           mp_value_write(&ev->arena, NULL, write->component->node, &write->path, 0,
                          mp_node_borrow(&ev->arena, write->value));
}

static struct draft *draft_of(struct mp_arena *arena, struct mp_map *drafts,
                              const struct mp_design_component *component) {
    struct draft *draft = mp_map_get(drafts, component->id);
    if (!draft) {
        const struct mp_node *configuration = mp_node_get(component->node, "configuration");
        draft = mp_arena_alloc(arena, 1, sizeof *draft);
        draft->configuration =
            mp_node_is(configuration, MP_OBJECT) ? mp_node_borrow(arena, configuration) : mp_node_new(arena, MP_OBJECT);
        mp_map_put(arena, drafts, component->id, draft);
    }
    return draft;
}

static void commit(struct mp_evaluation *ev, struct mp_map *drafts, const struct mp_write *write) {
    bool is_written = false;
    if (mp_value_in_configuration(&write->path)) {
        struct draft *draft = draft_of(&ev->arena, drafts, write->component);
        is_written = !draft->failed;
        if (is_written && !draft->configuration->parent)
            mp_node_set(&ev->arena, write->component->node, "configuration", draft->configuration);
    } else {
        is_written = write_field(ev, write);
    }
    const struct mp_eval_copy *copy = &write->copy;
    const char *key = mp_arena_printf(&ev->arena, "copy %s %s %s %s %llx", copy->source_id, copy->source_path,
                                      copy->sink_id, copy->sink_path, (unsigned long long)mp_value_hash(copy->value));
    if (is_written && mp_eval_first_time(&ev->arena, &ev->reported, key))
        MP_PUSH(&ev->arena, &ev->result->copies, *copy);
    mp_eval_report_write(ev, write);
}

static void draft_writes(struct mp_evaluation *ev, struct mp_map *drafts, bool removals) {
    for (size_t i = 0; i < ev->writes.count && mp_eval_has_room(ev, 0); i++) {
        const struct mp_write *write = &ev->writes.items[i];
        bool is_removal = !write->value;
        if (mp_value_in_configuration(&write->path) && is_removal == removals) {
            struct draft *draft = draft_of(&ev->arena, drafts, write->component);
            draft->failed = draft->failed || !write_configuration(ev, draft, write);
        }
    }
}

void mp_eval_apply_writes(struct mp_evaluation *ev) {
    struct mp_map drafts = {0};
    draft_writes(ev, &drafts, false);
    draft_writes(ev, &drafts, true);
    for (size_t i = 0; i < ev->writes.count && !ev->failed; i++)
        commit(ev, &drafts, &ev->writes.items[i]);
    mp_value_index_free(&ev->index);
    ev->writes.items = NULL;
    ev->writes.count = 0;
}
