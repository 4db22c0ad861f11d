// SPDX-License-Identifier: Apache-2.0
/* The parts are the files of a source for `generate`, such as a chart. Each is also read as a template and an index. */
#include "chart/chart.h"
#include "chart/repository.h"
#include "chart/template.h"
#include "crd/read.h"
#include "fuzz.h"
#include "generate/kustomize.h"
#include "parts.h"

static void check_template(struct mp_arena *arena, const struct mp_entry *part) {
    struct mp_template read = mp_template_read(arena, part->data);
    for (size_t i = 0; i < read.actions.items.count; i++)
        FUZZ_REQUIRE(read.actions.items.items[i].offset <= read.actions.len);
    if (read.broken_line)
        return;
    struct mp_template switched = mp_template_read(arena, mp_template_switch_on(arena, &read, part->data));
    FUZZ_REQUIRE(!switched.broken_line && switched.actions.items.count == read.actions.items.count);
}

static void check_index(struct mp_arena *arena, const struct mp_entry *part) {
    const struct mp_node *release = NULL;
    struct mp_error err = {0};
    const char *version = part->size % 2 ? "1.0.0" : NULL;
    if (fuzz_ok(mp_chart_choose(&release, arena, fuzz_part_tree(arena, part), "acme", version, &err), &err))
        FUZZ_REQUIRE(release);
}

void fuzz_chart(const char *data, size_t size) {
    struct mp_arena arena = {0};
    struct mp_entries parts = fuzz_parts(&arena, data, size);
    struct mp_source_files source = {.fetched.display = "input", .entries = fuzz_files(&arena, parts)};
    struct mp_documents documents = {0};
    struct mp_findings findings = {0};
    struct mp_error err = {0};
    struct mp_chart_summary chart;
    fuzz_ok(mp_chart_read(&chart, &arena, &documents, &source, "", &(struct mp_helm_options){0}, &findings, &err),
            &err);
    for (size_t i = 0; i < parts.count; i++) {
        check_template(&arena, &parts.items[i]);
        check_index(&arena, &parts.items[i]);
    }
    for (size_t i = 0; i < source.entries.count; i++)
        fuzz_ok(mp_documents_add_entry(&documents, &source, &source.entries.items[i], &err), &err);
    mp_kustomize_drop_patches(&documents, &findings);
    struct mp_crd_reader reader = {.findings = &findings};
    mp_crd_read(&reader, &documents);
    mp_crd_reader_free(&reader);
    mp_findings_free(&findings);
    mp_documents_free(&documents);
    mp_arena_free(&arena);
}
