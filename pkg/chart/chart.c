// SPDX-License-Identifier: Apache-2.0
/* Gathers the CRDs of a Helm chart from its files and, where it must, from helm. */
#include "chart/chart.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/pattern.h"
#include "base/text.h"
#include "chart/render.h"
#include "chart/survey.h"
#include "crd/read.h"
#include "crd/rules.h"

#include <string.h>

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

/* A CRD that was read without helm. */
struct candidate {
    struct mp_document document;
    struct mp_chart_file *file;
};

struct search {
    struct mp_chart_files files;
    struct mp_arena *arena;
    struct mp_documents *documents;
    struct mp_findings *findings;
    MP_VEC(struct candidate) candidates;
    struct mp_map taken;     /* documents, by key_of() */
    struct mp_map kinds;     /* of those */
    struct mp_buffer output; /* all that helm wrote */
};

static const char *key_of(struct mp_arena *arena, const struct mp_document *crd) {
    return mp_arena_printf(arena, "%s.%s", mp_node_string(crd->root, "spec.names.kind"),
                           mp_node_string(crd->root, "spec.group"));
}

static size_t line_of(const struct mp_document *document) {
    return mp_doc_position(document->doc, document->root->start).line;
}

/* No template uses it, and Helm does not install it. */
static bool is_stray(const struct mp_chart_file *file) {
    return file->role == MP_CHART_OTHER && !file->loader;
}

static bool is_conditional(const struct mp_chart_file *file) {
    return file->role != MP_CHART_CRDS && !is_stray(file);
}

static bool may_hold_crds(const struct mp_chart_file *file) {
    if (mp_chart_is_template(file))
        return file->template.crds.count || (file->template.broken_line && mp_chart_spells_out_crd(file));
    if (file->role == MP_CHART_TEMPLATE)
        return file->entry.too_large;
    bool is_settings = !strchr(file->path, '/') &&
                       (mp_text_equal(file->path, MP_CHART_FILE) || mp_text_starts_with(file->path, "values"));
    if (is_settings || (is_stray(file) && mp_chart_is_sample(file)))
        return false;
    if (mp_source_names_document(file->path))
        return file->role == MP_CHART_CRDS || file->entry.too_large || mp_chart_spells_out_crd(file);
    return file->loader && file->role == MP_CHART_OTHER && !mp_text_ends_with(file->path, ".sh") &&
           !mp_chart_is_sample(file);
}

static void report_at_line(struct search *search, const struct mp_rule *rule, const struct mp_chart_file *file,
                           size_t line, const char *message) {
    struct mp_doc *doc = mp_doc_of_text(file->entry.data, file->entry.size);
    const char *start = doc->text;
    for (size_t i = 1; i < line && strchr(start, '\n'); i++)
        start = strchr(start, '\n') + 1;
    size_t offset = (size_t)(start - doc->text) + strspn(start, " \t");
    struct mp_location place = {file->display, doc, NULL, offset, offset + strcspn(doc->text + offset, "\r\n")};
    mp_findings_add(search->findings, rule, place, "%s", message);
    mp_doc_free(doc);
}

static int read_candidates(struct search *search, struct mp_chart_file *file, struct mp_error *err) {
    struct mp_documents *documents = search->documents;
    size_t first = documents->items.count;
    if (file->entry.too_large)
        return mp_error_set(err, MP_ERR_INVALID, "%s is past the limit of %zu MiB for one file", file->display,
                            MP_LIMIT_FILE_BYTES >> 20);
    if (file->template.broken_line) {
        report_at_line(search, &mp_rule_invalid_crd, file, file->template.broken_line,
                       "this action or block of the template has no counterpart");
        mp_findings_help(search->findings, "close each {{ with }}, and each `if`, `with` and `range` with one `end`");
        return 0;
    }
    bool is_template = mp_chart_is_template(file);
    size_t unreadable = documents->unreadable.count;
    if (mp_documents_add_text(documents, file->display, is_template ? file->template.plain : file->entry.data,
                              is_template ? file->template.plain_len : file->entry.size, file->role == MP_CHART_CRDS,
                              err) < 0)
        return -1;
    /* Actions may be what kept it apart, as when two conditions exclude each other. */
    if (documents->unreadable.count > unreadable && file->template.actions.items.count) {
        const struct mp_unreadable *fault = &documents->unreadable.items[unreadable];
        mp_chart_require_helm(
            &search->files, file, mp_doc_position(fault->doc, fault->error.offset).line,
            mp_arena_printf(search->arena, "without its actions, this is no valid YAML (%s)", fault->error.message));
        documents->unreadable.count = unreadable;
    }
    for (size_t i = first; i < documents->items.count; i++)
        if (mp_text_equal(documents->items.items[i].kind, MP_KIND_CRD))
            MP_PUSH(search->arena, &search->candidates, (struct candidate){documents->items.items[i], file});
    documents->items.count = first;
    return 0;
}

