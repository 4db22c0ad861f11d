// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"
#include "report/summary.h"

/* Which findings are shown. Hidden ones are still counted, and still decide the exit status. */
struct mp_triage {
    struct mp_strings rules;     /* of --rule; none means all */
    bool needs_verbose;          /* one of those is checked only on request */
    bool quiet;                  /* only findings that fail the run */
    bool summary;                /* counts in place of findings */
    struct mp_catalogs catalogs; /* that were opened, to tell each finding's model */
};

/* Fills cli->triage from --rule, --quiet and --summary, where the command has them. */
int mp_triage_start(struct mp_cli *cli, struct mp_error *err);
/* After the command: shows the counts of --summary, and says if a hidden finding fails the run. */
void mp_triage_finish(struct mp_cli *cli);

/* Refuses an option that adds results, if --format is one that holds only findings. */
int mp_triage_needs_results(const struct mp_cli *cli, const char *option, struct mp_error *err);

/* Whether --rule takes this finding. */
bool mp_triage_selects(const struct mp_cli *cli, const struct mp_finding *finding);
/* A report of the findings from `from` on that go to the console, or else to a file. The list lives in `arena`. */
struct mp_report mp_triage_report(struct mp_arena *arena, const struct mp_cli *cli, size_t from, bool to_console);
