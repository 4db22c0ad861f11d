// SPDX-License-Identifier: Apache-2.0
/* Gives cJSON our allocator, since with its own it would report a lack of memory as bad JSON. */
#include "oci/allocator.h"

#include "base/memory.h"

#include <cJSON.h>
#include <stdlib.h>

void mp_oci_set_allocator(void) {
    cJSON_InitHooks(&(cJSON_Hooks){mp_malloc, free});
}
