// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"

/*
 * Applies the findings' edits to the package's files on disk, each file atomically and in its own encoding, and sets
 * `repairs` to how many findings that mended. A repair that overlaps an earlier one is left out, and one repair may
 * uncover another, so the caller loads and validates again until there are none.
 */
int mp_fix_package(size_t *repairs, const struct mp_package *package, const struct mp_findings *findings,
                   struct mp_error *err);
