// SPDX-License-Identifier: Apache-2.0
/* Converts the keys and values that a server would misread, in the packed copy of a definition. */
#include "base/text.h"
#include "scheme/shape_value.h"
#include "validate/errors/checks.h"
#include "validate/errors/rules.h"

#include <math.h>
#include <string.h>

/*
 * Nearly every file needs nothing, so the tree is walked twice: first only to count changes, and then, if there are
 * any, to make them in a copy.
 */

enum { MAX_NOTES = 10 }; /* for one definition; the rest are counted in one more */

struct conversion {
    const struct mp_error_check *check;
    struct mp_arena *arena; /* the copy's; NULL while only counting */
    size_t changes;
};

/* Counts a change, and says whether to make it. */
static bool change(struct conversion *conversion) {
    conversion->changes++;
    return conversion->arena != NULL;
}

MP_PRINTF(3, 4)
static void note(const struct conversion *conversion, struct mp_location place, const char *format, ...) {
    if (conversion->changes > MAX_NOTES)
        return;
    va_list args;
    va_start(args, format);
    const char *message = mp_arena_vprintf(conversion->check->scratch, format, args);
    va_end(args);
    mp_findings_add(conversion->check->findings, &mp_rule_converted, place, "%s", message);
}

static void set_value(struct conversion *conversion, struct mp_node *node, enum mp_type type, const char *text) {
    if (!change(conversion))
        return;
    const struct mp_error_check *check = conversion->check;
    const char *before = node->plain ? node->plain : mp_errors_quote(check->scratch, node);
    mp_node_assign(node, mp_node_new_text(conversion->arena, type, text, strlen(text)));
    note(conversion, mp_at_value(check->definition, node), "%s is %.80s, and is packed as %s",
         mp_errors_name(check->scratch, node), before, mp_errors_quote(check->scratch, node));
}

static void convert_scalar(struct conversion *conversion, const struct mp_shape *shape, struct mp_node *node) {
    struct mp_arena *scratch = conversion->check->scratch;
    enum mp_fit fit = mp_shape_fit(shape, node);
    bool truth;
    if (fit == MP_FITS)
        return;
    if (shape->form == MP_FORM_STRING) {
        set_value(conversion, node, MP_STRING, node->plain ? node->plain : node->text);
    } else if (shape->form == MP_FORM_BOOL && mp_shape_parse_bool_word(&truth, node->text)) {
        set_value(conversion, node, MP_BOOL, truth ? "true" : "false");
    } else if (shape->form == MP_FORM_INTEGER && fit == MP_FITS_LOOSELY) {
        double number = mp_node_double(node, 0);
        if (number == trunc(number))
            set_value(conversion, node, MP_NUMBER, mp_arena_printf(scratch, "%lld", (long long)number));
    } else if (shape->form == MP_FORM_TIME && node->plain) {
        const char *time = mp_shape_yaml_time(scratch, node->plain);
        if (time)
            set_value(conversion, node, MP_STRING, time);
    }
}

/* The field that a member is meant for, if it is worth respelling. `read` is the one that it is read into now. */
static const struct mp_field *field_to_respell(const struct mp_shape *shape, const struct mp_node *member,
                                               const struct mp_field *read) {
    if (read)
        return strcmp(read->key, member->key) == 0 ? NULL : read;
    if (member->type == MP_NULL || (shape->harmless && mp_text_in(member->key, shape->harmless)))
        return NULL;
    const struct mp_field *meant = mp_shape_field_meant(shape, member->key);
    /* An open object keeps the key as it is, so respelling must not turn it into an error. */
    bool safe = meant && !meant->servers_own && (!shape->open || mp_shape_fit(meant->shape, member) == MP_FITS);
    return safe ? meant : NULL;
}

/* A bit for each field whose key is taken; no shape has 128. */
struct taken_keys {
    uint64_t bits[2];
};

static bool take_key(struct taken_keys *taken, const struct mp_shape *shape, const struct mp_field *field,
                     const struct mp_node *object) {
    size_t index = (size_t)(field - shape->fields);
    uint64_t bit = (uint64_t)1 << (index % 64);
    bool was_taken = taken->bits[index / 64] & bit;
    taken->bits[index / 64] |= bit;
    return !was_taken && !mp_node_get(object, field->key);
}

static void respell(struct conversion *conversion, struct mp_node *member, const char *key) {
    if (!change(conversion))
        return;
    note(conversion, mp_at_key(conversion->check->definition, member),
         "the key %.60s is packed as %s, as the server spells it", member->key, key);
    mp_node_rename(conversion->arena, member, key);
}

static void convert(struct conversion *conversion, const struct mp_shape *shape, struct mp_node *node) {
    if (shape->form == MP_FORM_ANY)
        return;
    if (node->type != MP_OBJECT && node->type != MP_ARRAY) {
        convert_scalar(conversion, shape, node);
        return;
    }
    if (mp_shape_fit(shape, node) != MP_FITS)
        return;
    struct taken_keys taken = {0};
    MP_FOR_EACH (child, node) {
        const struct mp_field *read = child->key ? mp_shape_field(shape, child->key) : NULL;
        const struct mp_field *field = child->key ? field_to_respell(shape, child, read) : NULL;
        if (field && take_key(&taken, shape, field, node)) {
            respell(conversion, child, field->key);
            read = mp_shape_field(shape, child->key);
        }
        convert(conversion, mp_shape_of_field(shape, read), child);
    }
}

static void convert_version(struct conversion *conversion, struct mp_node *root) {
    const struct mp_error_check *check = conversion->check;
    struct mp_node *member = mp_errors_version_member(root);
    const struct mp_scheme_type *type = mp_scheme_find(mp_node_text(member, ""));
    const struct mp_scheme_type *packed = type ? mp_scheme_packed_as(type, check->target) : NULL;
    if (!packed || packed == type || !change(conversion))
        return;
    note(conversion, mp_at_value(check->definition, member), "%s is packed as %s, since Meshery %s would drop it",
         type->schema_version, packed->version, mp_target_name(check->target));
    mp_node_assign(member, mp_node_new_string(conversion->arena, packed->schema_version));
}

static size_t convert_definition(const struct mp_error_check *check, struct mp_arena *arena, struct mp_node *root) {
    struct conversion conversion = {check, arena};
    convert_version(&conversion, root);
    convert(&conversion, mp_shape_of(check->definition->kind), root);
    return conversion.changes;
}

void mp_errors_convert(const struct mp_error_check *check) {
    struct mp_definition *definition = check->definition;
    definition->packed = definition->root;
    if (!convert_definition(check, NULL, definition->root))
        return;
    definition->packed = mp_node_borrow(check->arena, definition->root);
    definition->rewrite = true;
    size_t changes = convert_definition(check, check->arena, definition->packed);
    if (changes > MAX_NOTES)
        mp_findings_add(check->findings, &mp_rule_converted, mp_at_value(definition, NULL),
                        "%zu more key%s or value%s converted likewise", changes - MAX_NOTES,
                        mp_plural(changes - MAX_NOTES), changes - MAX_NOTES == 1 ? " is" : "s are");
}
