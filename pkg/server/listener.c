// SPDX-License-Identifier: Apache-2.0
/* Carries requests and responses between libmicrohttpd and the registry. */
#include "server/listener.h"

#include "base/limits.h"
#include "base/text.h"
#include "server/libmicrohttpd.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_CONNECTIONS = 512, /* a thread each; within the usual 1,024 open files */
    IDLE_SECONDS = 120,    /* frees the thread of a client that went silent */
};
#define MAX_BUFFERED_BYTES (2 * MP_LIMIT_MODEL_BYTES) /* of all request bodies in memory at once */
/* So much of a refused body is read and dropped, because a client that is cut off while sending misses the reason. */
#define MAX_DROPPED_BYTES MP_LIMIT_FILE_BYTES

struct mp_listener {
    struct mp_server *server;
    struct MHD_Daemon *daemon;
    atomic_size_t buffered_bytes;
};

struct exchange {
    char *target;
    struct mp_server_request request;
    struct mp_server_response response;
    struct mp_buffer body;
    size_t limit;
    size_t dropped;
    bool refused;
};

/* libmicrohttpd shows the target undecoded only here. */
static void *on_target(void *context, const char *target, struct MHD_Connection *connection) {
    (void)context, (void)connection;
    struct exchange *exchange = mp_alloc(1, sizeof *exchange);
    exchange->target = mp_strdup(target ? target : "");
    return exchange;
}

static void release_body(struct mp_listener *listener, struct exchange *exchange) {
    atomic_fetch_sub(&listener->buffered_bytes, exchange->body.len);
    mp_buffer_free(&exchange->body);
    exchange->body = (struct mp_buffer){0};
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode code) {
    (void)connection, (void)code;
    struct exchange *exchange = *state;
    if (!exchange)
        return;
    release_body(context, exchange);
    mp_server_response_free(&exchange->response);
    free(exchange->target);
    free(exchange);
    *state = NULL;
}

static void add_header(struct MHD_Response *reply, const char *name, const char *value) {
    if (value && *value)
        mp_libmicrohttpd()->add_response_header(reply, name, value);
}

/* The body is lent to libmicrohttpd until on_completed(). */
static enum MHD_Result respond(struct MHD_Connection *connection, const struct mp_server_response *response) {
    if (response->status == 0)
        return MHD_NO;
    struct MHD_Response *reply = mp_libmicrohttpd()->create_response_from_buffer(
        response->body.len, response->body.data, MHD_RESPMEM_PERSISTENT);
    if (!reply)
        return MHD_NO;
    add_header(reply, "Content-Type", response->content_type);
    add_header(reply, "Location", response->location);
    add_header(reply, "Content-Disposition", response->disposition.data);
    /* Icons are uploaded text, and an SVG can hold a script. */
    add_header(reply, "Content-Security-Policy", "sandbox");
    add_header(reply, "X-Content-Type-Options", "nosniff");
    enum MHD_Result result = mp_libmicrohttpd()->queue_response(connection, response->status, reply);
    mp_libmicrohttpd()->destroy_response(reply);
    return result;
}

static const char *header(struct MHD_Connection *connection, const char *name) {
    return mp_libmicrohttpd()->lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static void check_admission(struct mp_listener *listener, struct exchange *exchange, size_t body_len) {
    exchange->request.body_len = body_len;
    exchange->refused = !mp_server_admit(listener->server, &exchange->request, &exchange->limit, &exchange->response);
}

static enum MHD_Result on_headers(struct mp_listener *listener, struct MHD_Connection *connection,
                                  struct exchange *exchange, const char *method) {
    exchange->request = (struct mp_server_request){.method = method,
                                                   .target = exchange->target,
                                                   .cookie = header(connection, "Cookie"),
                                                   .authorization = header(connection, "Authorization"),
                                                   .provider = header(connection, "meshery-provider"),
                                                   .origin = header(connection, "Origin")};
    const char *length = header(connection, "Content-Length");
    size_t announced = 0;
    if (length && !mp_text_to_size(&announced, length))
        announced = 0;
    check_admission(listener, exchange, announced);
    if (exchange->refused && (announced > MAX_DROPPED_BYTES || header(connection, "Expect")))
        return respond(connection, &exchange->response);
    return MHD_YES;
}

static enum MHD_Result on_data(struct mp_listener *listener, struct exchange *exchange, const char *data, size_t len) {
    if (!exchange->refused && exchange->body.len + len > exchange->limit)
        check_admission(listener, exchange, exchange->body.len + len);
    if (!exchange->refused && atomic_load(&listener->buffered_bytes) > MAX_BUFFERED_BYTES - len) {
        exchange->refused = true;
        exchange->response = (struct mp_server_response){.status = 503, .content_type = "text/plain; charset=utf-8"};
        mp_buffer_puts(&exchange->response.body,
                       "the uploads in progress are past the limit of 2 GiB; try again later\n");
    }
    if (exchange->refused) {
        release_body(listener, exchange);
        exchange->dropped += len;
        return exchange->dropped > MAX_DROPPED_BYTES ? MHD_NO : MHD_YES;
    }
    atomic_fetch_add(&listener->buffered_bytes, len);
    mp_buffer_add(&exchange->body, data, len);
    return MHD_YES;
}

/* Called once with the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *url, const char *method,
                                  const char *version, const char *data, size_t *data_len, void **state) {
    (void)url, (void)version;
    struct mp_listener *listener = context;
    struct exchange *exchange = *state;
    size_t len = *data_len;
    *data_len = 0;
    if (!exchange->request.method)
        return on_headers(listener, connection, exchange, method);
    if (len > 0)
        return on_data(listener, exchange, data, len);
    if (!exchange->refused) {
        exchange->request.body = exchange->body.data;
        exchange->request.body_len = exchange->body.len;
        mp_server_handle(listener->server, &exchange->request, &exchange->response);
        release_body(listener, exchange);
    }
    return respond(connection, &exchange->response);
}

int mp_listener_start(struct mp_listener **out, struct mp_server *server, int socket, struct mp_error *err) {
    struct mp_listener *listener = mp_alloc(1, sizeof *listener);
    listener->server = server;
    atomic_init(&listener->buffered_bytes, 0);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, MP_THREAD_STACK_BYTES, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, NULL},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_target, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, listener},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL | MHD_USE_ITC;
    listener->daemon = mp_libmicrohttpd()->start_daemon(flags, 0, NULL, NULL, on_request, listener, MHD_OPTION_ARRAY,
                                                        options, MHD_OPTION_END);
    *out = listener->daemon ? listener : NULL;
    if (*out)
        return 0;
    mp_error_format_errno(err, "cannot start the HTTP server");
    close(socket);
    free(listener);
    return -1;
}

void mp_listener_stop(struct mp_listener *listener) {
    if (!listener)
        return;
    mp_libmicrohttpd()->stop_daemon(listener->daemon); /* closes the socket too */
    free(listener);
}
