// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* A server writes the text of an icon field to a file, which a browser then has to draw as SVG. */

enum { MP_LIMIT_ICON_BYTES = 4 << 20 }; /* of a file that is copied into every component; the largest real is 60 KB */

enum mp_icon_fault {
    MP_ICON_SOUND,
    MP_ICON_SERVER_PATH,
    MP_ICON_FILE_NAME,
    MP_ICON_URL,
    MP_ICON_NOT_XML,
    MP_ICON_NOT_UTF8,
    MP_ICON_BROKEN_XML,
    MP_ICON_NOT_SVG,
    MP_ICON_NO_NAMESPACE,
};

struct mp_icon_verdict {
    enum mp_icon_fault fault;
    const char *xml_error; /* static text; these three are for broken XML */
    size_t line, column;
};

/* Whether the text names an SVG file instead of being one. */
bool mp_icon_is_path(const char *text);
/* text[len] must be a NUL. Fetches nothing that the XML names. */
struct mp_icon_verdict mp_icon_check(const char *text, size_t len);
/* What the text is instead of an icon, such as "a file name". */
const char *mp_icon_fault_text(struct mp_arena *arena, struct mp_icon_verdict verdict);
/* How to mend a text that is meant as SVG. */
const char *mp_icon_fault_help(struct mp_icon_verdict verdict);

/* Remembers sound icons, which repeat in every version of a model. Safe from several threads. */
struct mp_icon_cache;
MP_NEVER_NULL struct mp_icon_cache *mp_icon_cache_new(void);
void mp_icon_cache_free(struct mp_icon_cache *cache);
/* The same answer as mp_icon_check(), several times as fast for a sound icon. `cache` may be NULL. */
struct mp_icon_verdict mp_icon_check_quickly(struct mp_icon_cache *cache, const char *text, size_t len);
