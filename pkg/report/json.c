// SPDX-License-Identifier: Apache-2.0
/* Writes a command's findings, summary and result as JSON. */
#include "doc/write.h"
#include "report/report.h"

/* Findings are written one a line and one at a time, since a catalog may have very many. */
static void add_finding(struct mp_buffer *out, const struct mp_finding *finding) {
    struct mp_arena arena = {0};
    struct mp_node *node = mp_node_new(&arena, MP_OBJECT);
    mp_node_set_string(&arena, node, "rule", finding->rule->id);
    mp_node_set_string(&arena, node, "severity", mp_severity_name(finding->severity));
    mp_node_set_string(&arena, node, "file", finding->file);
    mp_node_set_integer(&arena, node, "line", (long long)finding->line);
    mp_node_set_integer(&arena, node, "column", (long long)finding->column);
    mp_node_set_string(&arena, node, "pointer", finding->pointer);
    mp_node_set_string(&arena, node, "message", finding->message);
    mp_node_set_string(&arena, node, "help", finding->help);
    mp_node_set_string(&arena, node, "excerpt", finding->excerpt ? finding->excerpt : "");
    mp_node_set_bool(&arena, node, "fixable", finding->edits.count > 0);
    mp_json_write(out, node, 0);
    mp_arena_free(&arena);
}

static void add_member(struct mp_buffer *out, const char *key, const struct mp_node *value) {
    mp_buffer_printf(out, ",\n \"%s\": ", key);
    mp_json_write(out, value, 0);
}

void mp_report_json(struct mp_buffer *out, const struct mp_report *report) {
    mp_buffer_printf(out, "{\"ok\": %s,\n \"findings\": [", report->ok ? "true" : "false");
    for (size_t i = 0; i < report->finding_count; i++) {
        mp_buffer_puts(out, i ? ",\n  " : "\n  ");
        add_finding(out, report->findings[i]);
    }
    mp_buffer_putc(out, ']');
    add_member(out, "summary", report->summary);
    MP_FOR_EACH (member, report->result)
        add_member(out, member->key, member);
    if (report->failure) {
        struct mp_arena arena = {0};
        struct mp_node *error = mp_node_new(&arena, MP_OBJECT);
        mp_node_set_string(&arena, error, "message", report->failure->message);
        mp_node_set_string(&arena, error, "help", report->failure->help);
        mp_node_set_integer(&arena, error, "exitCode", report->failure->kind);
        add_member(out, "error", error);
        mp_arena_free(&arena);
    }
    mp_buffer_puts(out, "}\n");
}
