// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"
#include "scheme/scheme.h"

/* What Meshery decodes a definition into. Every version of a kind has the one shape, and any value may be null. */

enum mp_form {
    MP_FORM_ANY,
    MP_FORM_STRING,
    MP_FORM_BOOL,
    MP_FORM_INTEGER,
    MP_FORM_FLOAT, /* 32 bits */
    MP_FORM_DOUBLE,
    MP_FORM_UUID,
    MP_FORM_TIME,
    MP_FORM_LIST,
    MP_FORM_OBJECT,
};

struct mp_shape {
    enum mp_form form;
    const char *name;              /* for messages, such as "a selector item" */
    const struct mp_shape *item;   /* of a list, or of each member of a map */
    const struct mp_field *fields; /* of an object, or of a time that may be one; ends with a NULL key */
    bool open;                     /* an object that keeps other keys too, and so matches its own by exact case */
    /* Bookkeeping keys that other Meshery releases write, and whose loss means nothing. NULL, or ends with NULL. */
    const char *const *harmless;
};

struct mp_field {
    const char *key;
    const struct mp_shape *shape;
    bool servers_own; /* the server puts its own value here: ids, counts, times, a definition's `model` */
    bool icon;        /* the server writes the text to a file, and keeps the file's path */
    bool kept_empty;  /* the server stores it even when it is empty or false, and an engine tells that from absence */
};

/* Never NULL: a kind of no fixed shape is an open object. */
const struct mp_shape *mp_shape_of(enum mp_kind kind);
/* The field that the server reads `key` into, or NULL. Accepts any shape, and NULL. */
const struct mp_field *mp_shape_field(const struct mp_shape *shape, const char *key);
/* The shape of an array's item or an object's member; any value where none is fixed. */
const struct mp_shape *mp_shape_of_child(const struct mp_shape *shape, const struct mp_node *child);
/* The same for a child whose field, or NULL, is known already. */
const struct mp_shape *mp_shape_of_field(const struct mp_shape *shape, const struct mp_field *field);
/* The field that differs from `key` at most in case, dashes and underscores, or NULL. */
const struct mp_field *mp_shape_field_meant(const struct mp_shape *shape, const char *key);

enum mp_fit {
    MP_FITS,
    MP_FITS_LOOSELY, /* only the server's second, lenient decoding takes it: a number for a string, "no" for a bool */
    MP_FITS_NOT,
};
/* Checks one value, without its children. */
enum mp_fit mp_shape_fit(const struct mp_shape *shape, const struct mp_node *value);

/*
 * A new tree as the server would keep it: keys respelt, unknown keys dropped, loose values in their proper type, UUIDs
 * in their usual form, and numbers as they come out of a double or a float. Absent keys stay absent, and the server's
 * own values and icons stay as written. Nodes keep their positions, and borrow text from `root`. What does not fit is
 * copied as it is.
 */
MP_NEVER_NULL struct mp_node *mp_shape_store(struct mp_arena *arena, enum mp_kind kind, const struct mp_node *root);
/* Takes out the values that belong to one server, at any depth and in any spelling. */
void mp_shape_remove_servers_own(const struct mp_shape *shape, struct mp_node *object);
