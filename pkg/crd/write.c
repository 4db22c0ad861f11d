// SPDX-License-Identifier: Apache-2.0
/* Collects schemas and components as the versions of CRDs, and reports what they lose. */
#include "crd/write.h"

#include "base/limits.h"
#include "base/text.h"
#include "crd/draft.h"
#include "crd/names.h"
#include "crd/rules.h"
#include "doc/write.h"
#include "model/views.h"

#include <string.h>

#define ETCD_REQUEST_BYTES ((size_t)3 << 19) /* etcd's default limit */
#define APPROVAL_HELP                                                                                                  \
    "pass --api-approved with the URL of the API review or with \"unapproved\", or choose another --group"

/* One version on its way into a draft. */
struct source {
    struct mp_crd_draft draft;
    const char *version;
    const struct mp_node *schema;
    struct mp_adapt_options adapt;
    bool is_in_string; /* a component's schema has no positions in its file */
};

static int check_flag(const char *flag, const char *value, const char *(*problem_of)(const char *),
                      struct mp_error *err) {
    if (!value || !problem_of(value))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "Kubernetes refuses --%s \"%s\"", flag, value);
    return mp_error_help(err, "%s", problem_of(value));
}

int mp_crd_options_check(const struct mp_crd_options *options, struct mp_error *err) {
    if (check_flag("group", options->group, mp_crd_group_problem, err) < 0 ||
        check_flag("kind", options->kind, mp_crd_kind_problem, err) < 0 ||
        check_flag("plural", options->plural, mp_crd_label_problem, err) < 0 ||
        check_flag("api-approved", options->approval, mp_crd_approval_problem, err) < 0)
        return -1;
    if (!options->group || !mp_crd_group_is_protected(options->group) || options->approval)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "the group %s needs the annotation " MP_ANNOTATION_APPROVED, options->group);
    return mp_error_help(err, APPROVAL_HELP);
}

/* Reports an error, and returns false. */
static bool refuse(struct mp_crd_writer *writer, const struct mp_crd_draft *draft, const char *problem,
                   const char *help) {
    mp_findings_add(writer->findings, &mp_rule_crd_refused, draft->location, "%.100s: %s", draft->kind, problem);
    mp_findings_help(writer->findings, "%s", help);
    return false;
}

static bool check_names(struct mp_crd_writer *writer, const struct source *source) {
    struct mp_arena *arena = &writer->arena;
    const struct mp_crd_draft *requested = &source->draft;
    if (mp_crd_kind_problem(requested->kind))
        return refuse(writer, requested, "Kubernetes refuses this kind", mp_crd_kind_problem(requested->kind));
    if (mp_crd_group_problem(requested->group))
        return refuse(writer, requested,
                      mp_arena_printf(arena, "Kubernetes refuses the group \"%.253s\"", requested->group),
                      mp_arena_printf(arena, "pass --group: %s", mp_crd_group_problem(requested->group)));
    if (mp_crd_label_problem(source->version))
        return refuse(writer, requested,
                      mp_arena_printf(arena, "Kubernetes refuses the version \"%.100s\"", source->version),
                      mp_crd_label_problem(source->version));
    if (mp_crd_group_is_protected(requested->group) && !requested->approval)
        return refuse(
            writer, requested,
            mp_arena_printf(arena, "the group %s needs the annotation " MP_ANNOTATION_APPROVED, requested->group),
            APPROVAL_HELP);
    return true;
}

static void report_change(struct mp_crd_writer *writer, const struct source *source,
                          const struct mp_schema_change *change) {
    struct mp_location location = source->draft.location;
    if (!source->is_in_string)
        location = (struct mp_location){location.display, location.doc, change->at, change->at->start, change->at->end};
    struct mp_finding *finding =
        mp_findings_add(writer->findings, change->loosens ? &mp_rule_schema_loosened : &mp_rule_schema_adapted,
                        location, "#%s: %s", mp_node_pointer(&writer->arena, change->at), change->message);
    if (source->is_in_string)
        finding->excerpt = NULL;
}

