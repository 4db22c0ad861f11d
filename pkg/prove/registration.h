// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "prove/proof.h"

/* What a server holds under a model's name and version. Zeroed, it holds nothing. */
struct mp_proof_registration {
    struct mp_arena arena;
    MP_VEC(struct mp_package *) packages; /* one for each registrant */
};

/* The caller calls mp_proof_registration_free() whatever the result. */
int mp_proof_registration_load(struct mp_proof_registration *out, struct mp_client *client,
                               const struct mp_package *package, struct mp_error *err);
void mp_proof_registration_free(struct mp_proof_registration *registration);

/* Why an instance on that server could only come from another definition than this one. */
struct mp_reason mp_proof_registration_check(struct mp_arena *arena, const struct mp_proof_registration *registration,
                                             const struct mp_proof *proof);
