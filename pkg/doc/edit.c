// SPDX-License-Identifier: Apache-2.0
/* Turns a change to a tree into edits of its text, laid out like the text around them. */
#include "doc/edit.h"

#include "doc/write.h"

#include <string.h>

/* False for a node that was made, or copied from an anchor: its text belongs to another place. */
static bool has_own_text(const struct mp_doc *doc, const struct mp_node *node) {
    if (!doc || !doc->text || !node->end)
        return false;
    for (; node->parent; node = node->parent) {
        const struct mp_node *parent = node->parent;
        if (node->key && (node->key_start > node->start || node->key_start < parent->start))
            return false;
        if (node->start < parent->start || node->end > parent->end)
            return false;
    }
    return true;
}

/* Where a value starts, after any YAML anchor and tag. */
static size_t content_start(const struct mp_doc *doc, const struct mp_node *node) {
    size_t at = node->start;
    while (at < node->end && (doc->text[at] == '&' || doc->text[at] == '!')) {
        at += strcspn(doc->text + at, " \t\r\n");
        at += strspn(doc->text + at, " \t\r\n");
    }
    return at < node->end ? at : node->end;
}

/* Goes back over any of `characters`. */
static size_t skip_back(const struct mp_doc *doc, size_t at, const char *characters) {
    while (at && strchr(characters, doc->text[at - 1]))
        at--;
    return at;
}

/* Whether it is a YAML array or object without brackets. */
static bool is_block(const struct mp_doc *doc, const struct mp_node *node) {
    return mp_node_count(node) && !strchr("[{", doc->text[content_start(doc, node)]);
}

static size_t entry_start(const struct mp_node *entry) {
    return entry->key ? entry->key_start : entry->start;
}

static size_t line_start(const struct mp_doc *doc, size_t at) {
    return mp_doc_position(doc, at).line_start;
}

static bool starts_line(const struct mp_doc *doc, size_t at) {
    at = skip_back(doc, at, " \t");
    return !at || strchr("\r\n", doc->text[at - 1]);
}

/* Starts a new line that lines up with `at`. */
static void add_line_like(struct mp_buffer *out, const struct mp_doc *doc, size_t at) {
    const char *first_break = doc->text + strcspn(doc->text, "\r\n");
    if (*first_break == '\r')
        mp_buffer_putc(out, '\r');
    if (*first_break != '\r' || first_break[1] == '\n')
        mp_buffer_putc(out, '\n');
    for (size_t i = line_start(doc, at); i < at; i++)
        mp_buffer_putc(out, doc->text[i] == '\t' ? '\t' : ' ');
}

/* Quotes a string as the scalar at `like` is quoted, where that is possible. */
static void add_string(struct mp_buffer *out, const struct mp_doc *doc, size_t like, const struct mp_node *string) {
    static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    char quote = doc->text[like];
    if (doc->syntax == MP_JSON || quote == '"' || strspn(string->text, word) != string->len) {
        mp_json_write_string(out, string->text, string->len);
    } else if (quote == '\'') {
        mp_buffer_printf(out, "'%s'", string->text);
    } else {
        mp_yaml_write(out, string);
        if (out->data[out->len - 1] == '\n')
            mp_buffer_set_len(out, out->len - 1);
    }
}

static bool has_line_break(const struct mp_node *value) {
    MP_FOR_EACH (child, value)
        if (has_line_break(child))
            return true;
    return memchr(value->text, '\n', value->len) != NULL;
}

/* Text of several lines would become a block scalar, which swallows a comment that follows it. */
static bool becomes_block(const struct mp_doc *doc, const struct mp_node *parent, const struct mp_node *value) {
    return value->count && is_block(doc, parent) && !has_line_break(value);
}

/* The columns that a dash and the spaces after it take. */
static size_t dash_width(const struct mp_doc *doc, size_t dash) {
    return doc->text[dash + 1] == ' ' ? 1 + strspn(doc->text + dash + 1, " ") : 2;
}

/* Adds a YAML block: below the key at `at`, or lined up after the dash there. */
static void add_block(struct mp_buffer *out, const struct mp_doc *doc, const struct mp_node *parent, size_t at,
                      const struct mp_node *value) {
    struct mp_buffer text = {0};
    size_t indent = parent->type == MP_OBJECT ? 2 : dash_width(doc, at);
    if (parent->type == MP_OBJECT)
        mp_buffer_putc(&text, '\n');
    mp_yaml_write(&text, value);
    for (size_t i = 0; i + 1 < text.len; i++) {
        if (text.data[i] == '\n') {
            add_line_like(out, doc, at);
            mp_buffer_repeat(out, ' ', indent);
        } else {
            mp_buffer_putc(out, text.data[i]);
        }
    }
    mp_buffer_free(&text);
}

