// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* Whether the text starts with http:// or https://, in any case. */
bool mp_url_is_http(const char *text);
/* The URL without its user-info, query and fragment, any of which may hold a secret. */
const char *mp_url_display(struct mp_arena *arena, const char *url);
/* Such as "https://example.com:443", with the port always written; NULL if it is no valid http or https URL. */
const char *mp_url_origin(struct mp_arena *arena, const char *url);
bool mp_url_same_origin(const char *a, const char *b);
/* Where `reference`, such as a Location header, points from `base`; NULL if that is no valid http or https URL. */
const char *mp_url_resolve(struct mp_arena *arena, const char *base, const char *reference);
/* Whether the host is this machine: localhost, 127.x.x.x or [::1]. No proxy is used for it. */
bool mp_url_is_loopback(const char *url);
