// SPDX-License-Identifier: Apache-2.0
/* Reads what a registry holds of one package, and compares the two. */
#include "import/snapshot.h"

#include "base/text.h"
#include "import/connections.h"
#include "import/read_ahead.h"

struct mp_snapshot mp_snapshot_of(const struct mp_package *package, const char *id) {
    return (struct mp_snapshot){.package = package, .id = id};
}

/* The servers that drop keys also keep no times for a model. Until there is a row to see, the release must tell. */
static bool drops_keys(const struct mp_snapshot *snapshot, struct mp_import_session *session) {
    if (session->client && !mp_client_is_old(session->client))
        return false;
    if (snapshot->actual)
        return !mp_reply_get(snapshot->actual->model->root, "created_at");
    return session->client && mp_text_starts_with(mp_client_release(session->client), "v0.7.");
}

/* Finds the registered models of the package's name and version, and may load one of them on the way. */
static int find_models(struct mp_registered_models *out, struct mp_snapshot *snapshot,
                       struct mp_import_session *session, struct mp_error *err) {
    struct mp_arena *arena = &snapshot->arena;
    struct mp_model_filter filter = {.name = snapshot->package->name, .version = snapshot->package->version};
    if (!session->client)
        return mp_import_session_find(out, arena, session, filter, err);
    const char *id =
        session->listed ? mp_map_get(session->listed, mp_import_model_key(arena, filter.name, filter.version)) : "";
    *out = (struct mp_registered_models){0};
    if (!id)
        return 0;
    if (*id) {
        struct mp_model_filter by_id = {filter.name, filter.version, id};
        if (mp_registered_find_and_load(out, &snapshot->actual, arena, session->client, by_id, err) < 0)
            return -1;
    }
    /* A listed model that has gone may have been replaced. */
    return out->count > 0 ? 0
                          : mp_registered_find_and_load(out, &snapshot->actual, arena, session->client, filter, err);
}

/* Sets the candidates, the model among them and its package. */
static int read_model(struct mp_snapshot *snapshot, struct mp_import_session *session, struct mp_error *err) {
    struct mp_registered_models found, *candidates = &snapshot->candidates;
    if (find_models(&found, snapshot, session, err) < 0)
        return -1;
    for (size_t i = 0; i < found.count; i++)
        if (!mp_strings_contain(&snapshot->others, found.items[i].id))
            MP_PUSH(&snapshot->arena, candidates, found.items[i]);
    for (size_t i = 0; i < candidates->count && !mp_snapshot_is_ambiguous(snapshot); i++)
        if (!snapshot->id || mp_text_equal_nocase(candidates->items[i].id, snapshot->id))
            snapshot->model = &candidates->items[i];
    if (snapshot->actual && snapshot->model &&
        mp_text_equal(mp_node_string(snapshot->actual->model ? snapshot->actual->model->root : NULL, "id"),
                      snapshot->model->id))
        return 0;
    mp_package_free(snapshot->actual);
    snapshot->actual = NULL;
    return snapshot->model ? mp_import_session_load(&snapshot->actual, session, snapshot->model->id, err) : 0;
}

static int take_over(struct mp_snapshot *snapshot, struct mp_read_ahead *ahead, struct mp_error *err) {
    *snapshot = ahead->snapshot;
    ahead->snapshot = (struct mp_snapshot){0};
    if (ahead->rc < 0)
        *err = ahead->failure;
    return ahead->rc;
}

int mp_snapshot_take(struct mp_snapshot *snapshot, struct mp_import_session *session, struct mp_error *err) {
    mp_snapshot_clear(snapshot);
    if (session->ahead && session->ahead->snapshot.package == snapshot->package)
        return take_over(snapshot, session->ahead, err);
    if (read_model(snapshot, session, err) < 0)
        return -1;
    if (mp_snapshot_is_ambiguous(snapshot))
        return 0;
    struct mp_compare_options options = {.partial = session->options.partial,
                                         .old_server = session->client && mp_client_is_old(session->client),
                                         .drops_keys = drops_keys(snapshot, session),
                                         .uploaded = snapshot->facts.uploaded};
    snapshot->comparison = mp_compare(&snapshot->arena, snapshot->package, snapshot->actual, options);
    return mp_import_connections_probe(snapshot, session, err);
}

int mp_snapshot_compare_icons(struct mp_snapshot *snapshot, struct mp_import_session *session, struct mp_error *err) {
    if (!snapshot->has_icons && mp_icons_find_stale(&snapshot->stale_icons, &snapshot->arena, session->client,
                                                    snapshot->model->id, &snapshot->comparison, err) < 0)
        return -1;
    snapshot->has_icons = true;
    return 0;
}

void mp_snapshot_clear(struct mp_snapshot *snapshot) {
    mp_package_free(snapshot->actual);
    mp_arena_free(&snapshot->arena);
    *snapshot = (struct mp_snapshot){snapshot->package, snapshot->id, snapshot->others, snapshot->facts};
}

bool mp_snapshot_is_ambiguous(const struct mp_snapshot *snapshot) {
    return !snapshot->id && snapshot->candidates.count > 1;
}

bool mp_snapshot_conflicts(const struct mp_snapshot *snapshot) {
    const struct mp_comparison *all = &snapshot->comparison;
    return mp_snapshot_is_ambiguous(snapshot) || all->changed > all->connections.changed ||
           all->duplicated > all->connections.duplicated;
}

bool mp_snapshot_is_uploaded(const struct mp_snapshot *snapshot) {
    const struct mp_comparison *all = &snapshot->comparison;
    return snapshot->actual && !mp_snapshot_conflicts(snapshot) && all->missing == all->connections.missing;
}

bool mp_snapshot_matches(const struct mp_snapshot *snapshot) {
    const struct mp_comparison *all = &snapshot->comparison;
    return snapshot->actual && all->changed + all->duplicated + all->missing == 0;
}

bool mp_snapshot_holds_package(const struct mp_snapshot *snapshot) {
    return mp_snapshot_matches(snapshot) && !snapshot->comparison.lossy;
}

size_t mp_snapshot_extras(const struct mp_snapshot *snapshot) {
    return snapshot->comparison.extra - snapshot->comparison.connections.extra + snapshot->comparison.set_aside;
}
