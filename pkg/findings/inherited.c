// SPDX-License-Identifier: Apache-2.0
/* Tells the new findings of a model from those that an earlier state of it had. */
#include "findings/inherited.h"

#include "base/map.h"
#include "base/text.h"
#include "findings/baseline.h"

#include <string.h>

/* The closest matches are made first, so that of two similar findings the new one is left. */
enum match { SAME_PLACE, SAME_MESSAGE, SAME_FILE, RENAMED_FILE, MATCH_COUNT };

struct state {
    struct mp_model_findings model;
    struct mp_map paths; /* from the display name of each file to its path */
    struct mp_map has_path;
    struct mp_map matched;
};

static struct state state_of(struct mp_arena *arena, struct mp_model_findings model) {
    struct state state = {model};
    mp_map_put(arena, &state.paths, model.package->display, "");
    for (size_t i = 0; i < model.package->files.count; i++) {
        const struct mp_file *file = model.package->files.items[i];
        mp_map_put(arena, &state.paths, file->display, file->path);
        mp_map_put(arena, &state.has_path, file->path, file);
    }
    return state;
}

/* A message without the model's version and the paths of its files, which a new version changes. */
static const char *lasting_words(struct mp_arena *arena, const struct state *own, const char *message) {
    struct mp_strings words = mp_text_split(arena, message, ' ');
    for (size_t i = 0; i < words.count; i++) {
        const char *word = mp_arena_strndup(arena, words.items[i], strcspn(words.items[i], ",;:"));
        if (mp_text_equal(word, own->model.package->version) || mp_map_get(&own->has_path, word))
            words.items[i] = "";
    }
    return mp_text_join(arena, &words, " ");
}

/* NULL if the finding takes no part in this match. */
static const char *key_of(struct mp_arena *arena, const struct state *own, const struct state *other,
                          const struct mp_finding *finding, enum match match) {
    const char *path = mp_map_get(&own->paths, finding->file);
    path = path ? path : finding->file;
    if (mp_map_get_ptr(&own->matched, finding) || (match == RENAMED_FILE && mp_map_get(&other->has_path, path)))
        return NULL;
    const char *message = match == RENAMED_FILE ? lasting_words(arena, own, finding->message) : finding->message;
    bool is_version = *finding->value && mp_text_equal(finding->value, own->model.package->version);
    return mp_arena_printf(arena, "%s %d\n%s\n%s\n%s\n%s", finding->rule->id, (int)finding->severity,
                           match == RENAMED_FILE ? "" : path,
                           match == SAME_PLACE ? finding->pointer : mp_baseline_pointer(arena, finding->pointer),
                           is_version ? "\n" : finding->value, match == SAME_FILE ? "" : message);
}

struct link {
    const struct mp_finding *finding;
    struct link *next;
};

static void match_findings(struct mp_arena *arena, struct state *now, struct state *earlier, enum match match) {
    struct mp_map unmatched = {0};
    for (size_t i = 0; i < earlier->model.findings->count; i++) {
        const struct mp_finding *finding = earlier->model.findings->items[i];
        const char *key = key_of(arena, earlier, now, finding, match);
        if (!key)
            continue;
        struct link *link = mp_arena_alloc(arena, 1, sizeof *link);
        *link = (struct link){finding, mp_map_get(&unmatched, key)};
        mp_map_put(arena, &unmatched, key, link);
    }
    for (size_t i = 0; i < now->model.findings->count; i++) {
        const struct mp_finding *finding = now->model.findings->items[i];
        const char *key = key_of(arena, now, earlier, finding, match);
        struct link *link = key ? mp_map_get(&unmatched, key) : NULL;
        if (!link)
            continue;
        mp_map_put(arena, &unmatched, key, link->next);
        *mp_map_slot_ptr(arena, &earlier->matched, link->finding) = link;
        *mp_map_slot_ptr(arena, &now->matched, finding) = link;
    }
}

struct filter {
    const struct mp_map *matched;
    bool errors_too;
    size_t dropped;
};

static bool is_inherited(const struct mp_finding *finding, void *context) {
    struct filter *filter = context;
    bool inherited =
        mp_map_get_ptr(filter->matched, finding) && (filter->errors_too || finding->severity != MP_SEVERITY_ERROR);
    filter->dropped += inherited && finding->severity != MP_SEVERITY_NOTE;
    return inherited;
}

size_t mp_findings_drop_inherited(struct mp_model_findings now, struct mp_model_findings earlier, bool errors_too) {
    struct mp_arena arena = {0};
    struct state new = state_of(&arena, now), old = state_of(&arena, earlier);
    for (enum match match = SAME_PLACE; match < MATCH_COUNT; match++)
        match_findings(&arena, &new, &old, match);
    struct filter filter = {&new.matched, errors_too};
    mp_findings_drop(now.findings, 0, is_inherited, &filter);
    mp_arena_free(&arena);
    return filter.dropped;
}
