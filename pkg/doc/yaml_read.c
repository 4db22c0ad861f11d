// SPDX-License-Identifier: Apache-2.0
/* Builds trees from libyaml's events, with positions, aliases and merges. */
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "doc/readers.h"

#include <string.h>
#include <yaml.h>

struct reader {
    struct mp_doc *doc;
    struct mp_arena *arena;
    yaml_parser_t parser;
    yaml_event_t event;
    struct mp_map anchors;
    size_t grown;             /* bytes added by aliases */
    size_t character, offset; /* one known pair, since libyaml counts characters and the tree bytes */
};

static size_t offset_of(struct reader *r, yaml_mark_t mark) {
    const char *text = r->doc->text;
    for (; r->character < mark.index && r->offset < r->doc->len; r->character++)
        do
            r->offset++;
        while (mp_utf8_continues(text[r->offset]));
    for (; r->character > mark.index; r->character--)
        do
            r->offset--;
        while (r->offset && mp_utf8_continues(text[r->offset]));
    return r->offset;
}

static struct mp_node *fail(struct reader *r, size_t offset, const char *message, const char *help) {
    r->doc->error = (struct mp_syntax_error){.message = message, .help = help, .offset = offset};
    return NULL;
}

static void fail_as_parser_says(struct reader *r) {
    const yaml_parser_t *parser = &r->parser;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        mp_memory_exhausted();
    size_t offset = parser->error == YAML_READER_ERROR ? parser->problem_offset : offset_of(r, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR && strstr(parser->problem, "control"))
        fail(r, offset, "YAML cannot hold this raw control character",
             "remove it, or write it as an escape in double quotes");
    else if (parser->error == YAML_READER_ERROR)
        fail(r, offset, "the text is not valid UTF-8", "save the file as UTF-8; it may be Latin-1 or Windows-1252 now");
    else if (r->doc->text[offset] == '\t')
        fail(r, offset, "YAML does not allow a tab here", "indent with spaces");
    else
        fail(r, offset,
             mp_arena_printf(r->arena, "%s%s%s", parser->problem, parser->context ? " " : "",
                             parser->context ? parser->context : ""),
             "check the indentation, and quote text that holds \": \" or starts with a symbol");
}

static bool advance(struct reader *r) {
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return true;
    fail_as_parser_says(r);
    return false;
}

/* Charges a copy of `node` at `depth` to the limits. */
static bool may_expand(struct reader *r, const struct mp_node *node, size_t depth, size_t offset) {
    r->grown += sizeof *node + node->len + node->key_len;
    if (r->grown > MP_LIMIT_FILE_BYTES) {
        fail(r, offset, "aliases expand past the limit of 64 MiB for one file", "repeat less, or split the file");
        r->doc->error.past_limit = true;
        return false;
    }
    if (depth >= MP_LIMIT_DEPTH && (node->type == MP_ARRAY || node->type == MP_OBJECT)) {
        r->doc->error = mp_doc_too_deep(offset);
        return false;
    }
    MP_FOR_EACH (child, node)
        if (!may_expand(r, child, depth + 1, offset))
            return false;
    return true;
}

/* The copy keeps the anchor's positions, which is where a fault in it is to be mended. */
static struct mp_node *read_alias(struct reader *r, size_t depth, size_t start) {
    const char *name = (const char *)r->event.data.alias.anchor;
    const struct mp_node *anchored = mp_map_get(&r->anchors, name);
    if (!anchored)
        return fail(r, start, mp_arena_printf(r->arena, "no anchor &%s is complete before this alias", name),
                    "define the anchor first, or quote the text");
    return may_expand(r, anchored, depth, start) ? mp_node_borrow(r->arena, anchored) : NULL;
}

