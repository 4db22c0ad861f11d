// SPDX-License-Identifier: Apache-2.0
/* Reads the token that the registry requires from a file or the environment. */
#include "server/token.h"

#include "base/fs.h"
#include "base/text.h"
#include "doc/doc.h"

#include <string.h>

enum { MAX_TOKEN_BYTES = 8192, MAX_FILE_BYTES = 65536 }; /* a longer token would not fit a request's headers */

static int check(const char *token, const char *origin, struct mp_error *err) {
    size_t len = 0;
    while (token[len] > ' ' && token[len] < 0x7f && !strchr("\",;\\", token[len]))
        len++;
    if (len > 0 && len <= MAX_TOKEN_BYTES && !token[len])
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "%s holds no token that a cookie can carry", origin);
    return mp_error_help(err, "use up to 8,192 letters and digits, such as the output of `openssl rand -hex 32`");
}

static const char *token_in(struct mp_arena *arena, const char *text) {
    const char *trimmed = mp_text_trim(arena, text);
    return *trimmed == '{' ? mp_node_string(mp_json_parse(arena, trimmed, strlen(trimmed), NULL), "token") : trimmed;
}

int mp_token_choose(const char **out, struct mp_arena *arena, const char *file, const char *variable,
                    struct mp_error *err) {
    *out = variable && *variable ? variable : NULL;
    if (!file)
        return *out ? check(*out, "MESHPACK_TOKEN", err) : 0;
    struct mp_buffer text = {0};
    int rc = mp_fs_read(&text, file, MAX_FILE_BYTES, err);
    *out = token_in(arena, mp_buffer_text(&text));
    mp_buffer_free(&text);
    /* The error above names the file, and someone who misread the option gave the token itself as that name. */
    if (rc < 0 && !mp_fs_exists(file)) {
        mp_error_format(err, MP_ERR_USAGE, "the file that --token names does not exist");
        return mp_error_help(err, "put the token in a file and name that, or set MESHPACK_TOKEN");
    }
    return rc < 0 ? -1 : check(*out, file, err);
}