/* Adds JSON of several lines for the entry at `at`, with the step by which that entry is indented in its parent. */
static void add_indented_json(struct mp_buffer *out, const struct mp_doc *doc, const struct mp_node *parent, size_t at,
                              const struct mp_node *value) {
    size_t outer = strspn(doc->text + line_start(doc, parent->start), " \t");
    size_t inner = at - line_start(doc, at);
    size_t step = inner > outer ? inner - outer : 0;
    struct mp_buffer text = {0};
    mp_json_write(&text, value, 1);
    for (const char *next = text.data; *next; next++) {
        if (*next != '\n') {
            mp_buffer_putc(out, *next);
            continue;
        }
        add_line_like(out, doc, at);
        for (; next[1] == ' '; next++)
            mp_buffer_add(out, doc->text + at - step, step);
    }
    mp_buffer_free(&text);
}

/* Adds a value of `parent`. The entry (or its dash) at `at` gives the layout, and the scalar at `like` the quotes. */
static void add_value(struct mp_buffer *out, const struct mp_doc *doc, const struct mp_node *parent, size_t at,
                      size_t like, const struct mp_node *value) {
    if (value->type == MP_STRING) {
        add_string(out, doc, like, value);
    } else if (becomes_block(doc, parent, value)) {
        add_block(out, doc, parent, at, value);
    } else if (value->count && !is_block(doc, parent) && starts_line(doc, at)) {
        add_indented_json(out, doc, parent, at, value);
    } else {
        mp_json_write(out, value, 0);
    }
}

/* Adds a member, or an item without its dash, that looks like `sibling`, which is NULL in an empty container. */
static void add_entry(struct mp_buffer *out, const struct mp_doc *doc, const struct mp_node *parent, size_t at,
                      const struct mp_node *sibling, const char *key, const struct mp_node *value) {
    size_t like = at;
    if (sibling)
        like = key ? sibling->key_start : content_start(doc, sibling);
    if (key) {
        add_string(out, doc, like, &(struct mp_node){.type = MP_STRING, .text = key, .len = (uint32_t)strlen(key)});
        bool compact = doc->syntax == MP_JSON && sibling && doc->text[sibling->start - 1] == ':';
        mp_buffer_puts(out, compact || becomes_block(doc, parent, value) ? ":" : ": ");
    }
    add_value(out, doc, parent, at, like, value);
}

/* Adds what goes between `entry` and a new neighbour, between brackets. */
static void add_separator(struct mp_buffer *out, const struct mp_doc *doc, const struct mp_node *entry) {
    size_t at = entry_start(entry);
    bool has_next = entry->next && entry->next->end;
    bool compact = has_next ? strncmp(doc->text + entry->end, ", ", 2) != 0 : doc->text[at - 1] == ',';
    mp_buffer_putc(out, ',');
    if (starts_line(doc, at))
        add_line_like(out, doc, at);
    else if (!compact)
        mp_buffer_putc(out, ' ');
}

/* Sets `at` to where an entry's key or dash is, and returns false if a dash is not on the entry's line. */
static bool find_entry(size_t *at, const struct mp_doc *doc, const struct mp_node *entry) {
    *at = entry_start(entry);
    if (entry->key || !is_block(doc, entry->parent))
        return true;
    size_t after_dash = skip_back(doc, *at, " ");
    *at = after_dash - 1;
    return after_dash && doc->text[*at] == '-';
}

void mp_edit_replace(struct mp_editor editor, size_t start, size_t end, const char *text) {
    MP_PUSH(editor.arena, editor.edits, (struct mp_edit){start, end, mp_arena_strdup(editor.arena, text)});
}

static bool replace_with(struct mp_editor editor, size_t start, size_t end, struct mp_buffer *text) {
    mp_edit_replace(editor, start, end, mp_buffer_text(text));
    mp_buffer_free(text);
    return true;
}

