// SPDX-License-Identifier: Apache-2.0
/* Writes a tree as JSON, and a whole file in either syntax. */
#include "base/outfile.h"
#include "base/text.h"
#include "doc/json_scan.h"
#include "doc/write.h"

#include <math.h>
#include <stdlib.h>

/* What a terminal would obey, or a YAML parser misread. */
static bool needs_escape(uint32_t c) {
    return mp_text_steers_terminal(c) || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
}

static size_t write_special(struct mp_buffer *out, const char *at, size_t len) {
    static const char meanings[] = "\"\\\n\r\t";
    const char *short_form = memchr(meanings, *at, sizeof meanings - 1);
    uint32_t c = 0;
    size_t size = mp_utf8_decode(&c, at, len);
    if (short_form)
        mp_buffer_add(out, (char[]){'\\', "\"\\nrt"[short_form - meanings]}, 2);
    else if (!size || needs_escape(c))
        mp_buffer_printf(out, "\\u%04x", size ? (unsigned)c : 0xFFFDU);
    else
        mp_buffer_add(out, at, size);
    return size ? size : 1;
}

void mp_json_write_string(struct mp_buffer *out, const char *text, size_t len) {
    mp_buffer_putc(out, '"');
    for (const char *end = text + len; text < end;) {
        const char *special = mp_json_skip_ordinary(text, end);
        mp_buffer_add(out, text, (size_t)(special - text));
        text = special < end ? special + write_special(out, special, (size_t)(end - special)) : end;
    }
    mp_buffer_putc(out, '"');
}

static void new_line(struct mp_buffer *out, size_t indent, size_t depth) {
    if (indent) {
        mp_buffer_putc(out, '\n');
        mp_buffer_repeat(out, ' ', indent * depth);
    }
}

static void write_value(struct mp_buffer *out, const struct mp_node *node, size_t indent, size_t depth) {
    if (mp_node_is(node, MP_STRING)) {
        mp_json_write_string(out, node->text, node->len);
        return;
    }
    if (!mp_node_is(node, MP_ARRAY) && !mp_node_is(node, MP_OBJECT)) {
        mp_buffer_puts(out, node ? node->text : "null");
        return;
    }
    mp_buffer_putc(out, node->type == MP_OBJECT ? '{' : '[');
    MP_FOR_EACH (child, node) {
        new_line(out, indent, depth + 1);
        if (node->type == MP_OBJECT) {
            mp_json_write_string(out, child->key, child->key_len);
            mp_buffer_puts(out, indent ? ": " : ":");
        }
        write_value(out, child, indent, depth + 1);
        if (child->next)
            mp_buffer_putc(out, ',');
        else
            new_line(out, indent, depth);
    }
    mp_buffer_putc(out, node->type == MP_OBJECT ? '}' : ']');
}

void mp_json_write(struct mp_buffer *out, const struct mp_node *node, size_t indent) {
    write_value(out, node, indent, 0);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const struct mp_node *const *)a)->key, (*(const struct mp_node *const *)b)->key);
}

/* 1.0, 1e0 and 1 are one number. */
static void write_number_by_value(struct mp_buffer *out, const struct mp_node *number) {
    double value = strtod(number->text, NULL);
    if (value == 0)
        mp_buffer_putc(out, '0');
    else if (strpbrk(number->text, ".eE") && isfinite(value))
        mp_buffer_printf(out, "%.17g", value);
    else
        mp_buffer_puts(out, number->text);
}

static void write_children_sorted(struct mp_buffer *out, const struct mp_node *node) {
    const struct mp_node **children = mp_alloc(node->count, sizeof *children);
    size_t count = 0;
    MP_FOR_EACH (child, node)
        children[count++] = child;
    if (node->type == MP_OBJECT)
        mp_sort(children, count, sizeof *children, compare_keys);
    mp_buffer_putc(out, node->type == MP_OBJECT ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        mp_buffer_puts(out, i ? "," : "");
        if (node->type == MP_OBJECT) {
            mp_json_write_string(out, children[i]->key, children[i]->key_len);
            mp_buffer_putc(out, ':');
        }
        mp_json_write_sorted(out, children[i]);
    }
    mp_buffer_putc(out, node->type == MP_OBJECT ? '}' : ']');
    free(children);
}

void mp_json_write_sorted(struct mp_buffer *out, const struct mp_node *node) {
    if (mp_node_is(node, MP_NUMBER))
        write_number_by_value(out, node);
    else if (mp_node_count(node))
        write_children_sorted(out, node);
    else
        mp_json_write(out, node, 0);
}

const char *mp_json_text(struct mp_arena *arena, const struct mp_node *node) {
    struct mp_buffer text = {0};
    mp_json_write(&text, node, 0);
    return mp_buffer_finish(&text, arena);
}

void mp_doc_write(struct mp_buffer *out, const struct mp_node *node, enum mp_syntax syntax) {
    if (syntax == MP_YAML) {
        mp_yaml_write(out, node);
        return;
    }
    mp_json_write(out, node, 2);
    mp_buffer_putc(out, '\n');
}

int mp_doc_save(const char *path, const struct mp_node *node, enum mp_syntax syntax, struct mp_error *err) {
    struct mp_buffer text = {0};
    mp_doc_write(&text, node, syntax);
    int rc = mp_outfile_write(path, text.data, text.len, err);
    mp_buffer_free(&text);
    return rc;
}

const char *mp_syntax_extension(enum mp_syntax syntax) {
    return syntax == MP_YAML ? "yaml" : "json";
}
