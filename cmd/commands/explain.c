// SPDX-License-Identifier: Apache-2.0
/* `meshpack explain` lists the rules, or describes one. */
#include "base/text.h"
#include "cli.h"
#include "rules.h"

static void list_rules(struct mp_cli *cli, const struct mp_rules *rules) {
    struct mp_strings cells = mp_text_split(&cli->arena, "RULE,SEVERITY,FINDS", ',');
    size_t columns = cells.count;
    for (size_t i = 0; i < rules->count; i++) {
        MP_PUSH(&cli->arena, &cells, rules->items[i]->id);
        MP_PUSH(&cli->arena, &cells, mp_severity_name(rules->items[i]->severity));
        MP_PUSH(&cli->arena, &cells, rules->items[i]->summary);
    }
    mp_cli_sort_table(&cells, columns);
    mp_cli_table(cli, &cells, columns);
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    bool markdown = mp_text_equal(cli->format, "markdown");
    if (markdown)
        cli->format = "text"; /* it is the manual itself, and no report of this run */
    struct mp_rules rules = mp_cli_rules(&cli->arena);
    bool one = cli->args.count > 0;
    if (one && mp_cli_rules_keep_only(&rules, cli->args.items[0], err) < 0)
        return -1;
    mp_node_set(&cli->arena, cli->result, "rules", mp_manual_tree(&cli->arena, &rules));

    struct mp_buffer text = {0};
    if (markdown && !one)
        mp_manual_page(&text, &rules);
    else if (markdown)
        mp_manual_section(&text, rules.items[0], rules.validation_count);
    else if (one)
        mp_manual_text(&text, rules.items[0], rules.validation_count);
    else
        list_rules(cli, &rules);
    mp_cli_write(cli, mp_buffer_text(&text), text.len);
    mp_buffer_free(&text);
    return 0;
}

const struct mp_command mp_command_explain = {
    .name = "explain",
    .group = MP_GROUP_MAIN,
    .summary = "List the rules, or describe one",
    .usage = "[RULE]",
    .description = "A finding names its rule in brackets, as in error[flat-path]. For that rule this gives the reason, "
                   "what Meshery does with such a file, and a bad and a good example.",
    .examples = {{"explain", "List every rule"},
                 {"explain flat-path", "Describe one"},
                 {"explain --format json", "Give all of them to a script"}},
    .formats = "text|json|markdown",
    .max_args = 1,
    .run = run,
};
