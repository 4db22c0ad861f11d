// SPDX-License-Identifier: Apache-2.0
/* Reads and writes the file of accepted findings, and matches findings against it. */
#include "findings/baseline.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/outfile.h"
#include "base/text.h"
#include "model/changes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1 };

const struct mp_rule mp_rule_stale_baseline = {
    .id = "stale-baseline",
    .severity = MP_SEVERITY_NOTE,
    .summary = "A baseline entry that no longer fails",
    .reason = "The finding that the entry accepted is gone. While the entry stays, the same fault could come back "
              "unseen. `validate --baseline FILE --update-baseline` removes it.",
};

struct entry {
    struct mp_node *node;
    const char *key;
    bool matched;
    struct entry *next_alike;
};

struct mp_baseline {
    struct mp_arena arena;
    struct mp_file file;
    const char *cwd, *folder; /* absolute */
    bool to_update;
    bool (*judges_rule)(const char *id);
    MP_VEC(struct entry *) entries;
    struct mp_map unmatched; /* key to a chain of entries */
    struct mp_map listed;    /* the keys that the file has */
    struct mp_map builds;    /* from an archive to the folder that it is a build of */
    struct mp_strings covered;
    struct mp_map lacking_models; /* the files, named as in entries, whose selectors could not all be resolved */
};

static const char *absolute(struct mp_arena *arena, const char *folder, const char *path) {
    return strstr(path, "://") ? path : mp_path_clean(arena, mp_path_join(arena, folder, path));
}

static const char *relative_to_baseline(struct mp_arena *arena, const struct mp_baseline *baseline, const char *file) {
    const char *path = absolute(arena, baseline->cwd, file);
    return *path == '/' ? mp_path_relative(arena, baseline->folder, path) : path;
}

const char *mp_baseline_pointer(struct mp_arena *arena, const char *pointer) {
    size_t index = 0;
    struct mp_strings segments = mp_text_split(arena, pointer, '/');
    for (size_t i = 0; i < segments.count; i++)
        if (mp_text_to_size(&index, segments.items[i]))
            segments.items[i] = "*";
    return mp_text_join(arena, &segments, "/");
}

static const char *key_of(struct mp_arena *arena, const struct mp_node *entry) {
    return mp_arena_printf(arena, "%s\n%s\n%s\n%s", mp_node_string(entry, "file"), mp_node_string(entry, "rule"),
                           mp_baseline_pointer(arena, mp_node_string(entry, "pointer")),
                           mp_node_string(entry, "value"));
}

static struct entry *add_entry(struct mp_baseline *baseline, struct mp_node *node) {
    struct entry *entry = mp_arena_alloc(&baseline->arena, 1, sizeof *entry);
    *entry = (struct entry){.node = node, .key = key_of(&baseline->arena, node)};
    MP_PUSH(&baseline->arena, &baseline->entries, entry);
    return entry;
}

static int read_entries(struct mp_baseline *baseline, struct mp_error *err) {
    const char *path = baseline->file.display;
    if (mp_doc_load(&baseline->file.doc, path, err) < 0)
        return err->kind == MP_ERR_USAGE ? mp_error_help(err, "make it with `meshpack validate --update-baseline`")
                                         : -1;
    const struct mp_node *root = mp_doc_root(baseline->file.doc);
    long long version = mp_node_integer(mp_node_get(root, "meshpackBaseline"), 0);
    if (version > FORMAT_VERSION) {
        mp_error_format(err, MP_ERR_INVALID, "%s is a baseline of format %lld, from a later meshpack", path, version);
        return mp_error_help(err, "upgrade meshpack");
    }
    if (version < 1 || !mp_node_is(mp_node_get(root, "findings"), MP_ARRAY)) {
        mp_error_format(err, MP_ERR_INVALID, "%s is no baseline file", path);
        return mp_error_help(err, "name a new file, and make it with `meshpack validate --update-baseline`");
    }
    MP_FOR_EACH (node, mp_node_get(root, "findings")) {
        struct entry *entry = add_entry(baseline, node);
        void **chain = mp_map_slot(&baseline->arena, &baseline->unmatched, entry->key);
        entry->next_alike = *chain;
        *chain = entry;
        mp_map_put(&baseline->arena, &baseline->listed, entry->key, entry);
    }
    return 0;
}

