// SPDX-License-Identifier: Apache-2.0
/* Checks, derives and orders the names that Kubernetes gives a type. */
#include "crd/names.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    LABEL_MAX = 63,
    KIND_MAX = LABEL_MAX - 4,        /* its list kind must be a label too */
    GROUP_MAX = 253 - LABEL_MAX - 1, /* PLURAL.GROUP must be a domain name */
};

static bool is_label(const char *text, size_t len, const char *letters) {
    return len > 0 && len <= LABEL_MAX && strspn(text, letters) >= len && text[0] != '-' && text[len - 1] != '-';
}

const char *mp_crd_group_problem(const char *group) {
    bool is_valid = strchr(group, '.') && strlen(group) <= GROUP_MAX;
    for (const char *label = group; is_valid; label += strcspn(label, ".") + 1) {
        is_valid = is_label(label, strcspn(label, "."), LOWER DIGITS "-");
        if (!strchr(label, '.'))
            break;
    }
    return is_valid ? NULL : "a group is a lower-case domain name with at least one dot, such as example.com";
}

const char *mp_crd_any_group_problem(const char *group) {
    return mp_crd_label_problem(group) ? mp_crd_group_problem(group) : NULL;
}

const char *mp_crd_kind_problem(const char *kind) {
    bool is_valid = is_label(kind, strlen(kind), UPPER LOWER DIGITS "-") && !strchr(DIGITS, kind[0]);
    return is_valid && strlen(kind) <= KIND_MAX
               ? NULL
               : "a kind is a letter and up to 58 more letters or digits, such as Widget";
}

const char *mp_crd_label_problem(const char *version_or_plural) {
    const char *text = version_or_plural;
    bool is_valid = is_label(text, strlen(text), LOWER DIGITS "-") && !strchr(DIGITS, text[0]);
    return is_valid ? NULL : "it must be a lower-case letter and up to 62 more lower-case letters, digits or hyphens";
}

const char *mp_crd_approval_problem(const char *approval) {
    const char *host = strstr(approval, "://");
    bool is_url =
        host && mp_text_starts_with(approval, "http") && isalnum((unsigned char)host[3]) && !strchr(approval, ' ');
    return is_url || mp_text_starts_with(approval, "unapproved")
               ? NULL
               : "it is the URL of the pull request that approved the API, or text that starts with \"unapproved\"";
}

bool mp_crd_group_is_protected(const char *group) {
    return mp_text_equal(group, "k8s.io") || mp_text_ends_with(group, ".k8s.io") ||
           mp_text_equal(group, "kubernetes.io") || mp_text_ends_with(group, ".kubernetes.io");
}

const char *mp_crd_group_of(struct mp_arena *arena, const char *api_version) {
    const char *slash = strrchr(api_version, '/');
    return slash ? mp_arena_strndup(arena, api_version, (size_t)(slash - api_version)) : "";
}

const char *mp_crd_plural(struct mp_arena *arena, const char *kind) {
    /* The first ending that fits wins. Any other word that ends in s is a plural already, as Endpoints is. */
    static const char *const endings[][2] = {
        {"ss", "sses"}, {"us", "uses"}, {"sis", "ses"}, {"is", "ises"}, {"as", "ases"}, {"dns", "dnses"},
        {"s", "s"},     {"x", "xes"},   {"z", "zes"},   {"ch", "ches"}, {"sh", "shes"}, {"ay", "ays"},
        {"ey", "eys"},  {"oy", "oys"},  {"uy", "uys"},  {"y", "ies"},
    };
    const char *name = mp_text_lower(arena, kind);
    for (size_t i = 0; i < MP_COUNT(endings); i++)
        if (mp_text_ends_with(name, endings[i][0]))
            return mp_arena_printf(arena, "%.*s%s", (int)(strlen(name) - strlen(endings[i][0])), name, endings[i][1]);
    return mp_arena_printf(arena, "%ss", name);
}

const char *mp_crd_display_name(struct mp_arena *arena, const char *kind) {
    struct mp_buffer out = {0};
    for (const unsigned char *at = (const unsigned char *)kind; *at; at++) {
        if (out.len && isupper(at[0]) && (islower(at[-1]) || islower(at[1])))
            mp_buffer_putc(&out, ' ');
        mp_buffer_putc(&out, (char)*at);
    }
    return mp_buffer_finish(&out, arena);
}

enum stability { STORAGE_TWIN, OTHER, DATED_PREVIEW, ALPHA, BETA, DATED, STABLE };

struct rank {
    enum stability stability;
    unsigned long long major, minor;
};

/* Azure's operator names versions by a date, as v1api20240601, with "preview" or "storage" after it. */
static struct rank rank_of_dated(const char *version) {
    enum { DATE_DIGITS = 8 };
    size_t end = strlen(version);
    while (end && !isdigit((unsigned char)version[end - 1]))
        end--;
    if (end < DATE_DIGITS || strspn(version + end - DATE_DIGITS, DIGITS) != DATE_DIGITS)
        return (struct rank){OTHER};
    struct rank rank = {DATED, strtoull(version + end - DATE_DIGITS, NULL, 10)};
    if (mp_text_ends_with(version, "storage"))
        rank.stability = STORAGE_TWIN;
    else if (version[end] || strstr(version, "alpha") || strstr(version, "beta"))
        rank.stability = DATED_PREVIEW;
    return rank;
}

static struct rank rank_of(const char *version) {
    if (version[0] != 'v' || !isdigit((unsigned char)version[1]))
        return (struct rank){OTHER};
    char *rest;
    struct rank rank = {STABLE, strtoull(version + 1, &rest, 10), 0};
    if (!*rest)
        return rank;
    rank.stability = *rest == 'a' ? ALPHA : BETA;
    const char *word = rank.stability == ALPHA ? "alpha" : "beta";
    if (!mp_text_starts_with(rest, word) || !isdigit((unsigned char)rest[strlen(word)]))
        return rank_of_dated(version);
    rank.minor = strtoull(rest + strlen(word), &rest, 10);
    return *rest ? rank_of_dated(version) : rank;
}

int mp_crd_version_compare(const char *a, const char *b, const struct mp_strings *preferred) {
    for (size_t i = 0; preferred && i < preferred->count; i++) {
        bool is_a = mp_text_equal(a, preferred->items[i]), is_b = mp_text_equal(b, preferred->items[i]);
        if (is_a || is_b)
            return is_b - is_a;
    }
    struct rank left = rank_of(a), right = rank_of(b);
    if (left.stability != right.stability)
        return left.stability > right.stability ? -1 : 1;
    if (left.major != right.major)
        return left.major > right.major ? -1 : 1;
    if (left.minor != right.minor)
        return left.minor > right.minor ? -1 : 1;
    return strcmp(a, b);
}
