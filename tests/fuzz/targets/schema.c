// SPDX-License-Identifier: Apache-2.0
/* Each part is a JSON Schema or a CRD, and its name is a path to look up in it. */
#include "jsonschema/schema.h"
#include "crd/adapt.h"
#include "crd/read.h"
#include "doc/write.h"
#include "fuzz.h"
#include "parts.h"

enum {
    GROWTH = 1 << 20, /* far below the product's limit, since growing to that is only slow */
    MOST_PATHS_TO_RESOLVE = 20,
};

static void check_paths(struct mp_arena *arena, const struct mp_entry *part) {
    struct mp_schema *schema = mp_schema_parse(arena, part->data, part->size);
    struct mp_strings path = mp_field_path_parse(arena, part->path);
    struct mp_field_path_result result = mp_schema_resolve(arena, schema, &path);
    FUZZ_REQUIRE(result.status == MP_FIELD_PATH_FOUND || result.status == MP_FIELD_PATH_UNCHECKED || result.problem);
    FUZZ_REQUIRE(!result.certain || result.suggestion.count);
    struct mp_schema_paths all = mp_schema_list(arena, schema);
    for (size_t i = 0; i < all.count && i < MOST_PATHS_TO_RESOLVE; i++) {
        path = mp_field_path_parse(arena, all.items[all.count - 1 - i].text);
        mp_schema_resolve(arena, schema, &path);
    }
}

static void check_adapted(struct mp_arena *arena, const struct mp_node *source, enum mp_schema_origin origin) {
    struct mp_adapted adapted;
    struct mp_error err = {0};
    size_t growth = GROWTH;
    if (!fuzz_ok(mp_crd_adapt(&adapted, arena, source, (struct mp_adapt_options){origin}, &growth, &err), &err))
        return;
    struct mp_buffer text = {0};
    mp_json_write(&text, adapted.schema, 0);
    FUZZ_REQUIRE(mp_json_is_valid(text.data, text.len, NULL));
    FUZZ_REQUIRE(mp_node_is(mp_node_get(adapted.schema, "type"), MP_STRING));
    mp_buffer_free(&text);
}

static void check_crds(struct mp_arena *arena, const struct mp_entry *part) {
    struct mp_findings findings = {0};
    struct mp_crd_reader reader = {.all_versions = true, .findings = &findings};
    struct mp_documents documents = {0};
    struct mp_error err = {0};
    if (fuzz_ok(mp_documents_add_text(&documents, "input", part->data, part->size, true, &err), &err))
        mp_crd_read(&reader, &documents);
    for (size_t i = 0; i < reader.types.count; i++)
        check_adapted(arena, reader.types.items[i]->schema, MP_ORIGIN_CRD);
    mp_crd_reader_free(&reader);
    mp_documents_free(&documents);
    mp_findings_free(&findings);
}

void fuzz_schema(const char *data, size_t size) {
    struct mp_arena arena = {0};
    struct mp_entries parts = fuzz_parts(&arena, data, size);
    for (size_t i = 0; i < parts.count; i++) {
        check_paths(&arena, &parts.items[i]);
        check_crds(&arena, &parts.items[i]);
        const struct mp_node *tree = fuzz_part_tree(&arena, &parts.items[i]);
        if (mp_node_is(tree, MP_OBJECT))
            check_adapted(&arena, tree, parts.items[i].size % 2 ? MP_ORIGIN_COMPONENT : MP_ORIGIN_JSON_SCHEMA);
    }
    mp_arena_free(&arena);
}
