// SPDX-License-Identifier: Apache-2.0
/* Plans the move of definitions to another schema version or syntax. */
#include "author/convert.h"

#include "author/rewrite.h"
#include "author/rules.h"
#include "author/scaffold.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "doc/write.h"
#include "model/names.h"
#include "scheme/spelling.h"
#include "validate/errors/errors.h"

#include <string.h>

static int refuse_target(const char *name, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_strings known = {0};
    size_t count = 0;
    const struct mp_scheme_type *types = mp_scheme_types(&count);
    enum mp_kind meant = mp_scheme_kind_of(name);
    bool any_kind = meant == MP_KIND_UNKNOWN || meant == MP_KIND_CONNECTION;
    for (size_t i = 0; i < count; i++)
        if (types[i].kind != MP_KIND_CONNECTION && (any_kind || types[i].kind == meant))
            MP_PUSH(&arena, &known, types[i].schema_version);
    mp_error_format(err, MP_ERR_USAGE, "cannot convert to `%s`", name);
    mp_error_format_help(err, "--to takes %s", mp_text_join(&arena, &known, ", "));
    mp_arena_free(&arena);
    return -1;
}

int mp_conversion_add_target(struct mp_conversion *conversion, const char *name, struct mp_error *err) {
    size_t count = 0, found = 0;
    const struct mp_scheme_type *types = mp_scheme_types(&count);
    for (const struct mp_scheme_type *type = types; type < types + count; type++) {
        if (type->kind == MP_KIND_CONNECTION ||
            (!mp_text_equal(name, type->schema_version) && !mp_text_equal(name, type->version)))
            continue;
        const struct mp_scheme_type *earlier = conversion->to[type->kind];
        if (earlier && earlier != type) {
            mp_error_format(err, MP_ERR_USAGE, "--to names both %s and %s", earlier->schema_version, type->version);
            return mp_error_help(err, "give one version for each kind");
        }
        conversion->to[type->kind] = type;
        found++;
    }
    return found ? 0 : refuse_target(name, err);
}

static bool covers_kind(const struct mp_conversion *conversion, enum mp_kind kind) {
    bool has_target = false;
    for (size_t i = 0; i < MP_COUNT(conversion->to); i++)
        has_target |= conversion->to[i] != NULL;
    return has_target ? conversion->to[kind] != NULL : kind != MP_KIND_UNKNOWN;
}

/*
 * A key that is there in both spellings stays as it is. So does a null matrix: Meshery writes that filler in either
 * spelling within one version, and respelling it could not be undone.
 */
static void respell(struct mp_rewrite *rewrite, struct mp_node *object, enum mp_spelling_place place,
                    const struct mp_scheme_type *to) {
    MP_FOR_EACH (member, mp_node_is(object, MP_OBJECT) ? object : NULL) {
        const struct mp_spelling *spelling = mp_spelling_find(place, member->key);
        bool is_filler = place == MP_IN_SELECTOR_ITEM && member->type == MP_NULL;
        if (spelling && !is_filler && !mp_node_get(object, mp_spelling_in(spelling, to)))
            mp_rewrite_rename_key(rewrite, member, mp_spelling_in(spelling, to));
    }
}

static void respell_relationship(struct mp_rewrite *rewrite, struct mp_node *root, const struct mp_scheme_type *to) {
    static const char *const lists[] = {"allow.from", "allow.to", "deny.from", "deny.to"};
    respell(rewrite, root, MP_IN_RELATIONSHIP, to);
    respell(rewrite, mp_node_find(root, "metadata.styles"), MP_IN_RELATIONSHIP_STYLES, to);
    MP_FOR_EACH (set, mp_node_get(root, "selectors"))
        for (size_t i = 0; i < MP_COUNT(lists); i++)
            MP_FOR_EACH (item, mp_node_find(set, lists[i]))
                respell(rewrite, item, MP_IN_SELECTOR_ITEM, to);
}

