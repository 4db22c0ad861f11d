// SPDX-License-Identifier: Apache-2.0
/* `meshpack build` validates models and writes their archives. */
#include "base/fs.h"
#include "base/map.h"
#include "base/outfile.h"
#include "base/text.h"
#include "base/workers.h"
#include "changed.h"
#include "checks.h"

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

struct build {
    const char *source;
    struct mp_image_options image;
    struct mp_map taken_paths;
    struct mp_map source_archives; /* from the real path of each, to its path as shown */
    size_t refused;
};

/* One model on its way to an archive. */
struct job {
    const struct mp_package *package;
    const struct mp_image_options *image;
    const struct mp_validate_options *checks;
    struct mp_findings findings;
    struct mp_buffer archive;
    struct mp_digest digest;
    int rc; /* of packing */
    struct mp_error failure;
};

/* The name comes from the model. An argument such as NAME/VERSION decides it instead, as in mesheryctl. */
static const char *default_name(struct mp_cli *cli, const struct mp_package *package) {
    struct mp_strings words = mp_text_split(&cli->arena, mp_path_clean(&cli->arena, cli->args.items[0]), '/');
    if (package->folder && !mp_cli_given(cli, "all") && mp_text_equal(words.items[0], package->name)) {
        if (words.count == 2)
            return mp_archive_file_name(&cli->arena, package->name, words.items[1]);
        if (words.count == 1 && cli->after_model_word)
            return mp_archive_file_name(&cli->arena, package->name, "");
    }
    return mp_archive_file_name(&cli->arena, package->name, package->version);
}

static const char *output_path(struct mp_cli *cli, const struct mp_package *package) {
    const char *output = mp_cli_value(cli, "output");
    if (output && !mp_cli_given(cli, "all") && !mp_text_ends_with(output, "/") && !mp_fs_is_folder(output))
        return output;
    return mp_path_join(&cli->arena, output ? output : "", default_name(cli, package));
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

static void describe(struct mp_cli *cli, const struct mp_package *package, const char *path, size_t size,
                     const struct mp_digest *digest) {
    struct mp_node *result = cli->result;
    if (mp_cli_given(cli, "all"))
        result = mp_node_append(mp_node_get(result, "archives"), mp_node_new(&cli->arena, MP_OBJECT));
    mp_node_set_string(&cli->arena, result, "name", package->name);
    mp_node_set_string(&cli->arena, result, "version", package->version);
    mp_node_set_string(&cli->arena, result, "file", path);
    mp_node_set_integer(&cli->arena, result, "size", (long long)size);
    mp_node_set_string(&cli->arena, result, "digest", digest->text);
    mp_cli_line(cli, "Built %s (%s): %s %s, %s", path, mp_text_size(&cli->arena, size), package->name, package->version,
                mp_cli_contents(cli, package->components.count, package->relationships.count));
    mp_cli_line(cli, "  digest %s", digest->text);
}

static void pack(void *context) {
    struct job *job = context;
    job->rc = mp_image_pack(&job->archive, &job->digest, job->package, job->image, &job->failure);
}

static void find_warnings(void *context) {
    struct job *job = context;
    mp_validate_warnings(&job->findings, job->package, job->checks);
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
static int check_output(const struct build *build, const char *path, const struct mp_package *package,
                        struct mp_error *err) {
    char real[PATH_MAX];
    const char *source = realpath(path, real) ? mp_map_get(&build->source_archives, real) : NULL;
    if (!source || mp_text_equal(source, package->display))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "the archive of %s would replace %s, which is another model of the source",
                    package->display, source);
    return mp_error_help(err, "name another folder with --output; if this file is an earlier output, remove it first");
}

static int save(struct mp_cli *cli, struct build *build, const struct job *job, bool passed, struct mp_error *err) {
    const struct mp_package *package = job->package;
    if (package->lone_file)
        return mp_error_set(err, MP_ERR_USAGE, "%s is one file; name the model's folder", package->display);
    if (!passed) {
        build->refused++;
        return 0;
    }
    const char *path = unused_path(cli, build, output_path(cli, package));
    if (job->rc < 0) {
        *err = job->failure;
        return -1;
    }
    if (check_output(build, path, package, err) < 0 ||
        mp_outfile_write(path, job->archive.data, job->archive.len, err) < 0)
        return -1;
    describe(cli, package, path, job->archive.len, &job->digest);
    return 0;
}

static int build_checked_model(struct mp_cli *cli, struct mp_package *package, bool passed, void *context,
                               struct mp_error *err) {
    struct build *build = context;
    struct job job = {.package = package, .image = &build->image};
    if (passed)
        pack(&job);
    int rc = save(cli, build, &job, passed, err);
    mp_buffer_free(&job.archive);
    return rc;
}

/* A single model leaves cores idle, so it is packed while its warnings are looked for. */
static int build_only_model(struct mp_cli *cli, struct build *build, const struct mp_catalog *catalog,
                            struct mp_error *err) {
    struct mp_package *package = NULL;
    struct job job = {.image = &build->image};
    if (mp_cli_validate_options(&job.checks, cli, err) < 0 || mp_catalog_load_only(&package, catalog, err) < 0)
        return -1;
    job.package = package;
    mp_checker_begin(cli->checker, catalog);
    mp_validate_errors(&job.findings, package, job.checks);
    if (mp_findings_count(&job.findings, MP_SEVERITY_ERROR))
        find_warnings(&job);
    else
        mp_workers_run_beside(find_warnings, pack, &job);
    bool passed = mp_cli_record(cli, package, &job.findings);
    int rc = save(cli, build, &job, passed, err);
    mp_buffer_free(&job.archive);
    mp_package_free(package);
    return rc;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    const char *argument = cli->args.items[0];
    struct build build = {
        .source = strstr(argument, "://") ? argument : mp_path_join(&cli->arena, mp_cli_value(cli, "path"), argument)};
    const struct mp_catalog *catalog = NULL;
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
    bool is_alone = mp_catalog_count(catalog) == 1 && !mp_cli_given(cli, "changed");
    if (is_alone && build_only_model(cli, &build, catalog, err) < 0)
        return -1;
    if (!is_alone && mp_cli_check_each(cli, catalog, build_checked_model, &build, err) < 0)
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
    .options = {options, mp_changed_options, mp_target_options, mp_check_options, mp_source_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
