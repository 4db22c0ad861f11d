// SPDX-License-Identifier: Apache-2.0
/* Shrinks the tree of a loaded file, and decodes a dropped schema again for those who need it. */
#include "model/lean.h"

#include "jsonschema/inline.h"

#include <string.h>

/* Below these sizes, the work costs more than the memory that it saves. */
enum { LONG_FILE = 8 << 10, LONG_STRING = 512 };

/* Known by its address. */
static const char placeholder[] = "{}";

static struct mp_node *schema_in(const struct mp_node *root) {
    return mp_node_find(root, "component.schema");
}

static bool is_dropped(const struct mp_node *schema) {
    return schema && schema->text == placeholder;
}

static void drop_schema(struct mp_node *schema) {
    if (!mp_node_is(schema, MP_STRING) || schema->len < LONG_STRING || mp_schema_may_have_refs(schema->text) ||
        !mp_json_is_valid(schema->text, schema->len, NULL))
        return;
    schema->text = placeholder;
    schema->len = (uint32_t)strlen(placeholder);
}

static const char *share(struct mp_lean_strings *shared, const struct mp_node *string) {
    pthread_mutex_lock(&shared->lock);
    void **latest = mp_map_slot_bytes(shared->arena, &shared->by_length, &string->len, sizeof string->len);
    if (!*latest || memcmp(*latest, string->text, string->len) != 0)
        *latest = mp_arena_strndup(shared->arena, string->text, string->len);
    const char *text = *latest;
    pthread_mutex_unlock(&shared->lock);
    return text;
}

static void move_text(struct mp_node *node, struct mp_arena *arena, struct mp_lean_strings *shared) {
    if (node->key)
        node->key = mp_arena_strndup(arena, node->key, node->key_len);
    if (node->len >= LONG_STRING)
        node->text = share(shared, node);
    else if (!is_dropped(node))
        node->text = node->len ? mp_arena_strndup(arena, node->text, node->len) : "";
    MP_FOR_EACH (child, node)
        move_text(child, arena, shared);
}

/* An arena frees nothing singly, so what stays moves to a new one. The next file then reuses the old one's memory. */
void mp_lean_shrink(struct mp_file *file, struct mp_lean_strings *shared) {
    struct mp_doc *whole = file->doc;
    bool is_plain_json = whole && whole->syntax == MP_JSON && whole->encoding == MP_UTF8 && !whole->quirks.count;
    if (!is_plain_json || whole->len < LONG_FILE || !whole->roots.count || !schema_in(whole->roots.items[0]))
        return;
    struct mp_doc *lean = mp_doc_of_text(whole->text, whole->len);
    struct mp_node *root = mp_node_borrow(&lean->arena, whole->roots.items[0]);
    drop_schema(schema_in(root));
    move_text(root, &lean->arena, shared);
    MP_PUSH(&lean->arena, &lean->roots, root);
    lean->syntax = MP_JSON;
    lean->values = whole->values;
    file->doc = lean;
    mp_doc_free(whole);
}

static struct mp_node *decode(struct mp_arena *arena, const struct mp_file *file, const struct mp_node *schema) {
    struct mp_arena scratch = {0};
    size_t len = schema->end - schema->start;
    const char *written = mp_arena_strndup(&scratch, file->doc->text + schema->start, len);
    struct mp_node *decoded = mp_json_parse(arena, written, len, NULL);
    mp_arena_free(&scratch);
    return decoded;
}

const char *mp_lean_schema_text(struct mp_arena *arena, const struct mp_definition *component) {
    const struct mp_node *schema = schema_in(component->packed);
    return mp_node_text(is_dropped(schema) ? decode(arena, component->file, schema) : schema, "");
}

const struct mp_node *mp_lean_whole_tree(struct mp_arena *arena, const struct mp_definition *definition) {
    if (!is_dropped(schema_in(definition->packed)))
        return definition->packed;
    struct mp_node *root = mp_node_borrow(arena, definition->packed), *schema = schema_in(root);
    mp_node_assign(schema, decode(arena, definition->file, schema));
    return root;
}
