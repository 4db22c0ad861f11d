// SPDX-License-Identifier: Apache-2.0
#include "validate/rule.h"

#include "base/attributes.h"
#include "validate/gate/gate.h"
#include "validate/lint/lint.h"

static const struct mp_rule *const *const tables[] = {mp_gate_rules, mp_lint_rules};

const struct mp_rule *mp_rule_at(size_t index) {
    for (enum mp_severity severity = MP_SEVERITY_ERROR; severity <= MP_SEVERITY_NOTE; severity++)
        for (size_t i = 0; i < MP_COUNT(tables); i++)
            for (const struct mp_rule *const *rule = tables[i]; *rule; rule++)
                if ((*rule)->severity == severity && index-- == 0)
                    return *rule;
    return NULL;
}

const char *mp_severity_name(enum mp_severity severity) {
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}
