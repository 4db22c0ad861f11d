// SPDX-License-Identifier: Apache-2.0
/* The known versions of each kind of definition, and which servers accept them. */
#include "scheme/scheme.h"

#include "base/text.h"

#include <string.h>

enum { NO_SERVER = 0, V1 = 1U << MP_TARGET_V1, V0_8 = 1U << MP_TARGET_V0_8 };

#define TYPE(kind, plural, version, accepted_by, priority)                                                             \
    { plural ".meshery.io/" version, plural ".meshery.io", version, kind, accepted_by, priority }

/* Models and components prefer v1beta1, since some servers of the v1 line take nothing else. */
static const struct mp_scheme_type types[] = {
    TYPE(MP_KIND_MODEL, "models", "v1beta1", V1 | V0_8, 3),
    TYPE(MP_KIND_MODEL, "models", "v1beta2", V1, 2),
    TYPE(MP_KIND_MODEL, "models", "v1beta3", NO_SERVER, 1),
    TYPE(MP_KIND_COMPONENT, "components", "v1beta1", V1 | V0_8, 3),
    TYPE(MP_KIND_COMPONENT, "components", "v1beta2", V1, 2),
    TYPE(MP_KIND_COMPONENT, "components", "v1beta3", NO_SERVER, 1),
    TYPE(MP_KIND_RELATIONSHIP, "relationships", "v1alpha3", V1 | V0_8, 2),
    TYPE(MP_KIND_RELATIONSHIP, "relationships", "v1beta2", V1, 3),
    TYPE(MP_KIND_RELATIONSHIP, "relationships", "v1beta3", NO_SERVER, 1),
    TYPE(MP_KIND_CONNECTION, "connections", "v1beta1", NO_SERVER, 1),
    TYPE(MP_KIND_CONNECTION, "connections", "v1beta2", NO_SERVER, 2),
    TYPE(MP_KIND_CONNECTION, "connections", "v1beta3", V1, 3),
};

static const struct {
    const char *name, *plural;
} kinds[] = {
    [MP_KIND_UNKNOWN] = {"definition", "definitions"},    [MP_KIND_MODEL] = {"model", "models"},
    [MP_KIND_COMPONENT] = {"component", "components"},    [MP_KIND_RELATIONSHIP] = {"relationship", "relationships"},
    [MP_KIND_CONNECTION] = {"connection", "connections"},
};

static const char *const target_names[] = {[MP_TARGET_V1] = "v1", [MP_TARGET_V0_8] = "v0.8"};

const struct mp_scheme_type *mp_scheme_types(size_t *count) {
    *count = MP_COUNT(types);
    return types;
}

const struct mp_scheme_type *mp_scheme_find(const char *schema_version) {
    for (size_t i = 0; i < MP_COUNT(types); i++)
        if (mp_text_equal(types[i].schema_version, schema_version))
            return &types[i];
    return NULL;
}

enum mp_kind mp_scheme_kind_of(const char *schema_version) {
    size_t len = strcspn(schema_version, "/");
    for (size_t i = 0; i < MP_COUNT(types); i++)
        if (strlen(types[i].group) == len && strncmp(types[i].group, schema_version, len) == 0)
            return types[i].kind;
    return MP_KIND_UNKNOWN;
}

bool mp_scheme_accepts(const struct mp_scheme_type *type, enum mp_target target) {
    return type && (type->accepted_by & 1U << target);
}

const struct mp_scheme_type *mp_scheme_preferred(enum mp_kind kind, enum mp_target target) {
    const struct mp_scheme_type *best = NULL;
    for (size_t i = 0; i < MP_COUNT(types); i++)
        if (types[i].kind == kind && mp_scheme_accepts(&types[i], target) &&
            (!best || types[i].priority > best->priority))
            best = &types[i];
    return best;
}

const struct mp_scheme_type *mp_scheme_packed_as(const struct mp_scheme_type *type, enum mp_target target) {
    if (!type || mp_scheme_accepts(type, target))
        return type;
    return mp_scheme_preferred(type->kind, target);
}

const char *mp_kind_name(enum mp_kind kind) {
    return kinds[kind].name;
}

const char *mp_kind_plural(enum mp_kind kind) {
    return kinds[kind].plural;
}

const char *mp_target_name(enum mp_target target) {
    return target_names[target];
}

bool mp_target_parse(enum mp_target *out, const char *name) {
    for (size_t i = 0; i < MP_COUNT(target_names); i++) {
        if (mp_text_equal(target_names[i], name)) {
            *out = (enum mp_target)i;
            return true;
        }
    }
    return false;
}
