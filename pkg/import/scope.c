// SPDX-License-Identifier: Apache-2.0
/* Says which model names a source answers for, and which registered models of those names it lacks. */
#include "import/scope.h"

#include "model/views.h"

#include <fnmatch.h>

void mp_scope_add(struct mp_scope *scope, struct mp_arena *arena, const struct mp_package *package) {
    if (!package->model)
        return;
    const char *name = mp_arena_strdup(arena, package->name);
    mp_map_put(arena, &scope->versions, mp_import_model_key(arena, name, package->version), name);
    if (!mp_definition_is_ignored(package->model))
        mp_map_put(arena, &scope->names, name, name);
}

bool mp_scope_covers(const struct mp_scope *scope, const char *name) {
    for (size_t i = 0; i < scope->globs.count; i++)
        if (fnmatch(scope->globs.items[i], name, 0) == 0)
            return true;
    return scope->globs.count == 0 && mp_map_get(&scope->names, name);
}

struct mp_strings mp_scope_unmatched(struct mp_arena *arena, const struct mp_scope *scope, struct mp_strings names) {
    struct mp_strings unmatched = {0};
    for (size_t i = 0; i < scope->globs.count; i++) {
        bool matches = false;
        for (size_t k = 0; !matches && k < names.count; k++)
            matches = fnmatch(scope->globs.items[i], names.items[k], 0) == 0;
        if (!matches)
            MP_PUSH(arena, &unmatched, scope->globs.items[i]);
    }
    return unmatched;
}

int mp_scope_list(struct mp_scope_listing *out, const struct mp_scope *scope, struct mp_import_session *session,
                  const char *name, struct mp_error *err) {
    struct mp_arena *arena = &session->arena;
    struct mp_registered_models all;
    *out = (struct mp_scope_listing){0};
    if (mp_import_session_find(&all, arena, session, (struct mp_model_filter){.name = name}, err) < 0)
        return -1;
    mp_registered_sort(all);
    for (size_t i = 0; i < all.count; i++) {
        const struct mp_registered_model *model = &all.items[i];
        const char *key = mp_import_model_key(arena, model->name, model->version);
        mp_map_put(arena, &out->versions, key, model);
        if (!mp_scope_covers(scope, model->name))
            MP_PUSH(arena, &out->outside, *model);
        else if (!mp_map_get(&scope->versions, key))
            MP_PUSH(arena, &out->surplus, *model);
    }
    return 0;
}
