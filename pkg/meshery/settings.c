// SPDX-License-Identifier: Apache-2.0
/* Chooses the server's address and the credentials from flags, the environment and mesheryctl's config. */
#include "meshery/settings.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "doc/doc.h"
#include "http/url.h"

#include <string.h>

static const char default_server[] = "http://localhost:9081";
static const char local_provider[] = "None"; /* the one name that old and new servers both know */
static const char remote_provider[] = "Meshery";

/* What a context of mesheryctl's config says. Both are NULL when there is none. */
struct context {
    const char *endpoint;
    const char *token_file;
};

static bool is_set(const char *text) {
    return text && *text;
}

static const char *member_text(const struct mp_node *object, const char *key) {
    return mp_node_text(mp_node_get_nocase(object, key), "");
}

static const char *without_trailing_slashes(struct mp_arena *arena, const char *url) {
    size_t len = strlen(url);
    while (len > 0 && url[len - 1] == '/')
        len--;
    return mp_arena_strndup(arena, url, len);
}

/* What follows the host and port of an http or https URL. */
static const char *path_of(const char *url) {
    const char *host = strstr(url, "://") + strlen("://");
    return host + strcspn(host, "/");
}

static bool same_endpoint(struct mp_arena *arena, const char *url, const char *endpoint) {
    return mp_url_is_http(endpoint) && mp_url_same_origin(url, endpoint) &&
           strcmp(path_of(url), without_trailing_slashes(arena, path_of(endpoint))) == 0;
}

/* The address is not repeated in these messages, since a wrong one may hold a password. */
static int check_address(struct mp_arena *arena, const char *url, struct mp_error *err) {
    if (!mp_url_is_http(url) || !mp_url_origin(arena, url)) {
        mp_error_format(err, MP_ERR_USAGE, "the server's address is not an http or https URL");
        return mp_error_help(err, "write it like %s, in --server, MESHPACK_SERVER or mesheryctl's config",
                             default_server);
    }
    if (memchr(url, '@', (size_t)(path_of(url) - url)) || strpbrk(url, "?#")) {
        mp_error_format(err, MP_ERR_USAGE, "the server's address may hold no user, password or query");
        return mp_error_help(err, "give credentials with --token FILE or MESHPACK_TOKEN");
    }
    return 0;
}

static const char *meshery_folder(struct mp_arena *arena, const struct mp_server_choice *choice) {
    return is_set(choice->home) ? mp_path_join(arena, choice->home, ".meshery") : NULL;
}

/* mesheryctl looks in ~/.meshery. Beside the config is the natural place when that has been moved. */
static const char *find_token_file(struct mp_arena *arena, const struct mp_node *config, const char *name,
                                   const char *config_path, const struct mp_server_choice *choice) {
    const char *location = "auth.json";
    MP_FOR_EACH (token, mp_node_get_nocase(config, "tokens"))
        if (mp_text_equal(member_text(token, "name"), name) && is_set(member_text(token, "location")))
            location = member_text(token, "location");
    location = mp_arena_strdup(arena, location);
    const char *folders[] = {meshery_folder(arena, choice), mp_path_folder(arena, config_path)};
    for (size_t i = 0; i < MP_COUNT(folders); i++)
        if (folders[i] && mp_fs_exists(mp_path_join(arena, folders[i], location)))
            return mp_path_join(arena, folders[i], location);
    return NULL;
}

static int fail_on_context(struct mp_arena *arena, const struct mp_node *contexts, const char *name, const char *path,
                           struct mp_error *err) {
    struct mp_strings names = {0};
    MP_FOR_EACH (context, contexts)
        if (context->key)
            MP_PUSH(arena, &names, context->key);
    mp_error_format(err, MP_ERR_USAGE, "%s has no context \"%s\" with an endpoint", path, name);
    if (names.count == 0)
        return mp_error_help(err, "name the server with --server");
    return mp_error_help(err, "choose one with --context: %s", mp_text_join(arena, &names, ", "));
}

static int pick_context(struct context *out, struct mp_arena *arena, const struct mp_node *config, const char *path,
                        const struct mp_server_choice *choice, struct mp_error *err) {
    const char *name = is_set(choice->context) ? choice->context : member_text(config, "current-context");
    if (!is_set(name))
        return 0;
    const struct mp_node *contexts = mp_node_get_nocase(config, "contexts");
    const struct mp_node *context = mp_node_get_nocase(contexts, name);
    if (!is_set(member_text(context, "endpoint")))
        return fail_on_context(arena, contexts, name, path, err);
    out->endpoint = mp_arena_strdup(arena, member_text(context, "endpoint"));
    out->token_file = find_token_file(arena, config, member_text(context, "token"), path, choice);
    return 0;
}

