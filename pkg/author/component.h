// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "author/edit_session.h"
#include "jsonschema/schema.h"

struct mp_component_request {
    const char *kind;
    const char *api_version; /* NULL for that of the model's first component */
    const char *schema_file; /* NULL for a free-form `spec` */
    enum mp_syntax syntax;
};

/* Plans the component's file. One that the model already has is MP_ERR_INVALID. */
int mp_component_plan(struct mp_change *out, struct mp_edit_session *session,
                      const struct mp_component_request *request, struct mp_error *err);

/* The paths of all the schemas, each once. With no schema, those that every component has. */
struct mp_schema_paths mp_component_paths(struct mp_arena *arena, const struct mp_strings *schemas);
/* The schema strings of a kind, in one API version or (with NULL) in all. Having none is MP_ERR_INVALID. */
int mp_component_schemas(struct mp_strings *out, struct mp_arena *arena, const struct mp_package *package,
                         const char *kind, const char *api_version, struct mp_error *err);
/* Fails for a kind that the model lacks, and suggests another. */
int mp_component_refuse_kind(const struct mp_package *package, const char *kind, struct mp_error *err);
