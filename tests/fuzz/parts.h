// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/entries.h"

/*
 * One input as several named parts: each starts with a line `==> NAME`, and text before the first is left out.
 *
 * A mutation never gets a checksum or a compressed stream right, so names and contents may refer to an earlier part N
 * (one digit, from 0): `%cN` is its content, `%dN` its SHA-256 in hex and `%sN` its size; `%tN` is a tar of the parts
 * up to it, `%zN` that tar compressed, and `%bN` the latter in base64.
 */
#define FUZZ_PART_MARK "\n==> "

struct mp_entries fuzz_parts(struct mp_arena *arena, const char *data, size_t size);
/* The parts whose names an archive could hold, cleaned, each name once. `NAME -> TARGET` is a symbolic link. */
struct mp_entries fuzz_files(struct mp_arena *arena, struct mp_entries parts);
/* NULL unless the part holds a document with no syntax error. The tree lives in the arena. */
struct mp_node *fuzz_part_tree(struct mp_arena *arena, const struct mp_entry *part);

void fuzz_add_gzip(struct mp_buffer *out, const void *data, size_t size);
