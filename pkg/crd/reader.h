// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "crd/read.h"
#include "jsonschema/ref.h"

/* What the files that read CRDs and OpenAPI documents share. */

/* Whether --group takes this group. If not, it is counted as left out. */
bool mp_crd_reader_takes(struct mp_crd_reader *reader, const char *group);
/* A type of `names`, which holds all but its API version, display name and schema. NULL, with an error, past a limit.
 */
struct mp_crd_type *mp_crd_type_new(struct mp_crd_reader *reader, const struct mp_document *document,
                                    struct mp_crd_type names, const struct mp_node *schema,
                                    struct mp_ref_resolver *resolver);

/* False if it is no OpenAPI document with Kubernetes kinds. */
bool mp_crd_read_openapi(struct mp_crd_reader *reader, const struct mp_document *document);
/* Warns where the YAML of a CRD is likely to mean something else than its author thought. */
void mp_crd_check_yaml(struct mp_findings *findings, const struct mp_document *document);
