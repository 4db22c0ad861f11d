// SPDX-License-Identifier: Apache-2.0
#include "base/limits.h"
#include "base/text.h"
#include "doc/doc.h"
#include "doc/write.h"
#include "model/views.h"
#include "registry/diff_breaks.h"

enum {
    MAX_BREAKS = 1000, /* in one component: nobody reads more */
    MAX_REF_HOPS = 8,  /* a $ref that only names another $ref */
    WORK_PER_BYTE = 4, /* bounds the walk where $refs multiply it */
};

struct walk {
    struct mp_arena *arena;
    struct mp_breaks *breaks;
    const struct mp_node *old_root, *new_root;
    struct mp_buffer pointer;
    struct mp_buffer field; /* such as spec.ports[].name */
    size_t work_left;
    size_t depth;
};

static void compare(struct walk *walk, const struct mp_node *before, const struct mp_node *after);

static const char *sorted_text(struct mp_arena *arena, const struct mp_node *node) {
    struct mp_buffer text = {0};
    mp_json_write_sorted(&text, node);
    return mp_buffer_finish(&text, arena);
}

struct mp_items mp_diff_items_only_in(struct mp_arena *arena, const struct mp_node *array,
                                      const struct mp_node *other) {
    struct mp_map present = {0};
    struct mp_items only = {0};
    MP_FOR_EACH (item, other)
        mp_map_put(arena, &present, sorted_text(arena, item), item);
    MP_FOR_EACH (item, array)
        if (!mp_map_get(&present, sorted_text(arena, item)))
            MP_PUSH(arena, &only, item);
    return only;
}

static void spend(struct walk *walk, size_t work) {
    walk->work_left -= work < walk->work_left ? work : walk->work_left;
}

/* `member`, if not NULL, is the field below the current one that the message is about. */
static void add_break(struct walk *walk, const char *reason, const char *keyword, const char *member,
                      const char *what) {
    if (walk->breaks->count >= MAX_BREAKS)
        return;
    const char *field = mp_buffer_text(&walk->field);
    const char *subject = member ? mp_arena_printf(walk->arena, "%s%s%s", field, *field ? "." : "", member) : field;
    MP_PUSH(walk->arena, walk->breaks,
            (struct mp_break){reason, mp_arena_printf(walk->arena, "%s%s", mp_buffer_text(&walk->pointer), keyword),
                              mp_arena_printf(walk->arena, "%s %s", *subject ? subject : "the configuration", what)});
}

static unsigned type_bits(const struct mp_node *type) {
    /* Every integer is a number. */
    static const struct {
        const char *name;
        unsigned bits;
    } types[] = {{"integer", 1}, {"number", 3}, {"string", 4}, {"boolean", 8},
                 {"object", 16}, {"array", 32}, {"null", 64}};
    unsigned bits = 0;
    for (size_t i = 0; i < MP_COUNT(types); i++) {
        bits |= mp_text_equal(mp_node_text(type, ""), types[i].name) ? types[i].bits : 0;
        MP_FOR_EACH (item, type)
            bits |= mp_text_equal(item->text, types[i].name) ? types[i].bits : 0;
    }
    return bits;
}

static const char *type_text(struct mp_arena *arena, const struct mp_node *type) {
    return mp_node_is(type, MP_STRING) ? type->text : mp_difference_text(arena, type);
}

/* A type that only widens, such as integer to number, breaks nothing. */
static bool compare_types(struct walk *walk, const struct mp_node *before, const struct mp_node *after) {
    const struct mp_node *old_type = mp_node_get(before, "type"), *new_type = mp_node_get(after, "type");
    if (!type_bits(new_type) || !(type_bits(old_type) & ~type_bits(new_type)))
        return true;
    add_break(walk, "changed-type", "/type", NULL,
              mp_arena_printf(walk->arena, "changes its type from %s to %s", type_text(walk->arena, old_type),
                              type_text(walk->arena, new_type)));
    return false;
}

static void compare_lists(struct walk *walk, const struct mp_node *before, const struct mp_node *after) {
    const struct mp_node *required = mp_node_get(after, "required");
    const struct mp_node *old_values = mp_node_get(before, "enum"), *new_values = mp_node_get(after, "enum");
    spend(walk, mp_node_count(required) + mp_node_count(old_values) + mp_node_count(new_values));
    if (mp_node_is(required, MP_ARRAY)) {
        struct mp_items added = mp_diff_items_only_in(walk->arena, required, mp_node_get(before, "required"));
        for (size_t i = 0; i < added.count; i++)
            add_break(walk, "newly-required", "/required", added.items[i]->text, "is newly required");
    }
    if (mp_node_is(old_values, MP_ARRAY) && mp_node_is(new_values, MP_ARRAY)) {
        struct mp_items gone = mp_diff_items_only_in(walk->arena, old_values, new_values);
        for (size_t i = 0; i < gone.count; i++)
            add_break(
                walk, "removed-value", "/enum", NULL,
                mp_arena_printf(walk->arena, "no longer accepts %s", mp_difference_text(walk->arena, gone.items[i])));
    }
}

