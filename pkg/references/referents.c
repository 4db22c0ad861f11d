// SPDX-License-Identifier: Apache-2.0
/* Indexes the kinds that fields may refer to, by the words of their names. */
#include "base/text.h"
#include "model/views.h"
#include "references/conventions.h"
#include "references/kubernetes.h"
#include "references/words.h"

#include <string.h>

static void index_as(struct mp_arena *arena, struct mp_map *map, const char *key, const struct mp_referent *referent) {
    struct mp_referent_list *list = mp_map_ensure(arena, map, key, sizeof *list);
    for (size_t i = 0; i < list->count; i++) {
        const struct mp_referent *known = list->items[i];
        if (!strcmp(known->kind, referent->kind) && !strcmp(known->group, referent->group) &&
            !strcmp(known->model, referent->model))
            return;
    }
    MP_PUSH(arena, list, referent);
}

struct mp_referents mp_referents_new(struct mp_arena *arena) {
    struct mp_referents referents = {arena};
    for (const char *const *kind = mp_kubernetes_kinds; *kind; kind++) {
        struct mp_referent *referent = mp_arena_alloc(arena, 1, sizeof *referent);
        *referent = (struct mp_referent){MP_KUBERNETES, *kind, "", true};
        index_as(arena, &referents.by_name, mp_text_lower(arena, *kind), referent);
    }
    for (const struct mp_built_in_convention *built_in = mp_conventions.built_ins; built_in->kind; built_in++)
        for (const char *const *alias = built_in->aliases; *alias; alias++)
            index_as(arena, &referents.by_name, *alias, mp_referents_find(&referents, built_in->kind));
    return referents;
}

void mp_referents_add_kind(struct mp_referents *referents, const char *model, const char *kind,
                           const char *api_version) {
    struct mp_arena *arena = referents->arena;
    struct mp_referent *referent = mp_arena_alloc(arena, 1, sizeof *referent);
    const char *group = mp_arena_strndup(arena, api_version, strcspn(api_version, "/"));
    *referent = (struct mp_referent){model, mp_arena_strdup(arena, kind), group};
    struct mp_strings words = mp_words_of_name(arena, kind);
    const char *key = mp_words_key(arena, &words, 0, words.count);
    index_as(arena, &referents->by_name, key, referent);
    if (strchr(group, '.'))
        index_as(arena, &referents->by_name, mp_arena_printf(arena, "%.*s%s", (int)strcspn(group, "."), group, key),
                 referent);
    for (size_t i = 1; i < words.count; i++)
        index_as(arena, &referents->by_ending, mp_words_key(arena, &words, i, words.count - i), referent);
}

void mp_referents_add(struct mp_referents *referents, const struct mp_package *package) {
    if (!*package->name || !strcmp(package->name, MP_KUBERNETES))
        return;
    const char *model = mp_arena_strdup(referents->arena, package->name);
    for (size_t i = 0; i < package->components.count; i++) {
        struct mp_component_view component = mp_component_view(package->components.items[i]->packed);
        if (*component.kind && !component.is_annotation && !mp_definition_is_ignored(package->components.items[i]))
            mp_referents_add_kind(referents, model, component.kind, component.api_version);
    }
}

static const struct mp_referent_list *kinds_spelt_like(const struct mp_referents *referents, const char *kind) {
    struct mp_arena scratch = {0};
    struct mp_strings words = mp_words_of_text(&scratch, kind);
    const struct mp_referent_list *list =
        mp_map_get(&referents->by_name, mp_words_key(&scratch, &words, 0, words.count));
    mp_arena_free(&scratch);
    return list;
}

const struct mp_referent *mp_referents_find(const struct mp_referents *referents, const char *kind) {
    const struct mp_referent_list *list = kinds_spelt_like(referents, kind);
    const struct mp_referent *found = NULL;
    for (size_t i = 0; list && i < list->count; i++)
        if (!strcmp(list->items[i]->kind, kind) && (!found || found->is_built_in))
            found = list->items[i];
    return found;
}

bool mp_referent_has_namesake(const struct mp_referents *referents, const struct mp_referent *referent) {
    const struct mp_referent_list *list = kinds_spelt_like(referents, referent->kind);
    for (size_t i = 0; list && i < list->count; i++) {
        const struct mp_referent *other = list->items[i];
        if (!strcmp(other->kind, referent->kind) && !other->is_built_in && strcmp(other->group, referent->group) != 0)
            return true;
    }
    return false;
}
