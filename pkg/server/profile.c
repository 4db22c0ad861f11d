// SPDX-License-Identifier: Apache-2.0
/* The table of the Meshery servers that the registry can behave as. */
#include "server/profile.h"

#include "base/text.h"

#define BUILD(version) version "+meshpack." MESHPACK_VERSION

#define V1_LINE                                                                                                        \
    .routes = MP_ROUTES_HEALTH | MP_ROUTES_DELETE | MP_ROUTES_CONNECTIONS | MP_ROUTES_REGISTRY_PREFIX,                 \
    .local_provider = "Local", .takes_any_local_provider = true, .camel_case = true, .json_errors = true,              \
    .has_model_references = true, .filters_relationships_by_id = true, .rewrites_registrants = true,                   \
    .target = MP_TARGET_V1

static const struct mp_profile profiles[] = {
    {
        .name = "v0.7",
        .build = BUILD("v0.7.115"),
        .local_provider = "None",
        .target = MP_TARGET_V0_8,
        .repeat = MP_REPEAT_ATTACHES,
        .has_2024_structs = true,
        .silent_when_empty = true,
        .lists_enabled_only = true,
        .searches_display_names = true,
        .splits_keys = true,
        .evaluates_everything = true,
        .export_is_fragile = true,
        .status_route_fails = true,
        .blames_itself_for_bad_design = true,
        .unknown_get_is_404 = true,
    },
    {
        .name = "v0.8",
        .build = BUILD("v0.8.0"),
        .routes = MP_ROUTES_HEALTH,
        .local_provider = "None",
        .target = MP_TARGET_V0_8,
        .repeat = MP_REPEAT_ORPHANS,
    },
    {
        .name = "v1",
        .build = BUILD("v1.0.0"),
        V1_LINE,
        .repeat = MP_REPEAT_ORPHANS,
    },
    {
        .name = "next",
        .build = BUILD("v1.1.0"),
        V1_LINE,
        .accepts_v1beta3 = true,
        .skips_documents = true,
        .repeat = MP_REPEAT_MERGES,
    },
};

const struct mp_profile *mp_profile_find(const char *name) {
    for (size_t i = 0; i < MP_COUNT(profiles); i++)
        if (mp_text_equal(profiles[i].name, name))
            return &profiles[i];
    return NULL;
}
