// SPDX-License-Identifier: Apache-2.0
#include "registry/inquiry.h"

#include "base/text.h"

void mp_inquiry_free(struct mp_inquiry *inquiry) {
    mp_arena_free(&inquiry->arena);
}

const char *mp_inquiry_origin(const struct mp_inquiry *inquiry) {
    return inquiry->database ? mp_database_path(inquiry->database) : mp_client_url(inquiry->client);
}

int mp_inquiry_find(struct mp_registered_models *out, struct mp_arena *arena, struct mp_inquiry *inquiry,
                    struct mp_model_filter filter, struct mp_error *err) {
    if (!inquiry->database)
        return mp_registered_find(out, arena, inquiry->client, filter, err);
    *out = mp_registered_filter(arena, mp_database_models(inquiry->database), filter);
    return 0;
}

int mp_inquiry_load(struct mp_package **out, struct mp_inquiry *inquiry, const char *id, struct mp_error *err) {
    if (inquiry->database)
        return mp_database_load(out, inquiry->database, id, err);
    return mp_registered_load(out, inquiry->client, id, err);
}

void mp_inquiry_suspect(struct mp_inquiry *inquiry, const char *name, const char *version,
                        const struct mp_registered_model *model, size_t made) {
    struct mp_arena *arena = &inquiry->arena;
    struct mp_suspect suspect = {
        .name = mp_arena_strdup(arena, name),
        .version = mp_arena_strdup(arena, version),
        .id = mp_arena_strdup(arena, model ? model->id : ""),
        .registrant_id = mp_arena_strdup(arena, model ? model->registrant_id : ""),
        .registrant_kind = mp_arena_strdup(arena, model ? model->registrant_kind : ""),
        .made = made,
    };
    MP_PUSH(arena, &inquiry->suspects, suspect);
}

bool mp_snapshot_ignores(const struct mp_snapshot *snapshot, const char *id) {
    for (size_t i = 0; i < snapshot->others.count; i++)
        if (mp_text_equal(snapshot->others.items[i], id))
            return true;
    return false;
}

static void choose(struct mp_snapshot *snapshot, struct mp_registered_models found) {
    for (size_t i = 0; i < found.count; i++)
        if (!mp_snapshot_ignores(snapshot, found.items[i].id))
            MP_PUSH(&snapshot->arena, &snapshot->candidates, found.items[i]);
    for (size_t i = 0; i < snapshot->candidates.count; i++)
        if (snapshot->id ? mp_text_equal_nocase(snapshot->candidates.items[i].id, snapshot->id)
                         : snapshot->candidates.count == 1)
            snapshot->model = &snapshot->candidates.items[i];
}

int mp_snapshot_take(struct mp_snapshot *snapshot, struct mp_inquiry *inquiry, struct mp_error *err) {
    mp_snapshot_clear(snapshot);
    struct mp_registered_models found;
    struct mp_model_filter filter = {.name = snapshot->package->name, .version = snapshot->package->version};
    if (mp_inquiry_find(&found, &snapshot->arena, inquiry, filter, err) < 0)
        return -1;
    choose(snapshot, found);
    if (snapshot->model && mp_inquiry_load(&snapshot->held, inquiry, snapshot->model->id, err) < 0)
        return -1;
    struct mp_compare_options options = {.partial = inquiry->partial,
                                         .old_server = inquiry->client && mp_client_is_old(inquiry->client)};
    if (!mp_snapshot_is_ambiguous(snapshot))
        snapshot->comparison = mp_compare(&snapshot->arena, snapshot->package, snapshot->held, options);
    return 0;
}

bool mp_snapshot_is_ambiguous(const struct mp_snapshot *snapshot) {
    return !snapshot->id && snapshot->candidates.count > 1;
}

bool mp_snapshot_conflicts(const struct mp_snapshot *snapshot) {
    return mp_snapshot_is_ambiguous(snapshot) || snapshot->comparison.changed || snapshot->comparison.duplicated;
}

bool mp_snapshot_matches(const struct mp_snapshot *snapshot) {
    return snapshot->held && !mp_snapshot_conflicts(snapshot) && !snapshot->comparison.missing;
}

void mp_snapshot_clear(struct mp_snapshot *snapshot) {
    mp_package_free(snapshot->held);
    mp_arena_free(&snapshot->arena);
    *snapshot = (struct mp_snapshot){.package = snapshot->package, .id = snapshot->id, .others = snapshot->others};
}
