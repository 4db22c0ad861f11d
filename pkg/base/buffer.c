// SPDX-License-Identifier: Apache-2.0
/* A growing buffer of bytes. */
#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPARE_BYTES = 128 };

char *mp_buffer_reserve(struct mp_buffer *buffer, size_t size) {
    if (!buffer->data || size >= buffer->capacity - buffer->len) {
        size_t needed = buffer->len + size + SPARE_BYTES;
        if (needed < size)
            mp_memory_exhausted();
        buffer->capacity = needed > buffer->capacity * 2 ? needed : buffer->capacity * 2;
        buffer->data = mp_realloc(buffer->data, buffer->capacity, 1);
        buffer->data[buffer->len] = '\0';
    }
    return buffer->data + buffer->len;
}

void mp_buffer_set_len(struct mp_buffer *buffer, size_t len) {
    buffer->len = len;
    if (buffer->data)
        buffer->data[len] = '\0';
}

void mp_buffer_add(struct mp_buffer *buffer, const void *data, size_t len) {
    char *end = mp_buffer_reserve(buffer, len);
    if (len)
        memcpy(end, data, len);
    mp_buffer_set_len(buffer, buffer->len + len);
}

void mp_buffer_puts(struct mp_buffer *buffer, const char *text) {
    mp_buffer_add(buffer, text, strlen(text));
}

void mp_buffer_putc(struct mp_buffer *buffer, char byte) {
    *mp_buffer_reserve(buffer, 1) = byte;
    mp_buffer_set_len(buffer, buffer->len + 1);
}

void mp_buffer_repeat(struct mp_buffer *buffer, char byte, size_t count) {
    memset(mp_buffer_reserve(buffer, count), byte, count);
    mp_buffer_set_len(buffer, buffer->len + count);
}

void mp_buffer_vprintf(struct mp_buffer *buffer, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    int len = vsnprintf(NULL, 0, format, args);
    if (len < 0)
        mp_memory_exhausted();
    vsnprintf(mp_buffer_reserve(buffer, (size_t)len), (size_t)len + 1, format, again);
    va_end(again);
    buffer->len += (size_t)len;
}

void mp_buffer_printf(struct mp_buffer *buffer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    mp_buffer_vprintf(buffer, format, args);
    va_end(args);
}

const char *mp_buffer_text(const struct mp_buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

char *mp_buffer_finish(struct mp_buffer *buffer, struct mp_arena *arena) {
    char *text = mp_arena_strndup(arena, mp_buffer_text(buffer), buffer->len);
    mp_buffer_free(buffer);
    return text;
}

void mp_buffer_free(struct mp_buffer *buffer) {
    free(buffer->data);
    *buffer = (struct mp_buffer){0};
}
