// SPDX-License-Identifier: Apache-2.0
/* Prints the result of an evaluation as a table and a list of changes. */
#include "shared/evaluation.h"

#include "base/text.h"
#include "doc/write.h"

#include <string.h>

enum { NAMES_WIDTH = 40, LONGEST_VALUE = 60 }; /* in one cell; --verbose and the JSON report have all */

static const char *name_of(struct mp_cli *cli, const struct mp_node *component) {
    const char *kind = mp_node_string(component, "kind");
    return *kind ? mp_arena_printf(&cli->arena, "%s \"%s\"", kind, mp_node_string(component, "displayName"))
                 : mp_node_string(component, "id");
}

static const char *names_of(struct mp_cli *cli, const struct mp_node *components) {
    struct mp_strings names = {0};
    size_t width = 0;
    MP_FOR_EACH (component, components) {
        if (width >= NAMES_WIDTH && names.count > 1 && !cli->verbose) {
            MP_PUSH(&cli->arena, &names, mp_arena_printf(&cli->arena, "and %zu more", components->count - names.count));
            break;
        }
        MP_PUSH(&cli->arena, &names, name_of(cli, component));
        width += strlen(names.items[names.count - 1]);
    }
    return mp_text_join(&cli->arena, &names, ", ");
}

static const char *ends_of(struct mp_cli *cli, const struct mp_node *instance) {
    const char *from = names_of(cli, mp_node_get(instance, "from"));
    const struct mp_node *via = mp_node_get(instance, "via");
    if (mp_node_get(instance, "label"))
        return mp_arena_printf(&cli->arena, "label %s: %s", mp_node_string(instance, "label"), from);
    return mp_arena_printf(&cli->arena, "%s -> %s%s%s", from, names_of(cli, mp_node_get(instance, "to")),
                           via ? " via " : "", via ? name_of(cli, via) : "");
}

static const char *paths_of(struct mp_cli *cli, const struct mp_node *instance) {
    static const char root[] = "configuration.";
    struct mp_strings paths = {0};
    MP_FOR_EACH (path, mp_node_get(instance, "paths"))
        MP_PUSH(&cli->arena, &paths, path->text + (mp_text_starts_with(path->text, root) ? strlen(root) : 0));
    return mp_text_join(&cli->arena, &paths, ", ");
}

static const char *place_of(struct mp_cli *cli, const struct mp_node *instance) {
    const char *file = mp_node_string(instance, "file");
    return *file ? mp_arena_printf(&cli->arena, "%s:%s", file, mp_node_string(instance, "line")) : "";
}

enum { COLUMNS = 5 };

struct row {
    const char *cells[COLUMNS];
};

static int compare_rows(const void *left, const void *right) {
    const struct row *a = left, *b = right;
    int order = 0;
    for (size_t i = 0; !order && i < COLUMNS; i++)
        order = strcmp(a->cells[i], b->cells[i]);
    return order;
}

static void show_instances(struct mp_cli *cli, bool with_files) {
    MP_VEC(struct row) rows = {0};
    MP_PUSH(&cli->arena, &rows, (struct row){{"STATUS", "RELATIONSHIP", "COMPONENTS", "PATH", "FILE"}});
    MP_FOR_EACH (instance, mp_node_get(cli->result, "relationships")) {
        struct row row = {{mp_node_string(instance, "status"), mp_node_string(instance, "triple"),
                           ends_of(cli, instance), paths_of(cli, instance), place_of(cli, instance)}};
        MP_PUSH(&cli->arena, &rows, row);
    }
    mp_sort(rows.items + 1, rows.count - 1, sizeof *rows.items, compare_rows);
    size_t columns = with_files ? COLUMNS : COLUMNS - 1;
    struct mp_strings cells = {0};
    for (size_t i = 0; i < rows.count; i++) {
        for (size_t k = 0; k < columns; k++)
            MP_PUSH(&cli->arena, &cells, rows.items[i].cells[k]);
    }
    if (rows.count > 1)
        mp_cli_table(cli, &cells, columns);
}

static const char *value_of(struct mp_cli *cli, const struct mp_node *value) {
    const char *text = mp_json_text(&cli->arena, value);
    if (cli->verbose || strlen(text) <= LONGEST_VALUE)
        return text;
    return mp_arena_printf(&cli->arena, "%.*s...", (int)mp_utf8_start(text, LONGEST_VALUE), text);
}

static void show_changes(struct mp_cli *cli) {
    MP_FOR_EACH (component, mp_node_get(cli->result, "addedComponents"))
        mp_cli_line(cli, "Added %s", name_of(cli, component));
    MP_FOR_EACH (component, mp_node_get(cli->result, "removedComponents"))
        mp_cli_line(cli, "Removed %s", name_of(cli, component));
    MP_FOR_EACH (copy, mp_node_get(cli->result, "copies")) {
        const char *sink = name_of(cli, mp_node_get(copy, "to")), *path = mp_node_string(copy, "toPath");
        const struct mp_node *value = mp_node_get(copy, "value");
        if (!mp_node_is_true(mp_node_get(copy, "undone")))
            mp_cli_line(cli, "Copied %s from %s %s to %s %s", value_of(cli, value),
                        name_of(cli, mp_node_get(copy, "from")), mp_node_string(copy, "fromPath"), sink, path);
        else if (value)
            mp_cli_line(cli, "Reset %s %s to its default, %s", sink, path, value_of(cli, value));
        else
            mp_cli_line(cli, "Cleared %s %s", sink, path);
    }
}

void mp_cli_show_evaluation(struct mp_cli *cli, bool with_files) {
    show_instances(cli, with_files);
    show_changes(cli);
}
