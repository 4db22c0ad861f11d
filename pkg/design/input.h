// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "source/documents.h"

/* A file, or a document of one, that is not evaluated. */
struct mp_passed_over {
    const char *file;
    const char *reason; /* equal for files that are alike */
};

/* What `evaluate` was given: one design, or manifests. Zeroed, it is empty. */
struct mp_design_input {
    struct mp_documents documents;
    struct mp_doc *design_doc;
    const struct mp_node *design; /* one that a server can decode, with an id of its own on each component; or NULL */
    MP_VEC(const struct mp_document *) manifests;
    const char *name; /* for a design that is made of them */
    MP_VEC(struct mp_passed_over) passed_over;
};

/* It is an error if the SOURCEs hold neither. Call mp_design_input_free() whatever the result. */
int mp_design_input_read(struct mp_design_input *input, struct mp_findings *findings, struct mp_strings sources,
                         const struct mp_source_options *options, struct mp_error *err);
/* The second half of that, for `documents` that hold those of the SOURCEs already. */
int mp_design_input_sort(struct mp_design_input *input, struct mp_findings *findings, struct mp_strings sources,
                         struct mp_error *err);
void mp_design_input_free(struct mp_design_input *input);
