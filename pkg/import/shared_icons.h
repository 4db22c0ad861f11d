// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "model/package.h"

/*
 * The versions of a model share their icon files, so a server cannot hold the icons of them all. It is in step with a
 * catalog when each file holds the icon of the newest version that has one for it. Zeroed, this knows no icons.
 */
struct mp_shared_icons {
    struct mp_map files; /* by mp_icons_file() */
    struct mp_map texts; /* each distinct icon once */
};

void mp_shared_icons_add(struct mp_shared_icons *icons, struct mp_arena *arena, const struct mp_package *package);
/* Whether a file is meant to hold an icon of this version. */
bool mp_shared_icons_owns(const struct mp_shared_icons *icons, const char *file, const char *version);
/* Gives a package the icons of newer versions, so that its upload does not overwrite them. */
void mp_shared_icons_update(const struct mp_shared_icons *icons, struct mp_package *package);
