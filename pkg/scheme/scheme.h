// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum mp_kind { MP_KIND_UNKNOWN, MP_KIND_MODEL, MP_KIND_COMPONENT, MP_KIND_RELATIONSHIP, MP_KIND_CONNECTION };

/* A line of Meshery servers. The zero value is the current one. */
enum mp_target { MP_TARGET_V1, MP_TARGET_V0_8 };

/* One version of one kind of definition. */
struct mp_scheme_type {
    const char *schema_version; /* group/version */
    const char *group;
    const char *version;
    enum mp_kind kind;
    unsigned accepted_by; /* a bit for each mp_target */
    unsigned priority;    /* within the kind, higher is preferred; unrelated to the order of the table */
};

/* Every known type, in the order of registration. */
const struct mp_scheme_type *mp_scheme_types(size_t *count);
/* By exact schemaVersion; NULL if unknown. */
const struct mp_scheme_type *mp_scheme_find(const char *schema_version);
/* The kind that a schemaVersion's group names, whatever its version. */
enum mp_kind mp_scheme_kind_of(const char *schema_version);
bool mp_scheme_accepts(const struct mp_scheme_type *type, enum mp_target target);
/* The kind's type of highest priority among those that the target accepts, or NULL. */
const struct mp_scheme_type *mp_scheme_preferred(enum mp_kind kind, enum mp_target target);
/* What `type` is packed as: itself if the target accepts it, else the preferred one (or NULL). */
const struct mp_scheme_type *mp_scheme_packed_as(const struct mp_scheme_type *type, enum mp_target target);

/* "component" and "components". */
const char *mp_kind_name(enum mp_kind kind);
const char *mp_kind_plural(enum mp_kind kind);
/* "v1" and "v0.8". */
const char *mp_target_name(enum mp_target target);
bool mp_target_parse(enum mp_target *out, const char *name);
