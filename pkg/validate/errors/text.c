// SPDX-License-Identifier: Apache-2.0
/* Reports syntax errors, and text that a server cannot read as it is. */
#include "validate/errors/checks.h"
#include "validate/errors/rules.h"

#include <string.h>

#define JSON_SPACE " \t\r\n"

static void remove_trailing_commas(struct mp_editor editor, const struct mp_node *node) {
    const char *text = editor.doc->text;
    MP_FOR_EACH (child, node)
        remove_trailing_commas(editor, child);
    if (!node->last)
        return;
    size_t after = node->last->end + strspn(text + node->last->end, JSON_SPACE);
    if (text[after] == ',')
        mp_edit_replace(editor, after, after + 1, "");
}

static void report_quirk(struct mp_findings *findings, const struct mp_file *file, const struct mp_quirk *quirk) {
    static const char *const conversions[] = {
        [MP_QUIRK_ESCAPED_SLASH] = "cannot read the escape \\/, so it is packed as /",
        [MP_QUIRK_SURROGATE_PAIR] = "cannot read an escaped surrogate pair, so it is packed as the character itself",
        [MP_QUIRK_RAW_CONTROL] = "cannot read a raw control character, so it is packed as a \\u escape",
        [MP_QUIRK_RAW_SEPARATOR] = "misreads a raw line or paragraph separator, so it is packed as a \\u escape",
        [MP_QUIRK_BREAK_BEFORE_COLON] =
            "needs a key's colon close by and on the same line, so the packed copy is laid out anew",
    };
    struct mp_location place = mp_at_offset(file, quirk->offset);
    switch (quirk->kind) {
    case MP_QUIRK_DUPLICATE_KEY:
        place.node = quirk->node;
        mp_findings_add(findings, &mp_rule_syntax, place, "duplicate key \"%.60s\"", quirk->node->key);
        mp_findings_help(findings, "keep one of the two");
        break;
    case MP_QUIRK_TRAILING_COMMA:
        mp_findings_add(findings, &mp_rule_syntax, place, "JSON allows no trailing comma");
        mp_findings_help(findings, "remove the comma");
        remove_trailing_commas(mp_findings_repair(findings, file), file->doc->roots.items[0]);
        break;
    case MP_QUIRK_COMMENT:
        mp_findings_add(findings, &mp_rule_syntax, place, "JSON allows no comments; the server would drop this file");
        mp_findings_help(findings, "remove every comment, or write the file as YAML, which allows them");
        break;
    case MP_QUIRK_LONG_KEY: /* reported with the types */
        break;
    default:
        mp_findings_add(findings, &mp_rule_converted, place, "the server %s", conversions[quirk->kind]);
    }
}

bool mp_errors_has_outer_tab(const struct mp_doc *doc, size_t *offset) {
    const struct mp_node *root = doc->roots.items[0];
    const char *tab = memchr(doc->text, '\t', root->start);
    if (!tab)
        tab = memchr(doc->text + root->end, '\t', doc->len - root->end);
    *offset = tab ? (size_t)(tab - doc->text) : 0;
    return tab != NULL;
}

static bool note_format(struct mp_findings *findings, const struct mp_file *file) {
    const struct mp_doc *doc = file->doc;
    struct mp_location whole = mp_at_name(file->display);
    size_t tab;
    if (doc->syntax == MP_YAML && doc->roots.count > 1)
        mp_findings_add(findings, &mp_rule_converted, whole,
                        "%zu YAML documents are packed as a JSON file each; the server would read only the first",
                        doc->roots.count);
    else if (doc->syntax == MP_YAML)
        mp_findings_add(findings, &mp_rule_converted, whole, "YAML is packed as JSON");
    else if (doc->encoding != MP_UTF8)
        mp_findings_add(findings, &mp_rule_converted, whole, "%s is packed as plain UTF-8",
                        doc->encoding == MP_UTF8_BOM ? "text with a byte-order mark" : "UTF-16");
    else if (mp_errors_has_outer_tab(doc, &tab))
        mp_findings_add(findings, &mp_rule_converted, mp_at_offset(file, tab),
                        "the server cannot read a tab outside the value, so the packed copy is laid out anew");
    else
        return false;
    return true;
}

static void report_unreadable(struct mp_findings *findings, const struct mp_file *file) {
    const struct mp_syntax_error *error = &file->doc->error;
    if (error->message && !error->past_limit && mp_errors_report_syntax_hint(findings, file))
        return;
    mp_findings_add(findings, error->past_limit ? &mp_rule_limit_exceeded : &mp_rule_syntax,
                    mp_at_offset(file, error->offset), "%s", error->message ? error->message : "the file is empty");
    if (error->help)
        mp_findings_help(findings, "%s", error->help);
    else if (!error->message)
        mp_findings_help(findings, "write a definition in it, or delete it");
    else
        mp_findings_help(findings, "correct the text here or just before");
}

bool mp_errors_check_text(struct mp_findings *findings, const struct mp_file *file) {
    const struct mp_doc *doc = file->doc;
    if (doc->error.message || !doc->roots.count) {
        report_unreadable(findings, file);
        return false;
    }
    bool converted = note_format(findings, file);
    for (size_t i = 0; i < doc->quirks.count; i++)
        report_quirk(findings, file, &doc->quirks.items[i]);
    return !converted && !doc->quirks.count;
}
