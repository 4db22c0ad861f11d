// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "author/edit_session.h"
#include "scheme/triple.h"

/* New relationships, in the shape on which Meshery's two engines agree. */

enum { MP_BINDING_MAX_COPIES = 3 }; /* the rego engine compares no more on one side */

enum {
    MP_DEFAULT_ELEMENTS = 4, /* no path of an edge means "any element", so it gets an item for each of the first few */
    MP_MAX_ELEMENTS = 32,
};

/* What the author typed. Each kind is KIND, MODEL/KIND or `*`. */
struct mp_relationship_request {
    const char *triple;
    const char *from, *to;
    const char *via;          /* or NULL */
    struct mp_strings copies; /* each [from:|to:]SOURCE=SINK */
    const char *labels;       /* or NULL */
    const char *description;  /* or NULL */
    const char *suffix;       /* of the file's name, or NULL */
    size_t elements;          /* that each `_` in a sink of an edge stands for */
};

struct mp_copy {
    struct mp_strings source, sink;
    bool is_guess;
    bool is_last_resort; /* a guess that found no field, and so writes to an annotation */
    bool ignores_kind;   /* a guess that does not compare the `kind` beside the name */
    bool wants_unset;    /* the sink must have no value, as the source never has */
};

/* One of the components of a relationship. */
struct mp_endpoint {
    const char *model, *kind;
    MP_VEC(struct mp_copy) copies; /* those that read from it */
};

/* A request that was understood. */
struct mp_draft {
    const struct mp_triple *triple;
    struct mp_endpoint from, to, via;
    struct mp_strings labels;
    size_t elements; /* 0 leaves each `_` as it is */
    const char *description;
    const char *file_stem;
    const char *remark; /* on a part of the request that has no effect, or NULL */
};

/* Reads a request, guessing the copies that it leaves out. One that makes no sense is MP_ERR_USAGE. */
int mp_draft_read(struct mp_draft *out, const struct mp_edit_session *session,
                  const struct mp_relationship_request *request, struct mp_error *err);
/* Who receives the copies that read from `source`. */
const struct mp_endpoint *mp_draft_sink(const struct mp_draft *draft, const struct mp_endpoint *source);
/* Gives `source` the copies that an author most likely means, by the sink's schema. */
void mp_draft_guess(const struct mp_edit_session *session, const struct mp_draft *draft, struct mp_endpoint *source);
/* The name of its file, without folder or ending. `suffix` may be NULL for the two kinds. */
const char *mp_draft_file_stem(struct mp_arena *arena, const struct mp_draft *draft, const char *suffix);

/* The definition, for the model of that definition, with an empty list of selectors. */
struct mp_node *mp_draft_heading(struct mp_arena *arena, const struct mp_draft *draft, const struct mp_node *model);
/* The one set of its selectors. */
struct mp_node *mp_draft_set(struct mp_arena *arena, const struct mp_draft *draft);
/* Both together. */
struct mp_node *mp_draft_definition(struct mp_arena *arena, const struct mp_draft *draft, const struct mp_node *model);
/* An item for the `to` list of an edge, with the sinks as they are. */
struct mp_node *mp_draft_sink_item(struct mp_arena *arena, const struct mp_draft *draft);
/* The most `_` that a sink of `from` has. */
size_t mp_draft_wildcards(const struct mp_draft *draft);

enum mp_coverage_kind {
    MP_COVERAGE_NONE,
    MP_COVERAGE_WHOLE,     /* with all of the paths */
    MP_COVERAGE_WIDENABLE, /* with other paths; see `widening` */
    MP_COVERAGE_FIXED,     /* with other paths, in a shape that takes no more */
};

struct mp_coverage {
    enum mp_coverage_kind kind;
    const struct mp_definition *by;
    struct mp_change widening;
    bool needs_all_paths; /* once widened, it matches only where the old and the new paths all agree */
};

/*
 * Finds a definition of the same triple that already selects the pair of `definition`. When that can be widened, the
 * package is left with the widened tree, ready for a review. `definition` loses the elements that are already covered,
 * unless all are.
 */
struct mp_coverage mp_draft_coverage(struct mp_edit_session *session, const struct mp_draft *draft,
                                     struct mp_node *definition);
