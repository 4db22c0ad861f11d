// SPDX-License-Identifier: Apache-2.0
#pragma once

/* Call it once, before any other use of this package. */
void mp_oci_set_allocator(void);
