// SPDX-License-Identifier: Apache-2.0
/* The relationship list command: lists the registered relationships, or those of a model. */
#include "base/text.h"
#include "infer/infer.h"
#include "model/relationship.h"
#include "shared/browsing.h"
#include "shared/checks.h"

#include <string.h>

static const struct mp_option options[] = {
    {.name = "pagesize", .value = "N", .help = "Rows on a page, or \"all\"", .fallback = "10"},
    {0},
};

static void add_kind(struct mp_arena *arena, struct mp_strings *kinds, const char *model, const char *kind,
                     const char *own_model) {
    if (!mp_selector_is_wildcard(model) && !mp_text_equal(model, own_model))
        kind = mp_arena_printf(arena, "%s/%s", model, kind);
    if (!mp_strings_contain(kinds, kind))
        MP_PUSH(arena, kinds, kind);
}

static void add_row(struct mp_cli *cli, struct mp_strings *cells, const struct mp_package *package,
                    const struct mp_definition *definition) {
    static const char *const keys[] = {"from", "to", "via"};
    struct mp_arena *arena = &cli->arena;
    const struct mp_relationship *relationship = mp_relationship_read(arena, definition->packed);
    struct mp_strings kinds[MP_COUNT(keys)] = {{0}};
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_items *sides[] = {&relationship->sets.items[i].from, &relationship->sets.items[i].to};
        for (size_t side = 0; side < MP_COUNT(sides); side++) {
            for (size_t k = 0; k < sides[side]->count; k++) {
                const struct mp_item *item = &sides[side]->items[k];
                add_kind(arena, &kinds[side], item->model, mp_item_kind(item), package->name);
                if (mp_item_third_kind(item))
                    add_kind(arena, &kinds[2], NULL, mp_item_third_kind(item), package->name);
            }
        }
    }
    struct mp_node *row = mp_node_append(mp_node_get(cli->result, "relationships"), mp_node_new(arena, MP_OBJECT));
    mp_node_set_string(arena, row, "triple", definition->name);
    for (size_t i = 0; i < MP_COUNT(keys); i++)
        mp_node_set(arena, row, keys[i], mp_node_new_strings(arena, &kinds[i]));
    mp_node_set_bool(arena, row, "inferred", mp_definition_is_inferred(definition));
    mp_node_set_string(arena, row, "file", definition->file->display);

    const char *to = mp_text_join(arena, &kinds[1], ", ");
    MP_PUSH(arena, cells, definition->name);
    MP_PUSH(arena, cells, mp_text_join(arena, &kinds[0], ", "));
    MP_PUSH(arena, cells,
            kinds[2].count ? mp_arena_printf(arena, "%s via %s", to, mp_text_join(arena, &kinds[2], ", ")) : to);
    MP_PUSH(arena, cells, definition->file->path);
}

static void show_model(struct mp_cli *cli, const struct mp_package *package) {
    static const char *const headings[] = {"TRIPLE", "FROM", "TO", "FILE"};
    size_t count = package->relationships.count;
    struct mp_strings cells = {0};
    for (size_t i = 0; i < MP_COUNT(headings); i++)
        MP_PUSH(&cli->arena, &cells, headings[i]);
    mp_node_ensure(&cli->arena, cli->result, "relationships", MP_ARRAY);
    mp_cli_count_package(cli, package);
    bool lists = !mp_cli_given(cli, "count");
    for (size_t i = 0; lists && i < count; i++)
        add_row(cli, &cells, package, package->relationships.items[i]);
    mp_cli_sort_table(&cells, MP_COUNT(headings));
    if (lists && count)
        mp_cli_table(cli, &cells, MP_COUNT(headings));
    mp_cli_line(cli, "%s has %zu relationship%s.", package->display, count, mp_plural(count));
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    if (!cli->args.count)
        return mp_cli_list(cli, MP_KIND_RELATIONSHIP, &(struct mp_browse_filter){0}, err);
    if (mp_cli_given(cli, "page") || mp_cli_given(cli, "pagesize") || mp_cli_given(cli, "server")) {
        mp_error_format(err, MP_ERR_USAGE, "--page, --pagesize and --server are for a server's list");
        return mp_error_help(err, "leave them out, or leave out %s", cli->args.items[0]);
    }
    struct mp_package *package = NULL;
    int rc = mp_cli_load(&package, cli, cli->args.items[0], err);
    if (rc == 0)
        rc = mp_package_check_readable(package, err);
    if (rc == 0)
        show_model(cli, package);
    mp_package_free(package);
    return rc;
}

const struct mp_command mp_command_relationship_list = {
    .name = "relationship list",
    .group = MP_GROUP_REGISTRY,
    .summary = "List the registered relationships, or those of a model",
    .usage = "[DIR]",
    .description =
        "With DIR, or any other SOURCE, it lists that model's, with their kinds and files, and asks no server.\n"
        "Servers list neither orphans nor the relationships of a model that is not enabled; `meshpack "
        "verify` finds orphans.",
    .examples = {{"relationship list --page 2", "Show the second ten"},
                 {"relationship list demo", "Show those of a folder"}},
    .options = {options, mp_page_options, mp_count_options, mp_server_options},
    .max_args = 1,
    .run = run,
};