static int read_context(struct context *out, struct mp_arena *arena, const struct mp_server_choice *choice,
                        struct mp_error *err) {
    const char *folder = meshery_folder(arena, choice);
    const char *path = is_set(choice->config) ? choice->config : NULL;
    if (!path && folder)
        path = mp_path_join(arena, folder, "config.yaml");
    if (!path && is_set(choice->context))
        return mp_error_set(err, MP_ERR_USAGE, "--context needs --config, since HOME is not set");
    if (!path || (!is_set(choice->config) && !is_set(choice->context) && !mp_fs_exists(path)))
        return 0;
    struct mp_doc *doc = NULL;
    if (mp_doc_load(&doc, path, err) < 0) {
        err->kind = err->kind == MP_ERR_SYSTEM ? MP_ERR_SYSTEM : MP_ERR_USAGE;
        return mp_error_wrap(err, "cannot use mesheryctl's config");
    }
    int rc = pick_context(out, arena, mp_doc_root(doc), path, choice, err);
    mp_doc_free(doc);
    return rc;
}

/* A parser's complaint could quote the secret, so none is passed on. */
static int read_token_file(struct mp_server_settings *out, struct mp_arena *arena, const char *path,
                           struct mp_error *err) {
    struct mp_buffer text = {0};
    if (mp_fs_read(&text, path, MP_LIMIT_FILE_BYTES, err) < 0) {
        mp_buffer_free(&text);
        if (!mp_fs_exists(path)) /* a common slip is to give the token itself */
            mp_error_format(err, MP_ERR_USAGE, "the file that --token names does not exist");
        return mp_error_help(err, "--token takes the path of an auth.json; a token itself goes in MESHPACK_TOKEN");
    }
    size_t len = text.len;
    const struct mp_node *auth = mp_json_parse(arena, mp_buffer_finish(&text, arena), len, NULL);
    if (!mp_node_get(auth, "token") && !mp_node_get(auth, "meshery-provider")) {
        mp_error_format(err, MP_ERR_AUTH, "%s is not a Meshery token file", path);
        return mp_error_help(err, "it must be JSON with the keys \"meshery-provider\" and \"token\", as "
                                  "`mesheryctl system login` writes it");
    }
    out->token = member_text(auth, "token");
    out->provider = member_text(auth, "meshery-provider");
    out->credentials = path;
    return 0;
}

static bool fits_in_cookie(const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        if (*byte < ' ' || *byte > '~' || *byte == ';')
            return false;
    return true;
}

static int choose_credentials(struct mp_server_settings *out, struct mp_arena *arena, const struct context *context,
                              const struct mp_server_choice *choice, struct mp_error *err) {
    const char *file = NULL;
    out->token = out->provider = "";
    out->credentials = "no credentials were given";
    if (is_set(choice->token_file)) {
        file = choice->token_file;
    } else if (is_set(choice->token) || is_set(choice->provider)) {
        out->token = is_set(choice->token) ? choice->token : "";
        out->provider = choice->provider;
        out->credentials = "MESHPACK_TOKEN and MESHPACK_PROVIDER";
    } else if (context->endpoint && same_endpoint(arena, out->url, context->endpoint)) {
        file = context->token_file;
    }
    if (file && read_token_file(out, arena, file, err) < 0)
        return -1;
    if (!is_set(out->provider))
        out->provider = is_set(out->token) ? remote_provider : local_provider;
    if (fits_in_cookie(out->token) && fits_in_cookie(out->provider))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "the token or provider from %s cannot be sent as a cookie", out->credentials);
    return mp_error_help(err, "remove any line break, semicolon or non-ASCII character from it");
}

int mp_server_settings_resolve(struct mp_server_settings *out, struct mp_arena *arena,
                               const struct mp_server_choice *choice, struct mp_error *err) {
    struct context context = {0};
    bool config_matters = !is_set(choice->server) || is_set(choice->config) || is_set(choice->context);
    if (read_context(&context, arena, choice, err) < 0 && config_matters)
        return -1;
    const char *url = is_set(choice->server) ? choice->server : context.endpoint;
    out->url = without_trailing_slashes(arena, url ? url : default_server);
    if (check_address(arena, out->url, err) < 0)
        return -1;
    bool context_chosen = is_set(choice->context) || is_set(choice->config);
    if (context_chosen && context.endpoint && !same_endpoint(arena, out->url, context.endpoint))
        out->overruled =
            mp_url_is_http(context.endpoint) ? mp_url_display(arena, context.endpoint) : "no valid address";
    return choose_credentials(out, arena, &context, choice, err);
}
