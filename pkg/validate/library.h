// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/catalog.h"

/* Other models, found by name and read only when a selector asks for them. Look-ups are safe from several threads. */
struct mp_library;

MP_NEVER_NULL struct mp_library *mp_library_new(void);
/* Reads nothing yet. The catalog must outlive the library. */
void mp_library_add(struct mp_library *library, const struct mp_catalog *catalog);
void mp_library_free(struct mp_library *library);
