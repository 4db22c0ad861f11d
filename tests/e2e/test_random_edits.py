"""1,000 random edits: whatever `build` lets through, the registry stores whole. MESHPACK_TEST_SEED picks others."""

import json
import os
from random import Random

import pytest

from support.cli import findings
from support.damage import damaged, full_component, full_model, full_relationship
from support.models import component, layer_files, write_files

SEED = os.environ.get("MESHPACK_TEST_SEED", "0")


def assert_arrives_whole(meshpack, registry, folder):
    """Builds the folder, and uploads the archive past the checks of `import`."""
    meshpack("build", folder, "--output", "out.tar")
    packed = {"models": [], "components": [], "relationships": []}
    for data in layer_files(meshpack.cwd / "out.tar").values():
        definition = json.loads(data)
        packed[definition["schemaVersion"].split(".")[0]].append(definition)
    if packed["models"][0]["status"] == "ignored":
        return
    packed["components"] = [definition for definition in packed["components"] if definition["status"] != "ignored"]

    before = registry.counts()
    registry.upload_raw(meshpack.cwd / "out.tar")
    added = {table: count - before[table] for table, count in registry.counts().items()}
    assert added == {**{table: len(definitions) for table, definitions in packed.items()}, "orphans": 0}, folder
    assert meshpack.json("verify", folder)["summary"]["extra"] == 0
    for (model_id,) in registry.sql("SELECT id FROM model_dbs"):
        registry.request(f"/api/meshmodels/models/{model_id}", method="DELETE")


@pytest.mark.parametrize("batch", range(9))
def test_100_edited_components_and_relationships_are_refused_or_stored(meshpack, registry, batch):
    random = Random(f"{SEED}/{batch}")
    files = {"model.json": full_model("acme")}
    for number in range(50):
        for folder, make in (("components", full_component), ("relationships", full_relationship)):
            extension, text = damaged(random, make(f"Part{number}"))
            files[f"{folder}/{number}{extension}"] = text
    folder = write_files(meshpack.cwd / "acme", files)

    refused = {error["file"] for error in findings(meshpack.json("build", folder, status=1), severity="error")}
    assert 5 < len(refused) < 60
    for file in refused:
        os.remove(file)
    assert_arrives_whole(meshpack, registry, folder)


def test_100_edited_models_are_refused_or_stored(meshpack, registry):
    random = Random(f"{SEED}/models")
    passed = 0
    for number in range(100):
        extension, text = damaged(random, full_model("acme"))
        files = {"model" + extension: text, "components/Widget.json": component("Widget")}
        folder = write_files(meshpack.cwd / str(number), files)
        if meshpack("validate", folder, status=None).returncode == 0:
            assert_arrives_whole(meshpack, registry, folder)
            passed += 1
    assert 40 < passed < 95
