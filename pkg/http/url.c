// SPDX-License-Identifier: Apache-2.0
/* The functions that need a parsed URL are in transfer.c, with libcurl. */
#include "http/url.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

bool mp_url_is_http(const char *text) {
    return strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0;
}

/* A password may hold an unescaped / ? or #, so an @ beyond the host counts unless the host is plausible without it. */
static const char *skip_user_info(const char *authority) {
    size_t len = strcspn(authority, "/?#");
    const char *at = memrchr(authority, '@', len);
    const char *host = at ? at + 1 : authority;
    const char *end = authority + len;
    const char *colon = *host == '[' ? NULL : memchr(host, ':', (size_t)(end - host));
    bool bad_port = colon && (colon + 1 == end || colon + 1 + strspn(colon + 1, "0123456789") != end);
    at = bad_port ? strrchr(host, '@') : NULL;
    return at ? at + 1 : host;
}

const char *mp_url_display(struct mp_arena *arena, const char *url) {
    const char *separator = strstr(url, "://");
    const char *authority = separator ? separator + 3 : url;
    const char *host = skip_user_info(authority);
    return mp_arena_printf(arena, "%.*s%.*s", (int)(authority - url), url, (int)strcspn(host, "?#"), host);
}

bool mp_url_same_origin(const char *a, const char *b) {
    struct mp_arena arena = {0};
    const char *origin = mp_url_origin(&arena, a);
    bool same = origin && mp_text_equal_nocase(origin, mp_url_origin(&arena, b));
    mp_arena_free(&arena);
    return same;
}
