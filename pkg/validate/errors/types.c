// SPDX-License-Identifier: Apache-2.0
/* Checks each key and value against the type that a server decodes it into. */
#include "base/text.h"
#include "doc/write.h"
#include "validate/errors/checks.h"
#include "validate/errors/rules.h"

#include <string.h>

enum {
    MAX_KEY_CHARACTERS = 1024, /* how far the server's YAML parser looks for a key's colon */
    LONGEST_ESCAPE = 6,
};

static void add_loss(const struct mp_error_check *check, const struct mp_rule *rule, struct mp_location place,
                     const char *what) {
    bool is_model = check->definition->kind == MP_KIND_MODEL;
    const char *loss = is_model ? "store nothing of the model" : "drop this file";
    struct mp_finding *finding = mp_findings_add(check->findings, rule, place, "%s; the server would %s", what, loss);
    if (is_model)
        finding->effect = MP_EFFECT_REFUSES;
}

static const char *help_for_object(const struct mp_error_check *check, const struct mp_shape *shape,
                                   const struct mp_node *node) {
    static const char *const main_keys[] = {"name", "kind", "version"};
    bool registrant = mp_text_equal(node->key, "registrant");
    for (size_t i = registrant; node->type == MP_STRING && i < MP_COUNT(main_keys); i++)
        if (mp_shape_field(shape, main_keys[i]))
            return mp_arena_printf(check->scratch, "write {\"%s\": %s}", main_keys[i],
                                   mp_errors_quote(check->scratch, node));
    return "write an object ({...}), or remove it";
}

static const char *help_for(const struct mp_error_check *check, const struct mp_shape *shape,
                            const struct mp_node *node) {
    switch (shape->form) {
    case MP_FORM_STRING:
        return mp_text_equal(node->key, "schema")
                   ? "write the schema's JSON inside a string, as `jq '.component.schema "
                     "|= tojson'` does"
                   : "write one string";
    case MP_FORM_BOOL:
        return "write true or false, without quotes";
    case MP_FORM_UUID:
        return "remove it or write null; the server assigns ids";
    case MP_FORM_TIME:
        return "remove it, or write a time such as \"2025-01-31T09:30:00Z\"";
    case MP_FORM_LIST:
        return shape->item && shape->item->item ? "write [[...]], or remove it"
                                                : "put it in an array ([...]), or remove it";
    case MP_FORM_OBJECT:
        return help_for_object(check, shape, node);
    default:
        if (node->type == MP_NUMBER)
            return shape->form == MP_FORM_INTEGER ? "write a whole number of at most 18 digits"
                                                  : "write a smaller number";
        return "write a number, without quotes or a unit";
    }
}

static void report_type(const struct mp_error_check *check, const struct mp_shape *shape, const struct mp_node *node) {
    const char *expected = shape->form == MP_FORM_OBJECT ? "an object" : shape->name;
    if (node->type == MP_NUMBER &&
        (shape->form == MP_FORM_ANY || shape->form == MP_FORM_FLOAT || shape->form == MP_FORM_DOUBLE))
        expected = shape->form == MP_FORM_FLOAT ? "a number that fits 32 bits" : "a number that fits 64 bits";
    const char *what = mp_arena_printf(check->scratch, "%s is %s, not %s", mp_errors_name(check->scratch, node),
                                       mp_errors_quote(check->scratch, node), expected);
    struct mp_location place = mp_at_value(check->definition, node);
    if (node->type == MP_NUMBER && (shape->form == MP_FORM_ANY || shape->form == MP_FORM_INTEGER))
        mp_findings_add(check->findings, &mp_rule_wrong_type, place, "%s; the server cannot keep it", what);
    else
        add_loss(check, &mp_rule_wrong_type, place, what);
    mp_findings_help(check->findings, "%s", help_for(check, shape, node));
}

/* Dotted text could be one path or several, so only plain segments have one reading. */
static bool is_one_flat_path(const struct mp_node *list) {
    MP_FOR_EACH (segment, list)
        if (segment->type == MP_ARRAY || segment->type == MP_OBJECT || segment->type == MP_NULL)
            return false;
    return list->type == MP_ARRAY && !strchr(list->first->text, '.');
}

static const struct mp_node *first_misfit(const struct mp_shape *shape, const struct mp_node *node) {
    if (mp_shape_fit(shape, node) == MP_FITS_NOT)
        return node;
    MP_FOR_EACH (child, node) {
        const struct mp_node *misfit = first_misfit(shape->item, child);
        if (misfit)
            return misfit;
    }
    return NULL;
}

