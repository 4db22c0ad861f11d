// SPDX-License-Identifier: Apache-2.0
/* The rules that reading CSV sheets reports. */
#include "sheets/rules.h"

const struct mp_rule mp_rule_invalid_row = {
    .id = "invalid-row",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A row of a sheet cannot become a definition",
    .reason = "A cell that it needs is empty or unreadable, a name cannot be that of a file, or the row has more cells "
              "than the header. A model that silently lacked the row would look complete, so nothing is made of the "
              "sheets.",
};

const struct mp_rule mp_rule_formula_error = {
    .id = "formula-error",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A cell holds a spreadsheet's error, such as #REF!",
    .reason = "Its formula failed before the sheet was saved, so the value that was meant is lost. The cell counts as "
              "empty.",
};

const struct mp_rule mp_rule_sheet_ignored = {
    .id = "sheet-ignored",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A file, row or column of the sheets has no effect",
    .reason = "It repeats another, or names a model, version or kind that the sheets do not make. mesheryctl passes "
              "over it without a word.",
};

const struct mp_rule mp_rule_version_assumed = {
    .id = "version-assumed",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A models row gives no version",
    .reason = "A model of the registrant `meshery` takes its version from the `sourceURL` cell. Without one it is "
              "v1.0.0 in every release, and mesheryctl fails on the row.",
};

const struct mp_rule *const mp_sheet_rules[] = {
    &mp_rule_invalid_row, &mp_rule_formula_error, &mp_rule_sheet_ignored, &mp_rule_version_assumed, NULL,
};
