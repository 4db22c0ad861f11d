// SPDX-License-Identifier: Apache-2.0
/* Finds the references of every component of a model, and which of them its relationships already cover. */
#include "base/pattern.h"
#include "base/text.h"
#include "base/workers.h"
#include "infer/infer.h"
#include "model/identity.h"
#include "model/index.h"
#include "model/relationship.h"
#include "model/views.h"

#include <string.h>

/* Of several versions of a model, the newest is read. A fault in one of them fails nothing. */
static void add_other_models(struct mp_inference *inference) {
    struct mp_model_locations models = {0};
    struct mp_map added = {0};
    if (inference->options->model_index)
        mp_model_index_locate(&models, &inference->arena, inference->options->model_index, NULL);
    for (size_t i = 0; i < models.count; i++) {
        struct mp_model_location at = models.items[i];
        const char *name = mp_catalog_identity(&inference->arena, at.catalog, at.index).name;
        struct mp_package *other = NULL;
        struct mp_error ignored;
        if (mp_map_get(&added, name) || mp_catalog_load(&other, at.catalog, at.index, &ignored) < 0)
            continue;
        mp_map_put(&inference->arena, &added, name, inference);
        mp_referents_add(&inference->referents, other);
        mp_package_free(other);
    }
}

struct mp_link *mp_inference_link(struct mp_inference *inference, const char *kind,
                                  const struct mp_field_reference *reference, const struct mp_referent *target) {
    struct mp_arena *arena = &inference->arena;
    struct mp_link link = {kind, reference, mp_reference_path_text(arena, &reference->path), target, "?"};
    if (target && !strcmp(target->model, inference->package->name))
        link.target_name = target->kind;
    else if (target)
        link.target_name = mp_arena_printf(arena, "%s/%s", target->model, target->kind);
    link.entry = mp_arena_printf(arena, "%s %s %s", kind, link.path, link.target_name);
    link.evidence = reference->evidence;
    void **slot = mp_map_slot(arena, &inference->by_entry, link.entry);
    if (!*slot) {
        *slot = memcpy(mp_arena_alloc(arena, 1, sizeof link), &link, sizeof link);
        MP_PUSH(arena, &inference->links, *slot);
    }
    return *slot;
}

struct search {
    const struct mp_inference *inference;
    struct mp_arena *arenas;
    struct mp_references *found;
};

static void search_component(void *context, size_t index) {
    struct search *search = context;
    const struct mp_definition *component = search->inference->package->components.items[index];
    if (*component->name && !mp_definition_is_ignored(component))
        search->found[index] =
            mp_references_find(&search->arenas[index], &search->inference->referents, component->packed);
}

static void find_links(struct mp_inference *inference) {
    struct mp_arena *arena = &inference->arena;
    const struct mp_definitions *components = &inference->package->components;
    struct search search = {inference, mp_arena_alloc(arena, components->count, sizeof *search.arenas),
                            mp_arena_alloc(arena, components->count, sizeof *search.found)};
    mp_workers_run(components->count, search_component, &search);
    for (size_t i = 0; i < components->count; i++) {
        const char *kind = components->items[i]->name;
        mp_arena_adopt(arena, &search.arenas[i]);
        if (search.found[i].cut_short)
            MP_PUSH(arena, &inference->cut_short, kind);
        for (size_t k = 0; k < search.found[i].count; k++) {
            const struct mp_field_reference *reference = &search.found[i].items[k];
            if (!reference->targets.count)
                mp_inference_link(inference, kind, reference, NULL);
            for (size_t t = 0; t < reference->targets.count; t++)
                mp_inference_link(inference, kind, reference, reference->targets.items[t])->is_sure |=
                    reference->is_sure;
        }
    }
}

bool mp_definition_is_inferred(const struct mp_definition *definition) {
    return mp_node_is_true(mp_node_find(definition->packed, "metadata." MP_INFERRED_KEY));
}

static bool selects_any(const struct mp_items *items, const struct mp_referent *target) {
    for (size_t i = 0; i < items->count; i++)
        if (!target || mp_selector_selects(items->items[i].kind, target->kind, NULL))
            return true;
    return false;
}

/* A path of a binding's third component leads to the item that it is written in; any other, to the other side. */
static bool covers(const struct mp_relationship *relationship, const struct mp_path_use *use,
                   const struct mp_link *link) {
    if (!mp_selector_selects(use->kind, link->kind, NULL))
        return false;
    if (use->kind != use->item->kind)
        return selects_any(&(struct mp_items){(struct mp_item *)use->item, 1}, link->target);
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        if (set->from.count && set->from.items[0].node->parent == use->item->node->parent)
            return selects_any(&set->to, link->target);
        if (set->to.count && set->to.items[0].node->parent == use->item->node->parent)
            return selects_any(&set->from, link->target);
    }
    return false;
}

