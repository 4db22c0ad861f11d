// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <microhttpd.h>

struct mp_libmicrohttpd {
    __typeof__(MHD_add_response_header) *add_response_header;
    __typeof__(MHD_create_response_from_buffer) *create_response_from_buffer;
    __typeof__(MHD_destroy_response) *destroy_response;
    __typeof__(MHD_lookup_connection_value) *lookup_connection_value;
    __typeof__(MHD_queue_response) *queue_response;
    __typeof__(MHD_start_daemon) *start_daemon;
    __typeof__(MHD_stop_daemon) *stop_daemon;
};

/* libmicrohttpd's functions, loaded on first use. */
const struct mp_libmicrohttpd *mp_libmicrohttpd(void);
