// SPDX-License-Identifier: Apache-2.0
/* Reads and names the types of JSON Schema. */
#include "jsonschema/types.h"

#include "base/text.h"
#include "jsonschema/keywords.h"

#include <math.h>

/* "number" stands before "integer", which it includes. */
static const struct {
    const char *name;
    unsigned types;
} names[] = {
    {"string", MP_TYPE_STRING}, {"number", MP_TYPE_NUMBER}, {"integer", MP_TYPE_INTEGER}, {"boolean", MP_TYPE_BOOLEAN},
    {"object", MP_TYPE_OBJECT}, {"array", MP_TYPE_ARRAY},   {"null", MP_TYPE_NULL},
};

unsigned mp_types_of_value(const struct mp_node *value) {
    static const unsigned by_type[] = {
        [MP_NULL] = MP_TYPE_NULL,     [MP_BOOL] = MP_TYPE_BOOLEAN, [MP_NUMBER] = MP_TYPE_NUMBER,
        [MP_STRING] = MP_TYPE_STRING, [MP_ARRAY] = MP_TYPE_ARRAY,  [MP_OBJECT] = MP_TYPE_OBJECT};
    if (value->type == MP_NUMBER && fmod(mp_node_double(value, 0), 1) == 0)
        return MP_TYPE_INTEGER;
    return by_type[value->type];
}

static unsigned one_named(const struct mp_node *name) {
    /* YAML reads an unquoted `null` as the value, whose text is the same. */
    for (size_t i = 0; name && i < MP_COUNT(names); i++)
        if (mp_text_equal(name->text, names[i].name))
            return names[i].types;
    return 0;
}

unsigned mp_types_named(const struct mp_node *type) {
    if (!mp_node_is(type, MP_ARRAY))
        return one_named(type);
    unsigned types = 0;
    MP_FOR_EACH (name, type) {
        if (!one_named(name))
            return 0;
        types |= one_named(name);
    }
    return types;
}

unsigned mp_types_stated(const struct mp_node *schema) {
    unsigned named = mp_types_named(mp_node_get(schema, "type"));
    if (mp_node_is_true(mp_node_get(schema, MP_KEY_INT_OR_STRING)) ||
        mp_text_equal(mp_node_string(schema, "format"), "int-or-string"))
        return MP_TYPE_INT_OR_STRING | (named & MP_TYPE_NULL);
    return named;
}

unsigned mp_types_suggested(const struct mp_node *schema) {
    static const char *const of_objects[] = {"properties", "additionalProperties", "patternProperties", NULL};
    static const char *const of_arrays[] = {"items", "prefixItems", NULL};
    MP_FOR_EACH (keyword, schema) {
        if (mp_text_in(keyword->key, of_objects))
            return MP_TYPE_OBJECT;
        if (mp_text_in(keyword->key, of_arrays))
            return MP_TYPE_ARRAY;
        if (mp_text_equal(keyword->key, "const"))
            return mp_types_of_value(keyword);
        if (mp_text_equal(keyword->key, "enum") && keyword->count) {
            unsigned types = 0;
            MP_FOR_EACH (value, keyword)
                types |= mp_types_of_value(value);
            return types;
        }
    }
    return 0;
}

unsigned mp_types_of_bare_union(const struct mp_node *list) {
    unsigned types = 0;
    MP_FOR_EACH (member, list) {
        unsigned named = member->count == 1 ? one_named(mp_node_get(member, "type")) : 0;
        /* A value that fits two members of a oneOf is refused. */
        if (!named || ((types & named) && mp_text_equal(list->key, "oneOf")))
            return 0;
        types |= named;
    }
    return types;
}

bool mp_schema_accepts_anything(const struct mp_node *schema) {
    return mp_node_is_true(schema) || (mp_node_is(schema, MP_OBJECT) && schema->count == 0);
}

const char *mp_types_name(unsigned types) {
    for (size_t i = 0; i < MP_COUNT(names); i++)
        if (names[i].types == types)
            return names[i].name;
    return NULL;
}

const char *mp_schema_types_text(struct mp_arena *arena, unsigned types) {
    if (!types || types == MP_TYPE_ANY)
        return "any";
    struct mp_strings named = {0};
    for (size_t i = 0; i < MP_COUNT(names); i++) {
        if ((types & names[i].types) == names[i].types) {
            MP_PUSH(arena, &named, names[i].name);
            types &= ~names[i].types;
        }
    }
    return mp_text_join(arena, &named, " or ");
}

bool mp_schema_types_agree(unsigned a, unsigned b) {
    return !a || !b || (a & b);
}
