// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/database.h"

/* Writes a checked copy beside the database, under a new name, which it gives in `arena`. */
int mp_repair_back_up(const char **out, struct mp_arena *arena, struct mp_database *database, struct mp_error *err);
