// SPDX-License-Identifier: Apache-2.0
/* Shows pages of registered definitions, and picks the one that an argument names. */
#include "shared/browsing.h"

#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"
#include "meshery/export.h"
#include "model/relationship.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

const struct mp_option mp_page_options[] = {
    {.name = "page", .letter = 'p', .value = "N", .help = "The page to show, from 1", .fallback = "1"},
    {.name = "pagesize", .letter = 's', .value = "N", .help = "Rows on a page, or \"all\"", .fallback = "10"},
    {0},
};

const struct mp_option mp_count_options[] = {{.name = "count", .letter = 'c', .help = "Show only how many there are"},
                                             {0}};

const struct mp_option mp_model_version_options[] = {
    {.name = "version", .value = "VERSION", .help = "The model's version, where several are registered"},
    {0},
};

const struct mp_option mp_view_options[] = {
    {.name = "output-format",
     .letter = 'o',
     .value = "FORMAT",
     .help = "How to write the definition",
     .choices = "json|yaml",
     .fallback = "yaml"},
    {.name = "save", .letter = 's', .help = "Also save it in ~/.meshery"},
    {0},
};

enum { MAX_SHOWN_CANDIDATES = 50, MAX_SUGGESTIONS = 5 }; /* what a person can still read */

struct column {
    const char *key;     /* in reports; NULL ends a list */
    const char *path;    /* in the server's row */
    const char *heading; /* NULL if only reports have it */
    bool is_count;
};

static const struct column *const columns_of[] = {
    [MP_KIND_MODEL] = (const struct column[]){{"id", "id", "ID"},
                                              {"name", "name", "MODEL"},
                                              {"version", "model.version", "VERSION"},
                                              {"displayName", "displayName"},
                                              {"category", "category.name", "CATEGORY"},
                                              {"registrant", "registrant.kind"},
                                              {"status", "status", "STATUS"},
                                              {"components", "components_count", "COMPONENTS", true},
                                              {"relationships", "relationships_count", "RELATIONSHIPS", true},
                                              {0}},
    [MP_KIND_COMPONENT] = (const struct column[]){{"id", "id", "ID"},
                                                  {"kind", "component.kind", "KIND"},
                                                  {"displayName", "displayName"},
                                                  {"apiVersion", "component.version", "API VERSION"},
                                                  {"model", "model.name", "MODEL"},
                                                  {"modelVersion", "model.model.version", "VERSION"},
                                                  {0}},
    [MP_KIND_RELATIONSHIP] = (const struct column[]){{"id", "id", "ID"},
                                                     {"kind", "kind", "KIND"},
                                                     {"type", "type", "TYPE"},
                                                     {"subType", "subType", "SUBTYPE"},
                                                     {"schemaVersion", "schemaVersion"},
                                                     {"model", "model.name", "MODEL"},
                                                     {"modelVersion", "model.model.version", "VERSION"},
                                                     {0}},
};

/* The kinds on one side of a relationship's first selector set, which is what tells equal triples apart. */
static struct mp_node *selected_kinds(struct mp_arena *arena, const struct mp_items *items) {
    struct mp_node *kinds = mp_node_new(arena, MP_ARRAY);
    for (size_t i = 0; i < items->count; i++)
        mp_node_append(kinds, mp_node_new_string(arena, mp_item_kind(&items->items[i])));
    return kinds;
}

struct mp_node *mp_cli_row_report(struct mp_cli *cli, enum mp_kind kind, const struct mp_node *row) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *report = mp_node_new(arena, MP_OBJECT);
    for (const struct column *column = columns_of[kind]; column->key; column++)
        if (column->is_count)
            mp_node_set_integer(arena, report, column->key, mp_node_integer(mp_reply_get(row, column->path), 0));
        else
            mp_node_set_string(arena, report, column->key, mp_node_string(row, column->path));
    if (kind == MP_KIND_RELATIONSHIP) {
        const struct mp_relationship *relationship = mp_relationship_read(arena, row);
        struct mp_selector_set set =
            relationship->sets.count ? relationship->sets.items[0] : (struct mp_selector_set){0};
        mp_node_add(arena, report, "from", selected_kinds(arena, &set.from));
        mp_node_add(arena, report, "to", selected_kinds(arena, &set.to));
    }
    return report;
}

static struct mp_node *add_reports(struct mp_cli *cli, const char *key, enum mp_kind kind, const struct mp_node *rows) {
    struct mp_node *reports = mp_node_ensure(&cli->arena, cli->result, key, MP_ARRAY);
    MP_FOR_EACH (row, rows)
        mp_node_append(reports, mp_cli_row_report(cli, kind, row));
    return reports;
}

static const char *first_and_more(struct mp_arena *arena, const struct mp_node *list) {
    const char *first = mp_node_text(mp_node_first(list), "");
    return mp_node_count(list) > 1 ? mp_arena_printf(arena, "%s +%zu", first, mp_node_count(list) - 1) : first;
}