static struct mp_node *adapt(struct mp_crd_writer *writer, const struct source *source) {
    struct mp_adapted adapted;
    struct mp_error err = {0};
    size_t growth = MP_LIMIT_FILE_BYTES - writer->growth_used;
    int rc = mp_crd_adapt(&adapted, &writer->arena, source->schema, source->adapt, &growth, &err);
    writer->growth_used = MP_LIMIT_FILE_BYTES - growth;
    if (rc < 0) {
        refuse(writer, &source->draft, err.message, err.help);
        return NULL;
    }
    for (size_t i = 0; i < adapted.changes.count; i++)
        report_change(writer, source, &adapted.changes.items[i]);
    return adapted.schema;
}

static struct mp_crd_draft *draft_for(struct mp_crd_writer *writer, const struct mp_crd_draft *requested) {
    const char *name = mp_arena_printf(&writer->arena, "%s.%s", requested->plural, requested->group);
    struct mp_crd_draft *draft = mp_map_get(&writer->by_name, name);
    if (draft)
        return draft;
    draft = mp_arena_alloc(&writer->arena, 1, sizeof *draft);
    *draft = *requested;
    draft->name = name;
    mp_map_put(&writer->arena, &writer->by_name, name, draft);
    MP_PUSH(&writer->arena, &writer->drafts, draft);
    return draft;
}

static void add_source(struct mp_crd_writer *writer, const struct source *source) {
    if (!check_names(writer, source))
        return;
    struct mp_node *schema = adapt(writer, source);
    if (!schema)
        return;
    struct mp_arena *arena = &writer->arena;
    struct mp_crd_draft *draft = draft_for(writer, &source->draft);
    const char *key = mp_arena_printf(arena, "%s/%s", draft->name, source->version);
    const struct mp_node *earlier = mp_map_get(&writer->by_name, key);
    if (!mp_text_equal(draft->kind, source->draft.kind) || !mp_text_equal(draft->scope, source->draft.scope) ||
        (earlier && !mp_node_equal(earlier, schema))) {
        refuse(writer, &source->draft,
               mp_arena_printf(arena, "%s gives the CRD %s too, with another kind, scope or schema of %s",
                               draft->location.display, draft->name, source->version),
               "write one at a time with --kind, and give each its own --plural or --group");
    } else if (!earlier) {
        mp_map_put(arena, &writer->by_name, key, schema);
        MP_PUSH(arena, &draft->versions, (struct mp_crd_version){source->version, schema});
    }
}

/* `recorded` counts only if the API server would take it. */
static const char *first_of(const char *stated, const char *recorded, const char *(*problem_of)(const char *),
                            const char *fallback) {
    if (stated)
        return stated;
    return problem_of(recorded) ? fallback : recorded;
}

static struct mp_crd_draft new_draft(struct mp_crd_writer *writer, struct mp_location location, const char *kind,
                                     const struct mp_node *record) {
    const struct mp_crd_options *options = &writer->options;
    return (struct mp_crd_draft){
        .location = location,
        .group = options->group,
        .kind = kind,
        .plural = first_of(options->plural, mp_node_string(record, "plural"), mp_crd_label_problem,
                           mp_crd_plural(&writer->arena, kind)),
        .scope = options->scope ? options->scope : "Namespaced",
        .approval = first_of(options->approval, mp_node_string(record, "apiApproved"), mp_crd_approval_problem, NULL),
        .record = record,
    };
}

void mp_crd_add_schema(struct mp_crd_writer *writer, const char *name, const struct mp_doc *doc, const char *version) {
    const struct mp_node *root = doc->roots.count == 1 ? doc->roots.items[0] : NULL;
    struct mp_location location =
        root ? (struct mp_location){name, doc, root, root->start, root->end} : mp_at_name(name);
    struct source source = {new_draft(writer, location, writer->options.kind, NULL),
                            version,
                            root,
                            {MP_ORIGIN_JSON_SCHEMA, writer->options.root},
                            false};
    if (!mp_node_is(root, MP_OBJECT))
        refuse(writer, &source.draft, "this is not one JSON Schema", "a schema file holds a single object");
    else if (mp_node_is(mp_node_get(root, "apiVersion"), MP_STRING))
        refuse(writer, &source.draft, "this is a Kubernetes manifest, not a JSON Schema",
               "to make a model of CRDs, run `meshpack generate NAME --from FILE`");
    else
        add_source(writer, &source);
}

