// SPDX-License-Identifier: Apache-2.0
/* Describes the error rules, with their examples. */
#include "validate/errors/rules.h"

#include "validate/errors/errors.h"

#define COMPONENT_FILE "components/Gizmo.yaml"
#define COMPONENT_VERSION "schemaVersion: components.meshery.io/v1beta1\n"
#define COMPONENT_TYPE "component:\n  kind: Gizmo\n  version: acme.example.com/v1\n"
#define COMPONENT_SCHEMA "  schema: '{\"type\": \"object\", \"properties\": {}}'\n"
#define COMPONENT_BODY "status: enabled\n" COMPONENT_TYPE COMPONENT_SCHEMA
#define COMPONENT COMPONENT_VERSION COMPONENT_BODY
#define COMPONENT_JSON(end)                                                                                            \
    "{\n"                                                                                                              \
    "  \"schemaVersion\": \"components.meshery.io/v1beta1\",\n"                                                        \
    "  \"status\": \"enabled\",\n"                                                                                     \
    "  \"component\": {\"kind\": \"Gizmo\", \"version\": \"v1\", \"schema\": \"{}\"}" end "\n"                         \
    "}\n"

#define RELATIONSHIP_FILE "relationships/edge-non-binding-reference-back.yaml"
#define RELATIONSHIP(kind, selectors, source)                                                                          \
    "schemaVersion: relationships.meshery.io/v1beta2\n"                                                                \
    "kind: " kind "\n"                                                                                                 \
    "type: non-binding\n"                                                                                              \
    "subType: reference\n"                                                                                             \
    "status: enabled\n" selectors ":\n"                                                                                \
    "  - allow:\n"                                                                                                     \
    "      from:\n"                                                                                                    \
    "        - kind: Widget\n"                                                                                         \
    "          model: {name: acme}\n"                                                                                  \
    "          patch: {patchStrategy: replace, mutatorRef: " source "}\n"                                              \
    "      to:\n"                                                                                                      \
    "        - kind: Gadget\n"                                                                                         \
    "          model: {name: acme}\n"                                                                                  \
    "          patch: {patchStrategy: replace, mutatedRef: [[configuration, spec, target]]}\n"
#define GOOD_RELATIONSHIP                                                                                              \
    { RELATIONSHIP_FILE, RELATIONSHIP("edge", "selectors", "[[displayName]]") }

const struct mp_rule mp_rule_syntax = {
    .id = "syntax",
    .effect = MP_EFFECT_DROPS,
    .summary = "The file is not readable JSON or YAML",
    .reason = "The server drops a file that it cannot parse and still answers that the import worked. This covers an "
              "empty file, text after the value, invalid UTF-8, a key given twice, and comments or trailing commas in "
              "JSON, which the server takes or drops depending on the file's size. `--fix` removes trailing commas.",
    .bad = {"components/Gizmo.json", COMPONENT_JSON(",")},
    .good = {"components/Gizmo.json", COMPONENT_JSON("")},
};

const struct mp_rule mp_rule_unknown_schema_version = {
    .id = "unknown-schema-version",
    .effect = MP_EFFECT_DROPS,
    .summary = "schemaVersion is missing, or is none that meshpack knows",
    .reason = "The server tells what a file is by `schemaVersion` alone, never by its name or folder, and drops a file "
              "whose value is not on its list. Each kind has its own versions: there is no v1beta1 relationship.",
    .bad = {COMPONENT_FILE, "schemaVersion: core.meshery.io/v1alpha2\n" COMPONENT_BODY},
    .good = {COMPONENT_FILE, COMPONENT},
};

const struct mp_rule mp_rule_wrong_type = {
    .id = "wrong-type",
    .effect = MP_EFFECT_DROPS,
    .summary = "A value is of a type that the server cannot decode",
    .reason = "One value that does not decode costs the whole file, even in a field that the server would overwrite, "
              "such as `id`. If the file is the model's, nothing is stored. Any value may be null.",
    .bad = {COMPONENT_FILE, "id: gizmo-1\n" COMPONENT},
    .good = {COMPONENT_FILE, "id: null\n" COMPONENT},
};

const struct mp_rule mp_rule_missing_field = {
    .id = "missing-field",
    .effect = MP_EFFECT_REFUSES,
    .summary = "A field that the definition needs is absent",
    .reason = "A model without `name` or `registrant.kind` is refused, and one without `status` has its relationships "
              "hidden. A component without `status` crashes the request with part of the model stored. Nothing can "
              "find a component without `component.kind`, or evaluate a relationship without `kind`, `type` and "
              "`subType`. `--fix` adds `status: enabled`.",
    .bad = {COMPONENT_FILE, COMPONENT_VERSION COMPONENT_TYPE COMPONENT_SCHEMA},
    .good = {COMPONENT_FILE, COMPONENT},
};

