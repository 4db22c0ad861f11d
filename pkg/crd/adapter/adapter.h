// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "crd/adapt.h"
#include "jsonschema/keywords.h"
#include "jsonschema/ref.h"
#include "jsonschema/types.h"

/*
 * The inside of the adapter. A value is described by a conjunction: all the source schemas that hold for it, reached
 * through $ref and allOf. Building one merges their keywords into a single structural node. A union of typed members is
 * built once for each member, and the results are joined. Source nodes are never copied, so each change has a location.
 */

struct mp_adapter {
    struct mp_arena *arena;
    const struct mp_node *source;
    struct mp_ref_resolver refs;
    enum mp_schema_origin origin;
    bool keeps_unknown_fields;
    struct mp_adapted *result;
    struct mp_map reported;
    struct mp_map untyped; /* names of the fields that lost their type, which CEL rules can no longer see */
    size_t arena_start, charged, allowance;
    size_t depth;
    bool too_deep;
};

/* The $ref targets on the way to a schema, innermost first. */
struct mp_trail {
    const struct mp_node *target;
    const struct mp_trail *outer;
};

struct mp_conjunction_part {
    const struct mp_node *node;
    const struct mp_trail *trail;
};

struct mp_conjunction_parts {
    struct mp_conjunction_part *items;
    size_t count;
};

struct mp_conjunction {
    const struct mp_node *at; /* where changes to the whole are reported */
    struct mp_conjunction_parts parts;
    size_t inherited;                   /* the first parts belong to the union that this is a member of */
    struct mp_conjunction_parts unions; /* anyOf and oneOf lists */
    unsigned types;
    bool nullable;
    bool open; /* keeps unknown fields */
};

/* adapter.c: bookkeeping. */
MP_PRINTF(3, 4) void mp_adapter_loosen(struct mp_adapter *adapter, const struct mp_node *at, const char *format, ...);
MP_PRINTF(3, 4) void mp_adapter_note(struct mp_adapter *adapter, const struct mp_node *at, const char *format, ...);
bool mp_adapter_exhausted(const struct mp_adapter *adapter);
/* Counts one reading of the keywords against the allowance, so that it bounds time as well as memory. */
void mp_adapter_charge(struct mp_adapter *adapter, const struct mp_node *schema);
/* Charges for `schema` and goes a level down. False at a limit; if true, call mp_adapter_leave(). */
bool mp_adapter_enter(struct mp_adapter *adapter, const struct mp_node *schema);
void mp_adapter_leave(struct mp_adapter *adapter);
/* A copy for the result, which is charged for. */
struct mp_node *mp_adapter_take(struct mp_adapter *adapter, const struct mp_node *node);
/* Whether the set lacked this value, which it now has. */
bool mp_adapter_is_new(struct mp_adapter *adapter, struct mp_map *set, const struct mp_node *value);

/* types.c */
/* Of a structural node, without null. */
unsigned mp_types_of_node(const struct mp_node *node);
/* Whether Kubernetes has one type for them. */
bool mp_types_are_single(unsigned types);
/* An object with just their type, or else a free-form node. */
struct mp_node *mp_types_new_node(struct mp_adapter *adapter, unsigned types);

/* conjunction.c */
void mp_conjunction_add(struct mp_adapter *adapter, struct mp_conjunction *all, struct mp_conjunction_part part);
void mp_conjunction_infer_types(struct mp_conjunction *all);

/* build.c. Both give NULL when no value fits. */
struct mp_node *mp_build_parts(struct mp_adapter *adapter, const struct mp_conjunction_part *parts, size_t count);
struct mp_node *mp_build_conjunction(struct mp_adapter *adapter, struct mp_conjunction *all);

/* keywords.c: the keywords that constrain a value without describing another. */
/* Tightens `out` by a constraint. Gives NULL, or why it cannot be kept. */
const char *mp_keyword_merge(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                             unsigned types);
/* Adds a keyword; a second one of its name goes into allOf. */
void mp_keyword_add(struct mp_adapter *adapter, struct mp_node *out, const char *key, struct mp_node *value);

/* numbers.c. As mp_keyword_merge(). */
const char *mp_numbers_add_bound(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                                 unsigned types);
const char *mp_numbers_add_multiple(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                                    unsigned types);

/* patterns.c: a JavaScript expression, with RE2's spelling wherever that has one. */
const char *mp_patterns_respell(struct mp_arena *arena, const char *pattern);

/* formats.c */
/* A JSON Schema's host name. The server's format of that name refuses some, such as my-host. */
extern const char mp_format_hostname_pattern[];
bool mp_format_is_known(const char *format, unsigned types);
/* False when in doubt. */
bool mp_format_accepts(const char *format, const char *text);

/* junctors.c */
/* An anyOf or oneOf list as Kubernetes takes it, or NULL if a member does more than constrain. */
struct mp_node *mp_junctor_of_union(struct mp_adapter *adapter, const struct mp_conjunction *all,
                                    const struct mp_node *list);
/* Adds `not`, `if` or a dependency keyword to `out`, or reports it. */
void mp_junctor_add_condition(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                              unsigned types);

/* objects.c and arrays.c */
void mp_build_fields(struct mp_adapter *adapter, struct mp_node *out, const struct mp_conjunction *all);
void mp_build_items(struct mp_adapter *adapter, struct mp_node *out, const struct mp_conjunction *all);

/* unions.c. Members are used up. */
struct mp_node *mp_build_union(struct mp_adapter *adapter, const struct mp_conjunction *all, size_t index);
/* One node that takes what any member does. */
struct mp_node *mp_union_join(struct mp_adapter *adapter, struct mp_nodes members, const struct mp_node *at);

/* extensions.c: removes the x-kubernetes keywords of a finished node whose conditions it does not meet. */
void mp_extensions_drop_invalid(struct mp_adapter *adapter, struct mp_node *node, const struct mp_node *at);
/* Drops the CEL rules of `node` that name one of the fields. */
void mp_extensions_drop_rules(struct mp_adapter *adapter, struct mp_node *node, const struct mp_map *fields,
                              const struct mp_node *at);

/* nulls.c */
bool mp_nulls_allowed_by_enum(const struct mp_node *node);
void mp_nulls_allow(struct mp_adapter *adapter, struct mp_node *node);
/* Rewrites each enum of a finished schema that lists null, so that the server takes that null. */
void mp_nulls_rewrite_enums(struct mp_adapter *adapter, struct mp_node *node);

/* values.c: whether the API server takes `value` as a default of the structural node. CEL rules are not run. */
bool mp_adapter_value_fits(struct mp_adapter *adapter, const struct mp_node *schema, const struct mp_node *value);

/* resource.c: the schema of the whole resource, made of the adapted one. */
struct mp_node *mp_build_resource(struct mp_adapter *adapter, struct mp_node *schema, enum mp_schema_root root);
