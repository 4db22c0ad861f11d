// SPDX-License-Identifier: Apache-2.0
/* Parses and loads a document of either syntax, and finds the line and column of an offset. */
#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "doc/json_scan.h"
#include "doc/readers.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    MOST_DUPLICATE_KEYS = 100,
    FEW_MEMBERS = 24,  /* up to here comparing every pair of keys beats an index */
    INDEX_STEP = 1024, /* bytes between two remembered positions */
};

/* Built when the first position is asked for, since most files have no finding. */
struct mp_line_index {
    _Atomic(struct mp_position *) steps;
};

void mp_doc_add_quirk(struct mp_doc *doc, enum mp_quirk_kind kind, size_t offset, const struct mp_node *node) {
    size_t alike = 0;
    for (size_t i = 0; i < doc->quirks.count; i++)
        alike += doc->quirks.items[i].kind == kind;
    if (alike < (kind == MP_QUIRK_DUPLICATE_KEY ? MOST_DUPLICATE_KEYS : 1))
        MP_PUSH(&doc->arena, &doc->quirks, (struct mp_quirk){kind, offset, node});
}

static bool repeats_a_key(const struct mp_node *member, const struct mp_node *from) {
    for (; from != member; from = from->next)
        if (from->key_len == member->key_len && *from->key == *member->key &&
            memcmp(from->key, member->key, member->key_len) == 0)
            return true;
    return false;
}

void mp_doc_note_duplicate_keys(struct mp_doc *doc, const struct mp_node *object) {
    struct mp_arena arena = {0};
    struct mp_map first_with_key = {0};
    MP_FOR_EACH (member, object) {
        const struct mp_node *from = object->first;
        if (object->count > FEW_MEMBERS) {
            void **first = mp_map_slot(&arena, &first_with_key, mp_node_index_key(&arena, member));
            if (!*first)
                *first = member;
            from = *first;
        }
        if (repeats_a_key(member, from))
            mp_doc_add_quirk(doc, MP_QUIRK_DUPLICATE_KEY, member->key_start, member);
    }
    mp_arena_free(&arena);
}

struct mp_syntax_error mp_doc_too_deep(size_t offset) {
    return (struct mp_syntax_error){.message = "nesting is deeper than the limit of 512 levels",
                                    .help = "flatten the document",
                                    .offset = offset,
                                    .past_limit = true};
}

struct mp_syntax_error mp_doc_too_many_values(size_t offset) {
    return (struct mp_syntax_error){.message = "the document is past the limit of 10 million values",
                                    .help = "split it",
                                    .offset = offset,
                                    .past_limit = true};
}

struct mp_doc *mp_doc_of_text(const char *data, size_t len) {
    struct mp_doc *doc = mp_alloc(1, sizeof *doc);
    doc->lines = mp_arena_alloc(&doc->arena, 1, sizeof *doc->lines);
    mp_doc_decode(doc, data, len);
    return doc;
}

struct mp_doc *mp_doc_parse(const char *data, size_t len, enum mp_syntax syntax) {
    struct mp_doc *doc = mp_doc_of_text(data, len);
    doc->syntax = syntax;
    if (!doc->error.message && syntax == MP_JSON)
        mp_json_read(doc);
    else if (!doc->error.message)
        mp_yaml_read(doc);
    if (doc->error.message)
        doc->roots.count = doc->quirks.count = 0;
    return doc;
}

struct mp_node *mp_doc_root(const struct mp_doc *doc) {
    return doc->roots.count ? doc->roots.items[0] : NULL;
}

void mp_doc_free(struct mp_doc *doc) {
    if (!doc)
        return;
    free(atomic_load(&doc->lines->steps));
    mp_arena_free(&doc->arena);
    free(doc);
}

struct mp_doc *mp_doc_parse_named(const char *name, const char *data, size_t len) {
    struct mp_doc *json = mp_doc_parse(data, len, MP_JSON);
    if (json->error.past_limit || (name && mp_text_ends_with_nocase(name, ".json")))
        return json;
    bool named_yaml = name && (mp_text_ends_with_nocase(name, ".yaml") || mp_text_ends_with_nocase(name, ".yml"));
    if (!json->error.message && (!named_yaml || mp_json_is_valid(json->text, json->len, NULL)))
        return json;
    struct mp_doc *yaml = mp_doc_parse(data, len, MP_YAML);
    /* When neither can read it, the one that came further knows the cause. */
    bool keep_json =
        !named_yaml && yaml->error.message && yaml->error.offset <= json->error.offset && json->error.offset;
    mp_doc_free(keep_json ? yaml : json);
    return keep_json ? json : yaml;
}

