// SPDX-License-Identifier: Apache-2.0
/* Writes findings as workflow commands, which GitHub Actions shows as annotations on a pull request. */
#include "base/text.h"
#include "report/report.h"

#include <string.h>

static const char special_in_data[] = "%\r\n";
static const char special_in_property[] = "%\r\n:,";

static void add_escaped(struct mp_buffer *out, const char *text, const char *special) {
    while (*text) {
        size_t plain = strcspn(text, special);
        mp_text_add_printable(out, text, plain);
        text += plain;
        if (*text)
            mp_buffer_printf(out, "%%%02X", (unsigned char)*text++);
    }
}

static void add_message(struct mp_buffer *out, const char *message, const char *help) {
    mp_buffer_puts(out, "::");
    add_escaped(out, message, special_in_data);
    mp_buffer_puts(out, *help ? "%0Ahelp: " : "");
    add_escaped(out, help, special_in_data);
    mp_buffer_putc(out, '\n');
}

void mp_report_github(struct mp_buffer *out, const struct mp_report *report) {
    for (size_t i = 0; i < report->finding_count; i++) {
        const struct mp_finding *finding = report->findings[i];
        mp_buffer_printf(out, "::%s ",
                         finding->severity == MP_SEVERITY_NOTE ? "notice" : mp_severity_name(finding->severity));
        if (*finding->file) {
            mp_buffer_puts(out, "file=");
            /* With a leading "./", GitHub would not match the file to the diff. */
            add_escaped(out, finding->file + (mp_text_starts_with(finding->file, "./") ? 2 : 0), special_in_property);
            mp_buffer_putc(out, ',');
        }
        if (finding->line)
            mp_buffer_printf(out, "line=%zu,col=%zu,", finding->line, finding->column);
        mp_buffer_printf(out, "title=%s", finding->rule->id);
        add_message(out, finding->message, finding->help);
    }
    if (report->failure) {
        mp_buffer_puts(out, "::error title=meshpack");
        add_message(out, report->failure->message, report->failure->help);
    }
}
