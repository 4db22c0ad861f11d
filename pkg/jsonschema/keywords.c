// SPDX-License-Identifier: Apache-2.0
/* The keywords of JSON Schema and of Kubernetes' dialect, and what each is for. */
#include "jsonschema/keywords.h"

#include "base/text.h"
#include "jsonschema/types.h"

#include <stdlib.h>
#include <string.h>

/* Sorted by byte value. */
static const struct mp_keyword keywords[] = {
    {"$anchor", MP_KEYWORD_BOOKKEEPING, 0, MP_CONTENT_ANCHOR},
    {"$comment", MP_KEYWORD_BOOKKEEPING},
    {"$defs", MP_KEYWORD_BOOKKEEPING, 0, MP_CONTENT_NAMED_SCHEMAS},
    {"$dynamicAnchor", MP_KEYWORD_BOOKKEEPING, 0, MP_CONTENT_ANCHOR},
    {"$dynamicRef", MP_KEYWORD_ADVANCED},
    {"$id", MP_KEYWORD_BOOKKEEPING},
    {"$recursiveRef", MP_KEYWORD_ADVANCED},
    {"$ref", MP_KEYWORD_STRUCTURE},
    {"$schema", MP_KEYWORD_BOOKKEEPING},
    {"additionalItems", MP_KEYWORD_STRUCTURE},
    {"additionalProperties", MP_KEYWORD_STRUCTURE},
    {"allOf", MP_KEYWORD_JUNCTOR},
    {"anyOf", MP_KEYWORD_JUNCTOR},
    {"const", MP_KEYWORD_CONSTRAINT, 0, MP_CONTENT_DATA},
    {"contains", MP_KEYWORD_ADVANCED, MP_TYPE_ARRAY},
    {"contentEncoding", MP_KEYWORD_ANNOTATION},
    {"contentMediaType", MP_KEYWORD_ANNOTATION},
    {"default", MP_KEYWORD_LABEL, 0, MP_CONTENT_DATA},
    {"definitions", MP_KEYWORD_BOOKKEEPING, 0, MP_CONTENT_NAMED_SCHEMAS},
    {"dependencies", MP_KEYWORD_CONDITION, MP_TYPE_OBJECT, MP_CONTENT_NAMED_SCHEMAS},
    {"dependentRequired", MP_KEYWORD_CONDITION, MP_TYPE_OBJECT},
    {"dependentSchemas", MP_KEYWORD_CONDITION, MP_TYPE_OBJECT, MP_CONTENT_NAMED_SCHEMAS},
    {"deprecated", MP_KEYWORD_ANNOTATION},
    {"description", MP_KEYWORD_LABEL},
    {"discriminator", MP_KEYWORD_ANNOTATION},
    {"else", MP_KEYWORD_STRUCTURE},
    {"enum", MP_KEYWORD_CONSTRAINT, 0, MP_CONTENT_DATA},
    {"example", MP_KEYWORD_ANNOTATION, 0, MP_CONTENT_DATA},
    {"examples", MP_KEYWORD_ANNOTATION, 0, MP_CONTENT_DATA},
    {"exclusiveMaximum", MP_KEYWORD_CONSTRAINT, MP_TYPE_NUMBER},
    {"exclusiveMinimum", MP_KEYWORD_CONSTRAINT, MP_TYPE_NUMBER},
    {"externalDocs", MP_KEYWORD_ANNOTATION},
    {"format", MP_KEYWORD_CONSTRAINT},
    {"id", MP_KEYWORD_BOOKKEEPING},
    {"if", MP_KEYWORD_CONDITION},
    {"items", MP_KEYWORD_STRUCTURE},
    {"maxContains", MP_KEYWORD_ADVANCED, MP_TYPE_ARRAY},
    {"maxItems", MP_KEYWORD_CONSTRAINT, MP_TYPE_ARRAY},
    {"maxLength", MP_KEYWORD_CONSTRAINT, MP_TYPE_STRING},
    {"maxProperties", MP_KEYWORD_CONSTRAINT, MP_TYPE_OBJECT},
    {"maximum", MP_KEYWORD_CONSTRAINT, MP_TYPE_NUMBER},
    {"minContains", MP_KEYWORD_ADVANCED, MP_TYPE_ARRAY},
    {"minItems", MP_KEYWORD_CONSTRAINT, MP_TYPE_ARRAY},
    {"minLength", MP_KEYWORD_CONSTRAINT, MP_TYPE_STRING},
    {"minProperties", MP_KEYWORD_CONSTRAINT, MP_TYPE_OBJECT},
    {"minimum", MP_KEYWORD_CONSTRAINT, MP_TYPE_NUMBER},
    {"multipleOf", MP_KEYWORD_CONSTRAINT, MP_TYPE_NUMBER},
    {"not", MP_KEYWORD_CONDITION},
    {"nullable", MP_KEYWORD_STRUCTURE},
    {"oneOf", MP_KEYWORD_JUNCTOR},
    {"pattern", MP_KEYWORD_CONSTRAINT, MP_TYPE_STRING},
    {"patternProperties", MP_KEYWORD_STRUCTURE, 0, MP_CONTENT_NAMED_SCHEMAS},
    {"prefixItems", MP_KEYWORD_STRUCTURE},
    {"properties", MP_KEYWORD_STRUCTURE, 0, MP_CONTENT_NAMED_SCHEMAS},
    {"propertyNames", MP_KEYWORD_STRUCTURE},
    {"readOnly", MP_KEYWORD_ANNOTATION},
    {"required", MP_KEYWORD_CONSTRAINT, MP_TYPE_OBJECT},
    {"then", MP_KEYWORD_STRUCTURE},
    {"title", MP_KEYWORD_LABEL},
    {"type", MP_KEYWORD_STRUCTURE},
    {"unevaluatedItems", MP_KEYWORD_ADVANCED, MP_TYPE_ARRAY},
    {"unevaluatedProperties", MP_KEYWORD_STRUCTURE},
    {"uniqueItems", MP_KEYWORD_STRUCTURE},
    {"writeOnly", MP_KEYWORD_ANNOTATION},
    {MP_KEY_EMBEDDED, MP_KEYWORD_EXTENSION, MP_TYPE_OBJECT},
    {MP_KEY_INT_OR_STRING, MP_KEYWORD_STRUCTURE},
    {MP_KEY_LIST_KEYS, MP_KEYWORD_EXTENSION, MP_TYPE_ARRAY},
    {MP_KEY_LIST_TYPE, MP_KEYWORD_EXTENSION, MP_TYPE_ARRAY},
    {MP_KEY_MAP_TYPE, MP_KEYWORD_EXTENSION, MP_TYPE_OBJECT},
    {MP_KEY_FREE_FORM, MP_KEYWORD_STRUCTURE},
    {MP_KEY_RULES, MP_KEYWORD_EXTENSION},
};

static int compare_key(const void *key, const void *row) {
    return strcmp(key, ((const struct mp_keyword *)row)->key);
}

const struct mp_keyword *mp_keyword_find(const char *key) {
    static const struct mp_keyword vendor = {"", MP_KEYWORD_BOOKKEEPING}, unknown = {"", MP_KEYWORD_UNKNOWN};
    const struct mp_keyword *row = bsearch(key, keywords, MP_COUNT(keywords), sizeof *keywords, compare_key);
    if (row)
        return row;
    return mp_text_starts_with(key, "x-") ? &vendor : &unknown;
}

enum mp_keyword_role mp_keyword_role(const char *key) {
    return mp_keyword_find(key)->role;
}

bool mp_keyword_applies(const char *key, unsigned types) {
    unsigned own = mp_keyword_find(key)->types;
    return !own || (own & types);
}