static void convert_definition(struct mp_rewrite *rewrite, struct mp_node *root, const struct mp_scheme_type *to) {
    mp_rewrite_set(rewrite, mp_node_get_nocase(root, "schemaVersion"),
                   mp_node_new_string(rewrite->arena, to->schema_version));
    if (to->kind == MP_KIND_RELATIONSHIP)
        respell_relationship(rewrite, root, to);
    else
        respell(rewrite, root, to->kind == MP_KIND_MODEL ? MP_IN_MODEL : MP_IN_COMPONENT, to);
}

/* The adapters kept a component's looks in `metadata`, and a copy of the model, which today is in the model's file. */
static struct mp_node *from_old_form(struct mp_arena *arena, const struct mp_node *model, const struct mp_node *old,
                                     const struct mp_scheme_type *to) {
    static const char *const moved[] = {"kind", "apiVersion", "schema", "model", "metadata", NULL};
    struct mp_node *component =
        mp_scaffold_component(arena, model, mp_node_string(old, "kind"), mp_node_string(old, "apiVersion"), NULL);
    mp_node_set_string(arena, component, "schemaVersion", to->schema_version);
    mp_node_set_string(arena, mp_node_get(component, "component"), "schema", mp_node_string(old, "schema"));
    MP_FOR_EACH (member, old)
        if (!mp_text_in(member->key, moved) && !mp_node_is_blank(member))
            mp_node_set(arena, component, member->key, mp_node_copy(arena, member));
    struct mp_node *styles = mp_node_get(component, "styles"), *metadata = mp_node_get(component, "metadata");
    MP_FOR_EACH (member, mp_node_get(old, "metadata"))
        if (member->key && !mp_node_is_blank(member))
            mp_node_set(arena, mp_node_get(styles, member->key) ? styles : metadata, member->key,
                        mp_node_copy(arena, member));
    return component;
}

struct plan {
    struct mp_arena *arena;
    struct mp_findings *findings;
    struct mp_package *package;
    const struct mp_conversion *conversion;
    struct mp_map taken_paths; /* of the file that has, or will give, each */
    struct mp_converted result;
    bool is_blocked;
};

static void add_new_file(struct plan *plan, const struct mp_file *old, const char *path, struct mp_node *root) {
    struct mp_change change = mp_change_of_trees(plan->arena, path, NULL, &root, 1, plan->conversion->syntax);
    change.like = old->disk_path;
    const struct mp_file *there = mp_map_get(&plan->taken_paths, path);
    /* A run that was interrupted has written some files, and removed none yet. */
    if (there && there != old && there->data && there->size == change.len &&
        !memcmp(there->data, change.text, change.len))
        return;
    if (there || (old->disk_path && mp_fs_exists(path))) {
        mp_findings_add(plan->findings, &mp_rule_file_in_the_way, mp_at_name(old->display),
                        "as %s it would overwrite %s", mp_syntax_extension(plan->conversion->syntax), path);
        mp_findings_help(plan->findings, "rename or remove one of the two");
        plan->is_blocked = true;
    }
    mp_map_put(plan->arena, &plan->taken_paths, path, old);
    MP_PUSH(plan->arena, &plan->result.changes, change);
}

/* JSON holds one document, so the later ones of a YAML file get files of their own. */
static void change_syntax(struct plan *plan, const struct mp_file *file, struct mp_node *const *roots, size_t count,
                          const char *old_path) {
    const char *dot = strrchr(mp_path_base(old_path), '.');
    int stem = (int)(dot ? (size_t)(dot - old_path) : strlen(old_path));
    MP_PUSH(plan->arena, &plan->result.changes, (struct mp_change){old_path, file});
    for (size_t i = 0; i < count; i++) {
        const char *number = i ? mp_arena_printf(plan->arena, "-%zu", i + 1) : "";
        const char *path = mp_arena_printf(plan->arena, "%.*s%s.%s", stem, old_path, number,
                                           mp_syntax_extension(plan->conversion->syntax));
        add_new_file(plan, file, path, roots[i]);
    }
}

