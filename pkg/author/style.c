// SPDX-License-Identifier: Apache-2.0
/* Sets the icons, colours, shape and names of a model and its components. */
#include "author/style.h"

#include "author/component.h"
#include "author/scaffold.h"
#include "base/fs.h"
#include "base/text.h"
#include "http/url.h"
#include "scheme/icon.h"
#include "scheme/looks.h"

int mp_style_read_icon(const char **out, struct mp_arena *arena, const char *path, struct mp_error *err) {
    struct mp_buffer bytes = {0};
    if (mp_url_is_http(path)) {
        mp_error_format(err, MP_ERR_USAGE, "an icon is read from a file, and not from a URL");
        return mp_error_help(err, "download it, and name the file");
    }
    int rc = mp_fs_read(&bytes, path, MP_LIMIT_ICON_BYTES, err);
    if (rc == 0) {
        struct mp_doc *doc = mp_doc_of_text(mp_buffer_text(&bytes), bytes.len);
        struct mp_icon_verdict verdict = mp_icon_check(doc->text, doc->len);
        *out = mp_arena_strndup(arena, doc->text, doc->len);
        mp_doc_free(doc);
        if (verdict.fault) {
            mp_error_format(err, MP_ERR_INVALID, "%s holds %s", path, mp_icon_fault_text(arena, verdict));
            rc = mp_error_help(err, "%s", mp_icon_fault_help(verdict));
        }
    }
    mp_buffer_free(&bytes);
    return rc;
}

struct styling {
    struct mp_arena *arena;
    struct mp_rewrite *rewrite;
    bool has_changed;
};

static void put(struct styling *styling, struct mp_node *object, const char *key, struct mp_node *value) {
    struct mp_node *member = mp_node_get_nocase(object, key);
    if (mp_node_equal(member, value))
        return;
    styling->has_changed = true;
    if (!styling->rewrite)
        mp_node_set(styling->arena, object, member ? member->key : key, value);
    else if (member)
        mp_rewrite_set(styling->rewrite, member, value);
    else
        mp_rewrite_add(styling->rewrite, object, key, value);
}

static bool are_objects(const struct mp_node *a, const struct mp_node *b) {
    return mp_node_is(a, MP_OBJECT) && mp_node_is(b, MP_OBJECT);
}

/* Puts the members of `wanted` into `object`, and keeps its others at any depth. */
static void merge(struct styling *styling, struct mp_node *object, const struct mp_node *wanted) {
    /* Inner members go first: in YAML an object and its last member end at the same place. */
    MP_FOR_EACH (member, wanted)
        if (are_objects(member, mp_node_get_nocase(object, member->key)))
            merge(styling, mp_node_get_nocase(object, member->key), member);
    MP_FOR_EACH (member, wanted)
        if (!are_objects(member, mp_node_get_nocase(object, member->key)))
            put(styling, object, member->key, mp_node_borrow(styling->arena, member));
}

/* The members that a definition of this kind is to have. */
static struct mp_node *wanted_members(struct mp_arena *arena, const struct mp_style *style, enum mp_kind kind) {
    bool is_model = kind == MP_KIND_MODEL;
    const char *looks = mp_looks_key(kind);
    const struct {
        const char *parent, *key, *text;
    } fields[] = {
        {looks, "primaryColor", style->colour},
        {looks, "secondaryColor", style->secondary_colour},
        {looks, "shape", style->shape},
        {looks, "svgColor", style->icon},
        {looks, "svgWhite", style->white_icon},
        {looks, "svgComplete", style->complete_icon},
        {"category", "name", is_model ? style->category : NULL},
        {NULL, "displayName", is_model ? style->display_name : NULL},
    };
    struct mp_node *wanted = mp_node_new(arena, MP_OBJECT);
    for (size_t i = 0; looks && i < MP_COUNT(fields); i++) {
        if (!fields[i].text)
            continue;
        struct mp_node *parent = fields[i].parent ? mp_node_ensure(arena, wanted, fields[i].parent, MP_OBJECT) : wanted;
        mp_node_set_string(arena, parent, fields[i].key, fields[i].text);
    }
    return wanted;
}

static bool apply(struct mp_arena *arena, const struct mp_node *wanted, struct mp_node *root,
                  struct mp_rewrite *rewrite) {
    struct styling styling = {arena, rewrite};
    if (mp_node_is(root, MP_OBJECT))
        merge(&styling, root, wanted);
    return styling.has_changed;
}

