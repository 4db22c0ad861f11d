// SPDX-License-Identifier: Apache-2.0
/* The rules that `generate` and `crd` report. */
#include "crd/rules.h"

const struct mp_rule mp_rule_invalid_crd = {
    .id = "invalid-crd",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A CRD cannot become a component",
    .reason = "It is unreadable, lacks a group, kind, served version or schema, or is given twice with different "
              "content. A model that silently lacked the component would look complete, so `generate` writes nothing.",
};

const struct mp_rule mp_rule_crd_refused = {
    .id = "crd-refused",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A component or schema cannot become a CRD that Kubernetes accepts",
    .reason = "Its group, kind or version is not a name that the API server takes, its schema is unreadable or past a "
              "limit, or another component has the same name. `crd` then writes nothing.",
};

const struct mp_rule mp_rule_schema_loosened = {
    .id = "schema-loosened",
    .severity = MP_SEVERITY_WARNING,
    .summary = "The CRD checks less than its schema does",
    .reason = "Kubernetes takes only a part of JSON Schema. `crd` writes the nearest form that it accepts, so the "
              "API server stores some values that the schema refuses. Check those in the operator, or with a CEL rule "
              "in `x-kubernetes-validations`.",
};

const struct mp_rule mp_rule_crd_too_large = {
    .id = "crd-too-large",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A CRD is larger than a cluster stores by default",
    .reason = "etcd refuses a request over 1.5 MiB unless it is configured otherwise. Descriptions and inlined $refs "
              "are the usual cause.",
};

const struct mp_rule mp_rule_schema_adapted = {
    .id = "schema-adapted",
    .severity = MP_SEVERITY_NOTE,
    .summary = "The CRD says something in another way than its schema",
    .reason = "An annotation such as `examples` was dropped, unknown fields are pruned instead of refused, or a "
              "textarea became a free-form node again. The API server stores no more than it did before.",
};

const struct mp_rule mp_rule_stale_component = {
    .id = "stale-component",
    .severity = MP_SEVERITY_NOTE,
    .summary = "A generated component is not among the given CRDs",
    .reason = "`generate` keeps it, since a model may be made from several bundles in turn. Pass --prune if its "
              "CRD is gone for good.",
};

const struct mp_rule mp_rule_ambiguous_yaml = {
    .id = "ambiguous-yaml",
    .severity = MP_SEVERITY_WARNING,
    .summary = "Kubernetes reads a CRD's YAML otherwise than it looks",
    .reason = "Of two equal keys it takes the last, and it reads an unquoted `on`, `no` or `1_000` as a boolean or a "
              "number, even as a key or where text belongs. `generate` reads the CRD in the same way.",
};

const struct mp_rule mp_rule_crd_left_out = {
    .id = "crd-left-out",
    .severity = MP_SEVERITY_WARNING,
    .summary = "The input may have a CRD that the model lacks",
    .reason = "A CRD serves no version, a subchart has not been downloaded, helm writes a CRD only with other values, "
              "the chart holds two "
              "forms of one CRD, or it keeps one in an archive, a script or a ConfigMap.",
};

const struct mp_rule mp_rule_patch_not_applied = {
    .id = "patch-not-applied",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A kustomization changes a CRD, but the component is made from its base",
    .reason = "Only kustomize and kubectl apply patches. `generate` runs one of them if it is installed and --from "
              "names the folder that holds the kustomization.",
};

const struct mp_rule mp_rule_chart_unverified = {
    .id = "chart-unverified",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A repository lists no digest for a chart",
    .reason = "So `generate` cannot check that the download is the chart that was published.",
};

const struct mp_rule *const mp_crd_rules[] = {
    &mp_rule_invalid_crd,
    &mp_rule_crd_refused,
    &mp_rule_schema_loosened,
    &mp_rule_crd_too_large,
    &mp_rule_schema_adapted,
    &mp_rule_stale_component,
    &mp_rule_ambiguous_yaml,
    &mp_rule_crd_left_out,
    &mp_rule_patch_not_applied,
    &mp_rule_chart_unverified,
    NULL,
};
