// SPDX-License-Identifier: Apache-2.0
/* The `style` command: sets the icons, colours and shape of a model and its components. */
#include "base/text.h"
#include "shared/styling.h"

static const struct mp_option options[] = {
    {.name = "model-only", .help = "Leave the components as they are"},
    {.name = "keep-own", .help = "Keep the icons, colours and shapes in which a component differs from the model"},
    {.name = "dry-run", .help = "Print the changes as a diff, and write nothing"},
    {0},
};

static int check_usage(struct mp_cli *cli, struct mp_style_scope scope, struct mp_error *err) {
    bool has_flag = false;
    for (const struct mp_option *option = mp_style_options; option->name; option++)
        has_flag |= mp_cli_given(cli, option->name);
    if (!has_flag) {
        mp_error_format(err, MP_ERR_USAGE, "`meshpack style` needs something to set");
        return mp_error_help(err, "give one such as --icon logo.svg, or --color '#326ce5'");
    }
    if (scope.kinds.count && (scope.model_only || mp_cli_given(cli, "category"))) {
        mp_error_format(err, MP_ERR_USAGE, "--%s is about the model, and %s names a component",
                        scope.model_only ? "model-only" : "category", scope.kinds.items[0]);
        return mp_error_help(err, "leave out one of the two; a value with spaces needs quotes");
    }
    if (scope.kinds.count > 1 && mp_cli_given(cli, "display-name")) {
        mp_error_format(err, MP_ERR_USAGE, "--display-name would give %zu kinds the same name", scope.kinds.count);
        return mp_error_help(err, "name one KIND, or none for the model; a value with spaces needs quotes");
    }
    return 0;
}

static void report_own_looks(struct mp_cli *cli, struct mp_strings kinds) {
    enum { MOST_NAMED = 5 };
    struct mp_arena *arena = &cli->arena;
    mp_node_set(arena, cli->result, "ownLooks", mp_node_new_strings(arena, &kinds));
    if (!kinds.count)
        return;
    const char *names = mp_text_list(arena, kinds, MOST_NAMED);
    if (mp_cli_given(cli, "keep-own"))
        mp_cli_say(cli, "Kept the own looks of %s.", names);
    else
        mp_cli_say(cli, "This replaces the own looks of %s, which --keep-own leaves alone.", names);
}

static void report(struct mp_cli *cli, const struct mp_package *package, const struct mp_styled *styled) {
    struct mp_arena *arena = &cli->arena;
    bool is_dry = mp_cli_given(cli, "dry-run");
    struct mp_node *files = mp_node_ensure(arena, cli->result, "files", MP_ARRAY);
    for (size_t i = 0; i < styled->changes.count; i++)
        mp_node_append(files, mp_node_new_string(arena, styled->changes.items[i].path));
    mp_node_set_bool(arena, cli->result, "written", !is_dry && styled->changes.count);
    mp_cli_count_package(cli, package);
    mp_cli_count(cli, "styled", styled->components + styled->changes_model);
    for (size_t i = 0; i < styled->reformatted.count; i++)
        mp_cli_say(cli, "%s could not be edited in place, as with a YAML alias, so it loses its layout and comments.",
                   styled->reformatted.items[i]);
    report_own_looks(cli, styled->with_own);
    if (is_dry) {
        struct mp_buffer diff = {0};
        mp_changes_diff(&diff, styled->changes);
        mp_cli_write(cli, mp_buffer_text(&diff), diff.len);
        mp_node_set_string(arena, cli->result, "diff", mp_buffer_finish(&diff, arena));
    }

    const char *what = mp_arena_printf(arena, "%s%zu component%s", styled->changes_model ? "the model and " : "",
                                       styled->components, mp_plural(styled->components));
    if (!styled->components)
        what = "the model";
    if (!styled->changes.count)
        mp_cli_line(cli, "%s already looks like that%s.", package->display, styled->with_own.count ? " otherwise" : "");
    else if (!is_dry)
        mp_cli_line(cli, "Styled %s in %s.", what, package->display);
    else if (mp_cli_for_people(cli))
        mp_cli_say(cli, "Would style %s in %s.", what, package->display);
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_style_scope scope = {
        {cli->args.items + 1, cli->args.count - 1}, mp_cli_given(cli, "model-only"), mp_cli_given(cli, "keep-own")};
    struct mp_style style;
    struct mp_package *package = NULL;
    if (check_usage(cli, scope, err) < 0 || mp_cli_style(&style, cli, err) < 0 ||
        mp_package_open_folder(&package, cli->args.items[0], err) < 0)
        return -1;
    struct mp_styled styled;
    int rc = mp_style_plan(&styled, &cli->arena, package, &style, scope, err);
    if (rc == 0 && !mp_cli_given(cli, "dry-run"))
        rc = mp_changes_apply(styled.changes, err);
    if (rc == 0)
        report(cli, package, &styled);
    mp_package_free(package);
    return rc;
}

const struct mp_command mp_command_style = {
    .name = "style",
    .group = MP_GROUP_AUTHOR,
    .summary = "Set the icon, colours and shape of a model and its components",
    .usage = "DIR [KIND...]",
    .description = "Styles the model and all its components, or only the components of the KINDs. --display-name "
                   "names the model, or the one KIND. Every other byte of the files stays.",
    .examples = {{"style demo --icon logo.svg --color '#326ce5'", "Style everything"},
                 {"style demo Database --shape cylinder", "Style one component"}},
    .options = {mp_style_options, options},
    .min_args = 1,
    .max_args = MP_ANY_NUMBER,
    .run = run,
};
