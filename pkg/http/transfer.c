// SPDX-License-Identifier: Apache-2.0
/* Makes one transfer with libcurl, watches its progress and size, and explains its failure. */
#include "http/transfer.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "http/libcurl.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_HEADER_BYTES = 1 << 20,  /* of one reply; stops endless headers */
    LEAST_PROGRESS_BYTES = 1024, /* within the timeout; a reply that only drips would never end */
    IO_BUFFER_BYTES = 1 << 18,
};

struct transfer {
    const struct mp_http *http;
    const struct mp_http_request *request;
    struct mp_http_reply *reply;
    const char *proxy_variable; /* or NULL */
    size_t limit;
    size_t offset; /* in the request's body */
    size_t header_bytes;
    bool headers_ended;
    bool too_large;
    bool awaiting_reply; /* the request is sent, and no body has come yet */
    long long moved;     /* bytes in both directions, when last seen */
    long long moved_at;  /* milliseconds */
    long stalled_ms;     /* the wait that ran out, or 0 */
    char detail[CURL_ERROR_SIZE];
};

int mp_http_open(struct mp_http **out, const struct mp_http_options *options, struct mp_error *err) {
    *out = NULL;
    if (options->ca_cert && !mp_fs_exists(options->ca_cert))
        return mp_error_set(err, MP_ERR_USAGE, "the certificate file %s does not exist", options->ca_cert);
    CURL *curl = mp_libcurl()->easy_init();
    if (!curl)
        return mp_error_set(err, MP_ERR_SYSTEM, "cannot start libcurl");
    *out = mp_alloc(1, sizeof **out);
    **out = (struct mp_http){.options = *options, .trust = mp_trust_find(options->ca_cert), .curl = curl};
    if (options->timeout_ms <= 0)
        (*out)->options.timeout_ms = MP_HTTP_TIMEOUT_MS;
    return 0;
}

void mp_http_free(struct mp_http *http) {
    if (!http)
        return;
    mp_libcurl()->easy_cleanup(http->curl);
    mp_buffer_free(&http->trust.pem);
    free(http);
}

static size_t on_read(char *out, size_t size, size_t count, void *context) {
    struct transfer *transfer = context;
    const struct mp_http_body *body = &transfer->request->body;
    size_t left = body->size - transfer->offset;
    size_t len = size * count < left ? size * count : left;
    if (len && body->read)
        len = body->read(body->context, transfer->offset, out, len);
    else if (len)
        memcpy(out, (const char *)body->data + transfer->offset, len);
    transfer->offset += len;
    return len;
}

static int on_seek(void *context, curl_off_t offset, int origin) {
    if (offset != 0 || origin != SEEK_SET)
        return CURL_SEEKFUNC_CANTSEEK;
    ((struct transfer *)context)->offset = 0;
    return CURL_SEEKFUNC_OK;
}

static size_t on_write(char *data, size_t size, size_t count, void *context) {
    struct transfer *transfer = context;
    transfer->too_large = size * count > transfer->limit - transfer->reply->body.len;
    if (transfer->too_large)
        return 0;
    mp_buffer_add(&transfer->reply->body, data, size * count);
    return size * count;
}

static const char *trimmed(struct mp_arena *arena, const char *start, const char *end) {
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (end > start && (unsigned char)end[-1] <= ' ')
        end--;
    return mp_arena_strndup(arena, start, (size_t)(end - start));
}

static size_t on_header(char *line, size_t size, size_t count, void *context) {
    struct transfer *transfer = context;
    struct mp_http_reply *reply = transfer->reply;
    size_t len = size * count;
    transfer->header_bytes += len;
    if (transfer->header_bytes > MAX_HEADER_BYTES)
        return 0;
    const char *colon = memchr(line, ':', len);
    if (len >= 5 && memcmp(line, "HTTP/", 5) == 0) {
        reply->headers.count = 0; /* those of an interim reply */
        reply->headers.items = NULL;
        transfer->headers_ended = false;
    } else if (colon) {
        struct mp_http_header header = {trimmed(&reply->arena, line, colon),
                                        trimmed(&reply->arena, colon + 1, line + len)};
        MP_PUSH(&reply->arena, &reply->headers, header);
    } else if (len <= 2) {
        transfer->headers_ended = true;
    }
    return len;
}

/* libcurl calls this at least once a second. */
static int on_tick(void *context, curl_off_t expected, curl_off_t received, curl_off_t to_send, curl_off_t sent) {
    (void)to_send;
    struct transfer *transfer = context;
    const struct mp_http_request *request = transfer->request;
    const struct mp_progress *progress = transfer->http->options.progress;
    long long moved = received + sent + (long long)transfer->header_bytes;
    bool awaiting_reply = (size_t)sent >= request->body.size && !received;
    if (moved - transfer->moved >= LEAST_PROGRESS_BYTES || awaiting_reply != transfer->awaiting_reply) {
        transfer->moved = moved;
        transfer->moved_at = mp_clock_now();
        transfer->awaiting_reply = awaiting_reply;
        if (request->label && request->body.size)
            mp_progress_update(progress, request->label, MP_PROGRESS_BYTES, (size_t)sent, request->body.size);
        else if (request->label && received)
            mp_progress_update(progress, request->label, MP_PROGRESS_BYTES, (size_t)received, (size_t)expected);
    }
    long wait_ms = transfer->http->options.timeout_ms;
    if (awaiting_reply && request->reply_wait_ms > wait_ms)
        wait_ms = request->reply_wait_ms;
    if (mp_clock_now() - transfer->moved_at <= wait_ms)
        return 0;
    transfer->stalled_ms = wait_ms;
    return 1;
}

