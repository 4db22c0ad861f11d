// SPDX-License-Identifier: Apache-2.0
/* Makes the schema of a whole resource from an adapted one. */
#include "base/text.h"
#include "crd/adapter/adapter.h"

static struct mp_node *around_spec(struct mp_adapter *adapter, struct mp_node *spec) {
    struct mp_node *root = mp_types_new_node(adapter, MP_TYPE_OBJECT);
    if (mp_node_get(spec, "required") || mp_node_get(spec, "anyOf") || mp_node_get(spec, "oneOf"))
        mp_node_append(mp_node_ensure(adapter->arena, root, "required", MP_ARRAY),
                       mp_node_new_string(adapter->arena, "spec"));
    mp_node_add(adapter->arena, mp_node_ensure(adapter->arena, root, "properties", MP_OBJECT), "spec", spec);
    return root;
}

/* The node at `path` in the source, or the root if it came through a $ref or a junctor. */
static const struct mp_node *in_source(const struct mp_adapter *adapter, const char *path) {
    const struct mp_node *node = mp_node_find(adapter->source, path);
    return node ? node : adapter->source;
}

static struct mp_node *root_fields(struct mp_adapter *adapter, struct mp_node *declared) {
    struct mp_node *fields = mp_node_new(adapter->arena, MP_OBJECT);
    mp_node_add(adapter->arena, fields, "apiVersion", mp_types_new_node(adapter, MP_TYPE_STRING));
    mp_node_add(adapter->arena, fields, "kind", mp_types_new_node(adapter, MP_TYPE_STRING));
    for (struct mp_node *field = mp_node_first(declared); field; field = declared->first) {
        mp_node_remove(field);
        if (mp_text_equal(field->key, "metadata") && mp_node_get(field, "properties"))
            mp_adapter_loosen(adapter, in_source(adapter, "properties.metadata"),
                              "`metadata` is left out: Kubernetes describes and checks it itself");
        if (!mp_text_in(field->key, (const char *const[]){"apiVersion", "kind", "metadata", NULL}))
            mp_node_append(fields, field);
    }
    return fields;
}

/* Without a schema, whatever an operator writes to the status would be pruned. */
static void add_open_status(struct mp_adapter *adapter, struct mp_node *root) {
    struct mp_node *status = mp_types_new_node(adapter, MP_TYPE_OBJECT);
    mp_node_set_bool(adapter->arena, status, MP_KEY_FREE_FORM, true);
    mp_node_add(adapter->arena, mp_node_get(root, "properties"), "status", status);
    struct mp_map untyped = {0};
    mp_map_put(adapter->arena, &untyped, "status", status);
    mp_extensions_drop_rules(adapter, root, &untyped, in_source(adapter, MP_KEY_RULES));
}

static void make_status_optional(struct mp_adapter *adapter, struct mp_node *root) {
    struct mp_node *required = mp_node_get(root, "required");
    MP_FOR_EACH (name, required) {
        if (mp_text_equal(name->text, "status")) {
            mp_adapter_loosen(adapter, in_source(adapter, "required"),
                              "`status` is not required: a new resource never has one");
            mp_node_remove(name);
        }
    }
    if (mp_node_count(required) == 0)
        mp_node_remove(required);
}

static void drop_root_keywords(struct mp_adapter *adapter, struct mp_node *root) {
    static const char *const allowed[] = {"type",       "title",          "description", "required",
                                          "properties", MP_KEY_FREE_FORM, MP_KEY_RULES,  NULL};
    if (mp_node_get(root, "additionalProperties"))
        mp_node_set_bool(adapter->arena, root, MP_KEY_FREE_FORM, true);
    MP_FOR_EACH (keyword, root) {
        if (mp_text_in(keyword->key, allowed))
            continue;
        mp_adapter_loosen(adapter, in_source(adapter, keyword->key),
                          "`%s` is dropped: Kubernetes refuses it at the top of a resource with a status",
                          keyword->key);
        mp_node_remove(keyword);
    }
}

struct mp_node *mp_build_resource(struct mp_adapter *adapter, struct mp_node *schema, enum mp_schema_root root) {
    const struct mp_node *fields = mp_node_get(schema, "properties");
    bool is_resource =
        mp_node_get(fields, "spec") || (mp_node_get(fields, "apiVersion") && mp_node_get(fields, "kind"));
    if (root == MP_ROOT_SPEC || (root == MP_ROOT_AUTO && !is_resource))
        schema = around_spec(adapter, schema);
    if (!(mp_types_of_node(schema) & MP_TYPE_OBJECT))
        return NULL;
    mp_node_set_string(adapter->arena, schema, "type", "object");
    drop_root_keywords(adapter, schema);
    make_status_optional(adapter, schema);
    mp_node_set(adapter->arena, schema, "properties", root_fields(adapter, mp_node_get(schema, "properties")));
    if (!mp_node_find(schema, "properties.status"))
        add_open_status(adapter, schema);
    return schema;
}
