// SPDX-License-Identifier: Apache-2.0
/* .meshpackignore, which is written like .gitignore. */
#include "model/ignore.h"

#include "base/fs.h"
#include "base/text.h"
#include "doc/doc.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct rule {
    const char *pattern;
    bool keeps, folders_only, anchored;
};

struct rules {
    struct rule *items;
    size_t count;
};

static bool parse_rule(struct rule *rule, char *line) {
    size_t len = strlen(line);
    while (len && strchr(" \t\r", line[len - 1]))
        line[--len] = '\0';
    if (len == 0 || *line == '#')
        return false;
    if ((rule->folders_only = line[len - 1] == '/'))
        line[len - 1] = '\0';
    line += rule->keeps = *line == '!';
    rule->anchored = strchr(line, '/');
    rule->pattern = line + (*line == '/' ? 1 : mp_text_starts_with(line, "./") ? 2 : 0);
    return true;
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

static bool rule_matches(const struct rule *rule, const char *path) {
    if (!rule->anchored)
        return fnmatch(rule->pattern, mp_path_base(path), 0) == 0;
    const char *any_depth = strstr(rule->pattern, "**");
    if (fnmatch(rule->pattern, path, any_depth ? 0 : FNM_PATHNAME) == 0)
        return true;
    if (!any_depth || any_depth[2] != '/')
        return false;
    struct mp_buffer no_folder = {0};
    mp_buffer_printf(&no_folder, "%.*s%s", (int)(any_depth - rule->pattern), rule->pattern, any_depth + 3);
    bool matches = fnmatch(no_folder.data, path, 0) == 0;
    mp_buffer_free(&no_folder);
    return matches;
}

/* The last rule that matches decides, and a deeper file comes later. */
bool mp_ignore_matches(const struct mp_map *rules, const char *path, bool is_folder) {
    if (rules->count == 0)
        return false;
    bool ignored = false;
    char *folder = mp_alloc(strlen(path) + 1, 1);
    for (const char *rest = path;;) {
        const struct rules *own = mp_map_get(rules, folder);
        for (size_t i = 0; own && i < own->count; i++)
            if ((is_folder || !own->items[i].folders_only) && rule_matches(&own->items[i], rest))
                ignored = !own->items[i].keeps;
        if (!(rest = strchr(rest, '/')))
            break;
        memcpy(folder, path, (size_t)(rest++ - path));
    }
    free(folder);
    return ignored;
}
