// SPDX-License-Identifier: Apache-2.0
/* Checks a definition's schemaVersion. */
#include "base/text.h"
#include "validate/errors/checks.h"
#include "validate/errors/rules.h"

#include <string.h>

struct mp_node *mp_errors_version_member(const struct mp_node *root) {
    if (!mp_node_is(root, MP_OBJECT))
        return NULL;
    struct mp_node *member = mp_node_get_nocase(root, "schemaVersion");
    return member ? member : mp_node_get_nocase(root, "schema_version");
}

static void suggest_versions(const struct mp_error_check *check, const char *written) {
    size_t count;
    const struct mp_scheme_type *types = mp_scheme_types(&count);
    enum mp_kind kind = check->definition->kind;
    struct mp_strings known = {0};
    for (const struct mp_scheme_type *type = types; type < types + count; type++) {
        bool is_offered =
            kind == MP_KIND_UNKNOWN ? type == mp_scheme_preferred(type->kind, check->target) : type->kind == kind;
        if (is_offered && mp_scheme_accepts(type, check->target))
            MP_PUSH(check->scratch, &known, type->schema_version);
    }
    if (!known.count)
        mp_findings_help(check->findings, "name the file in .meshpackignore, or pack for a newer --target");
    else
        mp_findings_help(check->findings, "%sset schemaVersion to %s%s",
                         mp_text_starts_with(written, "core.meshery.io/") ? "update the file to today's format, and "
                                                                          : "",
                         known.count > 1 ? "one of " : "", mp_text_join(check->scratch, &known, ", "));
}

bool mp_errors_check_version(const struct mp_error_check *check) {
    struct mp_definition *definition = check->definition;
    const struct mp_node *member = mp_errors_version_member(definition->root);
    const char *written = mp_node_text(member, "");
    const struct mp_scheme_type *type = member && strlen(written) == member->len ? mp_scheme_find(written) : NULL;
    struct mp_location place = mp_at_value(definition, member);
    const struct mp_rule *rule = &mp_rule_unknown_schema_version;

    if (definition->file->is_old_component) {
        mp_findings_add(check->findings, rule, place,
                        "this is a component in the adapters' old form; the server would drop it");
        mp_findings_help(check->findings, MP_OLD_COMPONENT_HELP);
        return false;
    }
    if (mp_node_is_null(member)) {
        mp_findings_add(check->findings, rule, place, "schemaVersion is missing; the server would drop this file");
    } else if (!type) {
        mp_findings_add(check->findings, rule, place, "unknown schemaVersion %s; the server would drop this file",
                        mp_errors_quote(check->scratch, member));
    } else if (type->kind != definition->kind ||
               (!mp_node_get(definition->root, "schemaVersion") && type->kind == MP_KIND_CONNECTION)) {
        mp_findings_add(check->findings, rule, mp_at_key(definition, member), "the server does not read the key %s",
                        member->key);
        mp_findings_help(check->findings, "spell it schemaVersion");
        return false;
    } else if (!mp_scheme_packed_as(type, check->target)) {
        mp_findings_add(check->findings, rule, place, "Meshery %s takes no %s definitions",
                        mp_target_name(check->target), mp_kind_name(type->kind));
    } else {
        definition->type = type;
        return true;
    }
    suggest_versions(check, written);
    return definition->kind != MP_KIND_UNKNOWN && (!*written || mp_scheme_kind_of(written) == definition->kind);
}
