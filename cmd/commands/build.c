// SPDX-License-Identifier: Apache-2.0
/* `meshpack build` validates models and writes their archives. */
#include "base/fs.h"
#include "base/map.h"
#include "base/outfile.h"
#include "base/text.h"
#include "shared/changed.h"
#include "shared/checks.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct mp_option options[] = {
    {.name = "path", .letter = 'p', .value = "DIR", .help = "The folder that holds NAME", .fallback = "."},
    {.name = "output", .value = "FILE", .help = "The archive to write, or a folder for it"},
    {.name = "all", .help = "Pack every model of a catalog"},
    {.name = "compression", .value = "LEVEL", .help = "Speed or size", .choices = "fast|best", .fallback = "fast"},
    {0},
};

/* What is left of one model once it is packed, so that its package can be freed at once. */
struct packed {
    struct mp_arena arena;
    const char *display, *name, *version;
    bool is_folder, is_lone_file;
    size_t components, relationships;
    struct mp_buffer archive; /* until it is written */
    size_t size;
    struct mp_digest digest;
    const char *path; /* once it is written */
};

struct build {
    struct mp_cli *cli;
    const char *source;
    struct mp_image_options image;
    struct packed *models; /* by their place in the catalog */
    struct mp_outbatch outputs;
    struct mp_map taken_paths;
    struct mp_map source_archives; /* from the real path of each, to its path as shown */
    size_t refused;
};

/* The name comes from the model. An argument such as NAME/VERSION decides it instead, as in mesheryctl. */
static const char *default_name(struct mp_cli *cli, const struct packed *model) {
    struct mp_strings words = mp_text_split(&cli->arena, mp_path_clean(&cli->arena, cli->args.items[0]), '/');
    if (model->is_folder && !mp_cli_given(cli, "all") && mp_text_equal(words.items[0], model->name)) {
        if (words.count == 2)
            return mp_archive_file_name(&cli->arena, model->name, words.items[1]);
        if (words.count == 1 && cli->after_model_word)
            return mp_archive_file_name(&cli->arena, model->name, "");
    }
    return mp_archive_file_name(&cli->arena, model->name, model->version);
}

static const char *output_path(struct mp_cli *cli, const struct packed *model) {
    const char *output = mp_cli_value(cli, "output");
    if (output && !mp_cli_given(cli, "all") && !mp_text_ends_with(output, "/") && !mp_fs_is_folder(output))
        return output;
    return mp_path_join(&cli->arena, output ? output : "", default_name(cli, model));
}

/* Two folders of a catalog may hold one name and version. */
static const char *unused_path(struct mp_cli *cli, struct build *build, const char *preferred) {
    const char *path = preferred;
    for (size_t number = 2; mp_map_get(&build->taken_paths, path); number++)
        path =
            mp_arena_printf(&cli->arena, "%.*s-%zu.tar", (int)(strlen(preferred) - strlen(".tar")), preferred, number);
    mp_map_put(&cli->arena, &build->taken_paths, path, path);
    return path;
}

static void describe(struct mp_cli *cli, const struct packed *model) {
    struct mp_node *result = cli->result;
    if (mp_cli_given(cli, "all"))
        result = mp_node_append(mp_node_get(result, "archives"), mp_node_new(&cli->arena, MP_OBJECT));
    mp_node_set_string(&cli->arena, result, "name", model->name);
    mp_node_set_string(&cli->arena, result, "version", model->version);
    mp_node_set_string(&cli->arena, result, "file", model->path);
    mp_node_set_integer(&cli->arena, result, "size", (long long)model->size);
    mp_node_set_string(&cli->arena, result, "digest", model->digest.text);
    mp_cli_line(cli, "Built %s (%s): %s %s, %s", model->path, mp_text_size(&cli->arena, model->size), model->name,
                model->version, mp_cli_contents(cli, model->components, model->relationships));
    mp_cli_line(cli, "  digest %s", model->digest.text);
}

/* Packs a model without errors, on the bet that --strict will not refuse it. */
static void pack(void *context, const struct mp_package *package, bool has_errors) {
    const struct build *build = context;
    struct packed *model = &build->models[package->catalog_index];
    model->display = mp_arena_strdup(&model->arena, package->display);
    model->name = mp_arena_strdup(&model->arena, package->name);
    model->version = mp_arena_strdup(&model->arena, package->version);
    model->is_folder = package->folder != NULL;
    model->is_lone_file = package->lone_file;
    model->components = package->components.count;
    model->relationships = package->relationships.count;
    if (has_errors)
        return;
    mp_image_pack(&model->archive, &model->digest, package, &build->image);
    model->size = model->archive.len;
}

static void find_source_archives(struct mp_cli *cli, struct build *build, const struct mp_catalog *catalog) {
    char real[PATH_MAX];
    for (size_t i = 0; i < mp_catalog_count(catalog); i++) {
        const char *display = mp_catalog_display(catalog, i);
        if (mp_catalog_is_archive(catalog, i) && realpath(display, real))
            mp_map_put(&cli->arena, &build->source_archives, mp_arena_strdup(&cli->arena, real), display);
    }
}

