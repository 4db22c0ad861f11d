// SPDX-License-Identifier: Apache-2.0
/* `meshpack crd`: writes CRDs from JSON Schemas or from components. */
#include "base/fs.h"
#include "base/limits.h"
#include "base/outfile.h"
#include "base/text.h"
#include "crd/write.h"
#include "doc/write.h"
#include "model/changes.h"
#include "model/views.h"
#include "shared/checks.h"

#include <string.h>
#include <sys/stat.h>

static const struct mp_option options[] = {
    {.name = "group", .value = "GROUP", .help = "The API group; with a SOURCE it replaces each component's"},
    {.name = "kind", .value = "KIND", .help = "The kind; with a SOURCE, write only this one"},
    {.name = "version",
     .value = "V",
     .help = "The version of each SCHEMA in turn, or several for one; v1 without it",
     .repeats = true},
    {.name = "storage", .value = "V", .help = "The stored version (default: the one of highest priority)"},
    {.name = "plural", .value = "NAME", .help = "The plural, where the English one is wrong"},
    {.name = "scope",
     .value = "SCOPE",
     .help = "Replaces a component's own; a SCHEMA is Namespaced without it",
     "Namespaced|Cluster"},
    {.name = "root",
     .value = "WHAT",
     .help = "Whether the schema describes the spec or the whole resource",
     "auto|spec|resource",
     "auto"},
    {.name = "api-approved", .value = "URL", .help = "The approval that a group under k8s.io needs, or \"unapproved\""},
    {.name = "output",
     .value = "PATH",
     .help = "Write to a file (JSON if it ends in .json), or a file for each CRD into a folder"},
    {.name = "strict", .help = "Fail, writing nothing, if a schema had to be loosened"},
    {0},
};

/* What the CRDs borrow from. */
struct inputs {
    MP_VEC(struct mp_doc *) schemas;
    struct mp_package *package;
};

/* Whether `path` may be a schema. A pipe cannot be read twice, so it counts if the command has the flags that a schema
 * needs. */
static bool is_document(const struct mp_cli *cli, const char *path) {
    struct stat status;
    if (mp_text_equal(path, "-") || mp_path_names_document(path))
        return !mp_fs_is_folder(path);
    if (stat(path, &status) < 0 || S_ISDIR(status.st_mode))
        return false;
    if (!S_ISREG(status.st_mode))
        return mp_cli_given(cli, "group") && mp_cli_given(cli, "kind");
    struct mp_buffer bytes = {0};
    struct mp_error ignored;
    bool is_text = mp_fs_read(&bytes, path, MP_LIMIT_FILE_BYTES, &ignored) == 0 &&
                   mp_archive_sniff(mp_buffer_text(&bytes), bytes.len) == MP_ARCHIVE_NONE &&
                   !memchr(mp_buffer_text(&bytes), '\0', bytes.len);
    mp_buffer_free(&bytes);
    return is_text;
}

/* Loads nothing if the argument is a SOURCE, which a file of definitions is too. */
static int load_schemas(struct inputs *inputs, struct mp_cli *cli, struct mp_error *err) {
    if (cli->args.count == 1 && !is_document(cli, cli->args.items[0]))
        return 0;
    for (size_t i = 0; i < cli->args.count; i++) {
        struct mp_doc *doc = NULL;
        if (mp_doc_load(&doc, cli->args.items[i], err) < 0)
            return -1;
        if (doc->roots.count && mp_node_get(doc->roots.items[0], "schemaVersion")) {
            mp_doc_free(doc);
            if (cli->args.count == 1 && mp_path_names_document(cli->args.items[0]))
                return 0;
            mp_error_format(err, MP_ERR_USAGE, "%s is a Meshery definition, not a JSON Schema", cli->args.items[i]);
            return mp_error_help(err, "name its file or its model as the only argument");
        }
        MP_PUSH(&cli->arena, &inputs->schemas, doc);
    }
    return 0;
}

