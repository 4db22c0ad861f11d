// SPDX-License-Identifier: Apache-2.0
/* Splits a Go template into its actions and the text around them. */
#include "chart/actions.h"

#include "base/text.h"
#include "doc/doc.h"

#include <string.h>

#define SPACE " \t\r\n"

struct splitter {
    struct mp_arena *arena;
    struct mp_actions result;
    struct mp_buffer text;
    size_t line, text_line; /* reached in the template and in the text */
    size_t floor;           /* trimming ends at the last action that was cut out */
    size_t line_start;      /* in the text */
};

static bool is_space(char c) {
    return c && strchr(SPACE, c);
}

static size_t count_lines(const char *from, const char *to) {
    size_t count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

/* Lines that actions took away come back before the next unindented line, where they change no value. */
static void emit(struct splitter *s, const char *from, const char *to, size_t line) {
    while (from < to) {
        if (s->text.len == s->line_start && !is_space(*from) && s->text_line < line) {
            mp_buffer_repeat(&s->text, '\n', line - s->text_line);
            s->text_line = line;
            s->line_start = s->text.len;
        }
        const char *newline = memchr(from, '\n', (size_t)(to - from));
        const char *end = newline ? newline + 1 : to;
        mp_buffer_add(&s->text, from, (size_t)(end - from));
        from = end;
        if (newline) {
            line++;
            s->text_line++;
            s->line_start = s->text.len;
        }
    }
}

static void trim_text(struct splitter *s, const char *space) {
    size_t len = s->text.len;
    while (len > s->floor && strchr(space, s->text.data[len - 1])) {
        len--;
        s->text_line -= s->text.data[len] == '\n';
    }
    if (len < s->text.len)
        mp_buffer_set_len(&s->text, len);
    if (s->line_start > len)
        s->line_start = len ? len - 1 : 0;
}

/* Past the string or character constant that starts here, or NULL if it has no end. */
static const char *skip_constant(const char *at) {
    char quote = *at++;
    for (; *at && *at != quote; at++)
        if (*at == '\\' && quote != '`' && at[1])
            at++;
    return *at ? at + 1 : NULL;
}

/* The closing braces, or NULL. */
static const char *find_end(struct splitter *s, const char *at) {
    if (mp_text_starts_with(at, "/*")) {
        at = strstr(at + 2, "*/");
        return at ? strstr(at, "}}") : NULL;
    }
    while (at && *at && !(at[0] == '}' && at[1] == '}')) {
        const char *next = strchr("\"`'", *at) ? skip_constant(at) : at + 1;
        if (next && next > at + 1)
            MP_PUSH(s->arena, &s->result.strings, mp_arena_strndup(s->arena, at + 1, (size_t)(next - at) - 2));
        at = next;
    }
    return at && *at ? at : NULL;
}

static bool starts_with_word(const char *body, const char *word) {
    return mp_text_starts_with(body, word) && strchr(SPACE "(\"`", body[strlen(word)]);
}

/* What the action writes if that is always the same, as for a comment or {{ "{{" }}; else NULL. */
static const char *constant_of(struct mp_arena *arena, const char *body) {
    if (mp_text_starts_with(body, "/*"))
        return "";
    if (starts_with_word(body, "print") || (starts_with_word(body, "printf") && !strchr(body, '%'))) {
        body += strspn(body, "printf");
        body += strspn(body, SPACE);
    }
    size_t len = strlen(body);
    if ((*body != '"' && *body != '`') || skip_constant(body) != body + len)
        return NULL;
    if (*body == '`')
        return mp_arena_strndup(arena, body + 1, len - 2);
    return mp_node_text(mp_json_parse(arena, body, len, NULL), NULL);
}

static enum mp_action_kind kind_of(const char *body) {
    static const struct {
        const char *word;
        enum mp_action_kind kind;
    } words[] = {
        {"if", MP_ACTION_IF},           {"with", MP_ACTION_SCOPE},   {"range", MP_ACTION_SCOPE},
        {"define", MP_ACTION_DEFINE},   {"block", MP_ACTION_DEFINE}, {"else", MP_ACTION_ELSE},
        {"end", MP_ACTION_END},         {"fail", MP_ACTION_SILENT},  {"break", MP_ACTION_SILENT},
        {"continue", MP_ACTION_SILENT},
    };
    for (size_t i = 0; i < MP_COUNT(words); i++)
        if (starts_with_word(body, words[i].word))
            return words[i].kind;
    const char *after_name = body + strcspn(body, SPACE ":=|");
    after_name += strspn(after_name, SPACE);
    bool assigns = *body == '$' && (*after_name == '=' || mp_text_starts_with(after_name, ":="));
    return assigns ? MP_ACTION_SILENT : MP_ACTION_OUTPUT;
}

/* Reads the action at `open`, and gives where the template goes on, or NULL if the action has no end. */
static const char *read_action(struct splitter *s, const char *template, const char *open) {
    bool trims_before = open[2] == '-' && is_space(open[3]);
    const char *start = open + 2 + trims_before;
    start += strspn(start, SPACE);
    const char *close = find_end(s, start);
    if (!close)
        return NULL;
    bool trims_after = close - start >= 2 && close[-1] == '-' && is_space(close[-2]);
    const char *end = close - trims_after, *next = close + 2;
    while (end > start && is_space(end[-1]))
        end--;
    const char *body = mp_arena_strndup(s->arena, start, (size_t)(end - start));
    const char *constant = constant_of(s->arena, body);
    /* An action that is cut out leaves the line breaks around it, since what it would write is not there either. */
    if (trims_before)
        trim_text(s, constant ? SPACE : " \t");
    if (constant) {
        emit(s, constant, constant + strlen(constant), s->line);
        return trims_after ? next + strspn(next, SPACE) : next;
    }
    s->floor = s->text.len;
    MP_PUSH(s->arena, &s->result.items,
            (struct mp_action){kind_of(body), body, (size_t)(start - template), s->line, s->text.len,
                               trims_before ? 0 : s->text.len - s->line_start});
    return trims_after ? next + strspn(next, " \t") : next;
}

struct mp_actions mp_actions_split(struct mp_arena *arena, const char *template) {
    struct splitter s = {arena, .line = 1, .text_line = 1};
    const char *at = mp_text_starts_with(template, "\xEF\xBB\xBF") ? template + 3 : template;
    for (;;) {
        const char *open = strstr(at, "{{");
        emit(&s, at, open ? open : at + strlen(at), s.line);
        if (!open)
            break;
        s.line += count_lines(at, open);
        at = read_action(&s, template, open);
        if (!at) {
            s.result.unclosed_line = s.line;
            break;
        }
        s.line += count_lines(open, at);
    }
    s.result.len = s.text.len;
    s.result.text = mp_buffer_finish(&s.text, arena);
    return s.result;
}
