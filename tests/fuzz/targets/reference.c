// SPDX-License-Identifier: Apache-2.0
/* Each line is a short text that names something: an OCI reference, a URL, a typed path, a regular expression. */
#include "oci/reference.h"
#include "base/pattern.h"
#include "base/text.h"
#include "fuzz.h"
#include "http/environment.h"
#include "http/url.h"
#include "jsonschema/schema.h"
#include "oci/repository.h"

#include <string.h>

static void check_reference(struct mp_arena *arena, const char *text) {
    struct mp_reference reference;
    struct mp_error err = {0};
    if (!fuzz_ok(mp_reference_parse(&reference, arena, text, &err), &err))
        return;
    const char *again = mp_reference_text(arena, &reference);
    FUZZ_REQUIRE(!strpbrk(again, " ?#%+\\") && (strchr(text, '+') || mp_text_ends_with(again, text)));
}

static void check_url(struct mp_arena *arena, const char *text) {
    FUZZ_REQUIRE(!mp_url_is_http(text) || !strpbrk(mp_url_display(arena, text), "?#"));
    FUZZ_REQUIRE((mp_url_origin(arena, text) != NULL) == mp_url_same_origin(text, text));
    const char *target = mp_url_resolve(arena, "https://registry.example/v2/acme/blobs/uploads/", text);
    FUZZ_REQUIRE(!target || (mp_url_is_http(target) && !strpbrk(target, " \r\n")));
    FUZZ_REQUIRE(!mp_url_is_loopback(text) || mp_url_origin(arena, text));
    struct mp_challenge challenge;
    bool is_bearer = mp_challenge_read(&challenge, arena, text);
    FUZZ_REQUIRE(!challenge.realm || (is_bearer && strlen(challenge.realm) < strlen(text)));
    FUZZ_REQUIRE(mp_proxy_is_bypassed(text, "*") == (mp_url_origin(arena, text) != NULL));
    FUZZ_REQUIRE(!mp_proxy_is_bypassed("http://a.example", text) || strpbrk(text, "*eE"));
    FUZZ_REQUIRE(!mp_proxy_is_bypassed("http://[2001:db8::1]", text) || strpbrk(text, "*:"));
}

static void check_path(struct mp_arena *arena, const char *text) {
    struct mp_strings path = mp_field_path_parse(arena, text);
    struct mp_strings again = mp_field_path_parse(arena, mp_field_path_format(arena, &path));
    FUZZ_REQUIRE(again.count == path.count);
    for (size_t i = 0; i < path.count; i++)
        FUZZ_REQUIRE(mp_text_equal(again.items[i], path.items[i]));
}

static void check_pattern(const char *expression, const char *text) {
    struct mp_pattern *pattern = mp_pattern_new(expression);
    FUZZ_REQUIRE((pattern == NULL) == (mp_pattern_problem(expression) != NULL));
    bool matches = mp_pattern_matches(pattern, text);
    if (pattern && mp_pattern_is_literal(expression))
        FUZZ_REQUIRE(matches == (strstr(text, expression) != NULL));
    mp_pattern_free(pattern);
}

void fuzz_reference(const char *data, size_t size) {
    (void)size;
    struct mp_arena arena = {0};
    struct mp_strings lines = mp_text_split(&arena, data, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        check_reference(&arena, lines.items[i]);
        check_url(&arena, lines.items[i]);
        check_path(&arena, lines.items[i]);
        check_pattern(lines.items[i], lines.items[(i + 1) % lines.count]);
    }
    mp_arena_free(&arena);
}
