// SPDX-License-Identifier: Apache-2.0
/* Parses, compares and resolves URLs, and shows them without their secrets. */
#include "http/url.h"

#include "base/text.h"
#include "http/libcurl.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

bool mp_url_is_http(const char *text) {
    return strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0;
}

/* A password may hold an unescaped / ? or #, so an @ beyond the host counts unless the host is plausible without it. */
static const char *skip_user_info(const char *authority) {
    size_t len = strcspn(authority, "/?#");
    const char *end = authority + len;
    const char *host = end;
    while (host > authority && host[-1] != '@')
        host--;
    const char *colon = *host == '[' ? NULL : memchr(host, ':', (size_t)(end - host));
    bool bad_port = colon && (colon + 1 == end || colon + 1 + strspn(colon + 1, "0123456789") != end);
    const char *at = bad_port ? strrchr(host, '@') : NULL;
    return at ? at + 1 : host;
}

const char *mp_url_display(struct mp_arena *arena, const char *url) {
    const char *separator = strstr(url, "://");
    const char *authority = separator ? separator + 3 : url;
    const char *host = skip_user_info(authority);
    return mp_arena_printf(arena, "%.*s%.*s", (int)(authority - url), url, (int)strcspn(host, "?#"), host);
}

/* One part of the URL that `reference`, which may be NULL, leads to from `base`; NULL if that is not valid. */
static const char *url_part(struct mp_arena *arena, const char *base, const char *reference, CURLUPart part) {
    const struct mp_libcurl *curl = mp_libcurl();
    CURLU *url = curl->url();
    if (!url)
        mp_memory_exhausted();
    char *text = NULL;
    bool valid = mp_url_is_http(base) && curl->url_set(url, CURLUPART_URL, base, 0) == CURLUE_OK &&
                 (!reference || curl->url_set(url, CURLUPART_URL, reference, 0) == CURLUE_OK) &&
                 curl->url_get(url, part, &text, part == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0) == CURLUE_OK;
    const char *copy = valid ? mp_arena_strdup(arena, text) : NULL;
    curl->free(text);
    curl->url_cleanup(url);
    return copy;
}

const char *mp_url_origin(struct mp_arena *arena, const char *url) {
    const char *scheme = url_part(arena, url, NULL, CURLUPART_SCHEME);
    const char *host = url_part(arena, url, NULL, CURLUPART_HOST);
    const char *port = url_part(arena, url, NULL, CURLUPART_PORT);
    return scheme && host && port ? mp_arena_printf(arena, "%s://%s:%s", scheme, host, port) : NULL;
}

const char *mp_url_resolve(struct mp_arena *arena, const char *base, const char *reference) {
    const char *url = url_part(arena, base, reference, CURLUPART_URL);
    return url && mp_url_is_http(url) ? url : NULL;
}

bool mp_url_is_loopback(const char *url) {
    struct mp_arena arena = {0};
    const char *host = url_part(&arena, url, NULL, CURLUPART_HOST);
    unsigned char address[4];
    bool loopback = host && (mp_text_equal_nocase(host, "localhost") || mp_text_equal(host, "[::1]") ||
                             (inet_pton(AF_INET, host, address) == 1 && address[0] == 127));
    mp_arena_free(&arena);
    return loopback;
}

bool mp_url_same_origin(const char *a, const char *b) {
    struct mp_arena arena = {0};
    const char *origin = mp_url_origin(&arena, a);
    bool same = origin && mp_text_equal_nocase(origin, mp_url_origin(&arena, b));
    mp_arena_free(&arena);
    return same;
}
