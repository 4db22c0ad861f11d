// SPDX-License-Identifier: Apache-2.0
/* Walks two schemas field by field, so that moving a field behind an allOf or a $ref is no change. */
#include "base/limits.h"
#include "base/text.h"
#include "diff/breaks.h"
#include "doc/doc.h"
#include "doc/write.h"
#include "model/views.h"

#include <string.h>

enum {
    MAX_BREAKS = 1000,   /* in one component: nobody reads more */
    MAX_PART_DEPTH = 32, /* of $refs and combinations that describe one value; ends a cycle */
    WORK_PER_BYTE = 2,   /* bounds the walk where $refs multiply it */
    STEPS_PER_WORK = 16, /* passing a member in a look-up is cheap */
};

struct part {
    const struct mp_node *schema;
    bool binding; /* else it is one alternative of several */
};

/* All the schemas that describe one value. */
struct parts {
    struct part *items;
    size_t count;
};

struct side {
    const struct mp_node *root;
    struct mp_map targets; /* of each $ref so far */
};

struct walk {
    struct mp_arena *arena;
    struct mp_arena scratch;
    struct mp_breaks *breaks;
    struct side before, after;
    struct mp_map compared; /* pairs of schemas, once a $ref may lead back to them */
    struct mp_buffer field; /* such as spec.ports[].name */
    size_t work_left;
    size_t depth;
};

static void compare(struct walk *walk, struct parts before, struct parts after);

static void spend(struct walk *walk, size_t work) {
    walk->work_left -= work < walk->work_left ? work : walk->work_left;
}

static const struct mp_node *target_of(struct walk *walk, struct side *side, const struct mp_node *ref) {
    if (!mp_node_is(ref, MP_STRING) || *ref->text != '#')
        return NULL;
    void **slot = mp_map_slot(&walk->scratch, &side->targets, ref->text);
    if (!*slot) {
        struct mp_node *target = *slot = mp_node_at_pointer(side->root, ref->text + 1);
        spend(walk, mp_node_count(target ? target->parent : NULL) / STEPS_PER_WORK);
    }
    return *slot;
}

static void gather(struct parts *parts, struct walk *walk, struct side *side, struct part part, int depth) {
    if (!mp_node_is(part.schema, MP_OBJECT) || depth > MAX_PART_DEPTH || !walk->work_left)
        return;
    spend(walk, 1 + mp_node_count(part.schema));
    MP_PUSH(&walk->scratch, parts, part);
    MP_FOR_EACH (keyword, part.schema) {
        bool all = mp_text_equal(keyword->key, "allOf");
        if (mp_text_equal(keyword->key, "$ref"))
            gather(parts, walk, side, (struct part){target_of(walk, side, keyword), part.binding}, depth + 1);
        else if (all || mp_text_equal(keyword->key, "anyOf") || mp_text_equal(keyword->key, "oneOf"))
            MP_FOR_EACH (branch, keyword)
                gather(parts, walk, side, (struct part){branch, part.binding && all}, depth + 1);
    }
}

/* The first that any of the parts has. */
static const struct mp_node *keyword_of(struct parts parts, const char *keyword) {
    const struct mp_node *found = NULL;
    for (size_t i = 0; i < parts.count && !found; i++)
        found = mp_node_get(parts.items[i].schema, keyword);
    return found;
}

/* The children of one keyword of the parts, in order. */
struct children {
    const struct mp_node **items;
    size_t count;
};

static struct children children_of(struct walk *walk, struct parts parts, const char *keyword, enum mp_type type,
                                   bool only_binding) {
    struct children children = {0};
    for (size_t i = 0; i < parts.count && walk->work_left; i++) {
        const struct mp_node *list = mp_node_get(parts.items[i].schema, keyword);
        if (!mp_node_is(list, type) || (only_binding && !parts.items[i].binding))
            continue;
        spend(walk, type == MP_ARRAY && list->end > list->start ? (list->end - list->start) / 4 : list->count);
        MP_FOR_EACH (child, list)
            MP_PUSH(&walk->scratch, &children, child);
    }
    return children;
}

