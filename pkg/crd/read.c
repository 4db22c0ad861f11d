// SPDX-License-Identifier: Apache-2.0
/* Checks each CRD in a document, and extracts the versions that become components. */
#include "crd/reader.h"

#include "base/limits.h"
#include "base/text.h"
#include "crd/form.h"
#include "crd/names.h"
#include "crd/rules.h"
#include "jsonschema/inline.h"

#include <string.h>

struct crd {
    struct mp_crd_reader *reader;
    const struct mp_document *document;
    const struct mp_node *root, *spec;
    const char *group, *kind;
    bool is_legacy; /* apiextensions.k8s.io/v1beta1 */
};

struct version {
    const char *name;
    const struct mp_node *schema;
    const struct mp_strings *preferred;
};

struct versions {
    struct version *items;
    size_t count;
};

/* Reports an error at `node`, or at the CRD's spec if that is NULL. Returns false. */
static bool refuse(const struct crd *crd, const struct mp_node *node, const char *problem, const char *help) {
    if (!node)
        node = crd->spec ? crd->spec : crd->root;
    const char *name = mp_node_string(crd->root, "metadata.name");
    mp_findings_add(crd->reader->findings, &mp_rule_invalid_crd, mp_at_document(crd->document, node), "%s%.253s %s",
                    *name ? "CRD " : "this CRD", name, problem);
    mp_findings_help(crd->reader->findings, "%s", help);
    return false;
}

static bool check_names(const struct crd *crd) {
    static const char *const scopes[] = {"Namespaced", "Cluster", NULL};
    const struct mp_node *scope = mp_node_get(crd->spec, "scope");
    if (mp_crd_group_problem(crd->group))
        return refuse(crd, mp_node_get(crd->spec, "group"), "has no valid spec.group",
                      mp_crd_group_problem(crd->group));
    if (mp_crd_kind_problem(crd->kind))
        return refuse(crd, mp_node_find(crd->spec, "names.kind"), "has no valid spec.names.kind",
                      mp_crd_kind_problem(crd->kind));
    if (scope ? !mp_text_in(scope->text, scopes) : !crd->is_legacy)
        return refuse(crd, scope, "has no valid spec.scope", "use Namespaced or Cluster");
    return true;
}

static bool add_version(const struct crd *crd, struct versions *versions, const struct mp_node *entry,
                        const struct mp_node *name) {
    const char *problem = mp_crd_label_problem(mp_node_text(name, ""));
    if (problem)
        return refuse(crd, name ? name : entry, "has a version without a valid name", problem);
    const struct mp_node *schema = mp_node_find(entry, "schema.openAPIV3Schema");
    if (crd->is_legacy && mp_node_is_null(schema))
        schema = mp_node_find(crd->spec, "validation.openAPIV3Schema");
    if (crd->is_legacy && mp_node_is_null(schema))
        schema = NULL;
    else if (!mp_node_is(schema, MP_OBJECT))
        return refuse(crd, schema ? schema : entry, "has a served version without a schema",
                      "give the version a schema.openAPIV3Schema of type object");
    const struct mp_node *fields = mp_node_get(schema, "properties");
    if (!mp_node_is_null(fields) && fields->type != MP_OBJECT)
        return refuse(crd, fields, "has a schema whose `properties` is no object",
                      "map each field's name to its schema");
    MP_PUSH(&crd->reader->arena, versions,
            (struct version){mp_arena_strdup(&crd->reader->arena, mp_node_text(name, "")), schema,
                             &crd->reader->preferred});
    return true;
}

static int compare_versions(const void *left, const void *right) {
    const struct version *a = left, *b = right;
    return mp_crd_version_compare(a->name, b->name, a->preferred);
}

/* Operators retire a kind by serving none of its versions. Returns false. */
static bool leave_out_unserved(const struct crd *crd, const struct mp_node *list) {
    bool is_retired = mp_node_count(list) > 0;
    MP_FOR_EACH (entry, list)
        is_retired &= mp_node_is(mp_node_get(entry, "served"), MP_BOOL);
    if (!is_retired)
        return refuse(crd, list, "serves no version", "set `served: true` on a version, or leave this CRD out");
    mp_findings_add(crd->reader->findings, &mp_rule_crd_left_out, mp_at_document(crd->document, list),
                    "%s is left out: it serves no version, so no such object can be made", crd->kind);
    mp_findings_help(crd->reader->findings, "if it is still in use, set `served: true` on a version");
    return false;
}

