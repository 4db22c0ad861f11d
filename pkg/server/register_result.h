// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"
#include "scheme/scheme.h"

/* What became of an upload's files. The reply is a 200 in any case. Start with only `arena` set. */
struct mp_register_result {
    struct mp_arena *arena;
    const struct mp_node *model; /* NULL if none was registered */
    MP_VEC(const struct mp_node *) components, relationships;
    MP_VEC(struct mp_register_failure) failures;
};

struct mp_register_failure {
    enum mp_kind kind;
    const char *name;
    const char *code; /* Meshery's; NULL where it gives no code, and with that no reason either */
    const char *reason;
};

void mp_register_result_fail(struct mp_register_result *result, enum mp_kind kind, const char *name, const char *code,
                             const char *reason);
struct mp_node *mp_register_result_body(struct mp_register_result *result);
