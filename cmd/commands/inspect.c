// SPDX-License-Identifier: Apache-2.0
/* `meshpack inspect`: shows a source's model, archive form, digests and definitions. */
#include "base/text.h"
#include "model/views.h"
#include "oci/extract.h"
#include "shared/checks.h"

enum { MAX_COLUMNS = 5 };

/* One fact, for people and for the report. An empty one is left out. */
static void show_fact(struct mp_cli *cli, const char *label, const char *key, const char *value) {
    if (!value || !*value)
        return;
    mp_node_set_string(&cli->arena, cli->result, key, value);
    mp_cli_line(cli, "%-20s%s", label, value);
}

static struct mp_node *show_blob(struct mp_cli *cli, const char *label, const struct mp_blob *blob) {
    struct mp_node *node = mp_node_new(&cli->arena, MP_OBJECT);
    mp_node_set_string(&cli->arena, node, "mediaType", blob->media_type);
    mp_node_set_string(&cli->arena, node, "digest", blob->digest.text);
    mp_node_set_integer(&cli->arena, node, "size", (long long)blob->size);
    mp_cli_line(cli, "%-20s%s (%s)", label, blob->digest.text, mp_text_size(&cli->arena, blob->size));
    return node;
}

static void show_image(struct mp_cli *cli, const struct mp_image *image) {
    struct mp_arena *arena = &cli->arena;
    show_fact(cli, "Tag:", "tag", image->tag);
    mp_node_set_string(arena, cli->result, "digest", image->manifest.digest.text);
    mp_node_set(arena, cli->result, "manifest", show_blob(cli, "Manifest:", &image->manifest));
    mp_node_set(arena, cli->result, "config", show_blob(cli, "Config:", &image->config));
    struct mp_node *layers = mp_node_ensure(arena, cli->result, "layers", MP_ARRAY);
    for (size_t i = 0; i < image->layers.count; i++)
        mp_node_append(layers, show_blob(cli, "Layer:", &image->layers.items[i]));
}

static void show_size(struct mp_cli *cli, const char *label, const char *key, size_t size) {
    mp_node_set_integer(&cli->arena, cli->result, key, (long long)size);
    mp_cli_line(cli, "%-20s%s", label, mp_text_size(&cli->arena, size));
}

static void show_source(struct mp_cli *cli, const struct mp_source *source) {
    const struct mp_archive *archive = &source->archive;
    show_fact(cli, "Source:", "source", source->display);
    show_fact(cli, "Reference:", "reference", source->pinned);
    show_fact(cli, "Form:", "form", archive->form ? mp_archive_form_name(archive->form) : "files");
    if (!archive->form)
        return;
    if (archive->outer != archive->form)
        show_fact(cli, "Wrapped in:", "wrappedIn", mp_archive_form_name(archive->outer));
    if (source->size)
        show_size(cli, "Size:", "size", source->size);
    size_t unpacked = 0;
    for (size_t i = 0; i < archive->entries.count; i++)
        unpacked += archive->entries.items[i].size;
    show_size(cli, "Unpacked:", "unpackedSize", unpacked);
    if (archive->image)
        show_image(cli, archive->image);
    const char *checked = archive->image ? "every digest matches" : "every checksum matches";
    show_fact(cli, "Integrity:", "integrity",
              archive->form == MP_ARCHIVE_TAR ? "a plain tar has no checksum of its content" : checked);
}

/* Rows that go both into a table and, under `keys`, into a list of the report. */
struct table {
    const char *const *keys;
    size_t columns;
    struct mp_strings cells;
    struct mp_node *rows;
};

static struct mp_node *add_row(struct mp_cli *cli, struct table *table, const char *const values[MAX_COLUMNS]) {
    struct mp_node *row = mp_node_append(table->rows, mp_node_new(&cli->arena, MP_OBJECT));
    for (size_t i = 0; i < table->columns && i < MAX_COLUMNS; i++) {
        mp_node_set_string(&cli->arena, row, table->keys[i], values[i]);
        MP_PUSH(&cli->arena, &table->cells, mp_arena_strdup(&cli->arena, values[i]));
    }
    return row;
}

static struct table start_table(struct mp_cli *cli, const char *list, const char *headings, const char *const *keys) {
    struct mp_strings cells = mp_text_split(&cli->arena, headings, ' ');
    return (struct table){keys, cells.count, cells, mp_node_ensure(&cli->arena, cli->result, list, MP_ARRAY)};
}

static void show_table(struct mp_cli *cli, struct table *table) {
    mp_cli_sort_table(&table->cells, table->columns);
    mp_cli_line(cli, "%s", "");
    mp_cli_table(cli, &table->cells, table->columns);
}

