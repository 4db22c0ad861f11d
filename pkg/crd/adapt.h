// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "doc/node.h"

/* Turns a JSON Schema into the structural schema of a custom resource, keeping what validation Kubernetes allows. */

enum mp_schema_origin {
    MP_ORIGIN_JSON_SCHEMA,
    MP_ORIGIN_COMPONENT, /* where a textarea stands for a free-form node */
    MP_ORIGIN_CRD,       /* a component that `generate` made: what the CRD pruned is still pruned */
};

/* What the schema describes. */
enum mp_schema_root { MP_ROOT_AUTO, MP_ROOT_SPEC, MP_ROOT_RESOURCE };

struct mp_adapt_options {
    enum mp_schema_origin origin;
    enum mp_schema_root root;
    bool keeps_unknown_fields; /* in every object, as a v1beta1 CRD did by default */
};

struct mp_schema_change {
    const struct mp_node *at; /* in the source */
    bool loosens;             /* some value that the source refuses is now stored */
    const char *message;
};

struct mp_adapted {
    struct mp_node *schema; /* a whole openAPIV3Schema; it borrows text from the source */
    MP_VEC(struct mp_schema_change) changes;
};

/*
 * `growth` is the room left for what $ref and unions multiply. Start it at the file limit and share it between the
 * schemas of one run. Running out of it, or of nesting levels, is MP_ERR_INVALID.
 */
int mp_crd_adapt(struct mp_adapted *out, struct mp_arena *arena, const struct mp_node *source,
                 struct mp_adapt_options options, size_t *growth, struct mp_error *err);
