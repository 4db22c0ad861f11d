// SPDX-License-Identifier: Apache-2.0
/* Words the keys that a server does not store. */
#include "import/dropped_findings.h"

#include "base/map.h"
#include "base/text.h"
#include "import/rules.h"

#include <string.h>

/* The places of one key that lose the same. */
struct group {
    const struct mp_pair *first;
    struct mp_dropped_key key;
    size_t places;
};

static void add_group(struct mp_findings *findings, struct mp_arena *arena, const struct group *group) {
    static const struct {
        enum mp_severity severity;
        const char *effect;
    } losses[] = {
        [MP_LOSS_NONE] = {MP_SEVERITY_NOTE, "nothing is lost"},
        [MP_LOSS_LOOKS] = {MP_SEVERITY_WARNING, "only looks are lost"},
        [MP_LOSS_MEANING] = {MP_SEVERITY_ERROR, "it does not mean there what it says"},
    };
    const struct mp_pair *pair = group->first;
    const char *pointer = group->key.pointer, *effect = losses[group->key.loss].effect;
    struct mp_location place = mp_at_pointer(pair->expected, pointer);
    struct mp_finding *finding;
    if (pair->merged) {
        finding = mp_findings_add(findings, &mp_rule_dropped, place,
                                  "the server merges %s into another of the package, and keeps that one's %s: %s",
                                  pair->label, pointer, effect);
        mp_findings_help(findings, "keep only one of the two, which differ in no more than status and metadata");
    } else {
        const char *more = "";
        if (group->places > 1)
            more = mp_arena_printf(arena, ", and in %zu more place%s", group->places - 1, mp_plural(group->places - 1));
        finding = mp_findings_add(findings, &mp_rule_dropped, place, "the server drops the key %s in %s%s: %s",
                                  strrchr(pointer, '/') + 1, pair->label, more, effect);
        if (group->key.loss != MP_LOSS_NONE)
            mp_findings_help(findings,
                             "no upload can mend this: upgrade the server, or remove the key and do without it");
    }
    finding->severity = losses[group->key.loss].severity;
    finding->pointer = mp_arena_strdup(&findings->arena, pointer);
}

void mp_dropped_findings_add(struct mp_findings *findings, const struct mp_comparison *comparison) {
    struct mp_arena arena = {0};
    struct mp_map by_name = {0};
    MP_VEC(struct group *) groups = {0};
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        for (size_t k = 0; k < pair->dropped.count; k++) {
            struct mp_dropped_key key = pair->dropped.items[k];
            const char *name =
                mp_arena_printf(&arena, "%zu %d %s", pair->merged ? i : 0, (int)key.loss, strrchr(key.pointer, '/'));
            struct group *group = mp_map_ensure(&arena, &by_name, name, sizeof *group);
            if (group->places == 0) {
                *group = (struct group){pair, key, 0};
                MP_PUSH(&arena, &groups, group);
            }
            group->places++;
        }
    }
    for (size_t i = 0; i < groups.count; i++)
        add_group(findings, &arena, groups.items[i]);
    mp_arena_free(&arena);
}
