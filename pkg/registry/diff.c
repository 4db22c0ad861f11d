// SPDX-License-Identifier: Apache-2.0
#include "registry/diff.h"

#include "base/text.h"
#include "doc/write.h"
#include "model/views.h"
#include "registry/content.h"
#include "registry/diff_breaks.h"

#include <string.h>

static const struct mp_compare_options between_files = {.both_files = true};

const char *mp_change_name(enum mp_change_kind kind) {
    static const char *const names[] = {[MP_CHANGE_ADDED] = "added",
                                        [MP_CHANGE_REMOVED] = "removed",
                                        [MP_CHANGE_CHANGED] = "changed",
                                        [MP_CHANGE_AFFECTED] = "affected"};
    return names[kind];
}

/* Text that is equal for selectors which differ only in the order of their sets, or of their `from` and `to`. */
static const char *unordered_text(struct mp_arena *arena, const struct mp_node *node, int levels) {
    struct mp_buffer text = {0};
    if (!levels || !mp_node_count(node)) {
        mp_json_write_sorted(&text, node);
        return mp_buffer_finish(&text, arena);
    }
    struct mp_strings parts = {0};
    MP_FOR_EACH (child, node)
        MP_PUSH(
            arena, &parts,
            mp_arena_printf(arena, "%s:%s", child->key ? child->key : "", unordered_text(arena, child, levels - 1)));
    mp_strings_sort(&parts);
    return mp_arena_printf(arena, "(%s)", mp_text_join(arena, &parts, ","));
}

static const char *selectors_text(struct mp_arena *arena, const struct mp_definition *definition) {
    enum { LEVELS_ABOVE_A_SELECTOR = 4 }; /* the sets, allow or deny, from or to, the list */
    return unordered_text(arena, mp_node_get(mp_content_of(arena, definition, between_files), "selectors"),
                          LEVELS_ABOVE_A_SELECTOR);
}

/* The list of a schema that a difference lies in, if the order of that list means nothing. */
static const struct mp_node *enclosing_set(const struct mp_difference *difference, const struct mp_node *value) {
    const struct mp_node *list = value ? value->parent : NULL;
    bool is_set = difference->in_schema && mp_node_is(list, MP_ARRAY) && list->key &&
                  mp_text_in(list->key, (const char *const[]){"required", "enum", "type", NULL});
    return is_set ? list : NULL;
}

static void add_members(struct mp_differences *out, struct mp_arena *arena, struct mp_difference model,
                        const struct mp_node *list, const struct mp_node *other, bool added) {
    struct mp_items only = mp_diff_items_only_in(arena, list, other);
    int list_len = (int)(strrchr(model.pointer, '/') - model.pointer);
    size_t index = 0, next = 0;
    MP_FOR_EACH (item, list) {
        if (next < only.count && item == only.items[next]) {
            const char *pointer = mp_arena_printf(arena, "%.*s/%zu", list_len, model.pointer, index);
            MP_PUSH(arena, out,
                    (struct mp_difference){pointer, true, added ? item : NULL, added ? NULL : item, model.place});
            next++;
        }
        index++;
    }
}

/* The comparison goes position by position. This keeps only what means something else, and tells sets by members. */
static struct mp_differences without_reorderings(struct mp_arena *arena, const struct mp_pair *pair) {
    bool same_selectors = pair->kind == MP_KIND_RELATIONSHIP &&
                          mp_text_equal(selectors_text(arena, pair->held), selectors_text(arena, pair->wanted));
    struct mp_differences kept = {0};
    const struct mp_node *old_set = NULL, *new_set = NULL;
    for (size_t i = 0; i < pair->differences.count; i++) {
        const struct mp_difference *difference = &pair->differences.items[i];
        const struct mp_node *old_list = enclosing_set(difference, difference->held);
        const struct mp_node *new_list = enclosing_set(difference, difference->wanted);
        bool told = (old_list && old_list == old_set) || (new_list && new_list == new_set);
        if (told || (same_selectors && mp_text_starts_with(difference->pointer, "/selectors/")))
            continue;
        if (old_list && new_list) {
            old_set = old_list;
            new_set = new_list;
            add_members(&kept, arena, *difference, old_list, new_list, false);
            add_members(&kept, arena, *difference, new_list, old_list, true);
        } else {
            MP_PUSH(arena, &kept, *difference);
        }
    }
    return kept;
}

static void judge_component(struct mp_change *change, struct mp_arena *arena, const struct mp_pair *pair) {
    /* Nobody can be using a component that servers skip. */
    if (!pair->held || mp_definition_is_ignored(pair->held))
        return;
    if (pair->state == MP_PAIR_EXTRA)
        MP_PUSH(arena, &change->breaks, (struct mp_break){"removed-component", "", "the component is removed"});
    else if (pair->state == MP_PAIR_CHANGED && mp_definition_is_ignored(pair->wanted))
        MP_PUSH(arena, &change->breaks,
                (struct mp_break){"removed-component", "/status", "the component is now ignored, so servers skip it"});
    else if (pair->state == MP_PAIR_CHANGED)
        mp_diff_schema_breaks(&change->breaks, arena, pair->held->packed, pair->wanted->packed);
}

static struct mp_change change_of(struct mp_arena *arena, const struct mp_pair *pair) {
    struct mp_change change = {.kind = MP_CHANGE_AFFECTED, .label = pair->label, .definition = pair->wanted};
    if (pair->state == MP_PAIR_MISSING) {
        change.kind = MP_CHANGE_ADDED;
    } else if (pair->state == MP_PAIR_EXTRA || pair->state == MP_PAIR_DUPLICATED) {
        change.kind = MP_CHANGE_REMOVED;
        change.definition = pair->held;
    } else if (pair->state == MP_PAIR_CHANGED) {
        change.differences = without_reorderings(arena, pair);
        change.kind = change.differences.count ? MP_CHANGE_CHANGED : MP_CHANGE_AFFECTED;
    }
    return change;
}

struct mp_changes mp_diff(struct mp_arena *arena, const struct mp_package *before, const struct mp_package *after) {
    struct mp_comparison comparison = mp_compare(arena, after, before, between_files);
    struct mp_release old_release = mp_release_of(arena, before), new_release = mp_release_of(arena, after);
    struct mp_changes changes = {0};
    for (size_t i = 0; i < comparison.pairs.count; i++) {
        const struct mp_pair *pair = &comparison.pairs.items[i];
        struct mp_change change = change_of(arena, pair);
        bool in_both = pair->state == MP_PAIR_EQUAL || pair->state == MP_PAIR_CHANGED;
        if (pair->kind == MP_KIND_COMPONENT)
            judge_component(&change, arena, pair);
        else if (pair->kind == MP_KIND_RELATIONSHIP && in_both)
            mp_diff_path_breaks(&change.breaks, arena, pair, &old_release, &new_release);
        if (change.kind != MP_CHANGE_AFFECTED || change.breaks.count)
            MP_PUSH(arena, &changes, change);
    }
    return changes;
}
