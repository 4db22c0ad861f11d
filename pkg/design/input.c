// SPDX-License-Identifier: Apache-2.0
/* Sorts the documents of some SOURCEs into a design, manifests, and what is passed over. */
#include "design/input.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/text.h"
#include "design/file.h"
#include "design/rules.h"

#include <string.h>

static const char template_reason[] = "a template; pipe `helm template CHART` into `evaluate -`";
static const char kustomize_reason[] = "a kustomization; to apply it, pipe `kustomize build DIR` into `evaluate -`";

static void pass_over(struct mp_design_input *input, const char *file, const char *reason) {
    const struct mp_passed_over *last =
        input->passed_over.count ? &input->passed_over.items[input->passed_over.count - 1] : NULL;
    if (!last || !mp_text_equal(last->file, file) || !mp_text_equal(last->reason, reason))
        MP_PUSH(&input->documents.arena, &input->passed_over, (struct mp_passed_over){file, reason});
}

static int sort_unreadable(struct mp_design_input *input, struct mp_findings *findings,
                           const struct mp_unreadable *unreadable, struct mp_error *err) {
    const char *text = unreadable->doc->text;
    bool may_be_manifest = strstr(text, "apiVersion") && strstr(text, "kind");
    struct mp_syntax_error error = unreadable->error;
    if (strstr(text, "{{") && unreadable->doc->syntax == MP_YAML && !unreadable->joined) {
        pass_over(input, unreadable->file, template_reason);
    } else if (unreadable->was_named || strstr(text, "designs.meshery.io")) {
        return mp_doc_fail_at(unreadable->doc, unreadable->file, error, err);
    } else if (may_be_manifest) {
        struct mp_location place = {unreadable->file, unreadable->doc, NULL, error.offset, error.offset + 1};
        mp_findings_add(findings, &mp_rule_unreadable_manifest, place, "%s", error.message);
        mp_findings_help(findings, "%s", error.help ? error.help : "mend it, or move the file out of the folder");
    } else {
        pass_over(input, unreadable->file, "a syntax error, and no sign of a manifest");
    }
    return 0;
}

static bool is_design(const struct mp_node *root) {
    const char *schema_version = mp_node_string(root, "schemaVersion");
    if (*schema_version)
        return mp_text_starts_with(schema_version, "designs.meshery.io/");
    return mp_node_get(mp_node_first(mp_node_get(root, "components")), "component") != NULL;
}

/* NULL for a manifest. */
static const char *reason_to_pass_over(const struct mp_document *document) {
    const char *name = mp_node_string(document->root, "metadata.name");
    /* Flux has a Kustomization too, in another group. */
    if (mp_text_starts_with(document->api_version, "kustomize.config.k8s.io/") ||
        (!*document->api_version && mp_text_starts_with(mp_path_base(document->file), "kustomization.")))
        return kustomize_reason;
    if (strstr(name, "{{") || strstr(document->api_version, "{{"))
        return template_reason;
    if (!*document->kind || !*document->api_version ||
        (!*name && !*mp_node_string(document->root, "metadata.generateName")))
        return "a document without `apiVersion`, `kind` or `metadata.name`";
    return NULL;
}

static int fail_without_input(const struct mp_design_input *input, struct mp_strings sources, struct mp_error *err) {
    const struct mp_documents *documents = &input->documents;
    if (documents->parsed.count == 1 && mp_documents_check(documents, err) < 0) {
        if (input->passed_over.count && input->passed_over.items[0].reason == template_reason)
            mp_error_format_help(err, "it seems to be %s", template_reason);
        return -1;
    }
    const char *what = sources.items[0];
    if (sources.count > 1 || mp_source_is_remote(what) || mp_text_equal(what, "-"))
        what = "the input";
    if (documents->items.count == 1 && mp_node_get(documents->items.items[0].root, "services")) {
        mp_error_format(err, MP_ERR_INVALID, "%s: it is a design of the old form, with `services`", what);
        return mp_error_help(err, "import it into Meshery and export it again");
    }
    mp_error_format(err, MP_ERR_INVALID,
                    "%s is neither a design nor manifests: it has no `components`, and no object with an "
                    "`apiVersion`, a `kind` and a name",
                    what);
    for (size_t i = 0; i < input->passed_over.count; i++) {
        const struct mp_passed_over *file = &input->passed_over.items[i];
        if (file->reason == template_reason || file->reason == kustomize_reason)
            return mp_error_help(err, "%s is %s", file->file, file->reason);
    }
    return mp_error_help(err, "give Kubernetes manifests or a design exported from Meshery; models go after --with");
}

