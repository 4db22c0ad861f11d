// SPDX-License-Identifier: Apache-2.0
/* Loads a Helm chart and its subcharts into memory, from a folder or an archive. */
#include "chart/files.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "chart/chart.h"
#include "model/ignore.h"
#include "oci/unpack.h"

#include <string.h>

#define IGNORE_FILE ".helmignore"

enum { MOST_NESTING = 16 }; /* of subcharts, and of links to folders */

struct loading {
    struct mp_chart_files *out;
    struct mp_unpack_budget budget;
    struct mp_map ignore_rules;
    struct mp_entries entries; /* of the outermost chart */
};

struct walk {
    struct loading *loading;
    const char *prefix; /* of a folder that a link leads to */
    const char *disk_folder;
    const struct walk *outer;
    size_t depth;
};

static int load_disk_entry(void *context, const struct mp_fs_entry *entry, struct mp_error *err) {
    const struct walk *walk = context;
    struct loading *loading = walk->loading;
    struct mp_arena *arena = &loading->out->arena;
    const char *path = mp_arena_printf(arena, "%s%s", walk->prefix, entry->path);
    struct stat target;
    bool exists = stat(entry->disk_path, &target) == 0;
    bool is_folder = exists && S_ISDIR(target.st_mode);
    if (entry->name[0] == '.' || mp_ignore_matches(&loading->ignore_rules, path, is_folder))
        return MP_WALK_SKIP;
    if (++loading->budget.files > MP_LIMIT_FILES || loading->budget.bytes > MP_LIMIT_MODEL_BYTES) {
        mp_error_format(err, MP_ERR_INVALID, "%s is past the limit of %d files or 1 GiB", loading->out->display,
                        MP_LIMIT_FILES);
        return mp_error_help(err, "name what is no part of the chart in " IGNORE_FILE);
    }
    /* Helm follows links, and charts use them to share an operator's folder of CRDs. */
    if (is_folder && S_ISLNK(entry->status.st_mode)) {
        for (const struct walk *outer = walk; outer; outer = outer->outer)
            if (mp_fs_same_file(outer->disk_folder, entry->disk_path) || walk->depth == MOST_NESTING)
                return 0;
        struct walk inner = {loading, mp_arena_printf(arena, "%s/", path), entry->disk_path, walk, walk->depth + 1};
        return mp_fs_walk(entry->disk_path, load_disk_entry, &inner, err);
    }
    if (exists && !S_ISREG(target.st_mode))
        return 0;
    struct mp_entry file = {path, .too_large = exists && (size_t)target.st_size > MP_LIMIT_FILE_BYTES};
    struct mp_buffer bytes = {0};
    int rc = file.too_large ? 0 : mp_fs_read(&bytes, entry->disk_path, MP_LIMIT_FILE_BYTES, err);
    loading->budget.bytes += bytes.len;
    file.size = bytes.len;
    file.data = mp_buffer_finish(&bytes, arena);
    MP_PUSH(arena, &loading->entries, file);
    return rc;
}

static int list_folder(struct loading *loading, const char *folder, struct mp_error *err) {
    struct mp_arena *arena = &loading->out->arena;
    const char *ignore_file = mp_path_join(arena, folder, IGNORE_FILE);
    struct mp_buffer text = {0};
    int rc = mp_fs_exists(ignore_file) ? mp_fs_read(&text, ignore_file, MP_LIMIT_FILE_BYTES, err) : 0;
    mp_ignore_add(arena, &loading->ignore_rules, "", mp_buffer_text(&text), text.len);
    mp_buffer_free(&text);
    struct walk walk = {loading, "", folder};
    return rc < 0 ? -1 : mp_fs_walk(folder, load_disk_entry, &walk, err);
}

static bool is_ignored(struct loading *loading, const char *path) {
    struct mp_arena *arena = &loading->out->arena;
    for (const char *slash = strchr(path, '/'); loading->ignore_rules.count && slash; slash = strchr(slash + 1, '/'))
        if (mp_ignore_matches(&loading->ignore_rules, mp_arena_strndup(arena, path, (size_t)(slash - path)), true))
            return true;
    return mp_ignore_matches(&loading->ignore_rules, path, false);
}

/* The entries below a folder, with paths within it. */
static struct mp_entries entries_below(struct mp_arena *arena, struct mp_entries all, const char *prefix) {
    struct mp_entries below = {0};
    for (size_t i = 0; i < all.count; i++) {
        struct mp_entry entry = all.items[i];
        if (entry.link || !mp_text_starts_with(entry.path, prefix))
            continue;
        entry.path += strlen(prefix);
        MP_PUSH(arena, &below, entry);
    }
    return below;
}

