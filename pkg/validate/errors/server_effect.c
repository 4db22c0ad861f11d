// SPDX-License-Identifier: Apache-2.0
/* Predicts what a Meshery server does with one uploaded file. */
#include "validate/errors/server_effect.h"

#include "base/text.h"
#include "model/views.h"
#include "scheme/shape_value.h"
#include "validate/errors/checks.h"

#include <math.h>
#include <string.h>

/* The server pads a shorter file with NULs before it sniffs, and so takes it for binary, and reads it as JSON. */
enum { SNIFFED_BYTES = 512 };

static bool sniffs_as_text(const char *data, size_t size) {
    if (mp_text_starts_with(data, "\xEF\xBB\xBF") || mp_text_starts_with(data, "\xFF\xFE") ||
        mp_text_starts_with(data, "\xFE\xFF"))
        return true;
    for (size_t i = 0; i < SNIFFED_BYTES; i++)
        if (i >= size || ((unsigned char)data[i] < ' ' && (!data[i] || !strchr("\t\n\f\r\x1B", data[i]))))
            return false;
    return true;
}

static bool has_quirk(const struct mp_doc *doc, enum mp_quirk_kind kind) {
    for (size_t i = 0; i < doc->quirks.count; i++)
        if (doc->quirks.items[i].kind == kind && doc->quirks.items[i].offset <= doc->roots.items[0]->end)
            return true;
    return false;
}

static bool is_readable(const struct mp_doc *doc) {
    return !doc->error.message && doc->roots.count;
}

static bool quotes_escaped_slash(const struct mp_doc *doc, const struct mp_node *node) {
    if (node->type == MP_STRING && doc->text[node->start] == '"')
        for (size_t i = node->start; i + 1 < node->end; i++)
            if (doc->text[i] == '\\' && doc->text[++i] == '/')
                return true;
    MP_FOR_EACH (child, node)
        if (quotes_escaped_slash(doc, child))
            return true;
    return false;
}

/* The server stops reading where the first value ends. */
static void drop_text_after_value(struct mp_arena *arena, struct mp_doc **doc, const char **data, size_t *size) {
    size_t len = (*doc)->error.offset;
    if (!(*doc)->error.message || !len)
        return;
    const char *value = mp_arena_strndup(arena, (*doc)->text, len);
    if (!mp_json_is_valid(value, len, NULL))
        return;
    mp_doc_free(*doc);
    *data = value;
    *size = len;
    *doc = mp_doc_parse(value, len, MP_JSON);
}

/* Plain JSON is the same to both parsers, and ours is much the faster. */
static const char *read_as_yaml(struct mp_doc **doc, const char *data, size_t size) {
    size_t tab;
    if (is_readable(*doc) && has_quirk(*doc, MP_QUIRK_COMMENT))
        return "JSON allows no comments";
    if (is_readable(*doc) && has_quirk(*doc, MP_QUIRK_ESCAPED_SLASH))
        return "the escape \\/ is not read";
    if (!is_readable(*doc) || (*doc)->quirks.count || mp_errors_has_outer_tab(*doc, &tab)) {
        mp_doc_free(*doc);
        *doc = mp_doc_parse(data, size, MP_YAML);
    }
    if (!is_readable(*doc))
        return (*doc)->error.message ? (*doc)->error.message : "the file is empty";
    if ((*doc)->syntax == MP_YAML && quotes_escaped_slash(*doc, (*doc)->roots.items[0]))
        return "the escape \\/ is not read";
    return has_quirk(*doc, MP_QUIRK_DUPLICATE_KEY) ? "a key is given twice" : NULL;
}

static const char *read_as_json(const struct mp_doc *doc) {
    bool strict = is_readable(doc) && doc->encoding == MP_UTF8 && !has_quirk(doc, MP_QUIRK_COMMENT) &&
                  !has_quirk(doc, MP_QUIRK_TRAILING_COMMA);
    return strict ? NULL : "a file that is under 512 bytes, or is not text, must be strict JSON";
}

/* The YAML parser's values are written as JSON again before they are decoded, which loses their spelling. */
static void respell_scalars(struct mp_arena *arena, struct mp_node *node) {
    const char *text = NULL;
    if (node->type == MP_NUMBER && strpbrk(node->text, ".eE")) {
        double number = mp_node_double(node, INFINITY);
        if (isfinite(number))
            text = mp_shape_number_text(arena, number, false);
        else
            node->type = MP_STRING;
    } else if (node->type == MP_STRING && node->plain) {
        text = mp_shape_yaml_time(arena, node->plain);
    }
    if (text)
        mp_node_assign(node, mp_node_new_text(arena, node->type, text, strlen(text)));
    MP_FOR_EACH (child, node)
        respell_scalars(arena, child);
}

