// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "model/package.h"

/* Which fields of a component name another object, and of what kind. All of it is read from the component's schema. */

/* A kind that a field may refer to. */
struct mp_referent {
    const char *model, *kind;
    const char *group; /* of its API; "" for a built-in kind */
    bool is_built_in;
};

struct mp_referent_list {
    const struct mp_referent **items;
    size_t count;
};

/* The kinds that are known. Once it is filled, several threads may read it. */
struct mp_referents {
    struct mp_arena *arena;
    struct mp_map by_name;   /* of lists, by the kind in lower case, and by that after the first label of its group */
    struct mp_map by_ending; /* of lists, by each shorter run of the kind's last words */
};

/* Starts with Kubernetes' built-in kinds. */
struct mp_referents mp_referents_new(struct mp_arena *arena);
/* Adds the kinds of a model, copying their names. Of two kinds of one name, the earlier is preferred. */
void mp_referents_add(struct mp_referents *referents, const struct mp_package *package);
/* Adds one kind. The name of its model is borrowed. */
void mp_referents_add_kind(struct mp_referents *referents, const char *model, const char *kind,
                           const char *api_version);
/* The kind of exactly this name, or NULL. */
const struct mp_referent *mp_referents_find(const struct mp_referents *referents, const char *kind);
/* Whether a loaded model has the same kind in another API group. */
bool mp_referent_has_namesake(const struct mp_referents *referents, const struct mp_referent *referent);

struct mp_field_reference {
    struct mp_strings path;      /* of the string that holds the name: from `configuration`, with `_` for an element */
    struct mp_strings kind_path; /* of the `kind` beside it, if that chooses the target; else empty */
    const char *default_kind;    /* what is meant where that field is left out, or NULL */
    struct mp_referent_list targets; /* none if the field is a reference to a kind that is not known */
    const char *evidence;            /* such as "name" or "kind enum" */
    bool is_sure;
    bool is_rare; /* in a part of an embedded pod template that few manifests use */
};

struct mp_references {
    struct mp_field_reference *items;
    size_t count;
    bool cut_short; /* the schema has more fields than can be read */
};

/* The references of a component definition (its `packed` tree), in the schema's order. Its targets are borrowed. */
struct mp_references mp_references_find(struct mp_arena *arena, const struct mp_referents *referents,
                                        const struct mp_node *component);
/* The same for the text of a schema. */
struct mp_references mp_references_in_schema(struct mp_arena *arena, const struct mp_referents *referents,
                                             const char *kind, const char *api_version, const char *schema);
/* Such as spec.volumes[].secret.secretName: without `configuration`, and with [] for `_` or any index. */
const char *mp_reference_path_text(struct mp_arena *arena, const struct mp_strings *path);

/* A name that an object gives in a reference's field. */
struct mp_reference_value {
    struct mp_strings path; /* with the index of each element */
    const char *name;
    const char *kind; /* the value of the kind field, or NULL if there is none */
};

struct mp_reference_values {
    struct mp_reference_value *items;
    size_t count;
};

/* The non-empty strings at the reference's path. `configuration` is a component's configuration, or a manifest. */
struct mp_reference_values mp_reference_values(struct mp_arena *arena, const struct mp_field_reference *reference,
                                               const struct mp_node *configuration);
