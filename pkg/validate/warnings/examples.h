// SPDX-License-Identifier: Apache-2.0
#pragma once

/*
 * The pieces of the rules' examples. Each example is one more file for a model `acme`, whose components Gadget and
 * Widget have the integer spec.size and the string spec.target.
 */

#define RELATIONSHIP_FILE "relationships/example.yaml"
#define HEADING(kind, type, sub_type)                                                                                  \
    "schemaVersion: relationships.meshery.io/v1beta2\nkind: " kind "\ntype: " type "\nsubType: " sub_type              \
    "\nstatus: enabled\n"
#define REFERENCE HEADING("edge", "non-binding", "reference")
#define INVENTORY HEADING("hierarchical", "parent", "inventory") "metadata: {isAnnotation: false}\n"
#define FROM "selectors:\n  - allow:\n      from:\n"
#define TO "      to:\n"
#define NO_DENIAL "    deny: {from: [], to: []}\n"
#define BARE_ITEM(kind) "        - kind: " kind "\n          model: {name: acme}\n"
#define ITEM(kind, line) BARE_ITEM(kind) "          " line "\n"
#define WIDGETS_NAME ITEM("Widget", "patch: {mutatorRef: [[displayName]]}")
#define GADGETS_TARGET ITEM("Gadget", "patch: {mutatedRef: [[configuration, spec, target]]}")
#define CLEAN_EXAMPLE                                                                                                  \
    { RELATIONSHIP_FILE, REFERENCE FROM WIDGETS_NAME TO GADGETS_TARGET }

#define COMPONENT_FILE "components/example.yaml"
#define STATUS(status) "schemaVersion: components.meshery.io/v1beta1\nstatus: " status "\n"
#define COMPONENT(kind)                                                                                                \
    "component:\n  kind: " kind "\n  version: acme.example.com/v1\n"                                                   \
    "  schema: '{\"type\": \"object\", \"properties\": {\"size\": {\"type\": \"integer\"}}}'\n"
