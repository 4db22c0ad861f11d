// SPDX-License-Identifier: Apache-2.0
/* Loads libcurl on first use, so that offline commands start without it. */
#include "http/libcurl.h"

#include "base/dynamic.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

static struct mp_libcurl functions;

#define BIND(name) mp_dynamic_bind(&functions.name, library, "curl_" #name)

static void *resize(void *memory, size_t size) {
    return mp_realloc(memory, 1, size);
}

static void load(void) {
    void *library = mp_dynamic_open(MESHPACK_CURL_SONAME);
    __typeof__(curl_global_init_mem) *init;
    mp_dynamic_bind(&init, library, "curl_global_init_mem");
    init(CURL_GLOBAL_DEFAULT, mp_malloc, free, resize, mp_strdup, mp_alloc); /* if it fails, so will easy_init() */
    BIND(easy_cleanup);
    BIND(easy_getinfo);
    BIND(easy_init);
    BIND(easy_perform);
    BIND(easy_reset);
    BIND(easy_setopt);
    BIND(easy_strerror);
    BIND(free);
    BIND(slist_append);
    BIND(slist_free_all);
    BIND(url);
    BIND(url_cleanup);
    BIND(url_get);
    BIND(url_set);
}

const struct mp_libcurl *mp_libcurl(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return &functions;
}