/* If templates can write a CRD in two forms, only the values say which. */
static void find_alternatives(struct search *search) {
    struct mp_map seen = {0};
    for (size_t i = 0; i < search->candidates.count; i++) {
        struct candidate *crd = &search->candidates.items[i];
        if (!is_conditional(crd->file))
            continue;
        const char *key = key_of(search->arena, &crd->document);
        const struct candidate *first = mp_map_get(&seen, key);
        if (!first) {
            mp_map_put(search->arena, &seen, key, crd);
        } else if (!mp_crd_same(&first->document, &crd->document)) {
            const char *cause = mp_arena_printf(search->arena, "the chart has another form of %s at %s:%zu", key,
                                                first->file->display, line_of(&first->document));
            mp_chart_require_helm(&search->files, crd->file, line_of(&crd->document), cause);
            mp_chart_require_helm(&search->files, first->file, 0, NULL);
        }
    }
}

/* Adds a CRD unless one of its kind is there, and warns if that one differs. */
static void take(struct search *search, struct mp_document crd) {
    const char *key = key_of(search->arena, &crd);
    const struct mp_document *earlier = mp_map_get(&search->taken, key);
    if (!earlier) {
        struct mp_document *copy = mp_arena_alloc(search->arena, 1, sizeof *copy);
        *copy = crd;
        mp_map_put(search->arena, &search->taken, key, copy);
        mp_map_put(search->arena, &search->kinds, mp_node_string(crd.root, "spec.names.kind"), copy);
        MP_PUSH(&search->documents->arena, &search->documents->items, crd);
    }
    if (!earlier || mp_crd_same(earlier, &crd))
        return;
    mp_findings_add(search->findings, &mp_rule_crd_left_out, mp_at_document(&crd, crd.root),
                    "this form of %s is left out, for the one at %s:%zu", key, earlier->file, line_of(earlier));
    mp_findings_help(search->findings, "to take this one, give --from its own file or subchart");
}

static int take_output(struct search *search, const struct mp_buffer *output, struct mp_error *err) {
    struct mp_documents *documents = search->documents;
    size_t first = documents->items.count;
    const char *name = mp_arena_printf(search->arena, "<helm template %s>", search->files.display);
    if (mp_documents_add_text(documents, name, mp_buffer_text(output), output->len, true, err) < 0)
        return -1;
    mp_buffer_add(&search->output, output->data, output->len);
    size_t end = documents->items.count;
    const struct mp_document *rendered = documents->items.items;
    documents->items.count = first;
    for (size_t i = first; i < end; i++) {
        if (!mp_text_equal(rendered[i].kind, MP_KIND_CRD))
            continue;
        /* What the user's values gave goes before what the switches give. */
        const struct mp_document *earlier = mp_map_get(&search->taken, key_of(search->arena, &rendered[i]));
        if (!earlier || earlier->doc == rendered[i].doc)
            take(search, rendered[i]);
    }
    return 0;
}

/* Such as "--set crds.enabled=true", from the values that the conditions read. */
static const char *switch_advice(struct search *search, const struct mp_chart_file *file,
                                 const struct mp_action *const *conditions, size_t count) {
    struct mp_buffer advice = {0};
    for (size_t i = 0; i < count; i++) {
        const char *body = conditions[i]->body;
        for (const char *at = strstr(body, ".Values."); at; at = strstr(at + 1, ".Values.")) {
            const char *name = at + strlen(".Values.");
            bool is_negated = at - body >= 4 && mp_text_starts_with(at - 4, "not ");
            bool is_flag = conditions[i]->kind == MP_ACTION_IF && !strchr(body, '"');
            const char *truth = is_negated ? "false" : "true";
            mp_buffer_printf(&advice, " --set %s%.*s=%s",
                             mp_text_starts_with(name, "global.") ? "" : file->chart->scope,
                             (int)strspn(name, NAME_BYTES), name, is_flag ? truth : "VALUE");
        }
    }
    if (advice.len == 0)
        mp_buffer_puts(&advice, " --set or --values");
    return mp_buffer_finish(&advice, search->arena);
}

