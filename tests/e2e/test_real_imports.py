"""Real models, on the embedded registry and on Meshery's library."""

import json
import shutil

import pytest

from support import models
from support.cli import SHARED_DATA, findings
from support.importing import EMPTY, expected, package, raw, stored, verdicts

ARCHIVES = sorted(path.stem for path in SHARED_DATA.glob("archives/*.tar") if path.stem != "test") or ["none"]


def definitions(archive):
    return {path: json.loads(text) for path, text in models.layer_files(archive).items() if path.endswith(".json")}


def model_of(files):
    return next(each for each in files.values() if each["schemaVersion"].startswith("models"))


def storable(files):
    return {path: each for path, each in files.items() if "component" not in each or each["status"] != "ignored"}


def counts_of(files):
    kinds = [row[0] for row in expected(storable(files))]
    return {f"{kind}s": kinds.count(kind) for kind in ("model", "component", "relationship")}


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_real_archive_imports_as_it_is_and_rebuilt_and_a_raw_repeat_is_caught(
    meshpack, work, shared, start_registry, name
):
    archive = shared / "archives" / f"{name}.tar"
    files = definitions(archive)
    counts = counts_of(files)
    meshpack("build", models.write_files(work / "unpacked", models.layer_files(archive)), "--output", "rebuilt.tar")
    for source in ("rebuilt.tar", archive):
        registry = start_registry()
        assert verdicts(meshpack.json("import", source)) == {}
        assert registry.counts() == EMPTY | counts and stored(registry) == expected(storable(files))
        report = meshpack.json("verify", source)
        assert verdicts(report) == {} and report["models"][0]["registered"] | {"models": 1} == counts

    healthy = package(work, name="healthy", registrant="its-own")
    meshpack("import", healthy)
    registry.upload_raw(archive)
    orphans = registry.counts()["orphans"]
    summary = meshpack.json("verify", archive, status=1)["summary"]
    assert (summary["duplicated"], summary["orphaned"], summary["unattributed"]) == (counts["components"], orphans, 0)
    assert orphans == counts["relationships"]
    assert verdicts(meshpack.json("verify", healthy)) == {}


def test_a_raw_repeat_under_a_shared_registrant_is_unattributed(meshpack, work, shared, registry):
    archive = shared / "archives/istio-base.tar"
    healthy = {"model.json": models.model("healthy") | {"registrant": model_of(definitions(archive))["registrant"]}}
    for upload in (archive, raw(healthy, name="healthy"), archive):
        registry.upload_raw(upload)
    assert verdicts(meshpack.json("verify", archive, status=1)) == {"duplicated": 15, "unattributed": 5}
    assert verdicts(meshpack.json("verify", package(work, healthy, "healthy"))) == {"unattributed": 5}
    assert verdicts(meshpack.json("verify", archive, "--db", registry.db, status=1)) == {
        "duplicated": 15,
        "orphaned": 5,
    }
    meshpack("import", archive, "--replace")
    assert registry.counts() == {"models": 2, "components": 17, "relationships": 6, "orphans": 5}


def test_the_ignored_archive_is_refused(meshpack, shared, registry):
    assert findings(meshpack.json("import", shared / "archives/test.tar", status=1), "refused")
    assert registry.counts() == EMPTY


def add_a_relationship_to_kubernetes(meshpack, work, shared, registry):
    archive = shared / "archives/kubernetes.tar"
    files = definitions(archive)
    sink = models.selector("CronJob", "kubernetes", sink="configuration.metadata.annotations.quota")
    new = {"relationships/quota.json": models.relationship("ResourceQuota", sink, "kubernetes")}
    registry.upload_raw(archive)
    models.write_files(work / "addition", {"model.json": model_of(files)} | new)
    actions = [meshpack.json("import", "addition")["models"][0]["action"] for _ in range(3)]
    assert actions == ["add", "none", "none"]
    assert stored(registry) == expected(storable(files) | new) and registry.counts()["orphans"] == 0


def test_one_relationship_is_added_to_kubernetes_with_no_flags(meshpack, work, shared, registry):
    add_a_relationship_to_kubernetes(meshpack, work, shared, registry)


def test_one_relationship_is_added_to_kubernetes_on_an_old_server(meshpack, work, shared, start_embedded):
    add_a_relationship_to_kubernetes(meshpack, work, shared, start_embedded("--emulate", "v0.8"))


def test_the_orphans_of_a_real_database(meshpack, work, shared):
    report = meshpack.json("verify", "--db", shutil.copy(shared / "registry/orphans.db", work), status=1)
    rows = [(row["model"], row["dangling"]) for row in report["orphans"]]
    assert rows == [("acme", False), ("acme", False), ("keda-http-scaler", True)]
    assert report["summary"]["orphaned"] == 3
    meshpack("verify", "--db", "orphans.db", "--model", "healthy")


def test_the_real_catalog_imports_but_for_its_broken_models(meshpack, work, shared, registry):
    shutil.unpack_archive(shared / "catalog-2024.tar.gz", work / "catalog")
    for last_line in ("6 imported, 0 unchanged, 6 failed\n", "0 imported, 6 unchanged, 6 failed\n"):
        assert meshpack("import", "catalog", status=1).stdout.endswith(f"12 models: {last_line}")
    assert registry.counts() == {"models": 6, "components": 169, "relationships": 151, "orphans": 0}
