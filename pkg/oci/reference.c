// SPDX-License-Identifier: Apache-2.0
/* Parses and prints references such as oci://HOST/REPOSITORY:TAG. */
#include "oci/reference.h"

#include "base/fs.h"
#include "base/text.h"
#include "oci/image.h"
#include "oci/manifest.h"

#include <string.h>

#define SCHEME "oci://"
#define LOWER_AND_DIGITS "abcdefghijklmnopqrstuvwxyz0123456789"

bool mp_reference_is(const char *text) {
    if (mp_text_starts_with(text, SCHEME))
        return true;
    const char *at = strstr(text, "@sha256:");
    size_t host_len = strcspn(text, "/");
    return at && text + host_len < at && !strchr("./", *text) && !strstr(text, "://") && !mp_fs_exists(text);
}

bool mp_host_is_docker_hub(const char *host) {
    return mp_text_in(host, (const char *const[]){"docker.io", "index.docker.io", "registry-1.docker.io", NULL});
}

/* Words of lower-case letters and digits, joined by one of / . _ __ or by dashes. */
static bool is_repository(const char *text) {
    for (;;) {
        size_t word = strspn(text, LOWER_AND_DIGITS);
        text += word;
        if (!word || !*text)
            return word > 0;
        if (mp_text_starts_with(text, "__"))
            text += 2;
        else if (strchr("/._", *text))
            text++;
        else
            text += strspn(text, "-");
    }
}

const char *mp_repository_name(struct mp_arena *arena, const char *name) {
    const char *lower = mp_text_lower(arena, name);
    if (is_repository(lower) && !strchr(lower, '/'))
        return lower;
    struct mp_strings words = {0};
    for (lower += strcspn(lower, LOWER_AND_DIGITS); *lower; lower += strcspn(lower, LOWER_AND_DIGITS)) {
        size_t len = strspn(lower, LOWER_AND_DIGITS);
        MP_PUSH(arena, &words, mp_arena_strndup(arena, lower, len));
        lower += len;
    }
    return words.count ? mp_text_join(arena, &words, "-") : "model";
}

/* Ends `text` at `separator`, and gives what followed or NULL. */
static char *cut(char *text, char separator) {
    char *rest = strchr(text, separator);
    if (rest)
        *rest++ = '\0';
    return rest;
}

/* Returns what is wrong with the text, or NULL. */
static const char *split(struct mp_reference *out, struct mp_arena *arena, const char *text) {
    if (!mp_reference_is(text))
        return "it must start with " SCHEME;
    char *host = mp_arena_strdup(arena, text + (mp_text_starts_with(text, SCHEME) ? strlen(SCHEME) : 0));
    char *repository = cut(host, '/');
    if (strchr(host, '@'))
        return "it must not hold credentials; use --username with --password-stdin, or `docker login`";
    if (!*host || host[strspn(host, LOWER_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ.-_:[]")] || !repository)
        return "it needs a host and a repository";
    const char *digest = cut(repository, '@');
    char *tag = cut(repository, ':');
    /* A version is pushed with _ for its +, which no tag can hold. */
    for (char *c = tag; c && *c; c++)
        if (*c == '+')
            *c = '_';
    *out = (struct mp_reference){.host = host, .repository = repository, .tag = tag};
    if (digest && !mp_digest_parse(&out->digest, digest))
        return "a digest is sha256: and 64 hex digits";
    if (!is_repository(repository))
        return "a repository is lower-case letters and digits, joined by / . _ or -";
    if (out->tag && !mp_text_equal(out->tag, mp_image_tag(arena, out->tag)))
        return "a tag is 1 to 128 letters, digits and . _ -, and starts with neither . nor -";
    return NULL;
}

int mp_reference_parse(struct mp_reference *out, struct mp_arena *arena, const char *text, struct mp_error *err) {
    const char *problem = split(out, arena, text);
    if (!problem)
        return 0;
    /* What precedes an @ may be a password. */
    const char *at = strrchr(text, '@');
    mp_error_format(err, MP_ERR_USAGE, "%s%s is not a valid reference: %s", at ? "..." : "", at ? at : text, problem);
    return mp_error_help(err, "write " SCHEME "HOST/REPOSITORY[:TAG], such as " SCHEME "ghcr.io/acme/demo:v1.0.0");
}

const char *mp_reference_text(struct mp_arena *arena, const struct mp_reference *reference) {
    return mp_arena_printf(arena, SCHEME "%s/%s%s%s%s%s", reference->host, reference->repository,
                           reference->tag ? ":" : "", reference->tag ? reference->tag : "",
                           reference->digest.text[0] ? "@" : "", reference->digest.text);
}

const char *mp_reference_pinned(struct mp_arena *arena, const struct mp_reference *reference,
                                const struct mp_digest *digest) {
    return mp_arena_printf(arena, "%s/%s@%s", reference->host, reference->repository, digest->text);
}