int mp_doc_fail_at(const struct mp_doc *doc, const char *name, struct mp_syntax_error error, struct mp_error *err) {
    struct mp_position at = mp_doc_position(doc, error.offset);
    mp_error_format(err, MP_ERR_INVALID, "%s:%zu:%zu: %s", name, at.line, at.column, error.message);
    return mp_error_help(err, "%s", error.help);
}

int mp_doc_check(const struct mp_doc *doc, const char *name, struct mp_error *err) {
    if (doc->error.message)
        return mp_doc_fail_at(doc, name, doc->error, err);
    for (size_t i = 0; i < doc->quirks.count; i++)
        if (doc->quirks.items[i].kind == MP_QUIRK_DUPLICATE_KEY)
            return mp_doc_fail_at(
                doc, name,
                (struct mp_syntax_error){"this key is given twice", "keep one of them", doc->quirks.items[i].offset},
                err);
    return 0;
}

int mp_doc_load(struct mp_doc **out, const char *path, struct mp_error *err) {
    struct mp_buffer bytes = {0};
    struct mp_arena arena = {0};
    *out = NULL;
    if (mp_fs_read(&bytes, path, MP_LIMIT_FILE_BYTES, err) < 0) {
        mp_buffer_free(&bytes);
        return -1;
    }
    size_t len = bytes.len;
    struct mp_doc *doc = mp_doc_parse_named(path, mp_buffer_finish(&bytes, &arena), len);
    mp_arena_adopt(&doc->arena, &arena);
    if (mp_doc_check(doc, mp_text_equal(path, "-") ? "standard input" : path, err) < 0) {
        mp_doc_free(doc);
        return -1;
    }
    *out = doc;
    return 0;
}

/* Whole lines need no count of their characters. Gives the offset that it reached. */
static size_t skip_lines(const char *text, struct mp_position *at, size_t from, size_t to) {
    if (memchr(text + from, '\r', to - from))
        return from;
    for (;;) {
        const char *newline = memchr(text + from, '\n', to - from);
        if (!newline)
            return from;
        from = (size_t)(newline + 1 - text);
        *at = (struct mp_position){.line = at->line + 1, .column = 1, .line_start = from};
    }
}

static struct mp_position walk(const struct mp_doc *doc, struct mp_position at, size_t from, size_t to) {
    for (size_t i = skip_lines(doc->text, &at, from, to); i < to; i++) {
        char c = doc->text[i];
        if (c == '\n' || (c == '\r' && doc->text[i + 1] != '\n'))
            at = (struct mp_position){.line = at.line + 1, .column = 1, .line_start = i + 1};
        else
            at.column += !mp_utf8_continues(doc->text[i]);
    }
    return at;
}

static const struct mp_position *steps_of(const struct mp_doc *doc) {
    struct mp_position *known = atomic_load(&doc->lines->steps);
    if (known)
        return known;
    size_t count = doc->len / INDEX_STEP + 1;
    struct mp_position *steps = mp_alloc(count, sizeof *steps);
    steps[0] = (struct mp_position){.line = 1, .column = 1};
    for (size_t i = 1; i < count; i++)
        steps[i] = walk(doc, steps[i - 1], (i - 1) * INDEX_STEP, i * INDEX_STEP);
    if (atomic_compare_exchange_strong(&doc->lines->steps, &known, steps))
        return steps;
    free(steps);
    return known;
}

struct mp_position mp_doc_position(const struct mp_doc *doc, size_t offset) {
    offset = offset < doc->len ? offset : doc->len;
    return walk(doc, steps_of(doc)[offset / INDEX_STEP], offset - offset % INDEX_STEP, offset);
}

size_t mp_doc_root_at(const struct mp_doc *doc, size_t line) {
    size_t low = 0, high = doc ? doc->roots.count : 0;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (mp_doc_position(doc, doc->roots.items[middle]->start).line <= line)
            low = middle;
        else
            high = middle;
    }
    return low;
}
