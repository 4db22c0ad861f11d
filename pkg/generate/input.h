// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "crd/read.h"

/* Turns sources into what components are made of. Set the options, here and in `reader`, and leave the rest zeroed. */
struct mp_generate_input {
    struct mp_source_options source;
    struct mp_crd_reader reader; /* its `types` are the result, and its `findings` must be set */

    struct mp_documents documents;
};

/*
 * Reads CRDs, Helm charts, kustomize folders and OpenAPI documents from SOURCEs of any form. Call it once. A fault in
 * one CRD is an error among the findings, and no failure of the call.
 */
int mp_generate_read(struct mp_generate_input *input, struct mp_strings sources, struct mp_error *err);
void mp_generate_input_free(struct mp_generate_input *input);
