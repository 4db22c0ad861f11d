// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "diff/compare.h"
#include "findings/findings.h"

/* One finding for each key that the server drops, however many definitions have it, and one for each that it merges. */
void mp_dropped_findings_add(struct mp_findings *findings, const struct mp_comparison *comparison);