int mp_baseline_load(struct mp_baseline **out, const char *path, bool to_update, struct mp_error *err) {
    char cwd[PATH_MAX];
    *out = NULL;
    if (!getcwd(cwd, sizeof cwd))
        return mp_error_errno(err, "cannot tell the current folder");
    struct mp_baseline *baseline = mp_alloc(1, sizeof *baseline);
    baseline->file.display = mp_arena_strdup(&baseline->arena, path);
    baseline->cwd = mp_arena_strdup(&baseline->arena, cwd);
    baseline->folder = mp_path_folder(&baseline->arena, absolute(&baseline->arena, cwd, path));
    baseline->to_update = to_update;
    if ((!to_update || mp_fs_exists(path)) && read_entries(baseline, err) < 0) {
        mp_baseline_free(baseline);
        return -1;
    }
    *out = baseline;
    return 0;
}

void mp_baseline_free(struct mp_baseline *baseline) {
    if (!baseline)
        return;
    mp_doc_free(baseline->file.doc);
    mp_arena_free(&baseline->arena);
    free(baseline);
}

void mp_baseline_cover(struct mp_baseline *baseline, const char *source) {
    MP_PUSH(&baseline->arena, &baseline->covered,
            absolute(&baseline->arena, baseline->cwd, mp_arena_strdup(&baseline->arena, source)));
}

void mp_baseline_judge_only(struct mp_baseline *baseline, bool (*judges_rule)(const char *id)) {
    baseline->judges_rule = judges_rule;
}

struct mp_strings mp_baseline_files(struct mp_arena *arena, const struct mp_baseline *baseline) {
    struct mp_strings files = {0};
    for (size_t i = 0; i < baseline->entries.count; i++)
        MP_PUSH(arena, &files,
                absolute(arena, baseline->folder, mp_node_string(baseline->entries.items[i]->node, "file")));
    return files;
}

void mp_baseline_add_build(struct mp_baseline *baseline, const char *archive, const char *folder) {
    struct mp_arena *arena = &baseline->arena;
    mp_map_put(arena, &baseline->builds, mp_arena_strdup(arena, archive), mp_arena_strdup(arena, folder));
}

static struct mp_node *entry_for(struct mp_arena *arena, const struct mp_baseline *baseline,
                                 const struct mp_finding *finding) {
    struct mp_node *node = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, node, "rule", finding->rule->id);
    mp_node_set_string(arena, node, "file", relative_to_baseline(arena, baseline, finding->file));
    mp_node_set_string(arena, node, "pointer", finding->pointer);
    mp_node_set_string(arena, node, "value", finding->value);
    mp_node_set_string(arena, node, "message", finding->message);
    return node;
}

/* It uses no entry up, since the folder may be checked in the same run. */
static bool is_listed_for_folder(struct mp_arena *arena, const struct mp_baseline *baseline,
                                 struct mp_finding finding) {
    for (const char *colon = strchr(finding.file, ':'); colon; colon = strchr(colon + 1, ':')) {
        const char *archive = mp_arena_strndup(arena, finding.file, (size_t)(colon - finding.file));
        const char *folder = mp_map_get(&baseline->builds, archive);
        if (folder) {
            finding.file = mp_path_join(arena, folder, colon + 1);
            return mp_map_get(&baseline->listed, key_of(arena, entry_for(arena, baseline, &finding))) != NULL;
        }
    }
    return false;
}

struct filter {
    struct mp_baseline *baseline;
    bool errors_too;
};

