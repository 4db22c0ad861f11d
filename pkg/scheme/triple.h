// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The code in Meshery's engines that evaluates a relationship. */
enum mp_policy {
    MP_POLICY_NONE,
    MP_POLICY_EDGE,
    MP_POLICY_BINDING,
    MP_POLICY_INVENTORY,
    MP_POLICY_WALLET,
    MP_POLICY_ALIAS,
    MP_POLICY_LABELS,
};

/* Which way values go. In a hierarchy `from` is the child and `to` the parent. */
enum mp_flow {
    MP_FLOW_NONE,    /* nothing is copied */
    MP_FLOW_FORWARD, /* `from` has the mutatorRef, `to` the mutatedRef */
    MP_FLOW_BACKWARD,
    MP_FLOW_VIA, /* both ends are written into a third component, through `match` blocks */
};

/* One kind/type/subType that Meshery documents. */
struct mp_triple {
    const char *name; /* the three parts, joined by slashes */
    const char *kind;
    const char *type;
    const char *sub_type;
    enum mp_policy policy;
    enum mp_flow flow;
    bool is_annotation; /* only drawn: it has no paths, so no policy ever finds it */
    const char *meaning;
};

const struct mp_triple *mp_triples(size_t *count);
/* Case matters. NULL if unknown. */
const struct mp_triple *mp_triple_find(const char *kind, const char *type, const char *sub_type);
const struct mp_triple *mp_triple_named(const char *name);
/* The likeliest meaning of an unknown triple, or NULL. */
const struct mp_triple *mp_triple_nearest(const char *kind, const char *type, const char *sub_type);

/* The policy that evaluates any triple, known or not, ignoring case as the Go engine does. */
enum mp_policy mp_policy_of(const char *kind, const char *type, const char *sub_type);
/* Such as "inventory", or "none". */
const char *mp_policy_name(enum mp_policy policy);
/* Such as "parent to child". */
const char *mp_triple_direction(const struct mp_triple *triple);