/* `member`, if not NULL, is the field below the current one that the message is about. */
static void add_break(struct walk *walk, const char *reason, const struct mp_node *place, const char *member,
                      const char *what) {
    if (walk->breaks->count >= MAX_BREAKS || !walk->work_left)
        return;
    const char *field = mp_buffer_text(&walk->field);
    const char *subject = member ? mp_arena_printf(walk->arena, "%s%s%s", field, *field ? "." : "", member) : field;
    const char *pointer = mp_arena_printf(walk->arena, "/component/schema%s", mp_node_pointer(&walk->scratch, place));
    const char *message = mp_arena_printf(walk->arena, "%s %s", *subject ? subject : "the configuration", what);
    MP_PUSH(walk->arena, walk->breaks, (struct mp_break){reason, pointer, message});
}

/* Every integer is a number. */
enum { INTEGER = 1, NUMBER = 3, STRING = 4, NULL_TYPE = 64 };
static const struct {
    const char *name;
    unsigned bits;
} types[] = {{"number", NUMBER}, {"integer", INTEGER}, {"string", STRING}, {"boolean", 8},
             {"object", 16},     {"array", 32},        {"null", NULL_TYPE}};

static unsigned bits_named(const char *name) {
    for (size_t i = 0; i < MP_COUNT(types); i++)
        if (mp_text_equal(name, types[i].name))
            return types[i].bits;
    return 0;
}

static unsigned type_bits(struct parts parts) {
    unsigned bits = mp_node_is_true(keyword_of(parts, "x-kubernetes-int-or-string")) ? INTEGER | STRING : 0;
    for (size_t part = 0; part < parts.count; part++) {
        const struct mp_node *type = mp_node_get(parts.items[part].schema, "type");
        bits |= bits_named(mp_node_text(type, ""));
        MP_FOR_EACH (item, type)
            bits |= bits_named(item->text);
    }
    return bits && mp_node_is_true(keyword_of(parts, "nullable")) ? bits | NULL_TYPE : bits;
}

static const char *type_text(struct mp_arena *arena, unsigned bits) {
    struct mp_strings names = {0};
    for (size_t i = 0; i < MP_COUNT(types); i++)
        if ((bits & types[i].bits) == types[i].bits) {
            MP_PUSH(arena, &names, types[i].name);
            bits &= ~types[i].bits;
        }
    return mp_text_join(arena, &names, " or ");
}

/* A type that only widens, such as integer to number, breaks nothing. */
static bool compare_types(struct walk *walk, struct parts before, struct parts after) {
    unsigned old_bits = type_bits(before), new_bits = type_bits(after);
    if (!new_bits || !(old_bits & ~new_bits))
        return true;
    const struct mp_node *place = keyword_of(after, "type");
    add_break(walk, "changed-type", place ? place : after.items[0].schema, NULL,
              mp_arena_printf(&walk->scratch, "changes its type from %s to %s", type_text(&walk->scratch, old_bits),
                              type_text(&walk->scratch, new_bits)));
    return false;
}

static void **slot_of_value(struct mp_arena *arena, struct mp_map *map, const struct mp_node *value) {
    struct mp_buffer text = {0};
    mp_json_write_sorted(&text, value);
    return mp_map_slot(arena, map, mp_buffer_finish(&text, arena));
}

/* Each value once. */
static struct children only_in(struct mp_arena *arena, struct children values, struct children others) {
    struct mp_map seen = {0};
    struct children only = {0};
    for (size_t i = 0; i < others.count + values.count; i++) {
        const struct mp_node *value = i < others.count ? others.items[i] : values.items[i - others.count];
        void **slot = slot_of_value(arena, &seen, value);
        if (!*slot && i >= others.count)
            MP_PUSH(arena, &only, value);
        *slot = (void *)value;
    }
    return only;
}

