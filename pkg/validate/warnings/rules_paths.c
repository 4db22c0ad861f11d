// SPDX-License-Identifier: Apache-2.0
/* The rules for warnings about the paths of a relationship. */
#include "validate/warnings/examples.h"
#include "validate/warnings/rules.h"

const struct mp_rule mp_rule_unknown_path = {
    .id = "unknown-path",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A path that the component's schema does not have",
    .reason = "Meshery never holds a path against a schema. One that is misspelt reads as nothing, so the relationship "
              "either never matches or, where both sides read nothing, matches every pair. The finding points at the "
              "first segment that the schema lacks. --fix repairs a segment that is only in the wrong case.",
    .bad = {RELATIONSHIP_FILE,
            REFERENCE FROM WIDGETS_NAME TO ITEM("Gadget", "patch: {mutatedRef: [[configuration, spec, taget]]}")},
    .good = CLEAN_EXAMPLE,
};

const struct mp_rule mp_rule_path_root = {
    .id = "path-root",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A path that does not start at a field of the component",
    .reason = "A path starts at the component, not at its manifest: the manifest's fields lie under `configuration`, "
              "and nothing adds that for you. Each segment is one string, so `a.b[0].c` is a single key that no object "
              "has. --fix adds a missing `configuration`.",
    .bad = {RELATIONSHIP_FILE, REFERENCE FROM WIDGETS_NAME TO ITEM("Gadget", "patch: {mutatedRef: [[spec, target]]}")},
    .good = CLEAN_EXAMPLE,
};

const struct mp_rule mp_rule_path_wildcard = {
    .id = "path-wildcard",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A `_` where no engine replaces it",
    .reason = "`_` stands for an element of the first array on a path. A second one, one after a numeric index, and "
              "one on an object are not what they seem: they are read as a plain key or as 0, or make a stock server "
              "fail the whole evaluation.",
    .bad = {RELATIONSHIP_FILE,
            INVENTORY FROM ITEM("Gadget",
                                "patch: {mutatedRef: [[configuration, metadata, ownerReferences, _, names, _]]}")
                TO WIDGETS_NAME NO_DENIAL},
    .good = {RELATIONSHIP_FILE,
             HEADING("hierarchical", "parent", "alias")
                 FROM ITEM("Gadget", "patch: {mutatorRef: [[configuration, metadata, ownerReferences, _]]}")
                     TO ITEM("Widget", "patch: {mutatedRef: [[configuration, metadata, ownerReferences, _]]}")},
};

const struct mp_rule mp_rule_type_mismatch = {
    .id = "type-mismatch",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A source and a sink of different types, or an array as the sink",
    .reason = "Values are compared with their types, so such a pair is never equal, and a copy writes a value that the "
              "sink's schema forbids. A copy into an array replaces the whole array; it does not add an element.",
    .bad = {RELATIONSHIP_FILE,
            REFERENCE FROM WIDGETS_NAME TO ITEM("Gadget", "patch: {mutatedRef: [[configuration, spec, size]]}")},
    .good = CLEAN_EXAMPLE,
};

const struct mp_rule mp_rule_unpaired_refs = {
    .id = "unpaired-refs",
    .severity = MP_SEVERITY_WARNING,
    .summary = "Sources and sinks that do not pair up",
    .reason = "One side's mutatorRef is paired with the other's mutatedRef by position. A path without a partner is "
              "ignored or stops the match, and two sources or two sinks give no pair at all.",
    .bad = {RELATIONSHIP_FILE, REFERENCE FROM ITEM("Widget", "patch: {mutatedRef: [[displayName]]}") TO GADGETS_TARGET},
    .good = CLEAN_EXAMPLE,
};

const struct mp_rule mp_rule_swapped_refs = {
    .id = "swapped-refs",
    .severity = MP_SEVERITY_WARNING,
    .summary = "Values that are copied the wrong way",
    .reason =
        "mutatorRef is read and mutatedRef is written. With the two exchanged, a field that refers to a component "
        "renames it. In an inventory values go from parent to child; in an alias or a wallet, from child to parent.",
    .bad = {RELATIONSHIP_FILE, REFERENCE FROM ITEM("Gadget", "patch: {mutatorRef: [[configuration, spec, target]]}")
                                   TO ITEM("Widget", "patch: {mutatedRef: [[displayName]]}")},
    .good = CLEAN_EXAMPLE,
};

const struct mp_rule mp_rule_annotation_patch = {
    .id = "annotation-patch",
    .severity = MP_SEVERITY_WARNING,
    .summary = "Paths on an annotation",
    .reason = "An annotation is a line or a frame that someone draws, and promises to change nothing. With paths, an "
              "annotation edge is matched and patched like any other.",
    .bad = {RELATIONSHIP_FILE, HEADING("edge", "non-binding", "annotation") FROM WIDGETS_NAME TO GADGETS_TARGET},
    .good = {RELATIONSHIP_FILE,
             HEADING("edge", "non-binding", "annotation") FROM BARE_ITEM("Widget") TO BARE_ITEM("Gadget")},
};

const struct mp_rule mp_rule_patch_strategy = {
    .id = "patch-strategy",
    .severity = MP_SEVERITY_WARNING,
    .summary = "An unknown patchStrategy",
    .reason =
        "The strategies are merge, strategic, add, remove, replace, copy, move and test. The server stores any other "
        "word, and today's engines always replace, so another word promises something that does not happen.",
    .bad = {RELATIONSHIP_FILE,
            REFERENCE FROM ITEM("Widget", "patch: {patchStrategy: overwrite, mutatorRef: [[displayName]]}")
                TO GADGETS_TARGET},
    .good = {RELATIONSHIP_FILE,
             REFERENCE FROM ITEM("Widget", "patch: {patchStrategy: replace, mutatorRef: [[displayName]]}")
                 TO GADGETS_TARGET},
};

#define WIDGETS_TARGET "patch: {mutatorRef: [[configuration, spec, target]]}"

const struct mp_rule mp_rule_matches_unset = {
    .id = "matches-unset",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A pair that matches when both components leave the fields unset",
    .reason = "Two missing values are equal. If every compared path lies under `configuration` and no strategy is "
              "not_null, the relationship joins every two components that set none of them. --fix adds not_null for "
              "the first pair of paths.",
    .bad = {RELATIONSHIP_FILE, REFERENCE FROM ITEM("Widget", WIDGETS_TARGET) TO GADGETS_TARGET},
    .good = {RELATIONSHIP_FILE,
             REFERENCE FROM ITEM(
                 "Widget", WIDGETS_TARGET) "          match_strategy_matrix: [[equal, not_null]]\n" TO GADGETS_TARGET},
};

const struct mp_rule mp_rule_name_source = {
    .id = "name-source",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A component's name read from configuration.metadata.name",
    .reason = "A design keeps a component's name in displayName. Few components also have "
              "configuration.metadata.name, so a relationship that reads it rarely fires. --fix writes displayName.",
    .bad = {RELATIONSHIP_FILE,
            REFERENCE FROM ITEM(
                "Widget",
                "patch: {mutatorRef: [[configuration, metadata, name]]}") "          match_strategy_matrix: [[equal, "
                                                                          "not_null]]\n" TO GADGETS_TARGET},
    .good = CLEAN_EXAMPLE,
};
