// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "crd/write.h"

struct mp_crd_version {
    const char *name;
    struct mp_node *schema;
};

/* A CRD whose versions are still being collected. */
struct mp_crd_draft {
    struct mp_location location; /* of its first source */
    const char *name;            /* PLURAL.GROUP */
    const char *group, *kind, *plural, *scope;
    const char *approval;         /* or NULL */
    const struct mp_node *record; /* the metadata.crd of a generated component, or NULL */
    MP_VEC(struct mp_crd_version) versions;
};

/* The whole CRD, with the versions in their order. Their schemas are used up. */
struct mp_node *mp_crd_envelope(struct mp_arena *arena, const struct mp_crd_draft *draft, const char *storage);
