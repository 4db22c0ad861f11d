// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stddef.h>

/* Each is far above real use; past one, the answer is a quick error that names it. */
#define MP_LIMIT_FILE_BYTES ((size_t)64 << 20) /* also bounds growth through YAML aliases and $ref */
#define MP_LIMIT_MODEL_BYTES ((size_t)1 << 30) /* one model unpacked, or one server reply */
enum {
    MP_LIMIT_FILES = 100000,    /* in one model */
    MP_LIMIT_VALUES = 10000000, /* in one document or model: two bytes of text make a node of a hundred */
    MP_LIMIT_DEPTH = 512,       /* bounds every recursion over a tree */
};

/* Enough for a recursion to MP_LIMIT_DEPTH. The default is as little as 128 KiB with musl, and 512 KiB on macOS. */
enum { MP_THREAD_STACK_BYTES = 8 << 20 };