/* `change` holds the roots in the file's own syntax. */
static void add_change(struct plan *plan, struct mp_change change, struct mp_node *const *roots, size_t count) {
    const struct mp_conversion *conversion = plan->conversion;
    const struct mp_file *file = change.before;
    bool is_named_json = mp_text_ends_with_nocase(file->path, ".json");
    bool moves = conversion->changes_syntax && is_named_json != (conversion->syntax == MP_JSON);
    if (conversion->changes_syntax && !moves && conversion->syntax != file->doc->syntax) /* JSON in a .yaml file */
        change = mp_change_of_trees(plan->arena, change.path, file, roots, count, conversion->syntax);
    if (moves)
        change_syntax(plan, file, roots, count, change.path);
    else if (change.text)
        MP_PUSH(plan->arena, &plan->result.changes, change);
    plan->result.files += moves || change.text;
}

static void convert_file(struct plan *plan, const struct mp_file *file) {
    const struct mp_conversion *conversion = plan->conversion;
    struct mp_rewrite rewrite = mp_rewrite_start(plan->arena, plan->package, file);
    for (size_t i = 0; i < file->definition_count; i++) {
        const struct mp_definition *definition = rewrite.definitions[i];
        const struct mp_scheme_type *to = conversion->to[definition->kind];
        plan->result.considered += covers_kind(conversion, definition->kind);
        if (to && to != definition->type)
            convert_definition(&rewrite, rewrite.roots[i], to);
    }
    add_change(plan, mp_rewrite_finish(&rewrite), rewrite.roots, file->definition_count);
}

static void convert_old_component(struct plan *plan, const struct mp_file *file) {
    const struct mp_node *model = plan->package->model ? plan->package->model->root : NULL;
    struct mp_node *root =
        from_old_form(plan->arena, model, file->doc->roots.items[0], plan->conversion->to[MP_KIND_COMPONENT]);
    const char *path = mp_file_location(plan->arena, file);
    plan->result.considered++;
    add_change(plan, mp_change_of_trees(plan->arena, path, file, &root, 1, file->doc->syntax), &root, 1);
}

/* A file that cannot be read concerns the conversion unless its place shows it to be of another kind. */
static bool concerns(const struct plan *plan, const struct mp_file *file) {
    for (size_t i = 0; i < file->definition_count; i++)
        if (covers_kind(plan->conversion, plan->package->definitions.items[file->first_definition + i]->kind))
            return true;
    if (file->definition_count || file->role == MP_FILE_ASSET || file->role == MP_FILE_SKIPPED)
        return false;
    enum mp_kind kind = mp_kind_by_path(file->path);
    return kind == MP_KIND_UNKNOWN || covers_kind(plan->conversion, kind);
}

static bool is_convertible(const struct plan *plan, const struct mp_file *file) {
    struct mp_error unused;
    if (!file->definition_count || mp_doc_check(file->doc, file->display, &unused) < 0)
        return false;
    for (size_t i = 0; i < file->definition_count; i++) {
        const struct mp_definition *definition = plan->package->definitions.items[file->first_definition + i];
        if (plan->conversion->to[definition->kind] && !definition->type)
            return false;
    }
    return true;
}

static void report_obstacle(struct plan *plan, struct mp_file *file) {
    size_t before = plan->findings->count;
    mp_errors_check_file(plan->findings, plan->package, file, &(struct mp_validate_options){0});
    mp_findings_keep_errors(plan->findings, before);
    plan->is_blocked |= plan->findings->count > before;
}

struct mp_converted mp_convert(struct mp_arena *arena, struct mp_findings *findings, struct mp_package *package,
                               const struct mp_conversion *conversion) {
    struct plan plan = {arena, findings, package, conversion};
    for (size_t i = 0; i < package->files.count; i++)
        mp_map_put(arena, &plan.taken_paths, mp_file_location(arena, package->files.items[i]), package->files.items[i]);
    for (size_t i = 0; i < package->files.count; i++) {
        struct mp_file *file = package->files.items[i];
        if (file->is_old_component && conversion->to[MP_KIND_COMPONENT])
            convert_old_component(&plan, file);
        else if (concerns(&plan, file) && is_convertible(&plan, file))
            convert_file(&plan, file);
        else if (concerns(&plan, file))
            report_obstacle(&plan, file);
    }
    return plan.is_blocked ? (struct mp_converted){0} : plan.result;
}
