// SPDX-License-Identifier: Apache-2.0
/* Recognises the registrants that a server has rewritten, and undoes that. */
#include "model/registrant.h"

#include "base/text.h"

const char *mp_registrant_name(const char *kind) {
    if (mp_text_equal(kind, "github"))
        return "Github";
    return mp_text_equal(kind, "artifacthub") ? "Artifact Hub" : NULL;
}

/* NULL unless the registrant was rewritten. */
static const char *catalog_name(const struct mp_node *model) {
    if (!mp_text_equal(mp_node_string(model, "registrant.type"), "source"))
        return NULL;
    return mp_registrant_name(mp_node_string(model, "registrant.kind"));
}

bool mp_registrant_is_rewritten(const struct mp_node *model) {
    return catalog_name(model) != NULL;
}

void mp_registrant_restore(struct mp_arena *arena, struct mp_node *model) {
    const char *name = catalog_name(model);
    if (!name)
        return;
    struct mp_node *registrant = mp_node_get(model, "registrant");
    mp_node_set_string(arena, registrant, "name", name);
    mp_node_set_string(arena, registrant, "type", "registry");
    mp_node_remove(mp_node_get(registrant, "subType"));
    mp_node_remove(mp_node_get(registrant, "sub_type"));
}
