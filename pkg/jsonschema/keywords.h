// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>

#define MP_KEY_FREE_FORM "x-kubernetes-preserve-unknown-fields"
#define MP_KEY_INT_OR_STRING "x-kubernetes-int-or-string"
#define MP_KEY_EMBEDDED "x-kubernetes-embedded-resource"
#define MP_KEY_LIST_TYPE "x-kubernetes-list-type"
#define MP_KEY_LIST_KEYS "x-kubernetes-list-map-keys"
#define MP_KEY_MAP_TYPE "x-kubernetes-map-type"
#define MP_KEY_RULES "x-kubernetes-validations"
/* In a component's schema: the free-form node that a textarea replaced. */
#define MP_KEY_ORIGINAL "x-meshpack-original"

enum mp_keyword_role {
    MP_KEYWORD_UNKNOWN,
    MP_KEYWORD_CONSTRAINT,  /* limits a value, and holds no schema */
    MP_KEYWORD_JUNCTOR,     /* allOf, anyOf and oneOf */
    MP_KEYWORD_STRUCTURE,   /* gives the type of a value, or describes what is in it */
    MP_KEYWORD_EXTENSION,   /* a check that only Kubernetes makes */
    MP_KEYWORD_CONDITION,   /* applies a schema in some cases only */
    MP_KEYWORD_ADVANCED,    /* a check of JSON Schema that meshpack does not interpret */
    MP_KEYWORD_LABEL,       /* checks nothing, and has a place in a CRD */
    MP_KEYWORD_ANNOTATION,  /* checks nothing, and has no place in a CRD */
    MP_KEYWORD_BOOKKEEPING, /* says nothing about a value */
};

enum mp_keyword_content {
    MP_CONTENT_OTHER,         /* a schema, a list of them, or a scalar */
    MP_CONTENT_NAMED_SCHEMAS, /* an object whose keys are names, not keywords */
    MP_CONTENT_DATA,          /* values, which may look like schemas */
    MP_CONTENT_ANCHOR,        /* a name for the schema that has this keyword */
};

struct mp_keyword {
    const char *key;
    enum mp_keyword_role role;
    unsigned types; /* that it applies to; 0 for all */
    enum mp_keyword_content content;
};

/* Never NULL. An unlisted key is unknown, or bookkeeping if it starts with "x-". */
const struct mp_keyword *mp_keyword_find(const char *key);
enum mp_keyword_role mp_keyword_role(const char *key);
/* Whether the keyword says anything about a value of one of these types. */
bool mp_keyword_applies(const char *key, unsigned types);
