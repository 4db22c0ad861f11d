// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/progress.h"
#include "command.h"
#include "report/report.h"

struct mp_given_option {
    const char *name;
    const char *value; /* NULL for --FLAG=false */
    bool from_project;
};

/* One run of one command. A command fills `findings`, `summary` and `result`; reports are rendered when it returns. */
struct mp_cli {
    struct mp_arena arena; /* lives until the reports are written */
    const struct mp_command *command;
    struct mp_options options;
    MP_VEC(struct mp_given_option) given;
    struct mp_strings args;
    char **rest;           /* after "--", ending with NULL; NULL if there was none */
    const char *format;    /* of --format */
    bool after_model_word; /* called as `model COMMAND`, the way of mesheryctl */
    bool verbose;
    bool strict;
    struct mp_strings disabled; /* the rule ids of --disable */

    struct mp_findings findings;
    struct mp_node *summary; /* counts; "errors" and "warnings" are added to them */
    struct mp_node *result;  /* further keys of the JSON object; what is put here must live in `arena` */
    MP_VEC(struct mp_report_case) cases;
    struct mp_buffer transcript; /* the results for people, if a Markdown report will quote them */
    bool keeps_transcript;
    struct mp_triage *triage; /* see triage.h */
    int status;               /* for a result that no finding carries */

    struct mp_progress progress; /* a bar on a terminal, and plain lines anywhere; both on stderr */
    struct mp_terminal *terminal;
    size_t findings_shown;
    struct mp_checker *checker;
    bool other_models_indexed; /* those of --with */
    const char *password;      /* of --password-stdin, once read */
};

/* Options, by long name. Reading one that the command does not declare aborts, so shared code asks first. */
bool mp_cli_declares(const struct mp_cli *cli, const char *name);
bool mp_cli_given(const struct mp_cli *cli, const char *name);
/* Whether the command declares it and it was given. */
bool mp_cli_has(const struct mp_cli *cli, const char *name);
/* Whether it was given on the command line, and not merely by meshpack.yaml. */
bool mp_cli_typed(const struct mp_cli *cli, const char *name);
/* The last value given, else the option's fallback, else NULL. */
const char *mp_cli_value(const struct mp_cli *cli, const char *name);
struct mp_strings mp_cli_values(struct mp_cli *cli, const char *name);
/* These leave *out alone when there is no value. */
int mp_cli_number(size_t *out, const struct mp_cli *cli, const char *name, struct mp_error *err);
/* Such as 500ms, 30s, 2m, 1m30s or 1h; a bare number is seconds. */
int mp_cli_duration(long *out_ms, const struct mp_cli *cli, const char *name, struct mp_error *err);
/* For an option whose choices are "json|yaml". */
enum mp_syntax mp_cli_syntax(const struct mp_cli *cli, const char *name);

/* Adds to a count of the summary, which starts at 0. */
void mp_cli_count(struct mp_cli *cli, const char *key, size_t amount);
size_t mp_cli_total(const struct mp_cli *cli, const char *key);
/* Such as "2 components and 1 relationship". */
const char *mp_cli_contents(struct mp_cli *cli, size_t components, size_t relationships);
/* The same, followed by ", and 1 connection definition" if there are any. */
const char *mp_cli_contents_and_connections(struct mp_cli *cli, size_t components, size_t relationships,
                                            size_t connections);
/* Such as "1 error, 0 warnings". */
const char *mp_cli_finding_counts(struct mp_cli *cli);
/* Adds the package to "models", "components" and "relationships". */
void mp_cli_count_package(struct mp_cli *cli, const struct mp_package *package);
/* Whether the findings hold an error, or under --strict a warning. */
bool mp_cli_fails(const struct mp_cli *cli, const struct mp_findings *findings);

/*
 * Results for people, on stdout, after any findings not shown yet. They write nothing when --format asks for a report,
 * so a command calls them and fills `result` without looking at the format.
 */
bool mp_cli_for_people(const struct mp_cli *cli);
/* Whether those results go anywhere: to stdout, or into a Markdown report. */
bool mp_cli_wants_text(const struct mp_cli *cli);
/* One line; control characters in it are escaped. */
MP_PRINTF(2, 3) void mp_cli_line(struct mp_cli *cli, const char *format, ...);
/* A document (JSON, YAML, a diff, a graph): as it is, but with control characters escaped on a terminal. */
void mp_cli_write(struct mp_cli *cli, const char *text, size_t len);
/* Aligned columns: `cells` holds rows of `columns` cells, the headings first. On a terminal they are cut to fit. */
void mp_cli_table(struct mp_cli *cli, const struct mp_strings *cells, size_t columns);
/* Sorts the rows below the headings by the first column, and then by the next. */
void mp_cli_sort_table(struct mp_strings *cells, size_t columns);
/* Removes the warnings and notes from `from` on that --disable names. */
void mp_cli_drop_disabled(struct mp_cli *cli, struct mp_findings *findings, size_t from);
/* Shows the findings that were added since they were last shown. */
void mp_cli_show_findings(struct mp_cli *cli);
/* One line on stderr, in any format. */
MP_PRINTF(2, 3) void mp_cli_say(struct mp_cli *cli, const char *format, ...);
