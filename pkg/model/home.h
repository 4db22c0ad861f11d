// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"

/*
 * The real path of the model folder that a file belongs to, or NULL. The file is either the model file, or lies in
 * components/, relationships/ or connections/ beside one.
 */
const char *mp_model_home(struct mp_arena *arena, const char *path);
