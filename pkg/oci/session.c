// SPDX-License-Identifier: Apache-2.0
#include "oci/session.h"

#include "base/base64.h"
#include "base/text.h"
#include "http/url.h"
#include "oci/manifest.h"

#include <string.h>
#include <strings.h>

int mp_session_open(struct mp_session *session, const struct mp_reference *reference, bool to_push,
                    const struct mp_remote_options *options, struct mp_error *err) {
    *session = (struct mp_session){.options = options, .host = reference->host};
    struct mp_arena *arena = &session->arena;
    bool on_hub = mp_host_is_docker_hub(reference->host);
    const char *repository = mp_arena_printf(
        arena, "%s%s", on_hub && !strchr(reference->repository, '/') ? "library/" : "", reference->repository);
    session->base = mp_arena_printf(arena, "%s://%s/v2/%s/", options->plain_http ? "http" : "https",
                                    on_hub ? "registry-1.docker.io" : reference->host, repository);
    session->scope = mp_arena_printf(arena, "repository:%s:%s", repository, to_push ? "pull,push" : "pull");
    if (options->username)
        session->credentials = (struct mp_credentials){
            .username = options->username, .password = options->password, .origin = "--username"};
    return mp_http_open(&session->http, &options->http, err);
}

void mp_session_close(struct mp_session *session) {
    mp_http_reply_free(&session->reply);
    mp_http_free(session->http);
    mp_arena_free(&session->arena);
}

/* Reads a token or a quoted string, and gives what follows it. */
static const char *read_value(struct mp_buffer *out, const char *text) {
    if (*text != '"') {
        size_t len = strcspn(text, ", ");
        mp_buffer_add(out, text, len);
        return text + len;
    }
    for (text++; *text && *text != '"'; text++) {
        text += *text == '\\' && text[1];
        mp_buffer_putc(out, *text);
    }
    return text + (*text == '"');
}

const char *mp_challenge_parameter(struct mp_arena *arena, const char *challenge, const char *name) {
    while (*challenge) {
        const char *key = challenge + strspn(challenge, ", ");
        size_t len = strcspn(key, "=, ");
        challenge = key + len;
        if (*challenge != '=')
            continue;
        struct mp_buffer value = {0};
        challenge = read_value(&value, challenge + 1);
        if (len == strlen(name) && strncasecmp(key, name, len) == 0)
            return mp_buffer_finish(&value, arena);
        mp_buffer_free(&value);
    }
    return NULL;
}

static const char *find_challenge(struct mp_session *session, const char *scheme) {
    for (size_t i = 0; i < session->reply.headers.count; i++) {
        const struct mp_http_header *header = &session->reply.headers.items[i];
        if (mp_text_equal_nocase(header->name, "WWW-Authenticate") &&
            strncasecmp(header->value, scheme, strlen(scheme)) == 0)
            return mp_arena_strdup(&session->arena, header->value);
    }
    return NULL;
}

static const char *basic_authorization(struct mp_session *session) {
    const struct mp_credentials *credentials = &session->credentials;
    if (!credentials->username)
        return NULL;
    const char *pair = mp_arena_printf(&session->arena, "%s:%s", credentials->username,
                                       credentials->password ? credentials->password : "");
    struct mp_buffer value = {0};
    mp_buffer_puts(&value, "Basic ");
    mp_base64_encode(&value, pair, strlen(pair));
    return mp_buffer_finish(&value, &session->arena);
}

static void add_parameter(struct mp_buffer *query, const char *name, const char *value) {
    if (!value)
        return;
    mp_buffer_printf(query, "%s%s=", query->len ? "&" : "", name);
    mp_text_add_url(query, value, "");
}

/* An identity token is traded by OAuth 2; a password, or nothing, by a plain GET. */
static struct mp_http_request token_request(struct mp_session *session, const char *realm, const char *challenge) {
    struct mp_http_request request = {.url = realm, .reply_limit = MP_LIMIT_MANIFEST_BYTES, .repeatable = true};
    struct mp_buffer query = {0};
    add_parameter(&query, "service", mp_challenge_parameter(&session->arena, challenge, "service"));
    add_parameter(&query, "scope", session->scope);
    if (session->credentials.identity_token) {
        add_parameter(&query, "grant_type", "refresh_token");
        add_parameter(&query, "client_id", "meshpack");
        add_parameter(&query, "refresh_token", session->credentials.identity_token);
        request.method = "POST";
        request.headers[0] = (struct mp_http_header){"Content-Type", "application/x-www-form-urlencoded"};
        request.body.size = query.len;
        request.body.data = mp_buffer_finish(&query, &session->arena);
        return request;
    }
    request.url = mp_arena_printf(&session->arena, "%s%c%s", realm, strchr(realm, '?') ? '&' : '?',
                                  mp_buffer_finish(&query, &session->arena));
    request.headers[0] = (struct mp_http_header){"Authorization", basic_authorization(session)};
    request.follow_redirects = true;
    return request;
}

