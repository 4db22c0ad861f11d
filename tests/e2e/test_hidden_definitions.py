"""Definitions where a server would lose them, or would find them although no check did."""

import json

import pytest
import yaml

from support.cli import findings, rules
from support.importing import CLEAN, EMPTY, package, raw
from support.models import as_bytes, component, layer_files, model, relationship, tar_gz
from support.wire import image, zip_of

GIZMO = component("Gizmo", description="long enough to be read as YAML " * 10)
BACK = relationship("Widget", "Gadget")
ASSETS = {
    "components/Gizmo.json.template": GIZMO,
    "relationships/back.template": BACK,
    "yaml.md": yaml.safe_dump(GIZMO),
    "front-matter.md": f"---\n{yaml.safe_dump(GIZMO)}---\n# Gizmo\n\nA gizmo.\n",
    "utf16.svg": json.dumps(GIZMO).encode("utf-16"),
    "comma.rego": json.dumps(GIZMO)[:-1] + ",}",
    "zip.png": zip_of({"a.json": GIZMO}),
    "nested.md": tar_gz({"a.zip": zip_of({"a.json": BACK})}),
    "image.template": image({"a.json": GIZMO}),
}


@pytest.mark.parametrize("name", ASSETS)
def test_an_asset_that_a_server_would_register_is_left_out(meshpack, work, start_registry, name):
    unchecked = start_registry()
    unchecked.upload_raw(raw({name: ASSETS[name]}))
    assert unchecked.counts() != CLEAN

    registry = start_registry()
    source = package(work, {name: ASSETS[name]})
    for _ in range(2):
        [warning] = findings(meshpack.json("import", source), severity="warning")
        assert (warning["rule"], warning["file"]) == ("definition-in-asset", f"{source}/{name}")
    assert registry.counts() == CLEAN


def test_an_asset_that_only_speaks_of_definitions_is_packed(meshpack, work):
    assets = {
        "README.md": f"# Acme\n\nAn example:\n\n```json\n{json.dumps(GIZMO, indent=2)}\n```\n",
        "policy.rego": 'package acme\n\nok if input.schemaVersion == "components.meshery.io/v1beta1"\n',
        "design.template": {"schemaVersion": "designs.meshery.io/v1beta1"},
    }
    meshpack("build", package(work, assets), "--strict", "--output", "out.tar")
    assert all(layer_files(work / "out.tar")[name] == as_bytes(content) for name, content in assets.items())


@pytest.mark.parametrize(
    "key, value",
    [("components", [GIZMO]), ("relationships", [BACK]), ("Components", {"Gizmo": GIZMO}), ("relationships", BACK)],
)
def test_definitions_in_the_model_file_are_an_error(meshpack, work, registry, key, value):
    files = {"model.json": model(**{key: value})}
    [error] = findings(meshpack.json("import", package(work, files), status=1), severity="error")
    assert error["rule"] == "embedded-definition" and f"{key.lower()}/" in error["help"]
    assert registry.counts() == EMPTY
    assert registry.upload_raw(raw(files))["entity_count"]["total_err_count"] == 0 and registry.counts() == CLEAN


def test_a_model_file_with_all_its_definitions_is_not_called_empty(meshpack, work):
    (work / "model.json").write_bytes(as_bytes(model(components=[GIZMO])))
    assert rules(meshpack.json("validate", ".", status=1), "error") == ["embedded-definition"]


@pytest.mark.parametrize("value", [None, [], {}, ["Widget"]])
def test_keys_that_hold_no_definition_are_fine(meshpack, work, value):
    meshpack("validate", package(work, {"model.json": model(components=value, relationships=value)}), "--strict")
