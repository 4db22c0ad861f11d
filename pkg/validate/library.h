// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/catalog.h"

/* Other models, found by name and read only when a selector asks for them. Look-ups are safe from several threads. */
struct mp_library;

MP_NEVER_NULL struct mp_library *mp_library_new(void);
/* Reads nothing yet. The catalog must outlive the library. */
void mp_library_add(struct mp_library *library, const struct mp_catalog *catalog);
void mp_library_free(struct mp_library *library);

/* Whether a faulty file of the package may be a component, so that a kind which seems absent may be there. */
bool mp_library_is_incomplete(const struct mp_package *package);

/* What the library knows of one kind. It lives in the caller's arena. */
struct mp_library_component {
    bool has_model;
    bool has_kind;
    bool is_annotation;
    bool is_incomplete;        /* a version that was asked has a component that cannot be read */
    const char *version;       /* of the model that answered */
    struct mp_strings schemas; /* one for each component of that kind; see mp_schema_parse() */
};

/*
 * Asks the model of that name: in the given version if that is loaded, else the newest version that has the kind.
 * `library` and `version` may be NULL.
 */
struct mp_library_component mp_library_find(struct mp_arena *arena, struct mp_library *library, const char *model,
                                            const char *version, const char *kind);
/* The kinds of the newest version of a model, sorted; none if it is not loaded. */
struct mp_strings mp_library_kinds(struct mp_arena *arena, struct mp_library *library, const char *model);
/* The name of a model that has this kind, or NULL. In a large catalog it goes by the names of the files. */
const char *mp_library_owner(struct mp_arena *arena, struct mp_library *library, const char *kind);
/* False when mp_library_find() is not worth asking, as far as can be told without reading a model. */
bool mp_library_may_have(struct mp_library *library, const char *model, const char *kind);
