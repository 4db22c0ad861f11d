// SPDX-License-Identifier: Apache-2.0
/* The rules of `evaluate`, about designs and manifests. */
#include "design/rules.h"

const struct mp_rule mp_rule_unlinked_reference = {
    .id = "unlinked-reference",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A field of a manifest names another object, and no relationship links the two",
    .reason = "Meshery would draw both objects with nothing between them. The finding gives the reason: no definition "
              "reads the field, the field's index is past the last that a definition lists, or the `kind` beside it "
              "fails the definition's guard. Only objects among the manifests count, in the namespace that the "
              "reference means.",
};

const struct mp_rule mp_rule_kind_without_model = {
    .id = "kind-without-model",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A manifest of a kind that no loaded model has",
    .reason = "Meshery refuses to import manifests if one of them has no enabled component. `evaluate` leaves such "
              "objects out of the design, so their references are not checked. Kubernetes' own kinds need no model.",
};

const struct mp_rule mp_rule_other_api_version = {
    .id = "other-api-version",
    .severity = MP_SEVERITY_NOTE,
    .summary = "A manifest in another version of its API than the model's component",
    .reason = "A model has one version of each kind, and Meshery imports only manifests of exactly that version. "
              "`evaluate` takes the manifest for that component all the same, and the design gets the component's "
              "version. Fields are not converted.",
};

const struct mp_rule mp_rule_unreadable_manifest = {
    .id = "unreadable-manifest",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A file in a folder or an archive that looks like a manifest and cannot be read",
    .reason = "`evaluate` goes on with the other files, so the objects of this one are not checked. The same fault in "
              "a file that is named on the command line stops the run.",
};

const struct mp_rule mp_rule_repeated_component = {
    .id = "repeated-component",
    .severity = MP_SEVERITY_WARNING,
    .summary = "Two components of a design have one id",
    .reason = "Relationships name their ends by id, so they cannot tell the two apart. `evaluate` leaves out an exact "
              "copy, and gives any other an id of its own. `--output` saves the design in that form.",
};

const struct mp_rule mp_rule_split_keys = {
    .id = "split-keys",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A server returned keys split into words, and their spelling is not known",
    .reason = "Servers of the v0.7 line return `databaseName` as `database Name`. `evaluate --remote` restores each "
              "key that the design or a relationship's path has. Any other stays as the server wrote it.",
};

const struct mp_rule *const mp_design_rules[] = {
    &mp_rule_unlinked_reference,
    &mp_rule_kind_without_model,
    &mp_rule_other_api_version,
    &mp_rule_repeated_component,
    &mp_rule_unreadable_manifest,
    &mp_rule_split_keys,
    NULL,
};