static bool is_missing(const struct search *search, const struct mp_chart_file *file,
                       const struct mp_template_crd *crd) {
    if (crd->kind)
        return !mp_map_get(&search->kinds, crd->kind);
    /* Helm names the template above each document that it writes. */
    const char *output = mp_buffer_text(&search->output);
    const char *path = mp_chart_writer(file)->path;
    return *mp_path_base(path) == '_' ? search->taken.count == 0 : !strstr(output, path);
}

static void report_missing(struct search *search, const struct mp_chart_file *file, const struct mp_template_crd *crd) {
    const struct mp_chart_file *writer = mp_chart_writer(file);
    const char *advice = switch_advice(search, file, crd->conditions.items, crd->conditions.count);
    if (crd->conditions.count == 0)
        advice = switch_advice(search, writer, writer->template.switches.items, writer->template.switches.count);
    const char *message = mp_arena_printf(search->arena, "%s is left out: helm does not write it with these values",
                                          crd->kind ? crd->kind : "a CRD of this file");
    report_at_line(search, &mp_rule_crd_left_out, file, crd->conditions.count ? crd->conditions.items[0]->line : 1,
                   message);
    mp_findings_help(search->findings, "switch it on with%s", advice);
}

/* Counts the CRDs that the rendered files spell out and helm has not written, and reports them if asked to. */
static size_t count_missing(struct search *search, bool report) {
    size_t missing = 0;
    for (size_t i = 0; i < search->files.files.count; i++) {
        const struct mp_chart_file *file = search->files.files.items[i];
        struct mp_template read = file->template;
        if (file->is_rendered && !mp_chart_is_template(file))
            read = mp_template_read(search->arena, file->entry.data);
        for (size_t k = 0; file->is_rendered && k < read.crds.count; k++) {
            bool is_absent = is_missing(search, file, &read.crds.items[k]);
            /* One whose kind is not known may hide behind another of the same file. */
            missing += is_absent || !read.crds.items[k].kind;
            if (is_absent && report)
                report_missing(search, file, &read.crds.items[k]);
        }
    }
    return missing;
}

static void report_no_helm(struct search *search) {
    for (size_t i = 0; i < search->files.files.count; i++) {
        const struct mp_chart_file *file = search->files.files.items[i];
        if (!file->cause)
            continue;
        report_at_line(search, &mp_rule_invalid_crd, file, file->cause_line,
                       mp_arena_printf(search->arena, "%s, and helm is not installed", file->cause));
        mp_findings_help(search->findings, "put helm on PATH, or render the chart elsewhere with `helm template "
                                           "--include-crds` and give that to --from");
    }
}

/* The user's values come first. What they leave out is then asked for with its switches on. */
static int render(struct search *search, const struct mp_helm_options *options, struct mp_error *err) {
    struct mp_process helm;
    int rc = mp_chart_render(&helm, &search->files, options, false, err);
    enum mp_process_outcome outcome = helm.outcome;
    if (rc == 0)
        rc = take_output(search, &helm.out, err);
    mp_process_free(&helm);
    if (outcome == MP_PROCESS_NOT_INSTALLED) {
        report_no_helm(search);
        return 0;
    }
    if (outcome == MP_PROCESS_FAILED) {
        err->kind = MP_ERR_INVALID;
        mp_error_format_help(err, "if the chart needs values, give them with --set or --values");
    }
    if (rc < 0)
        return mp_error_wrap(err, "cannot render %s", search->files.display);
    if (count_missing(search, false) == 0)
        return 0;
    struct mp_error reported_below;
    if (mp_chart_render(&helm, &search->files, options, true, &reported_below) == 0)
        rc = take_output(search, &helm.out, err);
    mp_process_free(&helm);
    count_missing(search, true);
    return rc;
}