static void compare_required(struct walk *walk, struct parts before, struct parts after) {
    struct children added = only_in(&walk->scratch, children_of(walk, after, "required", MP_ARRAY, true),
                                    children_of(walk, before, "required", MP_ARRAY, true));
    for (size_t i = 0; i < added.count; i++)
        add_break(walk, "newly-required", added.items[i]->parent, added.items[i]->text, "is newly required");
}

static struct children listed_values(struct walk *walk, struct parts parts, bool only_binding) {
    struct children values = children_of(walk, parts, "enum", MP_ARRAY, only_binding);
    for (size_t i = 0; i < parts.count; i++) {
        const struct mp_node *value = mp_node_get(parts.items[i].schema, "const");
        if (!value || (only_binding && !parts.items[i].binding))
            continue;
        spend(walk, (value->end - value->start) / 4);
        MP_PUSH(&walk->scratch, &values, value);
    }
    return values;
}

static void compare_enums(struct walk *walk, struct parts before, struct parts after) {
    struct children old_values = listed_values(walk, before, false);
    struct children new_values = listed_values(walk, after, !old_values.count);
    if (!new_values.count)
        return;
    const struct mp_node *first = new_values.items[0], *list = first->key ? first : first->parent;
    if (!old_values.count)
        add_break(walk, "removed-value", list, NULL,
                  mp_arena_printf(&walk->scratch, "now accepts only %s", mp_difference_text(&walk->scratch, list)));
    struct children gone = only_in(&walk->scratch, old_values, new_values);
    for (size_t i = 0; i < gone.count; i++)
        add_break(
            walk, "removed-value", list, NULL,
            mp_arena_printf(&walk->scratch, "no longer accepts %s", mp_difference_text(&walk->scratch, gone.items[i])));
}

/* An older alternative counts and a newer one does not, so that moving a bound into one is no break. */
static void compare_bounds(struct walk *walk, struct parts before, struct parts after) {
    struct mp_bounds old_bounds = {0}, new_bounds = {0};
    for (size_t i = 0; i < before.count; i++)
        mp_bounds_add(&old_bounds, before.items[i].schema);
    for (size_t i = 0; i < after.count; i++)
        if (after.items[i].binding)
            mp_bounds_add(&new_bounds, after.items[i].schema);
    for (size_t i = 0; i < MP_BOUND_COUNT; i++) {
        const char *what = mp_bounds_tightening(&walk->scratch, &old_bounds, &new_bounds, i);
        if (what && (!type_bits(before) || (type_bits(before) & bits_named(mp_bounds_type(i)))))
            add_break(walk, "tighter-bound", new_bounds.each[i].keyword, NULL, what);
    }
}

/* From the name of each member to its parts. */
static struct mp_map index_members(struct walk *walk, struct side *side, struct children members) {
    struct mp_map index = {0};
    for (size_t i = 0; i < members.count; i++) {
        void **slot = mp_map_slot(&walk->scratch, &index, members.items[i]->key);
        struct parts *parts = *slot = *slot ? *slot : mp_arena_alloc(&walk->scratch, 1, sizeof *parts);
        gather(parts, walk, side, (struct part){members.items[i], true}, 0);
    }
    return index;
}

static void compare_field(struct walk *walk, const char *separator, const char *name, struct parts before,
                          struct parts after) {
    size_t len = walk->field.len;
    mp_buffer_puts(&walk->field, len ? separator : "");
    mp_buffer_puts(&walk->field, name);
    compare(walk, before, after);
    mp_buffer_set_len(&walk->field, len);
}

/* A member that the newer schema lacks is a break only among `properties`. */
static void compare_members(struct walk *walk, const char *keyword, struct parts before, struct parts after) {
    struct children members = children_of(walk, before, keyword, MP_OBJECT, false);
    struct mp_map old_index = index_members(walk, &walk->before, members);
    struct mp_map new_index = index_members(walk, &walk->after, children_of(walk, after, keyword, MP_OBJECT, false));
    for (size_t i = 0; i < members.count; i++) {
        const char *name = members.items[i]->key;
        const struct parts *old_parts = mp_map_get(&old_index, name), *new_parts = mp_map_get(&new_index, name);
        mp_map_put(&walk->scratch, &old_index, name, NULL);
        if (old_parts && new_parts)
            compare_field(walk, ".", name, *old_parts, *new_parts);
        else if (old_parts && mp_text_equal(keyword, "properties"))
            add_break(walk, "removed-field", members.items[i], name, "is removed");
    }
}

