// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "scheme/scheme.h"

/* What becomes of the relationships of a model that is uploaded again. */
enum mp_repeat {
    MP_REPEAT_ORPHANS,  /* they are stored under the `id` of the model's file */
    MP_REPEAT_ATTACHES, /* they are stored again under the registered model */
    MP_REPEAT_MERGES,   /* only those that the registered model lacks are stored */
};

/* Routes that only some servers have. */
enum mp_routes {
    MP_ROUTES_HEALTH = 1 << 0,
    MP_ROUTES_DELETE = 1 << 1,
    MP_ROUTES_CONNECTIONS = 1 << 2,
    MP_ROUTES_REGISTRY_PREFIX = 1 << 3, /* /api/registry, beside /api/meshmodels */
};

/* How Meshery servers of one age behave. Code asks for a trait, and never which profile it is. */
struct mp_profile {
    const char *name;
    const char *build; /* the version that it reports */
    const char *local_provider;
    unsigned routes;               /* of enum mp_routes */
    bool takes_any_local_provider; /* "Local", and "None" in any case */
    bool camel_case;               /* in parameters, envelopes and a registrant's keys */
    bool json_errors;
    bool has_model_references; /* a component has `modelReference` */
    bool filters_relationships_by_id;
    bool rewrites_registrants; /* those of Meshery's own catalog, at each start */

    enum mp_target target; /* whose schema versions it accepts */
    enum mp_repeat repeat;
    bool accepts_v1beta3; /* for components and relationships, which keep it */
    bool skips_documents; /* passes over .md, .template, .rego, .svg and .png files */

    bool has_2024_structs;       /* which lack some keys, and hold whole models where references now stand */
    bool silent_when_empty;      /* an upload that stores nothing is no error */
    bool lists_enabled_only;     /* unless a status is asked for */
    bool searches_display_names; /* and not the names of models */
    bool splits_keys;            /* into words, in a design's configuration and a listed component's schema */
    bool evaluates_everything;   /* also the definitions of models that a design does not use */
    bool export_is_fragile;      /* it crashes on an unknown model, and when asked to leave definitions out */
    bool status_route_fails;
    bool blames_itself_for_bad_design; /* a request to evaluate that is not JSON is a 500 */
    bool unknown_get_is_404;           /* in place of the web interface */
};

/* NULL if no profile has this name. */
const struct mp_profile *mp_profile_find(const char *name);
