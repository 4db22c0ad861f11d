// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The inner loops of reading and writing JSON. Schemas are megabytes of string, so these decide the speed. */

#if defined(__SSE2__) && defined(__GNUC__)
#include <emmintrin.h>
#define MP_JSON_VECTORS
#endif

enum { MP_JSON_STEP = 16 };

/* Printable ASCII but for the quote and the backslash: it stands for itself in a string. */
static inline bool mp_json_is_ordinary(char c) {
    return (unsigned char)c >= 0x20 && (unsigned char)c < 0x7F && c != '"' && c != '\\';
}

static inline bool mp_json_is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static inline bool mp_json_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* A bit for each of the next MP_JSON_STEP bytes that is not ordinary. All of them must be readable. */
static inline uint64_t mp_json_special_bits(const char *text) {
#ifdef MP_JSON_VECTORS
    __m128i bytes = _mm_loadu_si128((const void *)text);
    /* Plus one and signed, both the controls and all from 0x7F up are below 0x21. */
    __m128i special = _mm_cmplt_epi8(_mm_sub_epi8(bytes, _mm_cmpeq_epi8(bytes, bytes)), _mm_set1_epi8(0x21));
    special = _mm_or_si128(special, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')));
    special = _mm_or_si128(special, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
    return (unsigned)_mm_movemask_epi8(special);
#else
    uint64_t bits = 0;
    for (size_t i = 0; i < MP_JSON_STEP; i++)
        bits |= (uint64_t)!mp_json_is_ordinary(text[i]) << i;
    return bits;
#endif
}

/* The place of the lowest bit that is set. */
static inline size_t mp_json_first_bit(uint64_t bits) {
    return (size_t)__builtin_ctzll(bits);
}

static inline const char *mp_json_skip_ordinary(const char *at, const char *end) {
    for (; end - at >= MP_JSON_STEP; at += MP_JSON_STEP) {
        uint64_t special = mp_json_special_bits(at);
        if (special)
            return at + mp_json_first_bit(special);
    }
    while (at < end && mp_json_is_ordinary(*at))
        at++;
    return at;
}

/* *end must be a NUL. */
static inline const char *mp_json_skip_space(const char *at, const char *end) {
    while (mp_json_is_space(*at)) {
        at++;
#ifdef MP_JSON_VECTORS
        if (*at == ' ' && end - at >= MP_JSON_STEP) {
            __m128i spaces = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)at), _mm_set1_epi8(' '));
            at += __builtin_ctz(~(unsigned)_mm_movemask_epi8(spaces));
        }
#else
        (void)end;
#endif
    }
    return at;
}

/* The end of the number at `at`, or NULL if JSON does not allow it. */
static inline const char *mp_json_skip_number(const char *at) {
    at += *at == '-';
    if (!mp_json_is_digit(*at) || (at[0] == '0' && mp_json_is_digit(at[1])))
        return NULL;
    while (mp_json_is_digit(*at))
        at++;
    if (*at == '.') {
        if (!mp_json_is_digit(*++at))
            return NULL;
        while (mp_json_is_digit(*at))
            at++;
    }
    if (*at == 'e' || *at == 'E') {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        if (!mp_json_is_digit(*at))
            return NULL;
        while (mp_json_is_digit(*at))
            at++;
    }
    return at;
}

/* What a backslash and this letter stand for, or 0 for `u` and for a letter that is no escape. */
static inline char mp_json_unescaped(char letter) {
    static const char meanings[256] = {
        ['"'] = '"', ['\\'] = '\\', ['/'] = '/', ['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    return meanings[(unsigned char)letter];
}

/* The value of the \uXXXX at `at`, or -1. */
static inline long mp_json_code_unit(const char *at) {
    long value = 0;
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        char letter = (char)(at[i] | 0x20);
        if (!mp_json_is_digit(at[i]) && (letter < 'a' || letter > 'f'))
            return -1;
        value = value * 16 + (mp_json_is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
    }
    return value;
}