/* Helm applies .helmignore when it packs, so it counts only deeper in an archive, as in that of a repository. */
static void list_archive(struct loading *loading, struct mp_entries all, const char *folder) {
    struct mp_arena *arena = &loading->out->arena;
    struct mp_entries below = entries_below(arena, all, *folder ? mp_arena_printf(arena, "%s/", folder) : "");
    for (size_t i = 0; i < below.count && strchr(folder, '/'); i++)
        if (below.items[i].data && mp_text_equal(below.items[i].path, IGNORE_FILE))
            mp_ignore_add(arena, &loading->ignore_rules, "", below.items[i].data, below.items[i].size);
    for (size_t i = 0; i < below.count; i++)
        if (!is_ignored(loading, below.items[i].path))
            MP_PUSH(arena, &loading->entries, below.items[i]);
}

/* A version such as 1.10 is text, although YAML reads a number. */
static const char *text_of(const struct mp_node *node) {
    return !mp_node_is_null(node) && node->plain ? node->plain : mp_node_text(node, "");
}

/* *out is NULL if the chart has no such file, or an empty one. */
static int read_yaml(struct mp_node **out, struct mp_arena *arena, struct mp_entries entries, const char *display,
                     const char *path, struct mp_error *err) {
    *out = NULL;
    for (size_t i = 0; i < entries.count; i++) {
        if (!entries.items[i].data || !mp_text_equal(entries.items[i].path, path))
            continue;
        struct mp_doc *doc = mp_doc_parse(entries.items[i].data, entries.items[i].size, MP_YAML);
        int rc = doc->error.message ? mp_doc_check(doc, mp_arena_printf(arena, "%s%s", display, path), err) : 0;
        *out = mp_node_copy(arena, mp_doc_root(doc));
        mp_doc_free(doc);
        return rc;
    }
    return 0;
}

static int read_metadata(struct mp_chart *chart, struct mp_arena *arena, struct mp_entries entries, const char *display,
                         struct mp_error *err) {
    struct mp_node *metadata, *requirements;
    if (read_yaml(&metadata, arena, entries, display, MP_CHART_FILE, err) < 0 ||
        read_yaml(&requirements, arena, entries, display, MP_CHART_REQUIREMENTS, err) < 0)
        return -1;
    chart->dependencies = mp_node_get(requirements ? requirements : metadata, "dependencies");
    chart->name = text_of(mp_node_get(metadata, "name"));
    chart->version = text_of(mp_node_get(metadata, "version"));
    chart->description = mp_node_string(metadata, "description");
    if (*chart->name)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s" MP_CHART_FILE " is missing, or gives the chart no name", display);
    return mp_error_help(err, "the chart is damaged; get it again, or mend that file");
}

static const char *scope_of(struct mp_arena *arena, const struct mp_chart *chart) {
    if (!chart->parent)
        return "";
    const char *name = chart->name;
    MP_FOR_EACH (dependency, chart->parent->dependencies)
        if (mp_text_equal(mp_node_string(dependency, "name"), chart->name))
            name = mp_node_text(mp_node_get(dependency, "alias"), name);
    return mp_arena_printf(arena, "%s%s.", chart->parent->scope, name);
}

static void add_file(struct mp_chart_files *out, const struct mp_chart *chart, struct mp_entry entry,
                     const char *display) {
    struct mp_chart_file *file = mp_arena_alloc(&out->arena, 1, sizeof *file);
    *file = (struct mp_chart_file){entry, mp_arena_printf(&out->arena, "%s%s", display, entry.path), chart, entry.path,
                                   MP_CHART_OTHER};
    file->entry.path = mp_arena_printf(&out->arena, "%s%s", chart->folder, entry.path);
    if (mp_text_starts_with(entry.path, "crds/"))
        file->role = MP_CHART_CRDS;
    else if (mp_text_starts_with(entry.path, "templates/"))
        file->role = MP_CHART_TEMPLATE;
    MP_PUSH(&out->arena, &out->files, file);
}

static int add_chart(struct loading *loading, struct mp_chart place, struct mp_entries entries, const char *display,
                     struct mp_error *err);

static int add_packed(struct loading *loading, const struct mp_chart *parent, const struct mp_entry *packed,
                      const char *display, struct mp_error *err) {
    struct mp_arena *arena = &loading->out->arena;
    struct mp_entries entries = {0};
    const char *name = mp_arena_printf(arena, "%s%s", display, packed->path);
    if (packed->too_large || mp_archive_sniff(packed->data, packed->size) == MP_ARCHIVE_NONE)
        return mp_error_set(err, MP_ERR_INVALID, "the subchart %s is no archive of at most 64 MiB", name);
    loading->budget.source_bytes += packed->size;
    if (mp_unpack(&entries, NULL, arena, packed->data, packed->size, &loading->budget, err) < 0)
        return mp_error_wrap(err, "cannot read the subchart %s", name);
    mp_entries_sort(entries);
    struct mp_strings folders = mp_chart_folders(arena, entries);
    const char *top = folders.count && *folders.items[0] ? mp_arena_printf(arena, "%s/", folders.items[0]) : "";
    struct mp_chart place = {mp_arena_printf(arena, "%s%s.d/", parent->folder, packed->path), .parent = parent};
    return add_chart(loading, place, entries_below(arena, entries, top), mp_arena_printf(arena, "%s:%s", name, top),
                     err);
}

