// SPDX-License-Identifier: Apache-2.0
/* Writes the rule manual for a terminal, as Markdown and as JSON. */
#include "report/manual.h"

#include "base/text.h"

#include <string.h>

enum { TERMINAL_COLUMNS = 80, PAGE_COLUMNS = 120 };

static const struct {
    const char *name;
    const char *sentence;
} effects[] = {
    [MP_EFFECT_STORES] = {"stores", "Meshery stores it"},
    [MP_EFFECT_SKIPS] = {"skips", "Meshery skips it"},
    [MP_EFFECT_MISCOUNTS] = {"miscounts", "Meshery counts it and never stores it"},
    [MP_EFFECT_DROPS] = {"drops", "Meshery may drop the file"},
    [MP_EFFECT_REFUSES] = {"refuses", "Meshery may store nothing of the package"},
    [MP_EFFECT_DIES] = {"dies", "the request dies with part of the model stored"},
};

static void add_wrapped(struct mp_buffer *out, const char *text, size_t columns) {
    for (size_t used = 0; *text; text += strspn(text, " ")) {
        size_t word = strcspn(text, " ");
        if (used) {
            bool fits = used + 1 + word <= columns;
            mp_buffer_putc(out, fits ? ' ' : '\n');
            used = fits ? used + 1 : 0;
        }
        mp_buffer_add(out, text, word);
        used += word;
        text += word;
    }
    mp_buffer_putc(out, '\n');
}

static void add_lines(struct mp_buffer *out, const char *text, const char *indent) {
    while (*text) {
        size_t len = strcspn(text, "\n");
        mp_buffer_printf(out, "%s%.*s\n", len ? indent : "", (int)len, text);
        text += len + (text[len] == '\n');
    }
}

static void add_description(struct mp_buffer *out, const struct mp_rule *rule, bool judges_files, size_t columns) {
    add_wrapped(out, rule->reason, columns);
    if (judges_files && rule->severity == MP_SEVERITY_ERROR)
        mp_buffer_printf(out, "\nSent as it is, %s.\n", effects[rule->effect].sentence);
    if (rule->verbose_only)
        mp_buffer_puts(out, "\nShown only with `--verbose`.\n");
}

static void add_text_example(struct mp_buffer *out, const char *title, struct mp_example example) {
    if (!example.file)
        return;
    mp_buffer_printf(out, "\n%s (%s):\n", title, example.file);
    add_lines(out, example.text, "    ");
}

void mp_manual_text(struct mp_buffer *out, const struct mp_rule *rule, bool judges_files) {
    mp_buffer_printf(out, "%s[%s]: %s\n\n", mp_severity_name(rule->severity), rule->id, rule->summary);
    add_description(out, rule, judges_files, TERMINAL_COLUMNS);
    add_text_example(out, "Bad", rule->bad);
    add_text_example(out, "Good", rule->good);
}

static const char *language_of(const char *file) {
    if (mp_text_ends_with(file, ".json"))
        return "json";
    return mp_text_ends_with(file, ".yaml") ? "yaml" : "text";
}

static void add_markdown_example(struct mp_buffer *out, const char *title, struct mp_example example) {
    if (!example.file)
        return;
    mp_buffer_printf(out, "\n%s, as `%s`:\n\n```%s\n", title, example.file, language_of(example.file));
    add_lines(out, example.text, "");
    mp_buffer_puts(out, "```\n");
}

void mp_manual_section(struct mp_buffer *out, const struct mp_rule *rule, bool judges_files) {
    mp_buffer_printf(out, "### %s\n\n%s (%s).\n\n", rule->id, rule->summary, mp_severity_name(rule->severity));
    add_description(out, rule, judges_files, PAGE_COLUMNS);
    add_markdown_example(out, "Bad", rule->bad);
    add_markdown_example(out, "Good", rule->good);
}

static const char *heading_of(const struct mp_rules *rules, size_t index) {
    static const char *const headings[] = {"Errors", "Warnings", "Notes"};
    return index < rules->validation_count ? headings[rules->items[index]->severity]
                                           : "Findings about a run or a registry";
}

void mp_manual_page(struct mp_buffer *out, const struct mp_rules *rules) {
    mp_buffer_puts(out,
                   "# Rules\n\n<!-- Written by `meshpack explain --format markdown`; edit the rule tables. -->\n\n");
    add_wrapped(
        out,
        "Every finding names one of these rules, and `meshpack explain RULE` prints its section. "
        "[Validation](../models.md#validating) tells what the severities mean. Each example is one file of the model "
        "`acme`, whose components `Gadget` and `Widget` both have `spec.size`, an integer, and `spec.target`, "
        "a string.",
        PAGE_COLUMNS);
    mp_buffer_puts(out, "\n| Rule | Severity | Finds |\n|---|---|---|\n");
    for (size_t i = 0; i < rules->count; i++) {
        const struct mp_rule *rule = rules->items[i];
        mp_buffer_printf(out, "| [%s](#%s) | %s | ", rule->id, rule->id, mp_severity_name(rule->severity));
        for (const char *c = rule->summary; *c; c++) {
            if (strchr("|*<_", *c))
                mp_buffer_putc(out, '\\');
            mp_buffer_putc(out, *c);
        }
        mp_buffer_puts(out, " |\n");
    }
    for (size_t i = 0; i < rules->count; i++) {
        if (i == 0 || !mp_text_equal(heading_of(rules, i), heading_of(rules, i - 1)))
            mp_buffer_printf(out, "\n## %s\n", heading_of(rules, i));
        mp_buffer_putc(out, '\n');
        mp_manual_section(out, rules->items[i], i < rules->validation_count);
    }
}

static struct mp_node *example_tree(struct mp_arena *arena, struct mp_example example) {
    struct mp_node *tree = mp_node_new(arena, example.file ? MP_OBJECT : MP_NULL);
    if (example.file) {
        mp_node_set_string(arena, tree, "file", example.file);
        mp_node_set_string(arena, tree, "text", example.text);
    }
    return tree;
}

struct mp_node *mp_manual_tree(struct mp_arena *arena, const struct mp_rules *rules) {
    struct mp_node *list = mp_node_new(arena, MP_ARRAY);
    for (size_t i = 0; i < rules->count; i++) {
        const struct mp_rule *rule = rules->items[i];
        struct mp_node *tree = mp_node_append(list, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, tree, "id", rule->id);
        mp_node_set_string(arena, tree, "severity", mp_severity_name(rule->severity));
        mp_node_set_string(arena, tree, "summary", rule->summary);
        mp_node_set_string(arena, tree, "reason", rule->reason);
        mp_node_set_string(arena, tree, "effect", i < rules->validation_count ? effects[rule->effect].name : NULL);
        mp_node_set_bool(arena, tree, "verboseOnly", rule->verbose_only);
        mp_node_set(arena, tree, "bad", example_tree(arena, rule->bad));
        mp_node_set(arena, tree, "good", example_tree(arena, rule->good));
    }
    return list;
}
