"""`component paths`, `validate`, `diff` and `crd` follow the same forms of $ref, and all say when they cannot."""

import json

import pytest
from support.models import component, write_model

STRING = {"type": "string"}
ROOT = "https://example.com/schemas/widget.json"

# The $ref of `spec`, and the keywords of the root that hold its target.
RESOLVED = {
    "$defs": ("#/$defs/Spec", lambda spec: {"$defs": {"Spec": spec}}),
    "definitions": ("#/definitions/Spec", lambda spec: {"definitions": {"Spec": spec}}),
    "a pointer's escapes": ("#/$defs/a~1b~0c", lambda spec: {"$defs": {"a/b~c": spec}}),
    "percent escapes": ("#/%24defs/List%3Cé%20b%3E", lambda spec: {"$defs": {"List<é b>": spec}}),
    "an index": ("#/$defs/list/anyOf/1", lambda spec: {"$defs": {"list": {"anyOf": [{}, spec]}}}),
    "a chain": ("#/$defs/a", lambda spec: {"$defs": {"a": {"$ref": "#/$defs/b"}, "b": spec}}),
    "$anchor": ("#spec", lambda spec: {"$defs": {"a": {"$anchor": "spec", **spec}}}),
    "draft 7's anchor": ("#spec", lambda spec: {"definitions": {"a": {"$id": "#spec", **spec}}}),
    "draft 4's anchor": ("#spec", lambda spec: {"definitions": {"a": {"id": "#spec", **spec}}}),
    "$id": ("Spec", lambda spec: {"$defs": {"a": {"$id": "Spec", **spec}}}),
    "the root's $id": (f"{ROOT}#/$defs/a", lambda spec: {"$id": ROOT, "$defs": {"a": spec}}),
    "a relative $id": (
        "https://example.com/schemas/spec.json",
        lambda spec: {"$id": ROOT, "$defs": {"a": {"$id": "spec.json", **spec}}},
    ),
    "a pointer inside an $id": (
        "part.json",
        lambda spec: {"$defs": {"b": STRING, "a": {"$id": "part.json", "$ref": "#/$defs/b", "$defs": {"b": spec}}}},
    ),
}
UNRESOLVED = ["#/$defs/absent", "#absent", "other.json#spec", "https://example.org/spec.json#/$defs/a"]


def release(folder, ref, keywords):
    """The clean model with this schema for Widget, whose spec.target its relationship writes."""
    widget = component("Widget")
    widget["component"]["schema"] = json.dumps({"type": "object", "properties": {"spec": {"$ref": ref}}, **keywords})
    return write_model(folder, files={"components/Widget.json": widget})


def record(*names):
    return {"type": "object", "properties": dict.fromkeys(names, STRING)}


def listed_paths(meshpack, model):
    return [row["path"] for row in meshpack.json("component", "paths", model, "Widget", "spec.")["paths"]]


def rules(report):
    return [finding["rule"] for finding in report["findings"]]


def spec_of(report):
    return report["crds"][0]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]


def reasons(meshpack, old, new):
    changes = meshpack.json("diff", "--breaking", old, new, status=1)["changes"]
    return [item["reason"] for change in changes for item in change["breaks"]]


@pytest.mark.parametrize("form", RESOLVED)
def test_all_follow_the_ref(meshpack, work, form):
    ref, holding = RESOLVED[form]
    old = release(work / "old", ref, holding(record("name", "target")))
    new = release(work / "new", ref, holding(record("name")))
    assert listed_paths(meshpack, old) == ["configuration.spec.name", "configuration.spec.target"]
    assert rules(meshpack.json("validate", old)) == []
    assert rules(meshpack.json("validate", new)) == ["unknown-path"]
    assert reasons(meshpack, old, new) == ["removed-field", "broken-path"]
    report = meshpack.json("crd", old, "--kind", "Widget")
    assert (spec_of(report), rules(report)) == (record("name", "target"), [])


@pytest.mark.parametrize("ref", UNRESOLVED)
def test_none_guesses_at_a_ref_that_leads_elsewhere(meshpack, work, ref):
    keywords = {"$defs": {"a": {"$anchor": "spec", **record("target")}}}
    old = release(work / "old", "#spec", keywords)
    new = release(work / "new", ref, keywords)
    assert listed_paths(meshpack, new) == []
    assert rules(meshpack.json("validate", new)) == ["dangling-ref", "not-checked"]
    assert reasons(meshpack, old, new) == ["not-compared"]
    report = meshpack.json("crd", new, "--kind", "Widget")
    assert (spec_of(report), rules(report)) == ({"x-kubernetes-preserve-unknown-fields": True}, ["schema-loosened"])