const char *mp_server_find_misfit(struct mp_arena *arena, const struct mp_shape *shape, const struct mp_node *node) {
    if (mp_shape_fit(shape, node) == MP_FITS_NOT)
        return mp_arena_printf(arena, "%s is %s, not %s", mp_errors_name(arena, node), mp_errors_quote(arena, node),
                               shape->name);
    MP_FOR_EACH (child, node) {
        const char *misfit = mp_server_find_misfit(arena, mp_shape_of_child(shape, child), child);
        if (misfit)
            return misfit;
    }
    return NULL;
}

static void set_effect(struct mp_server_effect *outcome, enum mp_effect effect, const char *reason) {
    outcome->effect = effect;
    outcome->reason = reason;
}

static void judge_model(struct mp_server_effect *outcome) {
    struct mp_model_view model = mp_model_view(outcome->stored);
    if (mp_text_equal(model.status, "ignored"))
        set_effect(outcome, MP_EFFECT_SKIPS, "the model's status is ignored");
    else if (!*model.registrant)
        set_effect(outcome, MP_EFFECT_REFUSES, "the model has no registrant.kind");
    else if (!*model.name)
        set_effect(outcome, MP_EFFECT_REFUSES, "the model has no name");
}

static void judge_component(struct mp_server_effect *outcome) {
    struct mp_component_view component = mp_component_view(outcome->stored);
    if (mp_node_is_null(mp_node_get(outcome->stored, "status")))
        set_effect(outcome, MP_EFFECT_DIES, "the component has no status");
    else if (mp_text_equal(component.status, "ignored"))
        set_effect(outcome, MP_EFFECT_SKIPS, "the component's status is ignored");
    else if (!component.is_annotation && !(mp_node_is(component.schema, MP_STRING) && component.schema->len))
        set_effect(outcome, MP_EFFECT_MISCOUNTS, "the component has an empty schema and is no annotation");
}

static struct mp_server_effect decode(struct mp_arena *arena, const struct mp_node *root, enum mp_target target,
                                      bool accepts_v1beta3) {
    const char *version = mp_node_string(root, "schemaVersion");
    const struct mp_scheme_type *type = mp_scheme_find(version);
    struct mp_server_effect outcome = {.kind = mp_scheme_kind_of(version), .reason = ""};
    const char *problem = "schemaVersion is missing, or is not accepted";
    bool is_widened = accepts_v1beta3 && type && type->kind != MP_KIND_MODEL && mp_text_equal(type->version, "v1beta3");
    if (is_widened || mp_scheme_accepts(type, target))
        problem = mp_server_find_misfit(arena, mp_shape_of(outcome.kind), root);
    if (problem) {
        set_effect(&outcome, MP_EFFECT_DROPS, problem);
        return outcome;
    }
    outcome.stored = mp_shape_store(arena, outcome.kind, root);
    if (outcome.kind == MP_KIND_MODEL)
        judge_model(&outcome);
    else if (outcome.kind == MP_KIND_COMPONENT)
        judge_component(&outcome);
    return outcome;
}

struct mp_server_effect mp_server_effect_of(struct mp_arena *arena, const char *data, size_t size,
                                            enum mp_target target, bool accepts_v1beta3) {
    struct mp_doc *doc = mp_doc_parse(data, size, MP_JSON);
    bool through_yaml = sniffs_as_text(data, size);
    if (through_yaml)
        drop_text_after_value(arena, &doc, &data, &size);
    const char *problem = through_yaml ? read_as_yaml(&doc, data, size) : read_as_json(doc);
    struct mp_server_effect outcome = {.effect = MP_EFFECT_DROPS};
    if (problem) {
        outcome.reason = mp_arena_strdup(arena, problem);
    } else {
        struct mp_node *root = mp_node_copy(arena, doc->roots.items[0]);
        if (through_yaml)
            respell_scalars(arena, root);
        outcome = decode(arena, root, target, accepts_v1beta3);
    }
    outcome.values = doc->values;
    mp_doc_free(doc);
    return outcome;
}
