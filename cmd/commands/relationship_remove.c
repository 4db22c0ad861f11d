// SPDX-License-Identifier: Apache-2.0
/* `meshpack relationship remove`: takes relationships, or some of their items, out of a model's folder. */
#include "infer/remove.h"
#include "shared/inferring.h"

static const struct mp_option options[] = {
    {.name = "from", .value = "KIND", .help = "Only with this source, which is the kind referred to"},
    {.name = "to", .value = "KIND", .help = "Only with this other end"},
    {.name = "path", .value = "PATH", .help = "Only the items with this path or one below it, at any index"},
    {.name = "triple", .value = "KIND/TYPE/SUBTYPE", .help = "Only of this triple"},
    {.name = "with", .value = "SOURCE", .help = "Other models that the references may be to", .repeats = true},
    {.name = "dry-run", .help = "Report what would change, and write nothing"},
    {0},
};

static void report(struct mp_cli *cli, const struct mp_removal *removal) {
    struct mp_arena *arena = &cli->arena;
    bool is_dry = mp_cli_given(cli, "dry-run");
    struct mp_node *removed = mp_node_ensure(arena, cli->result, "removed", MP_ARRAY);
    struct mp_node *edited = mp_node_ensure(arena, cli->result, "edited", MP_ARRAY);
    for (size_t i = 0; i < removal->changes.count; i++) {
        const struct mp_change *change = &removal->changes.items[i];
        mp_node_append(change->text ? edited : removed, mp_node_new_string(arena, change->path));
        mp_cli_line(cli, "%s %s%s", is_dry ? "Would remove" : "Removed", change->text ? "part of " : "", change->path);
    }
    mp_node_ensure(arena, cli->result, "declined", MP_ARRAY);
    for (size_t i = 0; i < removal->declined.count; i++) {
        const struct mp_link *link = removal->declined.items[i];
        mp_cli_report_link(cli, "declined", link);
        mp_cli_line(cli, "  declined  %s %s -> %s", link->kind, link->path, link->target_name);
    }
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_removal_request request = {.files = {cli->args.items + 1, cli->args.count - 1},
                                         .triple = mp_cli_value(cli, "triple"),
                                         .from = mp_cli_value(cli, "from"),
                                         .to = mp_cli_value(cli, "to"),
                                         .path = mp_cli_value(cli, "path")};
    if (!request.files.count && !request.from && !request.to && !request.path && !request.triple) {
        mp_error_format(err, MP_ERR_USAGE,
                        "`meshpack relationship remove` needs a FILE, --from, --to, --path or --triple");
        return mp_error_help(err, "`meshpack relationship list %s` shows what there is", cli->args.items[0]);
    }
    struct mp_inference inference = {0};
    struct mp_removal removal = {0};
    int rc = mp_cli_open_inference(&inference, cli, cli->args.items[0], err);
    if (rc == 0)
        rc = mp_removal_plan(&removal, &inference, &request, err);
    if (rc == 0 && !mp_cli_given(cli, "dry-run"))
        rc = mp_removal_write(&removal, &inference, err);
    if (rc == 0)
        report(cli, &removal);
    mp_cli_close_inference(&inference);
    return rc;
}

const struct mp_command mp_command_relationship_remove = {
    .name = "relationship remove",
    .group = MP_GROUP_AUTHOR,
    .summary = "Remove relationships from a model's folder",
    .usage = "DIR [FILE...]",
    .description = "Removes what fits all that is given. A file that also links other kinds or paths keeps those. The "
                   "references that lose their relationship are declined, so `relationship infer` leaves them alone.",
    .examples = {{"relationship remove demo --from Database --to App", "Unlink two kinds"},
                 {"relationship remove acme --to App --path spec.tls", "Unlink the fields below spec.tls"}},
    .options = {options},
    .min_args = 1,
    .max_args = MP_ANY_NUMBER,
    .run = run,
};
