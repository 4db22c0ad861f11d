// SPDX-License-Identifier: Apache-2.0
#include "findings/rule.h"

const char *mp_severity_name(enum mp_severity severity) {
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}
