// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "author/rewrite.h"

/* Sets how a model and its components look. */

/* NULL leaves a field as it is. The icons are SVG text. */
struct mp_style {
    const char *icon, *white_icon, *complete_icon;
    const char *colour, *secondary_colour, *shape;
    const char *category, *display_name; /* of the model */
};

/* Reads an SVG file as UTF-8. One that Meshery could not draw is MP_ERR_INVALID. */
int mp_style_read_icon(const char **out, struct mp_arena *arena, const char *path, struct mp_error *err);

/*
 * Styles a model or component, and says whether that changed it; other kinds are left alone. `root` is one of the
 * rewrite's roots; with no rewrite, it is any tree.
 */
bool mp_style_apply(struct mp_arena *arena, const struct mp_style *style, enum mp_kind kind, struct mp_node *root,
                    struct mp_rewrite *rewrite);

/* With neither, the model and all its components. */
struct mp_style_scope {
    struct mp_strings kinds; /* only these components, which then take the display name too */
    bool model_only;
    bool keeps_own; /* leaves each icon, colour or shape in which a component differs from the model */
};

struct mp_styled {
    struct mp_changes changes;
    bool changes_model;
    size_t components;             /* that change */
    struct mp_strings with_own;    /* the kinds that lose, or keep, looks of their own; none if kinds are named */
    struct mp_strings reformatted; /* the files whose layout and comments could not be kept */
};

/* Fails for a kind that the model lacks. */
int mp_style_plan(struct mp_styled *out, struct mp_arena *arena, const struct mp_package *package,
                  const struct mp_style *style, struct mp_style_scope scope, struct mp_error *err);
