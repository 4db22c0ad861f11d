// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "source/documents.h"

/* Reads CRDs and Kubernetes OpenAPI documents into what components are made of. */

#define MP_KIND_CRD "CustomResourceDefinition"

/* One version of one kind. */
struct mp_crd_type {
    const char *group, *version, *kind;
    const char *api_version;
    const char *display_name;
    bool is_namespaced;
    struct mp_node *schema; /* as a component holds it */
    struct mp_node *record; /* what `crd` needs to rebuild the CRD; it becomes the component's metadata.crd */
};

/* Set the options and `findings`, leave the rest zeroed, and call mp_crd_reader_free() at the end. */
struct mp_crd_reader {
    struct mp_strings preferred; /* versions, best first */
    struct mp_strings groups;    /* none means all */
    bool all_versions;
    struct mp_findings *findings; /* gets an error for each CRD that cannot be converted */

    struct mp_arena arena;
    MP_VEC(struct mp_crd_type *) types; /* in the order read; the versions of one CRD by priority */
    size_t crds;
    size_t filtered; /* CRDs of other groups */
    struct mp_strings other_groups;
    size_t skipped;              /* other documents */
    size_t grown;                /* bytes that inlined $refs have added */
    struct mp_map openapi_types; /* the kinds of OpenAPI documents, which are among `types` too */
    struct mp_map first_seen;    /* by GROUP/KIND; a group that was left out is in it by its name */
};

/* Call it once. An unreadable file is an error if the user named it, or it may hold a CRD. */
void mp_crd_read(struct mp_crd_reader *reader, const struct mp_documents *documents);
/* Whether two CRDs have the same spec, but for its conversion, which no component keeps. */
bool mp_crd_same(const struct mp_document *a, const struct mp_document *b);
void mp_crd_reader_free(struct mp_crd_reader *reader);
