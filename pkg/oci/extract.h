// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "model/entries.h"

/*
 * Writes an archive's entries into a folder, all or none. One that exists must have none of their top-level names. No
 * link is ever made: one to a file of the archive becomes a copy of it, and any other is MP_ERR_INVALID.
 */
int mp_entries_extract(struct mp_entries entries, const char *folder, struct mp_error *err);
