// SPDX-License-Identifier: Apache-2.0
/* Runs the user's helm on the templates of a chart that cannot be read without it. */
#include "chart/render.h"

#include "base/fs.h"
#include "base/text.h"
#include "doc/write.h"
#include "oci/extract.h"

#include <string.h>

/* Chart.yaml or requirements.yaml, without what would make helm skip a subchart or refuse the chart. */
static const char *unconditional(struct mp_arena *arena, const struct mp_chart_files *files,
                                 const struct mp_chart_file *file) {
    struct mp_doc *doc = mp_doc_parse(file->entry.data, file->entry.size, MP_YAML);
    struct mp_node *root = mp_doc_root(doc);
    mp_node_remove(mp_node_get(root, "kubeVersion"));
    MP_FOR_EACH (dependency, mp_node_get(root, "dependencies")) {
        mp_node_remove(mp_node_get(dependency, "condition"));
        mp_node_remove(mp_node_get(dependency, "tags"));
        if (!mp_chart_dependency(files, file->chart, dependency))
            mp_node_remove(dependency);
    }
    struct mp_buffer text = {0};
    mp_yaml_write(&text, root);
    mp_doc_free(doc);
    return mp_buffer_finish(&text, arena);
}

static bool defines_helpers(const struct mp_chart_file *file) {
    for (size_t i = 0; i < file->template.actions.items.count; i++)
        if (file->template.actions.items.items[i].kind == MP_ACTION_DEFINE)
            return true;
    return *mp_path_base(file->path) == '_';
}

static struct mp_entries copy_for_helm(struct mp_arena *arena, const struct mp_chart_files *files, bool switch_on) {
    struct mp_entries entries = {0};
    for (size_t i = 0; i < files->files.count; i++) {
        const struct mp_chart_file *file = files->files.items[i];
        struct mp_entry entry = file->entry;
        bool is_idle = file->role == MP_CHART_TEMPLATE && !file->is_rendered;
        if (entry.too_large || mp_text_equal(file->path, "values.schema.json") || (is_idle && !defines_helpers(file)))
            continue;
        /* Helm writes nothing for a template whose name starts with _, but knows its definitions. */
        if (is_idle && *mp_path_base(entry.path) != '_')
            entry.path =
                mp_arena_printf(arena, "%s/_%zu-%s", mp_path_folder(arena, entry.path), i, mp_path_base(entry.path));
        if (mp_text_equal(file->path, MP_CHART_FILE) || mp_text_equal(file->path, MP_CHART_REQUIREMENTS))
            entry.data = unconditional(arena, files, file);
        else if (switch_on && file->is_rendered && file->template.switches.count)
            entry.data = mp_template_switch_on(arena, &file->template, entry.data);
        if (entry.data != file->entry.data)
            entry.size = strlen(entry.data);
        MP_PUSH(arena, &entries, entry);
    }
    return entries;
}

static void add_option(struct mp_arena *arena, struct mp_strings *argv, const char *name, struct mp_strings values) {
    for (size_t i = 0; i < values.count; i++) {
        MP_PUSH(arena, argv, name);
        MP_PUSH(arena, argv, values.items[i]);
    }
}

int mp_chart_render(struct mp_process *process, const struct mp_chart_files *files,
                    const struct mp_helm_options *options, bool switch_on, struct mp_error *err) {
    struct mp_arena arena = {0};
    const char *temporary;
    *process = (struct mp_process){.outcome = MP_PROCESS_NOT_STARTED};
    if (mp_fs_make_temporary(&temporary, &arena, err) < 0) {
        mp_arena_free(&arena);
        return -1;
    }
    const char *copy = mp_path_join(&arena, temporary, "chart");
    struct mp_strings argv = {0};
    MP_PUSH(&arena, &argv, "helm");
    MP_PUSH(&arena, &argv, "template");
    MP_PUSH(&arena, &argv, copy);
    add_option(&arena, &argv, "--values", options->values);
    add_option(&arena, &argv, "--set", options->set);
    MP_PUSH(&arena, &argv, NULL);
    int rc = mp_entries_extract(copy_for_helm(&arena, files, switch_on), copy, err);
    if (rc == 0)
        rc = mp_process_run(process, &(struct mp_process_options){argv.items}, err);
    mp_fs_remove_tree(temporary);
    mp_arena_free(&arena);
    return rc;
}
