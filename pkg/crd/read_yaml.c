// SPDX-License-Identifier: Apache-2.0
/* Warns where Kubernetes reads the YAML of a CRD otherwise than it looks. */
#include "base/text.h"
#include "crd/reader.h"
#include "crd/rules.h"

static bool belongs_to_be_text(const struct mp_node *scalar) {
    static const char *const values[] = {"enum", "default", "example", NULL};
    static const char *const texts[] = {"description", "title", "pattern", "required", "shortNames", NULL};
    const struct mp_node *keyword = scalar->key ? scalar : scalar->parent;
    if (mp_text_in(keyword->key, values))
        return mp_text_equal(mp_node_string(keyword->parent, "type"), "string");
    return mp_text_in(keyword->key, texts) && !mp_text_equal_nocase(scalar->plain, scalar->text);
}

static void check_scalars(struct mp_findings *findings, const struct mp_document *document,
                          const struct mp_node *node) {
    static const char *const not_finite[] = {".inf",  ".Inf",  ".INF", "+.inf", "+.Inf", "+.INF", "-.inf",
                                             "-.Inf", "-.INF", ".nan", ".NaN",  ".NAN",  NULL};
    if (node->plain && mp_text_in(node->plain, not_finite)) {
        mp_findings_add(findings, &mp_rule_ambiguous_yaml, mp_at_document(document, node),
                        "`%s` is a number that JSON and Kubernetes cannot hold; it is kept as text", node->plain);
        mp_findings_help(findings, "quote it, or remove it");
    } else if (node->plain && (node->type == MP_BOOL || node->type == MP_NUMBER) && belongs_to_be_text(node)) {
        mp_findings_add(findings, &mp_rule_ambiguous_yaml, mp_at_document(document, node),
                        "`%s` stands where text belongs, but Kubernetes reads it as %s, %s", node->plain,
                        mp_type_name(node->type), node->text);
        mp_findings_help(findings, "write \"%s\" in quotes to keep it as text", node->plain);
    }
    MP_FOR_EACH (child, node)
        check_scalars(findings, document, child);
}

void mp_crd_check_yaml(struct mp_findings *findings, const struct mp_document *document) {
    for (size_t i = 0; i < document->repeated_keys.count; i++) {
        const struct mp_node *member = document->repeated_keys.items[i];
        mp_findings_add(findings, &mp_rule_ambiguous_yaml, mp_at_document_key(document, member),
                        "the key `%.100s` is given twice; this last value is taken", member->key);
        mp_findings_help(findings, "remove one of the two");
    }
    for (size_t i = 0; i < document->retyped_keys.count; i++) {
        const struct mp_node *member = document->retyped_keys.items[i];
        mp_findings_add(findings, &mp_rule_ambiguous_yaml, mp_at_document_key(document, member),
                        "Kubernetes reads this key as `%.100s`", member->key);
        mp_findings_help(findings, "quote the key to keep it as it is written");
    }
    check_scalars(findings, document, mp_node_get(document->root, "spec"));
}
