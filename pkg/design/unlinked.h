// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "design/convert.h"

/*
 * Reports each field of a manifest that names another of them, and that no relationship of the evaluated design
 * reads. Gives the number of references that name no object among the manifests, and so could not be checked.
 */
size_t mp_design_report_unlinked(struct mp_findings *findings, const struct mp_made_design *conversion,
                                 const struct mp_eval_models *models, const struct mp_node *evaluated);
