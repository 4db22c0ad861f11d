// SPDX-License-Identifier: Apache-2.0
/* The keys that are spelt differently between the versions of a definition. */
#include "scheme/spelling.h"

#include "base/text.h"

#define STYLE(kebab, camel)                                                                                            \
    { MP_IN_RELATIONSHIP_STYLES, kebab, camel, camel }

/*
 * The published v1beta2 schemas have the model's keys and the matrix in camel case. Meshery's own v1beta2 files keep
 * the old spelling, which is the only one that its servers read, and so does this table.
 */
static const struct mp_spelling spellings[] = {
    {MP_IN_MODEL, "connection_id", "connection_id", "registrantId"},
    {MP_IN_MODEL, "components_count", "components_count", "componentsCount"},
    {MP_IN_MODEL, "relationships_count", "relationships_count", "relationshipsCount"},
    {MP_IN_MODEL, "created_at", "created_at", "createdAt"},
    {MP_IN_MODEL, "updated_at", "updated_at", "updatedAt"},
    {MP_IN_COMPONENT, "created_at", "created_at", "createdAt"},
    {MP_IN_COMPONENT, "updated_at", "updated_at", "updatedAt"},
    {MP_IN_RELATIONSHIP, "modelId", "model_id", "modelId"},
    {MP_IN_SELECTOR_ITEM, "match_strategy_matrix", "match_strategy_matrix", "matchStrategyMatrix"},
    STYLE("arrow-scale", "arrowScale"),
    STYLE("curve-style", "curveStyle"),
    STYLE("edge-animation", "edgeAnimation"),
    STYLE("font-family", "fontFamily"),
    STYLE("font-size", "fontSize"),
    STYLE("font-style", "fontStyle"),
    STYLE("font-weight", "fontWeight"),
    STYLE("line-cap", "lineCap"),
    STYLE("line-color", "lineColor"),
    STYLE("line-opacity", "lineOpacity"),
    STYLE("line-style", "lineStyle"),
    STYLE("mid-target-arrow-color", "midTargetArrowColor"),
    STYLE("mid-target-arrow-fill", "midTargetArrowFill"),
    STYLE("mid-target-arrow-shape", "midTargetArrowShape"),
    STYLE("source-label", "sourceLabel"),
    STYLE("target-arrow-color", "targetArrowColor"),
    STYLE("target-arrow-fill", "targetArrowFill"),
    STYLE("target-arrow-shape", "targetArrowShape"),
    STYLE("target-label", "targetLabel"),
    STYLE("text-opacity", "textOpacity"),
    STYLE("text-transform", "textTransform"),
    STYLE("z-index", "zIndex"),
};

const struct mp_spelling *mp_spelling_find(enum mp_spelling_place place, const char *key) {
    for (const struct mp_spelling *row = spellings; row < spellings + MP_COUNT(spellings); row++) {
        if (row->place == place &&
            (mp_text_equal(key, row->oldest) || mp_text_equal(key, row->v1beta2) || mp_text_equal(key, row->v1beta3)))
            return row;
    }
    return NULL;
}

const char *mp_spelling_in(const struct mp_spelling *spelling, const struct mp_scheme_type *type) {
    if (mp_text_equal(type->version, "v1beta3"))
        return spelling->v1beta3;
    return mp_text_equal(type->version, "v1beta2") ? spelling->v1beta2 : spelling->oldest;
}