/* An archive may be built anew in its place, but not over another model of the source. */
static int check_output(const struct build *build, const char *path, const struct packed *model, struct mp_error *err) {
    char real[PATH_MAX];
    const char *source = realpath(path, real) ? mp_map_get(&build->source_archives, real) : NULL;
    if (!source || mp_text_equal(source, model->display))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "the archive of %s would replace %s, which is another model of the source",
                    model->display, source);
    return mp_error_help(err, "name another folder with --output; if this file is an earlier output, remove it first");
}

static int save(struct build *build, struct packed *model, bool passed, struct mp_error *err) {
    if (model->is_lone_file)
        return mp_error_set(err, MP_ERR_USAGE, "%s is one file; name the model's folder", model->display);
    if (!passed) {
        build->refused++;
        return 0;
    }
    const char *path = unused_path(build->cli, build, output_path(build->cli, model));
    if (check_output(build, path, model, err) < 0 ||
        mp_outbatch_add(&build->outputs, path, model->archive.data, model->size, err) < 0)
        return -1;
    model->path = path;
    return 0;
}

static int take_model(void *context, struct mp_check_result *checked, struct mp_error *err) {
    struct build *build = context;
    struct packed *model = &build->models[checked->index];
    bool passed = mp_cli_record_result(build->cli, checked);
    int rc = checked->unreadable ? 0 : save(build, model, passed, err);
    mp_buffer_free(&model->archive);
    mp_cli_show_findings(build->cli);
    return rc;
}

/* The archives that were made before a failure are kept too. */
static int build_models(struct build *build, const struct mp_catalog *catalog, struct mp_error *err) {
    size_t count = mp_catalog_count(catalog);
    struct mp_check_visitor visitor = {.prepare = pack, .visit = take_model, .context = build};
    struct mp_error later;
    build->models = mp_alloc(count, sizeof *build->models);
    int rc = mp_checker_run(build->cli->checker, catalog, visitor, err);
    if (mp_outbatch_commit(&build->outputs, rc < 0 ? &later : err) < 0)
        rc = -1;
    for (size_t i = 0, described = 0; i < count; i++) {
        struct packed *model = &build->models[i];
        if (model->path && described < build->outputs.committed) {
            describe(build->cli, model);
            described++;
        }
        mp_buffer_free(&model->archive);
        mp_arena_free(&model->arena);
    }
    mp_outbatch_free(&build->outputs);
    free(build->models);
    return rc;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    const char *argument = cli->args.items[0];
    struct build build = {
        .cli = cli,
        .source = strstr(argument, "://") ? argument : mp_path_join(&cli->arena, mp_cli_value(cli, "path"), argument)};
    const struct mp_catalog *catalog = NULL;
    if (mp_cli_given(cli, "latest") && !mp_cli_given(cli, "all"))
        return mp_error_set(err, MP_ERR_USAGE, "--latest chooses among the models of a catalog, so it needs --all");
    if (mp_cli_given(cli, "changed") && !mp_cli_given(cli, "all"))
        return mp_error_set(err, MP_ERR_USAGE, "--changed chooses among the models of a catalog, so it needs --all");
    if (mp_cli_image_options(&build.image, cli, err) < 0 || mp_cli_open(&catalog, cli, build.source, err) < 0 ||
        mp_cli_take_changed(cli, &catalog, 1, err) < 0)
        return -1;
    find_source_archives(cli, &build, catalog);
    if (mp_cli_given(cli, "all")) {
        mp_node_ensure(&cli->arena, cli->result, "archives", MP_ARRAY);
    } else if (mp_catalog_count(catalog) > 1) {
        mp_error_format(err, MP_ERR_USAGE, "%s holds %zu models", build.source, mp_catalog_count(catalog));
        return mp_error_help(err, "name one, such as %s, or pack them all with --all", mp_catalog_display(catalog, 0));
    }
    const struct mp_validate_options *unused; /* asking for them opens the sources of --with */
    if (mp_cli_validate_options(&unused, cli, err) < 0 || build_models(&build, catalog, err) < 0)
        return -1;
    mp_cli_show_changed(cli);
    if (build.refused && mp_cli_for_people(cli))
        mp_cli_say(cli, "%zu model%s not packed: %s.", build.refused, mp_plural(build.refused),
                   mp_cli_finding_counts(cli));
    return 0;
}

const struct mp_command mp_command_build = {
    .name = "build",
    .group = MP_GROUP_MAIN,
    .summary = "Validate a model and pack it as an archive",
    .usage = "NAME[/VERSION] | SOURCE",
    .description = "The archive is both an OCI image layout and a docker-save archive, and the same content gives the "
                   "same bytes. It is written to the current folder and named after the model. The source is never "
                   "edited: where a server would misread a file, the packed copy is converted and a note says so.",
    .examples = {{"build demo/v0.1.0", "Write demo-v0-1-0.tar"},
                 {"build demo --strict --output dist/demo.tar", "Refuse warnings too"},
                 {"build models --all --output dist", "Pack a whole catalog"}},
    .options = {options, mp_changed_options, mp_latest_options, mp_target_options, mp_check_options, mp_source_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
