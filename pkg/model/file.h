// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/listing.h"

/*
 * Reads and parses a listed file of the model at `root`, and decides its role. `file` has its paths already.
 * Adds to `values` those that were parsed, also of a file that is then left out.
 */
int mp_file_load(struct mp_file *file, const struct mp_listed *listed, const char *root, bool named_by_user,
                 atomic_size_t *values, struct mp_error *err);
