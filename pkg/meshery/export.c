// SPDX-License-Identifier: Apache-2.0
#include "meshery/icons.h"
#include "meshery/models.h"
#include "scheme/shape.h"

static void remove_servers_own(const struct mp_shape *shape, struct mp_node *object) {
    if (!mp_node_is(object, MP_OBJECT))
        return;
    MP_FOR_EACH (member, object) {
        const struct mp_field *field = mp_shape_field_meant(shape, member->key);
        if (field && field->servers_own)
            mp_node_remove(member);
        else if (field)
            remove_servers_own(field->shape, member);
    }
}

static void remove_bookkeeping(const struct mp_definition *definition) {
    struct mp_node *root = definition->root;
    remove_servers_own(mp_shape_of(definition->kind), root);
    mp_node_remove(mp_node_get(root, "duplicates"));
    if (definition->kind == MP_KIND_COMPONENT) {
        mp_node_remove(mp_node_get(root, "modelReference"));
        mp_node_remove(mp_node_find(root, "metadata.hasInvalidSchema"));
    }
}

int mp_registered_export(struct mp_package **out, struct mp_client *client, const char *id, struct mp_error *err) {
    struct mp_package *package;
    if (mp_registered_load(&package, client, id, err) < 0)
        return -1;
    for (size_t i = 0; i < package->definitions.count; i++)
        remove_bookkeeping(package->definitions.items[i]);
    if (mp_icons_fetch(package, client, id, err) < 0) {
        mp_package_free(package);
        return -1;
    }
    *out = package;
    return 0;
}
