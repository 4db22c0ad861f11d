// SPDX-License-Identifier: Apache-2.0
/* Matches regular expressions of Go's RE2 by translating them for PCRE2. */
#include "base/pattern.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define UNKNOWN_PROPERTY "a Unicode property other than a script or a category such as Lu"

enum {
    MAX_REPEAT = 1000, /* RE2's own limit, which also holds for the product of nested counts */
    MAX_GROUPS = 250,  /* within each other; PCRE2's own limit */
    /* PCRE2's DFA matcher keeps two lists of three integers a state. Its time grows with the square of their number. */
    WORKSPACE_INTS = 1024 * 2 * 3 + 2,
};

struct mp_pattern {
    char *literal;
    pcre2_code *code;
};

/* Rewrites RE2's syntax as PCRE2's, and refuses what only PCRE2 has. Each step gives a problem, or NULL. */
struct translation {
    const char *at;
    struct mp_buffer out;
    size_t depth;
    size_t copies;                      /* the largest product of counts in what a repeat would now apply to */
    size_t most_copies[MAX_GROUPS + 1]; /* the same in each open group */
};

static void copy(struct translation *t, size_t len) {
    mp_buffer_add(&t->out, t->at, len);
    t->at += len;
}

static void replace(struct translation *t, size_t len, const char *text) {
    mp_buffer_puts(&t->out, text);
    t->at += len;
}

