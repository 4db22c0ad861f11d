// SPDX-License-Identifier: Apache-2.0
/* The route that registers an uploaded file. */
#include "base/base64.h"
#include "base/text.h"
#include "server/insert.h"
#include "server/routes.h"

#include <string.h>

/* Go reads bytes from base64, or from an array of their values. */
static bool decode_file(struct mp_buffer *out, const struct mp_node *file) {
    if (mp_node_is(file, MP_STRING))
        return mp_base64_decode(out, file->text, file->len);
    MP_FOR_EACH (item, file) {
        long long byte = item->type == MP_NUMBER ? mp_node_integer(item, -1) : -1;
        if (byte < 0 || byte > UINT8_MAX)
            return false;
        mp_buffer_putc(out, (char)byte);
    }
    return mp_node_is(file, MP_ARRAY);
}

static void reply(struct mp_call *call, struct mp_register_result *result) {
    if (!result->model && result->failures.count == 0 && !call->profile->silent_when_empty)
        mp_register_result_fail(result, MP_KIND_UNKNOWN, ".", "meshkit-11303", "the upload holds nothing to register");
    mp_call_reply_untyped(call, mp_register_result_body(result));
}

static void register_file(struct mp_call *call, const char *name, const struct mp_buffer *file) {
    struct mp_register_result result = {.arena = &call->arena};
    struct mp_received_upload upload = {0};
    mp_received_upload_read(&upload, &result, call->profile, name, mp_buffer_text(file), file->len);
    if (upload.past_limit) {
        mp_call_fail(call, 413, "the upload is past the limit of %s", upload.past_limit);
        return;
    }
    mp_store_begin(call->store, MP_STORE_WRITE);
    bool survived = mp_insert_upload(call, &upload, &result);
    if (mp_call_commit(call) && survived)
        reply(call, &result);
}

void mp_route_register(struct mp_call *call) {
    static const char *const unserved[] = {"urlImport", "url", "csv", NULL};
    const struct mp_node *request = mp_call_json_body(call);
    if (!request)
        return;
    const char *type = mp_node_text(mp_node_get_nocase(request, "uploadType"), "");
    const struct mp_node *body = mp_node_get_nocase(request, "importBody");
    const char *name = mp_node_text(mp_node_get_nocase(body, "file_name"), "");
    bool is_file = mp_text_equal(type, "file");
    struct mp_buffer file = {0};
    if (mp_text_in(type, unserved))
        mp_call_fail(call, 501, "the embedded registry downloads and generates nothing; use the uploadType \"file\"");
    else if (is_file && !decode_file(&file, mp_node_get_nocase(body, "model_file")))
        mp_call_fail(call, 400, "importBody.model_file is missing, or is invalid base64");
    else if (is_file && strchr(name, '/'))
        mp_call_fail(call, 500, "importBody.file_name holds a slash, so it cannot name a temporary file");
    else if (is_file && mp_node_is_true(mp_node_get_nocase(request, "register")))
        register_file(call, *name ? name : "upload", &file);
    else
        reply(call, &(struct mp_register_result){.arena = &call->arena});
    mp_buffer_free(&file);
}
