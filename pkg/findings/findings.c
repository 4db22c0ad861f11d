// SPDX-License-Identifier: Apache-2.0
/* Collects findings, each with its place and an excerpt of the source. */
#include "findings/findings.h"

#include "base/fs.h"
#include "base/text.h"

#include <string.h>

enum { EXCERPT_BEFORE = 60, EXCERPT_BYTES = 140 }; /* a line may be megabytes long */

struct mp_location mp_at_name(const char *display) {
    return (struct mp_location){.display = display};
}

struct mp_location mp_at_offset(const struct mp_file *file, size_t offset) {
    return (struct mp_location){
        .display = file->display, .doc = file->doc, .start = offset, .end = offset + 1, .origins = file->origins};
}

struct mp_location mp_at_value(const struct mp_definition *definition, const struct mp_node *node) {
    struct mp_location place = {
        .display = definition->file->display, .node = node, .origins = definition->file->origins};
    while (node && !node->end)
        node = node->parent;
    node = node ? node : definition->root;
    if (node->end) {
        place.doc = definition->file->doc;
        place.start = node->start;
        place.end = node->end;
    }
    return place;
}

struct mp_location mp_at_pointer(const struct mp_definition *definition, const char *pointer) {
    struct mp_arena scratch = {0};
    char *prefix = mp_arena_strdup(&scratch, pointer);
    while (*prefix && !mp_node_at_pointer(definition->packed, prefix))
        *strrchr(prefix, '/') = '\0';
    const struct mp_node *value = mp_node_at_pointer(definition->packed, prefix);
    mp_arena_free(&scratch);
    return mp_at_value(definition, value);
}

struct mp_location mp_at_key(const struct mp_definition *definition, const struct mp_node *member) {
    struct mp_location place = mp_at_value(definition, member);
    if (place.doc && member && member->key && member->end && member->key_start < place.doc->len) {
        const char *key = place.doc->text + member->key_start;
        place.start = member->key_start;
        place.end = place.start + (*key == '"' ? strcspn(key + 1, "\"") + 2 : strcspn(key, ":"));
    }
    return place;
}

static void add_excerpt(struct mp_arena *arena, struct mp_finding *finding, struct mp_location place,
                        size_t line_start) {
    const char *text = place.doc->text;
    size_t from = place.start - line_start > EXCERPT_BEFORE ? place.start - EXCERPT_BEFORE : line_start;
    while (from < place.start && mp_utf8_continues(text[from]))
        from++;
    size_t to = place.start;
    while (to < place.doc->len && text[to] && text[to] != '\n' && text[to] != '\r' && to - from < EXCERPT_BYTES)
        to++;
    while (to > place.start && mp_utf8_continues(text[to]))
        to--;
    const char *before = from > line_start ? "..." : "", *after = strchr("\r\n", text[to]) ? "" : "...";
    finding->excerpt = mp_arena_printf(arena, "%s%.*s%s", before, (int)(to - from), text + from, after);
    size_t shown = strlen(finding->excerpt), marked = (place.end < to ? place.end : to) - place.start;
    finding->mark_start = strlen(before) + place.start - from;
    finding->mark_start = finding->mark_start < shown ? finding->mark_start : shown;
    finding->mark_len = marked < shown - finding->mark_start ? marked : shown - finding->mark_start;
}

static const char *start_of_value(struct mp_arena *arena, const struct mp_node *node) {
    if (!node || !node->len)
        return "";
    size_t len = node->len < EXCERPT_BYTES ? node->len : EXCERPT_BYTES;
    return mp_arena_strndup(arena, node->text, mp_utf8_start(node->text, len));
}

static void point_at_origin(struct mp_arena *arena, struct mp_finding *finding, const struct mp_origin *origin) {
    while (origin->next && !mp_path_within(finding->pointer, origin->pointer))
        origin = origin->next;
    finding->file = mp_arena_strdup(arena, origin->display);
    finding->line = origin->line;
    finding->column = origin->column;
    finding->message = mp_arena_printf(arena, "%s%s", origin->label, finding->message);
}

