"""Meshery rewrites the registrants of its own catalog at each start, and their models keep their ids."""

import pytest

from support import models
from support.importing import CHANGED, CLEAN, ONE_MORE, model_ids, package, raw, verdicts

CATALOG = {"type": "registry", "status": "discovered"}
GITHUB = {"kind": "github", "name": "Github", **CATALOG}
ARTIFACT_HUB = {"kind": "artifacthub", "name": "Artifact Hub", **CATALOG}


@pytest.fixture
def seed(start_registry):
    """Gives a registry that was started again after it had registered the archive."""

    def restarted(archive):
        first = start_registry()
        first.upload_raw(archive)
        first.stop()
        registry = start_registry(db=first.db)
        assert registry.sql("SELECT type FROM connections") == [("source",)]
        return registry

    return restarted


def model_file(registrant):
    return {"model.json": models.model() | {"registrant": registrant}}


@pytest.mark.parametrize("registrant", [GITHUB, ARTIFACT_HUB, {"kind": "github", "name": "Mine"}])
def test_verify_addition_replacement_and_its_backup_keep_the_one_model(meshpack, work, seed, registrant):
    files = model_file(registrant)
    registry = seed(raw(files))
    ids = model_ids(registry)
    assert verdicts(meshpack.json("verify", package(work, files))) == {}
    meshpack("import", package(work, files | ONE_MORE))
    assert registry.counts() == CLEAN | {"relationships": 2}
    backup = meshpack.json("import", package(work, files | ONE_MORE | CHANGED), "--replace")["models"][0]["backup"]
    assert model_ids(registry) == ids
    meshpack("import", backup, "--replace", "--prune")
    assert model_ids(registry) == ids
    registry.upload_raw(raw(files))
    assert model_ids(registry) == ids


@pytest.mark.parametrize("registrant", [GITHUB, ARTIFACT_HUB])
def test_an_export_of_a_catalog_model_comes_back_under_its_id(meshpack, seed, registrant):
    registry = seed(raw(model_file(registrant)))
    ids = model_ids(registry)
    meshpack("export", "acme")
    meshpack("delete", "acme")
    meshpack("import", "acme.tar")
    assert model_ids(registry) == ids


def test_another_kind_of_registrant_is_still_a_change(meshpack, work, seed):
    seed(raw(model_file(GITHUB)))
    assert verdicts(meshpack.json("verify", package(work, model_file(ARTIFACT_HUB)), status=1)) == {"changed": 1}


def test_a_relationship_is_added_to_the_real_kubernetes(meshpack, work, seed, shared):
    folder = shared / "definitions-2026/kubernetes-v1.37.0"
    model = next(folder.rglob("model.json")).read_bytes()
    registry = seed(models.tar_gz({"model.json": model, "components/Pod.json": models.component("Pod")}))
    addition = {"model.json": model, "relationships/a.json": models.relationship("Pod", "Pod", "kubernetes")}
    source = models.write_files(work / "addition", addition)
    backup = meshpack.json("import", source, "--replace", "--prune")["models"][0]["backup"]
    ids = model_ids(registry)
    meshpack("import", backup, "--replace", "--prune")
    meshpack("import", source, "--partial")
    assert model_ids(registry) == ids and registry.counts() == CLEAN | {"components": 1}