static struct mp_adapt_options adapt_options_of(const struct mp_crd_writer *writer, const struct mp_node *record) {
    bool keeps = mp_node_is_true(mp_node_get(record, "preserveUnknownFields"));
    return (struct mp_adapt_options){
        .origin = mp_node_is(record, MP_OBJECT) && !keeps ? MP_ORIGIN_CRD : MP_ORIGIN_COMPONENT,
        .root = writer->options.root ? writer->options.root : MP_ROOT_RESOURCE,
        .keeps_unknown_fields = keeps,
    };
}

bool mp_crd_add_component(struct mp_crd_writer *writer, const struct mp_definition *component) {
    struct mp_component_view view = mp_component_view(component->packed);
    if (view.is_annotation || mp_node_is_null(view.schema) || (view.schema->type == MP_STRING && view.schema->len == 0))
        return false;
    const struct mp_node *record = mp_node_find(component->packed, "metadata.crd");
    const struct mp_node *namespaced = mp_node_find(component->packed, "metadata.isNamespaced");
    const char *slash = strrchr(view.api_version, '/');
    struct source source = {new_draft(writer, mp_at_value(component, view.schema), view.kind, record),
                            slash ? slash + 1 : view.api_version,
                            mp_json_parse(&writer->arena, view.schema->text, view.schema->len, NULL),
                            adapt_options_of(writer, record), true};
    if (!source.draft.group)
        source.draft.group = mp_crd_group_of(&writer->arena, view.api_version);
    if (!writer->options.scope && mp_node_is(namespaced, MP_BOOL) && !mp_node_is_true(namespaced))
        source.draft.scope = "Cluster";
    if (mp_node_is(source.schema, MP_OBJECT))
        add_source(writer, &source);
    else
        refuse(writer, &source.draft, "component.schema is not a string that holds a JSON object",
               "`meshpack validate` shows the place");
    return true;
}

static int compare_versions(const void *a, const void *b) {
    return mp_crd_version_compare(((const struct mp_crd_version *)a)->name, ((const struct mp_crd_version *)b)->name,
                                  NULL);
}

static void check_size(struct mp_crd_writer *writer, const struct mp_crd_draft *draft, const struct mp_node *crd) {
    struct mp_buffer text = {0};
    mp_json_write(&text, crd, 0);
    if (text.len > ETCD_REQUEST_BYTES) {
        mp_findings_add(writer->findings, &mp_rule_crd_too_large, draft->location,
                        "%s is %s, and etcd takes 1.5 MiB by default", draft->name,
                        mp_text_size(&writer->arena, text.len));
        mp_findings_help(writer->findings, "shorten its descriptions, or make its largest parts free-form");
    }
    mp_buffer_free(&text);
}

struct mp_node *mp_crd_finish(struct mp_crd_writer *writer) {
    struct mp_arena *arena = &writer->arena;
    struct mp_node *crds = mp_node_new(arena, MP_ARRAY);
    for (size_t i = 0; i < writer->drafts.count; i++) {
        struct mp_crd_draft *draft = writer->drafts.items[i];
        mp_sort(draft->versions.items, draft->versions.count, sizeof *draft->versions.items, compare_versions);
        const char *storage = writer->options.storage ? writer->options.storage : draft->versions.items[0].name;
        if (mp_map_get(&writer->by_name, mp_arena_printf(arena, "%s/%s", draft->name, storage)))
            check_size(writer, draft, mp_node_append(crds, mp_crd_envelope(arena, draft, storage)));
        else
            refuse(writer, draft, mp_arena_printf(arena, "there is no version %s to store", storage),
                   mp_arena_printf(arena, "give --storage one of its versions, such as %s",
                                   draft->versions.items[0].name));
    }
    return crds;
}

void mp_crd_writer_free(struct mp_crd_writer *writer) {
    mp_arena_free(&writer->arena);
}
