// SPDX-License-Identifier: Apache-2.0
/* Sends requests to one repository of an OCI registry, and signs in when it asks. */
#include "oci/repository.h"

#include "base/base64.h"
#include "base/text.h"
#include "http/url.h"
#include "oci/manifest.h"

#include <string.h>
#include <strings.h>

int mp_repository_open(struct mp_repository *repo, const struct mp_reference *reference, bool to_push,
                       const struct mp_remote_options *options, struct mp_error *err) {
    *repo = (struct mp_repository){.options = options, .host = reference->host};
    struct mp_arena *arena = &repo->arena;
    bool on_hub = mp_host_is_docker_hub(reference->host);
    const char *repository = mp_arena_printf(
        arena, "%s%s", on_hub && !strchr(reference->repository, '/') ? "library/" : "", reference->repository);
    repo->base = mp_arena_printf(arena, "%s://%s/v2/%s/", options->plain_http ? "http" : "https",
                                 on_hub ? "registry-1.docker.io" : reference->host, repository);
    repo->scope = mp_arena_printf(arena, "repository:%s:%s", repository, to_push ? "pull,push" : "pull");
    if (options->username)
        repo->credentials = (struct mp_credentials){
            .username = options->username, .password = options->password, .origin = "--username"};
    return mp_http_open(&repo->http, &options->http, err);
}

void mp_repository_close(struct mp_repository *repo) {
    mp_http_reply_free(&repo->reply);
    mp_http_free(repo->http);
    mp_arena_free(&repo->arena);
}

/* Reads a token or a quoted string, and gives what follows it. */
static const char *read_value(struct mp_buffer *out, const char *text) {
    if (*text != '"') {
        size_t len = strcspn(text, ", ");
        mp_buffer_add(out, text, len);
        return text + len;
    }
    for (text++; *text && *text != '"'; text++) {
        if (*text == '\\' && text[1])
            text++;
        mp_buffer_putc(out, *text);
    }
    return *text ? text + 1 : text;
}

/* A header may hold several challenges. Each starts with its scheme, a word that no = follows. */
bool mp_challenge_read(struct mp_challenge *out, struct mp_arena *arena, const char *header) {
    *out = (struct mp_challenge){0};
    bool in_bearer = false;
    while (*header) {
        const char *word = header + strspn(header, ", \t");
        size_t len = strcspn(word, "=, \t");
        const char *name = mp_arena_strndup(arena, word, len);
        header = word + len + strspn(word + len, " \t");
        if (*header != '=') {
            if (in_bearer)
                break;
            in_bearer = mp_text_equal_nocase(name, "Bearer");
            continue;
        }
        struct mp_buffer buffer = {0};
        header = read_value(&buffer, header + 1 + strspn(header + 1, " \t"));
        const char *value = mp_buffer_finish(&buffer, arena);
        if (in_bearer && mp_text_equal_nocase(name, "realm"))
            out->realm = value;
        else if (in_bearer && mp_text_equal_nocase(name, "service"))
            out->service = value;
        else if (in_bearer && mp_text_equal_nocase(name, "scope"))
            out->scope = value;
    }
    return in_bearer;
}

static bool find_challenge(struct mp_challenge *out, struct mp_repository *repo) {
    for (size_t i = 0; i < repo->reply.headers.count; i++) {
        const struct mp_http_header *header = &repo->reply.headers.items[i];
        if (mp_text_equal_nocase(header->name, "WWW-Authenticate") &&
            mp_challenge_read(out, &repo->arena, header->value))
            return true;
    }
    return false;
}

static const char *basic_authorization(struct mp_repository *repo) {
    const struct mp_credentials *credentials = &repo->credentials;
    if (!credentials->username)
        return NULL;
    const char *pair = mp_arena_printf(&repo->arena, "%s:%s", credentials->username,
                                       credentials->password ? credentials->password : "");
    struct mp_buffer value = {0};
    mp_buffer_puts(&value, "Basic ");
    mp_base64_encode(&value, pair, strlen(pair));
    return mp_buffer_finish(&value, &repo->arena);
}

static void add_parameter(struct mp_buffer *query, const char *name, const char *value) {
    if (!value)
        return;
    mp_buffer_printf(query, "%s%s=", query->len ? "&" : "", name);
    mp_text_add_url(query, value, "");
}

/*
 * The registry says which scope it wants. Before a push that is only ":pull", so ours is taken if it is the same with
 * more actions: some registries answer too weak a token with 403, and not with a new challenge.
 */
static const char *scope_for(const struct mp_repository *repo, const struct mp_challenge *challenge) {
    return challenge->scope && !mp_text_starts_with(repo->scope, challenge->scope) ? challenge->scope : repo->scope;
}

/* An identity token is traded by OAuth 2; a password, or nothing, by a plain GET. */
static struct mp_http_request token_request(struct mp_repository *repo, const struct mp_challenge *challenge) {
    const char *realm = challenge->realm, *scope = scope_for(repo, challenge);
    struct mp_http_request request = {.url = realm, .reply_limit = MP_LIMIT_MANIFEST_BYTES, .repeatable = true};
    struct mp_buffer query = {0};
    add_parameter(&query, "service", challenge->service);
    if (repo->credentials.identity_token) {
        add_parameter(&query, "scope", scope);
        add_parameter(&query, "grant_type", "refresh_token");
        add_parameter(&query, "client_id", "meshpack");
        add_parameter(&query, "refresh_token", repo->credentials.identity_token);
        request.method = "POST";
        request.headers[0] = (struct mp_http_header){"Content-Type", "application/x-www-form-urlencoded"};
        request.body.size = query.len;
        request.body.data = mp_buffer_finish(&query, &repo->arena);
        return request;
    }
    struct mp_strings scopes = mp_text_split(&repo->arena, scope, ' ');
    for (size_t i = 0; i < scopes.count; i++)
        add_parameter(&query, "scope", scopes.items[i]);
    request.url = mp_arena_printf(&repo->arena, "%s%c%s", realm, strchr(realm, '?') ? '&' : '?',
                                  mp_buffer_finish(&query, &repo->arena));
    request.headers[0] = (struct mp_http_header){"Authorization", basic_authorization(repo)};
    request.follow_redirects = true;
    return request;
}