static struct curl_slist *add_header(struct curl_slist *list, const char *line) {
    list = mp_libcurl()->slist_append(list, line);
    if (!list)
        mp_memory_exhausted();
    return list;
}

/* A proxy that speaks TLS is held to the same authorities as the server. */
static void set_trust(CURL *curl, const struct mp_trust *trust) {
    if (trust->pem.len) {
        struct curl_blob blob = {trust->pem.data, trust->pem.len, CURL_BLOB_NOCOPY};
        mp_libcurl()->easy_setopt(curl, CURLOPT_CAINFO_BLOB, &blob);
        mp_libcurl()->easy_setopt(curl, CURLOPT_PROXY_CAINFO_BLOB, &blob);
    } else if (trust->file) {
        mp_libcurl()->easy_setopt(curl, CURLOPT_CAINFO, trust->file);
        mp_libcurl()->easy_setopt(curl, CURLOPT_PROXY_CAINFO, trust->file);
    }
    if (trust->has_folders) {
        mp_libcurl()->easy_setopt(curl, CURLOPT_CAPATH, NULL);
        mp_libcurl()->easy_setopt(curl, CURLOPT_PROXY_CAPATH, NULL);
    }
}

static void set_request(CURL *curl, const struct transfer *transfer) {
    const struct mp_http_options *options = &transfer->http->options;
    const struct mp_http_request *request = transfer->request;
    mp_libcurl()->easy_setopt(curl, CURLOPT_URL, request->url);
    mp_libcurl()->easy_setopt(curl, CURLOPT_USERAGENT, "meshpack/" MESHPACK_VERSION);
    mp_libcurl()->easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    mp_libcurl()->easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    mp_libcurl()->easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, options->timeout_ms);
    mp_libcurl()->easy_setopt(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    mp_libcurl()->easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)IO_BUFFER_BYTES);
    /* libcurl silently resends a request that died on a reused connection, or on a refused HTTP/2 stream. */
    mp_libcurl()->easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    mp_libcurl()->easy_setopt(curl, CURLOPT_FRESH_CONNECT, (long)!request->repeatable);
    mp_libcurl()->easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, options->insecure ? 0L : 1L);
    mp_libcurl()->easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, options->insecure ? 0L : 2L);
    set_trust(curl, &transfer->http->trust);
    /* An empty text keeps libcurl from reading the variables by its own rules. */
    mp_libcurl()->easy_setopt(curl, CURLOPT_PROXY, transfer->proxy_variable ? getenv(transfer->proxy_variable) : "");
    mp_libcurl()->easy_setopt(curl, CURLOPT_NOPROXY, "");

    if (mp_text_equal(request->method, "HEAD")) {
        mp_libcurl()->easy_setopt(curl, CURLOPT_NOBODY, 1L);
        return;
    }
    mp_libcurl()->easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    mp_libcurl()->easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)transfer->limit);
    if (request->body.size || mp_text_equal(request->method, "POST") || mp_text_equal(request->method, "PUT")) {
        mp_libcurl()->easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        mp_libcurl()->easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)request->body.size);
    }
}

static void set_callbacks(CURL *curl, struct transfer *transfer) {
    mp_libcurl()->easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->detail);
    mp_libcurl()->easy_setopt(curl, CURLOPT_READFUNCTION, on_read);
    mp_libcurl()->easy_setopt(curl, CURLOPT_READDATA, transfer);
    mp_libcurl()->easy_setopt(curl, CURLOPT_SEEKFUNCTION, on_seek);
    mp_libcurl()->easy_setopt(curl, CURLOPT_SEEKDATA, transfer);
    mp_libcurl()->easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_write);
    mp_libcurl()->easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    mp_libcurl()->easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    mp_libcurl()->easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
    mp_libcurl()->easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_tick);
    mp_libcurl()->easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    mp_libcurl()->easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

static const char *help_for_certificates(const struct mp_http *http) {
    if (http->options.ca_cert)
        return "--ca-cert takes a readable file of PEM certificates";
    if (http->trust.pem.len)
        return "one of the certificates in SSL_CERT_DIR or SSL_CERT_FILE is damaged; remove it";
    if (http->trust.file)
        return "SSL_CERT_FILE must name a readable file of PEM certificates";
    return "this system trusts no authority; install its ca-certificates package, or use --ca-cert FILE";
}

