// SPDX-License-Identifier: Apache-2.0
#pragma once

/* All that differs between Linux with glibc, Linux with musl, and macOS. No other file asks which system it is on. */

#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __APPLE__
#include <xlocale.h>
#define MP_UTF8_LOCALE "en_US.UTF-8"
extern char **environ;
#else
#include <unistd.h>
#define MP_UTF8_LOCALE "C.UTF-8"
#endif

#if defined(__linux__) && defined(__GLIBC__)
#define MP_HAS_GLIBC_HEAP 1
#endif

/* How many cores this process may use; at least 1. */
size_t mp_platform_cores(void);
/* Keeps a thread on one core, which is `steps` usable cores on from the caller's; or lets it run on any again. */
void mp_platform_pin_thread(pthread_t thread, size_t steps);
void mp_platform_unpin_thread(pthread_t thread);
/* Flushes the whole file system that holds the folder. False if that failed, or the system cannot do it. */
bool mp_platform_flush_file_system(const char *folder);
/* The file of the authorities that this host trusts, or NULL to leave the choice to libcurl. */
const char *mp_platform_certificates(void);
