// SPDX-License-Identifier: Apache-2.0
/* Reads from the environment which proxy to use and which authorities to trust. */
#include "http/environment.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/platform.h"
#include "base/text.h"
#include "http/url.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *first_set(const char *const *names) {
    for (; *names; names++) {
        const char *value = getenv(*names);
        if (value && *value)
            return *names;
    }
    return NULL;
}

#define FIRST_SET(...) first_set((const char *const[]){__VA_ARGS__, NULL})

struct address {
    unsigned char bytes[16];
    size_t bits; /* 0 if the text is no IP address */
};

static struct address parse_address(const char *text) {
    struct address address = {0};
    if (inet_pton(AF_INET, text, address.bytes) == 1)
        address.bits = 32;
    else if (inet_pton(AF_INET6, text, address.bytes) == 1)
        address.bits = 128;
    return address;
}

/* `network` is an address, with or without /BITS. */
static bool is_in_network(struct address address, char *network) {
    size_t bits = address.bits;
    char *slash = strchr(network, '/');
    if (slash)
        *slash = '\0';
    struct address start = parse_address(network);
    if (start.bits != address.bits || (slash && !mp_text_to_size(&bits, slash + 1)) || bits > address.bits)
        return false;
    for (size_t bit = 0; bit < bits; bit++)
        if ((start.bytes[bit / 8] ^ address.bytes[bit / 8]) & (0x80 >> bit % 8))
            return false;
    return true;
}

/* A domain stands for itself and all below it; after "." or "*." only for those below. */
static bool is_in_domain(const char *host, const char *domain) {
    if (mp_text_starts_with(domain, "*."))
        domain++;
    if (!*domain || !mp_text_ends_with_nocase(host, domain))
        return false;
    size_t before = strlen(host) - strlen(domain);
    return *domain == '.' || before == 0 || host[before - 1] == '.';
}

struct endpoint {
    char *host; /* without brackets */
    const char *port;
};

/* Splits HOST, HOST:PORT, [IPv6]:PORT or a bare IPv6 address in place. */
static struct endpoint split_port(char *text) {
    struct endpoint endpoint = {text, ""};
    char *bracket = *text == '[' ? strchr(text, ']') : NULL;
    char *colon = strchr(bracket ? bracket : text, ':');
    if (colon && !strchr(colon + 1, ':')) {
        *colon = '\0';
        endpoint.port = colon + 1;
    }
    if (bracket) {
        *bracket = '\0';
        endpoint.host++;
    }
    return endpoint;
}

static bool is_named(struct endpoint target, struct endpoint entry) {
    if (*entry.port && !mp_text_equal(entry.port, target.port))
        return false;
    if (mp_text_equal(entry.host, "*"))
        return true;
    struct address address = parse_address(target.host);
    return address.bits ? is_in_network(address, entry.host) : is_in_domain(target.host, entry.host);
}

bool mp_proxy_is_bypassed(const char *url, const char *list) {
    struct mp_arena arena = {0};
    const char *origin = mp_url_origin(&arena, url);
    bool named = false;
    if (origin) {
        struct endpoint target = split_port(mp_arena_strdup(&arena, strchr(origin, ':') + strlen("://")));
        while (*list && !named) {
            size_t len = strcspn(list, ", \t\r\n");
            named = is_named(target, split_port(mp_arena_strndup(&arena, list, len)));
            list += list[len] ? len + 1 : len;
        }
    }
    mp_arena_free(&arena);
    return named;
}

const char *mp_proxy_variable(const char *url) {
    const char *variable = strncasecmp(url, "https:", 6) == 0
                               ? FIRST_SET("HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy")
                               : FIRST_SET("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy");
    const char *list_variable = FIRST_SET("NO_PROXY", "no_proxy");
    const char *list = list_variable ? getenv(list_variable) : NULL;
    /* A proxy would reach its own loopback, not ours. */
    if (!variable || mp_url_is_loopback(url) || (list && mp_proxy_is_bypassed(url, list)))
        return NULL;
    return variable;
}

/* Such a folder may hold keys and other files too. As in Go, what cannot be read adds nothing. */
static void add_certificates(struct mp_buffer *pem, const char *path) {
    static const char begin[] = "-----BEGIN CERTIFICATE-----", end[] = "-----END CERTIFICATE-----";
    struct mp_buffer text = {0};
    struct mp_error ignored;
    if (mp_fs_is_file(path) && mp_fs_read(&text, path, MP_LIMIT_FILE_BYTES, &ignored) == 0)
        for (const char *start = strstr(mp_buffer_text(&text), begin); start;) {
            const char *stop = strstr(start, end);
            if (!stop)
                break;
            mp_buffer_add(pem, start, (size_t)(stop - start));
            mp_buffer_printf(pem, "%s\n", end);
            start = strstr(stop, begin);
        }
    mp_buffer_free(&text);
}

/* OpenSSL would look only at files that are named by their hash, so the folders are read here. */
static void add_folders(struct mp_buffer *pem, const char *list) {
    struct mp_arena arena = {0};
    struct mp_strings folders = mp_text_split(&arena, list, ':');
    for (size_t i = 0; i < folders.count; i++) {
        struct mp_strings names = {0};
        struct mp_error ignored;
        if (!*folders.items[i] || mp_fs_list(&names, &arena, folders.items[i], &ignored) < 0)
            continue;
        for (size_t j = 0; j < names.count; j++)
            add_certificates(pem, mp_path_join(&arena, folders.items[i], names.items[j]));
    }
    mp_arena_free(&arena);
}

struct mp_trust mp_trust_find(const char *ca_cert) {
    if (ca_cert)
        return (struct mp_trust){.file = ca_cert};
    const char *file = getenv("SSL_CERT_FILE"), *folders = getenv("SSL_CERT_DIR");
    struct mp_trust trust = {.file = file && *file ? file : mp_platform_certificates(),
                             .has_folders = folders && *folders};
    if (trust.has_folders)
        add_folders(&trust.pem, folders);
    if (trust.pem.len && trust.file)
        add_certificates(&trust.pem, trust.file);
    return trust;
}