/* Some charts have a job install their CRDs, from a ConfigMap, a script or an archive. */
static void report_wrapped(struct search *search, const struct mp_chart_file *file) {
    bool is_values = mp_text_equal(file->path, "values.yaml");
    bool is_used = is_values || file->role == MP_CHART_TEMPLATE || file->loader;
    if (is_used && !may_hold_crds(file) && !mp_chart_is_sample(file) && mp_chart_spells_out_crd(file) &&
        mp_pattern_search("(?m)^[ -]*kind: *" MP_KIND_CRD "\\s[\\s\\S]*openAPIV3Schema", file->entry.data)) {
        mp_findings_add(search->findings, &mp_rule_crd_left_out, mp_at_name(file->display), "a CRD %s is left out",
                        is_values ? "among the values" : "inside a script or another resource");
        mp_findings_help(search->findings, "%s",
                         is_values ? "pipe `helm template --include-crds CHART` into --from -"
                                   : "copy it into a file of its own, and give that to --from too");
    }
    if (!mp_pattern_search("(?i)crd.*\\.(tgz|tar|gz|bz2|xz|zip)$", file->path) || may_hold_crds(file))
        return;
    /* Beside other CRDs, an archive is the copy that upgrades them. */
    for (size_t i = 0; i < search->files.files.count; i++)
        if (search->files.files.items[i]->chart == file->chart && may_hold_crds(search->files.files.items[i]))
            return;
    mp_findings_add(search->findings, &mp_rule_crd_left_out, mp_at_name(file->display),
                    "any CRDs in this archive are left out");
    mp_findings_help(search->findings, "unpack it, and give its files to --from too");
}

static void report_unreachable(struct search *search) {
    for (size_t i = 0; i < search->files.files.count; i++) {
        const struct mp_chart_file *file = search->files.files.items[i];
        report_wrapped(search, file);
        if (!mp_text_equal(file->path, MP_CHART_FILE))
            continue;
        MP_FOR_EACH (dependency, file->chart->dependencies) {
            if (mp_chart_dependency(&search->files, file->chart, dependency))
                continue;
            mp_findings_add(search->findings, &mp_rule_crd_left_out, mp_at_name(file->display),
                            "the subchart %.100s is not in charts/, so any CRDs of it are left out",
                            mp_node_string(dependency, "name"));
            mp_findings_help(search->findings, "run `helm dependency update` in the chart's folder");
        }
    }
}

static int search_chart(struct search *search, struct mp_chart_summary *out, const struct mp_helm_options *helm,
                        struct mp_error *err) {
    struct mp_chart_files *files = &search->files;
    mp_chart_survey(files);
    report_unreachable(search);
    for (size_t i = 0; i < files->files.count; i++) {
        struct mp_chart_file *file = files->files.items[i];
        if (!file->cause && may_hold_crds(file) && read_candidates(search, file, err) < 0)
            return -1;
    }
    find_alternatives(search);
    for (size_t i = 0; i < files->files.count; i++)
        out->was_rendered |= files->files.items[i]->is_rendered;
    if (out->was_rendered && render(search, helm, err) < 0)
        return -1;
    /* A parent's CRD goes before its subchart's, and a stray copy only fills a gap. */
    for (size_t i = 0; i < search->candidates.count; i++) {
        const struct candidate *crd = &search->candidates.items[i];
        if (!crd->file->is_rendered && !is_stray(crd->file))
            take(search, crd->document);
    }
    struct mp_map strays = {0};
    for (size_t i = 0; i < search->candidates.count; i++) {
        const struct candidate *crd = &search->candidates.items[i];
        const char *key = key_of(search->arena, &crd->document);
        if (!is_stray(crd->file) || (mp_map_get(&search->taken, key) && !mp_map_get(&strays, key)))
            continue;
        mp_map_put(search->arena, &strays, key, crd);
        take(search, crd->document);
    }
    return 0;
}

int mp_chart_read(struct mp_chart_summary *out, struct mp_arena *arena, struct mp_documents *documents,
                  const struct mp_source_files *source, const char *folder, const struct mp_helm_options *helm,
                  struct mp_findings *findings, struct mp_error *err) {
    struct search search = {.documents = documents, .findings = findings};
    search.arena = &search.files.arena;
    int rc = mp_chart_files_load(&search.files, source, folder, err);
    if (rc == 0) {
        const struct mp_chart *chart = search.files.charts.items[0];
        *out = (struct mp_chart_summary){mp_arena_strdup(arena, chart->name), mp_arena_strdup(arena, chart->version),
                                         mp_arena_strdup(arena, chart->description)};
        rc = search_chart(&search, out, helm, err);
    }
    mp_buffer_free(&search.output);
    mp_arena_free(search.arena);
    return rc;
}
