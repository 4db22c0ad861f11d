// SPDX-License-Identifier: Apache-2.0
/* Decides which components a selector item stands for, and finds items that overlap. */
#include "eval/select.h"

#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

static bool expression_fits(struct mp_evaluation *ev, const char *pattern, const char *name) {
    if (mp_pattern_is_literal(pattern))
        return strstr(name, pattern) != NULL;
    const char *key = mp_arena_printf(&ev->scratch, "%zu %s%s", strlen(pattern), pattern, name);
    const char *answer = mp_map_get(&ev->name_tests, key);
    if (!answer) {
        answer = mp_pattern_search(pattern, name) ? "fits" : "";
        mp_map_put(&ev->arena, &ev->name_tests, mp_arena_strdup(&ev->arena, key), answer);
    }
    return *answer;
}

bool mp_eval_name_fits(struct mp_evaluation *ev, enum mp_name_test test, const char *pattern, const char *name) {
    if (!pattern && !ev->traits->absent_matches_all)
        return false;
    pattern = pattern ? pattern : "";
    if (strcmp(pattern, name) == 0 || (test != MP_NAME_EXACT && strcmp(pattern, "*") == 0))
        return true;
    return test == MP_NAME_LOOSE && expression_fits(ev, pattern, name);
}

static bool fits_with_model(struct mp_evaluation *ev, enum mp_name_test test, const struct mp_item *item,
                            const struct mp_design_component_class *class) {
    return class->model && mp_eval_name_fits(ev, test, item->kind, class->kind) &&
           mp_eval_name_fits(ev, MP_NAME_LOOSE, item->model, class->model);
}

/* Kind and model name both fit, loosely. */
static bool is_feasible(struct mp_evaluation *ev, const struct mp_item *item,
                        const struct mp_design_component_class *class) {
    return fits_with_model(ev, MP_NAME_LOOSE, item, class);
}

const struct mp_item *mp_eval_first_feasible(struct mp_evaluation *ev, const struct mp_items *items,
                                             const struct mp_design_component_class *class) {
    for (size_t i = 0; i < items->count; i++) {
        if (is_feasible(ev, &items->items[i], class))
            return &items->items[i];
    }
    return NULL;
}

struct mp_design_components mp_eval_select(struct mp_evaluation *ev, enum mp_name_test test, const char *kind) {
    struct mp_design_components components = {0};
    for (size_t i = 0; i < ev->classes.count; i++) {
        const struct mp_design_component_class *class = ev->classes.items[i];
        if (!mp_eval_name_fits(ev, test, kind, class->kind))
            continue;
        for (size_t j = 0; j < class->members.count; j++)
            MP_PUSH(&ev->scratch, &components, class->members.items[j]);
    }
    return components;
}

static bool denies(struct mp_evaluation *ev, const struct mp_selector_set *set,
                   const struct mp_design_component_class *from, const struct mp_design_component_class *to) {
    return mp_eval_first_feasible(ev, &set->deny_from, from) && mp_eval_first_feasible(ev, &set->deny_to, to);
}

static bool names_strictly(struct mp_evaluation *ev, const struct mp_items *items,
                           const struct mp_design_component_class *class) {
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_item *item = &items->items[i];
        if (fits_with_model(ev, MP_NAME_STAR, item, class) && strcmp(item->registrant, class->registrant) == 0)
            return true;
    }
    return false;
}

static bool set_is_open(struct mp_evaluation *ev, const struct mp_selector_set *set,
                        const struct mp_design_component_class *from, const struct mp_design_component_class *to) {
    return (set->has_deny || !ev->traits->needs_deny_key) && !denies(ev, set, from, to);
}

bool mp_eval_admits(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                    const struct mp_design_component_class *from, const struct mp_design_component_class *to) {
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        if (set_is_open(ev, set, from, to) && mp_eval_first_feasible(ev, &set->from, from) &&
            mp_eval_first_feasible(ev, &set->to, to))
            return true;
    }
    return false;
}

bool mp_eval_allows(struct mp_evaluation *ev, const struct mp_pair_policy *pair_policy,
                    const struct mp_relationship *relationship, const struct mp_selector_set *set,
                    const struct mp_design_component_class *from, const struct mp_design_component_class *to) {
    if (pair_policy->admits && !mp_eval_admits(ev, relationship, from, to))
        return false;
    if (pair_policy->deny == MP_DENY_STRICT)
        return !(names_strictly(ev, &set->deny_from, from) && names_strictly(ev, &set->deny_to, to));
    if (pair_policy->deny == MP_DENY_THIS_SET)
        return !denies(ev, set, from, to);
    for (size_t i = 0; pair_policy->deny == MP_DENY_ANY_SET && i < relationship->sets.count; i++) {
        if (denies(ev, &relationship->sets.items[i], from, to))
            return false;
    }
    return true;
}

