// SPDX-License-Identifier: Apache-2.0
/* Checks that a server could decode a design. */
#include "base/uuid.h"
#include "eval/eval.h"

#include <string.h>

/* The fields that evaluation reads, with the type that a server decodes them into. Null passes for any type. */
struct field {
    const char *key; /* "*" stands for each element; NULL ends a list */
    enum mp_type type;
    const struct field *inside;
};

static const struct field segments[] = {{"*", MP_STRING}, {0}};
static const struct field paths[] = {{"*", MP_ARRAY, segments}, {0}};
static const struct field named_kind[] = {{"kind", MP_STRING}, {0}};
static const struct field model[] = {{"name", MP_STRING}, {"registrant", MP_OBJECT, named_kind}, {0}};
static const struct field patch[] = {
    {"id", MP_STRING}, {"mutatorRef", MP_ARRAY, paths}, {"mutatedRef", MP_ARRAY, paths}, {0}};
static const struct field entries[] = {{"*", MP_OBJECT, patch}, {0}};
static const struct field match[] = {
    {"from", MP_ARRAY, entries}, {"to", MP_ARRAY, entries}, {"refs", MP_ARRAY, paths}, {0}};
static const struct field item[] = {{"id", MP_STRING},           {"kind", MP_STRING},
                                    {"model", MP_OBJECT, model}, {"patch", MP_OBJECT, patch},
                                    {"match", MP_OBJECT, match}, {0}};
static const struct field items[] = {{"*", MP_OBJECT, item}, {0}};
static const struct field sides[] = {{"from", MP_ARRAY, items}, {"to", MP_ARRAY, items}, {0}};
static const struct field set[] = {{"allow", MP_OBJECT, sides}, {"deny", MP_OBJECT, sides}, {0}};
static const struct field sets[] = {{"*", MP_OBJECT, set}, {0}};
static const struct field instance[] = {
    {"id", MP_STRING},           {"kind", MP_STRING},           {"type", MP_STRING},
    {"subType", MP_STRING},      {"status", MP_STRING},         {"metadata", MP_OBJECT},
    {"model", MP_OBJECT, model}, {"selectors", MP_ARRAY, sets}, {0}};
static const struct field instances[] = {{"*", MP_OBJECT, instance}, {0}};
static const struct field kind_and_version[] = {{"kind", MP_STRING}, {"version", MP_STRING}, {0}};
static const struct field component[] = {{"id", MP_STRING},
                                         {"displayName", MP_STRING},
                                         {"component", MP_OBJECT, kind_and_version},
                                         {"model", MP_OBJECT, model},
                                         {"modelReference", MP_OBJECT, model},
                                         {"configuration", MP_OBJECT},
                                         {"metadata", MP_OBJECT},
                                         {0}};
static const struct field components[] = {{"*", MP_OBJECT, component}, {0}};
static const struct field design_fields[] = {{"id", MP_STRING},
                                             {"name", MP_STRING},
                                             {"version", MP_STRING},
                                             {"metadata", MP_OBJECT},
                                             {"components", MP_ARRAY, components},
                                             {"relationships", MP_ARRAY, instances},
                                             {0}};
static const struct field whole_design = {"design", MP_OBJECT, design_fields};

static const struct mp_node *find_fault(struct mp_arena *arena, const struct mp_node *node, const struct field *field,
                                        struct mp_error *err) {
    if (mp_node_is_null(node))
        return NULL;
    if (node->type != field->type) {
        mp_error_format(err, MP_ERR_INVALID, "%s is %s", node->parent ? mp_node_pointer(arena, node) : "the design",
                        mp_type_name(node->type));
        mp_error_format_help(err, "make it %s", mp_type_name(field->type));
        return node;
    }
    if (strcmp(field->key, "id") == 0 && !mp_uuid_is_valid(node->text)) {
        mp_error_format(err, MP_ERR_INVALID, "%s is not a UUID", mp_node_pointer(arena, node));
        mp_error_format_help(err, "use one such as %s", mp_uuid_of(node->text, node->len).text);
        return node;
    }
    for (const struct field *inner = field->inside; inner && inner->key; inner++) {
        MP_FOR_EACH (child, node) {
            bool applies = node->type == MP_ARRAY || strcmp(child->key, inner->key) == 0;
            const struct mp_node *fault = applies ? find_fault(arena, child, inner, err) : NULL;
            if (fault)
                return fault;
        }
    }
    return NULL;
}

const struct mp_node *mp_eval_find_undecodable(struct mp_arena *arena, const struct mp_node *design,
                                               struct mp_error *err) {
    return find_fault(arena, design, &whole_design, err);
}

int mp_eval_check_design(struct mp_arena *arena, const struct mp_node *design, struct mp_error *err) {
    return mp_eval_find_undecodable(arena, design, err) ? -1 : 0;
}
