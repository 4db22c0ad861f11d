// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"
#include "model/changes.h"

/* Moves definitions to another version of their kind, and files between JSON and YAML. */

struct mp_conversion {
    const struct mp_scheme_type *to[MP_KIND_CONNECTION + 1]; /* by kind; with none at all, every kind is covered */
    bool changes_syntax;
    enum mp_syntax syntax;
};

/* Takes a schemaVersion, or a bare version for every kind that has it. Anything else is MP_ERR_USAGE. */
int mp_conversion_add_target(struct mp_conversion *conversion, const char *name, struct mp_error *err);

struct mp_converted {
    struct mp_changes changes;
    size_t considered; /* definitions of the kinds that were asked for */
    size_t files;      /* that change */
};

/* Plans the changes to one model. If a file stands in the way, it adds an error to `findings` and plans none. */
struct mp_converted mp_convert(struct mp_arena *arena, struct mp_findings *findings, struct mp_package *package,
                               const struct mp_conversion *conversion);
