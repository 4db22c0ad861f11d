// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

/* The icon of a models row as Meshery keeps it: 20 by 20, with an XML header. What is no SVG stays as it is. */
const char *mp_sheet_model_icon(struct mp_arena *arena, const char *text);
