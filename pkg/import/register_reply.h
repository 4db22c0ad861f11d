// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"

/*
 * Adds a finding for each failure that the register route's reply admits to, at the file of `package` that it names.
 * Complaints about its assets are no failures.
 */
void mp_register_reply_add_rejections(struct mp_findings *findings, const struct mp_node *reply,
                                      const struct mp_package *package);
