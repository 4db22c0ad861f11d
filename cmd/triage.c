// SPDX-License-Identifier: Apache-2.0
/* Chooses the findings to show, by --rule and --quiet, or shows their counts instead. */
#include "triage.h"

#include "base/text.h"
#include "rules.h"

#include <ctype.h>

static int read_rules(struct mp_cli *cli, struct mp_error *err) {
    struct mp_triage *triage = cli->triage;
    triage->rules = mp_cli_rule_ids(cli, "rule");
    for (size_t i = 0; i < triage->rules.count; i++) {
        struct mp_rules rules = mp_cli_rules(&cli->arena);
        if (mp_cli_rules_keep_only(&rules, triage->rules.items[i], err) < 0)
            return mp_error_wrap(err, "--rule");
        triage->needs_verbose |= rules.items[0]->verbose_only;
    }
    if (triage->rules.count && mp_cli_has(cli, "update-baseline")) {
        mp_error_format(err, MP_ERR_USAGE,
                        "--update-baseline accepts the findings of every rule, so it takes no --rule");
        return mp_error_help(err, "to keep a warning out of the baseline, name it with --disable");
    }
    return 0;
}

int mp_triage_start(struct mp_cli *cli, struct mp_error *err) {
    cli->triage->quiet = mp_cli_has(cli, "quiet");
    cli->triage->summary = mp_cli_has(cli, "summary");
    if (cli->triage->quiet && cli->verbose)
        return mp_error_set(err, MP_ERR_USAGE, "give --quiet or --verbose, not both");
    if (cli->triage->summary && mp_triage_needs_results(cli, "summary", err) < 0)
        return -1;
    return read_rules(cli, err);
}

int mp_triage_needs_results(const struct mp_cli *cli, const char *option, struct mp_error *err) {
    if (mp_text_in(cli->format, (const char *const[]){"text", "json", "markdown", NULL}))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "--format %s has no place for what --%s shows", cli->format, option);
    return mp_error_help(err, "write that report to a file instead, with --report %s=FILE", cli->format);
}

static bool fails(const struct mp_cli *cli, const struct mp_finding *finding) {
    return finding->severity == MP_SEVERITY_ERROR || (cli->strict && finding->severity == MP_SEVERITY_WARNING);
}

bool mp_triage_selects(const struct mp_cli *cli, const struct mp_finding *finding) {
    return !cli->triage->rules.count || mp_strings_contain(&cli->triage->rules, finding->rule->id);
}

struct mp_report mp_triage_report(struct mp_arena *arena, const struct mp_cli *cli, size_t from, bool to_console) {
    MP_VEC(const struct mp_finding *) shown = {0};
    for (size_t i = from; i < cli->findings.count; i++) {
        const struct mp_finding *finding = cli->findings.items[i];
        if (mp_triage_selects(cli, finding) && (!to_console || !cli->triage->quiet || fails(cli, finding)))
            MP_PUSH(arena, &shown, finding);
    }
    return (struct mp_report){.findings = shown.items, .finding_count = shown.count};
}

/* The headings are the rows' keys. */
static void show_rows(struct mp_cli *cli, const struct mp_node *rows) {
    struct mp_strings cells = {0};
    MP_FOR_EACH (cell, mp_node_first(rows)) {
        char *heading = mp_arena_strdup(&cli->arena, cell->key);
        for (char *letter = heading; *letter; letter++)
            *letter = (char)toupper((unsigned char)*letter);
        MP_PUSH(&cli->arena, &cells, heading);
    }
    size_t columns = cells.count;
    MP_FOR_EACH (row, rows)
        MP_FOR_EACH (cell, row)
            MP_PUSH(&cli->arena, &cells, cell->text);
    if (columns) {
        mp_cli_line(cli, "%s", "");
        mp_cli_table(cli, &cells, columns);
    }
}

static void show_summary(struct mp_cli *cli) {
    struct mp_report report = mp_triage_report(&cli->arena, cli, 0, true);
    mp_report_summarise(cli->result, &cli->arena, &report, cli->triage->catalogs);
    show_rows(cli, mp_node_get(cli->result, "byModel"));
    show_rows(cli, mp_node_get(cli->result, "byRule"));
    long long distinct = 0;
    MP_FOR_EACH (row, mp_node_get(cli->result, "byRule"))
        distinct += mp_node_integer(mp_node_get(row, "distinct"), 0);
    if (distinct == 0)
        return;
    mp_cli_line(cli, "%s", "");
    if ((size_t)distinct < report.finding_count)
        mp_cli_line(cli, "%zu findings in total, and %lld distinct: one that repeats across versions counts once.",
                    report.finding_count, distinct);
    mp_cli_line(cli, "To see the findings of one rule, give --rule RULE in place of --summary.");
}

static void show_selection(struct mp_cli *cli) {
    size_t selected = 0, failing = 0;
    for (size_t i = 0; i < cli->findings.count; i++) {
        if (mp_triage_selects(cli, cli->findings.items[i]))
            selected++;
        else
            failing += fails(cli, cli->findings.items[i]);
    }
    mp_cli_count(cli, "selected", selected);
    const char *others =
        mp_arena_printf(&cli->arena, " The run fails on %zu finding%s of other rules.", failing, mp_plural(failing));
    const char *line = mp_arena_printf(&cli->arena, "--rule selects %zu finding%s.%s", selected, mp_plural(selected),
                                       failing ? others : "");
    if (cli->command->findings_are_result && mp_cli_wants_text(cli))
        mp_cli_line(cli, "%s", line);
    else if (failing)
        mp_cli_say(cli, "%s", line);
}

void mp_triage_finish(struct mp_cli *cli) {
    mp_cli_show_findings(cli);
    if (cli->triage->summary)
        show_summary(cli);
    if (cli->triage->rules.count)
        show_selection(cli);
}
