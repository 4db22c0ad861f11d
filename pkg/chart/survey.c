// SPDX-License-Identifier: Apache-2.0
/* Works out which files of a chart are templates, which are loaded by one, and which only helm can read. */
#include "chart/survey.h"

#include "base/fs.h"
#include "base/pattern.h"
#include "base/text.h"
#include "crd/read.h"
#include "doc/write.h"

#include <string.h>

#define WORD_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"

bool mp_chart_spells_out_crd(const struct mp_chart_file *file) {
    const char *text = file->entry.data ? file->entry.data : "";
    for (const char *at = strstr(text, MP_KIND_CRD); at; at = strstr(at + 1, MP_KIND_CRD)) {
        const char *key_end = at;
        while (key_end > text && strchr(" :\"'", key_end[-1]))
            key_end--;
        if (key_end - text >= 4 && mp_text_starts_with(key_end - 4, "kind"))
            return strstr(text, "plural") != NULL;
    }
    return false;
}

bool mp_chart_is_sample(const struct mp_chart_file *file) {
    static const char *const folders[] = {"ci", "test", "tests", "example", "examples", "doc", "docs"};
    for (size_t i = 0; i < MP_COUNT(folders); i++)
        if (mp_path_within(file->path, folders[i]))
            return true;
    return mp_text_ends_with(file->path, ".md");
}

bool mp_chart_is_template(const struct mp_chart_file *file) {
    return file->template.plain != NULL;
}

const struct mp_chart_file *mp_chart_writer(const struct mp_chart_file *file) {
    return file->loader ? file->loader : file;
}

static const struct mp_action *find_action(const struct mp_chart_file *file, const char *expression) {
    struct mp_pattern *pattern = mp_pattern_new(expression);
    const struct mp_action *found = NULL;
    for (size_t i = 0; !found && i < file->template.actions.items.count; i++)
        if (mp_pattern_matches(pattern, file->template.actions.items.items[i].body))
            found = &file->template.actions.items.items[i];
    mp_pattern_free(pattern);
    return found;
}

/* A glob or a format names the files that start as it does. */
static bool names_file(const struct mp_chart_file *template, const struct mp_chart_file *file) {
    const struct mp_strings *strings = &template->template.actions.strings;
    for (size_t i = 0; i < strings->count; i++) {
        const char *name = strings->items[i];
        size_t fixed = strcspn(name, "*?[{%");
        if (strpbrk(name, "/.*") && (fixed || *name == '*') && strncmp(name, file->path, fixed) == 0)
            return true;
    }
    return false;
}

/* A path that comes from a value or is put together may be that of any file. */
static bool computes_path(const struct mp_chart_file *template) {
    return find_action(template, "\\.Files\\.(Get|Glob|Lines) +(\\$?\\.Values|\\((print |include |printf \"%))") ||
           (find_action(template, "\\.Files\\.(Get|Lines) +[$.]") && !strstr(template->entry.data, ".Files.Glob"));
}

static bool may_load(const struct mp_chart_file *template, const struct mp_chart_file *file) {
    if (template->role != MP_CHART_TEMPLATE || template->chart != file->chart || !mp_chart_is_template(template) ||
        !strstr(template->entry.data, ".Files"))
        return false;
    return names_file(template, file) ||
           (file->role == MP_CHART_OTHER && !mp_chart_is_sample(file) && computes_path(template));
}

/* Whether `user` has an action that names a definition of `file`. */
static bool includes(const struct mp_chart_file *user, const struct mp_chart_file *file) {
    for (size_t i = 0; i < file->template.actions.items.count; i++) {
        const struct mp_action *action = &file->template.actions.items.items[i];
        const char *quoted_name = strchr(action->body, '"');
        if (action->kind == MP_ACTION_DEFINE && quoted_name && strstr(user->entry.data, quoted_name))
            return true;
    }
    return false;
}

/* Helm writes nothing for a helper file, so the templates that use its definitions stand in for it. */
static void mark_rendered(struct mp_chart_files *files, struct mp_chart_file *file) {
    if (file->is_rendered)
        return;
    file->is_rendered = true;
    bool is_helper = file->role == MP_CHART_TEMPLATE && *mp_path_base(file->path) == '_';
    for (size_t i = 0; i < files->files.count; i++) {
        struct mp_chart_file *other = files->files.items[i];
        if (other->role != MP_CHART_TEMPLATE || !mp_chart_is_template(other))
            continue;
        bool loads = file->loader && may_load(other, file);
        if (loads || ((is_helper || file->template.crds.count) && includes(other, file)))
            mark_rendered(files, other);
    }
}

void mp_chart_require_helm(struct mp_chart_files *files, struct mp_chart_file *file, size_t line, const char *cause) {
    if (!file->cause) {
        file->cause = cause;
        file->cause_line = line;
    }
    mark_rendered(files, file);
}

static const char *cause_of(struct mp_arena *arena, const struct mp_action *action) {
    return mp_arena_printf(arena, "`{{ %.80s }}` could change the spec of a CRD", action->body);
}

static void require_for_action(struct mp_chart_files *files, struct mp_chart_file *file,
                               const struct mp_action *action) {
    mp_chart_require_helm(files, file, action->line, cause_of(&files->arena, action));
}