static void show_definitions(struct mp_cli *cli, const struct mp_package *package) {
    static const char *const keys[MAX_COLUMNS] = {"type", "name", "apiVersion", "status", "file"};
    struct table table = start_table(cli, "definitions", "TYPE NAME API-VERSION STATUS FILE", keys);
    for (size_t i = 0; i < package->definitions.count; i++) {
        const struct mp_definition *definition = package->definitions.items[i];
        const char *api_version =
            definition->kind == MP_KIND_COMPONENT ? mp_component_view(definition->root).api_version : "";
        struct mp_node *row = add_row(
            cli, &table,
            (const char *const[MAX_COLUMNS]){mp_kind_name(definition->kind), definition->name, api_version,
                                             mp_node_string(definition->root, "status"), definition->file->path});
        mp_node_set_string(&cli->arena, row, "schemaVersion", mp_node_string(definition->root, "schemaVersion"));
        mp_node_set_integer(&cli->arena, row, "size", (long long)definition->file->size);
    }
    show_table(cli, &table);
}

static int show_model(struct mp_cli *cli, const struct mp_source *source, struct mp_error *err) {
    struct mp_package *package;
    if (mp_catalog_load(&package, source->catalog, 0, err) < 0)
        return -1;
    const struct mp_node *model = package->model ? package->model->root : NULL;
    show_fact(cli, "Name:", "name", package->name);
    show_fact(cli, "Version:", "version", package->version);
    show_fact(cli, "Definition version:", "definitionVersion", mp_node_string(model, "version"));
    show_fact(cli, "Schema version:", "schemaVersion", mp_node_string(model, "schemaVersion"));
    show_fact(cli, "Registrant:", "registrant", mp_node_string(model, "registrant.kind"));
    show_source(cli, source);
    mp_cli_count_package(cli, package);
    show_definitions(cli, package);
    mp_cli_line(cli, "%zu component%s, %zu relationship%s.", package->components.count,
                mp_plural(package->components.count), package->relationships.count,
                mp_plural(package->relationships.count));
    int rc = mp_source_check_readable(package, err);
    mp_package_free(package);
    return rc;
}

static int show_catalog(struct mp_cli *cli, const struct mp_source *source, struct mp_error *err) {
    static const char *const keys[MAX_COLUMNS] = {"name", "version", "source"};
    show_source(cli, source);
    struct table table = start_table(cli, "models", "NAME VERSION SOURCE", keys);
    for (size_t i = 0; i < mp_catalog_count(source->catalog); i++) {
        struct mp_package *package;
        if (mp_catalog_peek(&package, source->catalog, i, err) < 0)
            return -1;
        add_row(
            cli, &table,
            (const char *const[MAX_COLUMNS]){package->name, package->version, mp_catalog_display(source->catalog, i)});
        mp_package_free(package);
    }
    mp_cli_count(cli, "models", mp_catalog_count(source->catalog));
    show_table(cli, &table);
    return 0;
}

static int extract(struct mp_cli *cli, const struct mp_source *source, const char *folder, struct mp_error *err) {
    size_t count = source->archive.entries.count;
    if (!source->archive.form)
        return mp_error_set(err, MP_ERR_USAGE, "%s is no archive, so there is nothing to extract", source->display);
    if (mp_entries_extract(source->archive.entries, folder, err) < 0)
        return -1;
    mp_node_set_string(&cli->arena, cli->result, "folder", folder);
    mp_cli_say(cli, "Extracted %zu file%s to %s", count, mp_plural(count), folder);
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    const char *folder = mp_cli_value(cli, "extract");
    struct mp_source_options options;
    struct mp_source source;
    if (mp_cli_source_options(&options, cli, err) < 0 || mp_source_read(&source, cli->args.items[0], &options, err) < 0)
        return -1;
    /* First, so that a model with a broken file can be unpacked to mend it. */
    int rc = folder ? extract(cli, &source, folder, err) : 0;
    if (rc == 0 && mp_catalog_count(source.catalog) == 1)
        rc = show_model(cli, &source, err);
    else if (rc == 0)
        rc = show_catalog(cli, &source, err);
    mp_catalog_free(source.catalog);
    return rc;
}

static const struct mp_option options[] = {
    {.name = "extract",
     .value = "DIR",
     .help = "Also unpack the archive's files into this folder, overwriting nothing"},
    {0},
};

const struct mp_command mp_command_inspect = {
    .name = "inspect",
    .group = MP_GROUP_RELEASE,
    .summary = "Show what a source holds, and check its digests",
    .usage = "SOURCE",
    .description = "Prints the model's name and versions, the archive's form, digests and sizes, and a table of the "
                   "definitions. It exits 1 on a damaged archive or an unreadable file; `validate` judges the rest.",
    .examples = {{"inspect demo-v0-1-0.tar", "Look into an archive"},
                 {"inspect export.tar --extract demo", "Turn a server's export into a folder"}},
    .options = {options, mp_source_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
