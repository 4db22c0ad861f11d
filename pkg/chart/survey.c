// SPDX-License-Identifier: Apache-2.0
/* Works out which files of a chart are templates, which are loaded by one, and which only helm can read. */
#include "chart/survey.h"

#include "base/fs.h"
#include "base/pattern.h"
#include "base/text.h"
#include "crd/read.h"

#include <string.h>

bool mp_chart_mentions_crd(const struct mp_chart_file *file) {
    const char *text = file->entry.data ? file->entry.data : "";
    for (const char *at = strstr(text, MP_KIND_CRD); at; at = strstr(at + 1, MP_KIND_CRD)) {
        const char *key_end = at;
        while (key_end > text && strchr(" :\"'", key_end[-1]))
            key_end--;
        if (key_end - text >= 4 && mp_text_starts_with(key_end - 4, "kind"))
            return true;
    }
    return false;
}

bool mp_chart_is_template(const struct mp_chart_file *file) {
    return file->template.plain != NULL;
}

const struct mp_chart_file *mp_chart_writer(const struct mp_chart_file *file) {
    return file->loader ? file->loader : file;
}

/* A glob or a format names the files that start as it does. */
static bool names_file(const struct mp_chart_file *template, const struct mp_chart_file *file) {
    if (template->chart != file->chart)
        return false;
    const struct mp_strings *strings = &template->template.actions.strings;
    for (size_t i = 0; i < strings->count; i++) {
        const char *name = strings->items[i];
        size_t fixed = strcspn(name, "*?[{%");
        if (strpbrk(name, "/.*") && (fixed || *name == '*') && strncmp(name, file->path, fixed) == 0)
            return true;
    }
    return false;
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
        bool loads = file->loader && strstr(other->entry.data, ".Files") && names_file(other, file);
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

static void require_for_action(struct mp_chart_files *files, struct mp_chart_file *file,
                               const struct mp_action *action) {
    const char *cause = mp_arena_printf(&files->arena, "`{{ %.80s }}` could change the spec of a CRD", action->body);
    mp_chart_require_helm(files, file, action->line, cause);
}

/* The action with which a template edits what it loads in a way that may bear on a component, or NULL. */
static const struct mp_action *edit_of(struct mp_arena *arena, const struct mp_chart_file *loader,
                                       const struct mp_chart_file *file) {
    const char *schema = strstr(file->entry.data, "openAPIV3Schema");
    const char *group = strstr(file->entry.data, " group: ");
    const char *group_line = group ? mp_arena_strndup(arena, group, strcspn(group, "\n")) : "";
    for (size_t i = 0; i < loader->template.actions.items.count; i++) {
        const struct mp_action *action = &loader->template.actions.items.items[i];
        for (const char *at = strstr(action->body, "replace \""); at; at = strstr(at + 1, "replace \"")) {
            const char *start = at + strlen("replace \"");
            const char *old = mp_arena_strndup(arena, start, strcspn(start, "\""));
            /* A key such as `metadata:` is replaced to add labels, and an ending or a dot to make a name. */
            bool is_word = strlen(old) > 3 && !strchr(old, ':') && !strchr(old, '/') && *old != '.';
            if (is_word && (strstr(group_line, old) || (schema && strstr(schema, old))))
                return action;
        }
    }
    if (!find_action(loader, "fromYaml"))
        return NULL;
    return find_action(loader, "\\b(set|unset|omit|merge\\w*)\\b.*(\"(versions|names|scope|group|served|schema)\"|"
                               "\\.spec\\.(versions|names))");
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
        if (loader->role != MP_CHART_TEMPLATE || !mp_chart_is_template(loader) ||
            !strstr(loader->entry.data, ".Files") || !names_file(loader, file))
            continue;
        file->loader = loader;
        if (!mp_chart_is_template(file) && is_loaded_as_template(loader, file))
            file->template = mp_template_read(&files->arena, file->entry.data);
        const struct mp_action *edit = file->role == MP_CHART_OTHER ? edit_of(&files->arena, loader, file) : NULL;
        if (edit) {
            require_for_action(files, loader, edit);
            file->is_rendered = true;
        }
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
        if (file->role != MP_CHART_TEMPLATE && mp_chart_mentions_crd(file))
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