struct mp_finding *mp_findings_add(struct mp_findings *findings, const struct mp_rule *rule, struct mp_location place,
                                   const char *format, ...) {
    struct mp_arena *arena = &findings->arena;
    struct mp_finding *finding = mp_arena_alloc(arena, 1, sizeof *finding);
    *finding = (struct mp_finding){.rule = rule, .severity = rule->severity, .effect = rule->effect, .help = ""};
    finding->file = mp_arena_strdup(arena, place.display ? place.display : "");
    finding->pointer = mp_node_pointer(arena, place.node);
    finding->value = start_of_value(arena, place.node);
    va_list args;
    va_start(args, format);
    finding->message = mp_arena_vprintf(arena, format, args);
    va_end(args);
    if (place.origins) {
        point_at_origin(arena, finding, place.origins);
    } else if (place.doc && place.start <= place.doc->len) {
        struct mp_position at = mp_doc_position(place.doc, place.start);
        finding->line = at.line;
        finding->column = at.column;
        add_excerpt(arena, finding, place, at.line_start);
    }
    MP_PUSH(arena, findings, finding);
    return finding;
}

void mp_findings_help(struct mp_findings *findings, const char *format, ...) {
    va_list args;
    va_start(args, format);
    findings->items[findings->count - 1]->help = mp_arena_vprintf(&findings->arena, format, args);
    va_end(args);
}

struct mp_editor mp_findings_repair(struct mp_findings *findings, const struct mp_file *file) {
    struct mp_edits *edits = &findings->items[findings->count - 1]->edits;
    /* A generated file cannot be repaired, so its edits go nowhere. */
    if (file->origins)
        edits = mp_arena_alloc(&findings->arena, 1, sizeof *edits);
    return (struct mp_editor){&findings->arena, file->doc, edits};
}

void mp_findings_merge(struct mp_findings *findings, struct mp_findings *from) {
    for (size_t i = 0; i < from->count; i++)
        MP_PUSH(&findings->arena, findings, from->items[i]);
    findings->unmatchable += from->unmatchable;
    if (from->count)
        mp_arena_adopt(&findings->arena, &from->arena);
    mp_findings_free(from);
}

static int compare_findings(const void *left, const void *right) {
    const struct mp_finding *a = *(struct mp_finding *const *)left, *b = *(struct mp_finding *const *)right;
    if (strcmp(a->file, b->file) != 0)
        return strcmp(a->file, b->file);
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    if (a->rule != b->rule)
        return strcmp(a->rule->id, b->rule->id);
    int order = strcmp(a->message, b->message);
    return order ? order : strcmp(a->pointer, b->pointer);
}

void mp_findings_sort(struct mp_findings *findings) {
    mp_sort(findings->items, findings->count, sizeof *findings->items, compare_findings);
}

void mp_findings_drop(struct mp_findings *findings, size_t from,
                      bool (*should_drop)(const struct mp_finding *, void *context), void *context) {
    size_t kept = from;
    for (size_t i = from; i < findings->count; i++)
        if (!should_drop(findings->items[i], context))
            findings->items[kept++] = findings->items[i];
    findings->count = kept;
}

static bool is_no_error(const struct mp_finding *finding, void *context) {
    (void)context;
    return finding->severity != MP_SEVERITY_ERROR;
}

void mp_findings_keep_errors(struct mp_findings *findings, size_t from) {
    mp_findings_drop(findings, from, is_no_error, NULL);
}

size_t mp_findings_count(const struct mp_findings *findings, enum mp_severity severity) {
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++)
        count += findings->items[i]->severity == severity;
    return count;
}

void mp_findings_free(struct mp_findings *findings) {
    mp_arena_free(&findings->arena);
    *findings = (struct mp_findings){0};
}

bool mp_finding_breaks_relationship(const struct mp_finding *finding) {
    static const char *const untidy[] = {"duplicate-definition", "evaluation-query",
                                         "hierarchy-cycle",      "mixed-sibling-encoding",
                                         "model-mismatch",       "patch-strategy",
                                         "unknown-field",        "matches-unset",
                                         "name-source",          NULL};
    return finding->severity == MP_SEVERITY_ERROR ||
           (finding->severity == MP_SEVERITY_WARNING && !mp_text_in(finding->rule->id, untidy));
}
