// SPDX-License-Identifier: Apache-2.0
/* Removes relationships, or some of their items, and declines the references that they covered. */
#include "infer/remove.h"

#include "author/rewrite.h"
#include "base/fs.h"
#include "base/text.h"
#include "model/relationship.h"

#include <string.h>

struct remover {
    struct mp_arena *arena;
    const struct mp_removal_request *request;
    struct mp_rewrite rewrite;
    struct mp_map on_path; /* the items that have the path, by the address of their nodes */
};

static bool has_kind(struct mp_arena *arena, const struct mp_item *item, const char *typed) {
    const char *kind = mp_item_kind(item);
    return !typed || !strcmp(typed, kind) ||
           !strcmp(typed, mp_arena_printf(arena, "%s/%s", item->model ? item->model : "", kind));
}

static bool any_on_path(const struct remover *remover, const struct mp_items *items) {
    for (size_t i = 0; i < items->count; i++)
        if (mp_map_get_ptr(&remover->on_path, items->items[i].node))
            return true;
    return false;
}

static struct mp_items fitting(const struct remover *remover, const struct mp_items *items, const char *kind,
                               bool needs_path) {
    struct mp_items found = {0};
    for (size_t i = 0; i < items->count; i++)
        if (has_kind(remover->arena, &items->items[i], kind) &&
            (!needs_path || mp_map_get_ptr(&remover->on_path, items->items[i].node)))
            MP_PUSH(remover->arena, &found, items->items[i]);
    return found;
}

static int remove_from_set(struct remover *remover, const struct mp_selector_set *set, struct mp_error *err) {
    const struct mp_removal_request *request = remover->request;
    bool path_on_to = any_on_path(remover, &set->to);
    struct mp_items from = fitting(remover, &set->from, request->from, request->path && !path_on_to);
    struct mp_items to = fitting(remover, &set->to, request->to, path_on_to);
    if (!from.count || !to.count)
        return 0;
    bool all_from = from.count == set->from.count, all_to = to.count == set->to.count;
    if (all_from && all_to) {
        mp_rewrite_remove(&remover->rewrite, (struct mp_node *)set->node);
        return 0;
    }
    if (!all_from && !all_to) {
        mp_error_format(err, MP_ERR_INVALID, "%s pairs each of those kinds with others too, in the same set",
                        remover->rewrite.file->display);
        return mp_error_help(err, "nothing was removed; split the set by hand, or give only --from or only --to");
    }
    const struct mp_items *items = all_from ? &to : &from;
    for (size_t i = 0; i < items->count; i++)
        mp_rewrite_remove(&remover->rewrite, (struct mp_node *)items->items[i].node);
    return 0;
}

static int remove_from_definition(bool *is_gone, struct remover *remover, const struct mp_node *root,
                                  struct mp_error *err) {
    const struct mp_removal_request *request = remover->request;
    struct mp_arena *arena = remover->arena;
    const struct mp_relationship *relationship = mp_relationship_read(arena, root);
    *is_gone = false;
    if (request->triple && !mp_text_equal_nocase(request->triple, relationship->triple))
        return 0;
    *is_gone = !request->from && !request->to && !request->path;
    if (*is_gone)
        return 0;
    struct mp_path_uses uses = mp_relationship_paths(arena, relationship);
    for (size_t i = 0; request->path && i < uses.count; i++)
        if (mp_link_path_within(arena, mp_reference_path_text(arena, uses.items[i].segments), request->path))
            *mp_map_slot_ptr(arena, &remover->on_path, uses.items[i].item->node) = remover;
    for (size_t i = 0; i < relationship->sets.count; i++)
        if (remove_from_set(remover, &relationship->sets.items[i], err) < 0)
            return -1;
    *is_gone = relationship->sets.count && !mp_node_count(mp_node_get_nocase(root, "selectors"));
    return 0;
}