static int add_schemas(struct mp_crd_writer *writer, const struct inputs *inputs, struct mp_cli *cli,
                       struct mp_error *err) {
    struct mp_strings versions = mp_cli_values(cli, "version");
    size_t files = inputs->schemas.count;
    if (versions.count == 0)
        MP_PUSH(&cli->arena, &versions, "v1");
    if (!writer->options.group || !writer->options.kind) {
        mp_error_format(err, MP_ERR_USAGE, "a CRD from a JSON Schema needs --group and --kind");
        return mp_error_help(err, "add them, as in --group example.com --kind Widget");
    }
    if (files > 1 && versions.count != files) {
        mp_error_format(err, MP_ERR_USAGE, "%zu schemas need %zu versions", files, files);
        return mp_error_help(err, "give --version once for each, in the same order");
    }
    for (size_t i = 0; i < versions.count; i++) {
        const char *path = cli->args.items[i % files];
        mp_crd_add_schema(writer, mp_text_equal(path, "-") ? "<stdin>" : path, inputs->schemas.items[i % files],
                          versions.items[i]);
    }
    return 0;
}

static int add_components(struct mp_crd_writer *writer, struct inputs *inputs, struct mp_cli *cli,
                          struct mp_error *err) {
    const char *source = cli->args.items[0], *kind = writer->options.kind;
    if (mp_cli_given(cli, "version")) {
        mp_error_format(err, MP_ERR_USAGE, "--version is for a JSON Schema, and %s is a model", source);
        return mp_error_help(err, "leave it out: each component names its own version");
    }
    if (mp_cli_load(&inputs->package, cli, source, err) < 0 || mp_package_check_readable(inputs->package, err) < 0)
        return -1;
    struct mp_nearest nearest = {.word = kind ? kind : ""};
    size_t added = 0, skipped = 0;
    for (size_t i = 0; i < inputs->package->components.count; i++) {
        const struct mp_definition *component = inputs->package->components.items[i];
        const char *own_kind = mp_component_view(component->packed).kind;
        if (kind && !mp_text_equal(kind, own_kind))
            mp_nearest_offer(&nearest, own_kind);
        else if (mp_crd_add_component(writer, component))
            added++;
        else
            skipped++;
    }
    mp_cli_count(cli, "skipped", skipped);
    if (added)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s has no component %s%swith a schema", source, kind ? kind : "",
                    kind ? " " : "");
    if (nearest.best)
        return mp_error_help(err, "did you mean --kind %s?", nearest.best);
    return mp_error_help(err, "add one with `meshpack component new DIR KIND --schema FILE`");
}

/* A new folder appears whole; in one that exists, each file is replaced. */
static int write_folder(struct mp_cli *cli, const char *folder, const struct mp_node *crds, struct mp_error *err) {
    struct mp_changes files = {.new_folder = folder};
    bool exists = mp_fs_is_folder(folder);
    MP_FOR_EACH (crd, crds) {
        const char *name = mp_arena_printf(&cli->arena, "%s.yaml", mp_node_string(crd, "metadata.name"));
        if (!exists)
            MP_PUSH(&cli->arena, &files, mp_change_of_trees(&cli->arena, name, NULL, &crd, 1, MP_YAML));
        else if (mp_doc_save(mp_path_join(&cli->arena, folder, name), crd, MP_YAML, err) < 0)
            return -1;
    }
    return exists ? 0 : mp_changes_apply(files, err);
}

static int write_stream(struct mp_cli *cli, const char *path, const struct mp_node *crds, struct mp_error *err) {
    struct mp_buffer text = {0};
    MP_FOR_EACH (crd, crds) {
        mp_buffer_puts(&text, "---\n");
        mp_doc_write(&text, crd, MP_YAML);
    }
    int rc = 0;
    if (path)
        rc = mp_outfile_write(path, text.data, text.len, err);
    else
        mp_cli_write(cli, text.data, text.len);
    mp_buffer_free(&text);
    return rc;
}