static const char *help_for(const struct transfer *transfer, CURLcode code) {
    bool unreached = code == CURLE_COULDNT_RESOLVE_PROXY || code == CURLE_COULDNT_CONNECT || code == CURLE_PROXY ||
                     code == CURLE_UNSUPPORTED_PROTOCOL || strstr(transfer->detail, "CONNECT");
    if (transfer->proxy_variable && unreached)
        return mp_arena_printf(&transfer->reply->arena, "check the proxy in %s, or add this host to NO_PROXY",
                               transfer->proxy_variable);
    switch (code) {
    case CURLE_PEER_FAILED_VERIFICATION:
        return "if the server's certificate comes from a private authority, name that with --ca-cert FILE";
    case CURLE_SSL_CACERT_BADFILE:
        return help_for_certificates(transfer->http);
    case CURLE_SSL_CONNECT_ERROR:
        return "check that the server speaks TLS on this port";
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
        return "check the address, and that the server is running";
    default:
        return "check the server and the network, then try again";
    }
}

static int explain(const struct transfer *transfer, CURLcode code, struct mp_error *err) {
    if (transfer->too_large || code == CURLE_FILESIZE_EXCEEDED)
        return mp_error_set(err, MP_ERR_SYSTEM, "the reply is larger than the limit of %s",
                            mp_text_size(&transfer->reply->arena, transfer->limit));
    if (transfer->header_bytes > MAX_HEADER_BYTES)
        return mp_error_set(err, MP_ERR_SYSTEM, "the reply's headers are larger than the limit of 1 MiB");
    if (transfer->stalled_ms) {
        mp_error_format(err, MP_ERR_SYSTEM, "timed out: the server was silent, or nearly so, for %gs",
                        (double)transfer->stalled_ms / 1000);
        return mp_error_help(err, "check the server, or wait longer with --timeout");
    }
    /* libcurl quotes the address of a proxy that it cannot use, with any password in it. */
    bool quotes_proxy = transfer->proxy_variable && strstr(transfer->detail, "Unsupported proxy");
    const char *detail = transfer->detail[0] ? transfer->detail : mp_libcurl()->easy_strerror(code);
    if (quotes_proxy)
        detail = "the proxy's address is not valid";
    mp_error_format(err, MP_ERR_SYSTEM, "%s%s", code == CURLE_PARTIAL_FILE ? "the reply was cut short: " : "", detail);
    return mp_error_help(err, "%s", help_for(transfer, code));
}

int mp_transfer_run(struct mp_http_reply *reply, struct mp_transfer_outcome *outcome, struct mp_http *http,
                    const struct mp_http_request *request, struct mp_error *err) {
    struct transfer transfer = {.http = http, .request = request, .reply = reply, .moved_at = mp_clock_now()};
    transfer.proxy_variable = mp_proxy_variable(request->url);
    transfer.limit = request->reply_limit ? request->reply_limit : MP_LIMIT_MODEL_BYTES;
    struct curl_slist *headers = add_header(NULL, "Expect:"); /* spares a round trip */
    for (size_t i = 0; i < MP_HTTP_MAX_HEADERS; i++) {
        const struct mp_http_header *header = &request->headers[i];
        if (header->name && header->value)
            headers = add_header(headers, mp_arena_printf(&reply->arena, "%s: %s", header->name, header->value));
    }
    CURL *curl = http->curl;
    set_request(curl, &transfer);
    set_callbacks(curl, &transfer);
    mp_libcurl()->easy_setopt(curl, CURLOPT_HTTPHEADER, headers);

    CURLcode code = mp_libcurl()->easy_perform(curl);
    if (code == CURLE_OK && !transfer.headers_ended)
        code = CURLE_PARTIAL_FILE;

    curl_off_t retry_after = 0;
    long request_bytes = 0, tunnel_status = 0;
    mp_libcurl()->easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &request_bytes);
    mp_libcurl()->easy_getinfo(curl, CURLINFO_HTTP_CONNECTCODE, &tunnel_status);
    mp_libcurl()->easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
    mp_libcurl()->easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
    outcome->retry_after_s = (long)retry_after;
    outcome->broken =
        code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR || code == CURLE_GOT_NOTHING || code == CURLE_PARTIAL_FILE;
    reply->url = mp_arena_strdup(&reply->arena, request->url);
    /* The request for a proxy's tunnel counts as bytes too. */
    bool was_sent = request_bytes > 0 && tunnel_status < 300 && code != CURLE_SSL_CONNECT_ERROR &&
                    code != CURLE_PEER_FAILED_VERIFICATION;
    if (code == CURLE_OK)
        reply->outcome = MP_HTTP_ANSWERED;
    else
        reply->outcome = was_sent ? MP_HTTP_CUT_OFF : MP_HTTP_NEVER_SENT;
    mp_libcurl()->easy_reset(curl);
    mp_libcurl()->slist_free_all(headers);
    return code == CURLE_OK ? 0 : explain(&transfer, code, err);
}
