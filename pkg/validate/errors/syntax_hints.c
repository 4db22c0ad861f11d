// SPDX-License-Identifier: Apache-2.0
/* Names the accidents of copying, merging and downloading that lie behind a syntax error. */
#include "base/text.h"
#include "validate/errors/checks.h"
#include "validate/errors/rules.h"

#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"
#define WEB_PAGE "this is a web page, not a definition", "download the raw file instead"

/* Each is known by how a line starts. */
static const struct hint {
    const char *start;
    const char *message;
    const char *help;
} hints[] = {
    {"```", "this is a Markdown code fence", "remove the lines of backticks around the definition"},
    {"<<<<<<< ", "this is an unresolved merge conflict", "keep one side, and remove the conflict's marker lines"},
    {"<!DOCTYPE html", WEB_PAGE},
    {"<!doctype html", WEB_PAGE},
    {"version https://git-lfs.", "this is a Git LFS pointer, not the file itself", "run `git lfs pull`"},
};

static bool report(struct mp_findings *findings, const struct mp_file *file, size_t offset, const char *message,
                   const char *help) {
    mp_findings_add(findings, &mp_rule_syntax, mp_at_offset(file, offset), "%s", message);
    mp_findings_help(findings, "%s", help);
    return true;
}

/* JSON stops at such a space. YAML reads it as text, after a key or as indentation, and stops a line later. */
static bool is_misread_space(const struct mp_doc *doc, size_t at, size_t line_start) {
    if (!mp_text_starts_with(doc->text + at, NO_BREAK_SPACE))
        return false;
    if (doc->syntax == MP_JSON)
        return at == doc->error.offset;
    return at == line_start || doc->text[at - 1] == ':' || doc->text[at - 1] == '-';
}

bool mp_errors_report_syntax_hint(struct mp_findings *findings, const struct mp_file *file) {
    const struct mp_doc *doc = file->doc;
    for (size_t at = 0, line_start = 0; at <= doc->error.offset && at < doc->len; at++) {
        for (size_t i = 0; at == line_start && i < MP_COUNT(hints); i++)
            if (mp_text_starts_with(doc->text + at, hints[i].start))
                return report(findings, file, at, hints[i].message, hints[i].help);
        if (doc->text[at] == '\n')
            line_start = at + 1;
        else if (is_misread_space(doc, at, line_start))
            return report(findings, file, at, "this is a no-break space (U+00A0), as copied from a web page",
                          "replace each one outside a string with a plain space");
    }
    return false;
}