static bool is_accepted(const struct mp_finding *finding, void *context) {
    const struct filter *filter = context;
    struct mp_baseline *baseline = filter->baseline;
    if (finding->lacks_model)
        mp_map_put(&baseline->arena, &baseline->lacking_models,
                   mp_arena_strdup(&baseline->arena, relative_to_baseline(&baseline->arena, baseline, finding->file)),
                   baseline);
    if (finding->severity == MP_SEVERITY_NOTE)
        return false;
    struct mp_arena scratch = {0};
    struct mp_node *node = entry_for(&scratch, baseline, finding);
    struct entry *entry = mp_map_get(&baseline->unmatched, key_of(&scratch, node));
    if (entry)
        mp_map_put(&baseline->arena, &baseline->unmatched, entry->key, entry->next_alike);
    else if (baseline->to_update)
        entry = add_entry(baseline, mp_node_copy(&baseline->arena, node));
    if (entry)
        entry->matched = true;
    bool is_listed = entry || is_listed_for_folder(&scratch, baseline, *finding);
    mp_arena_free(&scratch);
    return is_listed && (filter->errors_too || finding->severity != MP_SEVERITY_ERROR);
}

size_t mp_baseline_filter(struct mp_baseline *baseline, struct mp_findings *findings, bool errors_too) {
    size_t before = findings->count;
    mp_findings_drop(findings, 0, is_accepted, &(struct filter){baseline, errors_too});
    return before - findings->count;
}

static bool is_stale(struct mp_baseline *baseline, const struct entry *entry, const struct mp_strings *disabled) {
    static const char *const need_models[] = {"unknown-path", "path-wildcard", "type-mismatch", "unknown-component",
                                              NULL};
    const char *rule = mp_node_string(entry->node, "rule");
    if (entry->matched || mp_strings_contain(disabled, rule) || (baseline->judges_rule && !baseline->judges_rule(rule)))
        return false;
    /* Without the `--with` of the run that wrote it, an entry may well not have been checked. */
    if (mp_text_in(rule, need_models) && mp_map_get(&baseline->lacking_models, mp_node_string(entry->node, "file")))
        return false;
    const char *path = absolute(&baseline->arena, baseline->folder, mp_node_string(entry->node, "file"));
    for (size_t i = 0; i < baseline->covered.count; i++) {
        const char *source = baseline->covered.items[i];
        if (mp_path_within(path, source) || (mp_text_starts_with(path, source) && path[strlen(source)] == ':'))
            return true;
    }
    return false;
}

void mp_baseline_report_stale(struct mp_findings *findings, struct mp_baseline *baseline,
                              const struct mp_strings *disabled) {
    for (size_t i = 0; i < baseline->entries.count; i++) {
        struct mp_node *node = baseline->entries.items[i]->node;
        if (!is_stale(baseline, baseline->entries.items[i], disabled))
            continue;
        struct mp_definition entry = {.file = &baseline->file, .root = node};
        mp_findings_add(findings, &mp_rule_stale_baseline, mp_at_value(&entry, node), "%s no longer fails %s",
                        mp_node_string(node, "file"), mp_node_string(node, "rule"));
        mp_findings_help(findings, "add --update-baseline to `meshpack %s` to remove the entry",
                         mp_text_equal(mp_node_string(node, "rule"), "not-proven") ? "relationship prove" : "validate");
    }
}

static int compare_entries(const void *left, const void *right) {
    const struct entry *a = *(struct entry *const *)left, *b = *(struct entry *const *)right;
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(mp_node_string(a->node, "pointer"), mp_node_string(b->node, "pointer"));
}

int mp_baseline_save(struct mp_baseline *baseline, const struct mp_strings *disabled, struct mp_error *err) {
    struct mp_arena *arena = &baseline->arena;
    struct mp_node *root = mp_node_new(arena, MP_OBJECT);
    mp_node_set_integer(arena, root, "meshpackBaseline", FORMAT_VERSION);
    struct mp_node *list = mp_node_ensure(arena, root, "findings", MP_ARRAY);
    mp_sort(baseline->entries.items, baseline->entries.count, sizeof *baseline->entries.items, compare_entries);
    for (size_t i = 0; i < baseline->entries.count; i++)
        if (!is_stale(baseline, baseline->entries.items[i], disabled))
            mp_node_append(list, mp_node_borrow(arena, baseline->entries.items[i]->node));
    /* An existing file was read as a baseline, so this is an edit and not an output. */
    const char *path = baseline->file.display;
    struct mp_change change = mp_change_of_trees(arena, path, NULL, &root, 1, MP_JSON);
    return mp_outfile_write_like(path, path, change.text, change.len, err);
}
