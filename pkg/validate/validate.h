// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"

struct mp_icon_cache;
struct mp_model_index;

/* The zero value checks for today's servers, with no other models loaded. */
struct mp_validate_options {
    enum mp_target target;
    bool verbose;                       /* also the rules that are only shown on request */
    struct mp_strings disabled;         /* ids of warnings and notes */
    struct mp_model_index *model_index; /* the other models that selectors may name, or NULL */
    struct mp_icon_cache *icon_cache;   /* shared by the models of a catalog, or NULL */
    /* For a lone file, the model that it lies in, whose components then count as its own; else NULL. */
    const struct mp_package *home;
};

/*
 * The only place that judges a definition. Appends every finding of the package, sorted, and sets each definition's
 * `packed` and `rewrite`. Uses all cores.
 */
void mp_validate(struct mp_findings *findings, struct mp_package *package, const struct mp_validate_options *options);

/*
 * The two steps of mp_validate(), on a list that starts empty. The first sets `packed` and `rewrite`, and is enough
 * for a model that is merely read. The second only reads the package, so other readers may run beside it; it also drops
 * the disabled findings and sorts the list.
 */
void mp_validate_errors(struct mp_findings *findings, struct mp_package *package,
                        const struct mp_validate_options *options);
void mp_validate_warnings(struct mp_findings *findings, const struct mp_package *package,
                          const struct mp_validate_options *options);

/* Errors, then warnings, then notes; NULL past the last. */
const struct mp_rule *mp_rule_at(size_t index);
