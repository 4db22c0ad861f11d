// SPDX-License-Identifier: Apache-2.0
/* Waits for a server to start and to finish seeding its models. */
#include "meshery/wait.h"

#include "base/clock.h"
#include "meshery/request.h"

#include <string.h>

enum { POLL_MS = 250, POLLS_PER_SETTLE = 4 };

static const char *const lists[] = {
    MP_REGISTRY_API "/models?page=0&pagesize=1",
    MP_REGISTRY_API "/components?trim=true&page=0&pagesize=1",
    MP_REGISTRY_API "/relationships?page=0&pagesize=1",
};

static int read_totals(size_t *totals, struct mp_client *client, struct mp_error *err) {
    struct mp_arena arena = {0};
    int rc = 0;
    for (size_t i = 0; i < MP_COUNT(lists) && rc == 0; i++) {
        struct mp_node *reply = NULL;
        rc = mp_client_request_json(&reply, NULL, &arena, client, lists[i], (struct mp_http_request){0}, err);
        totals[i] = mp_reply_count(reply, "total_count");
    }
    mp_arena_free(&arena);
    return rc;
}

static int wait_for_answer(size_t *totals, struct mp_client *client, long long deadline, struct mp_error *err) {
    for (bool first = true; read_totals(totals, client, err) < 0; first = false) {
        if (err->kind != MP_ERR_SYSTEM)
            return -1;
        if (mp_clock_now() >= deadline)
            return mp_error_wrap(err, "the server was not ready in time");
        if (first)
            mp_progress_say(client->progress, "Waiting for the server to start");
        mp_clock_sleep(POLL_MS);
    }
    return 0;
}

int mp_client_wait(struct mp_client *client, long long deadline, long settle_ms, struct mp_error *err) {
    size_t last[MP_COUNT(lists)], totals[MP_COUNT(lists)];
    if (wait_for_answer(last, client, deadline, err) < 0)
        return -1;
    long long since = mp_clock_now();
    bool moved = false;
    for (;;) {
        mp_clock_sleep(settle_ms / POLLS_PER_SETTLE + 1);
        long long asked = mp_clock_now();
        if (wait_for_answer(totals, client, deadline, err) < 0)
            return -1;
        if (memcmp(totals, last, sizeof last) == 0) {
            if (asked - since >= settle_ms)
                return 0;
            continue;
        }
        if (asked >= deadline) {
            mp_error_format(err, MP_ERR_SYSTEM, "the server was not ready in time: %s is still loading models",
                            client->settings.url);
            return mp_error_help(err, "give a longer --wait");
        }
        if (!moved)
            mp_progress_say(client->progress, "Waiting for the server to finish loading its models");
        moved = true;
        memcpy(last, totals, sizeof last);
        since = mp_clock_now();
    }
}