/* `place` holds the folder and the parent. `display` is what the names of its files start with. */
static int add_chart(struct loading *loading, struct mp_chart place, struct mp_entries entries, const char *display,
                     struct mp_error *err) {
    struct mp_arena *arena = &loading->out->arena;
    size_t depth = 0;
    for (const struct mp_chart *outer = place.parent; outer; outer = outer->parent)
        depth++;
    if (depth > MOST_NESTING)
        return mp_error_set(err, MP_ERR_INVALID, "the subcharts of %s nest deeper than the limit of %d",
                            loading->out->display, MOST_NESTING);
    struct mp_chart *chart = mp_arena_alloc(arena, 1, sizeof *chart);
    *chart = place;
    if (read_metadata(chart, arena, entries, display, err) < 0)
        return -1;
    chart->scope = scope_of(arena, chart);
    MP_PUSH(arena, &loading->out->charts, chart);
    for (size_t i = 0; i < entries.count; i++)
        if (!mp_text_starts_with(entries.items[i].path, "charts/") && *mp_path_base(entries.items[i].path) != '.')
            add_file(loading->out, chart, entries.items[i], display);

    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i].path;
        /* Helm passes over names that start with _ or a dot. */
        if (!mp_text_starts_with(path, "charts/") || strchr("_.", path[strlen("charts/")]))
            continue;
        const char *slash = strchr(path + strlen("charts/"), '/');
        int rc = 0;
        if (!slash && mp_text_ends_with(path, ".tgz")) {
            rc = add_packed(loading, chart, &entries.items[i], display, err);
        } else if (slash && mp_text_equal(slash + 1, MP_CHART_FILE)) {
            const char *prefix = mp_arena_strndup(arena, path, (size_t)(slash + 1 - path));
            struct mp_chart inner = {mp_arena_printf(arena, "%s%s", chart->folder, prefix), .parent = chart};
            rc = add_chart(loading, inner, entries_below(arena, entries, prefix),
                           mp_arena_printf(arena, "%s%s", display, prefix), err);
        }
        if (rc < 0)
            return -1;
    }
    return 0;
}

int mp_chart_files_load(struct mp_chart_files *out, const struct mp_source_files *source, const char *folder,
                        struct mp_error *err) {
    struct mp_arena *arena = &out->arena;
    struct loading loading = {out};
    const char *first = mp_source_file_name(arena, source, mp_path_join(arena, folder, MP_CHART_FILE));
    const char *display = mp_arena_strndup(arena, first, strlen(first) - strlen(MP_CHART_FILE));
    out->display = *folder && source->fetched.folder ? mp_path_folder(arena, first) : source->fetched.display;
    if (!source->fetched.folder)
        list_archive(&loading, source->entries, folder);
    else if (list_folder(&loading, out->display, err) < 0)
        return -1;
    return add_chart(&loading, (struct mp_chart){.folder = ""}, loading.entries, display, err);
}

const struct mp_chart *mp_chart_dependency(const struct mp_chart_files *files, const struct mp_chart *parent,
                                           const struct mp_node *dependency) {
    for (size_t i = 0; i < files->charts.count; i++)
        if (files->charts.items[i]->parent == parent &&
            mp_text_equal(files->charts.items[i]->name, mp_node_string(dependency, "name")))
            return files->charts.items[i];
    return NULL;
}

struct mp_strings mp_chart_folders(struct mp_arena *arena, struct mp_entries entries) {
    struct mp_strings all = {0}, outermost = {0};
    struct mp_map is_chart = {0};
    for (size_t i = 0; i < entries.count; i++) {
        if (!mp_text_equal(mp_path_base(entries.items[i].path), MP_CHART_FILE))
            continue;
        MP_PUSH(arena, &all, mp_path_folder(arena, entries.items[i].path));
        mp_map_put(arena, &is_chart, all.items[all.count - 1], arena);
    }
    for (size_t i = 0; i < all.count; i++) {
        bool is_inner = false;
        for (const char *above = all.items[i]; *above && !is_inner;) {
            above = mp_path_folder(arena, above);
            is_inner = mp_map_get(&is_chart, above) != NULL;
        }
        if (!is_inner)
            MP_PUSH(arena, &outermost, all.items[i]);
    }
    return outermost;
}
