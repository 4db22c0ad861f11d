// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/models.h"
#include "model/entries.h"

/*
 * The model with its icons in place of their paths, and without what belongs to this server (ids, counts, times). The
 * package is complete, unlike the export route's, and ready for mp_package_entries() or mp_image_pack(). An icon that
 * the server will not give is left out, and counted in *lost_icons. A rewritten registrant is restored, so that the
 * next seeding makes no twin of an imported copy.
 */
int mp_export_load(struct mp_package **out, size_t *lost_icons, struct mp_client *client, const char *id,
                   struct mp_error *err);

struct mp_export_options {
    enum mp_syntax syntax;
    bool without_components, without_relationships;
};
/* The files of a package from mp_export_load(), in the folders that a server's export has. */
struct mp_entries mp_export_files(struct mp_arena *arena, const struct mp_package *package,
                                  const struct mp_export_options *options);

/* A server's text as one harmless file name. Different texts give different names. */
const char *mp_export_file_name(struct mp_arena *arena, const char *text);