/* Links are indexed by path and kind, and under `*` by path alone: many kinds may have the same field. */
static const char *index_key(struct mp_arena *arena, const char *kind, const char *path) {
    return mp_arena_printf(arena, "%s\n%s", kind, path);
}

static void index_link(struct mp_arena *arena, struct mp_map *index, const char *kind, struct mp_link *link) {
    struct mp_links *links = mp_map_ensure(arena, index, index_key(arena, kind, link->path), sizeof *links);
    MP_PUSH(arena, links, link);
}

static void mark_covered(struct mp_arena *scratch, const struct mp_map *index, const struct mp_definition *definition) {
    const struct mp_relationship *relationship = mp_relationship_read(scratch, definition->packed);
    struct mp_path_uses uses = mp_relationship_paths(scratch, relationship);
    enum mp_link_state state = mp_definition_is_inferred(definition) ? MP_LINK_INFERRED : MP_LINK_HAND_WRITTEN;
    for (size_t i = 0; i < uses.count; i++) {
        const char *path = mp_reference_path_text(scratch, uses.items[i].segments), *kind = uses.items[i].kind;
        bool names_one = !mp_selector_is_wildcard(kind) && mp_pattern_is_literal(kind);
        const struct mp_links *links = mp_map_get(index, index_key(scratch, names_one ? kind : "*", path));
        for (size_t k = 0; links && k < links->count; k++) {
            struct mp_link *link = links->items[k];
            if (link->state != MP_LINK_HAND_WRITTEN && covers(relationship, &uses.items[i], link)) {
                link->state = state;
                link->by = definition;
            }
        }
    }
}

void mp_inference_set_states(struct mp_inference *inference) {
    struct mp_arena scratch = {0};
    struct mp_map index = {0};
    for (size_t i = 0; i < inference->links.count; i++) {
        struct mp_link *link = inference->links.items[i];
        link->by = NULL;
        link->state = MP_LINK_NEW;
        if (!link->target)
            link->state = MP_LINK_NO_TARGET;
        else if (mp_settled_has(&inference->settled, link->entry))
            link->state = MP_LINK_DECLINED;
        else if (link->reference->is_rare && !link->seen.count)
            link->state = MP_LINK_LEFT_OUT;
        index_link(&scratch, &index, link->kind, link);
        index_link(&scratch, &index, "*", link);
    }
    for (size_t i = 0; i < inference->package->relationships.count; i++)
        mark_covered(&scratch, &index, inference->package->relationships.items[i]);
    mp_arena_free(&scratch);
}

int mp_inference_open(struct mp_inference *inference, const char *folder, struct mp_error *err) {
    if (mp_settled_read(&inference->settled, &inference->arena, folder, err) < 0)
        return -1;
    inference->referents = mp_referents_new(&inference->arena);
    mp_referents_add(&inference->referents, inference->package);
    add_other_models(inference);
    find_links(inference);
    mp_inference_set_states(inference);
    return 0;
}

bool mp_link_path_within(struct mp_arena *arena, const char *path, const char *typed) {
    struct mp_strings segments = mp_field_path_parse(arena, typed + (*typed == '.'));
    const char *above = mp_reference_path_text(arena, &segments);
    return mp_text_starts_with(path, above) && strchr(".[", path[strlen(above)]);
}

int mp_inference_decline(struct mp_inference *inference, const char *choice, struct mp_error *err) {
    struct mp_arena *arena = &inference->arena;
    struct mp_strings sides = mp_text_split(arena, choice, '=');
    const char *field = sides.count ? sides.items[0] : "", *colon = strchr(field, ':');
    const char *kind = colon ? mp_arena_strndup(arena, field, (size_t)(colon - field)) : field;
    size_t count = 0;
    for (size_t i = 0; i < inference->links.count; i++) {
        struct mp_link *link = inference->links.items[i];
        if (!link->target || strcmp(link->kind, kind) != 0 ||
            (colon && !mp_link_path_within(arena, link->path, colon + 1)))
            continue;
        if (sides.count > 1 && strcmp(sides.items[1], link->target_name) != 0 &&
            strcmp(sides.items[1], link->target->kind) != 0)
            continue;
        if (link->by) {
            mp_error_format(err, MP_ERR_INVALID, "%s %s is already in %s", kind, link->path, link->by->file->display);
            return mp_error_help(err, "`meshpack relationship remove %s --to %s --path '%s'` removes and declines it",
                                 inference->package->folder, kind, link->path);
        }
        link->state = MP_LINK_DECLINED;
        mp_settled_add(&inference->settled, link->entry);
        count++;
    }
    if (count)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "`%s` selects no reference", choice);
    return mp_error_help(err, "write KIND, KIND:PATH or KIND:PATH=TARGET, as the command lists them without --decline");
}

void mp_inference_free(struct mp_inference *inference) {
    mp_settled_free(&inference->settled);
    mp_arena_free(&inference->arena);
}