static int fetch_token(struct mp_session *session, const char *challenge, struct mp_error *err) {
    const char *realm = mp_challenge_parameter(&session->arena, challenge, "realm");
    if (!realm || !mp_url_origin(&session->arena, realm))
        return mp_error_set(err, MP_ERR_SYSTEM, "the registry asks for a token, and names no address to get one from");
    if (!session->options->plain_http && strncasecmp(realm, "https:", 6) != 0)
        return mp_error_set(err, MP_ERR_SYSTEM, "the registry's token service, %s, is not encrypted",
                            mp_url_display(&session->arena, realm));
    struct mp_http_request request = token_request(session, realm, challenge);
    mp_http_reply_free(&session->reply);
    if (mp_http_send(&session->reply, session->http, &request, err) < 0)
        return -1;
    if (session->reply.status != 200)
        return mp_session_refusal(session, err);
    cJSON *json = cJSON_Parse(mp_buffer_text(&session->reply.body));
    const char *token = mp_metadata_string(json, "token");
    if (!token || !*token)
        token = mp_metadata_string(json, "access_token");
    session->authorization = token ? mp_arena_printf(&session->arena, "Bearer %s", token) : NULL;
    cJSON_Delete(json);
    return session->authorization ? 0 : mp_error_set(err, MP_ERR_SYSTEM, "the registry's token service gave no token");
}

static int sign_in(struct mp_session *session, struct mp_error *err) {
    struct mp_credentials *credentials = &session->credentials;
    if (!credentials->origin && mp_credentials_find(credentials, &session->arena, session->host, err) < 0)
        return -1;
    const char *bearer = find_challenge(session, "Bearer");
    if (bearer && !credentials->registry_token)
        return fetch_token(session, bearer, err);
    session->authorization = bearer ? mp_arena_printf(&session->arena, "Bearer %s", credentials->registry_token)
                                    : basic_authorization(session);
    return session->authorization ? 0 : mp_session_refusal(session, err);
}

static int send_once(struct mp_session *session, struct mp_http_request *request, struct mp_error *err) {
    const char *authorization = mp_url_same_origin(request->url, session->base) ? session->authorization : NULL;
    request->headers[MP_HTTP_MAX_HEADERS - 1] = (struct mp_http_header){"Authorization", authorization};
    mp_http_reply_free(&session->reply);
    if (mp_http_send(&session->reply, session->http, request, err) == 0)
        return 0;
    if (!session->options->plain_http && strstr(err->help, "speaks TLS"))
        mp_error_format_help(err, "if this registry has no TLS, add --plain-http");
    return -1;
}

int mp_session_send(struct mp_session *session, struct mp_http_request request, struct mp_error *err) {
    request.repeatable = true; /* all is addressed by its content; at worst, an unused upload is left to expire */
    request.follow_redirects = true;
    if (send_once(session, &request, err) < 0)
        return -1;
    /* Only the registry itself may say where credentials go. A token that has expired is renewed here too. */
    if (session->reply.status != 401 || !mp_url_same_origin(session->reply.url, session->base))
        return 0;
    return sign_in(session, err) < 0 ? -1 : send_once(session, &request, err);
}

static void describe_errors(struct mp_buffer *out, const struct mp_buffer *body) {
    cJSON *json = body->len <= MP_LIMIT_MANIFEST_BYTES ? cJSON_Parse(mp_buffer_text(body)) : NULL;
    const cJSON *first = cJSON_GetArrayItem(cJSON_GetObjectItem(json, "errors"), 0);
    const char *code = mp_metadata_string(first, "code");
    const char *message = mp_metadata_string(first, "message");
    if (code)
        mp_buffer_printf(out, " %.60s", code);
    if (message)
        mp_buffer_printf(out, " (%.300s)", message);
    cJSON_Delete(json);
}

int mp_session_refusal(struct mp_session *session, struct mp_error *err) {
    const struct mp_http_reply *reply = &session->reply;
    struct mp_buffer said = {0};
    describe_errors(&said, &reply->body);
    bool denied = reply->status == 401 || reply->status == 403;
    const char *who =
        mp_url_same_origin(reply->url, session->base) ? "the registry" : mp_url_origin(&session->arena, reply->url);
    mp_error_format(err, denied ? MP_ERR_AUTH : MP_ERR_SYSTEM, "%s replied %ld%s", who, reply->status,
                    mp_buffer_finish(&said, &session->arena));
    if (denied && session->credentials.origin)
        return mp_error_help(err, "check that the credentials from %s are right and grant %s",
                             session->credentials.origin, session->scope);
    if (denied)
        return mp_error_help(err, "run `docker login %s`, or pass --username with --password-stdin", session->host);
    if (reply->status == 400 && session->options->plain_http && strstr(mp_buffer_text(&reply->body), "HTTPS"))
        return mp_error_help(err, "this registry speaks TLS: leave out --plain-http");
    return mp_error_help(err, "check that %s is an OCI registry and is healthy, then try again", session->host);
}