/* A member that the newer schema lacks is a break only among `properties`. */
static void compare_members(struct walk *walk, const char *keyword, const struct mp_node *before,
                            const struct mp_node *after) {
    const struct mp_node *old_members = mp_node_get(before, keyword), *new_members = mp_node_get(after, keyword);
    struct mp_map kept = {0};
    spend(walk, mp_node_count(old_members) + mp_node_count(new_members));
    MP_FOR_EACH (member, mp_node_is(new_members, MP_OBJECT) ? new_members : NULL)
        mp_map_put(walk->arena, &kept, member->key, member);
    size_t pointer_len = walk->pointer.len, field_len = walk->field.len;
    MP_FOR_EACH (member, mp_node_is(old_members, MP_OBJECT) ? old_members : NULL) {
        const struct mp_node *counterpart = mp_map_get(&kept, member->key);
        mp_pointer_add(&walk->pointer, keyword);
        mp_pointer_add(&walk->pointer, member->key);
        mp_buffer_printf(&walk->field, "%s%s", field_len ? "." : "", member->key);
        if (counterpart)
            compare(walk, member, counterpart);
        else if (mp_text_equal(keyword, "properties"))
            add_break(walk, "removed-field", "", NULL, "is removed");
        mp_buffer_set_len(&walk->pointer, pointer_len);
        mp_buffer_set_len(&walk->field, field_len);
    }
}

static void compare_below(struct walk *walk, const char *pointer, const char *field, const struct mp_node *before,
                          const struct mp_node *after) {
    size_t pointer_len = walk->pointer.len, field_len = walk->field.len;
    mp_buffer_puts(&walk->pointer, pointer);
    mp_buffer_puts(&walk->field, field);
    compare(walk, before, after);
    mp_buffer_set_len(&walk->pointer, pointer_len);
    mp_buffer_set_len(&walk->field, field_len);
}

/* Branches that both sides have are set aside, so that their order does not matter; the rest pair up in order. */
static void compare_branches(struct walk *walk, const char *keyword, const struct mp_node *before,
                             const struct mp_node *after) {
    const struct mp_node *old_list = mp_node_get(before, keyword), *new_list = mp_node_get(after, keyword);
    if (!mp_node_is(old_list, MP_ARRAY) || !mp_node_is(new_list, MP_ARRAY))
        return;
    spend(walk, old_list->end - old_list->start);
    struct mp_items gone = mp_diff_items_only_in(walk->arena, old_list, new_list);
    struct mp_items come = mp_diff_items_only_in(walk->arena, new_list, old_list);
    size_t index = 0, paired = 0;
    MP_FOR_EACH (branch, new_list) {
        if (paired < gone.count && paired < come.count && branch == come.items[paired])
            compare_below(walk, mp_arena_printf(walk->arena, "/%s/%zu", keyword, index), "", gone.items[paired++],
                          branch);
        index++;
    }
}

static const struct mp_node *resolve(const struct mp_node *root, const struct mp_node *schema) {
    for (int hops = 0; mp_node_is(mp_node_get(schema, "$ref"), MP_STRING); hops++) {
        const char *ref = mp_node_get(schema, "$ref")->text;
        schema = hops < MAX_REF_HOPS && *ref == '#' ? mp_node_at_pointer(root, ref + 1) : NULL;
    }
    return schema;
}

static void compare(struct walk *walk, const struct mp_node *before, const struct mp_node *after) {
    /* What both sides reach by the same $ref is compared where it is defined. */
    if (!mp_node_equal(mp_node_get(before, "$ref"), mp_node_get(after, "$ref"))) {
        before = resolve(walk->old_root, before);
        after = resolve(walk->new_root, after);
    }
    if (!mp_node_is(before, MP_OBJECT) || !mp_node_is(after, MP_OBJECT) || !walk->work_left ||
        walk->depth >= MP_LIMIT_DEPTH || !compare_types(walk, before, after))
        return;
    spend(walk, 1 + before->count + after->count);
    walk->depth++;
    compare_lists(walk, before, after);
    static const char *const tables[] = {"properties", "patternProperties", "definitions", "$defs"};
    for (size_t i = 0; i < MP_COUNT(tables); i++)
        compare_members(walk, tables[i], before, after);
    static const char *const combinations[] = {"allOf", "anyOf", "oneOf"};
    for (size_t i = 0; i < MP_COUNT(combinations); i++)
        compare_branches(walk, combinations[i], before, after);
    compare_below(walk, "/items", "[]", mp_node_get(before, "items"), mp_node_get(after, "items"));
    compare_below(walk, "/additionalProperties", ".*", mp_node_get(before, "additionalProperties"),
                  mp_node_get(after, "additionalProperties"));
    walk->depth--;
}

static const struct mp_node *parse_schema(struct mp_arena *arena, const struct mp_node *text) {
    const struct mp_node *root = mp_node_is(text, MP_STRING) ? mp_json_parse(arena, text->text, text->len, NULL) : text;
    return mp_node_is(root, MP_OBJECT) ? root : mp_node_new(arena, MP_OBJECT);
}

void mp_diff_schema_breaks(struct mp_breaks *breaks, struct mp_arena *arena, const struct mp_node *before,
                           const struct mp_node *after) {
    const struct mp_node *old_text = mp_component_view(before).schema, *new_text = mp_component_view(after).schema;
    if (mp_node_equal(old_text, new_text))
        return;
    struct walk walk = {.arena = arena, .breaks = breaks};
    walk.old_root = parse_schema(arena, old_text);
    walk.new_root = parse_schema(arena, new_text);
    walk.work_left = WORK_PER_BYTE * ((size_t)walk.old_root->end + walk.new_root->end + 1);
    mp_buffer_puts(&walk.pointer, "/component/schema");
    compare(&walk, walk.old_root, walk.new_root);
    /* Silence would pass for "nothing breaks". */
    if (!walk.work_left)
        add_break(&walk, "not-compared", "", NULL, "changed, and its $refs multiply too much to tell what that breaks");
    mp_buffer_free(&walk.pointer);
    mp_buffer_free(&walk.field);
}