/* The served versions, by priority. */
static bool list_versions(const struct crd *crd, struct versions *versions) {
    const struct mp_node *list = mp_node_get(crd->spec, "versions"), *only = mp_node_get(crd->spec, "version");
    if (crd->is_legacy && only && mp_node_count(list) == 0)
        return add_version(crd, versions, NULL, only);
    MP_FOR_EACH (entry, list)
        if (mp_node_is_true(mp_node_get(entry, "served")) &&
            !add_version(crd, versions, entry, mp_node_get(entry, "name")))
            return false;
    if (versions->count == 0)
        return leave_out_unserved(crd, list);
    mp_sort(versions->items, versions->count, sizeof *versions->items, compare_versions);
    for (size_t i = 1; i < versions->count; i++)
        if (mp_text_equal(versions->items[i - 1].name, versions->items[i].name))
            return refuse(crd, list, "lists a version twice", "give each version one entry");
    return true;
}

bool mp_crd_same(const struct mp_document *a, const struct mp_document *b) {
    static const char *const members[] = {
        "group", "names", "scope", "version", "versions", "validation", "preserveUnknownFields"};
    const struct mp_node *left = mp_node_get(a->root, "spec"), *right = mp_node_get(b->root, "spec");
    for (size_t i = 0; i < MP_COUNT(members); i++) {
        const struct mp_node *one = mp_node_get(left, members[i]), *other = mp_node_get(right, members[i]);
        if ((one || other) && !mp_node_equal(one, other))
            return false;
    }
    return true;
}

/* False for a CRD that was read before. */
static bool is_first_occurrence(const struct crd *crd) {
    struct mp_arena *arena = &crd->reader->arena;
    void **slot = mp_map_slot(arena, &crd->reader->first_seen, mp_arena_printf(arena, "%s/%s", crd->group, crd->kind));
    const struct mp_document *first = *slot;
    if (!first)
        *slot = (void *)crd->document;
    else if (!mp_crd_same(first, crd->document))
        refuse(crd, NULL,
               mp_arena_printf(arena, "differs from the one at %s:%zu", first->file,
                               mp_doc_position(first->doc, first->root->start).line),
               "pass only one of the two");
    return !first;
}

static struct mp_node *record_of(const struct crd *crd) {
    static const char *const names[] = {"plural", "singular", "listKind", "shortNames", "categories"};
    struct mp_arena *arena = &crd->reader->arena;
    struct mp_node *record = mp_node_new(arena, MP_OBJECT);
    for (size_t i = 0; i < MP_COUNT(names); i++) {
        const struct mp_node *name = mp_node_get(mp_node_get(crd->spec, "names"), names[i]);
        if (!mp_node_is_null(name))
            mp_node_append(record, mp_node_copy(arena, name));
    }
    const struct mp_node *approval =
        mp_node_get(mp_node_find(crd->root, "metadata.annotations"), MP_ANNOTATION_APPROVED);
    if (mp_node_is(approval, MP_STRING))
        mp_node_set_string(arena, record, "apiApproved", approval->text);
    const struct mp_node *preserves = mp_node_get(crd->spec, "preserveUnknownFields");
    if (preserves ? mp_node_is_true(preserves) : crd->is_legacy)
        mp_node_set_bool(arena, record, "preserveUnknownFields", true);
    return record;
}

struct mp_crd_type *mp_crd_type_new(struct mp_crd_reader *reader, const struct mp_document *document,
                                    struct mp_crd_type names, const struct mp_node *schema,
                                    struct mp_ref_resolver *resolver) {
    struct mp_arena *arena = &reader->arena, scratch = {0};
    size_t left = MP_LIMIT_MODEL_BYTES - reader->grown;
    size_t allowed = left < MP_LIMIT_FILE_BYTES ? left : MP_LIMIT_FILE_BYTES, growth = allowed;
    const struct mp_node *inlined = schema ? mp_schema_inline(&scratch, schema, resolver, &growth) : NULL;
    reader->grown += allowed - growth;
    struct mp_crd_type *type = NULL;
    if (schema && !inlined) {
        mp_findings_add(reader->findings, &mp_rule_invalid_crd, mp_at_document(document, schema),
                        "with its $refs inlined, the schema of %s is past the limit on size or depth", names.kind);
        mp_findings_help(reader->findings, "refer to fewer schemas, or leave this kind out");
    } else {
        type = mp_arena_alloc(arena, 1, sizeof *type);
        *type = names;
        type->group = mp_arena_strdup(arena, names.group);
        type->version = mp_arena_strdup(arena, names.version);
        type->kind = mp_arena_strdup(arena, names.kind);
        type->api_version = mp_arena_printf(arena, "%s%s%s", names.group, *names.group ? "/" : "", names.version);
        type->display_name = mp_crd_display_name(arena, names.kind);
        type->schema = mp_crd_form_schema(arena, inlined, type->display_name);
    }
    mp_arena_free(&scratch);
    return type;
}

