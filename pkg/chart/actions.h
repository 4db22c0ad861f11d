// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

#include <stdbool.h>

enum mp_action_kind {
    MP_ACTION_OUTPUT, /* writes text that only Helm knows */
    MP_ACTION_SILENT, /* such as an assignment */
    MP_ACTION_IF,
    MP_ACTION_SCOPE,  /* `with` and `range` */
    MP_ACTION_DEFINE, /* also `block` */
    MP_ACTION_ELSE,
    MP_ACTION_END,
};

/* One {{ }} of a Go template. */
struct mp_action {
    enum mp_action_kind kind;
    const char *body; /* without its braces, its trim markers and the space around it */
    size_t start;     /* of the body, in the template */
    size_t line;
    size_t offset; /* where it stood in the remaining text */
    size_t column; /* where its output starts in that line; 0 if it trims the space before it */
};

/* A template, split into its actions and the rest. */
struct mp_actions {
    /* Comments and constant strings are evaluated, and other actions cut out. Unindented lines keep their numbers. */
    const char *text;
    size_t len;
    MP_VEC(struct mp_action) items; /* those that were cut out */
    struct mp_strings strings;      /* the string constants in them */
    size_t unclosed_line;           /* of an action that has no end; else 0 */
};

/* The template ends at its first NUL. */
struct mp_actions mp_actions_split(struct mp_arena *arena, const char *template);