#define MODEL_WITH(more)                                                                                               \
    "{\n"                                                                                                              \
    "  \"schemaVersion\": \"models.meshery.io/v1beta1\",\n"                                                            \
    "  \"name\": \"acme\",\n"                                                                                          \
    "  \"status\": \"enabled\",\n"                                                                                     \
    "  \"registrant\": {\"kind\": \"github\"},\n"                                                                      \
    "  \"model\": {\"version\": \"v1.0.0\"}" more "\n"                                                                 \
    "}\n"
#define MODEL MODEL_WITH("")

const struct mp_rule mp_rule_model_count = {
    .id = "model-count",
    .effect = MP_EFFECT_REFUSES,
    .summary = "The package has no model definition, or several",
    .reason = "Without a model the server stores nothing. With several, the last one that it reads takes every "
              "component and relationship, and the others are lost. A forgotten copy of model.json is the usual cause.",
    .bad = {"model-copy.json", MODEL},
    .good = {"model.json", MODEL},
};

const struct mp_rule mp_rule_empty_model = {
    .id = "empty-model",
    .effect = MP_EFFECT_REFUSES,
    .summary = "The model has no components and no relationships",
    .reason = "The server stores nothing of such a package, not even the model. One component or one relationship is "
              "enough.",
    .bad = {"model.json", MODEL},
    .good = {COMPONENT_FILE, COMPONENT},
};

const struct mp_rule mp_rule_empty_schema = {
    .id = "empty-schema",
    .effect = MP_EFFECT_MISCOUNTS,
    .summary = "A component that is no annotation has no schema",
    .reason = "The server counts the component as imported and never stores it. Give it a schema, or say that it is "
              "only drawn, with `metadata.isAnnotation`. A component with `status: ignored` needs no schema.",
    .bad = {COMPONENT_FILE, COMPONENT_VERSION "status: enabled\n" COMPONENT_TYPE "  schema: ''\n"},
    .good = {COMPONENT_FILE,
             COMPONENT_VERSION "status: enabled\n" COMPONENT_TYPE "  schema: ''\nmetadata:\n  isAnnotation: true\n"},
};

const struct mp_rule mp_rule_invalid_schema = {
    .id = "invalid-schema",
    .effect = MP_EFFECT_STORES,
    .summary = "component.schema does not hold JSON",
    .reason = "The schema is a string with a JSON Schema inside, also in a YAML file. The server stores any string, "
              "and no form can be drawn and no design checked from one that does not parse.",
    .bad = {COMPONENT_FILE, COMPONENT_VERSION "status: enabled\n" COMPONENT_TYPE "  schema: 'type: object'\n"},
    .good = {COMPONENT_FILE, COMPONENT},
};

const struct mp_rule mp_rule_unknown_kind = {
    .id = "unknown-kind",
    .effect = MP_EFFECT_STORES,
    .summary = "A relationship's kind is not hierarchical, edge or sibling",
    .reason = "The server stores any `kind`, but these three, in lower case, are all that Meshery defines. What the "
              "relationship means belongs in `type` and `subType`.",
    .bad = {RELATIONSHIP_FILE, RELATIONSHIP("link", "selectors", "[[displayName]]")},
    .good = GOOD_RELATIONSHIP,
};

const struct mp_rule mp_rule_singular_selector = {
    .id = "singular-selector",
    .effect = MP_EFFECT_STORES,
    .summary = "A relationship has selector in place of selectors",
    .reason = "The server drops the key that it does not know and stores a relationship that selects nothing. `--fix` "
              "renames it.",
    .bad = {RELATIONSHIP_FILE, RELATIONSHIP("edge", "selector", "[[displayName]]")},
    .good = GOOD_RELATIONSHIP,
};

const struct mp_rule mp_rule_flat_path = {
    .id = "flat-path",
    .effect = MP_EFFECT_DROPS,
    .summary = "A list of paths is not an array of arrays of segments",
    .reason = "`mutatorRef`, `mutatedRef` and `refs` each hold a list of paths, and a path is a list of segments, so "
              "even one path needs two pairs of brackets. The server drops the file otherwise. `--fix` adds the "
              "missing pair.",
    .bad = {RELATIONSHIP_FILE, RELATIONSHIP("edge", "selectors", "[displayName]")},
    .good = GOOD_RELATIONSHIP,
};

const struct mp_rule mp_rule_long_key = {
    .id = "long-key",
    .effect = MP_EFFECT_DROPS,
    .summary = "A key takes more than 1,024 characters",
    .reason = "The server reads JSON with a YAML parser, which gives up on a key that long, quotes and escapes "
              "included, and the file is dropped. Move the text into a value.",
};