static void add_type(const struct crd *crd, const struct version *version) {
    struct mp_arena *arena = &crd->reader->arena;
    struct mp_crd_type names = {.group = crd->group,
                                .version = version->name,
                                .kind = crd->kind,
                                .is_namespaced = !mp_text_equal(mp_node_string(crd->spec, "scope"), "Cluster"),
                                .record = record_of(crd)};
    struct mp_ref_resolver resolver = {.arena = arena, .root = crd->root};
    struct mp_crd_type *type = mp_crd_type_new(crd->reader, crd->document, names, version->schema, &resolver);
    if (type)
        MP_PUSH(arena, &crd->reader->types, type);
}

bool mp_crd_reader_takes(struct mp_crd_reader *reader, const char *group) {
    if (reader->groups.count == 0 || mp_strings_contain(&reader->groups, group))
        return true;
    reader->filtered++;
    if (!mp_crd_any_group_problem(group) && !mp_map_get(&reader->first_seen, group)) {
        group = mp_arena_strdup(&reader->arena, group);
        mp_map_put(&reader->arena, &reader->first_seen, group, group);
        MP_PUSH(&reader->arena, &reader->other_groups, group);
    }
    return false;
}

static void read_crd(struct mp_crd_reader *reader, const struct mp_document *document) {
    const struct mp_node *root = document->root, *spec = mp_node_get(root, "spec");
    struct crd crd = {reader,
                      document,
                      root,
                      spec,
                      mp_node_string(spec, "group"),
                      mp_node_string(spec, "names.kind"),
                      mp_text_equal(document->api_version, "apiextensions.k8s.io/v1beta1")};
    if (*crd.group && !mp_crd_reader_takes(reader, crd.group))
        return;
    if (!crd.is_legacy && !mp_text_equal(document->api_version, "apiextensions.k8s.io/v1")) {
        refuse(&crd, mp_node_get(root, "apiVersion"), "has an unknown apiVersion", "use apiextensions.k8s.io/v1");
        return;
    }
    struct versions versions = {0};
    if (!check_names(&crd) || !list_versions(&crd, &versions) || !is_first_occurrence(&crd))
        return;
    mp_crd_check_yaml(reader->findings, document);
    reader->crds++;
    for (size_t i = 0; i < versions.count && (i == 0 || reader->all_versions); i++)
        add_type(&crd, &versions.items[i]);
}

static bool may_hold_crd(const struct mp_unreadable *file) {
    if (!file->joined)
        return file->was_named || strstr(file->doc->text, MP_KIND_CRD);
    MP_FOR_EACH (member, file->joined)
        if (mp_text_equal(member->key, "items") ||
            (mp_text_equal(member->key, "kind") && mp_text_equal(member->text, MP_KIND_CRD)))
            return true;
    return false;
}

static void report_unreadable(struct mp_findings *findings, const struct mp_unreadable *file) {
    struct mp_syntax_error error = file->error;
    mp_findings_add(findings, &mp_rule_invalid_crd,
                    (struct mp_location){file->file, file->doc, NULL, error.offset, error.offset + 1}, "%s",
                    error.message);
    if (!file->joined && strstr(file->doc->text, "{{"))
        error.help = "if this is a Helm template, give --from the folder with Chart.yaml, or pipe `helm template "
                     "--include-crds CHART` into --from -";
    mp_findings_help(findings, "%s", error.help ? error.help : "");
}

void mp_crd_read(struct mp_crd_reader *reader, const struct mp_documents *documents) {
    for (size_t i = 0; i < documents->unreadable.count; i++) {
        if (may_hold_crd(&documents->unreadable.items[i]))
            report_unreadable(reader->findings, &documents->unreadable.items[i]);
        else
            reader->skipped++;
    }
    for (size_t i = 0; i < documents->items.count; i++) {
        const struct mp_document *document = &documents->items.items[i];
        if (mp_text_equal(document->kind, MP_KIND_CRD))
            read_crd(reader, document);
        else if (!mp_crd_read_openapi(reader, document))
            reader->skipped++;
    }
}

void mp_crd_reader_free(struct mp_crd_reader *reader) {
    mp_arena_free(&reader->arena);
}
