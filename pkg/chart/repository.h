// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"
#include "source/fetch.h"

/* Charts in Helm repositories and OCI registries. With no version, it is the highest that is no pre-release. */

/* The release of a chart in a repository's index. One that does not exist is MP_ERR_USAGE. */
int mp_chart_choose(const struct mp_node **out, struct mp_arena *arena, const struct mp_node *index, const char *name,
                    const char *version, struct mp_error *err);

/*
 * Fetches the chart `name` of a repository, and checks the digest that its index lists. With no repository, `name` is
 * an oci:// reference, to which the version is added. Call mp_fetched_free() whatever the result.
 */
int mp_chart_fetch(struct mp_fetched *out, const char *repository, const char *name, const char *version,
                   const struct mp_source_options *options, struct mp_findings *findings, struct mp_error *err);