static int fetch_token(struct mp_repository *repo, const struct mp_challenge *challenge, struct mp_error *err) {
    const char *realm = challenge->realm;
    if (!realm || !mp_url_origin(&repo->arena, realm))
        return mp_error_set(err, MP_ERR_SYSTEM, "the registry asks for a token, and names no address to get one from");
    if (!repo->options->plain_http && strncasecmp(realm, "https:", 6) != 0)
        return mp_error_set(err, MP_ERR_SYSTEM, "the registry's token service, %s, is not encrypted",
                            mp_url_display(&repo->arena, realm));
    struct mp_http_request request = token_request(repo, challenge);
    mp_http_reply_free(&repo->reply);
    if (mp_http_send(&repo->reply, repo->http, &request, err) < 0)
        return -1;
    if (repo->reply.status != 200)
        return mp_repository_refusal(repo, err);
    cJSON *json = cJSON_Parse(mp_buffer_text(&repo->reply.body));
    const char *token = mp_metadata_string(json, "token");
    if (!token || !*token)
        token = mp_metadata_string(json, "access_token");
    repo->authorization = token ? mp_arena_printf(&repo->arena, "Bearer %s", token) : NULL;
    cJSON_Delete(json);
    return repo->authorization ? 0 : mp_error_set(err, MP_ERR_SYSTEM, "the registry's token service gave no token");
}

static int sign_in(struct mp_repository *repo, struct mp_error *err) {
    struct mp_credentials *credentials = &repo->credentials;
    if (!credentials->origin && mp_credentials_find(credentials, &repo->arena, repo->host, err) < 0)
        return -1;
    struct mp_challenge challenge;
    bool bearer = find_challenge(&challenge, repo);
    if (bearer && !credentials->registry_token)
        return fetch_token(repo, &challenge, err);
    if (bearer)
        repo->authorization = mp_arena_printf(&repo->arena, "Bearer %s", credentials->registry_token);
    else
        repo->authorization = basic_authorization(repo);
    return repo->authorization ? 0 : mp_repository_refusal(repo, err);
}

static int send_once(struct mp_repository *repo, struct mp_http_request *request, struct mp_error *err) {
    const char *authorization = mp_url_same_origin(request->url, repo->base) ? repo->authorization : NULL;
    request->headers[MP_HTTP_MAX_HEADERS - 1] = (struct mp_http_header){"Authorization", authorization};
    mp_http_reply_free(&repo->reply);
    if (mp_http_send(&repo->reply, repo->http, request, err) == 0)
        return 0;
    if (!repo->options->plain_http && strstr(err->help, "speaks TLS"))
        mp_error_format_help(err, "if this registry has no TLS, add --plain-http");
    return -1;
}

int mp_repository_send(struct mp_repository *repo, struct mp_http_request request, struct mp_error *err) {
    request.repeatable = true; /* blobs are addressed by digest, so a repeat at worst leaves an unused upload */
    request.follow_redirects = true;
    if (send_once(repo, &request, err) < 0)
        return -1;
    /* Only the registry itself may say where credentials go. A token that has expired is renewed here too. */
    if (repo->reply.status != 401 || !mp_url_same_origin(repo->reply.url, repo->base))
        return 0;
    if (sign_in(repo, err) < 0)
        return -1;
    return send_once(repo, &request, err);
}

int mp_repository_refusal(struct mp_repository *repo, struct mp_error *err) {
    const struct mp_http_reply *reply = &repo->reply;
    cJSON *json = reply->body.len <= MP_LIMIT_MANIFEST_BYTES ? cJSON_Parse(mp_buffer_text(&reply->body)) : NULL;
    const cJSON *first = cJSON_GetArrayItem(cJSON_GetObjectItem(json, "errors"), 0);
    const char *code = mp_metadata_string(first, "code");
    const char *message = mp_metadata_string(first, "message");
    struct mp_buffer said = {0};
    if (code)
        mp_buffer_printf(&said, " %.60s", code);
    if (message)
        mp_buffer_printf(&said, " (%.300s)", message);
    cJSON_Delete(json);
    bool denied = reply->status == 401 || reply->status == 403;
    const char *who =
        mp_url_same_origin(reply->url, repo->base) ? "the registry" : mp_url_origin(&repo->arena, reply->url);
    mp_error_format(err, denied ? MP_ERR_AUTH : MP_ERR_SYSTEM, "%s replied %ld%s", who, reply->status,
                    mp_buffer_finish(&said, &repo->arena));
    if (denied && repo->credentials.origin)
        return mp_error_help(err, "check that the credentials from %s are right and grant %s", repo->credentials.origin,
                             repo->scope);
    if (denied)
        return mp_error_help(err, "run `docker login %s`, or pass --username with --password-stdin", repo->host);
    if (reply->status == 412)
        return mp_error_help(err,
                             "a policy of the registry holds the image back, such as until it is signed or scanned");
    if (reply->status == 400 && repo->options->plain_http && strstr(mp_buffer_text(&reply->body), "HTTPS"))
        return mp_error_help(err, "this registry speaks TLS: leave out --plain-http");
    return mp_error_help(err, "check that %s is an OCI registry and is healthy, then try again", repo->host);
}
