// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "model/entries.h"

/* How a folder on disk was at another time. Whatever it does not name was as it is now. */
struct mp_overlay {
    struct mp_entries entries;    /* below the folder; one with neither data nor a link was not there */
    const struct mp_map *touched; /* the real paths of all that differs, also outside it, and of the folders above */
};
