// SPDX-License-Identifier: Apache-2.0
/* `meshpack component paths`: lists the field paths of a component. */
#include "author/component.h"
#include "shared/checks.h"

#include <string.h>

static const struct mp_option options[] = {
    {.name = "api-version", .value = "VERSION", .help = "Only the paths of this API version"},
    {0},
};

static void add_path(struct mp_cli *cli, struct mp_strings *cells, const struct mp_schema_path *path) {
    struct mp_arena *arena = &cli->arena;
    const char *type = mp_schema_types_text(arena, path->types);
    struct mp_node *row = mp_node_append(mp_node_get(cli->result, "paths"), mp_node_new(arena, MP_OBJECT));
    mp_node_set_string(arena, row, "path", path->text);
    mp_node_set_string(arena, row, "type", type);
    mp_node_set_bool(arena, row, "open", path->is_open);
    mp_node_set_string(arena, row, "description", path->description);
    MP_PUSH(arena, cells, path->text);
    MP_PUSH(arena, cells, path->is_open ? mp_arena_printf(arena, "%s, any key", type) : type);
    if (cli->verbose)
        MP_PUSH(arena, cells, mp_arena_strndup(arena, path->description, strcspn(path->description, "\n")));
}

static void show_paths(struct mp_cli *cli, struct mp_schema_paths paths) {
    static const char *const headings[] = {"PATH", "TYPE", "DESCRIPTION"};
    const char *kind = cli->args.items[1], *filter = cli->args.count > 2 ? cli->args.items[2] : "";
    size_t columns = cli->verbose ? 3 : 2;
    struct mp_strings cells = {0};
    for (size_t i = 0; i < columns; i++)
        MP_PUSH(&cli->arena, &cells, headings[i]);
    mp_node_ensure(&cli->arena, cli->result, "paths", MP_ARRAY);
    for (size_t i = 0; i < paths.count; i++)
        if (strcasestr(paths.items[i].text, filter))
            add_path(cli, &cells, &paths.items[i]);
    mp_cli_count(cli, "paths", cells.count / columns - 1);
    mp_node_set_bool(&cli->arena, cli->result, "complete", !paths.cut_short);
    if (cells.count > columns)
        mp_cli_table(cli, &cells, columns);
    else
        mp_cli_say(cli, "None of the %zu paths of %s contains `%s`.", paths.count, kind, filter);
    if (paths.cut_short)
        mp_cli_say(cli, "The schema has more paths than can be listed; only the first %zu were read.", paths.count);
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_package *package = NULL;
    struct mp_strings schemas = {0};
    int rc = mp_cli_load(&package, cli, cli->args.items[0], err);
    if (rc == 0 && !mp_components_of_kind(&cli->arena, package, cli->args.items[1]).count)
        rc = mp_package_check_readable(package, err);
    if (rc == 0)
        rc = mp_component_schemas(&schemas, &cli->arena, package, cli->args.items[1], mp_cli_value(cli, "api-version"),
                                  err);
    if (rc == 0)
        show_paths(cli, mp_component_paths(&cli->arena, &schemas));
    mp_package_free(package);
    return rc;
}

const struct mp_command mp_command_component_paths = {
    .name = "component paths",
    .group = MP_GROUP_AUTHOR,
    .summary = "List the paths that a relationship can use in a component",
    .usage = "SOURCE KIND [FILTER]",
    .description = "Paths are shown as `relationship new --copy` takes them, with 0 for the first element of an array; "
                   "in a sink of an edge, write [] for each of the first few. "
                   "FILTER keeps those that contain it, in any case. --verbose adds descriptions.",
    .examples = {{"component paths demo App", "All paths of App"},
                 {"component paths kubernetes.tar Pod secret", "Where a Pod names a Secret"}},
    .options = {options, mp_source_options},
    .min_args = 2,
    .max_args = 3,
    .run = run,
};