/* Adds the cells of one report, or with NULL the headings. */
static void add_cells(struct mp_arena *arena, struct mp_strings *cells, enum mp_kind kind,
                      const struct mp_node *report) {
    for (const struct column *column = columns_of[kind]; column->key; column++)
        if (column->heading)
            MP_PUSH(arena, cells, report ? mp_node_string(report, column->key) : column->heading);
    if (kind == MP_KIND_RELATIONSHIP) {
        MP_PUSH(arena, cells, report ? first_and_more(arena, mp_node_get(report, "from")) : "FROM");
        MP_PUSH(arena, cells, report ? first_and_more(arena, mp_node_get(report, "to")) : "TO");
    }
}

static void show_page(struct mp_cli *cli, enum mp_kind kind, const struct mp_node *reports, size_t total,
                      struct mp_browse_page page) {
    struct mp_strings cells = {0};
    add_cells(&cli->arena, &cells, kind, NULL);
    size_t columns = cells.count, pages = page.size ? (total + page.size - 1) / page.size : 1;
    MP_FOR_EACH (report, reports)
        add_cells(&cli->arena, &cells, kind, report);
    if (cells.count > columns)
        mp_cli_table(cli, &cells, columns);
    const char *noun = total == 1 ? mp_kind_name(kind) : mp_kind_plural(kind);
    if (total == 0)
        mp_cli_line(cli, "No %s found.", noun);
    else if (page.number >= pages)
        mp_cli_line(cli, "%zu %s; the last page is %zu.", total, noun, pages);
    else if (pages > 1)
        mp_cli_line(cli, "%zu %s; page %zu of %zu (see --page and --pagesize).", total, noun, page.number + 1, pages);
    else
        mp_cli_line(cli, "%zu %s.", total, noun);
}

static int read_positive(size_t *out, const struct mp_cli *cli, const char *name, struct mp_error *err) {
    const char *text = mp_cli_value(cli, name);
    if (mp_text_to_size(out, text) && *out > 0 && *out <= INT32_MAX)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "--%s takes a number from 1 to %d, not \"%s\"", name, INT32_MAX, text);
    return mp_error_help(err, "pages count from 1; --pagesize all shows every row");
}

int mp_cli_list(struct mp_cli *cli, enum mp_kind kind, const struct mp_browse_filter *filter, struct mp_error *err) {
    struct mp_browse_page page = {0};
    struct mp_client *client = NULL;
    struct mp_rows listing;
    bool only_count = mp_cli_given(cli, "count");
    bool all_rows = mp_text_equal(mp_cli_value(cli, "pagesize"), "all");
    if (read_positive(&page.number, cli, "page", err) < 0 ||
        (!all_rows && read_positive(&page.size, cli, "pagesize", err) < 0) || mp_cli_connect(&client, cli, err) < 0)
        return -1;
    page.number--;
    int rc =
        mp_browse(&listing, &cli->arena, client, kind, filter, only_count ? (struct mp_browse_page){0, 1} : page, err);
    mp_client_free(client);
    if (rc < 0)
        return -1;
    mp_cli_count(cli, mp_kind_plural(kind), listing.total);
    if (only_count) {
        mp_cli_line(cli, "Total number of %s: %zu", mp_kind_plural(kind), listing.total);
        return 0;
    }
    mp_node_set_integer(&cli->arena, cli->result, "page", (long long)page.number + 1);
    mp_node_set_integer(&cli->arena, cli->result, "pageSize", (long long)(page.size ? page.size : listing.total));
    show_page(cli, kind, add_reports(cli, mp_kind_plural(kind), kind, listing.rows), listing.total, page);
    return 0;
}

void mp_cli_name_or_id(struct mp_browse_filter *filter, const char **name, const char *argument) {
    if (mp_uuid_is_valid(argument))
        filter->id = argument;
    else
        *name = argument;
}

static const char *row_text(struct mp_arena *arena, enum mp_kind kind, const struct mp_node *report,
                            const char *separator) {
    struct mp_strings cells = {0};
    add_cells(arena, &cells, kind, report);
    return mp_text_join(arena, &cells, separator);
}

/* On stderr, since stdout may be going to the file that the definition was meant for. */
static void show_candidates(struct mp_cli *cli, enum mp_kind kind, const struct mp_node *rows) {
    const struct mp_node *reports = add_reports(cli, "candidates", kind, rows);
    if (!mp_cli_for_people(cli) || mp_node_count(reports) == 0)
        return;
    mp_cli_say(cli, "Candidates (%s):", row_text(&cli->arena, kind, NULL, ", "));
    MP_FOR_EACH (report, reports)
        if (report->index < MAX_SHOWN_CANDIDATES)
            mp_cli_say(cli, "  %s", row_text(&cli->arena, kind, report, "  "));
    if (reports->count > MAX_SHOWN_CANDIDATES)
        mp_cli_say(cli, "  and %zu more, which --format json lists", mp_node_count(reports) - MAX_SHOWN_CANDIDATES);
}