/* One digit for each item, which says how it fits the class. */
static const char *signature_of(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                                const struct mp_design_component_class *class) {
    struct mp_buffer signature = {0};
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        const struct mp_items *lists[] = {&set->from, &set->to, &set->deny_from, &set->deny_to};
        for (size_t j = 0; j < MP_COUNT(lists); j++) {
            for (size_t k = 0; k < lists[j]->count; k++) {
                const struct mp_item *item = &lists[j]->items[k];
                bool has_kind = mp_eval_name_fits(ev, MP_NAME_STAR, item->kind, class->kind);
                mp_buffer_putc(&signature, (char)('0' + is_feasible(ev, item, class) + 2 * has_kind));
            }
        }
    }
    return mp_buffer_finish(&signature, &ev->scratch);
}

struct mp_design_components mp_eval_samples(struct mp_evaluation *ev, const struct mp_relationship *relationship) {
    struct mp_design_components samples = {0};
    struct mp_map once = {0}, twice = {0};
    for (size_t i = 0; i < ev->classes.count; i++) {
        const struct mp_design_component_class *class = ev->classes.items[i];
        const char *signature = signature_of(ev, relationship, class);
        for (size_t j = 0; j < class->members.count && j < 2; j++) {
            if (mp_eval_first_time(&ev->scratch, &once, signature) ||
                mp_eval_first_time(&ev->scratch, &twice, signature))
                MP_PUSH(&ev->scratch, &samples, class->members.items[j]);
        }
    }
    return samples;
}

/* Remembers the first feasible item in *first; true when another, different one is feasible too. */
static bool finds_second(struct mp_evaluation *ev, const struct mp_items *items,
                         const struct mp_design_component_class *class, const struct mp_item **first) {
    for (size_t i = 0; i < items->count; i++) {
        if (!is_feasible(ev, &items->items[i], class))
            continue;
        if (*first && strcmp((*first)->text, items->items[i].text) != 0)
            return true;
        if (!*first)
            *first = &items->items[i];
    }
    return false;
}

static void report_overlap(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                           const struct mp_design_component_class *class) {
    mp_eval_conflict(ev, relationship,
                     mp_arena_printf(&ev->scratch, "two different items fit the kind %s", class->kind),
                     "a kind also fits every kind that contains it; give each item a file of its own");
}

const struct mp_item *mp_eval_item_for(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                                       const struct mp_design_component_class *class, bool is_from) {
    const struct mp_item *first = NULL;
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        if (finds_second(ev, is_from ? &set->from : &set->to, class, &first)) {
            report_overlap(ev, relationship, class);
            break;
        }
    }
    return first;
}

static bool lists_kind(struct mp_evaluation *ev, const struct mp_items *items, const char *kind) {
    for (size_t i = 0; i < items->count; i++) {
        if (mp_eval_name_fits(ev, ev->traits->inventory.kind, items->items[i].kind, kind))
            return true;
    }
    return false;
}

/* Admission is only asked about a pair whose kinds a set has chosen. */
static bool is_chosen(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                      const struct mp_design_component_class *from, const struct mp_design_component_class *to) {
    for (size_t i = 0; i < relationship->sets.count; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        if (lists_kind(ev, &set->from, from->kind) && lists_kind(ev, &set->to, to->kind))
            return true;
    }
    return false;
}

static void check_pair(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                       const struct mp_design_component_class *from, const struct mp_design_component_class *to) {
    const struct mp_item *from_item = NULL, *to_item = NULL;
    for (size_t i = 0; i < relationship->sets.count && !ev->failed; i++) {
        const struct mp_selector_set *set = &relationship->sets.items[i];
        if (!mp_eval_first_feasible(ev, &set->from, from) || !mp_eval_first_feasible(ev, &set->to, to) ||
            !set_is_open(ev, set, from, to))
            continue;
        if (finds_second(ev, &set->from, from, &from_item))
            report_overlap(ev, relationship, from);
        else if (finds_second(ev, &set->to, to, &to_item))
            report_overlap(ev, relationship, to);
    }
}

void mp_eval_check_overlap(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                           struct mp_design_components samples) {
    for (size_t i = 0; i < samples.count; i++) {
        for (size_t j = 0; j < samples.count && !ev->failed; j++) {
            if (i != j && is_chosen(ev, relationship, samples.items[i]->class, samples.items[j]->class))
                check_pair(ev, relationship, samples.items[i]->class, samples.items[j]->class);
        }
    }
}

void mp_eval_check_repeats(struct mp_evaluation *ev, const struct mp_relationship *relationship,
                           const struct mp_items *items, bool with_third_kind) {
    struct mp_map by_kind = {0};
    for (size_t i = 0; i < items->count; i++) {
        const struct mp_item *item = &items->items[i];
        const char *third = with_third_kind ? mp_item_third_kind(item) : "";
        if (!item->kind || !third)
            continue;
        void **earlier =
            mp_map_slot(&ev->scratch, &by_kind, mp_arena_printf(&ev->scratch, "%s\n%s", item->kind, third));
        if (*earlier && strcmp(*earlier, item->text) != 0)
            mp_eval_conflict(
                ev, relationship,
                mp_arena_printf(&ev->scratch, "one list has two different items of the kind %s", item->kind),
                "move one of them to a file of its own");
        *earlier = (void *)item->text;
    }
}
