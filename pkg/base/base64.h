// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

/* The standard padded alphabet. Both append to `out`; decoding skips line breaks. */
void mp_base64_encode(struct mp_buffer *out, const void *data, size_t len);
bool mp_base64_decode(struct mp_buffer *out, const char *text, size_t len);
