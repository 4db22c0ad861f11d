// SPDX-License-Identifier: Apache-2.0
/* Checks that a server holds the definition that is to be proven on it. */
#include "prove/registration.h"

#include "base/text.h"
#include "meshery/models.h"
#include "model/views.h"

#include <string.h>

int mp_proof_registration_load(struct mp_proof_registration *out, struct mp_client *client,
                               const struct mp_package *package, struct mp_error *err) {
    if (!package->model)
        return 0;
    struct mp_model_view model = mp_model_view(package->model->packed);
    struct mp_registered_models found = {0};
    if (mp_registered_find(&found, &out->arena, client, (struct mp_model_filter){model.name, model.version}, err) < 0)
        return -1;
    for (size_t i = 0; i < found.count; i++) {
        struct mp_package *registered = NULL;
        if (mp_registered_load(&registered, client, found.items[i].id, err) < 0)
            return -1;
        MP_PUSH(&out->arena, &out->packages, registered);
    }
    return 0;
}

void mp_proof_registration_free(struct mp_proof_registration *registration) {
    for (size_t i = 0; i < registration->packages.count; i++)
        mp_package_free(registration->packages.items[i]);
    mp_arena_free(&registration->arena);
    *registration = (struct mp_proof_registration){0};
}

static bool same_item(struct mp_arena *arena, const struct mp_item *a, const struct mp_item *b) {
    return !strcmp(mp_item_kind(a), mp_item_kind(b)) && mp_proof_same_paths(arena, a, b);
}

/* The trials show whether the rest of it is there too. */
static bool has_first_pair(const struct mp_package *registered, const struct mp_relationship *relationship) {
    bool found = false;
    for (size_t i = 0; !found && i < registered->relationships.count; i++) {
        const struct mp_definition *definition = registered->relationships.items[i];
        if (!mp_text_equal_nocase(definition->name, relationship->triple))
            continue;
        struct mp_arena arena = {0};
        const struct mp_relationship *other = mp_relationship_read(&arena, definition->root);
        found = same_item(&arena, mp_relationship_from(other), mp_relationship_from(relationship)) &&
                same_item(&arena, mp_relationship_to(other), mp_relationship_to(relationship));
        mp_arena_free(&arena);
    }
    return found;
}

struct mp_reason mp_proof_registration_check(struct mp_arena *arena, const struct mp_proof_registration *registration,
                                             const struct mp_proof *proof) {
    static const char help[] =
        "import the model, check it with `meshpack verify`, and restart a stock server: " MP_RESTART_ADVICE;
    if (!proof->package->model)
        return (struct mp_reason){0}; /* a lone file states no version; its instance must still be its model's */
    for (size_t i = 0; i < registration->packages.count; i++)
        if (has_first_pair(registration->packages.items[i], proof->relationship))
            return (struct mp_reason){0};
    struct mp_model_view model = mp_model_view(proof->package->model->packed);
    const char *problem = registration->packages.count
                              ? "is registered, but the server does not have this relationship as written"
                              : "is not registered";
    return (struct mp_reason){mp_arena_printf(arena, "%s %s %s", model.name, model.version, problem), help};
}
