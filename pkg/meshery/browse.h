// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/paging.h"
#include "scheme/scheme.h"

/* Looking through a registry. Rows are the server's own, and live in the caller's arena. */

/* NULL matches anything. What a server would take as a wildcard is text here. */
struct mp_browse_filter {
    const char *text; /* a part of a name, kind or display name, in any case; all the rest are exact */
    const char *name; /* a model's name; a component's kind or display name */
    const char *id;
    const char *model;                  /* the owner's name */
    const char *version;                /* model.version, of the model or the owner */
    const char *api_version;            /* of a component */
    const char *kind, *type, *sub_type; /* of a relationship */
};

struct mp_browse_page {
    size_t number; /* from 0 */
    size_t size;   /* 0 for all rows */
};

/* One page of the matching rows. A model appears once, however often it was imported; components have no schema. */
int mp_browse(struct mp_rows *out, struct mp_arena *arena, struct mp_client *client, enum mp_kind kind,
              const struct mp_browse_filter *filter, struct mp_browse_page page, struct mp_error *err);
/* The whole definition behind such a row. */
int mp_browse_definition(struct mp_node **out, struct mp_arena *arena, struct mp_client *client, enum mp_kind kind,
                         struct mp_node *row, struct mp_error *err);

/* Deletes a model, then checks that it is gone. */
int mp_browse_delete(struct mp_client *client, const char *id, struct mp_error *err);
