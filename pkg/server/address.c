// SPDX-License-Identifier: Apache-2.0
/* Turns HOST:PORT into a listening socket and its URL. */
#include "server/address.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

union endpoint {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

static int refuse_text(const char *text, const char *cause, struct mp_error *err) {
    mp_error_format(err, MP_ERR_USAGE, "cannot listen on \"%s\": %s", text, cause);
    return mp_error_help(err, "give HOST:PORT, such as 127.0.0.1:9081 or [::1]:9081; port 0 takes a free one");
}

static int resolve(union endpoint *out, const char *text, struct mp_error *err) {
    const char *colon = strrchr(text, ':');
    const char *port = colon ? colon + 1 : text;
    size_t number = 0, len = colon ? (size_t)(colon - text) : 0;
    if (!mp_text_to_size(&number, port) || number > UINT16_MAX)
        return refuse_text(text, "it does not end in a port from 0 to 65535", err);
    char host[NI_MAXHOST] = "127.0.0.1";
    if (len > 2 && text[0] == '[' && text[len - 1] == ']')
        snprintf(host, sizeof host, "%.*s", (int)len - 2, text + 1);
    else if (len > 0)
        snprintf(host, sizeof host, "%.*s", (int)len, text);

    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found = NULL;
    int code = getaddrinfo(host, port, &hints, &found);
    if (code != 0)
        return refuse_text(text, gai_strerror(code), err);
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    memcpy(out, chosen->ai_addr, chosen->ai_addrlen < sizeof *out ? chosen->ai_addrlen : sizeof *out);
    freeaddrinfo(found);
    return 0;
}

static bool is_loopback(const union endpoint *endpoint) {
    if (endpoint->any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&endpoint->v6.sin6_addr);
    return ntohl(endpoint->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

/* An address that stands for every interface is given as loopback, which a client can connect to. */
static void write_url(struct mp_address *out, const union endpoint *bound) {
    char host[INET6_ADDRSTRLEN] = "::1";
    if (bound->any.sa_family == AF_INET6) {
        if (!IN6_IS_ADDR_UNSPECIFIED(&bound->v6.sin6_addr))
            inet_ntop(AF_INET6, &bound->v6.sin6_addr, host, sizeof host);
        snprintf(out->url, sizeof out->url, "http://[%s]:%u", host, (unsigned)ntohs(bound->v6.sin6_port));
        return;
    }
    inet_ntop(AF_INET, &bound->v4.sin_addr, host, sizeof host);
    snprintf(out->url, sizeof out->url, "http://%s:%u", bound->v4.sin_addr.s_addr == INADDR_ANY ? "127.0.0.1" : host,
             (unsigned)ntohs(bound->v4.sin_port));
}

int mp_address_listen(struct mp_address *out, const char *text, bool beyond_loopback, struct mp_error *err) {
    union endpoint endpoint = {0};
    if (resolve(&endpoint, text, err) < 0)
        return -1;
    if (!beyond_loopback && !is_loopback(&endpoint)) {
        mp_error_format(err, MP_ERR_USAGE, "%s can be reached from other machines, and no token is set", text);
        return mp_error_help(err, "give a token with --token FILE or MESHPACK_TOKEN, or listen on 127.0.0.1");
    }
    socklen_t size = endpoint.any.sa_family == AF_INET6 ? sizeof endpoint.v6 : sizeof endpoint.v4;
    int on = 1, fd = socket(endpoint.any.sa_family, SOCK_STREAM, 0);
    if (fd >= 0 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 && fcntl(fd, F_SETFL, O_NONBLOCK) == 0 &&
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 && bind(fd, &endpoint.any, size) == 0 &&
        listen(fd, SOMAXCONN) == 0 && getsockname(fd, &endpoint.any, &size) == 0) {
        out->socket = fd;
        write_url(out, &endpoint);
        return 0;
    }
    bool in_use = errno == EADDRINUSE;
    mp_error_format_errno(err, "cannot listen on %s", text);
    if (fd >= 0)
        close(fd);
    if (in_use)
        mp_error_format_help(err, "stop what is using the port, or take a free one with --listen 127.0.0.1:0");
    return -1;
}
