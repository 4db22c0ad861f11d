// SPDX-License-Identifier: Apache-2.0
/* The first part is what `evaluate` reads, and the others are a model, whose references are inferred beforehand. */
#include "design/places.h"
#include "design/twins.h"
#include "design/unlinked.h"
#include "doc/write.h"
#include "eval/outcome.h"
#include "fuzz.h"
#include "infer/infer.h"
#include "parts.h"

static void infer(struct mp_inference *inference, const struct mp_documents *examples) {
    struct mp_error err = {0};
    FUZZ_REQUIRE(mp_inference_open(inference, NULL, &err) == 0);
    mp_inference_learn(inference, examples);
    mp_inference_plan(inference, (struct mp_infer_choices){.elements = 2, .doubtful_too = true});
    for (size_t i = 0; i < inference->new_files.count; i++) {
        const struct mp_change *change = &inference->new_files.items[i];
        struct mp_doc *written = mp_doc_parse(change->text, change->len, inference->package->model->file->doc->syntax);
        FUZZ_REQUIRE(!written->error.message && written->roots.count == 1);
        mp_doc_free(written);
    }
}

static void evaluate(const struct mp_design_input *input, struct mp_eval_models *models, struct mp_findings *findings) {
    struct mp_arena *arena = &models->arena;
    struct mp_made_design conversion = mp_design_convert(arena, findings, input, models);
    FUZZ_REQUIRE(conversion.objects.count <= input->manifests.count);
    struct mp_eval_result result;
    struct mp_error err = {0};
    const struct mp_node *design = mp_twins_hide(arena, &conversion);
    if (!fuzz_ok(mp_eval_run(&result, arena, design, &models->scope, MP_ENGINE_REGO, &err), &err))
        return;
    struct mp_node *evaluated = mp_node_get(result.response, "design"), *report = mp_node_new(arena, MP_OBJECT);
    mp_twins_restore(arena, evaluated, &conversion);
    mp_design_complete(arena, evaluated, &conversion);
    mp_design_report_unlinked(findings, &conversion, models, evaluated);
    mp_eval_describe(report, arena, conversion.design, &result);
    mp_design_add_places(arena, mp_node_get(report, "relationships"), &conversion);
    struct mp_buffer text = {0};
    mp_json_write(&text, evaluated, 0);
    FUZZ_REQUIRE(mp_json_is_valid(text.data, text.len, NULL));
    mp_buffer_free(&text);
}

/* NULL unless the parts are a valid model. */
static struct mp_package *load_model(struct mp_entries parts, const struct mp_validate_options *options) {
    struct mp_arena arena = {0};
    struct mp_catalog *catalog = mp_catalog_from_entries("model", fuzz_files(&arena, parts), &arena, true);
    struct mp_package *package = NULL;
    struct mp_findings findings = {0};
    struct mp_error err = {0};
    if (fuzz_ok(mp_catalog_load_only(&package, catalog, &err), &err))
        mp_validate_errors(&findings, package, options);
    if (mp_findings_count(&findings, MP_SEVERITY_ERROR)) {
        mp_package_free(package);
        package = NULL;
    }
    mp_findings_free(&findings);
    mp_catalog_free(catalog);
    return package;
}

void fuzz_manifests(const char *data, size_t size) {
    struct mp_arena arena = {0};
    struct mp_entries parts = fuzz_parts(&arena, data, size);
    struct mp_design_input input = {0};
    struct mp_findings findings = {0};
    struct mp_validate_options options = {0};
    struct mp_inference inference = {.options = &options};
    struct mp_eval_models models = {0};
    struct mp_error err = {0};
    const struct mp_entry *first = parts.count ? &parts.items[0] : NULL;
    const char *name = first ? first->path : NULL;
    if (first &&
        fuzz_ok(mp_documents_add_text(&input.documents, name, first->data, first->size, size % 2, &err), &err) &&
        fuzz_ok(mp_design_input_sort(&input, &findings, (struct mp_strings){&name, 1}, &err), &err) && !input.design) {
        inference.package = load_model((struct mp_entries){parts.items + 1, parts.count - 1}, &options);
        if (inference.package) {
            inference.package->folder = "model";
            infer(&inference, &input.documents);
            mp_eval_models_adopt(&models, inference.package);
        }
        evaluate(&input, &models, &findings);
    }
    mp_findings_free(&findings);
    mp_eval_models_free(&models);
    mp_inference_free(&inference);
    mp_design_input_free(&input);
    mp_arena_free(&arena);
}
