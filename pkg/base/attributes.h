// SPDX-License-Identifier: Apache-2.0
#pragma once

/* Hints that let the compiler check callers. The code is plain C11 without them. */
#if defined(__GNUC__)
#define MP_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define MP_NEVER_NULL __attribute__((returns_nonnull))
#else
#define MP_PRINTF(format_index, first_index)
#define MP_NEVER_NULL
#endif

#define MP_COUNT(array) (sizeof(array) / sizeof((array)[0]))
