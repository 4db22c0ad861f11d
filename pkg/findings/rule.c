// SPDX-License-Identifier: Apache-2.0
/* Names the severities. */
#include "findings/rule.h"

const char *mp_severity_name(enum mp_severity severity) {
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}
