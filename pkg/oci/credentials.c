// SPDX-License-Identifier: Apache-2.0
/* Finds a registry's credentials where Docker keeps them: in a variable, in config.json, or with a credential helper.
 */
#include "oci/credentials.h"

#include "base/base64.h"
#include "base/fs.h"
#include "base/process.h"
#include "base/text.h"
#include "oci/manifest.h"
#include "oci/reference.h"

#include <stdlib.h>
#include <string.h>

#define CONFIG_VARIABLE "DOCKER_AUTH_CONFIG"
#define DOCKER_HUB_KEY "https://index.docker.io/v1/"

enum {
    HELPER_WAIT_MS = 120000, /* time to unlock a keychain */
    MAX_ANSWER_BYTES = 1 << 20,
};

static const char *copy_string(struct mp_arena *arena, const cJSON *object, const char *key) {
    const char *text = mp_metadata_string(object, key);
    return text && *text ? mp_arena_strdup(arena, text) : NULL;
}

/* The helper's output is never shown, since it may hold the secret. */
static int ask_helper(struct mp_credentials *out, struct mp_arena *arena, const char *name, const char *server,
                      struct mp_error *err) {
    const char *program = mp_arena_printf(arena, "docker-credential-%s", name);
    if (strchr(name, '/'))
        return mp_error_set(err, MP_ERR_AUTH, "%s is not the name of a credential helper", name);
    struct mp_process_options options = {.argv = (const char *const[]){program, "get", NULL},
                                         .input = server,
                                         .input_len = strlen(server),
                                         .output_limit = MAX_ANSWER_BYTES,
                                         .timeout_ms = HELPER_WAIT_MS,
                                         .inherit_stderr = true};
    struct mp_process helper;
    struct mp_error ignored;
    bool succeeded = mp_process_run(&helper, &options, &ignored) == 0;
    int start_errno = helper.start_errno;
    const char *answer = mp_arena_strdup(arena, mp_buffer_text(&helper.out));
    mp_process_free(&helper);
    if (start_errno)
        return mp_error_set(err, MP_ERR_AUTH, "cannot run the credential helper %s: %s", program,
                            strerror(start_errno));
    if (!succeeded && strstr(answer, "credentials not found"))
        return 0;

    cJSON *json = succeeded ? cJSON_Parse(answer) : NULL;
    if (!json)
        return mp_error_set(err, MP_ERR_AUTH, "the credential helper %s failed", program);
    const char *username = copy_string(arena, json, "Username");
    const char *secret = copy_string(arena, json, "Secret");
    cJSON_Delete(json);
    if (secret && mp_text_equal(username, "<token>"))
        *out = (struct mp_credentials){.identity_token = secret, .origin = program};
    else if (secret && username)
        *out = (struct mp_credentials){.username = username, .password = secret, .origin = program};
    return 0;
}

/* A key is a host, or an old-style URL of it. */
static const cJSON *find_host(struct mp_arena *arena, const cJSON *table, const char *host) {
    const cJSON *exact = cJSON_GetObjectItemCaseSensitive(table, host);
    for (const cJSON *item = cJSON_IsObject(table) ? table->child : NULL; item && !exact; item = item->next) {
        const char *separator = strstr(item->string, "://");
        const char *start = separator ? separator + 3 : item->string;
        const char *key = mp_arena_strndup(arena, start, strcspn(start, "/"));
        if (mp_text_equal_nocase(key, host) || (mp_host_is_docker_hub(key) && mp_host_is_docker_hub(host)))
            return item;
    }
    return exact;
}

static int read_entry(struct mp_credentials *out, struct mp_arena *arena, const cJSON *entry, const char *path,
                      struct mp_error *err) {
    *out = (struct mp_credentials){.username = copy_string(arena, entry, "username"),
                                   .password = copy_string(arena, entry, "password"),
                                   .identity_token = copy_string(arena, entry, "identitytoken"),
                                   .registry_token = copy_string(arena, entry, "registrytoken")};
    const char *encoded = copy_string(arena, entry, "auth");
    if (encoded) {
        struct mp_buffer decoded = {0};
        bool valid = mp_base64_decode(&decoded, encoded, strlen(encoded));
        char *pair = mp_buffer_finish(&decoded, arena);
        char *colon = strchr(pair, ':');
        if (!valid || !colon)
            return mp_error_set(err, MP_ERR_AUTH, "the `auth` of %s is not USER:PASSWORD in base64", entry->string);
        *colon = '\0';
        out->username = pair;
        out->password = colon + 1;
    }
    if (out->username || out->identity_token || out->registry_token)
        out->origin = path;
    return 0;
}

static int read_config(struct mp_credentials *out, struct mp_arena *arena, const cJSON *config, const char *path,
                       const char *host, struct mp_error *err) {
    const char *helper = cJSON_GetStringValue(find_host(arena, cJSON_GetObjectItem(config, "credHelpers"), host));
    if (!helper)
        helper = mp_metadata_string(config, "credsStore");
    if (helper && *helper &&
        ask_helper(out, arena, helper, mp_host_is_docker_hub(host) ? DOCKER_HUB_KEY : host, err) < 0)
        return -1;
    const cJSON *entry = find_host(arena, cJSON_GetObjectItem(config, "auths"), host);
    if (out->origin || !entry)
        return 0;
    return read_entry(out, arena, entry, path, err);
}

static int find_in_text(struct mp_credentials *out, struct mp_arena *arena, const char *text, size_t len,
                        const char *origin, const char *host, struct mp_error *err) {
    cJSON *config = NULL;
    int rc = len ? mp_metadata_parse(&config, text, len, "its content", err) : 0;
    if (rc == 0)
        rc = read_config(out, arena, config, origin, host, err);
    cJSON_Delete(config);
    return rc;
}

static int fail_in(const char *origin, struct mp_error *err) {
    err->kind = MP_ERR_AUTH;
    mp_error_format_context(err, "%s", origin);
    return mp_error_help(err, "mend that, or pass --username with --password-stdin");
}

int mp_credentials_find(struct mp_credentials *out, struct mp_arena *arena, const char *host, struct mp_error *err) {
    *out = (struct mp_credentials){0};
    const char *given = getenv(CONFIG_VARIABLE);
    if (given && find_in_text(out, arena, given, strlen(given), CONFIG_VARIABLE, host, err) < 0)
        return fail_in(CONFIG_VARIABLE, err);
    if (out->origin)
        return 0;
    const char *folder = getenv("DOCKER_CONFIG");
    const char *home = getenv("HOME");
    const char *path = NULL;
    if (folder && *folder)
        path = mp_path_join(arena, folder, "config.json");
    else if (home && *home)
        path = mp_path_join(arena, home, ".docker/config.json");
    if (!path || !mp_fs_exists(path))
        return 0;
    struct mp_buffer text = {0};
    int rc = mp_fs_read(&text, path, MP_LIMIT_MANIFEST_BYTES, err);
    if (rc == 0)
        rc = find_in_text(out, arena, text.data, text.len, path, host, err);
    mp_buffer_free(&text);
    return rc < 0 ? fail_in(path, err) : 0;
}
