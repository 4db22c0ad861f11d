// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "findings/findings.h"

/* Reads CRDs into what components are made of. */

/* One version of one CRD. */
struct mp_crd_type {
    const char *group, *version, *kind;
    const char *api_version;
    const char *display_name;
    bool is_namespaced;
    struct mp_node *schema; /* as a component holds it */
    struct mp_node *record; /* what `crd` needs to rebuild the CRD; it becomes the component's metadata.crd */
    const char *origin;     /* FILE:LINE */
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
    size_t skipped; /* other documents */
    size_t values;
    struct mp_map first_seen; /* by GROUP/KIND; a group that was left out is in it by its name */
};

/* A file, a folder, an archive, or "-" for standard input. */
int mp_crd_read_path(struct mp_crd_reader *reader, const char *path, struct mp_error *err);
/* A JSON or YAML text; data[len] must be a NUL. */
void mp_crd_read_text(struct mp_crd_reader *reader, const char *name, const char *data, size_t len);
/* One document: a CRD, a list of documents, or something to skip. */
void mp_crd_read_document(struct mp_crd_reader *reader, const char *name, const struct mp_doc *doc,
                          const struct mp_node *root);
void mp_crd_reader_free(struct mp_crd_reader *reader);
