// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

/* Growing bytes, followed by a NUL once anything was added. Zeroed, it is empty. */
struct mp_buffer {
    char *data;
    size_t len;
    size_t capacity;
};

void mp_buffer_add(struct mp_buffer *buffer, const void *data, size_t len);
void mp_buffer_puts(struct mp_buffer *buffer, const char *text);
void mp_buffer_putc(struct mp_buffer *buffer, char byte);
void mp_buffer_repeat(struct mp_buffer *buffer, char byte, size_t count);
MP_PRINTF(2, 3) void mp_buffer_printf(struct mp_buffer *buffer, const char *format, ...);
MP_PRINTF(2, 0) void mp_buffer_vprintf(struct mp_buffer *buffer, const char *format, va_list args);
/* Makes room for `size` more bytes and returns where they go; mp_buffer_set_len() then counts those written. */
MP_NEVER_NULL char *mp_buffer_reserve(struct mp_buffer *buffer, size_t size);
void mp_buffer_set_len(struct mp_buffer *buffer, size_t len);
MP_NEVER_NULL const char *mp_buffer_text(const struct mp_buffer *buffer);
/* Copies the content into the arena and frees the buffer. */
MP_NEVER_NULL char *mp_buffer_finish(struct mp_buffer *buffer, struct mp_arena *arena);
void mp_buffer_free(struct mp_buffer *buffer);
