// SPDX-License-Identifier: Apache-2.0
/* The rules for warnings about a definition as a whole. */
#include "validate/warnings/examples.h"
#include "validate/warnings/rules.h"

const struct mp_rule mp_rule_duplicate_definition = {
    .id = "duplicate-definition",
    .severity = MP_SEVERITY_WARNING,
    .summary = "The same component or the same pair twice",
    .reason = "The server stores both copies. A component is the same when its kind and API version are, and is then "
              "listed twice. A pair is the same when its kinds, models and paths are, whatever the triple, and is then "
              "related twice.",
    .bad = {COMPONENT_FILE, STATUS("enabled") COMPONENT("Widget")},
    .good = {COMPONENT_FILE, STATUS("enabled") COMPONENT("Gizmo")},
};

const struct mp_rule mp_rule_unknown_field = {
    .id = "unknown-field",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A key that the server drops",
    .reason = "The server decodes a definition into a fixed structure, and silently loses other keys. Such a key is "
              "usually misspelt or one level out of location. Only `metadata`, a component's `styles` and its "
              "`configuration` keep any key.",
    .bad = {COMPONENT_FILE, STATUS("enabled") "descripton: A gizmo\n" COMPONENT("Gizmo")},
    .good = {COMPONENT_FILE, STATUS("enabled") "description: A gizmo\n" COMPONENT("Gizmo")},
};

const struct mp_rule mp_rule_dangling_ref = {
    .id = "dangling-ref",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A `$ref` that leads nowhere in a component's schema",
    .reason = "Meshery has only the component's own schema, and fetches no other. It cannot draw a form for the field "
              "or check its value.",
    .bad = {COMPONENT_FILE,
            STATUS("enabled") "component:\n  kind: Gizmo\n  version: acme.example.com/v1\n"
                              "  schema: '{\"properties\": {\"size\": {\"$ref\": \"#/$defs/Size\"}}}'\n"},
    .good = {COMPONENT_FILE, STATUS("enabled") COMPONENT("Gizmo")},
};

const struct mp_rule mp_rule_ignored_status = {
    .id = "ignored-status",
    .severity = MP_SEVERITY_WARNING,
    .effect = MP_EFFECT_SKIPS,
    .summary = "A model or component with status `ignored`",
    .reason = "The server skips it without a word. `import` fails on an ignored model, and does not expect an ignored "
              "component to arrive.",
    .bad = {COMPONENT_FILE, STATUS("ignored") COMPONENT("Gizmo")},
    .good = {COMPONENT_FILE, STATUS("enabled") COMPONENT("Gizmo")},
};

const struct mp_rule mp_rule_hidden_status = {
    .id = "hidden-status",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A status that hides a model or component",
    .reason = "Only `enabled`, in lower case, makes a definition visible. With another status a component is stored "
              "but not listed, and a model's relationships are neither listed nor evaluated.",
    .bad = {COMPONENT_FILE, STATUS("Enabled") COMPONENT("Gizmo")},
    .good = {COMPONENT_FILE, STATUS("enabled") COMPONENT("Gizmo")},
};

const struct mp_rule mp_rule_model_mismatch = {
    .id = "model-mismatch",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A name or version that disagrees with the model file or the folder",
    .reason = "The server files every definition under the package's model file, whatever model the definition or its "
              "folder names. A difference usually means a file that was copied from another model, or a version that "
              "was raised in one place only.",
    .bad = {COMPONENT_FILE, STATUS("enabled") "model: {name: other}\n" COMPONENT("Gizmo")},
    .good = {COMPONENT_FILE, STATUS("enabled") "model: {name: acme}\n" COMPONENT("Gizmo")},
};

#define STYLED(line) COMPONENT_FILE, STATUS("enabled") "styles:\n  " line "\n" COMPONENT("Gizmo")

const struct mp_rule mp_rule_invalid_icon = {
    .id = "invalid-icon",
    .severity = MP_SEVERITY_WARNING,
    .summary = "An icon field that holds no SVG picture",
    .reason =
        "The server writes the text of `svgColor`, `svgWhite` and `svgComplete` to a file as it is, over the icon "
        "that it had. It follows no file name, path or URL, and a browser draws only well-formed XML in the SVG "
        "namespace. `--fix` puts in the text of a named file that lies in the model.",
    .bad = {STYLED("svgColor: gizmo.svg")},
    .good = {STYLED("svgColor: <svg xmlns=\"http://www.w3.org/2000/svg\"><circle r=\"9\"/></svg>")},
};

const struct mp_rule mp_rule_invalid_color = {
    .id = "invalid-color",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A colour that Meshery cannot draw",
    .reason = "The server stores any text as a colour, but only hex digits after a `#`, `rgb()`, `hsl()` and the names "
              "of CSS are drawn. In YAML a `#` needs quotes, or it starts a comment.",
    .bad = {STYLED("primaryColor: 326ce5")},
    .good = {STYLED("primaryColor: \"#326ce5\"")},
};

const struct mp_rule mp_rule_unknown_shape = {
    .id = "unknown-shape",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A shape that Meshery cannot draw",
    .reason = "The server stores any text as a shape. The known ones are those of Cytoscape, the library that draws "
              "designs, and `circle`, `cylinder` and `shield`, which Meshery's own models use.",
    .bad = {STYLED("shape: rounded-rectangle")},
    .good = {STYLED("shape: round-rectangle")},
};
