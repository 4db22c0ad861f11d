// SPDX-License-Identifier: Apache-2.0
/* Loads from a server the models that a set of manifests needs. */
#include "design/registered.h"

#include "base/text.h"
#include "base/version.h"
#include "meshery/browse.h"
#include "meshery/models.h"

/* Adds the id of the newest model of each name, for each API version in which a model has the kind. */
static int find_owners(struct mp_strings *ids, struct mp_arena *arena, struct mp_client *client, const char *kind,
                       struct mp_error *err) {
    struct mp_rows found;
    if (mp_browse(&found, arena, client, MP_KIND_COMPONENT, &(struct mp_browse_filter){.name = kind},
                  (struct mp_browse_page){0}, err) < 0)
        return -1;
    struct mp_map newest = {0};
    struct mp_strings keys = {0};
    MP_FOR_EACH (row, found.rows) {
        if (!mp_text_equal(mp_node_string(row, "component.kind"), kind))
            continue;
        const char *key = mp_arena_printf(arena, "%s %s", mp_node_string(row, "model.name"),
                                          mp_node_string(row, "component.version"));
        const struct mp_node *model = mp_node_get(row, "model"), *best = mp_map_get(&newest, key);
        if (!best)
            MP_PUSH(arena, &keys, key);
        if (!best ||
            mp_semver_compare(mp_node_string(model, "model.version"), mp_node_string(best, "model.version")) > 0)
            mp_map_put(arena, &newest, key, model);
    }
    for (size_t i = 0; i < keys.count; i++) {
        const char *id = mp_node_string(mp_map_get(&newest, keys.items[i]), "id");
        if (*id && !mp_strings_contain(ids, id))
            MP_PUSH(arena, ids, id);
    }
    return 0;
}

int mp_design_load_registered(struct mp_eval_models *models, struct mp_client *client, struct mp_strings kinds,
                              struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_strings ids = {0};
    models->is_from_server = true;
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < kinds.count; i++)
        rc = find_owners(&ids, &arena, client, kinds.items[i], err);
    for (size_t i = 0; rc == 0 && i < ids.count; i++) {
        struct mp_package *package = NULL;
        rc = mp_registered_load(&package, client, ids.items[i], err);
        if (rc == 0)
            mp_eval_models_adopt(models, package);
    }
    mp_arena_free(&arena);
    return rc;
}
