// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "author/style.h"
#include "crd/read.h"

/* Makes a model of CRDs, or brings one up to date with them. All is planned in memory before anything is written. */

enum mp_component_change {
    MP_COMPONENT_ADDED,
    MP_COMPONENT_UPDATED,
    MP_COMPONENT_UNCHANGED,
    MP_COMPONENT_REMOVED,
    MP_COMPONENT_COUNT
};

struct mp_generated {
    const char *kind, *api_version;
    const char *path; /* within the model */
    enum mp_component_change change;
};

/* Set the options, leave the rest zeroed, and call mp_generation_free() at the end. */
struct mp_generation {
    const char *parent; /* the folder that holds NAME/ */
    const char *name;
    const char *version;     /* NULL for that of the newest model in NAME/, or else v0.1.0 */
    const char *description; /* of a new model, or NULL */
    const char *group;       /* the only API group that it takes, or NULL for all */
    enum mp_syntax syntax;   /* of a new model; later files follow its model file */
    bool prune;              /* remove the generated components that the CRDs no longer give */
    struct mp_style style;   /* for the model and all its components */

    struct mp_arena arena;
    const char *folder;
    struct mp_package *base; /* what is in `folder`, else the newest earlier version, else NULL */
    bool in_place;           /* `base` is what is in `folder` */
    bool is_new_version;     /* the files of `base` are to name `version` */
    MP_VEC(struct mp_generated) components;
    struct mp_changes changes; /* with paths within the model */
    struct mp_package *result; /* the model as it will be */
};

struct mp_generations {
    struct mp_generation *items;
    size_t count;
};

/* The options in `wanted` as they are, or if they are to be split, a copy named NAME-GROUP for each API group. */
struct mp_generations mp_generations_of(struct mp_arena *arena, struct mp_generation wanted,
                                        const struct mp_crd_reader *reader, bool split_by_group);
/* A wrong name or version is MP_ERR_USAGE. */
int mp_generation_check_names(const struct mp_generation *generation, struct mp_error *err);
/* Settles `version` and `folder`, and loads `base`. */
int mp_generation_open(struct mp_generation *generation, struct mp_error *err);
/* Fills `components`, `changes` and `result`, which borrow from the reader. Notes each stale component. */
void mp_generation_plan(struct mp_generation *generation, const struct mp_crd_reader *reader,
                        struct mp_findings *findings);
/* Fails if a planned file is too large, or would take the place of one that was not read. */
int mp_generation_check(struct mp_generation *generation, struct mp_error *err);
/* A new folder appears whole; in an old one, each file does. */
int mp_generation_write(struct mp_generation *generation, struct mp_error *err);
void mp_generation_free(struct mp_generation *generation);

struct mp_breakage {
    const struct mp_finding *finding;
    const char *subject; /* the path or kind that it points at */
};

struct mp_breakages {
    struct mp_breakage *items;
    size_t count;
};

/* Of the findings of `result`, the warnings about relationships that `base` did not have. */
struct mp_breakages mp_generation_breakages(struct mp_generation *generation, const struct mp_findings *before,
                                            const struct mp_findings *after);
