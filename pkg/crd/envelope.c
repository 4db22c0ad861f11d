// SPDX-License-Identifier: Apache-2.0
/* Builds the CustomResourceDefinition around the schemas of its versions. */
#include "base/text.h"
#include "crd/draft.h"
#include "crd/names.h"

static void add_recorded_list(struct mp_arena *arena, struct mp_node *names, const struct mp_node *list) {
    MP_FOR_EACH (name, list)
        if (name->type == MP_STRING && list->key && !mp_crd_label_problem(name->text))
            mp_node_append(mp_node_ensure(arena, names, list->key, MP_ARRAY), mp_node_new_string(arena, name->text));
}

static struct mp_node *names_of(struct mp_arena *arena, const struct mp_crd_draft *draft) {
    const char *list_kind = mp_node_string(draft->record, "listKind");
    const char *singular = mp_node_string(draft->record, "singular");
    struct mp_node *names = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, names, "kind", draft->kind);
    bool keeps_list_kind = !mp_crd_kind_problem(list_kind) && !mp_text_equal(list_kind, draft->kind);
    mp_node_set_string(arena, names, "listKind",
                       keeps_list_kind ? list_kind : mp_arena_printf(arena, "%sList", draft->kind));
    mp_node_set_string(arena, names, "plural", draft->plural);
    mp_node_set_string(arena, names, "singular",
                       mp_crd_label_problem(singular) ? mp_text_lower(arena, draft->kind) : singular);
    add_recorded_list(arena, names, mp_node_get(draft->record, "shortNames"));
    add_recorded_list(arena, names, mp_node_get(draft->record, "categories"));
    return names;
}

static struct mp_node *version_of(struct mp_arena *arena, const struct mp_crd_version *version, const char *storage) {
    struct mp_node *entry = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, entry, "name", version->name);
    mp_node_set_bool(arena, entry, "served", true);
    mp_node_set_bool(arena, entry, "storage", mp_text_equal(version->name, storage));
    /* Without it each write of the status raises metadata.generation, and an operator reconciles for ever. */
    mp_node_ensure(arena, mp_node_ensure(arena, entry, "subresources", MP_OBJECT), "status", MP_OBJECT);
    mp_node_add(arena, mp_node_ensure(arena, entry, "schema", MP_OBJECT), "openAPIV3Schema", version->schema);
    return entry;
}

struct mp_node *mp_crd_envelope(struct mp_arena *arena, const struct mp_crd_draft *draft, const char *storage) {
    struct mp_node *crd = mp_node_new(arena, MP_OBJECT);
    mp_node_set_string(arena, crd, "apiVersion", "apiextensions.k8s.io/v1");
    mp_node_set_string(arena, crd, "kind", "CustomResourceDefinition");
    struct mp_node *metadata = mp_node_ensure(arena, crd, "metadata", MP_OBJECT);
    mp_node_set_string(arena, metadata, "name", draft->name);
    if (draft->approval && mp_crd_group_is_protected(draft->group))
        mp_node_set_string(arena, mp_node_ensure(arena, metadata, "annotations", MP_OBJECT), MP_ANNOTATION_APPROVED,
                           draft->approval);

    struct mp_node *spec = mp_node_ensure(arena, crd, "spec", MP_OBJECT);
    mp_node_set_string(arena, spec, "group", draft->group);
    mp_node_add(arena, spec, "names", names_of(arena, draft));
    mp_node_set_string(arena, spec, "scope", draft->scope);
    struct mp_node *versions = mp_node_ensure(arena, spec, "versions", MP_ARRAY);
    for (size_t i = 0; i < draft->versions.count; i++)
        mp_node_append(versions, version_of(arena, &draft->versions.items[i], storage));
    return crd;
}
