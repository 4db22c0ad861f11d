// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "diff/versions.h"
#include "validate/validate.h"

/* The models of some catalogs that a change in git bears on, and how they were at the merge base. */
struct mp_changed;

struct mp_changed_catalog {
    const struct mp_catalog *catalog;
    const char *source;
    bool is_checked; /* else selectors are only resolved in it, and it may lie anywhere */
    /* These are filled in. */
    const struct mp_catalog *before;
    struct mp_model_pairs pairs; /* the models that differ */
};

struct mp_changed_catalogs {
    struct mp_changed_catalog *items;
    size_t count;
};

struct mp_changed_summary {
    const char *base; /* the commit */
    size_t changed, removed, dependent;
    struct mp_strings ignored;    /* the models that git ignores, whose changes it cannot tell */
    const struct mp_map *touched; /* the real paths of the files that differ */
};

/* The catalogs must outlive the result. The caller calls mp_changed_free() whatever the result. */
int mp_changed_find(struct mp_changed **out, struct mp_changed_catalogs catalogs, const char *ref,
                    struct mp_error *err);
/* Also takes the models whose relationships point into those that differ. */
void mp_changed_add_dependents(struct mp_changed *changed);
void mp_changed_free(struct mp_changed *changed);

const struct mp_changed_summary *mp_changed_summary(const struct mp_changed *changed);
bool mp_changed_takes(const struct mp_changed *changed, const struct mp_catalog *catalog, size_t index);
/* False for a model that is taken only for its relationships. */
bool mp_changed_differs(const struct mp_changed *changed, const struct mp_catalog *catalog, size_t index);

struct mp_changed_model {
    const struct mp_catalog *catalog;
    size_t index;
    const struct mp_package *package;
    const struct mp_validate_options *options;
    bool errors_too; /* else old errors stay */
    /* Finds the faults of the model as it was, in the same way. NULL for mp_validate(). */
    void (*judge)(struct mp_findings *findings, struct mp_package *package, const struct mp_validate_options *options,
                  void *context);
    void *context;
};

/*
 * Leaves only those of a model's findings that the change brought, and gives how many errors and warnings it removed.
 * It adds one for each relationship that names a deleted model. Safe from several threads.
 */
size_t mp_changed_keep_new(struct mp_findings *findings, const struct mp_changed *changed,
                           const struct mp_changed_model *model);

extern const struct mp_rule mp_rule_deleted_model;
