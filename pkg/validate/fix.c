// SPDX-License-Identifier: Apache-2.0
/* Turns the repairs that findings carry into changes to files. */
#include "validate/fix.h"

#include "base/map.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 12 }; /* one repair can uncover the next, but the chains are short */

struct repairs {
    struct mp_edits *items;
    size_t count;
};

/* YAML has more layouts than any edit foresees; a file is better left unrepaired than broken. */
static bool still_parses(const struct mp_buffer *repaired, const struct mp_doc *before) {
    struct mp_doc *after = mp_doc_parse(mp_buffer_text(repaired), repaired->len, before->syntax);
    bool sound = !after->error.message && after->roots.count == before->roots.count &&
                 after->quirks.count <= before->quirks.count;
    mp_doc_free(after);
    return sound;
}

/* A file and a link to it are both in the package, and are repaired once. */
static const char *identity_of(struct mp_arena *arena, const struct mp_file *file) {
    char real[PATH_MAX];
    return mp_arena_strdup(arena, realpath(file->disk_path, real) ? real : file->disk_path);
}

/* The repairs of one package so far. */
struct plan {
    struct mp_package *original;
    const struct mp_strings *rules;
    struct mp_map by_identity; /* to its change */
    MP_VEC(struct mp_change *) changes;
};

static void set_text(struct plan *plan, const struct mp_file *file, const char *identity, struct mp_buffer *text) {
    struct mp_arena *arena = &plan->original->arena;
    struct mp_change *change = mp_map_get(&plan->by_identity, identity);
    if (!change) {
        change = mp_arena_alloc(arena, 1, sizeof *change);
        *change = (struct mp_change){file->disk_path, file};
        mp_map_put(arena, &plan->by_identity, identity, change);
        MP_PUSH(arena, &plan->changes, change);
    }
    change->len = text->len;
    change->text = mp_buffer_finish(text, arena);
}

/* A repair that overlaps an earlier one is left for the next round. */
static size_t plan_round(struct plan *plan, const struct mp_package *package, const struct mp_findings *findings,
                         bool with_hidden) {
    struct mp_arena *arena = &plan->original->arena;
    const struct mp_strings *rules = plan->rules;
    struct mp_map by_file = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const struct mp_finding *finding = findings->items[i];
        if (!finding->edits.count || (rules->count && !mp_strings_contain(rules, finding->rule->id)))
            continue;
        if (finding->rule->verbose_only && !with_hidden)
            continue;
        struct repairs *repairs = mp_map_ensure(arena, &by_file, finding->file, sizeof *repairs);
        MP_PUSH(arena, repairs, finding->edits);
    }

    size_t made = 0;
    struct mp_map repaired = {0};
    for (size_t i = 0; i < package->files.count; i++) {
        const struct mp_file *file = package->files.items[i];
        const struct repairs *repairs = mp_map_get(&by_file, file->display);
        if (!repairs || !file->disk_path || !file->data || !file->doc)
            continue;
        const char *identity = identity_of(arena, file);
        if (mp_map_get(&repaired, identity))
            continue;
        struct mp_buffer text = {0};
        size_t applied = mp_edits_apply(&text, file->doc, repairs->items, repairs->count);
        bool differs = text.len != file->doc->len || memcmp(mp_buffer_text(&text), file->doc->text, text.len) != 0;
        if (differs && still_parses(&text, file->doc)) {
            set_text(plan, plan->original->files.items[i], identity, &text);
            mp_map_put(arena, &repaired, identity, file);
            made += applied;
        }
        mp_buffer_free(&text);
    }
    return made;
}

/* The package as it would be loaded after the changes. It borrows from the original. */
static struct mp_package *after_changes(const struct plan *plan) {
    const struct mp_package *original = plan->original;
    struct mp_package *package = mp_package_new(original->display);
    package->folder = original->folder;
    package->root = original->root;
    package->lone_file = original->lone_file;
    for (size_t i = 0; i < original->files.count; i++) {
        struct mp_file *file = mp_arena_alloc(&package->arena, 1, sizeof *file);
        *file = *original->files.items[i];
        file->bytes = (struct mp_buffer){0};
        const struct mp_change *change =
            file->doc && file->disk_path ? mp_map_get(&plan->by_identity, identity_of(&package->arena, file)) : NULL;
        if (change) {
            mp_doc_encode(&file->bytes, file->doc, change->text, change->len);
            file->data = mp_buffer_text(&file->bytes);
            file->size = file->bytes.len;
        }
        if (file->doc)
            file->doc = mp_doc_parse_named(file->path, file->data, file->size);
        mp_package_add_file(package, file);
    }
    return package;
}

struct mp_fix mp_fix_plan(struct mp_package *package, const struct mp_validate_options *options,
                          const struct mp_strings *rules) {
    struct mp_validate_options with_notes = *options;
    with_notes.verbose = true; /* engine-mismatch has repairs */
    struct plan plan = {.original = package, .rules = rules};
    struct mp_fix fix = {0};
    for (size_t number = 0, repairs = 1; repairs && number < MOST_ROUNDS; number++) {
        struct mp_package *copy = number ? after_changes(&plan) : NULL;
        struct mp_package *current = copy ? copy : package;
        struct mp_findings findings = {0};
        mp_validate(&findings, current, &with_notes);
        repairs = plan_round(&plan, current, &findings, options->verbose);
        if (!repairs && !options->verbose) {
            repairs = plan_round(&plan, current, &findings, true);
            fix.hidden += repairs;
        }
        fix.repairs += repairs;
        mp_findings_free(&findings);
        mp_package_free(copy);
    }
    for (size_t i = 0; i < plan.changes.count; i++)
        MP_PUSH(&package->arena, &fix.changes, *plan.changes.items[i]);
    return fix;
}
