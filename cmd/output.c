// SPDX-License-Identifier: Apache-2.0
/* Shows and counts what a command reports while it runs. */
#include "base/text.h"
#include "cli.h"
#include "terminal.h"
#include "triage.h"

#include <string.h>
#include <unistd.h>

enum { FINDINGS_PER_WRITE = 256 };

size_t mp_cli_total(const struct mp_cli *cli, const char *key) {
    return (size_t)mp_node_integer(mp_node_get(cli->summary, key), 0);
}

void mp_cli_count(struct mp_cli *cli, const char *key, size_t amount) {
    size_t total = mp_cli_total(cli, key) + amount;
    mp_node_set_integer(&cli->arena, cli->summary, key, (long long)total);
}

void mp_cli_count_package(struct mp_cli *cli, const struct mp_package *package) {
    mp_cli_count(cli, "models", package->models.count);
    mp_cli_count(cli, "components", package->components.count);
    mp_cli_count(cli, "relationships", package->relationships.count);
}

const char *mp_cli_contents(struct mp_cli *cli, size_t components, size_t relationships) {
    return mp_arena_printf(&cli->arena, "%zu component%s and %zu relationship%s", components, mp_plural(components),
                           relationships, mp_plural(relationships));
}

const char *mp_cli_contents_and_connections(struct mp_cli *cli, size_t components, size_t relationships,
                                            size_t connections) {
    const char *contents = mp_cli_contents(cli, components, relationships);
    if (connections == 0)
        return contents;
    return mp_arena_printf(&cli->arena, "%s, and %zu connection definition%s", contents, connections,
                           mp_plural(connections));
}

const char *mp_cli_finding_counts(struct mp_cli *cli) {
    size_t errors = mp_findings_count(&cli->findings, MP_SEVERITY_ERROR);
    size_t warnings = mp_findings_count(&cli->findings, MP_SEVERITY_WARNING);
    return mp_arena_printf(&cli->arena, "%zu error%s, %zu warning%s", errors, mp_plural(errors), warnings,
                           mp_plural(warnings));
}

bool mp_cli_fails(const struct mp_cli *cli, const struct mp_findings *findings) {
    return mp_findings_count(findings, MP_SEVERITY_ERROR) ||
           (cli->strict && mp_findings_count(findings, MP_SEVERITY_WARNING));
}

bool mp_cli_for_people(const struct mp_cli *cli) {
    return mp_text_equal(cli->format, "text") || !mp_report_format_find(cli->format);
}

bool mp_cli_wants_text(const struct mp_cli *cli) {
    return mp_cli_for_people(cli) || cli->keeps_transcript;
}

static bool is_disabled(const struct mp_finding *finding, void *cli) {
    return finding->severity != MP_SEVERITY_ERROR &&
           mp_strings_contain(&((struct mp_cli *)cli)->disabled, finding->rule->id);
}

void mp_cli_drop_disabled(struct mp_cli *cli, struct mp_findings *findings, size_t from) {
    mp_findings_drop(findings, from, is_disabled, cli);
}

void mp_cli_show_findings(struct mp_cli *cli) {
    mp_cli_drop_disabled(cli, &cli->findings, cli->findings_shown);
    FILE *stream = cli->command && cli->command->findings_are_result ? stdout : stderr;
    struct mp_arena arena = {0};
    struct mp_report all = {0};
    if (mp_cli_for_people(cli) && !cli->triage->summary)
        all = mp_triage_report(&arena, cli, cli->findings_shown, true);
    for (size_t done = 0; done < all.finding_count; done += FINDINGS_PER_WRITE) {
        size_t left = all.finding_count - done;
        struct mp_report report = {.colour = mp_terminal_wants_colour(stream),
                                   .findings = all.findings + done,
                                   .finding_count = left < FINDINGS_PER_WRITE ? left : FINDINGS_PER_WRITE};
        struct mp_buffer text = {0};
        mp_report_text(&text, &report);
        mp_terminal_put(cli->terminal, stream, &text);
    }
    mp_arena_free(&arena);
    cli->findings_shown = cli->findings.count;
}

static MP_PRINTF(3, 0) void put_line(struct mp_cli *cli, FILE *stream, const char *format, va_list args) {
    struct mp_buffer line = {0};
    mp_buffer_vprintf(&line, format, args);
    mp_cli_show_findings(cli);
    if (stream == stdout && cli->keeps_transcript) {
        mp_text_add_printable(&cli->transcript, line.data, line.len);
        mp_buffer_putc(&cli->transcript, '\n');
    }
    if (stream == stderr || mp_cli_for_people(cli))
        mp_terminal_put_line(cli->terminal, stream, line.data);
    mp_buffer_free(&line);
}

void mp_cli_line(struct mp_cli *cli, const char *format, ...) {
    va_list args;
    va_start(args, format);
    if (mp_cli_wants_text(cli))
        put_line(cli, stdout, format, args);
    va_end(args);
}

void mp_cli_say(struct mp_cli *cli, const char *format, ...) {
    va_list args;
    va_start(args, format);
    put_line(cli, stderr, format, args);
    va_end(args);
}

static void add_printable_lines(struct mp_buffer *out, const char *text, size_t len) {
    size_t start = 0;
    for (size_t i = 0; i < len; i++) {
        if (text[i] == '\n' || text[i] == '\t') {
            mp_text_add_printable(out, text + start, i - start);
            mp_buffer_putc(out, text[i]);
            start = i + 1;
        }
    }
    mp_text_add_printable(out, text + start, len - start);
}

void mp_cli_write(struct mp_cli *cli, const char *text, size_t len) {
    if (cli->keeps_transcript && len)
        add_printable_lines(&cli->transcript, text, len);
    if (!mp_cli_for_people(cli) || len == 0)
        return;
    struct mp_buffer out = {0};
    if (isatty(STDOUT_FILENO))
        add_printable_lines(&out, text, len);
    else
        mp_buffer_add(&out, text, len);
    mp_cli_show_findings(cli);
    mp_terminal_put(cli->terminal, stdout, &out);
}