static struct parts parts_below(struct walk *walk, struct side *side, struct parts parts, const char *keyword) {
    struct parts below = {0};
    for (size_t i = 0; i < parts.count; i++)
        gather(&below, walk, side, (struct part){mp_node_get(parts.items[i].schema, keyword), true}, 0);
    return below;
}

static bool was_compared(struct walk *walk, struct parts before, struct parts after) {
    if (!walk->before.targets.count && !walk->after.targets.count)
        return false;
    const char *pair = mp_arena_printf(&walk->scratch, "%p %zu %p %zu", (const void *)before.items[0].schema,
                                       before.count, (const void *)after.items[0].schema, after.count);
    void **slot = mp_map_slot(&walk->scratch, &walk->compared, pair);
    bool known = *slot != NULL;
    *slot = walk;
    return known;
}

static void compare(struct walk *walk, struct parts before, struct parts after) {
    if (walk->depth >= MP_LIMIT_DEPTH)
        walk->work_left = 0;
    if (!before.count || !after.count || !walk->work_left || was_compared(walk, before, after) ||
        !compare_types(walk, before, after))
        return;
    walk->depth++;
    compare_required(walk, before, after);
    compare_enums(walk, before, after);
    compare_bounds(walk, before, after);
    compare_members(walk, "properties", before, after);
    compare_members(walk, "patternProperties", before, after);
    compare_field(walk, "", "[]", parts_below(walk, &walk->before, before, "items"),
                  parts_below(walk, &walk->after, after, "items"));
    compare_field(walk, ".", "*", parts_below(walk, &walk->before, before, "additionalProperties"),
                  parts_below(walk, &walk->after, after, "additionalProperties"));
    walk->depth--;
}

static const struct mp_node *parse_schema(struct mp_arena *arena, const struct mp_node *schema) {
    const char *text = mp_node_is(schema, MP_STRING) ? schema->text : mp_json_text(arena, schema);
    const struct mp_node *root = mp_json_parse(arena, text, strlen(text), NULL);
    return mp_node_is(root, MP_OBJECT) ? root : mp_node_new(arena, MP_OBJECT);
}

void mp_diff_schema_breaks(struct mp_breaks *breaks, struct mp_arena *arena, const struct mp_node *before,
                           const struct mp_node *after) {
    enum { WORK_FOR_ANY_SCHEMA = 10000 };
    const struct mp_node *old_text = mp_component_view(before).schema, *new_text = mp_component_view(after).schema;
    if (mp_node_equal(old_text, new_text))
        return;
    struct walk walk = {.arena = arena, .breaks = breaks};
    walk.before.root = parse_schema(&walk.scratch, old_text);
    walk.after.root = parse_schema(&walk.scratch, new_text);
    walk.work_left = WORK_FOR_ANY_SCHEMA + WORK_PER_BYTE * ((size_t)walk.before.root->end + walk.after.root->end);
    struct parts old_parts = {0}, new_parts = {0};
    gather(&old_parts, &walk, &walk.before, (struct part){walk.before.root, true}, 0);
    gather(&new_parts, &walk, &walk.after, (struct part){walk.after.root, true}, 0);
    compare(&walk, old_parts, new_parts);
    /* Silence would pass for "nothing breaks". */
    if (!walk.work_left)
        MP_PUSH(arena, breaks,
                (struct mp_break){"not-compared", "/component/schema",
                                  "the schema changed, and its $refs multiply too much to tell what that breaks"});
    mp_buffer_free(&walk.field);
    mp_arena_free(&walk.scratch);
}
