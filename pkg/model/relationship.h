// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "doc/node.h"
#include "scheme/triple.h"

/*
 * The view of a relationship and its selectors: a definition, or an instance in a design. It borrows from its tree.
 * Keys are read as Go decodes them: in any case, and absent when null. Reading never fails: a value of the wrong type
 * counts as absent.
 */

/* A mutatorRef, a mutatedRef or match.refs. */
struct mp_field_paths {
    struct mp_strings *items; /* the segments of each path */
    size_t count;
    const struct mp_node *node;   /* NULL when the key is absent */
    const struct mp_node **nodes; /* of each path */
};

/* The paths of a `patch`, or of an entry of a `match`. */
struct mp_refs {
    struct mp_field_paths sources; /* mutatorRef */
    struct mp_field_paths sinks;   /* mutatedRef */
};

/* An entry of match.from or match.to. It stands for the item itself (`self`), or for a binding's third component. */
struct mp_match_entry {
    const struct mp_node *node;
    const char *kind; /* NULL when there is no entry */
    const char *id;
    struct mp_refs refs;
};

struct mp_match_entries {
    struct mp_match_entry *items;
    size_t count;
};

/* An item of a `from` or `to` list. */
struct mp_item {
    const struct mp_node *node;
    const char *id;
    const char *kind;  /* NULL when absent */
    const char *model; /* its name; NULL when the item has no model */
    const char *model_version;
    const char *registrant;
    struct mp_refs patch;
    const struct mp_node *patch_strategy;
    const struct mp_node *matrix;
    struct mp_match_entries from_entries, to_entries;
    struct mp_match_entry match_from, match_to; /* the first of each list; the engines read no other */
    struct mp_field_paths label_refs;
    const char *text; /* from mp_relationship_of_definition(): equal for items that are equal */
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

/* `root` may be NULL. */
MP_NEVER_NULL struct mp_relationship *mp_relationship_read(struct mp_arena *arena, const struct mp_node *root);
/* The same for the engines, with the `text` of each allowed item. `model` and `origin` may be NULL. */
MP_NEVER_NULL struct mp_relationship *mp_relationship_of_definition(struct mp_arena *arena, const struct mp_node *root,
                                                                    const struct mp_node *model, const char *origin);
struct mp_items mp_items_read(struct mp_arena *arena, const struct mp_node *list);

/* Whether it is an annotation, by its subType or its metadata. */
bool mp_relationship_is_only_drawn(const struct mp_relationship *relationship);
/* The first items of the first set. Where there is none, one that is empty in every way. */
MP_NEVER_NULL const struct mp_item *mp_relationship_from(const struct mp_relationship *relationship);
MP_NEVER_NULL const struct mp_item *mp_relationship_to(const struct mp_relationship *relationship);

/* Whether a kind or a model's name is NULL, "" or `*`. */
bool mp_selector_is_wildcard(const char *name);
/* An item's kind, with `*` for any wildcard. */
const char *mp_item_kind(const struct mp_item *item);
/*
 * Whether a selector's kind or model name stands for `name`: it is equal, a wildcard, or a pattern that matches. Only a
 * wildcard stands for a wildcard. A pattern spends a step for each byte of both texts, and matches nothing once the
 * steps are used up; `steps_left` may be NULL. Where an engine differs from this, its traits say so.
 */
bool mp_selector_selects(const char *selector, const char *name, size_t *steps_left);
/* Takes steps from such a budget. False, and none are left, if it has too few. */
bool mp_selector_spend(size_t *steps_left, size_t steps);

/* One side of a `deny`, indexed so that only its patterns are tried one by one. */
struct mp_deny {
    const char *own_model;
    struct mp_map kinds; /* each to a map of model names */
    MP_VEC(const struct mp_item *) patterns;
};
struct mp_deny mp_deny_index(struct mp_arena *arena, const struct mp_items *items, const char *own_model);
/*
 * Whether one of its items stands for this kind of this model; an absent model is the own one. A set denies a pair
 * when both sides say so.
 */
bool mp_deny_selects(const struct mp_deny *deny, const char *model, const char *kind, size_t *steps_left);

bool mp_match_entry_is_self(const struct mp_match_entry *entry);
/* Whichever of match_from and match_to is first to name a binding's third component, or NULL; and its kind. */
const struct mp_match_entry *mp_item_third(const struct mp_item *item);
const char *mp_item_third_kind(const struct mp_item *item);

/* Paths paired by position. */
struct mp_pairs_of_paths {
    const struct mp_strings *sources, *sinks;
    size_t count;  /* of the shorter list; 0 unless one side has sources and the other sinks */
    bool reversed; /* the second side is the source */
};
struct mp_pairs_of_paths mp_refs_pair(const struct mp_refs *first, const struct mp_refs *second, bool may_reverse);
/* A list of nothing but empty paths is filler, which generators write. These give it as absent. */
struct mp_field_paths mp_field_paths_without_filler(const struct mp_field_paths *paths);
struct mp_refs mp_refs_without_filler(const struct mp_refs *refs);
/* Equal for equal paths. */
const char *mp_refs_text(struct mp_arena *arena, const struct mp_refs *refs);

/* A path, and the component that it is written for. */
struct mp_path_use {
    const struct mp_item *item;
    const char *kind; /* the item's, or that of its third component */
    const struct mp_strings *segments;
    const struct mp_node *node;
};
struct mp_path_uses {
    struct mp_path_use *items;
    size_t count;
};
/* Every path of every allowed item. */
struct mp_path_uses mp_relationship_paths(struct mp_arena *arena, const struct mp_relationship *relationship);

/* What selectors, instances and evaluated components keep of a model. */
struct mp_node *mp_model_reference(struct mp_arena *arena, const struct mp_node *model);
