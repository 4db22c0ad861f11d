// SPDX-License-Identifier: Apache-2.0
/* Checks values against their shapes, and copies a definition as the server would store it. */
#include "base/uuid.h"
#include "scheme/shape.h"
#include "scheme/shape_value.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A double holds every whole number of this many digits. */
enum { EXACT_DIGITS = 15 };

static bool is_plain_integer(const struct mp_node *number) {
    return !strpbrk(number->text, ".eE");
}

static enum mp_fit fit_number(const struct mp_node *value, double largest) {
    return value->type == MP_NUMBER && fabs(mp_node_double(value, INFINITY)) <= largest ? MP_FITS : MP_FITS_NOT;
}

static enum mp_fit fit_if(bool strictly, bool loosely) {
    if (strictly)
        return MP_FITS;
    return loosely ? MP_FITS_LOOSELY : MP_FITS_NOT;
}

enum mp_fit mp_shape_fit(const struct mp_shape *shape, const struct mp_node *value) {
    static const double largest_integer = 0x1p63 - 1024;
    struct mp_uuid id;
    bool truth;
    if (value->type == MP_NULL)
        return MP_FITS;
    switch (shape->form) {
    case MP_FORM_ANY:
        return value->type == MP_NUMBER ? fit_number(value, DBL_MAX) : MP_FITS;
    case MP_FORM_STRING:
        return fit_if(value->type == MP_STRING, value->type == MP_NUMBER || value->type == MP_BOOL);
    case MP_FORM_BOOL:
        return value->type == MP_BOOL ? MP_FITS : fit_if(false, mp_shape_parse_bool_word(&truth, value->text));
    case MP_FORM_INTEGER:
        return fit_number(value, largest_integer) == MP_FITS ? fit_if(is_plain_integer(value), true) : MP_FITS_NOT;
    case MP_FORM_FLOAT:
        return fit_number(value, FLT_MAX);
    case MP_FORM_DOUBLE:
        return fit_number(value, DBL_MAX);
    case MP_FORM_UUID:
        return fit_if(mp_shape_parse_uuid(&id, value), false);
    case MP_FORM_TIME:
        return fit_if(mp_shape_is_time(value->text, value->len) || (shape->fields && value->type == MP_OBJECT), false);
    case MP_FORM_LIST:
        return fit_if(value->type == MP_ARRAY, false);
    default:
        return fit_if(value->type == MP_OBJECT, false);
    }
}

static void set_scalar(struct mp_node *node, enum mp_type type, const char *text) {
    node->type = type;
    node->text = text;
    node->len = (uint32_t)strlen(text);
    node->plain = NULL;
}

static void store_number(struct mp_arena *arena, struct mp_node *number, bool single) {
    double value = mp_node_double(number, INFINITY);
    bool exact = !single && is_plain_integer(number) && number->len <= EXACT_DIGITS && value != 0;
    if (!exact && isfinite(value))
        set_scalar(number, MP_NUMBER, mp_shape_number_text(arena, value, single));
}

static void store_scalar(struct mp_arena *arena, const struct mp_shape *shape, struct mp_node *node) {
    struct mp_uuid id;
    bool truth;
    if (shape->form == MP_FORM_STRING)
        node->type = MP_STRING;
    else if (shape->form == MP_FORM_BOOL && mp_shape_parse_bool_word(&truth, node->text))
        set_scalar(node, MP_BOOL, truth ? "true" : "false");
    else if (shape->form == MP_FORM_UUID && mp_shape_parse_uuid(&id, node))
        set_scalar(node, MP_STRING, mp_arena_strdup(arena, id.text));
    else if (shape->form == MP_FORM_INTEGER && !is_plain_integer(node))
        set_scalar(node, MP_NUMBER, mp_arena_printf(arena, "%lld", (long long)mp_node_double(node, 0)));
    else if (shape->form != MP_FORM_INTEGER && node->type == MP_NUMBER)
        store_number(arena, node, shape->form == MP_FORM_FLOAT);
}

static void store(struct mp_arena *arena, const struct mp_shape *shape, struct mp_node *node);

/* A list of strings or objects has no way to hold a null. */
static void fill_null_item(const struct mp_shape *shape, struct mp_node *item) {
    if (shape && item->type == MP_NULL && shape->form != MP_FORM_LIST)
        set_scalar(item, shape->form == MP_FORM_OBJECT ? MP_OBJECT : MP_STRING, "");
}

static void store_members(struct mp_arena *arena, const struct mp_shape *shape, struct mp_node *object) {
    for (struct mp_node **members = mp_node_take_children(arena, object); *members; members++) {
        struct mp_node *member = *members;
        const struct mp_field *field =
            strlen(member->key) == member->key_len ? mp_shape_field(shape, member->key) : NULL;
        if (!field && !shape->open)
            continue;
        store(arena, mp_shape_of_child(shape, member), member);
        if (field && !shape->open)
            mp_node_set(arena, object, field->key, member);
        else
            mp_node_append(object, member);
    }
}

static void store(struct mp_arena *arena, const struct mp_shape *shape, struct mp_node *node) {
    if (node->type == MP_NULL || mp_shape_fit(shape, node) == MP_FITS_NOT)
        return;
    if (shape->form == MP_FORM_OBJECT) {
        store_members(arena, shape, node);
    } else if (node->type == MP_ARRAY || node->type == MP_OBJECT) {
        MP_FOR_EACH (child, node) {
            fill_null_item(shape->item, child);
            store(arena, mp_shape_of_child(shape, child), child);
        }
    } else {
        store_scalar(arena, shape, node);
    }
}

struct mp_node *mp_shape_store(struct mp_arena *arena, enum mp_kind kind, const struct mp_node *root) {
    struct mp_node *stored = root ? mp_node_borrow(arena, root) : mp_node_new(arena, MP_NULL);
    store(arena, mp_shape_of(kind), stored);
    return stored;
}

void mp_shape_remove_servers_own(const struct mp_shape *shape, struct mp_node *object) {
    if (!mp_node_is(object, MP_OBJECT))
        return;
    MP_FOR_EACH (member, object) {
        const struct mp_field *field = mp_shape_field_meant(shape, member->key);
        if (field && field->servers_own)
            mp_node_remove(member);
        else if (field)
            mp_shape_remove_servers_own(field->shape, member);
    }
}
