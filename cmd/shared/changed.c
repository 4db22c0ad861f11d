// SPDX-License-Identifier: Apache-2.0
/* Reads --changed and --latest, and reports which models they took. */
#include "shared/changed.h"

#include "base/text.h"
#include "shared/checks.h"
#include "source/changed.h"

#include <limits.h>
#include <stdlib.h>

const struct mp_option mp_changed_options[] = {
    {.name = "changed", .value = "REF", .help = "Take only what changed in git since the merge base with REF"},
    {0},
};

const struct mp_option mp_latest_options[] = {
    {.name = "latest", .help = "Take only the newest version of each model"},
    {0},
};

void mp_cli_record_base(struct mp_cli *cli, const struct mp_changed_summary *summary) {
    mp_node_set_string(&cli->arena, cli->result, "mergeBase", summary->base);
    if (summary->ignored.count)
        mp_cli_say(cli, "note: --changed cannot see changes to %zu model%s that git ignores, such as %s",
                   summary->ignored.count, mp_plural(summary->ignored.count), summary->ignored.items[0]);
}

static void note_changed_settings(struct mp_cli *cli, const struct mp_changed_summary *summary) {
    const char *files[] = {mp_node_string(cli->result, "project"), mp_cli_value(cli, "baseline")};
    char real[PATH_MAX];
    for (size_t i = 0; i < MP_COUNT(files); i++)
        if (files[i] && realpath(files[i], real) && mp_map_get(summary->touched, real))
            mp_cli_say(cli, "note: %s changed too; only a run without --changed applies it to every model", files[i]);
}

int mp_cli_take_changed(struct mp_cli *cli, const struct mp_catalog **catalogs, size_t count, struct mp_error *err) {
    const struct mp_changed_summary *summary = NULL;
    if (mp_cli_given(cli, "latest"))
        mp_cli_count(cli, "olderVersions", mp_checker_take_latest(cli->checker, (struct mp_catalogs){catalogs, count}));
    if (!mp_cli_given(cli, "changed"))
        return 0;
    for (size_t i = 0; i < count; i++)
        if (mp_cli_resolve_within(cli, catalogs[i], err) < 0)
            return -1;
    if (mp_checker_take_changed(&summary, cli->checker, catalogs, count, mp_cli_value(cli, "changed"), err) < 0)
        return -1;
    mp_cli_record_base(cli, summary);
    note_changed_settings(cli, summary);
    mp_cli_count(cli, "changedModels", summary->changed);
    mp_cli_count(cli, "removedModels", summary->removed);
    mp_cli_count(cli, "dependentModels", summary->dependent);
    return 0;
}

void mp_cli_show_changed(struct mp_cli *cli) {
    size_t older = mp_cli_total(cli, "olderVersions");
    if (older)
        mp_cli_line(cli, "Left out %zu older version%s.", older, mp_plural(older));
    if (!mp_cli_given(cli, "changed"))
        return;
    size_t changed = mp_cli_total(cli, "changedModels"), removed = mp_cli_total(cli, "removedModels");
    size_t dependent = mp_cli_total(cli, "dependentModels"), inherited = mp_checker_inherited(cli->checker);
    mp_cli_count(cli, "inherited", inherited);
    const char *text = mp_arena_printf(&cli->arena, "%zu model%s changed", changed, mp_plural(changed));
    if (removed)
        text = mp_arena_printf(&cli->arena, "%s, %zu removed", text, removed);
    if (dependent)
        text = mp_arena_printf(&cli->arena, "%s, %zu with relationships into those", text, dependent);
    mp_cli_line(cli, "Since the merge base with %s: %s.", mp_cli_value(cli, "changed"), text);
    if (inherited)
        mp_cli_line(cli, "Left out %zu finding%s that %s there before.", inherited, mp_plural(inherited),
                    inherited == 1 ? "was" : "were");
}