static void check_paths(const struct mp_error_check *check, const struct mp_shape *shape, const struct mp_node *paths) {
    const struct mp_node *misfit = first_misfit(shape, paths);
    if (!misfit)
        return;
    bool flat = is_one_flat_path(paths);
    const char *what = flat ? "is one flat path, not a list of paths" : "is not an array of arrays of segments";
    add_loss(check, &mp_rule_flat_path, mp_at_value(check->definition, flat ? paths : misfit),
             mp_arena_printf(check->scratch, "%s %s", paths->key, what));
    if (flat) {
        mp_findings_help(check->findings, "put it in an array of its own: [%.200s]",
                         mp_json_text(check->scratch, paths));
        mp_edit_wrap_in_array(mp_findings_repair(check->findings, check->definition->file), paths);
    } else {
        mp_findings_help(check->findings, "write each path as an array of strings, such as "
                                          "[[\"configuration\", \"spec\", \"name\"]]");
    }
}

static size_t written_key_length(const struct mp_node *member) {
    struct mp_buffer written = {0};
    mp_json_write_string(&written, member->key, member->key_len);
    size_t characters = mp_utf8_count(written.data, written.len);
    mp_buffer_free(&written);
    return characters;
}

static void check_key_text(const struct mp_error_check *check, const struct mp_node *member) {
    if (strlen(member->key) != member->key_len) {
        mp_findings_add(check->findings, &mp_rule_syntax, mp_at_key(check->definition, member), "a key holds U+0000");
        mp_findings_help(check->findings, "remove that character");
    }
    size_t length = member->key_len > MAX_KEY_CHARACTERS / LONGEST_ESCAPE ? written_key_length(member) : 0;
    if (length <= MAX_KEY_CHARACTERS)
        return;
    add_loss(
        check, &mp_rule_long_key, mp_at_key(check->definition, member),
        mp_arena_printf(check->scratch, "a key takes %zu characters with its quotes, and the limit is 1,024", length));
    mp_findings_help(check->findings, "shorten the key, or move its text into a value");
}

/* Conversion has respelt every key that it could, so one that is left in another case has a twin. */
static void check_key_case(const struct mp_error_check *check, const struct mp_field *field,
                           const struct mp_node *member) {
    if (!field || strcmp(field->key, member->key) == 0)
        return;
    mp_findings_add(check->findings, &mp_rule_syntax, mp_at_key(check->definition, member),
                    "duplicate key: the server ignores case, so %s and %s are one", member->key, field->key);
    mp_findings_help(check->findings, "keep only %s", field->key);
}

static void check_value(const struct mp_error_check *check, const struct mp_shape *shape, const struct mp_node *node) {
    static const char *const path_lists[] = {"mutatorRef", "mutatedRef", "refs", NULL};
    if (shape->item && shape->item->item && node->key && mp_text_in(node->key, path_lists)) {
        check_paths(check, shape, node);
        return;
    }
    enum mp_fit fit = mp_shape_fit(shape, node);
    if (fit == MP_FITS_NOT || (fit == MP_FITS_LOOSELY && shape->form == MP_FORM_INTEGER)) {
        report_type(check, shape, node);
        return;
    }
    MP_FOR_EACH (child, node) {
        const struct mp_field *field = child->key ? mp_shape_field(shape, child->key) : NULL;
        if (child->key) {
            check_key_text(check, child);
            check_key_case(check, field, child);
        }
        check_value(check, mp_shape_of_field(shape, field), child);
    }
}

static void check_singular_selector(const struct mp_error_check *check, const struct mp_node *root) {
    const struct mp_node *singular = mp_node_get_nocase(root, "selector");
    const struct mp_node *plural = mp_node_get(root, "selectors");
    if (!singular || (!singular->count && (plural || singular->type == MP_NULL)))
        return;
    mp_findings_add(check->findings, &mp_rule_singular_selector, mp_at_key(check->definition, singular),
                    "the key is selectors, not %s; the server would store the relationship without these",
                    singular->key);
    if (plural) {
        mp_findings_help(check->findings, "move its sets into selectors, and remove it");
        return;
    }
    bool one_set = singular->type == MP_OBJECT;
    mp_findings_help(check->findings, "rename it to selectors%s", one_set ? ", and put its value in an array" : "");
    struct mp_editor editor = mp_findings_repair(check->findings, check->definition->file);
    if (!one_set || mp_edit_wrap_in_array(editor, singular))
        mp_edit_rename_key(editor, singular, "selectors");
    const struct mp_shape *sets = mp_shape_field(mp_shape_of(MP_KIND_RELATIONSHIP), "selectors")->shape;
    check_value(check, one_set ? sets->item : sets, singular);
}

void mp_errors_check_types(const struct mp_error_check *check) {
    check_value(check, mp_shape_of(check->definition->kind), check->definition->packed);
    if (check->definition->kind == MP_KIND_RELATIONSHIP)
        check_singular_selector(check, check->definition->packed);
}
