// SPDX-License-Identifier: Apache-2.0
/* Writes findings and failures for a terminal, with the source line marked. */
#include "base/text.h"
#include "report/report.h"

#include <string.h>

#define BOLD "\033[1m"
#define RESET "\033[0m"
static const char *const severity_colours[] = {"\033[1;31m", "\033[1;33m", "\033[1;36m"};

static void paint(struct mp_buffer *out, bool colour, const char *code) {
    if (colour)
        mp_buffer_puts(out, code);
}

static void add_text(struct mp_buffer *out, const char *text) {
    mp_text_add_printable(out, text, strlen(text));
}

static void add_help(struct mp_buffer *out, const char *help) {
    if (!*help)
        return;
    mp_buffer_puts(out, "  help: ");
    add_text(out, help);
    mp_buffer_putc(out, '\n');
}

/* Returns the text's width in columns. A tab becomes one space, so that the marks below line up. */
static size_t add_source(struct mp_buffer *out, const char *text, size_t len) {
    size_t start = out->len, columns = 0;
    size_t from = 0;
    for (size_t i = 0; i < len; i++) {
        if (text[i] == '\t') {
            mp_text_add_printable(out, text + from, i - from);
            mp_buffer_putc(out, ' ');
            from = i + 1;
        }
    }
    mp_text_add_printable(out, text + from, len - from);
    for (size_t i = start; i < out->len; i++)
        columns += !mp_utf8_continues(out->data[i]);
    return columns;
}

static void add_excerpt(struct mp_buffer *out, const struct mp_finding *finding, bool colour) {
    size_t start = out->len;
    mp_buffer_printf(out, "  %zu", finding->line);
    size_t margin = out->len - start;
    mp_buffer_puts(out, " | ");
    const char *mark = finding->excerpt + finding->mark_start, *rest = mark + finding->mark_len;
    size_t before = add_source(out, finding->excerpt, finding->mark_start);
    size_t marked = add_source(out, mark, finding->mark_len);
    add_source(out, rest, strlen(rest));
    mp_buffer_printf(out, "\n%*s | %*s", (int)margin, "", (int)before, "");
    paint(out, colour, severity_colours[finding->severity]);
    mp_buffer_repeat(out, '^', marked ? marked : 1);
    paint(out, colour, RESET);
    mp_buffer_putc(out, '\n');
}

static void add_finding(struct mp_buffer *out, const struct mp_finding *finding, bool colour) {
    if (*finding->file) {
        paint(out, colour, BOLD);
        add_text(out, finding->file);
        if (finding->line)
            mp_buffer_printf(out, ":%zu:%zu", finding->line, finding->column);
        paint(out, colour, RESET);
        mp_buffer_puts(out, ": ");
    }
    paint(out, colour, severity_colours[finding->severity]);
    mp_buffer_printf(out, "%s[%s]", mp_severity_name(finding->severity), finding->rule->id);
    paint(out, colour, RESET);
    mp_buffer_puts(out, ": ");
    add_text(out, finding->message);
    mp_buffer_putc(out, '\n');
    if (finding->excerpt && *finding->excerpt && finding->severity != MP_SEVERITY_NOTE)
        add_excerpt(out, finding, colour);
    add_help(out, finding->help);
}

void mp_report_failure(struct mp_buffer *out, const struct mp_error *failure, bool colour) {
    paint(out, colour, severity_colours[MP_SEVERITY_ERROR]);
    mp_buffer_puts(out, "error");
    paint(out, colour, RESET);
    mp_buffer_puts(out, ": ");
    add_text(out, failure->message);
    mp_buffer_putc(out, '\n');
    add_help(out, failure->help);
}

void mp_report_text(struct mp_buffer *out, const struct mp_report *report) {
    for (size_t i = 0; i < report->finding_count; i++)
        add_finding(out, report->findings[i], report->colour);
    if (report->failure)
        mp_report_failure(out, report->failure, report->colour);
}
