// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* How Kubernetes names a type. */

/* Each gives NULL for a name that the API server takes, or else what such a name looks like. */
const char *mp_crd_group_problem(const char *group);
const char *mp_crd_any_group_problem(const char *group); /* also takes a built-in one, such as apps */
const char *mp_crd_kind_problem(const char *kind);
const char *mp_crd_label_problem(const char *version_or_plural);
const char *mp_crd_approval_problem(const char *approval);
/* Whether a CRD of this group needs the api-approved annotation. */
bool mp_crd_group_is_protected(const char *group);

/* "" for an API version without one, such as "v1". */
const char *mp_crd_group_of(struct mp_arena *arena, const char *api_version);
const char *mp_crd_plural(struct mp_arena *arena, const char *kind);
/* "HTTPRoute" gives "HTTP Route". */
const char *mp_crd_display_name(struct mp_arena *arena, const char *kind);

/*
 * Negative if version `a` has the higher priority. Those in `preferred` (which may be NULL) come first, in its order;
 * then stable, beta and alpha, higher numbers first; then any other name, alphabetically. A dated name such as
 * v1api20240601 follows the stable ones, its preview follows alpha, and its storage twin comes last.
 */
int mp_crd_version_compare(const char *a, const char *b, const struct mp_strings *preferred);

#define MP_ANNOTATION_APPROVED "api-approved.kubernetes.io"