static struct mp_node *read_scalar(struct reader *r, size_t start) {
    static const char *const typed_tags[] = {YAML_NULL_TAG, YAML_BOOL_TAG, YAML_INT_TAG, YAML_FLOAT_TAG, NULL};
    static const char *const text_tags[] = {YAML_STR_TAG, YAML_TIMESTAMP_TAG, "tag:yaml.org,2002:value", "!", NULL};
    const char *tag = (const char *)r->event.data.scalar.tag;
    struct mp_node *node =
        mp_node_new_text(r->arena, MP_STRING, (const char *)r->event.data.scalar.value, r->event.data.scalar.length);
    bool is_merge = mp_text_equal(tag, "tag:yaml.org,2002:merge") && mp_text_equal(node->text, "<<");
    if (tag ? is_merge || mp_text_in(tag, typed_tags) : r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        mp_yaml_resolve_plain(r->arena, node);
    else if (tag && !mp_text_in(tag, text_tags))
        return fail(r, start, mp_arena_printf(r->arena, "the tag %s has no meaning in JSON", tag),
                    "write the value itself");
    node->end = (uint32_t)offset_of(r, r->event.end_mark);
    return node;
}

static void merge_from(struct reader *r, struct mp_node *object, struct mp_map *keys, const struct mp_node *source) {
    MP_FOR_EACH (member, source) {
        void **taken = mp_map_slot(r->arena, keys, mp_node_index_key(r->arena, member));
        if (!*taken)
            *taken = mp_node_append(object, mp_node_borrow(r->arena, member));
    }
}

/* `<<` brings in the members that the object lacks; of several sources the first wins. */
static bool merge(struct reader *r, struct mp_node *object, const struct mp_node *sources) {
    struct mp_map keys = {0};
    MP_FOR_EACH (member, object)
        mp_map_put(r->arena, &keys, mp_node_index_key(r->arena, member), member);
    MP_FOR_EACH (value, sources) {
        for (const struct mp_node *source = value->type == MP_ARRAY ? value->first : value; source;
             source = source == value ? NULL : source->next) {
            if (source->type != MP_OBJECT)
                return fail(r, source->start, "only a mapping can be merged with <<", "name the anchor of a mapping");
            if (!may_expand(r, source, 0, source->start))
                return false;
            merge_from(r, object, &keys, source);
        }
    }
    return true;
}

static struct mp_node *read_node(struct reader *r, size_t depth);

static bool read_member(struct reader *r, struct mp_node *object, struct mp_node *merges, size_t depth) {
    const struct mp_node *key = read_node(r, depth);
    r->doc->values--; /* a key does not count as a value */
    if (key && (key->type == MP_ARRAY || key->type == MP_OBJECT))
        return fail(r, key->start, "a key must be plain text", "quote it; {{ }} templates must be rendered first");
    struct mp_node *value = key && advance(r) ? read_node(r, depth) : NULL;
    if (!value)
        return false;
    value->key = key->plain ? key->plain : key->text;
    value->key_len = key->plain ? (uint32_t)strlen(key->plain) : key->len;
    value->key_start = key->start;
    mp_node_append(mp_text_equal(key->plain, "<<") ? merges : object, value);
    return true;
}

static struct mp_node *read_container(struct reader *r, size_t depth, size_t start) {
    if (depth >= MP_LIMIT_DEPTH) {
        r->doc->error = mp_doc_too_deep(start);
        return NULL;
    }
    struct mp_node *node = mp_node_new(r->arena, r->event.type == YAML_MAPPING_START_EVENT ? MP_OBJECT : MP_ARRAY);
    struct mp_node merges = {.type = MP_ARRAY};
    size_t content_end = start;
    while (advance(r) && r->event.type != YAML_MAPPING_END_EVENT && r->event.type != YAML_SEQUENCE_END_EVENT) {
        if (node->type == MP_ARRAY) {
            struct mp_node *item = read_node(r, depth + 1);
            if (!item)
                return NULL;
            mp_node_append(node, item);
        } else if (!read_member(r, node, &merges, depth + 1)) {
            return NULL;
        }
        content_end = r->offset;
    }
    if (r->doc->error.message || (merges.count && !merge(r, node, &merges)))
        return NULL;
    /* A block has no bracket, and libyaml ends it only where the next thing starts. */
    bool has_bracket = r->event.end_mark.index > r->event.start_mark.index;
    node->end = (uint32_t)(has_bracket ? offset_of(r, r->event.end_mark) : content_end);
    if (node->type == MP_OBJECT)
        mp_doc_note_duplicate_keys(r->doc, node);
    return node;
}

static const yaml_char_t *anchor_of(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT)
        return event->data.scalar.anchor;
    return event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                   : event->data.sequence_start.anchor;
}

/* Leaves r->offset at the end of the node's text. */
static struct mp_node *read_node(struct reader *r, size_t depth) {
    size_t start = offset_of(r, r->event.start_mark);
    if (++r->doc->values > MP_LIMIT_VALUES) {
        r->doc->error = mp_doc_too_many_values(start);
        return NULL;
    }
    if (r->event.type == YAML_ALIAS_EVENT) {
        offset_of(r, r->event.end_mark);
        return read_alias(r, depth, start);
    }
    const char *anchor = anchor_of(&r->event) ? mp_arena_strdup(r->arena, (const char *)anchor_of(&r->event)) : NULL;
    struct mp_node *node = r->event.type == YAML_SCALAR_EVENT ? read_scalar(r, start) : read_container(r, depth, start);
    if (node)
        node->start = (uint32_t)start;
    if (node && anchor)
        mp_map_put(r->arena, &r->anchors, anchor, node);
    return node;
}

void mp_yaml_read(struct mp_doc *doc) {
    struct reader r = {.doc = doc, .arena = &doc->arena};
    if (!yaml_parser_initialize(&r.parser))
        mp_memory_exhausted();
    yaml_parser_set_encoding(&r.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)doc->text, doc->len);
    while (!doc->error.message && advance(&r) && r.event.type != YAML_STREAM_END_EVENT) {
        if (r.event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        r.anchors = (struct mp_map){0};
        struct mp_node *root = advance(&r) ? read_node(&r, 0) : NULL;
        if (root && !mp_text_equal(root->plain, ""))
            MP_PUSH(&doc->arena, &doc->roots, root);
    }
    doc->values += r.grown / sizeof(struct mp_node);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
}
