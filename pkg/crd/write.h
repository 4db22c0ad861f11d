// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "crd/adapt.h"
#include "findings/findings.h"

/* Makes CRDs of JSON Schemas and components. The versions of one kind end up in one CRD. */

/* What the user states. Each may be NULL, and each overrides what a component says. */
struct mp_crd_options {
    const char *group;
    const char *kind; /* of a schema */
    const char *plural;
    const char *scope;
    const char *approval; /* for the api-approved annotation */
    const char *storage;  /* else the version of highest priority */
    enum mp_schema_root root;
};

/* Fails with MP_ERR_USAGE, naming the flag, for a value that the API server would refuse. */
int mp_crd_options_check(const struct mp_crd_options *options, struct mp_error *err);

/* Set `options` and `findings`, leave the rest zeroed, and call mp_crd_writer_free() at the end. */
struct mp_crd_writer {
    struct mp_crd_options options;
    struct mp_findings *findings; /* gets each change to a schema, and an error for what cannot become a CRD */

    struct mp_arena arena;
    MP_VEC(struct mp_crd_draft *) drafts;
    struct mp_map by_name; /* drafts by NAME, and their schemas by NAME/VERSION */
    size_t growth_used;
};

/* What is added must outlive the writer and its result. A schema needs the options' group and kind. */
void mp_crd_add_schema(struct mp_crd_writer *writer, const char *name, const struct mp_doc *doc, const char *version);
/* False, adding nothing, for an annotation or a component without a schema. */
bool mp_crd_add_component(struct mp_crd_writer *writer, const struct mp_definition *component);

/* The array of the CRDs in the order of addition, in the writer's arena. It is incomplete if there are errors. */
MP_NEVER_NULL struct mp_node *mp_crd_finish(struct mp_crd_writer *writer);
void mp_crd_writer_free(struct mp_crd_writer *writer);
