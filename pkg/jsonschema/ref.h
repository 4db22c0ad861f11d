// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "doc/node.h"

/*
 * Finds what a `$ref` points to within one document. Set `arena` and `root`, and leave the rest zeroed. The resolver
 * indexes the document as it is used, so the document must not change, and one thread uses it at a time.
 */
struct mp_ref_resolver {
    struct mp_arena *arena;
    const struct mp_node *root;
    struct mp_map uris;       /* by the address of the root and of each schema with an $id: its URI */
    struct mp_map identified; /* those schemas by URI, and schemas with an anchor by "URI#anchor" */
    struct mp_map children;   /* by the address of a large container: its children by key or index */
};

/*
 * The target of `ref`, which is the value of a `$ref` keyword in the document. NULL if that is no string, points to
 * nothing, or points to another document: nothing is ever fetched. The target may hold a `$ref` itself, so the caller
 * must end cycles.
 *
 *     #   #/$defs/a~1b   #/$defs/a%20b    a JSON pointer, with the escapes of a pointer and of a URI
 *     #name                               an $anchor, a $dynamicAnchor, or the $id or id "#name" of older drafts
 *     part.json   part.json#/…   …#name   the same, in the schema whose $id this is
 *
 * A reference is relative to the nearest $id around it. If it finds nothing there, the outer ones are tried, because
 * bundlers often leave the $id of a file in place and write pointers from the root.
 */
const struct mp_node *mp_ref_resolve(struct mp_ref_resolver *resolver, const struct mp_node *ref);

/* A member by key or an element by index, in constant time. The container may be of any tree, and must not change. */
const struct mp_node *mp_ref_child(struct mp_ref_resolver *resolver, const struct mp_node *container, const char *name);