/* A server names the design after the file. */
static const char *name_of(struct mp_arena *arena, struct mp_strings sources) {
    const char *base = mp_path_base(mp_path_clean(arena, sources.items[0]));
    size_t len = mp_path_names_document(base) ? (size_t)(strrchr(base, '.') - base) : strlen(base);
    if (sources.count > 1 || mp_source_is_remote(sources.items[0]) || !len || strchr("-.", *base))
        return "Autogenerated";
    return mp_arena_strndup(arena, base, len);
}

struct design_list {
    const struct mp_document **items;
    size_t count;
};

static struct design_list sort_documents(struct mp_design_input *input) {
    struct mp_documents *documents = &input->documents;
    struct design_list designs = {0};
    struct mp_map owners = {0};
    for (size_t i = 0; i < documents->items.count; i++) {
        const struct mp_document *document = &documents->items.items[i];
        /* A file may be named twice, as by itself and through its folder. */
        void **owner = mp_map_slot(&documents->arena, &owners, mp_path_clean(&documents->arena, document->file));
        if (!*owner)
            *owner = (void *)document->doc;
        if (*owner != document->doc)
            continue;
        const char *reason = reason_to_pass_over(document);
        bool is_alone = documents->parsed.count == 1 && reason != kustomize_reason;
        if (!reason)
            MP_PUSH(&documents->arena, &input->manifests, document);
        else if (is_design(document->root) || (is_alone && mp_node_get(document->root, "components")))
            MP_PUSH(&documents->arena, &designs, document);
        else
            pass_over(input, document->file, reason);
    }
    return designs;
}

static int take_design(struct mp_design_input *input, struct mp_findings *findings, struct design_list designs,
                       struct mp_error *err) {
    const struct mp_document *first = designs.items[0];
    if (first->doc->roots.count > 1 || first->root->parent) {
        mp_error_format(err, MP_ERR_INVALID, "%s: it is not a design: it has several documents", first->file);
        return mp_error_help(err, "keep each design in a file of its own");
    }
    if (designs.count > 1) {
        mp_error_format(err, MP_ERR_USAGE, "there are %zu designs, such as %s and %s", designs.count, first->file,
                        designs.items[1]->file);
        return mp_error_help(err, "evaluate one at a time");
    }
    /* What lies beside a design, such as the listing of Meshery's export, needs no note. */
    input->passed_over.count = 0;
    /* A design is not read as Kubernetes reads YAML, where the key `y` of a position is true. */
    input->design_doc = mp_doc_parse(first->doc->text, first->doc->len, first->doc->syntax);
    if (mp_design_check(input->design_doc, first->file, findings, err) < 0)
        return -1;
    input->design = input->design_doc->roots.items[0];
    return 0;
}

int mp_design_input_read(struct mp_design_input *input, struct mp_findings *findings, struct mp_strings sources,
                         const struct mp_source_options *options, struct mp_error *err) {
    for (size_t i = 0; i < sources.count; i++) {
        if (mp_documents_read(&input->documents, sources.items[i], options, err) < 0)
            return -1;
    }
    return mp_design_input_sort(input, findings, sources, err);
}

int mp_design_input_sort(struct mp_design_input *input, struct mp_findings *findings, struct mp_strings sources,
                         struct mp_error *err) {
    struct mp_documents *documents = &input->documents;
    input->name = name_of(&documents->arena, sources);
    for (size_t i = 0; i < documents->unreadable.count; i++) {
        if (sort_unreadable(input, findings, &documents->unreadable.items[i], err) < 0)
            return -1;
    }
    for (size_t i = 0; i < documents->other_files.count; i++)
        pass_over(input, documents->other_files.items[i], "not named .yaml, .yml or .json");
    struct design_list designs = sort_documents(input);
    if (!input->manifests.count)
        return designs.count ? take_design(input, findings, designs, err) : fail_without_input(input, sources, err);
    for (size_t i = 0; i < designs.count; i++) {
        if (mp_strings_contain(&sources, designs.items[i]->file)) {
            mp_error_format(err, MP_ERR_USAGE, "%s is a design, and %s has manifests", designs.items[i]->file,
                            input->manifests.items[0]->file);
            return mp_error_help(err, "evaluate the design by itself");
        }
        pass_over(input, designs.items[i]->file, "a design, which `evaluate` takes only by itself");
    }
    return 0;
}

void mp_design_input_free(struct mp_design_input *input) {
    mp_doc_free(input->design_doc);
    mp_documents_free(&input->documents);
}
