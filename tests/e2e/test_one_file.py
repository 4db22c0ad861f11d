"""One file of a model, as an editor or a commit hook names it, is checked against that model."""

import shutil

import pytest
from support.cli import findings, rules
from support.models import component, relationship, selector, write_model

LINK = "relationships/edge-non-binding-reference-target.json"


def pointing_at(field):
    return {LINK: relationship(sink=selector("Widget", sink=f"configuration.spec.{field}"))}


@pytest.mark.parametrize("cwd, name", [("../..", f"acme/v1.0.0/{LINK}"), (".", LINK), ("relationships", LINK[14:])])
def test_its_findings_are_those_of_the_whole_model(meshpack, work, cwd, name):
    folder = write_model(work, files={**pointing_at("targte"), "components/Broken.json": "{"})
    (whole,) = findings(meshpack.json("validate", "acme", status=1), "unknown-path")
    assert meshpack.json("validate", name, "--strict", cwd=folder / cwd, status=1)["findings"] == [
        {**whole, "file": name}
    ]


def test_each_file_is_held_against_its_own_version(meshpack, work):
    renamed = {"components/Widget.json": component("Widget", {"goal": {"type": "string"}}), **pointing_at("goal")}
    old, new = write_model(work), write_model(work, version="v2.0.0", files=renamed)
    assert meshpack.json("validate", old / LINK, new / LINK, old / LINK, "--with", "acme")["findings"] == []


def test_a_file_outside_any_model_is_not_checked(meshpack, work):
    folder = write_model(work, files=pointing_at("targte"))
    shutil.copytree(folder / "relationships", work / "relationships")
    report = meshpack.json("validate", folder / LINK, LINK)
    assert [each["rule"] for each in report["findings"]] == ["unknown-path", "not-checked"]


def test_fix_prove_and_graph_see_the_schemas_too(meshpack, work):
    file = write_model(work, files=pointing_at("Target")) / LINK
    assert rules(meshpack.json("relationship", "prove", file, "--strict", status=1)) == ["unknown-path"]
    assert meshpack.json("graph", file)["summary"]["broken"] == 1
    assert meshpack.json("validate", file, "--fix", "--strict")["summary"]["fixed"] == 1


def test_a_folder_within_a_model_is_not_told_to_add_a_model_file(meshpack, work):
    folder = write_model(work)
    (error,) = findings(meshpack.json("validate", folder / "relationships", status=1), "model-count")
    assert "the folder above" in error["help"]


def test_a_component_shows_the_relationships_that_it_breaks(meshpack, work):
    renamed = {"components/Widget.json": component("Widget", {"goal": {"type": "string"}})}
    folder = write_model(work, files={**renamed, "relationships/other.json": relationship("Gadget", "Absent")})
    (whole,) = findings(meshpack.json("validate", "acme"), "unknown-path")
    widget, gadget = (f"acme/v1.0.0/components/{kind}.json" for kind in ("Widget", "Gadget"))
    assert meshpack.json("validate", widget, "--strict", status=1)["findings"] == [whole]
    assert meshpack.json("validate", widget, gadget, whole["file"])["findings"] == [whole]
    assert meshpack.json("validate", gadget, "--strict")["findings"] == []
    [near] = meshpack.json("validate", "Widget.json", cwd=folder / "components")["findings"]
    assert near["file"] == f"../{LINK}"


@pytest.mark.parametrize(
    "changed, rule",
    [(component("Widget", {"target": {"type": "object"}}), "type-mismatch"), (component("Gizmo"), "unknown-component")],
)
def test_a_component_with_another_type_or_kind_breaks_them_too(meshpack, work, changed, rule):
    folder = write_model(work, files={"components/Widget.json": changed})
    assert rules(meshpack.json("validate", folder / "components/Widget.json"), "warning") == [rule]
