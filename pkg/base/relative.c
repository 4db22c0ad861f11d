// SPDX-License-Identifier: Apache-2.0
/* Names a path as seen from a folder. */
#include "base/relative.h"

#include "base/fs.h"

#include <string.h>

const char *mp_path_relative(struct mp_arena *arena, const char *folder, const char *path) {
    const char *up = "";
    for (; !mp_path_within(path, folder); folder = mp_path_folder(arena, folder))
        up = mp_arena_printf(arena, "../%s", up);
    path += strlen(folder);
    return mp_arena_printf(arena, "%s%s", up, path + (*path == '/'));
}
