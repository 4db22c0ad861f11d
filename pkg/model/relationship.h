// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"
#include "scheme/triple.h"

/* A definition or an instance, read once into the form that the engine works on. It borrows from its tree. */

struct mp_field_paths {
    struct mp_strings *items;
    size_t count;
    const struct mp_node *node; /* NULL when the key is absent */
};

/* What a `patch` or a `match` entry holds. */
struct mp_refs {
    struct mp_field_paths sources; /* mutatorRef */
    struct mp_field_paths sinks;   /* mutatedRef */
};

struct mp_match_entry {
    const char *kind; /* NULL when there is no entry */
    const char *id;
    struct mp_refs refs;
};

struct mp_item {
    const struct mp_node *node;
    const char *id;
    const char *kind;  /* NULL when absent */
    const char *model; /* NULL when the item has no model */
    const char *registrant;
    struct mp_refs patch;
    const struct mp_node *matrix;
    struct mp_match_entry match_from, match_to;
    struct mp_field_paths label_refs;
    const char *text; /* in a definition: equal for items that are equal */
};

struct mp_items {
    struct mp_item *items;
    size_t count;
};

struct mp_selector_set {
    const struct mp_node *node;
    struct mp_items from, to, deny_from, deny_to;
    bool has_deny;
};

struct mp_relationship {
    const struct mp_node *root;
    const struct mp_node *model; /* of the owner */
    const char *origin;
    const char *kind, *type, *sub_type;
    const char *triple;
    const char *lower_triple;
    enum mp_policy policy;
    const struct mp_node *is_annotation; /* NULL when it is not stated */
    MP_VEC(struct mp_selector_set) sets;
};

/* `model` and `origin` may be NULL. */
MP_NEVER_NULL struct mp_relationship *mp_relationship_of_definition(struct mp_arena *arena, const struct mp_node *root,
                                                                    const struct mp_node *model, const char *origin);
MP_NEVER_NULL struct mp_relationship *mp_relationship_of_instance(struct mp_arena *arena, const struct mp_node *root);
struct mp_items mp_items_read(struct mp_arena *arena, const struct mp_node *list);

/* The first items of the first set. Where there is none, one that is empty in every way. */
MP_NEVER_NULL const struct mp_item *mp_relationship_from(const struct mp_relationship *relationship);
MP_NEVER_NULL const struct mp_item *mp_relationship_to(const struct mp_relationship *relationship);

/* Paths paired by position. */
struct mp_pairs_of_paths {
    const struct mp_strings *sources, *sinks;
    size_t count;  /* of the shorter list; 0 unless one side has sources and the other sinks */
    bool reversed; /* the second side is the source */
};
struct mp_pairs_of_paths mp_refs_pair(const struct mp_refs *first, const struct mp_refs *second, bool may_reverse);

/* The kind of a binding's third component, as one item names it; NULL if it names none. */
const char *mp_item_third_kind(const struct mp_item *item, bool folds_case);
/* Equal for equal paths. */
const char *mp_refs_text(struct mp_arena *arena, const struct mp_refs *refs);
struct mp_node *mp_field_path_node(struct mp_arena *arena, const struct mp_strings *path);
/* What selectors, instances and evaluated components keep of a model. */
struct mp_node *mp_model_reference(struct mp_arena *arena, const struct mp_node *model);