bool mp_edit_set(struct mp_editor editor, const struct mp_node *node, const struct mp_node *value) {
    const struct mp_doc *doc = editor.doc;
    if (!node->parent || !has_own_text(doc, node))
        return false;
    size_t at = 0;
    size_t like = content_start(doc, node);
    bool is_found = find_entry(&at, doc, node);
    if ((value->count && !is_found) || (like < node->end && doc->text[like] == '*'))
        return false;
    if (like < node->end && strchr("|>", doc->text[like]) &&
        doc->text[like + strcspn(doc->text + like, "#\r\n")] == '#')
        return false; /* the comment after the mark of a block scalar would be lost */
    if (value->type != MP_STRING && memchr(doc->text + node->start, '!', like - node->start))
        return false; /* the tag would give the value another type */

    size_t start = like;
    size_t end = like < node->end ? skip_back(doc, node->end, " \r\n") : node->end;
    bool opens_line = node->key && becomes_block(doc, node->parent, value);
    /* A block starts on the line after its key, so the gap after the colon changes too. It must hold no comment. */
    if (opens_line || (node->key && is_block(doc, node))) {
        start = skip_back(doc, start, " \t\r\n");
        if (memchr(doc->text + at, '#', start - at))
            return false;
    }
    struct mp_buffer out = {0};
    if (!opens_line && (start < like || (start == end && doc->text[start - 1] != ' ')))
        mp_buffer_putc(&out, ' ');
    add_value(&out, doc, node->parent, at, like, value);
    return replace_with(editor, start, end, &out);
}

bool mp_edit_rename_key(struct mp_editor editor, const struct mp_node *member, const char *key) {
    if (!member->key || !has_own_text(editor.doc, member))
        return false;
    const char *text = editor.doc->text;
    size_t start = member->key_start;
    if (text[start] == '"' || text[start] == '\'')
        start++;
    if (strncmp(text + start, member->key, member->key_len) != 0)
        return false;
    mp_edit_replace(editor, start, start + member->key_len, key);
    return true;
}

bool mp_edit_insert(struct mp_editor editor, const struct mp_node *sibling, const char *key,
                    const struct mp_node *value) {
    const struct mp_doc *doc = editor.doc;
    size_t at = 0;
    if (!mp_node_is(sibling->parent, key ? MP_OBJECT : MP_ARRAY) || !has_own_text(doc, sibling) ||
        !find_entry(&at, doc, sibling))
        return false;
    size_t start = entry_start(sibling);
    struct mp_buffer out = {0};
    add_entry(&out, doc, sibling->parent, at, sibling, key, value);
    if (is_block(doc, sibling->parent)) {
        add_line_like(&out, doc, at);
        mp_buffer_add(&out, doc->text + at, start - at); /* the new item took the sibling's dash */
    } else {
        add_separator(&out, doc, sibling);
    }
    return replace_with(editor, start, start, &out);
}

bool mp_edit_append(struct mp_editor editor, const struct mp_node *container, const char *key,
                    const struct mp_node *value) {
    const struct mp_doc *doc = editor.doc;
    if (!mp_node_is(container, key ? MP_OBJECT : MP_ARRAY) || !has_own_text(doc, container))
        return false;
    const struct mp_node *last = NULL;
    MP_FOR_EACH (entry, container)
        if (entry->end)
            last = entry;

    struct mp_buffer out = {0};
    size_t at = content_start(doc, container);
    size_t end = at + 1;
    if (is_block(doc, container)) {
        end = skip_back(doc, container->end, " \r\n");
        end += strcspn(doc->text + end, "\r\n");
        add_line_like(&out, doc, at);
        if (!key) {
            mp_buffer_putc(&out, '-');
            mp_buffer_repeat(&out, ' ', dash_width(doc, at) - 1);
        }
    } else if (last) {
        if (!has_own_text(doc, last))
            return false;
        at = entry_start(last);
        end = last->end;
        add_separator(&out, doc, last);
    } else {
        bool has_entry = false;
        for (size_t i = 0; i < editor.edits->count; i++)
            has_entry |= editor.edits->items[i].start == end;
        mp_buffer_puts(&out, has_entry ? ", " : "");
    }
    add_entry(&out, doc, container, at, last, key, value);
    return replace_with(editor, end, end, &out);
}

bool mp_edit_wrap_in_array(struct mp_editor editor, const struct mp_node *container) {
    const struct mp_doc *doc = editor.doc;
    if (!has_own_text(doc, container))
        return false;
    size_t start = content_start(doc, container);
    if (!is_block(doc, container)) {
        mp_edit_replace(editor, start, start, "[");
        mp_edit_replace(editor, container->end, container->end, "]");
        return true;
    }
    if (!starts_line(doc, start) || strchr("#*", doc->text[start]))
        return false;
    mp_edit_replace(editor, start, start, "- ");
    for (size_t at = start + 1; at < container->end; at++)
        if (strchr("\r\n", doc->text[at - 1]) && !strchr("\r\n", doc->text[at]))
            mp_edit_replace(editor, at, at, "  ");
    return true;
}

bool mp_edit_put(struct mp_editor editor, const struct mp_node *object, const char *key, const struct mp_node *value) {
    const struct mp_node *member = mp_node_get_nocase(object, key);
    return member ? mp_edit_set(editor, member, value) : mp_edit_append(editor, object, key, value);
}
