// SPDX-License-Identifier: Apache-2.0
/* The kind/type/subType triples that Meshery documents, and the policy that evaluates each. */
#include "scheme/triple.h"

#include "base/text.h"

#include <string.h>

#define TRIPLE(kind, type, sub_type) kind "/" type "/" sub_type, kind, type, sub_type

static const struct mp_triple triples[] = {
    {TRIPLE("edge", "non-binding", "reference"), MP_POLICY_EDGE, MP_FLOW_FORWARD, false,
     "One component names another, as a Pod names a Secret"},
    {TRIPLE("edge", "non-binding", "network"), MP_POLICY_EDGE, MP_FLOW_FORWARD, false,
     "Traffic goes from one component to another, as from a Service to a Deployment"},
    {TRIPLE("edge", "non-binding", "firewall"), MP_POLICY_EDGE, MP_FLOW_FORWARD, false,
     "A policy allows or blocks a component's traffic"},
    {TRIPLE("edge", "non-binding", "permission"), MP_POLICY_EDGE, MP_FLOW_FORWARD, false,
     "A component acts under a role that it names"},
    {TRIPLE("edge", "non-binding", "alias"), MP_POLICY_EDGE, MP_FLOW_FORWARD, false,
     "One component is another name for a second"},
    {TRIPLE("edge", "non-binding", "annotation"), MP_POLICY_EDGE, MP_FLOW_NONE, true,
     "A line that someone draws; it changes nothing"},
    {TRIPLE("edge", "non-binding", "inventory"), MP_POLICY_EDGE, MP_FLOW_FORWARD, false,
     "A component keeps a record of another without containing it"},
    {TRIPLE("edge", "binding", "permission"), MP_POLICY_BINDING, MP_FLOW_VIA, false,
     "A third component grants a role to a subject, as a RoleBinding does"},
    {TRIPLE("edge", "binding", "mount"), MP_POLICY_BINDING, MP_FLOW_VIA, false,
     "A third component attaches storage to a workload, as a volume claim does"},
    {TRIPLE("edge", "binding", "network"), MP_POLICY_BINDING, MP_FLOW_VIA, false,
     "A third component connects two endpoints"},
    {TRIPLE("hierarchical", "parent", "inventory"), MP_POLICY_INVENTORY, MP_FLOW_BACKWARD, false,
     "A parent contains children that name it, as a Namespace does"},
    {TRIPLE("hierarchical", "parent", "alias"), MP_POLICY_ALIAS, MP_FLOW_FORWARD, false,
     "A child stands for a part of its parent, as a Container does in a Pod"},
    {TRIPLE("hierarchical", "parent", "wallet"), MP_POLICY_WALLET, MP_FLOW_FORWARD, false,
     "A parent carries a child's configuration, as a proxy carries a filter"},
    {TRIPLE("hierarchical", "sibling", "matchlabels"), MP_POLICY_LABELS, MP_FLOW_NONE, false,
     "Components that share a label form a group"},
    {TRIPLE("sibling", "matchlabels", "tagsets"), MP_POLICY_NONE, MP_FLOW_NONE, false,
     "The same groups in another spelling, which neither engine evaluates"},
};

const struct mp_triple *mp_triples(size_t *count) {
    *count = MP_COUNT(triples);
    return triples;
}

const struct mp_triple *mp_triple_find(const char *kind, const char *type, const char *sub_type) {
    for (size_t i = 0; i < MP_COUNT(triples); i++)
        if (!strcmp(triples[i].kind, kind) && !strcmp(triples[i].type, type) && !strcmp(triples[i].sub_type, sub_type))
            return &triples[i];
    return NULL;
}

const struct mp_triple *mp_triple_named(const char *name) {
    for (size_t i = 0; i < MP_COUNT(triples); i++)
        if (!strcmp(triples[i].name, name))
            return &triples[i];
    return NULL;
}

/* 2 for the same word in any case, 1 for a near one. */
static int likeness(const char *word, const char *known) {
    struct mp_nearest nearest = {.word = word};
    if (mp_text_equal_nocase(word, known))
        return 2;
    mp_nearest_offer(&nearest, known);
    return nearest.best != NULL;
}

const struct mp_triple *mp_triple_nearest(const char *kind, const char *type, const char *sub_type) {
    const struct mp_triple *best = NULL;
    int best_score = 0;
    for (size_t i = 0; i < MP_COUNT(triples); i++) {
        int last = likeness(sub_type, triples[i].sub_type);
        int score = likeness(kind, triples[i].kind) + likeness(type, triples[i].type) + last;
        if (last > 0 && score > best_score) {
            best = &triples[i];
            best_score = score;
        }
    }
    return best;
}

enum mp_policy mp_policy_of(const char *kind, const char *type, const char *sub_type) {
    if (mp_text_equal_nocase(type, "sibling"))
        return MP_POLICY_LABELS;
    if (mp_text_equal_nocase(kind, "hierarchical") && mp_text_equal_nocase(type, "parent")) {
        if (mp_text_equal_nocase(sub_type, "inventory"))
            return MP_POLICY_INVENTORY;
        if (mp_text_equal_nocase(sub_type, "wallet"))
            return MP_POLICY_WALLET;
        return mp_text_equal_nocase(sub_type, "alias") ? MP_POLICY_ALIAS : MP_POLICY_NONE;
    }
    if (!mp_text_equal_nocase(kind, "edge"))
        return MP_POLICY_NONE;
    if (mp_text_equal_nocase(type, "binding"))
        return MP_POLICY_BINDING;
    return mp_text_equal_nocase(type, "non-binding") ? MP_POLICY_EDGE : MP_POLICY_NONE;
}

const char *mp_policy_name(enum mp_policy policy) {
    static const char *const names[] = {"none", "edge", "binding", "inventory", "wallet", "alias", "labels"};
    return names[policy];
}

const char *mp_triple_direction(const struct mp_triple *triple) {
    if (triple->flow == MP_FLOW_NONE)
        return "nothing is copied";
    if (triple->flow == MP_FLOW_VIA)
        return "both ends to the third";
    if (triple->policy == MP_POLICY_EDGE)
        return "`from` to `to`";
    return triple->flow == MP_FLOW_FORWARD ? "child to parent" : "parent to child";
}