/* Leaves the package with what remains, so that the links can be judged again. */
static int remove_from_file(struct mp_changes *changes, struct remover *remover, const struct mp_package *package,
                            const struct mp_file *file, struct mp_error *err) {
    struct mp_arena *arena = remover->arena;
    struct mp_rewrite *rewrite = &remover->rewrite;
    *rewrite = mp_rewrite_start(arena, package, file);
    MP_VEC(struct mp_node *) kept = {0};
    for (size_t i = 0; i < file->definition_count; i++) {
        struct mp_definition *definition = rewrite->definitions[i];
        bool is_gone = false;
        if (definition->kind == MP_KIND_RELATIONSHIP &&
            remove_from_definition(&is_gone, remover, rewrite->roots[i], err) < 0)
            return -1;
        definition->packed = is_gone ? mp_node_new(arena, MP_OBJECT) : rewrite->roots[i];
        if (!is_gone)
            MP_PUSH(arena, &kept, rewrite->roots[i]);
    }
    const char *path = mp_file_location(arena, file);
    if (!kept.count)
        MP_PUSH(arena, changes, (struct mp_change){path, file});
    else if (kept.count < file->definition_count)
        MP_PUSH(arena, changes, mp_change_of_trees(arena, path, file, kept.items, kept.count, file->doc->syntax));
    else if (rewrite->steps)
        MP_PUSH(arena, changes, mp_rewrite_finish(rewrite));
    return 0;
}

static bool is_called(const struct mp_file *file, const char *name) {
    return !strcmp(file->path, name) || !strcmp(mp_path_base(file->path), name) ||
           mp_fs_same_file(file->disk_path, name);
}

/* Adds the files of relationships with that name, or all of them for NULL. Says whether there was one. */
static bool choose_called(struct mp_map *chosen, struct mp_arena *arena, const struct mp_package *package,
                          const char *name) {
    bool is_found = false;
    for (size_t i = 0; i < package->relationships.count; i++) {
        struct mp_file *file = package->relationships.items[i]->file;
        if (!name || is_called(file, name)) {
            *mp_map_slot_ptr(arena, chosen, file) = file;
            is_found = true;
        }
    }
    return is_found;
}

static int choose_files(struct mp_map *chosen, struct mp_arena *arena, const struct mp_package *package,
                        const struct mp_strings *names, struct mp_error *err) {
    if (names->count == 0)
        choose_called(chosen, arena, package, NULL);
    for (size_t i = 0; i < names->count; i++) {
        if (!choose_called(chosen, arena, package, names->items[i])) {
            mp_error_format(err, MP_ERR_USAGE, "%s is no relationship of %s", names->items[i], package->display);
            return mp_error_help(err, "`meshpack relationship list %s` shows their files", package->display);
        }
    }
    return 0;
}

int mp_removal_plan(struct mp_removal *out, struct mp_inference *inference, const struct mp_removal_request *request,
                    struct mp_error *err) {
    struct mp_arena *arena = &inference->arena;
    const struct mp_package *package = inference->package;
    struct remover remover = {arena, request};
    struct mp_map chosen = {0};
    *out = (struct mp_removal){0};
    if (choose_files(&chosen, arena, package, &request->files, err) < 0)
        return -1;
    for (size_t i = 0; i < package->files.count; i++)
        if (mp_map_get_ptr(&chosen, package->files.items[i]) &&
            remove_from_file(&out->changes, &remover, package, package->files.items[i], err) < 0)
            return -1;
    if (!out->changes.count) {
        mp_error_format(err, MP_ERR_INVALID, "no relationship of %s fits", package->display);
        return mp_error_help(err, "`meshpack relationship list %s` shows their kinds; --from is the one referred to",
                             package->display);
    }

    struct mp_links covered = {0};
    for (size_t i = 0; i < inference->links.count; i++)
        if (inference->links.items[i]->by && inference->links.items[i]->target)
            MP_PUSH(arena, &covered, inference->links.items[i]);
    mp_inference_set_states(inference);
    for (size_t i = 0; i < covered.count; i++) {
        if (covered.items[i]->by)
            continue;
        mp_settled_add(&inference->settled, covered.items[i]->entry);
        MP_PUSH(arena, &out->declined, covered.items[i]);
    }
    return 0;
}

int mp_removal_write(const struct mp_removal *removal, struct mp_inference *inference, struct mp_error *err) {
    struct mp_changes changes = {0};
    mp_settled_plan(&changes, &inference->settled);
    for (size_t i = 0; i < removal->changes.count; i++)
        MP_PUSH(&inference->arena, &changes, removal->changes.items[i]);
    return mp_changes_apply(changes, err);
}
