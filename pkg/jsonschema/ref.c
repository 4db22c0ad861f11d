// SPDX-License-Identifier: Apache-2.0
/* Resolves a `$ref` to a node of the same document. */
#include "jsonschema/ref.h"

#include "base/text.h"
#include "jsonschema/keywords.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALL_OBJECT = 16, /* searching this many members is cheaper than indexing them */
    MAX_URI = 512,     /* of an $id; every anchor and relative $id below it holds a copy */
};

const struct mp_node *mp_ref_child(struct mp_ref_resolver *resolver, const struct mp_node *container,
                                   const char *name) {
    if (!mp_node_count(container) || (container->type == MP_OBJECT && container->count <= SMALL_OBJECT))
        return mp_node_get(container, name);
    struct mp_arena *arena = resolver->arena;
    struct mp_map *index = mp_map_get_ptr(&resolver->children, container);
    if (!index) {
        index = mp_arena_alloc(arena, 1, sizeof *index);
        *mp_map_slot_ptr(arena, &resolver->children, container) = index;
        MP_FOR_EACH (child, container) {
            const char *key = container->type == MP_OBJECT ? child->key : mp_arena_printf(arena, "%zu", index->count);
            mp_map_put(arena, index, key, child);
        }
    }
    return mp_map_get(index, name);
}

/* The length of the scheme and host, as in "https://example.com" or "urn:". 0 in a relative URI. */
static size_t origin_length(const char *uri) {
    size_t len = strcspn(uri, ":/#");
    if (uri[len] != ':')
        return 0;
    if (!mp_text_starts_with(uri + len, "://"))
        return len + 1;
    len += strlen("://");
    return len + strcspn(uri + len, "/#");
}

/* The length of `uri` up to and with the last slash before `end`, and at least `floor`. */
static size_t folder_length(const char *uri, size_t floor, size_t end) {
    while (end > floor && uri[end - 1] != '/')
        end--;
    return end;
}

/* The URI that `reference` means at `base`, without its fragment. */
static const char *join_uri(struct mp_arena *arena, const char *base, const char *reference) {
    if (!*reference || *reference == '#')
        return base;
    size_t origin = origin_length(base);
    size_t root = origin + (base[origin] == '/');
    size_t kept = folder_length(base, root, strlen(base));
    if (origin_length(reference))
        kept = 0;
    else if (*reference == '/')
        kept = origin;
    while (mp_text_starts_with(reference, "./") || mp_text_starts_with(reference, "../")) {
        if (reference[1] == '.' && kept > root)
            kept = folder_length(base, root, kept - 1);
        reference = strchr(reference, '/') + 1;
    }
    bool lacks_slash = kept && base[kept - 1] != '/' && *reference != '/';
    return mp_arena_printf(arena, "%.*s%s%.*s", (int)kept, base, lacks_slash ? "/" : "", (int)strcspn(reference, "#"),
                           reference);
}

/* Of two schemas with one name, the first counts. */
static void add_name(struct mp_ref_resolver *resolver, const char *name, const struct mp_node *schema) {
    if (!mp_map_get(&resolver->identified, name))
        mp_map_put(resolver->arena, &resolver->identified, name, schema);
}

static void index_schema(struct mp_ref_resolver *resolver, const struct mp_node *schema, const char *base) {
    struct mp_arena *arena = resolver->arena;
    const char *id = mp_node_text(mp_node_get(schema, "$id"), mp_node_string(schema, "id"));
    const char *uri = join_uri(arena, base, id);
    if (strlen(uri) > MAX_URI)
        uri = base;
    if (uri != base || schema == resolver->root) {
        *mp_map_slot_ptr(arena, &resolver->uris, schema) = (void *)uri;
        add_name(resolver, uri, schema);
    }
    if (strchr(id, '#'))
        add_name(resolver, mp_arena_printf(arena, "%s%s", uri, strchr(id, '#')), schema);

    MP_FOR_EACH (child, schema) {
        enum mp_keyword_content content = child->key ? mp_keyword_find(child->key)->content : MP_CONTENT_OTHER;
        if (content == MP_CONTENT_ANCHOR) {
            add_name(resolver, mp_arena_printf(arena, "%s#%s", uri, child->text), schema);
        } else if (content == MP_CONTENT_NAMED_SCHEMAS) {
            MP_FOR_EACH (named, child)
                index_schema(resolver, named, uri);
        } else if (content == MP_CONTENT_OTHER && child->count) {
            index_schema(resolver, child, uri);
        }
    }
}

/* Undoes the percent escapes. An escaped slash is taken as part of a key, since a separator is never written so. */
static const char *decode_fragment(struct mp_arena *arena, const char *text) {
    struct mp_buffer out = {0};
    for (; *text; text++) {
        char byte = '\0';
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]))
            byte = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
        if (byte == '/')
            mp_buffer_puts(&out, "~1");
        else
            mp_buffer_add(&out, byte ? &byte : text, 1);
        if (byte)
            text += 2;
    }
    return mp_buffer_finish(&out, arena);
}

static const struct mp_node *find_target(struct mp_ref_resolver *resolver, const char *uri, const char *fragment,
                                         struct mp_arena *scratch) {
    if (*fragment && *fragment != '/')
        return mp_map_get(&resolver->identified, mp_arena_printf(scratch, "%s#%s", uri, fragment));
    const struct mp_node *node = mp_map_get(&resolver->identified, uri);
    struct mp_buffer segment = {0};
    while (node && mp_pointer_next(&segment, &fragment))
        node = mp_ref_child(resolver, node, mp_buffer_text(&segment));
    mp_buffer_free(&segment);
    return node;
}

const struct mp_node *mp_ref_resolve(struct mp_ref_resolver *resolver, const struct mp_node *ref) {
    if (!mp_node_is(ref, MP_STRING))
        return NULL;
    if (!resolver->uris.count)
        index_schema(resolver, resolver->root, "");
    struct mp_arena scratch = {0};
    const char *hash = strchr(ref->text, '#');
    const char *fragment = hash ? decode_fragment(&scratch, hash + 1) : "";
    const struct mp_node *target = NULL;
    for (const struct mp_node *scope = ref->parent; scope && !target; scope = scope->parent) {
        const char *base = mp_map_get_ptr(&resolver->uris, scope);
        if (base)
            target = find_target(resolver, join_uri(&scratch, base, ref->text), fragment, &scratch);
    }
    mp_arena_free(&scratch);
    return target;
}
