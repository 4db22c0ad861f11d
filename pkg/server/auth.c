// SPDX-License-Identifier: Apache-2.0
/* Decides whether a request is signed in, and answers one that is not as Meshery does. */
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

/* Digests are compared, so that the time taken tells nothing of the token or its length. */
static bool tokens_equal(const char *a, const char *b) {
    struct mp_digest first = mp_digest_of(a, strlen(a)), second = mp_digest_of(b, strlen(b));
    return CRYPTO_memcmp(first.text, second.text, sizeof first.text - 1) == 0;
}

bool mp_auth_check(struct mp_call *call, enum mp_access access) {
    const struct mp_server_request *request = call->request;
    if (access == MP_ACCESS_ANYONE || (access == MP_ACCESS_OPEN && !call->token))
        return true;
    /* Browsers send this header. With no token to ask for, any page that the user opens could write here. */
    if (!call->token && request->origin) {
        mp_call_fail(call, 403, "requests from web pages are refused; start the registry with a token to allow them");
        return false;
    }

    const char *token = cookie(call, "token");
    if (request->authorization && mp_text_starts_with(request->authorization, "Bearer "))
        token = request->authorization + strlen("Bearer ");
    const char *provider = cookie(call, "meshery-provider");
    if (!*provider && request->provider)
        provider = request->provider;
    if (!*provider)
        provider = mp_call_parameter(call, "provider");
    bool is_remote = mp_text_equal(provider, "Meshery") || mp_text_equal(provider, "Layer5");
    bool is_local = mp_text_equal(provider, "None");
    if (call->profile->takes_any_local_provider)
        is_local = mp_text_equal_nocase(provider, "None") || mp_text_equal(provider, "Local");

    bool signed_in = call->token ? tokens_equal(token, call->token) : is_local || (is_remote && *token);
    if (signed_in)
        return true;
    call->response->status = is_local ? 401 : 302;
    if (!is_local)
        call->response->location = is_remote ? "/auth/login" : "/provider";
    return false;
}
