// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "author/edit_session.h"
#include "scheme/triple.h"

/* New relationships, in the shape on which Meshery's two engines agree. */

enum { MP_BINDING_MAX_COPIES = 3 }; /* the rego engine compares no more on one side */

/* What the author typed. Each kind is KIND, MODEL/KIND or `*`. */
struct mp_relationship_request {
    const char *triple;
    const char *from, *to;
    const char *via;          /* or NULL */
    struct mp_strings copies; /* each [from:|to:]SOURCE=SINK */
    const char *labels;       /* or NULL */
    const char *description;  /* or NULL */
    const char *suffix;       /* of the file's name, or NULL */
};

struct mp_copy {
    struct mp_strings source, sink;
    bool is_guess;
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
    const char *description;
    const char *file_stem;
    const char *remark; /* on a part of the request that has no effect, or NULL */
};

/* Reads a request, guessing the copies that it leaves out. One that makes no sense is MP_ERR_USAGE. */
int mp_draft_read(struct mp_draft *out, const struct mp_edit_session *session,
                  const struct mp_relationship_request *request, struct mp_error *err);
/* Who receives the copies that read from `source`. */
const struct mp_endpoint *mp_draft_sink(const struct mp_draft *draft, const struct mp_endpoint *source);
/* The copy that an author most likely means, by the names of the sink's fields. */
struct mp_copy mp_draft_guess(const struct mp_edit_session *session, const struct mp_draft *draft,
                              const struct mp_endpoint *source);

/* The whole definition, for the model of that definition. */
struct mp_node *mp_draft_definition(struct mp_arena *arena, const struct mp_draft *draft, const struct mp_node *model);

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
 * package is left with the widened tree, ready for a review.
 */
struct mp_coverage mp_draft_coverage(struct mp_edit_session *session, const struct mp_draft *draft,
                                     const struct mp_node *definition);
