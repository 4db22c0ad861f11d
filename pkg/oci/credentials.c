// SPDX-License-Identifier: Apache-2.0
#include "oci/credentials.h"

#include "base/base64.h"
#include "base/fs.h"
#include "base/text.h"
#include "oci/manifest.h"
#include "oci/reference.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define DOCKER_HUB_KEY "https://index.docker.io/v1/"

enum {
    HELPER_WAIT_MS = 120000, /* time to unlock a keychain */
    MAX_ANSWER_BYTES = 1 << 20,
    MAX_HOST_BYTES = 512, /* fits a pipe's buffer, so that writing it never blocks */
};

static const char *copy_string(struct mp_arena *arena, const cJSON *object, const char *key) {
    const char *text = mp_metadata_string(object, key);
    return text && *text ? mp_arena_strdup(arena, text) : NULL;
}

/* Gives the pipe that the program's output comes through, or -1 with errno set. */
static int start_helper(pid_t *pid, const char *program, const char *input) {
    int in[2] = {-1, -1};
    int out[2] = {-1, -1};
    int failure = 0;
    if (pipe2(in, O_CLOEXEC) < 0 || pipe2(out, O_CLOEXEC) < 0 ||
        write(in[1], input, strnlen(input, MAX_HOST_BYTES)) < 0)
        failure = errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    if (!failure)
        failure = posix_spawnp(pid, program, &actions, NULL, (char *[]){(char *)program, (char *)"get", NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    int unused[] = {in[0], in[1], out[1], failure ? out[0] : -1};
    for (size_t i = 0; i < MP_COUNT(unused); i++)
        if (unused[i] >= 0)
            close(unused[i]);
    errno = failure;
    return failure ? -1 : out[0];
}

static bool read_answer(struct mp_buffer *answer, int fd) {
    char piece[4096];
    ssize_t got = -1;
    while (answer->len <= MAX_ANSWER_BYTES &&
           poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, HELPER_WAIT_MS) > 0 &&
           (got = read(fd, piece, sizeof piece)) > 0)
        mp_buffer_add(answer, piece, (size_t)got);
    return got == 0;
}

static int run_helper(struct mp_buffer *answer, bool *succeeded, const char *program, const char *server,
                      struct mp_error *err) {
    pid_t pid = 0;
    int fd = start_helper(&pid, program, server);
    if (fd < 0)
        return mp_error_set(err, MP_ERR_AUTH, "cannot run the credential helper %s: %s", program, strerror(errno));
    if (!read_answer(answer, fd))
        kill(pid, SIGKILL);
    close(fd);
    int status = -1;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    *succeeded = status == 0;
    return 0;
}

/* The answer is never shown: it may hold the secret. */
static int take_answer(struct mp_credentials *out, struct mp_arena *arena, const struct mp_buffer *answer,
                       bool succeeded, const char *program, struct mp_error *err) {
    if (!succeeded && strstr(mp_buffer_text(answer), "credentials not found"))
        return 0;
    cJSON *json = succeeded ? cJSON_Parse(mp_buffer_text(answer)) : NULL;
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

static int ask_helper(struct mp_credentials *out, struct mp_arena *arena, const char *name, const char *server,
                      struct mp_error *err) {
    const char *program = mp_arena_printf(arena, "docker-credential-%s", name);
    if (strchr(name, '/'))
        return mp_error_set(err, MP_ERR_AUTH, "%s is not the name of a credential helper", name);
    struct mp_buffer answer = {0};
    bool succeeded = false;
    int rc = run_helper(&answer, &succeeded, program, server, err);
    if (rc == 0)
        rc = take_answer(out, arena, &answer, succeeded, program, err);
    mp_buffer_free(&answer);
    return rc;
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
    return out->origin || !entry ? 0 : read_entry(out, arena, entry, path, err);
}

static const char *config_path(struct mp_arena *arena) {
    const char *folder = getenv("DOCKER_CONFIG");
    const char *home = getenv("HOME");
    if (folder && *folder)
        return mp_path_join(arena, folder, "config.json");
    return home && *home ? mp_path_join(arena, home, ".docker/config.json") : NULL;
}

int mp_credentials_find(struct mp_credentials *out, struct mp_arena *arena, const char *host, struct mp_error *err) {
    *out = (struct mp_credentials){0};
    const char *path = config_path(arena);
    if (!path || !mp_fs_exists(path))
        return 0;
    struct mp_buffer text = {0};
    cJSON *config = NULL;
    int rc = mp_fs_read(&text, path, MP_LIMIT_MANIFEST_BYTES, err);
    if (rc == 0 && text.len)
        rc = mp_metadata_parse(&config, text.data, text.len, "the file", err);
    if (rc == 0)
        rc = read_config(out, arena, config, path, host, err);
    cJSON_Delete(config);
    mp_buffer_free(&text);
    if (rc == 0)
        return 0;
    err->kind = MP_ERR_AUTH;
    mp_error_format_context(err, "%s", path);
    return mp_error_help(err, "mend that, or pass --username with --password-stdin");
}
