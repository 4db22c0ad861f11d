// SPDX-License-Identifier: Apache-2.0
#include "base/text.h"
#include "checks.h"
#include "model/views.h"
#include "oci/extract.h"

enum { MAX_COLUMNS = 5 };

/* One fact, for people and for the report. An empty one is left out. */
static void tell(struct mp_cli *cli, const char *label, const char *key, const char *value) {
    if (!value || !*value)
        return;
    mp_node_set_string(&cli->arena, cli->result, key, value);
    mp_cli_line(cli, "%-20s%s", label, value);
}

static struct mp_node *tell_blob(struct mp_cli *cli, const char *label, const struct mp_blob *blob) {
    struct mp_node *node = mp_node_new(&cli->arena, MP_OBJECT);
    mp_node_set_string(&cli->arena, node, "mediaType", blob->media_type);
    mp_node_set_string(&cli->arena, node, "digest", blob->digest.text);
    mp_node_set_integer(&cli->arena, node, "size", (long long)blob->size);
    mp_cli_line(cli, "%-20s%s (%s)", label, blob->digest.text, mp_text_size(&cli->arena, blob->size));
    return node;
}

static void tell_image(struct mp_cli *cli, const struct mp_image *image) {
    struct mp_arena *arena = &cli->arena;
    tell(cli, "Tag:", "tag", image->tag);
    mp_node_set_string(arena, cli->result, "digest", image->manifest.digest.text);
    mp_node_set(arena, cli->result, "manifest", tell_blob(cli, "Manifest:", &image->manifest));
    mp_node_set(arena, cli->result, "config", tell_blob(cli, "Config:", &image->config));
    struct mp_node *layers = mp_node_ensure(arena, cli->result, "layers", MP_ARRAY);
    for (size_t i = 0; i < image->layers.count; i++)
        mp_node_append(layers, tell_blob(cli, "Layer:", &image->layers.items[i]));
}

static void tell_size(struct mp_cli *cli, const char *label, const char *key, size_t size) {
    mp_node_set_integer(&cli->arena, cli->result, key, (long long)size);
    mp_cli_line(cli, "%-20s%s", label, mp_text_size(&cli->arena, size));
}

static void tell_source(struct mp_cli *cli, const struct mp_source *source) {
    const struct mp_archive *archive = &source->archive;
    tell(cli, "Source:", "source", source->display);
    tell(cli, "Reference:", "reference", source->pinned);
    tell(cli, "Form:", "form", archive->form ? mp_archive_form_name(archive->form) : "files");
    if (!archive->form)
        return;
    if (archive->outer != archive->form)
        tell(cli, "Wrapped in:", "wrappedIn", mp_archive_form_name(archive->outer));
    if (source->size)
        tell_size(cli, "Size:", "size", source->size);
    size_t unpacked = 0;
    for (size_t i = 0; i < archive->entries.count; i++)
        unpacked += archive->entries.items[i].size;
    tell_size(cli, "Unpacked:", "unpackedSize", unpacked);
    if (archive->image)
        tell_image(cli, archive->image);
    const char *proof = archive->image ? "every digest matches" : "every checksum matches";
    tell(cli, "Integrity:", "integrity",
         archive->form == MP_ARCHIVE_TAR ? "a plain tar has no checksum of its content" : proof);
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

static void show_table(struct mp_cli *cli, const struct table *table) {
    mp_cli_line(cli, "%s", "");
    mp_cli_table(cli, &table->cells, table->columns);
}

static void tell_definitions(struct mp_cli *cli, const struct mp_package *package) {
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

static int tell_model(struct mp_cli *cli, const struct mp_source *source, struct mp_error *err) {
    struct mp_package *package;
    if (mp_catalog_load(&package, source->catalog, 0, err) < 0)
        return -1;
    const struct mp_node *model = package->model ? package->model->root : NULL;
    tell(cli, "Name:", "name", package->name);
    tell(cli, "Version:", "version", package->version);
    tell(cli, "Definition version:", "definitionVersion", mp_node_string(model, "version"));
    tell(cli, "Schema version:", "schemaVersion", mp_node_string(model, "schemaVersion"));
    tell(cli, "Registrant:", "registrant", mp_node_string(model, "registrant.kind"));
    tell_source(cli, source);
    mp_cli_count_package(cli, package);
    tell_definitions(cli, package);
    mp_cli_line(cli, "%zu component%s, %zu relationship%s.", package->components.count,
                mp_plural(package->components.count), package->relationships.count,
                mp_plural(package->relationships.count));
    int rc = mp_source_check_readable(package, err);
    mp_package_free(package);
    return rc;
}

static int tell_catalog(struct mp_cli *cli, const struct mp_source *source, struct mp_error *err) {
    static const char *const keys[MAX_COLUMNS] = {"name", "version", "source"};
    tell_source(cli, source);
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
    if (rc == 0)
        rc = mp_catalog_count(source.catalog) == 1 ? tell_model(cli, &source, err) : tell_catalog(cli, &source, err);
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
