// SPDX-License-Identifier: Apache-2.0
#include "validate/edit.h"

#include "doc/write.h"

#include <string.h>

/* The text of the file that is being repaired. */
struct source {
    const char *text;
    size_t len;
    bool yaml;
};

static bool lies_in_parent(const struct mp_node *node) {
    const struct mp_node *parent = node->parent;
    if (node->key && (node->key_start > node->start || node->key_start < parent->start))
        return false;
    return node->start >= parent->start && node->end <= parent->end;
}

/* False for a node that was made, or copied from an anchor: its text belongs to another place. */
static bool open_source(struct source *out, const struct mp_definition *definition, const struct mp_node *node) {
    const struct mp_doc *doc = definition->file->doc;
    if (!doc || !doc->text || !node->end)
        return false;
    for (; node->parent; node = node->parent)
        if (!lies_in_parent(node))
            return false;
    *out = (struct source){doc->text, doc->len, doc->syntax == MP_YAML};
    return true;
}

/* Where a value starts, after any YAML anchor and tag. */
static size_t content_start(const struct source *source, const struct mp_node *node) {
    size_t at = node->start;
    while (at < node->end && (source->text[at] == '&' || source->text[at] == '!')) {
        at += strcspn(source->text + at, " \t\r\n");
        at += strspn(source->text + at, " \t\r\n");
    }
    return at < node->end ? at : node->end;
}

static bool is_flow(const struct source *source, const struct mp_node *container) {
    char first = source->text[content_start(source, container)];
    return first == '[' || first == '{';
}

static size_t line_start(const struct source *source, size_t at) {
    while (at && source->text[at - 1] != '\n' && source->text[at - 1] != '\r')
        at--;
    return at;
}

static const char *line_break(const struct source *source) {
    const char *first = source->text + strcspn(source->text, "\r\n");
    if (*first != '\r')
        return "\n";
    return first[1] == '\n' ? "\r\n" : "\r";
}

/* Starts a new line that lines up with `at`. */
static void add_line_like(struct mp_buffer *out, const struct source *source, size_t at) {
    mp_buffer_puts(out, line_break(source));
    for (size_t i = line_start(source, at); i < at; i++)
        mp_buffer_putc(out, source->text[i] == '\t' ? '\t' : ' ');
}

static bool starts_line(const struct source *source, size_t at) {
    while (at && (source->text[at - 1] == ' ' || source->text[at - 1] == '\t'))
        at--;
    return !at || source->text[at - 1] == '\n' || source->text[at - 1] == '\r';
}

static bool is_word(const char *text) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    return *text && !text[strspn(text, letters)];
}

/* Quotes `text` as the scalar at `like` is quoted, where that is possible. */
static void add_string_like(struct mp_buffer *out, const struct source *source, size_t like, const char *text) {
    char quote = source->text[like];
    if (!source->yaml || quote == '"' || (*text && !is_word(text))) {
        mp_json_write_string(out, text, strlen(text));
    } else if (quote == '\'') {
        mp_buffer_printf(out, "'%s'", text);
    } else {
        mp_yaml_write(out, &(struct mp_node){.type = MP_STRING, .text = text, .len = (uint32_t)strlen(text)});
        if (out->data[out->len - 1] == '\n')
            mp_buffer_set_len(out, out->len - 1);
    }
}

static bool attach(struct mp_findings *findings, size_t start, size_t end, struct mp_buffer *text) {
    mp_findings_edit(findings, start, end, mp_buffer_text(text));
    mp_buffer_free(text);
    return true;
}

bool mp_edit_set_string(struct mp_findings *findings, const struct mp_definition *definition,
                        const struct mp_node *scalar, const char *text) {
    struct source source;
    if (!open_source(&source, definition, scalar) || scalar->type == MP_ARRAY || scalar->type == MP_OBJECT)
        return false;
    size_t start = content_start(&source, scalar);
    if (start < scalar->end && strchr("|>*", source.text[start]))
        return false;
    struct mp_buffer out = {0};
    if (start == scalar->end && source.text[start - 1] != ' ')
        mp_buffer_putc(&out, ' ');
    add_string_like(&out, &source, start, text);
    return attach(findings, start, scalar->end, &out);
}

bool mp_edit_rename_key(struct mp_findings *findings, const struct mp_definition *definition,
                        const struct mp_node *member, const char *key) {
    struct source source;
    if (!member->key || !open_source(&source, definition, member))
        return false;
    size_t start =
        member->key_start + (source.text[member->key_start] == '"' || source.text[member->key_start] == '\'');
    if (strncmp(source.text + start, member->key, member->key_len) != 0)
        return false;
    mp_findings_edit(findings, start, start + member->key_len, key);
    return true;
}

/* What goes between a new entry of a flow container and the one that starts at `at`. */
static void add_separator(struct mp_buffer *out, const struct source *source, const struct mp_node *entry, size_t at) {
    mp_buffer_putc(out, ',');
    bool compact = entry->next ? strncmp(source->text + entry->end, ", ", 2) != 0 : source->text[at - 1] == ',';
    if (starts_line(source, at))
        add_line_like(out, source, at);
    else if (!compact)
        mp_buffer_putc(out, ' ');
}

bool mp_edit_insert_string(struct mp_findings *findings, const struct mp_definition *definition,
                           const struct mp_node *item, const char *text) {
    struct source source;
    if (!mp_node_is(item->parent, MP_ARRAY) || !open_source(&source, definition, item))
        return false;
    bool flow = is_flow(&source, item->parent);
    size_t dash = item->start;
    while (!flow && dash && source.text[--dash] == ' ')
        continue;
    if (!flow && source.text[dash] != '-')
        return false;

    struct mp_buffer out = {0};
    add_string_like(&out, &source, content_start(&source, item), text);
    if (flow) {
        add_separator(&out, &source, item, item->start);
    } else {
        add_line_like(&out, &source, dash);
        mp_buffer_add(&out, source.text + dash, item->start - dash);
    }
    return attach(findings, item->start, item->start, &out);
}

bool mp_edit_insert_member(struct mp_findings *findings, const struct mp_definition *definition,
                           const struct mp_node *member, const char *key, const char *text) {
    struct source source;
    if (!member->key || !open_source(&source, definition, member))
        return false;
    struct mp_buffer out = {0};
    add_string_like(&out, &source, member->key_start, key);
    mp_buffer_puts(&out, !source.yaml && source.text[member->start - 1] == ':' ? ":" : ": ");
    add_string_like(&out, &source, member->key_start, text);
    if (is_flow(&source, member->parent))
        add_separator(&out, &source, member, member->key_start);
    else
        add_line_like(&out, &source, member->key_start);
    return attach(findings, member->key_start, member->key_start, &out);
}

bool mp_edit_wrap_in_array(struct mp_findings *findings, const struct mp_definition *definition,
                           const struct mp_node *container) {
    struct source source;
    if (!open_source(&source, definition, container))
        return false;
    size_t start = content_start(&source, container);
    if (is_flow(&source, container)) {
        mp_findings_edit(findings, start, start, "[");
        mp_findings_edit(findings, container->end, container->end, "]");
        return true;
    }
    if (!starts_line(&source, start) || strchr("#*", source.text[start]))
        return false;
    mp_findings_edit(findings, start, start, "- ");
    for (size_t at = start + 1; at < container->end; at++)
        if (strchr("\r\n", source.text[at - 1]) && !strchr("\r\n", source.text[at]))
            mp_findings_edit(findings, at, at, "  ");
    return true;
}