bool mp_style_apply(struct mp_arena *arena, const struct mp_style *style, enum mp_kind kind, struct mp_node *root,
                    struct mp_rewrite *rewrite) {
    return apply(arena, wanted_members(arena, style, kind), root, rewrite);
}

static bool is_in_scope(const struct mp_definition *definition, struct mp_style_scope scope) {
    if (definition->kind == MP_KIND_MODEL)
        return !scope.kinds.count;
    return definition->kind == MP_KIND_COMPONENT && !scope.model_only &&
           (!scope.kinds.count || mp_strings_contain(&scope.kinds, definition->name));
}

/* Whether a look was chosen for the component: it is neither the model's nor what a new component gets. */
static bool is_own(const struct mp_node *look, const struct mp_node *model, const struct mp_node *fresh) {
    const struct mp_node *usual[] = {mp_looks_of(MP_KIND_MODEL, model), mp_looks_of(MP_KIND_COMPONENT, fresh)};
    const char *text = mp_node_text(look, "");
    for (size_t i = 0; *text && i < MP_COUNT(usual); i++)
        if (mp_text_equal_nocase(text, mp_node_text(mp_node_get_nocase(usual[i], look->key), "")))
            return false;
    return *text;
}

/* The wanted members without those that would replace a look of the component's own, or NULL if none would. */
static struct mp_node *without_own(struct mp_arena *arena, const struct mp_node *wanted,
                                   const struct mp_node *component, const struct mp_node *model,
                                   const struct mp_node *fresh) {
    struct mp_node *rest = mp_node_new(arena, MP_OBJECT);
    bool has_own = false;
    MP_FOR_EACH (look, mp_looks_of(MP_KIND_COMPONENT, wanted)) {
        const struct mp_node *present = mp_node_get_nocase(mp_looks_of(MP_KIND_COMPONENT, component), look->key);
        if (!mp_node_equal(present, look) && is_own(present, model, fresh))
            has_own = true;
        else
            mp_node_append(mp_node_ensure(arena, rest, look->parent->key, MP_OBJECT), mp_node_borrow(arena, look));
    }
    return has_own ? rest : NULL;
}

int mp_style_plan(struct mp_styled *out, struct mp_arena *arena, const struct mp_package *package,
                  const struct mp_style *style, struct mp_style_scope scope, struct mp_error *err) {
    *out = (struct mp_styled){0};
    for (size_t i = 0; i < scope.kinds.count; i++)
        if (!mp_components_of_kind(arena, package, scope.kinds.items[i]).count)
            return mp_component_refuse_kind(package, scope.kinds.items[i], err);
    const struct mp_node *for_model = wanted_members(arena, style, MP_KIND_MODEL);
    struct mp_node *for_components = wanted_members(arena, style, MP_KIND_COMPONENT);
    if (scope.kinds.count && style->display_name)
        mp_node_set_string(arena, for_components, "displayName", style->display_name);
    const struct mp_node *model = package->model->root;
    const struct mp_node *fresh = mp_scaffold_component(arena, model, "", "", mp_node_new(arena, MP_OBJECT));

    for (size_t i = 0; i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        if (!file->definition_count)
            continue;
        struct mp_rewrite rewrite = mp_rewrite_start(arena, package, file);
        for (size_t k = 0; k < file->definition_count; k++) {
            if (!is_in_scope(rewrite.definitions[k], scope))
                continue;
            if (rewrite.definitions[k]->kind == MP_KIND_MODEL) {
                out->changes_model |= apply(arena, for_model, rewrite.roots[k], &rewrite);
                continue;
            }
            const struct mp_node *rest = without_own(arena, for_components, rewrite.definitions[k]->root, model, fresh);
            if (rest && !scope.kinds.count)
                MP_PUSH(arena, &out->with_own, rewrite.definitions[k]->name);
            out->components +=
                apply(arena, rest && scope.keeps_own ? rest : for_components, rewrite.roots[k], &rewrite);
        }
        struct mp_change change = mp_rewrite_finish(&rewrite);
        if (change.text)
            MP_PUSH(arena, &out->changes, change);
        if (rewrite.is_afresh)
            MP_PUSH(arena, &out->reformatted, change.path);
    }
    return 0;
}