static bool is_one_of(char byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

static bool is_punctuation(char byte) {
    return is_one_of(byte, " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~");
}

/* Of Unicode's properties RE2 has only the general categories, such as L and Lu, and the scripts. */
static const char *translate_property(struct translation *t, size_t len) {
    size_t start = t->at[3] == '^' ? 4 : 3, name_len = len - 1 - start;
    const char *name = t->at + start;
    bool is_category = name_len == 1 || (name_len == 2 && is_one_of(name[1], "cdefiklmopstu"));
    if (*name < 'A' || *name > 'Z' || mp_text_starts_with(name, "Lc}"))
        return UNKNOWN_PROPERTY;
    copy(t, start);
    /* Since 10.40 a bare name may also be a property of another sort, such as Emoji. */
    if (PCRE2_MINOR >= 40 && !is_category && !mp_text_starts_with(name, "Any}"))
        mp_buffer_puts(&t->out, "sc:");
    copy(t, len - start);
    return NULL;
}

static const char *copy_braced_escape(struct translation *t) {
    size_t len = t->at[1] == 'x' ? 4 : 3;
    if (t->at[2] == '{')
        len = strcspn(t->at, "}") + 1;
    if (strnlen(t->at, len) < len)
        return "an unfinished escape";
    if (t->at[1] != 'x' && t->at[2] == '{')
        return translate_property(t, len);
    copy(t, len);
    return NULL;
}

static void copy_quoted(struct translation *t) {
    const char *end = strstr(t->at, "\\E");
    copy(t, end ? (size_t)(end - t->at) : strlen(t->at));
    replace(t, end ? 2 : 0, "\\E");
}

static const char *translate_escape(struct translation *t, bool in_class) {
    char letter = t->at[1];
    bool is_octal = letter == '0' || (is_one_of(letter, "1234567") && is_one_of(t->at[2], "01234567"));
    if (is_one_of(letter, "xpP"))
        return copy_braced_escape(t);
    if (letter == 'Q' && !in_class)
        copy_quoted(t);
    else if (letter == 'v')
        replace(t, 2, "\\x0b");
    else if (is_octal || is_punctuation(letter) || is_one_of(letter, in_class ? "afnrtdDsSwW" : "afnrtdDsSwWAbBz"))
        copy(t, 2);
    else
        return is_one_of(letter, "123456789gk") ? "a back-reference" : "an escape that RE2 lacks";
    return NULL;
}

static size_t named_class_length(const char *at) {
    if (!mp_text_starts_with(at, "[:"))
        return 0;
    size_t len = 2 + strspn(at + 2, "^abcdefghijklmnopqrstuvwxyz");
    return mp_text_starts_with(at + len, ":]") ? len + 2 : 0;
}

static const char *translate_class_member(struct translation *t) {
    size_t named = named_class_length(t->at);
    bool is_set = named || (*t->at == '\\' && is_one_of(t->at[1], "dDsSwWpP"));
    const char *problem = NULL;
    if (named) {
        copy(t, named);
    } else if (*t->at == '\\') {
        problem = translate_escape(t, true);
    } else {
        if (is_one_of(*t->at, "[]:.="))
            mp_buffer_putc(&t->out, '\\');
        copy(t, 1);
    }
    if (!problem && is_set && *t->at == '-') /* [\w-.] is three members to RE2, and a bad range to PCRE2 */
        replace(t, 1, "\\-");
    return problem;
}

static const char *translate_class(struct translation *t) {
    copy(t, t->at[1] == '^' ? 2 : 1);
    do {
        const char *problem = *t->at ? translate_class_member(t) : "a [ that is never closed";
        if (problem)
            return problem;
    } while (*t->at != ']');
    copy(t, 1);
    return NULL;
}

static const char *translate_group(struct translation *t) {
    if (t->depth == MAX_GROUPS)
        return "groups nested so deeply";
    t->most_copies[++t->depth] = 1;
    if (t->at[1] != '?') {
        replace(t, 1, "(?:");
        return NULL;
    }
    const char *rest = t->at + 2;
    if (is_one_of(rest[*rest == '<'], "=!"))
        return "a look-ahead or look-behind";
    size_t flags = strspn(rest, "imsU-");
    size_t name_end = strcspn(rest, ">)");
    if (rest[*rest == 'P'] == '<' && rest[name_end] == '>') {
        replace(t, name_end + 3, "(?:");
    } else if (is_one_of(rest[flags], ":)")) {
        t->depth -= rest[flags] == ')';
        copy(t, flags + 3);
    } else {
        return "a kind of group that RE2 lacks";
    }
    return NULL;
}

/* The length of the *, +, ?, {n}, {n,} or {n,m} at `at`, or 0. */
static size_t repeat_length(const char *at) {
    if (is_one_of(*at, "*+?"))
        return 1;
    size_t len = *at == '{' ? 1 + strspn(at + 1, "0123456789") : 0;
    if (len < 2)
        return 0;
    if (at[len] == ',')
        len += 1 + strspn(at + len + 1, "0123456789");
    return at[len] == '}' ? len + 1 : 0;
}

static const char *translate_repeat(struct translation *t, size_t len) {
    size_t count = 1;
    for (size_t i = 0; i < len; i++) {
        size_t bound = is_one_of(t->at[i], "{,") ? strtoul(t->at + i + 1, NULL, 10) : 0;
        count = bound > count ? bound : count;
    }
    if (count > MAX_REPEAT)
        return "a repeat count above 1000";
    t->copies *= count;
    if (t->copies > MAX_REPEAT)
        return "nested repeat counts that multiply past 1000";
    copy(t, len + (t->at[len] == '?'));
    return repeat_length(t->at) ? "a possessive or doubled repeat" : NULL;
}

static const char *translate_next(struct translation *t) {
    size_t repeat = repeat_length(t->at);
    if (repeat)
        return translate_repeat(t, repeat);
    if (t->copies > t->most_copies[t->depth])
        t->most_copies[t->depth] = t->copies;
    t->copies = *t->at == ')' ? t->most_copies[t->depth] : 1;
    switch (*t->at) {
    case '\\':
        return translate_escape(t, false);
    case '[':
        return translate_class(t);
    case '(':
        return translate_group(t);
    case '{':
        replace(t, 1, "\\{");
        return NULL;
    case '^':
    case '$': /* only RE2 lets these be repeated */
        replace(t, 1, *t->at == '^' ? "(?:^)" : "(?:$)");
        return NULL;
    case ')':
        if (t->depth-- == 0)
            return "a ) that closes nothing";
        break;
    default:
        break;
    }
    copy(t, 1);
    return NULL;
}

/* The search for a start is part of the expression, so that the text is read once. */
static const char *compile(pcre2_code **code, const char *expression) {
    struct translation t = {.at = expression, .copies = 1};
    const char *problem = NULL;
    int status = 0;
    PCRE2_SIZE offset;
    *code = NULL;
    mp_buffer_puts(&t.out, "(?s:.*)(?:");
    while (*t.at && !problem)
        problem = translate_next(&t);
    mp_buffer_putc(&t.out, ')');
    if (!problem)
        *code = pcre2_compile((PCRE2_SPTR)t.out.data, t.out.len,
                              PCRE2_UTF | PCRE2_ANCHORED | PCRE2_DOLLAR_ENDONLY | PCRE2_NO_AUTO_POSSESS, &status,
                              &offset, NULL);
    mp_buffer_free(&t.out);
    if (status == PCRE2_ERROR_HEAP_FAILED)
        mp_memory_exhausted();
    if (problem || *code)
        return problem;
    if (status == PCRE2_ERROR_UNKNOWN_UNICODE_PROPERTY)
        return UNKNOWN_PROPERTY;
    return status == PCRE2_ERROR_PATTERN_TOO_LARGE ? "too many repeats" : "a syntax error";
}

bool mp_pattern_is_literal(const char *expression) {
    return !strpbrk(expression, "\\.+*?()|[]{}^$");
}

const char *mp_pattern_problem(const char *expression) {
    pcre2_code *code = NULL;
    const char *problem = mp_pattern_is_literal(expression) ? NULL : compile(&code, expression);
    pcre2_code_free(code);
    return problem;
}

struct mp_pattern *mp_pattern_new(const char *expression) {
    pcre2_code *code = NULL;
    if (!mp_pattern_is_literal(expression) && compile(&code, expression))
        return NULL;
    struct mp_pattern *pattern = mp_alloc(1, sizeof *pattern);
    pattern->code = code;
    pattern->literal = code ? NULL : mp_strdup(expression);
    return pattern;
}

bool mp_pattern_matches(const struct mp_pattern *pattern, const char *text) {
    int workspace[WORKSPACE_INTS];
    if (!pattern)
        return false;
    if (pattern->literal)
        return strstr(text, pattern->literal) != NULL;
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    if (!data)
        mp_memory_exhausted();
    int status = pcre2_dfa_match(pattern->code, (PCRE2_SPTR)text, strlen(text), 0, PCRE2_DFA_SHORTEST, data, NULL,
                                 workspace, MP_COUNT(workspace));
    pcre2_match_data_free(data);
    return status >= 0 || status == PCRE2_ERROR_DFA_WSSIZE;
}

void mp_pattern_free(struct mp_pattern *pattern) {
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    free(pattern->literal);
    free(pattern);
}

bool mp_pattern_search(const char *expression, const char *text) {
    if (mp_pattern_is_literal(expression))
        return strstr(text, expression) != NULL;
    struct mp_pattern *pattern = mp_pattern_new(expression);
    bool found = mp_pattern_matches(pattern, text);
    mp_pattern_free(pattern);
    return found;
}
