// SPDX-License-Identifier: Apache-2.0
/* The parts are the files of a model. They go through validation, and then through all that works on a package. */
#include "author/convert.h"
#include "base/text.h"
#include "diff/release.h"
#include "fuzz.h"
#include "graph/graph.h"
#include "model/index.h"
#include "outside.h"
#include "parts.h"
#include "prove/proof.h"
#include "report/report.h"
#include "validate/fix.h"
#include "validate/validate.h"

static void check_inert(const struct mp_buffer *text) {
    for (size_t at = 0; at < text->len; at++)
        FUZZ_REQUIRE((unsigned char)text->data[at] >= ' ' || text->data[at] == '\n' || text->data[at] == '\t');
}

static void check_reports(const struct mp_findings *findings) {
    static const char *const formats[] = {"text", "json", "sarif", "junit", "github"};
    static const char *const in_json[] = {"json", "sarif", NULL};
    struct mp_arena arena = {0};
    struct mp_report report = {.command = "validate",
                               .findings = (const struct mp_finding *const *)findings->items,
                               .finding_count = findings->count,
                               .summary = mp_node_new(&arena, MP_OBJECT),
                               .result = mp_node_new(&arena, MP_OBJECT)};
    for (size_t i = 0; i < MP_COUNT(formats); i++) {
        struct mp_buffer text = {0};
        mp_report_format_find(formats[i])->write(&text, &report);
        check_inert(&text);
        FUZZ_REQUIRE(!mp_text_in(formats[i], in_json) || mp_json_is_valid(text.data, text.len, NULL));
        mp_buffer_free(&text);
    }
    mp_arena_free(&arena);
}

/* What `build` packs is valid itself, and needs no second conversion. */
static void check_packed(const struct mp_package *package, const struct mp_validate_options *options) {
    struct mp_arena arena = {0};
    struct mp_findings findings = {0};
    struct mp_package *packed;
    struct mp_error err = {0};
    struct mp_catalog *catalog = mp_catalog_from_entries("packed", mp_package_entries(&arena, package), &arena, true);
    FUZZ_REQUIRE(mp_catalog_load_only(&packed, catalog, &err) == 0);
    mp_validate_errors(&findings, packed, &(struct mp_validate_options){.target = options->target});
    FUZZ_REQUIRE(mp_findings_count(&findings, MP_SEVERITY_ERROR) == 0);
    FUZZ_REQUIRE(packed->definitions.count == package->definitions.count);
    struct mp_comparison same = mp_compare(&arena, package, packed, (struct mp_compare_options){.both_files = true});
    FUZZ_REQUIRE(same.changed + same.missing + same.extra == 0);
    mp_package_free(packed);
    mp_catalog_free(catalog);
    mp_findings_free(&findings);
    mp_arena_free(&arena);
}

static void check_repairs(struct mp_package *package, const struct mp_validate_options *options) {
    for (size_t i = 0; i < package->files.count; i++) {
        struct mp_file *file = package->files.items[i];
        file->disk_path = file->path;
        MP_PUSH(&package->arena, &fuzz_outside.files, (struct mp_entry){file->path, file->data, file->size});
    }
    struct mp_fix fix = mp_fix_plan(package, options, &(struct mp_strings){0});
    struct mp_error err;
    FUZZ_REQUIRE(mp_changes_apply(fix.changes, &err) == 0 && fix.changes.count <= fix.repairs);
    fuzz_outside.files = (struct mp_entries){0};
}

static void check_proofs(const struct mp_package *package) {
    struct mp_arena arena = {0};
    struct mp_proof_planner planner = {&arena, package};
    for (size_t i = 0; i < package->relationships.count; i++) {
        struct mp_proof proof = mp_proof_plan(&planner, package->relationships.items[i]);
        struct mp_verdict verdict = mp_proof_offline(&arena, &proof, (enum mp_engine)(i % MP_ENGINE_COUNT));
        FUZZ_REQUIRE(verdict.kind != MP_VERDICT_FAILED || verdict.reason.text);
    }
    mp_arena_free(&arena);
}

static void check_graph(const struct mp_package *package, const struct mp_findings *findings) {
    struct mp_arena arena = {0};
    struct mp_graph graph;
    struct mp_graph_options options = {.shows_paths = true};
    struct mp_buffer text = {0};
    struct mp_error err = {0};
    if (fuzz_ok(mp_graph_build(&graph, &arena, package, findings, &options, &err), &err)) {
        mp_graph_write_dot(&text, &graph, &options);
        mp_graph_write_mermaid(&text, &graph, &options);
        check_inert(&text);
    }
    mp_buffer_free(&text);
    mp_arena_free(&arena);
}

static void check_conversion(struct mp_package *package) {
    struct mp_arena arena = {0};
    struct mp_findings findings = {0};
    struct mp_conversion conversion = {0};
    struct mp_error err;
    FUZZ_REQUIRE(mp_conversion_add_target(&conversion, "v1beta3", &err) == 0);
    struct mp_changes changes = mp_convert(&arena, &findings, package, &conversion).changes;
    for (const struct mp_change *change = changes.items; change && change < changes.items + changes.count; change++) {
        struct mp_doc *after = mp_doc_parse(change->text, change->len, change->before->doc->syntax);
        FUZZ_REQUIRE(!after->error.message && after->roots.count == change->before->doc->roots.count);
        mp_doc_free(after);
    }
    mp_findings_free(&findings);
    mp_arena_free(&arena);
}

static void check_package(struct mp_package *package, struct mp_model_index *model_index) {
    struct mp_findings findings = {0};
    size_t size = package->files.count ? package->files.items[0]->size : 0;
    struct mp_validate_options options = {
        .target = size % 4 == 3 ? MP_TARGET_V0_8 : MP_TARGET_V1, .verbose = true, .model_index = model_index};
    mp_validate(&findings, package, &options);
    check_reports(&findings);
    check_graph(package, &findings);
    check_repairs(package, &options);
    if (mp_findings_count(&findings, MP_SEVERITY_ERROR) == 0) {
        check_packed(package, &options);
        check_proofs(package);
        check_conversion(package);
    }
    mp_findings_free(&findings);
}

void fuzz_check_catalog(struct mp_catalog *catalog) {
    struct mp_model_index *model_index = mp_model_index_new();
    mp_model_index_add(model_index, catalog);
    struct mp_package *previous = NULL;
    for (size_t i = 0; i < mp_catalog_count(catalog); i++) {
        struct mp_package *package = NULL;
        struct mp_error err = {0};
        if (!fuzz_ok(mp_catalog_load(&package, catalog, i, &err), &err))
            continue;
        check_package(package, model_index);
        if (previous)
            mp_diff(&package->arena, previous, package);
        mp_package_free(previous);
        previous = package;
    }
    mp_package_free(previous);
    mp_model_index_free(model_index);
    mp_catalog_free(catalog);
}

void fuzz_model(const char *data, size_t size) {
    struct mp_arena arena = {0};
    struct mp_entries files = fuzz_files(&arena, fuzz_parts(&arena, data, size));
    fuzz_check_catalog(mp_catalog_from_entries("input", files, &arena, false));
}
