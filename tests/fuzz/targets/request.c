// SPDX-License-Identifier: Apache-2.0
/* Each part named `METHOD TARGET [COOKIE [AUTHORIZATION [ORIGIN]]]` is a request to one embedded registry. */
#include "base/text.h"
#include "fuzz.h"
#include "parts.h"
#include "server/server.h"

#include <string.h>

static const char *word(const struct mp_strings *words, size_t index) {
    return index < words->count ? words->items[index] : NULL;
}

static void send_request(struct mp_server *server, const struct mp_strings *words, const struct mp_entry *part) {
    struct mp_server_request request = {.method = word(words, 0),
                                        .target = word(words, 1),
                                        .cookie = word(words, 2) ? word(words, 2) : "token=; meshery-provider=None",
                                        .authorization = word(words, 3),
                                        .origin = word(words, 4),
                                        .body = part->size ? part->data : NULL,
                                        .body_len = part->size};
    struct mp_server_response response = {0};
    mp_server_handle(server, &request, &response);
    FUZZ_REQUIRE(response.status == 0 || (response.status >= 200 && response.status < 600));
    FUZZ_REQUIRE(!strpbrk(mp_buffer_text(&response.disposition), "\r\n"));
    if (response.body.len && response.content_type && mp_text_starts_with(response.content_type, "application/json"))
        FUZZ_REQUIRE(mp_json_is_valid(response.body.data, response.body.len, NULL));
    mp_server_response_free(&response);
}

/* A name such as `serve v0.8 go token` starts the registry with other than its defaults. */
static struct mp_server *open_server(struct mp_arena *arena, struct mp_entries parts) {
    struct mp_strings options = mp_text_split(arena, parts.items[0].path, ' ');
    struct mp_server_config config = {.profile = mp_profile_find("v1"),
                                      .engine = mp_strings_contain(&options, "go") ? MP_ENGINE_GO : MP_ENGINE_REGO,
                                      .token = mp_strings_contain(&options, "token") ? "secret" : NULL};
    for (size_t i = 0; i < options.count; i++)
        if (mp_profile_find(options.items[i]))
            config.profile = mp_profile_find(options.items[i]);
    struct mp_server *server;
    struct mp_error err = {0};
    FUZZ_REQUIRE(mp_server_open(&server, &config, &err) == 0);
    return server;
}

void fuzz_request(const char *data, size_t size) {
    struct mp_arena arena = {0};
    struct mp_entries parts = fuzz_parts(&arena, data, size);
    struct mp_server *server = parts.count ? open_server(&arena, parts) : NULL;
    for (size_t i = 0; i < parts.count; i++) {
        struct mp_strings words = mp_text_split(&arena, parts.items[i].path, ' ');
        if (words.count >= 2)
            send_request(server, &words, &parts.items[i]);
    }
    mp_server_close(server);
    mp_arena_free(&arena);
}
