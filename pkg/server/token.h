// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "base/memory.h"

/*
 * The token that the registry will require: from `file` (the bare token, or mesheryctl's auth.json), else `variable`,
 * else NULL. Either may be NULL. No message shows the token.
 */
int mp_token_choose(const char **out, struct mp_arena *arena, const char *file, const char *variable,
                    struct mp_error *err);
