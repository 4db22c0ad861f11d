// SPDX-License-Identifier: Apache-2.0
/* Lists the rules of validation. */
#include "validate/validate.h"

#include "base/attributes.h"
#include "validate/errors/errors.h"
#include "validate/warnings/warnings.h"

static const struct mp_rule *const *const tables[] = {mp_error_rules, mp_warning_rules};

const struct mp_rule *mp_rule_at(size_t index) {
    for (enum mp_severity severity = MP_SEVERITY_ERROR; severity <= MP_SEVERITY_NOTE; severity++)
        for (size_t i = 0; i < MP_COUNT(tables); i++)
            for (const struct mp_rule *const *rule = tables[i]; *rule; rule++)
                if ((*rule)->severity == severity && index-- == 0)
                    return *rule;
    return NULL;
}
