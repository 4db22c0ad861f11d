// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"

/* The findings of one state of a model. */
struct mp_model_findings {
    const struct mp_package *package;
    struct mp_findings *findings;
};

/*
 * Removes the findings of `now` that `earlier` has too, and gives how many errors and warnings those are.
 * They are matched as in a baseline, but by
 * the file's path within the model, so the model may have moved and a file may have been renamed.
 */
size_t mp_findings_drop_inherited(struct mp_model_findings now, struct mp_model_findings earlier, bool errors_too);
