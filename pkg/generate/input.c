// SPDX-License-Identifier: Apache-2.0
/* Reads each source of `generate` in the way that its content asks for. */
#include "generate/input.h"

#include "author/scaffold.h"
#include "base/fs.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/version.h"
#include "chart/repository.h"
#include "generate/kustomize.h"

static int fetch(struct mp_fetched *out, const struct mp_generate_input *input, const char *source,
                 struct mp_error *err) {
    if (input->repository || mp_reference_is(source))
        return mp_chart_fetch(out, input->repository, source, input->chart_version, &input->source,
                              input->reader.findings, err);
    if (!input->chart_version) {
        int rc = mp_source_fetch(out, source, &input->source, err);
        /* helm takes REPOSITORY/CHART, by the names in its own settings. */
        if (rc < 0 && !mp_fs_exists(source) && mp_pattern_search("^[a-z0-9][a-z0-9-]*/[a-z0-9-]+$", source))
            return mp_error_help(err, "for a chart of a Helm repository, give --from %s --repo URL",
                                 mp_path_base(source));
        return rc;
    }
    mp_error_format(err, MP_ERR_USAGE, "--chart-version needs --repo or an oci:// source");
    return mp_error_help(err, "leave it out; --version sets the model's version");
}

/* A chart may lie anywhere in a source, as in an operator's repository. */
static int read_files(struct mp_generate_input *input, struct mp_documents *documents, struct mp_source_files *files,
                      struct mp_error *err) {
    struct mp_strings charts = {0};
    if (!files->is_one_file)
        charts = mp_chart_folders(&documents->arena, files->entries);
    for (size_t i = 0; i < charts.count; i++) {
        struct mp_chart_summary chart;
        if (mp_chart_read(&chart, &input->reader.arena, documents, files, charts.items[i], &input->helm,
                          input->reader.findings, err) < 0)
            return -1;
        MP_PUSH(&input->reader.arena, &input->charts, chart);
    }
    for (size_t i = 0; i < files->entries.count; i++) {
        bool is_in_chart = false;
        for (size_t k = 0; k < charts.count; k++)
            is_in_chart |= mp_path_within(files->entries.items[i].path, charts.items[k]);
        if (!is_in_chart && mp_documents_add_entry(documents, files, &files->entries.items[i], err) < 0)
            return -1;
    }
    return 0;
}

/* The file that heads a chart or a kustomization stands for its folder. */
static const char *whole_source(struct mp_arena *arena, const char *source) {
    const char *name = mp_path_base(source), *folder = mp_path_folder(arena, source);
    if (!(mp_text_equal(name, MP_CHART_FILE) || mp_kustomize_names_file(name)) || !mp_fs_exists(source))
        return source;
    return *folder ? folder : ".";
}

static int read_source(struct mp_generate_input *input, struct mp_documents *documents, const char *source,
                       struct mp_error *err) {
    struct mp_source_files files = {0};
    size_t before = documents->items.count + documents->unreadable.count;
    int rc = fetch(&files.fetched, input, whole_source(&documents->arena, source), err);
    const char *folder = files.fetched.folder;
    if (rc == 0 && folder && !mp_fs_exists(mp_path_join(&documents->arena, folder, MP_CHART_FILE)))
        rc = mp_kustomize_read(documents, folder, input->reader.findings, err);
    if (rc == 0 && documents->items.count + documents->unreadable.count == before) {
        rc = mp_source_list(&files, err);
        if (rc == 0)
            rc = read_files(input, documents, &files, err);
    }
    mp_fetched_free(&files.fetched);
    return rc;
}

int mp_generate_read(struct mp_generate_input *input, struct mp_strings sources, struct mp_error *err) {
    struct mp_documents documents = {0};
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < sources.count; i++)
        rc = read_source(input, &documents, sources.items[i], err);
    if (rc == 0) {
        mp_kustomize_drop_patches(&documents, input->reader.findings);
        mp_crd_read(&input->reader, &documents);
    }
    mp_documents_free(&documents);
    return rc;
}

int mp_generate_chart_version(const char **out, struct mp_arena *arena, const struct mp_generate_input *input,
                              struct mp_error *err) {
    const char *written = input->charts.count == 1 ? input->charts.items[0].version : "";
    /* Helm accepts 1.2 for 1.2.0, but a model's version needs all three numbers. */
    *out = mp_semver_complete(arena, written);
    if (!**out)
        mp_error_format(err, MP_ERR_USAGE,
                        "--version auto needs one chart with a version, and the input has %zu chart%s",
                        input->charts.count, mp_plural(input->charts.count));
    else if (mp_scaffold_check_names("any", *out, err) < 0)
        mp_error_format(err, MP_ERR_USAGE, "the chart's version, `%.80s`, is no semver version", written);
    else
        return 0;
    return mp_error_help(err, "give the version itself, such as --version v1.0.0");
}

void mp_generate_input_free(struct mp_generate_input *input) {
    mp_crd_reader_free(&input->reader);
}
