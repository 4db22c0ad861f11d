// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

/* The way from `folder` to `path`, by their text; "" if they are equal. Both are clean and absolute. */
const char *mp_path_relative(struct mp_arena *arena, const char *folder, const char *path);
