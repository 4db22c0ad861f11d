// SPDX-License-Identifier: Apache-2.0
/* The rules for notes, which never fail a check. */
#include "validate/warnings/examples.h"
#include "validate/warnings/rules.h"

const struct mp_rule mp_rule_not_checked = {
    .id = "not-checked",
    .severity = MP_SEVERITY_NOTE,
    .summary = "Something that could not be checked",
    .reason = "A selector names a model that is not loaded, so its kind and paths are neither right nor wrong; --with "
              "SOURCE loads it. The same goes for a path on a wildcard kind, in an empty schema, or behind a $ref to "
              "another document.",
    .bad = {RELATIONSHIP_FILE,
            REFERENCE FROM "        - kind: Secret\n"
                           "          model: {name: kubernetes}\n"
                           "          patch: {mutatorRef: [[configuration, type]]}\n" TO GADGETS_TARGET},
    .good = CLEAN_EXAMPLE,
};

#define GADGET_IN(parent, key)                                                                                         \
    INVENTORY FROM ITEM("Gadget", "patch: {mutatedRef: [[configuration, metadata, annotations, " key "]]}")            \
        TO parent NO_DENIAL

const struct mp_rule mp_rule_competing_parents = {
    .id = "competing-parents",
    .severity = MP_SEVERITY_NOTE,
    .summary = "A kind with inventory parents of several kinds",
    .reason = "A component is drawn inside one parent. Where it names two, both relationships are approved, and "
              "nothing in them says which one holds it.",
    .bad = {RELATIONSHIP_FILE,
            GADGET_IN(WIDGETS_NAME, "widget") "---\n" GADGET_IN(
                "        - {kind: Room, model: {name: home}, patch: {mutatorRef: [[displayName]]}}\n", "room")},
    .good = {RELATIONSHIP_FILE, GADGET_IN(WIDGETS_NAME, "widget")},
};

const struct mp_rule mp_rule_dotted_key = {
    .id = "dotted-key",
    .severity = MP_SEVERITY_NOTE,
    .summary = "A sink with a dot in one of its keys",
    .reason = "Servers up to July 2026 split a key at its dots when they write it. The relationship matches, but a "
              "value that is copied lands in nested objects, where it is never read again.",
    .bad = {RELATIONSHIP_FILE,
            REFERENCE FROM WIDGETS_NAME TO ITEM(
                "Gadget", "patch: {mutatedRef: [[configuration, metadata, annotations, example.com/widget]]}")},
    .good = {RELATIONSHIP_FILE, REFERENCE FROM WIDGETS_NAME TO ITEM(
                                    "Gadget", "patch: {mutatedRef: [[configuration, metadata, annotations, widget]]}")},
};

const struct mp_rule mp_rule_engine_mismatch = {
    .id = "engine-mismatch",
    .severity = MP_SEVERITY_NOTE,
    .verbose_only = true,
    .summary = "A shape that one of the two engines cannot match",
    .reason = "A stock server evaluates with Rego, and a server started with USE_GO_POLICY_ENGINE=true with Go. They "
              "accept different shapes, so a relationship can work on a developer's server and not in production. Most "
              "published relationships suit only one, which is why this needs --verbose. --fix adds the `deny` and the "
              "isAnnotation that Rego needs in a hierarchy, unless Rego would then fail on it or mishandle it.",
    .bad = {RELATIONSHIP_FILE, REFERENCE FROM GADGETS_TARGET TO WIDGETS_NAME},
    .good = CLEAN_EXAMPLE,
};

const struct mp_rule mp_rule_file_name = {
    .id = "file-name",
    .severity = MP_SEVERITY_NOTE,
    .verbose_only = true,
    .summary = "A relationship file that is not named after its triple",
    .reason = "Meshery's own models name these files {kind}-{type}-{subType}-<suffix>.json, which lets a reader find "
              "one without opening it. The server does not care. Shown with --verbose.",
    .bad = CLEAN_EXAMPLE,
    .good = {"relationships/edge-non-binding-reference-widget.yaml", REFERENCE FROM WIDGETS_NAME TO GADGETS_TARGET},
};
