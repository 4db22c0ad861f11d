// SPDX-License-Identifier: Apache-2.0
#include "server/auth.h"

#include "base/digest.h"
#include "base/text.h"

#include <openssl/crypto.h>
#include <string.h>

static const char *cookie(struct mp_call *call, const char *name) {
    const char *header = call->request->cookie;
    struct mp_strings pairs = mp_text_split(&call->arena, header ? header : "", ';');
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.items[i] + strspn(pairs.items[i], " \t");
        if (mp_text_starts_with(pair, name) && pair[strlen(name)] == '=')
            return pair + strlen(name) + 1;
    }
    return "";
}

static const char *provider_of(struct mp_call *call) {
    const char *provider = cookie(call, "meshery-provider");
    if (!*provider && call->request->provider)
        provider = call->request->provider;
    return *provider ? provider : mp_call_parameter(call, "provider");
}

static const char *token_of(struct mp_call *call) {
    const char *header = call->request->authorization;
    return header && mp_text_starts_with(header, "Bearer ") ? header + strlen("Bearer ") : cookie(call, "token");
}

/* Digests are compared, so that the time taken tells nothing of the token or its length. */
static bool tokens_equal(const char *a, const char *b) {
    struct mp_digest first = mp_digest_of(a, strlen(a)), second = mp_digest_of(b, strlen(b));
    return CRYPTO_memcmp(first.text, second.text, sizeof first.text - 1) == 0;
}

static bool is_local(const struct mp_call *call, const char *provider) {
    if (call->emulated == MP_TARGET_V0_8)
        return mp_text_equal(provider, "None");
    return mp_text_equal_nocase(provider, "None") || mp_text_equal(provider, "Local");
}

static bool is_remote(const char *provider) {
    return mp_text_equal(provider, "Meshery") || mp_text_equal(provider, "Layer5");
}

static bool refuse(struct mp_call *call, const char *provider) {
    call->response->status = is_local(call, provider) ? 401 : 302;
    if (call->response->status == 302)
        call->response->location = is_remote(provider) ? "/auth/login" : "/provider";
    return false;
}

bool mp_auth_check(struct mp_call *call, enum mp_access access) {
    if (access == MP_ACCESS_ANYONE || (access == MP_ACCESS_OPEN && !call->token))
        return true;
    const char *provider = provider_of(call), *token = token_of(call);
    if (call->token)
        return tokens_equal(token, call->token) || refuse(call, provider);
    /* Browsers send this header. With no token to ask for, any page that the user opens could write here. */
    if (call->request->origin) {
        mp_call_fail(call, 403, "requests from web pages are refused; start the registry with a token to allow them");
        return false;
    }
    return is_local(call, provider) || (is_remote(provider) && *token) || refuse(call, provider);
}
