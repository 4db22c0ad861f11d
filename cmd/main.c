// SPDX-License-Identifier: Apache-2.0
/* Runs one command, writes its reports and gives the exit status. */
#include "arguments.h"
#include "base/dynamic.h"
#include "base/outfile.h"
#include "base/text.h"
#include "heap.h"
#include "help.h"
#include "oci/allocator.h"
#include "overwrite.h"
#include "project.h"
#include "shared/checks.h"
#include "terminal.h"
#include "triage.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct report_file {
    const struct mp_report_format *format;
    const char *path;
};

struct report_files {
    struct report_file *items;
    size_t count;
};

static void on_exhaustion(void) {
    static const char message[] =
        "error: out of memory\n  help: no file was left half written; free some memory and run the command again\n";
    mp_outfile_abandon_all();
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(MP_ERR_SYSTEM);
}

static void on_missing_library(const char *reason) {
    mp_outfile_abandon_all();
    fprintf(stderr, "error: cannot load a library: %s\n  help: install the package that holds it\n", reason);
    _exit(MP_ERR_SYSTEM);
}

static void on_fatal_signal(int number) {
    mp_outfile_abandon_all();
    raise(number);
}

static void on_failed_write(int number) {
    (void)number;
}

/* A failed write is ignored through a handler, because a child process would inherit SIG_IGN. */
static void handle_signals(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction old, cleanup = {.sa_handler = on_fatal_signal, .sa_flags = SA_RESETHAND};
    struct sigaction ignore = {.sa_handler = on_failed_write, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < MP_COUNT(fatal); i++)
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(fatal[i], &cleanup, NULL);
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
}

static int parse_report_files(struct report_files *files, struct mp_cli *cli, struct mp_error *err) {
    cli->keeps_transcript = mp_text_equal(cli->format, "markdown");
    if (!mp_cli_declares(cli, "report"))
        return 0;
    struct mp_strings values = mp_cli_values(cli, "report");
    for (size_t i = 0; i < values.count; i++) {
        const char *value = values.items[i], *equals = strchr(value, '=');
        const char *name = mp_arena_strndup(&cli->arena, value, strcspn(value, "="));
        if (!equals || !equals[1] || !mp_report_format_find(name)) {
            mp_error_format(err, MP_ERR_USAGE, "--report needs FORMAT=FILE, not `%s`", value);
            return mp_error_help(err, "FORMAT is text, json, sarif, junit, github or markdown");
        }
        MP_PUSH(&cli->arena, files, (struct report_file){mp_report_format_find(name), equals + 1});
        cli->keeps_transcript |= mp_text_equal(name, "markdown");
    }
    return 0;
}

static int run(struct mp_cli *cli, struct report_files *files, struct mp_error *err) {
    if (mp_cli_given(cli, "help")) {
        mp_help_command(cli, cli->command);
        return 0;
    }
    if (!cli->command->is_long_lived)
        mp_heap_tune();
    if (mp_cli_protect_inputs(cli, err) < 0 || parse_report_files(files, cli, err) < 0 ||
        mp_cli_apply_project(cli, err) < 0 || mp_triage_start(cli, err) < 0 || mp_cli_start_checker(cli, err) < 0 ||
        cli->command->run(cli, err) < 0)
        return -1;
    if (mp_checker_finish(cli->checker, &cli->findings, err) < 0)
        return -1;
    mp_triage_finish(cli);
    return 0;
}

static int status_of(const struct mp_cli *cli, const struct mp_error *failure) {
    if (failure)
        return (int)failure->kind;
    return mp_cli_fails(cli, &cli->findings) ? MP_ERR_INVALID : cli->status;
}

static void render(struct mp_buffer *out, struct mp_cli *cli, const struct mp_report_format *format, bool to_console,
                   const struct mp_error *failure) {
    struct mp_report shown = mp_triage_report(&cli->arena, cli, 0, to_console);
    if (to_console && cli->triage->summary && format->write == mp_report_markdown)
        shown.finding_count = 0; /* the transcript has their counts */
    format->write(out, &(struct mp_report){.command = cli->command ? cli->command->name : "",
                                           .ok = status_of(cli, failure) == 0,
                                           .strict = cli->strict,
                                           .findings = shown.findings,
                                           .finding_count = shown.finding_count,
                                           .cases = cli->cases.items,
                                           .case_count = cli->cases.count,
                                           .summary = cli->summary,
                                           .result = cli->result,
                                           .transcript = cli->transcript.data,
                                           .failure = failure});
}

static void show_failure(struct mp_cli *cli, const struct mp_error *failure) {
    struct mp_buffer text = {0};
    mp_report_failure(&text, failure, mp_terminal_wants_colour(stderr));
    mp_terminal_put(cli->terminal, stderr, &text);
}

/* Writes every report and gives the exit status. A report that cannot be written is a failure of its own. */
static int write_reports(struct mp_cli *cli, const struct report_files *files, const struct mp_error *failure) {
    struct mp_error err;
    struct mp_buffer text = {0};
    mp_cli_show_findings(cli);
    mp_cli_count(cli, "errors", mp_findings_count(&cli->findings, MP_SEVERITY_ERROR));
    mp_cli_count(cli, "warnings", mp_findings_count(&cli->findings, MP_SEVERITY_WARNING));
    if (failure)
        show_failure(cli, failure);
    for (size_t i = 0; i < files->count; i++) {
        render(&text, cli, files->items[i].format, false, failure);
        if (mp_outfile_write(files->items[i].path, text.data, text.len, &err) < 0) {
            failure = &err;
            show_failure(cli, failure);
        }
        mp_buffer_free(&text);
    }
    if (!mp_cli_for_people(cli))
        render(&text, cli, mp_report_format_find(cli->format), true, failure);
    mp_terminal_put(cli->terminal, stdout, &text);
    errno = mp_terminal_output_error(cli->terminal);
    if (errno && errno != EPIPE) { /* a reader such as `head` may stop when it has enough */
        mp_error_format_errno(&err, "cannot write to standard output");
        failure = &err;
        show_failure(cli, failure);
    }
    return status_of(cli, failure);
}

int main(int argc, char **argv) {
    mp_memory_on_exhaustion(on_exhaustion);
    mp_oci_set_allocator();
    mp_dynamic_on_failure(on_missing_library);
    atexit(mp_outfile_abandon_all); /* libarchive calls exit() when it runs out of memory */
    handle_signals();
    struct mp_triage triage = {0};
    struct mp_cli cli = {.terminal = mp_terminal_new(), .triage = &triage};
    cli.progress = mp_terminal_progress(cli.terminal);
    cli.summary = mp_node_new(&cli.arena, MP_OBJECT);
    cli.result = mp_node_new(&cli.arena, MP_OBJECT);

    struct mp_error err = {0};
    struct report_files files = {0};
    bool failed = mp_cli_parse(&cli, argc, argv, &err) < 0 || run(&cli, &files, &err) < 0;
    int status = write_reports(&cli, &files, failed ? &err : NULL);

    mp_checker_free(cli.checker);
    mp_findings_free(&cli.findings);
    mp_buffer_free(&cli.transcript);
    mp_terminal_free(cli.terminal);
    mp_arena_free(&cli.arena);
    return status;
}
