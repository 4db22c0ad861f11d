// SPDX-License-Identifier: Apache-2.0
/* Names and quotes values for the messages of the error rules. */
#include "base/text.h"
#include "doc/write.h"
#include "validate/errors/checks.h"

enum { QUOTED_BYTES = 60 }; /* enough to recognise a value by */

static size_t short_length(const char *text, size_t len) {
    return len <= QUOTED_BYTES ? len : mp_utf8_start(text, QUOTED_BYTES);
}

static const char *short_key(struct mp_arena *arena, const struct mp_node *member) {
    size_t len = short_length(member->key, member->key_len);
    return len < member->key_len ? mp_arena_printf(arena, "%.*s...", (int)len, member->key) : member->key;
}

const char *mp_errors_name(struct mp_arena *arena, const struct mp_node *node) {
    const struct mp_node *member = node;
    while (member->parent && !member->key)
        member = member->parent;
    if (!member->parent)
        return "the definition";
    const char *name = short_key(arena, member);
    if (member->parent->key)
        name = mp_arena_printf(arena, "%s.%s", short_key(arena, member->parent), name);
    return member == node ? name : mp_arena_printf(arena, "an item of %s", name);
}

const char *mp_errors_quote(struct mp_arena *arena, const struct mp_node *node) {
    if (node->type == MP_ARRAY || node->type == MP_OBJECT)
        return mp_type_name(node->type);
    struct mp_buffer out = {0};
    size_t len = short_length(node->text, node->len);
    if (node->type == MP_STRING)
        mp_json_write_string(&out, node->text, len);
    else
        mp_buffer_add(&out, node->text, len);
    if (len < node->len)
        mp_buffer_puts(&out, "...");
    return mp_buffer_finish(&out, arena);
}
