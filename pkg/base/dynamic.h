// SPDX-License-Identifier: Apache-2.0
#pragma once

/*
 * Shared libraries that are loaded on first use. As with one that is linked, a missing library or function ends the
 * program: its handler is called, and must not return; without one the process aborts.
 */
void mp_dynamic_on_failure(void (*handler)(const char *reason));

void *mp_dynamic_open(const char *file);
/* Sets the function pointer at `pointer`. */
void mp_dynamic_bind(void *pointer, void *library, const char *name);
