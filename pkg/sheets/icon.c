// SPDX-License-Identifier: Apache-2.0
/* Writes a model's icon anew as Meshery's generator does, so that a model from either tool is the same model. */
#include "sheets/icon.h"

#include "base/text.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

struct rewrite {
    struct mp_arena *arena;
    struct mp_strings namespaces; /* the default one of each open element, or NULL */
    bool is_svg;
    struct mp_buffer out;
};

/* With the entities that Go's encoder chooses. */
static void add_escaped(struct mp_buffer *out, const char *text, size_t len, bool is_attribute) {
    for (size_t i = 0; i < len; i++) {
        if (text[i] == '&')
            mp_buffer_puts(out, "&amp;");
        else if (text[i] == '<')
            mp_buffer_puts(out, "&lt;");
        else if (text[i] == '>')
            mp_buffer_puts(out, "&gt;");
        else if (text[i] == '"' || text[i] == '\'')
            mp_buffer_printf(out, "&#%d;", text[i]);
        else if (text[i] == '\t' || text[i] == '\r' || (text[i] == '\n' && is_attribute))
            mp_buffer_printf(out, "&#x%X;", (unsigned)text[i]);
        else
            mp_buffer_putc(out, text[i]);
    }
}

static void add_attribute(struct mp_buffer *out, const char *name, const char *value) {
    mp_buffer_printf(out, " %s=\"", name);
    add_escaped(out, value, strlen(value), true);
    mp_buffer_putc(out, '"');
}

static const char *value_of(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (mp_text_equal(attributes[0], name))
            return attributes[1];
    return NULL;
}

static void open_element(void *context, const char *name, const char **attributes) {
    static const char *const sizes[] = {"height", "width", NULL};
    struct rewrite *rewrite = context;
    size_t depth = rewrite->namespaces.count;
    bool is_resized = depth == 0 && mp_text_equal(name, "svg");
    const char *xmlns = depth ? rewrite->namespaces.items[depth - 1] : NULL;
    if (value_of(attributes, "xmlns"))
        xmlns = mp_arena_strdup(rewrite->arena, value_of(attributes, "xmlns"));
    MP_PUSH(rewrite->arena, &rewrite->namespaces, xmlns);
    rewrite->is_svg |= is_resized;

    mp_buffer_printf(&rewrite->out, "<%s", name);
    if (xmlns)
        add_attribute(&rewrite->out, "xmlns", xmlns);
    for (const char **pair = attributes; pair[0] && pair[1]; pair += 2)
        if (!mp_text_equal(pair[0], "xmlns"))
            add_attribute(&rewrite->out, pair[0], is_resized && mp_text_in(pair[0], sizes) ? "20" : pair[1]);
    for (const char *const *size = sizes; is_resized && *size; size++)
        if (!value_of(attributes, *size))
            add_attribute(&rewrite->out, *size, "20");
    mp_buffer_putc(&rewrite->out, '>');
}

static void close_element(void *context, const char *name) {
    struct rewrite *rewrite = context;
    rewrite->namespaces.count--;
    mp_buffer_printf(&rewrite->out, "</%s>", name);
}

static void add_text(void *context, const char *text, int len) {
    add_escaped(&((struct rewrite *)context)->out, text, (size_t)len, false);
}

static void add_comment(void *context, const char *text) {
    mp_buffer_printf(&((struct rewrite *)context)->out, "<!--%s-->", text);
}

const char *mp_sheet_model_icon(struct mp_arena *arena, const char *text) {
    static const XML_Memory_Handling_Suite memory = {mp_malloc, mp_resize, free};
    struct rewrite rewrite = {.arena = arena};
    XML_Parser parser = XML_ParserCreate_MM("UTF-8", &memory, NULL);
    XML_SetUserData(parser, &rewrite);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetCharacterDataHandler(parser, add_text);
    XML_SetCommentHandler(parser, add_comment);
    mp_buffer_puts(&rewrite.out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?><!DOCTYPE svg>");
    if (XML_Parse(parser, text, (int)strlen(text), XML_TRUE) == XML_STATUS_OK && rewrite.is_svg)
        text = mp_buffer_finish(&rewrite.out, arena);
    XML_ParserFree(parser);
    mp_buffer_free(&rewrite.out);
    return text;
}
