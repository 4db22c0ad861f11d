// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "eval/eval.h"
#include "meshery/client.h"

enum { MP_HTTP_ENGINE_ERROR = 500 };

/*
 * Has a server evaluate the design. The server does not say which values it copied, so they are read off the design
 * that it returns; of the rest of the result only `response` is known.
 */
int mp_evaluate_on_server(struct mp_eval_result *out, struct mp_arena *arena, struct mp_client *client,
                          const struct mp_node *design, struct mp_error *err);
