// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "prove/proof.h"
#include "validate/validate.h"

struct mp_proof_candidate {
    const struct mp_definition *definition;
    struct mp_reason fault;        /* from validation, which sees what a made-up design cannot */
    struct mp_reason engine_fault; /* what a stock server does wrong with it */
};

/* The relationships to prove. Zeroed, it is empty. */
struct mp_proof_files {
    struct mp_arena arena;
    struct mp_proof_candidate *items;
    size_t count;
    MP_VEC(struct mp_package *) external; /* named files that are not in the model */
};

/*
 * Validates the package and picks the relationships of the named files, or all. Adds to `findings` what bears on them:
 * errors, and paths that no schema has. A name is a path on disk, a path within the model, or a file's own name.
 */
int mp_proof_files_choose(struct mp_proof_files *files, struct mp_findings *findings, struct mp_package *package,
                          struct mp_strings names, const struct mp_validate_options *checks, struct mp_error *err);
void mp_proof_files_free(struct mp_proof_files *files);
