// SPDX-License-Identifier: Apache-2.0
/* Writes a summary for a pull request. Users' text appears only in code blocks, where nothing is a link or a mention.
 */
#include "base/text.h"
#include "report/report.h"

#include <string.h>

/* Together these keep a report below the 65,536 characters that GitHub allows a comment. */
enum { LINE_BYTES = 400, TRANSCRIPT_HEAD = 16000, TRANSCRIPT_TAIL = 2000, FINDINGS_BYTES = 24000, MOST_RULES = 40 };

/* Adds whole lines, the long ones cut short. */
static void add_lines(struct mp_buffer *out, const char *text, size_t len) {
    for (const char *end = text + len; text < end;) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        size_t line = (size_t)((newline ? newline : end) - text);
        size_t kept = line <= LINE_BYTES ? line : mp_utf8_start(text, LINE_BYTES);
        mp_buffer_add(out, text, kept);
        mp_buffer_puts(out, kept < line ? "...\n" : "\n");
        text += line + (newline != NULL);
    }
}

/* The fence is longer than any run of backticks in the text, so the text cannot close it. Frees the text. */
static void add_code_block(struct mp_buffer *out, struct mp_buffer *text) {
    size_t fence = strlen("```"), run = 0;
    for (size_t i = 0; i < text->len; i++) {
        run = text->data[i] == '`' ? run + 1 : 0;
        fence = run < fence ? fence : run + 1;
    }
    mp_buffer_putc(out, '\n');
    mp_buffer_repeat(out, '`', fence);
    mp_buffer_printf(out, "text\n%s", mp_buffer_text(text));
    mp_buffer_repeat(out, '`', fence);
    mp_buffer_putc(out, '\n');
    mp_buffer_free(text);
}

/* Adds a report as the text format writes it. */
static void add_as_text(struct mp_buffer *out, const struct mp_report *part) {
    struct mp_buffer text = {0};
    mp_report_text(&text, part);
    add_lines(out, mp_buffer_text(&text), text.len);
    mp_buffer_free(&text);
}

/* A long transcript loses its middle, since the totals come last. */
static void add_transcript(struct mp_buffer *out, const char *transcript) {
    struct mp_buffer lines = {0}, kept = {0};
    add_lines(&lines, transcript, strlen(transcript));
    if (lines.len <= TRANSCRIPT_HEAD + TRANSCRIPT_TAIL) {
        add_code_block(out, &lines);
        return;
    }
    const char *cut = strchr(lines.data + TRANSCRIPT_HEAD, '\n') + 1;
    const char *tail = strchr(lines.data + lines.len - TRANSCRIPT_TAIL, '\n') + 1;
    size_t left_out = 0;
    for (const char *at = cut; at < tail; at++)
        left_out += *at == '\n';
    mp_buffer_add(&kept, lines.data, (size_t)(cut - lines.data));
    if (left_out)
        mp_buffer_printf(&kept, "... %zu more line%s ...\n", left_out, mp_plural(left_out));
    mp_buffer_puts(&kept, tail);
    add_code_block(out, &kept);
    mp_buffer_free(&lines);
}

/* A rule's summary is our own text, but it may hold a character that Markdown reads. */
static void add_escaped(struct mp_buffer *out, const char *text) {
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        if (strchr(in_code ? "|" : "|<*_$", *text))
            mp_buffer_putc(out, '\\');
        mp_buffer_putc(out, *text);
    }
}

static void add_rules(struct mp_buffer *out, const struct mp_rule_counts *counts) {
    mp_buffer_puts(out, "\n| Findings | Severity | Rule | Meaning |\n|--:|---|---|---|\n");
    for (size_t i = 0; i < counts->count && i < MOST_RULES; i++) {
        const struct mp_rule_count *row = &counts->items[i];
        mp_buffer_printf(out, "| %zu | %s | `%s` | ", row->count, mp_severity_name(row->severity), row->rule->id);
        add_escaped(out, row->rule->summary);
        mp_buffer_puts(out, " |\n");
    }
    if (counts->count > MOST_RULES)
        mp_buffer_printf(out, "| | | | and %zu more |\n", counts->count - MOST_RULES);
}

/* Findings that fail the run are open to view, and the others folded. `room` is shared, so the worst come first. */
static void add_findings(struct mp_buffer *out, const struct mp_report *report, enum mp_severity severity,
                         size_t *room) {
    struct mp_buffer text = {0};
    size_t total = 0, shown = 0;
    for (size_t i = 0; i < report->finding_count; i++) {
        if (report->findings[i]->severity != severity)
            continue;
        total++;
        if (text.len < *room) {
            add_as_text(&text, &(struct mp_report){.findings = report->findings + i, .finding_count = 1});
            shown++;
        }
    }
    *room -= text.len < *room ? text.len : *room;
    if (total == 0)
        return;
    bool fails = severity == MP_SEVERITY_ERROR || (severity == MP_SEVERITY_WARNING && report->strict);
    mp_buffer_printf(out, "\n<details%s><summary>%zu %s%s</summary>\n", fails ? " open" : "", total,
                     mp_severity_name(severity), mp_plural(total));
    if (shown)
        add_code_block(out, &text);
    if (shown < total)
        mp_buffer_printf(out, "\n%zu left out for lack of room. The other report formats list them all.\n",
                         total - shown);
    mp_buffer_puts(out, "\n</details>\n");
}

void mp_report_markdown(struct mp_buffer *out, const struct mp_report *report) {
    struct mp_arena arena = {0};
    mp_buffer_printf(out, "### `meshpack %s` %s\n", report->command, report->ok ? "passed" : "failed");
    if (report->failure) {
        struct mp_buffer text = {0};
        add_as_text(&text, &(struct mp_report){.failure = report->failure});
        add_code_block(out, &text);
    }
    if (report->transcript && *report->transcript)
        add_transcript(out, report->transcript);
    struct mp_rule_counts counts = mp_report_count_rules(&arena, report);
    if (counts.count)
        add_rules(out, &counts);
    size_t room = FINDINGS_BYTES;
    add_findings(out, report, MP_SEVERITY_ERROR, &room);
    add_findings(out, report, MP_SEVERITY_WARNING, &room);
    add_findings(out, report, MP_SEVERITY_NOTE, &room);
    mp_arena_free(&arena);
}