/* JSON has no streams, so several CRDs make a List. */
static int write_json(struct mp_cli *cli, const char *path, const struct mp_node *crds, struct mp_error *err) {
    struct mp_node *list = mp_node_new(&cli->arena, MP_OBJECT);
    mp_node_set_string(&cli->arena, list, "apiVersion", "v1");
    mp_node_set_string(&cli->arena, list, "kind", "List");
    mp_node_add(&cli->arena, list, "items", mp_node_borrow(&cli->arena, crds));
    return mp_doc_save(path, crds->count == 1 ? crds->first : list, MP_JSON, err);
}

static int write_crds(struct mp_cli *cli, const struct mp_node *crds, struct mp_error *err) {
    const char *output = mp_text_equal(mp_cli_value(cli, "output"), "-") ? NULL : mp_cli_value(cli, "output");
    mp_cli_count(cli, "crds", crds->count);
    if (!mp_cli_for_people(cli) && !output) {
        mp_node_set(&cli->arena, cli->result, "crds", mp_node_copy(&cli->arena, crds));
        return 0;
    }
    if (!output)
        return write_stream(cli, NULL, crds, err);
    int rc;
    if (mp_fs_is_folder(output) || mp_text_ends_with(output, "/"))
        rc = write_folder(cli, output, crds, err);
    else if (mp_text_ends_with_nocase(output, ".json"))
        rc = write_json(cli, output, crds, err);
    else
        rc = write_stream(cli, output, crds, err);
    if (rc < 0)
        return -1;
    mp_node_set_string(&cli->arena, cli->result, "output", output);
    mp_cli_line(cli, "Wrote %u CRD%s to %s.", crds->count, mp_plural(crds->count), output);
    return 0;
}

static struct mp_crd_options options_of(const struct mp_cli *cli) {
    enum mp_schema_root root = MP_ROOT_AUTO;
    if (mp_text_equal(mp_cli_value(cli, "root"), "spec"))
        root = MP_ROOT_SPEC;
    else if (mp_text_equal(mp_cli_value(cli, "root"), "resource"))
        root = MP_ROOT_RESOURCE;
    return (struct mp_crd_options){
        .group = mp_cli_value(cli, "group"),
        .kind = mp_cli_value(cli, "kind"),
        .plural = mp_cli_value(cli, "plural"),
        .scope = mp_cli_value(cli, "scope"),
        .approval = mp_cli_value(cli, "api-approved"),
        .storage = mp_cli_value(cli, "storage"),
        .root = root,
    };
}

static int convert(struct mp_crd_writer *writer, struct inputs *inputs, struct mp_cli *cli, struct mp_error *err) {
    if (mp_crd_options_check(&writer->options, err) < 0 || load_schemas(inputs, cli, err) < 0)
        return -1;
    if (inputs->schemas.count && add_schemas(writer, inputs, cli, err) < 0)
        return -1;
    if (!inputs->schemas.count && add_components(writer, inputs, cli, err) < 0)
        return -1;
    const struct mp_node *crds = mp_crd_finish(writer);
    mp_findings_sort(&cli->findings);
    return mp_cli_fails(cli, &cli->findings) ? 0 : write_crds(cli, crds, err);
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_crd_writer writer = {.options = options_of(cli), .findings = &cli->findings};
    struct inputs inputs = {0};
    int rc = convert(&writer, &inputs, cli, err);
    mp_crd_writer_free(&writer);
    for (size_t i = 0; i < inputs.schemas.count; i++)
        mp_doc_free(inputs.schemas.items[i]);
    mp_package_free(inputs.package);
    return rc;
}

const struct mp_command mp_command_crd = {
    .name = "crd",
    .group = MP_GROUP_AUTHOR,
    .summary = "Write CRDs from a JSON Schema or from a model's components",
    .usage = "SCHEMA... | SOURCE",
    .description = "Keeps as much validation as Kubernetes allows, and reports each loosening on stderr.",
    .examples = {{"crd widget.json --group example.com --kind Widget", "From a JSON Schema, as YAML on stdout"},
                 {"crd demo/v0.1.0 --output crds/", "A file for each component of a model"}},
    .options = {options, mp_source_options},
    .min_args = 1,
    .max_args = MP_ANY_NUMBER,
    .run = run,
};
