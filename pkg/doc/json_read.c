// SPDX-License-Identifier: Apache-2.0
/* Parses JSON into a tree, keeping the positions, large integers and NULs that cJSON would lose. */
#include "base/limits.h"
#include "base/text.h"
#include "doc/json_scan.h"
#include "doc/readers.h"

enum { LONGEST_YAML_KEY = 1024, WINDOW = 64, LONG_TEXT = 4096 };

struct reader {
    struct mp_arena *arena;
    struct mp_doc *doc; /* takes the quirks; without it, comments and trailing commas are errors */
    const char *text, *at, *end;
    char *pool; /* decoded text, which is never longer than the input */
    size_t depth, values;
    struct mp_syntax_error error;
};

static bool fail(struct reader *r, const char *at, const char *message, const char *help) {
    if (at == r->end && r->depth) {
        message = "the text ends before its brackets are closed";
        help = "add the missing } or ]; the file may have been cut short";
    }
    r->error = (struct mp_syntax_error){.message = message, .help = help, .offset = (size_t)(at - r->text)};
    return false;
}

static void quirk(struct reader *r, enum mp_quirk_kind kind, const char *at, const struct mp_node *node) {
    if (r->doc)
        mp_doc_add_quirk(r->doc, kind, (size_t)(at - r->text), node);
}

static bool skip_comment(struct reader *r) {
    if (!r->doc || (r->at[1] != '/' && r->at[1] != '*'))
        return false;
    const char *close = r->at[1] == '/' ? r->at + strcspn(r->at, "\n") : strstr(r->at + 2, "*/");
    if (!close)
        return false;
    quirk(r, MP_QUIRK_COMMENT, r->at, NULL);
    r->at = r->at[1] == '/' ? close : close + 2;
    return true;
}

static inline void skip_space(struct reader *r) {
    do
        r->at = mp_json_skip_space(r->at, r->end);
    while (*r->at == '/' && skip_comment(r));
}

/* Names the cause when the character at hand is a well-known slip. */
static bool fail_expecting(struct reader *r, const char *expected, const char *help) {
    if (*r->at == '\'')
        return fail(r, r->at, "JSON has no single quotes", "use double quotes");
    if (*r->at == '#' || *r->at == '/')
        return fail(r, r->at, "JSON has no comments", "remove the comment, or write the file as YAML");
    if (mp_text_starts_with(r->at, "\xE2\x80\x9C") || mp_text_starts_with(r->at, "\xE2\x80\x9D"))
        return fail(r, r->at, "a typographic quote stands for a plain one", "replace it with \"");
    if (mp_text_starts_with(r->at, "\xC2\xA0"))
        return fail(r, r->at, "a no-break space (U+00A0) stands outside a string", "replace it with a plain space");
    if (mp_text_starts_with(r->at, "<<<<<<<"))
        return fail(r, r->at, "the file holds an unresolved merge conflict", "resolve it and remove the markers");
    return fail(r, r->at, expected, help);
}