/* Such as " with --version v1", for the flags that were given to narrow the choice. */
static const char *narrowed_by(struct mp_cli *cli) {
    static const char *const flags[] = {"model", "version", "api-version", "kind", "type", "subtype"};
    struct mp_buffer text = {0};
    for (size_t i = 0; i < MP_COUNT(flags); i++)
        if (mp_cli_has(cli, flags[i]))
            mp_buffer_printf(&text, "%s --%s %s", text.len ? "" : " with", flags[i], mp_cli_value(cli, flags[i]));
    return mp_buffer_finish(&text, &cli->arena);
}

static int refuse_none(struct mp_cli *cli, struct mp_client *client, enum mp_kind kind, const char *name,
                       struct mp_error *err) {
    struct mp_rows similar = {0};
    struct mp_browse_page first = {0, MAX_SUGGESTIONS};
    if (name &&
        mp_browse(&similar, &cli->arena, client, kind, &(struct mp_browse_filter){.text = name}, first, err) < 0)
        return -1;
    show_candidates(cli, kind, similar.rows);
    mp_error_format(err, MP_ERR_INVALID, "no %s on %s matches \"%s\"%s", mp_kind_name(kind), mp_client_url(client),
                    cli->args.items[0], narrowed_by(cli));
    if (similar.total > 0)
        return mp_error_help(err, "names and versions must be exact; the candidates are the nearest");
    return mp_error_help(err, "see `meshpack %s list`", mp_kind_name(kind));
}

int mp_cli_pick(struct mp_node **out, struct mp_cli *cli, struct mp_client *client, enum mp_kind kind,
                const struct mp_browse_filter *filter, struct mp_error *err) {
    struct mp_rows found;
    if (mp_browse(&found, &cli->arena, client, kind, filter, (struct mp_browse_page){0}, err) < 0)
        return -1;
    *out = mp_node_first(found.rows);
    if (found.total == 0)
        return refuse_none(cli, client, kind, filter->name, err);
    if (found.total == 1)
        return 0;
    static const char *const narrowing[] = {[MP_KIND_MODEL] = "--version",
                                            [MP_KIND_COMPONENT] = "--model, --version or --api-version",
                                            [MP_KIND_RELATIONSHIP] = "--kind, --type, --subtype or --version"};
    show_candidates(cli, kind, found.rows);
    mp_error_format(err, MP_ERR_INVALID, "\"%s\" matches %zu %s", cli->args.items[0], found.total,
                    mp_kind_plural(kind));
    return mp_error_help(err, "give the id of one of the candidates, or narrow the choice with %s", narrowing[kind]);
}

/* The names that mesheryctl gives. */
static const char *saved_name(struct mp_arena *arena, enum mp_kind kind, const struct mp_node *definition) {
    char *name =
        kind == MP_KIND_RELATIONSHIP
            ? mp_arena_printf(arena, "%s_%.8s", mp_node_string(definition, "model.name"),
                              mp_node_string(definition, "id"))
            : mp_arena_strdup(arena, mp_node_string(definition, kind == MP_KIND_MODEL ? "name" : "displayName"));
    name = mp_text_replace(arena, name, ' ', "_");
    return mp_arena_printf(arena, "%s_%s", mp_kind_name(kind), mp_export_file_name(arena, name));
}

static int save(struct mp_cli *cli, enum mp_kind kind, const struct mp_node *definition, enum mp_syntax syntax,
                struct mp_error *err) {
    const char *home = getenv("HOME");
    if (!home || !*home) {
        mp_error_format(err, MP_ERR_USAGE, "--save writes into ~/.meshery, and HOME is not set");
        return mp_error_help(err, "set HOME, or redirect the output to a file");
    }
    const char *path = mp_arena_printf(&cli->arena, "%s/.meshery/%s.%s", home,
                                       saved_name(&cli->arena, kind, definition), mp_syntax_extension(syntax));
    if (mp_doc_save(path, definition, syntax, err) < 0)
        return -1;
    mp_node_set_string(&cli->arena, cli->result, "file", path);
    mp_cli_say(cli, "Saved %s", path);
    return 0;
}

int mp_cli_view(struct mp_cli *cli, enum mp_kind kind, const struct mp_browse_filter *filter, struct mp_error *err) {
    struct mp_client *client = NULL;
    struct mp_node *row = NULL, *definition = NULL;
    enum mp_syntax syntax = mp_cli_syntax(cli, "output-format");
    if (mp_cli_connect(&client, cli, err) < 0)
        return -1;
    int rc = mp_cli_pick(&row, cli, client, kind, filter, err);
    if (rc == 0)
        rc = mp_browse_definition(&definition, &cli->arena, client, kind, row, err);
    mp_client_free(client);
    if (rc < 0 || (mp_cli_given(cli, "save") && save(cli, kind, definition, syntax, err) < 0))
        return -1;
    struct mp_buffer text = {0};
    mp_doc_write(&text, definition, syntax);
    mp_cli_write(cli, text.data, text.len);
    mp_buffer_free(&text);
    mp_node_add(&cli->arena, cli->result, mp_kind_name(kind), definition);
    return 0;
}
