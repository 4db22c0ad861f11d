// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "eval/models.h"
#include "references/references.h"

/* A definition's comparison of one component's name with a field of another. */
struct mp_field_reader {
    const struct mp_relationship *relationship;
    const char *target_kind;        /* as the selector has it */
    const struct mp_strings *path;  /* of the field */
    const struct mp_strings *guard; /* of a field that must be the target's kind, or NULL */
    struct mp_pairs_of_paths pairs; /* all that it compares, with the target as the source */
};

struct mp_field_readers {
    const struct mp_field_reader **items;
    size_t count;
};

/* What the loaded definitions read, by kind and field. */
struct mp_reader_index {
    struct mp_map readers;
    struct mp_map references;
};

struct mp_reader_index mp_reader_index_of(struct mp_arena *arena, const struct mp_eval_models *models);
/* Those that read this field of the kind, at any index. */
struct mp_field_readers mp_readers_of(struct mp_arena *arena, const struct mp_reader_index *index, const char *kind,
                                      const struct mp_strings *path);
/* The fields of the kind that an edge reads a name from, as references without targets. */
struct mp_references mp_references_in_use(const struct mp_reader_index *index, const char *kind);