const struct mp_rule mp_rule_unsafe_link = {
    .id = "unsafe-link",
    .effect = MP_EFFECT_SKIPS,
    .summary = "A symbolic link is broken or leads out of the model",
    .reason = "A link to a file inside the model is packed as that file. Any other is never followed, since it could "
              "put a private file into a published archive, and never left out silently, since it may stand for a "
              "definition. Copy the file in, or name the link in .meshpackignore.",
};

const struct mp_rule mp_rule_limit_exceeded = {
    .id = "limit-exceeded",
    .effect = MP_EFFECT_DROPS,
    .summary = "A file is too large or too deeply nested to read",
    .reason = "A file may take 64 MiB, also with its YAML aliases expanded, and nest 512 levels deep. The largest real "
              "definition takes 2 MB. The limits keep a damaged file from using up time and memory.",
};

const struct mp_rule mp_rule_converted = {
    .id = "converted",
    .severity = MP_SEVERITY_NOTE,
    .effect = MP_EFFECT_DROPS,
    .summary = "The packed copy differs from the file",
    .reason = "Where the meaning is clear but the server would drop or misread the file, `build` and `import` send a "
              "copy that it takes whole: YAML as JSON, other encodings as UTF-8, a number as a string, a key in the "
              "spelling that it reads, a `schemaVersion` that it accepts. The file itself is never changed.",
    .bad = {"components/Gizmo.json", COMPONENT_JSON(",\n  \"version\": 1.10")},
    .good = {"components/Gizmo.json", COMPONENT_JSON(",\n  \"version\": \"1.10\"")},
};

const struct mp_rule mp_rule_skipped_file = {
    .id = "skipped-file",
    .severity = MP_SEVERITY_NOTE,
    .effect = MP_EFFECT_DROPS,
    .summary = "A file is left out of the archive",
    .reason =
        "The server counts a file that is no definition as an error, so litter, editor backups, earlier archives "
        "and other files are not packed. Those that end in .rego, .template, .svg, .png or .md are: newer servers "
        "pass over them, and `import` disregards the errors that older ones count for them.",
    .bad = {"notes.txt", "Widgets need a gadget.\n"},
    .good = {"notes.md", "Widgets need a gadget.\n"},
};

const struct mp_rule mp_rule_embedded_definition = {
    .id = "embedded-definition",
    .effect = MP_EFFECT_SKIPS,
    .summary = "The model file holds definitions in its own components or relationships",
    .reason = "The server fills these two keys when it lists a model, but stores nothing from them in an upload, and "
              "reports no error. Each definition needs a file of its own.",
    .bad = {"model.json", MODEL_WITH(",\n  \"components\": [{\"component\": {\"kind\": \"Gizmo\"}}]")},
    .good = {COMPONENT_FILE, COMPONENT},
};

const struct mp_rule mp_rule_definition_in_asset = {
    .id = "definition-in-asset",
    .severity = MP_SEVERITY_WARNING,
    .effect = MP_EFFECT_STORES,
    .summary = "A .template, .md or other asset holds a definition, or is an archive",
    .reason = "Newer servers pass over such a file by its name, and older ones register its content. It is left out, "
              "so that every server gets the same model, and none stores a definition that was not checked.",
    .bad = {"components/Gizmo.yaml.template", COMPONENT},
    .good = {COMPONENT_FILE, COMPONENT},
};

const struct mp_rule mp_rule_old_component = {
    .id = "old-component",
    .severity = MP_SEVERITY_WARNING,
    .effect = MP_EFFECT_DROPS,
    .summary = "A component in the old form of Meshery's adapters is left out",
    .reason = "It has `kind`, `apiVersion` and `schema` at the top, and no `schemaVersion`, so no supported server "
              "registers it. `convert --to` with a version of components moves it to today's form.",
    .bad = {"components/1.0.0/Gizmo.yaml",
            "kind: Gizmo\napiVersion: example.com/v1\nmodel: {name: acme}\nschema: '{}'\n"},
    .good = {COMPONENT_FILE, COMPONENT},
};

const struct mp_rule *const mp_error_rules[] = {
    &mp_rule_syntax,
    &mp_rule_unknown_schema_version,
    &mp_rule_wrong_type,
    &mp_rule_missing_field,
    &mp_rule_model_count,
    &mp_rule_empty_model,
    &mp_rule_embedded_definition,
    &mp_rule_empty_schema,
    &mp_rule_invalid_schema,
    &mp_rule_unknown_kind,
    &mp_rule_singular_selector,
    &mp_rule_flat_path,
    &mp_rule_long_key,
    &mp_rule_unsafe_link,
    &mp_rule_limit_exceeded,
    &mp_rule_definition_in_asset,
    &mp_rule_old_component,
    &mp_rule_converted,
    &mp_rule_skipped_file,
    NULL,
};
