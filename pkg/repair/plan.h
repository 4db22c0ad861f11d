// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/progress.h"
#include "findings/findings.h"
#include "meshery/database.h"

enum mp_repair_action {
    MP_REPAIR_ATTACH, /* `value` is the model's id */
    MP_REPAIR_REMOVE_RELATIONSHIP,
    MP_REPAIR_REMOVE_COMPONENT,
    MP_REPAIR_REMOVE_REGISTRATION,
    MP_REPAIR_MOVE_REGISTRATION, /* `value` is the registrant's id */
    MP_REPAIR_ADD_REGISTRATION,  /* likewise, and `id` is that of an entity of the `type` */
};

/* A change to one row. */
struct mp_repair_step {
    enum mp_repair_action action;
    const char *id;
    const char *value;
    const char *type;
};

struct mp_repair_counts {
    size_t attached;      /* orphans */
    size_t removed;       /* orphans that repeat an attached relationship */
    size_t components;    /* repeats that are removed */
    size_t relationships; /* likewise, of those that were attached */
};

struct mp_repaired_model {
    const char *id;
    const char *name;
    const char *version;
    struct mp_repair_counts counts;
    struct mp_strings attached; /* the ids of those orphans */
};

/* Zeroed, it is empty. It borrows nothing. */
struct mp_repair_plan {
    struct mp_arena arena;
    MP_VEC(struct mp_repair_step) steps;
    MP_VEC(struct mp_repaired_model) models; /* those whose definitions change */
    struct mp_repair_counts counts;
    size_t pruned, left;  /* orphans whose model is gone or ambiguous */
    size_t registrations; /* rows of `registries` that are added, changed or removed */
};

struct mp_repair_options {
    bool dry_run;
    bool prune;
    const struct mp_progress *progress;
};

/* Decides what to change, and adds a finding for each fault that will stay. */
int mp_repair_plan(struct mp_repair_plan *plan, struct mp_findings *findings, struct mp_database *database,
                   const struct mp_repair_options *options, struct mp_error *err);
/* Its last part: one row of `registries` for each model and definition that the steps so far leave. */
int mp_repair_plan_registrations(struct mp_repair_plan *plan, struct mp_database *database, struct mp_error *err);
/* Copies the step's text. */
void mp_repair_plan_add(struct mp_repair_plan *plan, struct mp_repair_step step);
