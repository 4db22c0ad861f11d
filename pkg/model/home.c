// SPDX-License-Identifier: Apache-2.0
/* Finds the model folder that a single file belongs to. */
#include "model/home.h"

#include "base/fs.h"
#include "model/names.h"

#include <limits.h>
#include <stdlib.h>

static bool has_model_file(struct mp_arena *arena, const char *folder) {
    struct mp_strings names = {0};
    struct mp_error ignored;
    if (mp_fs_list(&names, arena, folder, &ignored) < 0)
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (mp_kind_by_path(names.items[i]) == MP_KIND_MODEL)
            return true;
    return false;
}

const char *mp_model_home(struct mp_arena *arena, const char *path) {
    char real[PATH_MAX];
    const char *reason = NULL;
    if (mp_guess_by_name(&reason, mp_path_base(path), false) != MP_GUESS_DOCUMENT || !realpath(path, real) ||
        mp_fs_is_folder(real))
        return NULL;
    enum mp_kind kind = mp_kind_by_path(real);
    const char *folder = mp_path_folder(arena, real);
    if (kind != MP_KIND_MODEL)
        folder = mp_path_folder(arena, folder);
    return kind != MP_KIND_UNKNOWN && has_model_file(arena, folder) ? folder : NULL;
}
