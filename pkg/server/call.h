// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/map.h"
#include "doc/node.h"
#include "server/server.h"
#include "server/store.h"

/* One request while it is answered: what the routes of this package share. */
struct mp_call {
    struct mp_arena arena; /* freed when the response is complete */
    struct mp_store *store;
    const struct mp_profile *profile;
    enum mp_engine engine;
    const char *token;
    const struct mp_server_request *request;
    struct mp_server_response *response;
    struct mp_strings segments; /* of the path, decoded */
    struct mp_map parameters;   /* decoded; the first value of each name */
    struct mp_map variables;    /* the segments that the route names, such as "model" for {model} */
};

/* Fills `segments` and `parameters`. False if the target is malformed. */
bool mp_call_parse_target(struct mp_call *call);
/* Both give "" for one that is absent. */
const char *mp_call_parameter(const struct mp_call *call, const char *name);
const char *mp_call_variable(const struct mp_call *call, const char *name);
/* A parameter that newer servers also read in camel case. */
const char *mp_call_parameter_either(const struct mp_call *call, const char *snake, const char *camel);
bool mp_call_flag(const struct mp_call *call, const char *name);
/* The body as a JSON object; else NULL, with the response set. */
struct mp_node *mp_call_json_body(struct mp_call *call);

/* A UUID as it is stored; else NULL, with the response set. `what` is such as "model". */
const char *mp_call_stored_id(struct mp_call *call, const char *what, const char *text);

void mp_call_reply(struct mp_call *call, const struct mp_node *body);
/* JSON from a handler that sets no Content-Type, for which Go guesses plain text. */
void mp_call_reply_untyped(struct mp_call *call, const struct mp_node *body);
void mp_call_reply_text(struct mp_call *call, const char *content_type, const char *text, size_t len);
/* Answers with an error: JSON or plain text, by the profile. */
MP_PRINTF(3, 4) void mp_call_fail(struct mp_call *call, unsigned status, const char *format, ...);
/* Ends the store's transaction. False if it failed, with the response set. */
bool mp_call_commit(struct mp_call *call);
