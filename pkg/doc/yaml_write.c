// SPDX-License-Identifier: Apache-2.0
/* Writes a tree as block-style YAML. */
#include "base/text.h"
#include "doc/write.h"

#include <string.h>
#include <yaml.h>

static int append_output(void *out, unsigned char *bytes, size_t size) {
    mp_buffer_add(out, bytes, size);
    return 1;
}

/* The events are well formed and their text is valid, so only memory can fail. */
static void emit(yaml_emitter_t *emitter, yaml_event_t *event, int initialised) {
    if (!initialised || !yaml_emitter_emit(emitter, event))
        mp_memory_exhausted();
}

static void emit_scalar(yaml_emitter_t *emitter, const char *text, size_t len, yaml_scalar_style_t style) {
    yaml_event_t event;
    emit(emitter, &event, yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text, (int)len, 1, 1, style));
}

/* Numbers, dates and times all start with a digit, after a sign or a point. */
static bool looks_typed(const char *text) {
    static const char *const words[] = {"",   "~",  "null", "true", "false", "y",   "n",  "yes",
                                        "no", "on", "off",  "<<",   "=",     "inf", "nan"};
    const char *body = text + strspn(text, "+-._");
    for (size_t i = 0; i < MP_COUNT(words); i++)
        if (mp_text_equal_nocase(body, words[i]))
            return true;
    return *body >= '0' && *body <= '9';
}

/* libyaml would write these raw, and a reader folds them as line breaks. */
static bool has_unicode_break(const char *text) {
    return strstr(text, "\xC2\x85") || strstr(text, "\xE2\x80\xA8") || strstr(text, "\xE2\x80\xA9");
}

static void emit_string(yaml_emitter_t *emitter, const char *text, size_t len) {
    struct mp_buffer valid = {0};
    for (size_t i = 0; i < len;) {
        uint32_t c = 0;
        size_t size = mp_utf8_decode(&c, text + i, len - i);
        mp_buffer_add(&valid, size ? text + i : "\xEF\xBF\xBD", size ? size : 3);
        i += size ? size : 1;
    }
    yaml_scalar_style_t style = memchr(text, '\n', len) ? YAML_LITERAL_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
    if ((style == YAML_ANY_SCALAR_STYLE && looks_typed(text)) || has_unicode_break(text) ||
        mp_text_ends_with(text, "\n\n") || *text == '\n')
        style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    emit_scalar(emitter, mp_buffer_text(&valid), valid.len, style);
    mp_buffer_free(&valid);
}

static void emit_node(yaml_emitter_t *emitter, const struct mp_node *node) {
    yaml_event_t event;
    if (node->type == MP_OBJECT) {
        emit(emitter, &event, yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_MAPPING_STYLE));
        MP_FOR_EACH (member, node) {
            emit_string(emitter, member->key, member->key_len);
            emit_node(emitter, member);
        }
        emit(emitter, &event, yaml_mapping_end_event_initialize(&event));
    } else if (node->type == MP_ARRAY) {
        emit(emitter, &event, yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_SEQUENCE_STYLE));
        MP_FOR_EACH (item, node)
            emit_node(emitter, item);
        emit(emitter, &event, yaml_sequence_end_event_initialize(&event));
    } else if (node->type == MP_STRING) {
        emit_string(emitter, node->text, node->len);
    } else {
        emit_scalar(emitter, node->text, node->len, YAML_PLAIN_SCALAR_STYLE);
    }
}

void mp_yaml_write(struct mp_buffer *out, const struct mp_node *node) {
    static const struct mp_node null = {.type = MP_NULL, .text = "null", .len = 4};
    yaml_emitter_t emitter;
    yaml_event_t event;
    if (!yaml_emitter_initialize(&emitter))
        mp_memory_exhausted();
    yaml_emitter_set_output(&emitter, append_output, out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    emit(&emitter, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(&emitter, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
    emit_node(&emitter, node ? node : &null);
    emit(&emitter, &event, yaml_document_end_event_initialize(&event, 1));
    emit(&emitter, &event, yaml_stream_end_event_initialize(&event));
    yaml_emitter_delete(&emitter);
}