static bool read_unicode_escape(struct reader *r) {
    long unit = mp_json_code_unit(r->at);
    if (unit < 0)
        return fail(r, r->at, "this backslash starts no valid escape", "write \\\\ for a backslash");
    if (unit >= 0xD800 && unit <= 0xDFFF) {
        long low = mp_json_code_unit(r->at + 6);
        if (unit > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
            return fail(r, r->at, "this escape is half of a surrogate pair", "write the character itself");
        quirk(r, MP_QUIRK_SURROGATE_PAIR, r->at, NULL);
        unit = 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
        r->at += 6;
    }
    r->at += 6;
    r->pool += mp_utf8_encode(r->pool, (uint32_t)unit);
    return true;
}

/* One character of a string that the quick loop left. */
static bool read_character(struct reader *r, const char *opening) {
    if (*r->at == '\\') {
        char meaning = mp_json_unescaped(r->at[1]);
        if (!meaning)
            return read_unicode_escape(r);
        if (meaning == '/')
            quirk(r, MP_QUIRK_ESCAPED_SLASH, r->at, NULL);
        *r->pool++ = meaning;
        r->at += 2;
        return true;
    }
    uint32_t c = 0;
    size_t size = mp_utf8_decode(&c, r->at, (size_t)(r->end - r->at));
    if (r->at == r->end || c == '\n' || c == '\r')
        return fail(r, opening, "this string is not closed on its line",
                    "add the closing \", or write \\n for a line break");
    if (!size)
        return fail(r, r->at, "the text is not valid UTF-8",
                    "save the file as UTF-8; it may be Latin-1 or Windows-1252 now");
    if (c < 0x20)
        return fail(r, r->at, "a string holds a raw control character", "write it as an escape, such as \\t");
    if ((c >= 0x7F && c <= 0x9F) || c == 0xFFFE || c == 0xFFFF)
        quirk(r, MP_QUIRK_RAW_CONTROL, r->at, NULL);
    if (c == 0x2028 || c == 0x2029)
        quirk(r, MP_QUIRK_RAW_SEPARATOR, r->at, NULL);
    memcpy(r->pool, r->at, size);
    r->pool += size;
    r->at += size;
    return true;
}

/* An escape for one ASCII character that is no quirk, such as the \u003c of every icon. Gives its length, or 0. */
static inline size_t read_plain_escape(char *out, const char *at) {
    if (*at != '\\' || at[1] == '/')
        return 0;
    *out = mp_json_unescaped(at[1]);
    if (*out)
        return 2;
    long unit = mp_json_code_unit(at);
    *out = (char)unit;
    return unit >= 0 && unit < 0x80 ? 6 : 0;
}

/* Most strings end within a step or two. */
static inline bool read_short(struct reader *r) {
    if (r->end - r->at <= 2 * MP_JSON_STEP)
        return false;
    uint64_t special = mp_json_special_bits(r->at) | mp_json_special_bits(r->at + MP_JSON_STEP) << MP_JSON_STEP;
    size_t len = special ? mp_json_first_bit(special) : 2 * MP_JSON_STEP;
    memcpy(r->pool, r->at, 2 * MP_JSON_STEP);
    r->pool += len;
    r->at += len;
    return *r->at == '"';
}

/*
 * Ordinary text and the common escapes. A schema string has an escape every few bytes, so a whole window is classified
 * at once, and each run is copied as a window's worth, which takes no branch on its length.
 */
static inline void read_quickly(struct reader *r) {
    const char *at = r->at, *end = r->end;
    char *pool = r->pool;
    while (end - at > 2 * WINDOW) {
        const char *window = at;
        uint64_t special = 0;
        for (size_t i = 0; i < WINDOW; i += MP_JSON_STEP)
            special |= mp_json_special_bits(window + i) << i;
        while (special) {
            size_t bit = mp_json_first_bit(special);
            memcpy(pool, at, WINDOW);
            pool += window + bit - at;
            at = window + bit;
            size_t len = read_plain_escape(pool, at);
            if (!len)
                goto done;
            pool++;
            at += len;
            special &= ~((uint64_t)3 << bit);
        }
        if (at >= window + WINDOW)
            continue; /* an escape ended beyond the window, from where a window's worth may pass the end */
        memcpy(pool, at, WINDOW);
        pool += window + WINDOW - at;
        at = window + WINDOW;
    }
done:
    for (; mp_json_is_ordinary(*at); at++)
        *pool++ = *at;
    r->at = at;
    r->pool = pool;
}

static bool read_string(struct reader *r, const char **text, uint32_t *len) {
    const char *opening = r->at++;
    *text = r->pool;
    if (!read_short(r))
        for (read_quickly(r); *r->at != '"'; read_quickly(r))
            if (!read_character(r, opening))
                return false;
    r->at++;
    *len = (uint32_t)(r->pool - *text);
    *r->pool++ = '\0';
    return true;
}

static bool read_number(struct reader *r, struct mp_node *node) {
    const char *end = mp_json_skip_number(r->at);
    if (!end || *end == '.')
        return fail(r, r->at, "this is no JSON number", "write it like 1, 0.5 or 1e3, or put it in quotes");
    node->type = MP_NUMBER;
    node->len = (uint32_t)(end - r->at);
    node->text = memcpy(r->pool, r->at, node->len);
    r->pool += node->len;
    *r->pool++ = '\0';
    r->at = end;
    return true;
}

static bool read_word(struct reader *r, struct mp_node *node) {
    const char *word = *r->at == 't' ? "true" : "null";
    if (*r->at == 'f')
        word = "false";
    if (!mp_text_starts_with(r->at, word))
        return fail_expecting(r, "a value is expected here", "write a \"string\", a number, true, false, null, [ or {");
    node->type = *word == 'n' ? MP_NULL : MP_BOOL;
    node->text = word;
    node->len = (uint32_t)strlen(word);
    r->at += node->len;
    return true;
}

static bool read_key(struct reader *r, struct mp_node *member) {
    const char *opening = r->at;
    if (*opening != '"')
        return fail_expecting(r, "a key is expected here", "write the key in double quotes");
    member->key_start = (uint32_t)(opening - r->text);
    if (!read_string(r, &member->key, &member->key_len))
        return false;
    const char *after = r->at;
    skip_space(r);
    if (*r->at != ':')
        return fail_expecting(r, "a colon is expected after the key", "add the colon");
    if (r->at != after && after + strcspn(after, "\r\n:") < r->at)
        quirk(r, MP_QUIRK_BREAK_BEFORE_COLON, opening, member);
    if (r->at - opening > LONGEST_YAML_KEY)
        quirk(r, MP_QUIRK_LONG_KEY, opening, member);
    r->at++;
    skip_space(r);
    return true;
}

/* Passes the comma after a child, or stops at the closing bracket. */
static bool read_separator(struct reader *r, char close) {
    skip_space(r);
    if (*r->at == close)
        return true;
    if (*r->at != ',')
        return fail_expecting(r, close == '}' ? "a comma or } is expected here" : "a comma or ] is expected here",
                              "add the comma after the value before, or close the bracket");
    const char *comma = r->at++;
    skip_space(r);
    if (*r->at != close)
        return true;
    quirk(r, MP_QUIRK_TRAILING_COMMA, comma, NULL);
    return r->doc || fail(r, comma, "JSON has no trailing commas", "remove the comma");
}

static bool read_value(struct reader *r, struct mp_node *node);

static struct mp_node *new_node(struct reader *r) {
    struct mp_node *node = (void *)mp_arena_bytes(r->arena, sizeof *node);
    *node = (struct mp_node){.text = ""};
    return node;
}

static bool read_container(struct reader *r, struct mp_node *node) {
    char close = *r->at == '{' ? '}' : ']';
    node->type = close == '}' ? MP_OBJECT : MP_ARRAY;
    if (++r->depth > MP_LIMIT_DEPTH) {
        r->error = mp_doc_too_deep(node->start);
        return false;
    }
    r->at++;
    skip_space(r);
    while (*r->at != close) {
        if (++r->values > MP_LIMIT_VALUES) {
            r->error = mp_doc_too_many_values((size_t)(r->at - r->text));
            return false;
        }
        struct mp_node *child = mp_node_append(node, new_node(r));
        if ((close == '}' && !read_key(r, child)) || !read_value(r, child) || !read_separator(r, close))
            return false;
    }
    r->at++;
    r->depth--;
    if (r->doc && close == '}')
        mp_doc_note_duplicate_keys(r->doc, node);
    return true;
}

static bool read_value(struct reader *r, struct mp_node *node) {
    bool read;
    node->start = (uint32_t)(r->at - r->text);
    if (*r->at == '"') {
        node->type = MP_STRING;
        read = read_string(r, &node->text, &node->len);
    } else if (*r->at == '{' || *r->at == '[') {
        read = read_container(r, node);
    } else if (*r->at == '-' || mp_json_is_digit(*r->at)) {
        read = read_number(r, node);
    } else {
        read = read_word(r, node);
    }
    node->end = (uint32_t)(r->at - r->text);
    return read;
}

static bool read_whole(struct reader *r, struct mp_node *root) {
    skip_space(r);
    if (r->at == r->end)
        return fail(r, r->text, "there is no JSON value: the text is empty", "write a value, or remove it");
    if (!read_value(r, root))
        return false;
    skip_space(r);
    return r->at == r->end ||
           fail_expecting(r, "text follows the end of the value", "remove it; a JSON file holds one value");
}

static struct mp_node *read_text(struct mp_arena *arena, struct mp_doc *doc, const char *text, size_t len,
                                 struct mp_syntax_error *error) {
    struct reader r = {.arena = arena, .doc = doc, .text = text, .at = text, .end = text + len};
    /* It joins the arena at the end, since an arena sizes its blocks by what it holds already. */
    struct mp_arena strings = {0};
    r.pool = mp_arena_bytes(len > LONG_TEXT ? &strings : arena, len + 1);
    struct mp_node *root = new_node(&r);
    bool read = read_whole(&r, root);
    mp_arena_adopt(arena, &strings);
    if (doc)
        doc->values = r.values;
    if (error)
        *error = r.error;
    return read ? root : NULL;
}

struct mp_node *mp_json_parse(struct mp_arena *arena, const char *text, size_t len, struct mp_syntax_error *error) {
    return read_text(arena, NULL, text, len, error);
}

void mp_json_read(struct mp_doc *doc) {
    struct mp_node *root = read_text(&doc->arena, doc, doc->text, doc->len, &doc->error);
    if (root)
        MP_PUSH(&doc->arena, &doc->roots, root);
}
