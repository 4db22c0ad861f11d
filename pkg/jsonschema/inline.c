// SPDX-License-Identifier: Apache-2.0
/* Replaces the `$ref`s of a schema by their targets, and finds those that have none. */
#include "jsonschema/inline.h"

#include "base/limits.h"
#include "base/text.h"
#include "jsonschema/keywords.h"

#include <string.h>

struct inliner {
    struct mp_arena *arena;
    struct mp_ref_resolver own, *document;
    struct mp_map open; /* the schemas that are being copied through a reference, by address */
    size_t references;  /* how many those are */
    size_t growth;
    bool exhausted;
};

static enum mp_keyword_content content_of(const struct mp_node *child) {
    return child->key ? mp_keyword_find(child->key)->content : MP_CONTENT_OTHER;
}

static bool charge(struct inliner *inliner, const struct mp_node *node, size_t depth) {
    size_t cost = inliner->references ? sizeof *node + node->len + node->key_len : 0;
    inliner->exhausted |= cost > inliner->growth || depth > MP_LIMIT_DEPTH;
    if (!inliner->exhausted)
        inliner->growth -= cost;
    return !inliner->exhausted;
}

static struct mp_node *copy(struct inliner *inliner, const struct mp_node *node, enum mp_keyword_content content,
                            size_t depth);

static struct mp_node *copy_target(struct inliner *inliner, const struct mp_node *target, size_t depth) {
    if (mp_map_get_ptr(&inliner->open, target)) {
        struct mp_node *free_form = mp_node_new(inliner->arena, MP_OBJECT);
        mp_node_set_string(inliner->arena, free_form, "type", "object");
        mp_node_set_bool(inliner->arena, free_form, MP_KEY_FREE_FORM, true);
        return free_form;
    }
    *mp_map_slot_ptr(inliner->arena, &inliner->open, target) = inliner;
    inliner->references++;
    struct mp_node *out = copy(inliner, target, MP_CONTENT_OTHER, depth + 1);
    inliner->references--;
    *mp_map_slot_ptr(inliner->arena, &inliner->open, target) = NULL;
    return out;
}

static struct mp_node *copy(struct inliner *inliner, const struct mp_node *node, enum mp_keyword_content content,
                            size_t depth) {
    struct mp_arena *arena = inliner->arena;
    if (!charge(inliner, node, depth))
        return mp_node_new(arena, MP_OBJECT);
    if (node->count == 0)
        return mp_node_borrow(arena, node);
    const struct mp_node *ref = content == MP_CONTENT_OTHER ? mp_node_get(node, "$ref") : NULL;
    const struct mp_node *target = mp_ref_resolve(&inliner->own, ref);
    if (!target)
        target = mp_ref_resolve(inliner->document, ref);
    bool is_replaced = mp_node_is(target, MP_OBJECT);
    struct mp_node *out = is_replaced ? copy_target(inliner, target, depth) : mp_node_new(arena, node->type);
    MP_FOR_EACH (child, node) {
        enum mp_keyword_content inner = content == MP_CONTENT_DATA ? MP_CONTENT_DATA : MP_CONTENT_OTHER;
        if (content == MP_CONTENT_OTHER) {
            if ((is_replaced && child == ref) || mp_text_equal(child->key, "definitions") ||
                mp_text_equal(child->key, "$defs"))
                continue;
            inner = content_of(child);
        }
        struct mp_node *value = copy(inliner, child, inner, depth + 1);
        value->key = child->key;
        value->key_len = child->key_len;
        /* What stands beside a reference, such as a description, wins over its target. */
        if (is_replaced)
            mp_node_set(arena, out, child->key, value);
        else
            mp_node_append(out, value);
    }
    return out;
}

struct mp_node *mp_schema_inline(struct mp_arena *arena, const struct mp_node *schema, struct mp_ref_resolver *document,
                                 size_t *growth) {
    struct inliner inliner = {arena, {.arena = arena, .root = schema}, document, .growth = *growth};
    *mp_map_slot_ptr(arena, &inliner.open, schema) = arena;
    struct mp_node *out = copy(&inliner, schema, MP_CONTENT_OTHER, 0);
    *growth = inliner.growth;
    return inliner.exhausted ? NULL : out;
}

static void find_dangling(struct mp_strings *out, struct mp_ref_resolver *resolver, const struct mp_node *schema) {
    MP_FOR_EACH (child, schema) {
        if (child->type == MP_STRING && mp_text_equal(child->key, "$ref") && !mp_ref_resolve(resolver, child)) {
            MP_PUSH(resolver->arena, out, child->text);
        } else if (content_of(child) == MP_CONTENT_NAMED_SCHEMAS) {
            MP_FOR_EACH (named, child)
                find_dangling(out, resolver, named);
        } else if (content_of(child) == MP_CONTENT_OTHER) {
            find_dangling(out, resolver, child);
        }
    }
}

bool mp_schema_may_have_refs(const char *text) {
    return strstr(text, "$ref\"") != NULL;
}

struct mp_strings mp_schema_dangling_refs(struct mp_arena *arena, const struct mp_node *schema) {
    struct mp_ref_resolver resolver = {.arena = arena, .root = schema};
    struct mp_strings dangling = {0};
    find_dangling(&dangling, &resolver, schema);
    return dangling;
}
