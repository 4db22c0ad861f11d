// SPDX-License-Identifier: Apache-2.0
/* Reads .meshpackignore files and matches paths against them, as git does with .gitignore. */
#include "model/ignore.h"

#include "base/fs.h"
#include "base/text.h"
#include "doc/doc.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

struct rule {
    const char *pattern;
    bool negated, folders_only, anchored;
};

struct rules {
    struct rule *items;
    size_t count;
};

static bool parse_rule(struct rule *rule, char *line) {
    if (mp_text_ends_with(line, "\r"))
        line[strlen(line) - 1] = '\0';
    if (*line == '#')
        return false;
    rule->negated = *line == '!';
    if (rule->negated)
        line++;
    size_t len = 0; /* without the spaces at the end, unless they are escaped */
    for (size_t i = 0; line[i]; i++) {
        if (line[i] == ' ')
            continue;
        if (line[i] == '\\' && line[i + 1])
            i++;
        len = i + 1;
    }
    rule->folders_only = len && line[len - 1] == '/';
    line[rule->folders_only ? len - 1 : len] = '\0';
    rule->anchored = strchr(line, '/') != NULL;
    rule->pattern = *line == '/' ? line + 1 : line;
    return *rule->pattern != '\0';
}

void mp_ignore_add(struct mp_arena *arena, struct mp_map *rules, const char *folder, const char *text, size_t len) {
    struct mp_doc *decoded = mp_doc_parse(text, len, MP_JSON); /* for its text, in whatever encoding it was saved */
    struct mp_strings lines = mp_text_split(arena, decoded->text, '\n');
    struct rules *parsed = mp_arena_alloc(arena, 1, sizeof *parsed);
    for (size_t i = 0; i < lines.count; i++) {
        struct rule rule;
        if (parse_rule(&rule, (char *)lines.items[i]))
            MP_PUSH(arena, parsed, rule);
    }
    mp_map_put(arena, rules, folder, parsed);
    mp_doc_free(decoded);
}

/* Takes a byte that may be escaped. Gives 0 if the pattern ends first. */
static unsigned char take_byte(const char **at) {
    if (**at == '\\')
        ++*at;
    return **at ? (unsigned char)*(*at)++ : 0;
}

/* Whether the [set] at `*at` holds the byte, moving past it. A malformed set holds nothing. */
static bool set_holds(const char **at, unsigned char byte) {
    bool negated = (*at)[1] == '!' || (*at)[1] == '^';
    bool found = false;
    unsigned char low = 0; /* the member before, if a range can start there */
    *at += negated ? 2 : 1;
    do {
        const char *close = mp_text_starts_with(*at, "[:") ? strchr(*at + 2, ']') : NULL;
        if (close && close > *at + 2 && close[-1] == ':') {
            char *name = mp_strdup(*at + 2);
            name[close - *at - 3] = '\0';
            wctype_t class = wctype(name);
            free(name);
            if (!class)
                return false;
            found |= byte <= SCHAR_MAX && iswctype(byte, class);
            low = 0;
            *at = close + 1;
            continue;
        }
        bool is_range = low && **at == '-' && (*at)[1] != ']';
        if (is_range)
            ++*at;
        unsigned char member = take_byte(at);
        if (!member)
            return false;
        found |= is_range ? byte >= low && byte <= member : byte == member;
        low = is_range ? 0 : member;
    } while (**at != ']');
    ++*at;
    return found != negated;
}

/* Whether the part of a pattern at `*at`, which is no star, matches the byte, moving past it. */
static bool byte_matches(const char **at, unsigned char byte) {
    if (**at == '[')
        return set_holds(at, byte) && byte != '/';
    if (**at != '?')
        return take_byte(at) == byte;
    ++*at;
    return byte != '/';
}

/*
 * One star stays within a name. Two or more that stand alone between slashes cross folders. After a mismatch only the
 * last star of each sort takes more of the path, so the time is polynomial whatever the pattern.
 */
static bool glob_matches(const char *pattern, const char *path) {
    struct retry {
        const char *pattern, *path;
    } in_name = {0}, across = {0};
    const char *at = pattern;
    for (;;) {
        size_t stars = strspn(at, "*");
        bool crosses = stars > 1 && (at == pattern || at[-1] == '/');
        at += stars;
        if (crosses && !*at)
            return true;
        if (crosses && (*at == '/' || mp_text_starts_with(at, "\\/"))) {
            /* Before an escaped slash, git asks for at least one folder. */
            across = (struct retry){strchr(at, '/') + 1, path};
            in_name.pattern = NULL;
            if (*at == '/') {
                at++;
                continue;
            }
        } else if (stars) {
            in_name = (struct retry){at, path};
            continue;
        } else if (!*at && !*path) {
            return true;
        } else if (*at && *path && byte_matches(&at, (unsigned char)*path)) {
            path++;
            continue;
        }
        if (in_name.pattern && *in_name.path && *in_name.path != '/') {
            at = in_name.pattern;
            path = ++in_name.path;
        } else if (across.pattern && strchr(across.path, '/')) {
            across.path = strchr(across.path, '/') + 1;
            in_name.pattern = NULL;
            at = across.pattern;
            path = across.path;
        } else {
            return false;
        }
    }
}

/* The last rule that matches decides, and the file of a deeper folder comes later. */
bool mp_ignore_matches(const struct mp_map *rules, const char *path, bool is_folder) {
    if (rules->count == 0)
        return false;
    bool ignored = false;
    char *folder = mp_alloc(strlen(path) + 1, 1);
    for (const char *rest = path;; rest++) {
        const struct rules *own = mp_map_get(rules, folder);
        for (size_t i = 0; own && i < own->count; i++) {
            const struct rule *rule = &own->items[i];
            if ((is_folder || !rule->folders_only) &&
                glob_matches(rule->pattern, rule->anchored ? rest : mp_path_base(rest)))
                ignored = !rule->negated;
        }
        rest = strchr(rest, '/');
        if (!rest)
            break;
        memcpy(folder, path, (size_t)(rest - path));
    }
    free(folder);
    return ignored;
}

bool mp_is_settings_file(const char *name) {
    return !strcmp(name, MP_IGNORE_FILE) || !strcmp(name, MP_SETTLED_FILE) || !strcmp(name, MP_PROJECT_FILE);
}
