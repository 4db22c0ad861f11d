// SPDX-License-Identifier: Apache-2.0
/* Any bytes as JSON and as YAML. What parses must survive being written in either syntax. */
#include "base/limits.h"
#include "doc/write.h"
#include "fuzz.h"

#include <string.h>

enum { LARGEST_TREE_TO_WRITE = 1 << 20 }; /* aliases may grow a few bytes to the file limit, which is only slow */

static void check_places(const struct mp_doc *doc, const struct mp_node *node, size_t depth) {
    FUZZ_REQUIRE(node->start <= node->end && node->end <= doc->len && node->key_start <= doc->len);
    FUZZ_REQUIRE(depth <= MP_LIMIT_DEPTH && !node->text[node->len]);
    size_t children = 0;
    MP_FOR_EACH (child, node) {
        FUZZ_REQUIRE(child->parent == node && (node->type == MP_OBJECT) == (child->key != NULL));
        check_places(doc, child, depth + 1);
        children++;
    }
    FUZZ_REQUIRE(children == node->count);
}

static void check_round_trip(const struct mp_node *tree, enum mp_syntax written_as, enum mp_syntax read_as) {
    struct mp_arena arena = {0};
    struct mp_buffer text = {0};
    mp_doc_write(&text, tree, written_as);
    struct mp_doc *again = mp_doc_parse(text.data, text.len, read_as);
    FUZZ_REQUIRE(!again->error.message && again->roots.count == 1);
    FUZZ_REQUIRE(strcmp(mp_json_text(&arena, tree), mp_json_text(&arena, again->roots.items[0])) == 0);
    mp_doc_free(again);
    mp_buffer_free(&text);
    mp_arena_free(&arena);
}

static bool has_quirk(const struct mp_doc *doc, enum mp_quirk_kind kind) {
    for (size_t i = 0; i < doc->quirks.count; i++)
        if (doc->quirks.items[i].kind == kind)
            return true;
    return false;
}

/* YAML reads no key of more than 1,024 bytes on one line. */
static bool suits_a_yaml_parser(const struct mp_node *tree) {
    struct mp_buffer text = {0};
    mp_doc_write(&text, tree, MP_JSON);
    struct mp_doc *json = mp_doc_parse(text.data, text.len, MP_JSON);
    bool suits = !has_quirk(json, MP_QUIRK_LONG_KEY);
    mp_doc_free(json);
    mp_buffer_free(&text);
    return suits;
}

static void check_tree(const struct mp_doc *doc, const struct mp_node *tree) {
    struct mp_arena arena = {0};
    check_places(doc, tree, 0);
    check_round_trip(tree, MP_JSON, MP_JSON);
    check_round_trip(tree, MP_YAML, MP_YAML);
    if (suits_a_yaml_parser(tree))
        check_round_trip(tree, MP_JSON, MP_YAML);
    if (!has_quirk(doc, MP_QUIRK_DUPLICATE_KEY))
        FUZZ_REQUIRE(mp_node_equal(tree, mp_node_copy(&arena, tree)));
    mp_arena_free(&arena);
}

static void check_document(const char *data, size_t size, enum mp_syntax syntax) {
    struct mp_doc *doc = mp_doc_parse(data, size, syntax);
    struct mp_error err = {0};
    fuzz_ok(mp_doc_check(doc, "input", &err), &err);
    FUZZ_REQUIRE(!doc->error.message || (doc->error.help && doc->error.offset <= doc->len));
    for (size_t i = 0; i < doc->roots.count && doc->arena.total < LARGEST_TREE_TO_WRITE; i++)
        check_tree(doc, doc->roots.items[i]);
    mp_doc_free(doc);
}

void fuzz_document(const char *data, size_t size) {
    struct mp_arena arena = {0};
    FUZZ_REQUIRE((mp_json_parse(&arena, data, size, NULL) != NULL) == mp_json_is_valid(data, size, NULL));
    mp_arena_free(&arena);
    check_document(data, size, MP_JSON);
    check_document(data, size, MP_YAML);
}
