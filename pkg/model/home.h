// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"

/*
 * The real path of the model that a file is a part of: the folder beside whose model file it lies, in components/,
 * relationships/ or connections/, or whose model file it is. NULL for anything else.
 */
const char *mp_model_home(struct mp_arena *arena, const char *path);