/* Whether the text occurs in the spec of one of the file's documents, outside its conversion. */
static bool is_in_spec(const struct mp_chart_file *file, const char *text) {
    const char *data = mp_chart_is_template(file) ? file->template.plain : file->entry.data;
    if (!strstr(data, text))
        return false;
    struct mp_doc *doc = mp_doc_parse_named(file->path, data, strlen(data));
    struct mp_buffer specs = {0};
    for (size_t i = 0; i < doc->roots.count; i++) {
        struct mp_node *spec = mp_node_get(doc->roots.items[i], "spec");
        mp_node_remove(mp_node_get(spec, "conversion"));
        if (spec)
            mp_yaml_write(&specs, spec);
    }
    bool found = doc->error.message || strstr(mp_buffer_text(&specs), text);
    mp_buffer_free(&specs);
    mp_doc_free(doc);
    return found;
}

/* A key such as `metadata:` is replaced to add labels, and an ending or a folder to make a name of a path. */
static bool replaces_in_spec(struct mp_arena *arena, const struct mp_chart_file *file, const char *old, bool is_regex) {
    if (strchr(old, '/'))
        return false;
    for (const char *at = old; *at; at += *at != '\0') {
        const char *word = mp_arena_strndup(arena, at, strspn(at, WORD_BYTES));
        at += strlen(word);
        if (strlen(word) > 3 && *word != '.' && *at != ':' && is_in_spec(file, is_regex ? word : old))
            return true;
    }
    return false;
}

/* The action with which a template edits a loaded file in a way that may bear on a component, or NULL. */
static const struct mp_action *edit_of(struct mp_arena *arena, const struct mp_chart_file *editor,
                                       const struct mp_chart_file *loader, const struct mp_chart_file *file) {
    /* The last two lack their first letter, so that they match mustRegexReplaceAll too. */
    static const char *const calls[] = {"replace \"", "egexReplaceAll \"", "egexReplaceAllLiteral \""};
    for (size_t i = 0; i < editor->template.actions.items.count; i++) {
        const struct mp_action *action = &editor->template.actions.items.items[i];
        for (size_t k = 0; k < MP_COUNT(calls); k++) {
            for (const char *at = strstr(action->body, calls[k]); at; at = strstr(at + 1, calls[k])) {
                const char *old = at + strlen(calls[k]);
                if (replaces_in_spec(arena, file, mp_arena_strndup(arena, old, strcspn(old, "\"")), k > 0))
                    return action;
            }
        }
    }
    if (!find_action(loader, "fromYaml") && !find_action(editor, "fromYaml"))
        return NULL;
    return find_action(editor, "\\b(set|unset|omit|merge\\w*)\\b.*(\"(versions|names|scope|group|served|schema)\"|"
                               "\\.spec\\.(versions|names))");
}

/* The loader edits a file itself, or through a helper. Only the loader need be rendered. */
static void survey_edits(struct mp_chart_files *files, struct mp_chart_file *loader, struct mp_chart_file *file) {
    for (size_t i = 0; i < files->files.count; i++) {
        struct mp_chart_file *editor = files->files.items[i];
        if (editor != loader && (editor->chart != loader->chart || !includes(loader, editor)))
            continue;
        const struct mp_action *edit = edit_of(&files->arena, editor, loader, file);
        if (!edit)
            continue;
        editor->cause = cause_of(&files->arena, edit);
        editor->cause_line = edit->line;
        mark_rendered(files, loader);
        file->is_rendered = true;
    }
}

/* A helper may call `tpl` for the loader. That shows in its name, or in a file that is no YAML until it is rendered. */
static bool is_loaded_as_template(const struct mp_chart_file *loader, const struct mp_chart_file *file) {
    if (!strstr(file->entry.data, "{{") || mp_text_ends_with(file->path, ".sh"))
        return false;
    if (find_action(loader, "\\btpl\\b|tplvalues|\\.render\""))
        return true;
    struct mp_doc *doc = mp_doc_parse_named(file->path, file->entry.data, file->entry.size);
    bool is_yaml = !doc->error.message;
    mp_doc_free(doc);
    return !is_yaml;
}

static void survey_loaded(struct mp_chart_files *files, struct mp_chart_file *file) {
    for (size_t i = 0; i < files->files.count; i++) {
        struct mp_chart_file *loader = files->files.items[i];
        if (!may_load(loader, file))
            continue;
        file->loader = loader;
        if (!mp_chart_is_template(file) && is_loaded_as_template(loader, file))
            file->template = mp_template_read(&files->arena, file->entry.data);
        if (file->role == MP_CHART_OTHER)
            survey_edits(files, loader, file);
    }
}

void mp_chart_survey(struct mp_chart_files *files) {
    for (size_t i = 0; i < files->files.count; i++) {
        struct mp_chart_file *file = files->files.items[i];
        if (file->role == MP_CHART_TEMPLATE && !file->entry.too_large && !mp_text_ends_with(file->path, "NOTES.txt"))
            file->template = mp_template_read(&files->arena, file->entry.data);
    }
    for (size_t i = 0; i < files->files.count; i++) {
        struct mp_chart_file *file = files->files.items[i];
        if (file->role != MP_CHART_TEMPLATE && mp_chart_spells_out_crd(file))
            survey_loaded(files, file);
        if (file->template.unsafe && !file->template.broken_line)
            require_for_action(files, file, file->template.unsafe);
        if (!mp_strings_contain(&file->template.actions.strings, MP_KIND_CRD))
            continue;
        const struct mp_action *builder = find_action(file, "\"kind\"\\s+\"" MP_KIND_CRD "\"");
        if (builder)
            require_for_action(files, file, builder);
    }
}
