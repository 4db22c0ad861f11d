// SPDX-License-Identifier: Apache-2.0
/* Loads libmicrohttpd on first use, so that other commands start without it. */
#include "server/libmicrohttpd.h"

#include "base/dynamic.h"

#include <pthread.h>

static struct mp_libmicrohttpd functions;

#define BIND(name) mp_dynamic_bind(&functions.name, library, "MHD_" #name)

static void load(void) {
    void *library = mp_dynamic_open(MESHPACK_MICROHTTPD_SONAME);
    BIND(add_response_header);
    BIND(create_response_from_buffer);
    BIND(destroy_response);
    BIND(lookup_connection_value);
    BIND(queue_response);
    BIND(start_daemon);
    BIND(stop_daemon);
}

const struct mp_libmicrohttpd *mp_libmicrohttpd(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return &functions;
}
