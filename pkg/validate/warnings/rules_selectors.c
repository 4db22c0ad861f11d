// SPDX-License-Identifier: Apache-2.0
/* The rules for warnings about a relationship's triple and selectors. */
#include "validate/warnings/examples.h"
#include "validate/warnings/rules.h"

const struct mp_rule mp_rule_inverted_hierarchy = {
    .id = "inverted-hierarchy",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A parent in `from`",
    .reason = "In a hierarchy `from` is the child and `to` the parent. The other way round, a Namespace is drawn "
              "inside the components that it should hold.",
    .bad = {RELATIONSHIP_FILE, INVENTORY FROM WIDGETS_NAME TO ITEM(
                                   "Gadget", "patch: {mutatedRef: [[configuration, metadata, namespace]]}") NO_DENIAL},
    .good = {RELATIONSHIP_FILE,
             INVENTORY FROM ITEM("Gadget", "patch: {mutatedRef: [[configuration, metadata, namespace]]}")
                 TO WIDGETS_NAME NO_DENIAL},
};

const struct mp_rule mp_rule_unknown_component = {
    .id = "unknown-component",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A selector kind that its model does not have",
    .reason = "Kinds are compared with their case, so such a selector finds no component. The finding names the loaded "
              "models that have the kind, or else the nearest kind.",
    .bad = {RELATIONSHIP_FILE, REFERENCE FROM ITEM("widget", "patch: {mutatorRef: [[displayName]]}") TO GADGETS_TARGET},
    .good = CLEAN_EXAMPLE,
};

const struct mp_rule mp_rule_unknown_triple = {
    .id = "unknown-triple",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A kind/type/subType that Meshery does not know",
    .reason = "The triple chooses the policy that evaluates a relationship, and how it is drawn. Meshery documents 15, "
              "which `meshpack relationship triples` lists. The server stores any other, but may do nothing with it.",
    .bad = {RELATIONSHIP_FILE, HEADING("edge", "non-binding", "dependency") FROM WIDGETS_NAME TO GADGETS_TARGET},
    .good = CLEAN_EXAMPLE,
};

const struct mp_rule mp_rule_mixed_sibling_encoding = {
    .id = "mixed-sibling-encoding",
    .severity = MP_SEVERITY_WARNING,
    .summary = "Both sibling triples in one model",
    .reason = "hierarchical/sibling/matchlabels and sibling/matchlabels/tagsets are two spellings of one idea, and the "
              "engines evaluate only the first. A model with both treats like groups differently.",
    .bad = {RELATIONSHIP_FILE,
            HEADING("hierarchical", "sibling", "matchlabels")
                FROM ITEM("Widget", "match: {refs: [[configuration, metadata, labels]]}")
                    TO ITEM("Widget", "match: {refs: [[configuration, metadata, labels]]}") "---\n" HEADING(
                        "sibling", "matchlabels", "tagsets")
                        FROM ITEM("Gadget", "match: {refs: [[configuration, metadata, labels]]}")
                            TO ITEM("Gadget", "match: {refs: [[configuration, metadata, labels]]}")},
    .good = {RELATIONSHIP_FILE, HEADING("hierarchical", "sibling", "matchlabels")
                                    FROM ITEM("Widget", "match: {refs: [[configuration, metadata, labels]]}")
                                        TO ITEM("Gadget", "match: {refs: [[configuration, metadata, labels]]}")},
};

const struct mp_rule mp_rule_allow_deny_overlap = {
    .id = "allow-deny-overlap",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A pair that is both allowed and denied",
    .reason = "`deny` subtracts from `allow`. Where it leaves an allowed item with no partner, that item does nothing; "
              "and since non-binding edges ignore `deny`, such an edge is drawn all the same.",
    .bad = {RELATIONSHIP_FILE,
            REFERENCE FROM WIDGETS_NAME TO GADGETS_TARGET "    deny:\n"
                                                          "      from: [{kind: Widget, model: {name: acme}}]\n"
                                                          "      to: [{kind: Gadget, model: {name: acme}}]\n"},
    .good = {RELATIONSHIP_FILE,
             REFERENCE FROM WIDGETS_NAME TO GADGETS_TARGET "    deny:\n"
                                                           "      from: [{kind: Widget, model: {name: acme}}]\n"
                                                           "      to: [{kind: Widget, model: {name: acme}}]\n"},
};

