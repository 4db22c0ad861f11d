// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/baseline.h"
#include "model/catalog.h"

/* Lets the baseline's entries for a model's folder accept the same findings in an archive of that name and version. */
void mp_builds_share_baseline(struct mp_baseline *baseline, const struct mp_catalog *catalog);
