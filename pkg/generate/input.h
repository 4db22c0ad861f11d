// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "chart/chart.h"
#include "crd/read.h"

/* Turns sources into what components are made of. Set the options, here and in `reader`, and leave the rest zeroed. */
struct mp_generate_input {
    struct mp_source_options source;
    const char *repository;    /* a Helm repository; the sources are then names of its charts */
    const char *chart_version; /* in that repository, or in an oci:// source */
    struct mp_helm_options helm;
    struct mp_crd_reader reader; /* its `types` are the result, and its `findings` must be set */

    MP_VEC(struct mp_chart_summary) charts; /* without subcharts */
};

/*
 * Reads CRDs, Helm charts, kustomize folders and OpenAPI documents from SOURCEs of any form. Call it once. A fault in
 * one CRD is an error among the findings, and no failure of the call.
 */
int mp_generate_read(struct mp_generate_input *input, struct mp_strings sources, struct mp_error *err);
/* The version of the one chart that was read; MP_ERR_USAGE if there is none, or several. */
int mp_generate_chart_version(const char **out, struct mp_arena *arena, const struct mp_generate_input *input,
                              struct mp_error *err);
void mp_generate_input_free(struct mp_generate_input *input);
