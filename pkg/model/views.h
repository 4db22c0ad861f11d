// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "jsonschema/schema.h"
#include "model/package.h"

/* Typed views of models and components. They borrow from the tree. Absent text is "", and an absent node is NULL. */

struct mp_model_view {
    const char *name;
    const char *display_name;
    const char *version;            /* model.version */
    const char *definition_version; /* the top-level version */
    const char *status;
    const char *registrant; /* its kind */
};
struct mp_model_view mp_model_view(const struct mp_node *root);

struct mp_component_view {
    const char *kind;
    const char *api_version;
    const char *display_name;
    const char *status;
    const struct mp_node *schema; /* a string that holds JSON */
    bool is_annotation;
};
struct mp_component_view mp_component_view(const struct mp_node *root);

/* The parsed schema of a component definition. NULL when that is empty or no JSON object. */
struct mp_schema *mp_schema_of(struct mp_arena *arena, const struct mp_node *component);

/* A model or component that the server skips. */
bool mp_definition_is_ignored(const struct mp_definition *definition);
/* Whether servers of the v0.8 line reject its packed schemaVersion, and take the one that `--target v0.8` gives it. */
bool mp_definition_needs_old_target(const struct mp_definition *definition);
