// SPDX-License-Identifier: Apache-2.0
/* Writes findings as SARIF 2.1.0, which code scanning services read. */
#include "base/map.h"
#include "base/text.h"
#include "doc/write.h"
#include "report/report.h"

static struct mp_node *object_in(struct mp_arena *arena, struct mp_node *parent, const char *key) {
    return mp_node_ensure(arena, parent, key, MP_OBJECT);
}

static struct mp_node *item_in(struct mp_arena *arena, struct mp_node *parent, const char *key) {
    return mp_node_append(mp_node_ensure(arena, parent, key, MP_ARRAY), mp_node_new(arena, MP_OBJECT));
}

static void set_text(struct mp_arena *arena, struct mp_node *parent, const char *key, const char *text) {
    mp_node_set_string(arena, object_in(arena, parent, key), "text", text);
}

/* In a message, brackets would start a link and braces a placeholder. */
static void set_message(struct mp_arena *arena, struct mp_node *parent, const char *message, const char *help) {
    struct mp_buffer text = {0};
    for (const char *c = *help ? mp_arena_printf(arena, "%s; %s", message, help) : message; *c; c++) {
        if (*c == '[' || *c == ']')
            mp_buffer_putc(&text, '\\');
        else if (*c == '{' || *c == '}')
            mp_buffer_putc(&text, *c);
        mp_buffer_putc(&text, *c);
    }
    set_text(arena, parent, "message", mp_buffer_finish(&text, arena));
}

static void describe_rule(struct mp_arena *arena, struct mp_node *node, const struct mp_rule *rule) {
    mp_node_set_string(arena, node, "id", rule->id);
    set_text(arena, node, "shortDescription", rule->summary ? rule->summary : rule->id);
    if (rule->reason) {
        set_text(arena, node, "fullDescription", rule->reason);
        set_text(arena, node, "help", rule->reason);
    }
    mp_node_set_string(arena, object_in(arena, node, "defaultConfiguration"), "level",
                       mp_severity_name(rule->severity));
}

static void add_location(struct mp_arena *arena, struct mp_node *result, const struct mp_finding *finding) {
    struct mp_node *location = object_in(arena, item_in(arena, result, "locations"), "physicalLocation");
    struct mp_buffer uri = {0};
    mp_buffer_puts(&uri, *finding->file == '/' ? "file://" : "");
    mp_text_add_url(&uri, finding->file + (mp_text_starts_with(finding->file, "./") ? 2 : 0), "/");
    mp_node_set_string(arena, object_in(arena, location, "artifactLocation"), "uri", mp_buffer_finish(&uri, arena));
    if (finding->line) {
        struct mp_node *region = object_in(arena, location, "region");
        mp_node_set_integer(arena, region, "startLine", (long long)finding->line);
        mp_node_set_integer(arena, region, "startColumn", (long long)finding->column);
    }
}

static void add_result(struct mp_buffer *out, const struct mp_finding *finding, const struct mp_node *rule) {
    struct mp_arena arena = {0};
    struct mp_node *result = mp_node_new(&arena, MP_OBJECT);
    mp_node_set_string(&arena, result, "ruleId", finding->rule->id);
    mp_node_set_integer(&arena, result, "ruleIndex", rule->index);
    mp_node_set_string(&arena, result, "level", mp_severity_name(finding->severity));
    set_message(&arena, result, finding->message, finding->help);
    if (*finding->file)
        add_location(&arena, result, finding);
    mp_node_set_string(&arena, object_in(&arena, result, "properties"), "pointer", finding->pointer);
    mp_json_write(out, result, 0);
    mp_arena_free(&arena);
}

void mp_report_sarif(struct mp_buffer *out, const struct mp_report *report) {
    struct mp_arena arena = {0};
    struct mp_map described = {0};
    struct mp_node *rules = mp_node_new(&arena, MP_ARRAY);
    mp_buffer_puts(out, "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\",\n"
                        " \"runs\": [{\"columnKind\": \"unicodeCodePoints\", \"results\": [");
    for (size_t i = 0; i < report->finding_count; i++) {
        const struct mp_finding *finding = report->findings[i];
        void **rule = mp_map_slot(&arena, &described, finding->rule->id);
        if (!*rule) {
            *rule = mp_node_append(rules, mp_node_new(&arena, MP_OBJECT));
            describe_rule(&arena, *rule, finding->rule);
        }
        mp_buffer_puts(out, i ? ",\n  " : "\n  ");
        add_result(out, finding, *rule);
    }

    struct mp_node *invocation = mp_node_new(&arena, MP_OBJECT);
    mp_node_set_bool(&arena, invocation, "executionSuccessful", !report->failure);
    if (report->failure) {
        struct mp_node *notification = item_in(&arena, invocation, "toolExecutionNotifications");
        mp_node_set_string(&arena, notification, "level", "error");
        set_message(&arena, notification, report->failure->message, report->failure->help);
    }
    mp_buffer_printf(out,
                     "],\n \"tool\": {\"driver\": {\"name\": \"meshpack\", \"version\": \"%s\", \"rules\": %s}},\n "
                     "\"invocations\": [%s]}]}\n",
                     MESHPACK_VERSION, mp_json_text(&arena, rules), mp_json_text(&arena, invocation));
    mp_arena_free(&arena);
}
