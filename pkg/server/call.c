// SPDX-License-Identifier: Apache-2.0
/* Reads a request's path, query and body, and writes its response. */
#include "server/call.h"

#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* NULL for a broken escape, and for a NUL, which would cut the text short. */
static const char *decode(struct mp_arena *arena, const char *text, size_t len, bool plus_is_space) {
    char *decoded = mp_arena_alloc(arena, len + 1, 1), *out = decoded;
    for (size_t i = 0; i < len; i++) {
        if (text[i] != '%') {
            *out++ = plus_is_space && text[i] == '+' ? ' ' : text[i];
            continue;
        }
        if (i + 2 >= len || !isxdigit((unsigned char)text[i + 1]) || !isxdigit((unsigned char)text[i + 2]))
            return NULL;
        long byte = strtol((char[]){text[i + 1], text[i + 2], '\0'}, NULL, 16);
        if (byte == 0)
            return NULL;
        *out++ = (char)byte;
        i += 2;
    }
    return decoded;
}

bool mp_call_parse_target(struct mp_call *call) {
    const char *at = call->request->target;
    if (*at != '/')
        return false;
    while (*at == '/') {
        at++;
        size_t len = strcspn(at, "/?");
        const char *segment = decode(&call->arena, at, len, false);
        if (!segment)
            return false;
        MP_PUSH(&call->arena, &call->segments, segment);
        at += len;
    }
    if (*at != '?')
        return true;

    struct mp_strings pairs = mp_text_split(&call->arena, at + 1, '&');
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.items[i];
        size_t name_len = strcspn(pair, "=");
        const char *rest = pair[name_len] ? pair + name_len + 1 : "";
        const char *name = decode(&call->arena, pair, name_len, true);
        const char *value = decode(&call->arena, rest, strlen(rest), true);
        if (!name || !value)
            return false;
        if (!mp_map_get(&call->parameters, name))
            mp_map_put(&call->arena, &call->parameters, name, value);
    }
    return true;
}

static const char *text_or_empty(const char *text) {
    return text ? text : "";
}

const char *mp_call_parameter(const struct mp_call *call, const char *name) {
    return text_or_empty(mp_map_get(&call->parameters, name));
}

const char *mp_call_variable(const struct mp_call *call, const char *name) {
    return text_or_empty(mp_map_get(&call->variables, name));
}

const char *mp_call_parameter_either(const struct mp_call *call, const char *snake, const char *camel) {
    const char *value = call->profile->camel_case ? mp_call_parameter(call, camel) : "";
    return *value ? value : mp_call_parameter(call, snake);
}

bool mp_call_flag(const struct mp_call *call, const char *name) {
    return mp_text_equal(mp_call_parameter(call, name), "true");
}

struct mp_node *mp_call_json_body(struct mp_call *call) {
    struct mp_syntax_error error = {0};
    struct mp_node *body =
        mp_json_parse(&call->arena, text_or_empty(call->request->body), call->request->body_len, &error);
    if (mp_node_is(body, MP_OBJECT))
        return body;
    if (body)
        mp_call_fail(call, 400, "the request body is %s, not a JSON object", mp_type_name(body->type));
    else
        mp_call_fail(call, 400, "the request body is not JSON: %s at byte %zu", error.message, error.offset);
    return NULL;
}

const char *mp_call_stored_id(struct mp_call *call, const char *what, const char *text) {
    if (!mp_uuid_is_valid(text)) {
        mp_call_fail(call, 400, "the %s id \"%s\" is not a UUID", what, text);
        return NULL;
    }
    return mp_text_lower(&call->arena, text);
}

void mp_call_reply_text(struct mp_call *call, const char *content_type, const char *text, size_t len) {
    mp_server_response_free(call->response);
    call->response->status = 200;
    call->response->content_type = content_type;
    mp_buffer_add(&call->response->body, text, len);
}

void mp_call_reply(struct mp_call *call, const struct mp_node *body) {
    mp_call_reply_text(call, "application/json", "", 0);
    mp_json_write(&call->response->body, body, 0);
    mp_buffer_putc(&call->response->body, '\n');
}

void mp_call_reply_untyped(struct mp_call *call, const struct mp_node *body) {
    mp_call_reply(call, body);
    call->response->content_type = "text/plain; charset=utf-8";
}

void mp_call_fail(struct mp_call *call, unsigned status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = mp_arena_vprintf(&call->arena, format, args);
    va_end(args);
    if (call->profile->json_errors) {
        struct mp_node *body = mp_node_new(&call->arena, MP_OBJECT);
        mp_node_set_string(&call->arena, body, "error", message);
        mp_call_reply(call, body);
    } else {
        mp_call_reply_text(call, "text/plain; charset=utf-8", message, strlen(message));
        mp_buffer_putc(&call->response->body, '\n');
    }
    call->response->status = status;
}

bool mp_call_commit(struct mp_call *call) {
    struct mp_error err = {0};
    if (mp_store_end(call->store, &err) == 0)
        return true;
    mp_call_fail(call, 500, "%s", err.message);
    return false;
}
