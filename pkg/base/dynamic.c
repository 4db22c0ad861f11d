// SPDX-License-Identifier: Apache-2.0
/* Loads shared libraries on first use. */
#include "base/dynamic.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void (*failure_handler)(const char *reason);

void mp_dynamic_on_failure(void (*handler)(const char *reason)) {
    failure_handler = handler;
}

static void *checked(void *found) {
    if (found)
        return found;
    if (failure_handler)
        failure_handler(dlerror());
    abort();
}

void *mp_dynamic_open(const char *file) {
    return checked(dlopen(file, RTLD_LAZY));
}

/* Copied, since C has no conversion from a data pointer to a function's. */
void mp_dynamic_bind(void *pointer, void *library, const char *name) {
    void *address = checked(dlsym(library, name));
    memcpy(pointer, &address, sizeof address);
}