const struct mp_rule mp_rule_evaluation_query = {
    .id = "evaluation-query",
    .severity = MP_SEVERITY_WARNING,
    .summary = "An evaluationQuery that is not empty",
    .reason = "The field is deprecated and no engine reads it, so a query written there suggests logic that never "
              "runs. --fix empties it.",
    .bad = {RELATIONSHIP_FILE, REFERENCE "evaluationQuery: widget_reference\n" FROM WIDGETS_NAME TO GADGETS_TARGET},
    .good = {RELATIONSHIP_FILE, REFERENCE "evaluationQuery: ''\n" FROM WIDGETS_NAME TO GADGETS_TARGET},
};

const struct mp_rule mp_rule_no_selectors = {
    .id = "no-selectors",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A relationship that selects nothing",
    .reason = "A relationship applies to the pairs that its selectors allow. Without a set that has both a `from` and "
              "a `to`, it is registered and never used.",
    .bad = {RELATIONSHIP_FILE, REFERENCE "selectors: []\n"},
    .good = CLEAN_EXAMPLE,
};

const struct mp_rule mp_rule_hierarchy_cycle = {
    .id = "hierarchy-cycle",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A parent that can contain itself",
    .reason = "When `from` also selects the parent's kind, or hierarchies lead round in a circle, components can end "
              "up inside each other. With `*` in `from`, a `deny` from the parent's kind to itself rules that out.",
    .bad = {RELATIONSHIP_FILE, INVENTORY FROM ITEM("'*'", "patch: {mutatedRef: [[configuration, metadata, namespace]]}")
                                   TO WIDGETS_NAME NO_DENIAL},
    .good = {RELATIONSHIP_FILE,
             INVENTORY FROM ITEM("'*'", "patch: {mutatedRef: [[configuration, metadata, namespace]]}") TO WIDGETS_NAME
             "    deny:\n"
             "      from: [{kind: Widget, model: {name: acme}}]\n"
             "      to: [{kind: Widget, model: {name: acme}}]\n"},
};

const struct mp_rule mp_rule_never_matches = {
    .id = "never-matches",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A shape that neither engine can match, or that makes evaluation fail",
    .reason = "Meshery has two engines: Rego, which a stock server runs, and Go. Some shapes defeat both, such as `_` "
              "in the path of a non-binding edge. Others make Rego answer the whole evaluation with an error: several "
              "sets in a hierarchy or a binding, or two items of one list that select the same component.",
    .bad = {RELATIONSHIP_FILE,
            REFERENCE FROM WIDGETS_NAME TO ITEM(
                "Gadget", "patch: {mutatedRef: [[configuration, metadata, ownerReferences, _, name]]}")},
    .good = {RELATIONSHIP_FILE,
             REFERENCE FROM WIDGETS_NAME TO ITEM(
                 "Gadget", "patch: {mutatedRef: [[configuration, metadata, ownerReferences, '0', name]]}")},
};

const struct mp_rule mp_rule_engine_fault = {
    .id = "engine-fault",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A shape that a stock server mishandles",
    .reason = "The Rego engine of a stock server accepts these and then goes wrong. It reads nothing in the "
              "configuration of an alias. It adds no component for an alias without a model or with a path of one "
              "segment. In an inventory it inserts an array element instead of replacing it, and takes a key that ends "
              "in a digit for an index. It fails the whole design on labels that are an array. `relationship prove` "
              "does not prove such a relationship for that engine. For a kind that is an alias in places but also a "
              "manifest of its own, "
              "such as Pod, this is only a note.",
    .bad = {RELATIONSHIP_FILE,
            INVENTORY FROM ITEM("Gadget",
                                "patch: {mutatedRef: [[configuration, metadata, ownerReferences, '0', name]]}")
                TO WIDGETS_NAME NO_DENIAL},
    .good = {RELATIONSHIP_FILE,
             REFERENCE FROM WIDGETS_NAME TO ITEM(
                 "Gadget", "patch: {mutatedRef: [[configuration, metadata, ownerReferences, '0', name]]}")},
};
