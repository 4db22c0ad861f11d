"""Backup and promotion: `export --all`, and the commands that a folder of archives passes through."""

import json

import pytest

from support import models
from support.cli import ROOT, findings
from support.connections import LINK, files, held
from support.importing import CHANGED, raw
from support.installed import run_script
from support.syncing import FORCE, contents, expected_contents, plan, registered, rows_of, with_icon, write_catalog

pytest_plugins = ["support.importing"]

V1, V2 = "v1.0.0", "v2.0.0"
CATALOG = {("acme", V1): with_icon("a"), ("acme", V2): with_icon("a") | CHANGED, ("beta", V1): {}}


def exported(report):
    return [each["file"] for each in report["archives"]]


def test_a_folder_of_archives_passes_through_the_whole_chain(meshpack, work, start_registry, start_oci):
    start_registry()
    meshpack("build", "--all", write_catalog(work, CATALOG), "--output", "dist")
    meshpack("import", "dist")
    report = meshpack.json("export", "--all", "-l", "saved")
    assert exported(report) == ["saved/acme-v1-0-0.tar", "saved/acme-v2-0-0.tar", "saved/beta-v1-0-0.tar"]
    meshpack("sync", "saved", "--check", "--scope", "*")

    second = start_registry()
    meshpack("build", "--all", "saved", "--output", "rebuilt")
    meshpack("sync", "rebuilt")
    meshpack("sync", "catalog", "--check", "--scope", "*")
    assert contents(second) == expected_contents(CATALOG)

    oci = start_oci()
    meshpack("export", "--all", "--scope", "ac*", "-l", "some")
    pinned = meshpack("push", "some", oci.repository, "--plain-http").stdout.split()
    assert len(pinned) == 2
    assert plan(meshpack.json("sync", f"oci://{pinned[1]}", "--plain-http", "--check", status=1)) == {
        ("acme", V2): "unchanged",
        ("acme", V1): "remove",
    }


@pytest.mark.parametrize("flags", [[], ["-t", "yaml", "-o", "tar"]])
def test_names_that_look_alike_get_files_of_their_own(meshpack, work, start_registry, flags):
    catalog = {(name, V1): {} for name in ["a.b", "a-b", "A-B", "..", "-" * 3, "x" * 250]}
    start_registry()
    meshpack("sync", write_catalog(work, catalog))
    meshpack("export", "--all", "--scope", "a.b", "-l", "saved", *flags)
    for _ in range(2):
        paths = exported(meshpack.json("export", "--all", "-l", "saved", *flags))
        assert len({path.lower() for path in paths}) == len(list((work / "saved").iterdir())) == len(catalog)
    second = start_registry()
    meshpack("sync", "saved")
    assert contents(second) == expected_contents(catalog)


@pytest.mark.parametrize("profile", ["v0.7", "v0.8", "v1", "next"])
def test_an_ignored_model_is_saved_so_that_it_can_be_imported(meshpack, work, start_embedded, profile):
    first = start_embedded("--emulate", profile)
    meshpack("sync", write_catalog(work, CATALOG))
    first.sql("UPDATE model_dbs SET status = 'ignored' WHERE name = 'beta'")
    report = meshpack.json("export", "--all", "-l", "saved")
    assert [each["wasIgnored"] for each in report["archives"]] == [False, False, True]
    second = start_embedded()
    meshpack("import", "saved")
    assert contents(second) == expected_contents(CATALOG)


def test_connection_definitions_are_saved(meshpack, work, start_embedded):
    start_embedded()
    meshpack("sync", write_catalog(work, {("acme", V1): files(LINK)}))
    meshpack("export", "--all", "-l", "saved")
    second = start_embedded()
    meshpack("sync", "saved")
    assert held(second) == [("Link", "")]


def test_an_archive_that_differs_from_the_registry_replaces_no_file(meshpack, work, relay):
    meshpack("sync", write_catalog(work, CATALOG))
    meshpack("export", "--all", "-l", "saved")
    before = models.read_files(work / "saved")
    relay.rewrite("components=true", lambda reply: reply["models"][0].update(displayName="Passing"), times=1)
    report = meshpack.json("export", "--all", "-l", "saved", status=1)
    assert len(exported(report)) == 2 and "acme v1.0.0 was not saved" in findings(report, "changed")[0]["message"]
    assert models.read_files(work / "saved") == before


def test_what_would_surprise_at_a_restore_is_said(meshpack, work, registry):
    assert exported(meshpack.json("export", "--all", "-l", "saved")) == []
    registry.upload_raw(raw({"components/Widget.json": models.component("Widget", status="Enabled")}))
    assert "no model" in meshpack("export", "--all", "--scope", "ACME", "-l", "saved", status=1).stderr
    (work / "saved/old.tar").touch()
    registry.sql("UPDATE component_definition_dbs SET schema_version = 'other'")
    said = meshpack("export", "--all", "-l", "saved").stderr
    assert "fails validation" in said and "saved/old.tar" in said


def test_a_single_export_warns_before_it_replaces_another_version(meshpack, work, registry):
    meshpack("sync", write_catalog(work, CATALOG))
    for version, warns in [(V1, False), (V1, False), (V2, True)]:
        done = meshpack("export", "acme", "--version", version)
        assert ("replacing ./acme.tar, which holds acme v1.0.0" in done.stderr) == warns
    for output, path in [("x/old.tar", "x/old.tar"), ("x", "x/acme.tar")]:
        assert meshpack.json("export", "acme", "--version", V1, "--output", output)["file"] == path
        meshpack("diff", path, "catalog/m0")


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["a", "--all"],
        ["a", "--scope", "a"],
        ["--all", "-c"],
        ["--all", "-l", ""],
        ["a", "--output", "a", "-l", "b"],
    ],
)
def test_wrong_usage(meshpack, words):
    meshpack("export", *words, status=2)


def test_the_promotion_script_carries_a_scope_and_each_token_to_its_own_server(
    meshpack, work, start_registry, start_relay
):
    def promote(*flags, status=0):
        tokens = {"FROM_TOKEN": "dev token.json", "TO_TOKEN": "prod token.json"}
        run_script(meshpack, [ROOT / "examples/promote.sh", dev.url, prod.url, "acme*", *flags], status, tokens)

    dev, prod = start_relay(start_registry()), start_relay(start_registry())
    theirs = {("beta", V2): {}}
    meshpack("sync", write_catalog(work, CATALOG), "--server", dev.registry.url)
    meshpack(
        "sync", write_catalog(work, theirs | {("acme", V2): {}, ("acme-old", V1): {}}), "--server", prod.registry.url
    )
    for name in ("dev", "prod"):
        (work / f"{name} token.json").write_text(json.dumps({"token": name, "meshery-provider": "None"}))

    before = rows_of(prod.registry)
    promote(status=1)
    assert rows_of(prod.registry) == before
    promote(*FORCE)
    promote("--check")
    assert contents(prod.registry) == expected_contents(theirs | {key: CATALOG[key] for key in list(CATALOG)[:2]})
    assert dev.writes() == []
    for name, relay in [("dev", dev), ("prod", prod)]:
        assert {headers["Cookie"].split(";")[0] for _, _, headers in relay.seen} == {f"token={name}"}


def test_all_real_archives_come_through_a_backup_unchanged(meshpack, work, shared, start_registry):
    (work / "real").mkdir()
    for archive in shared.glob("archives/*.tar"):
        if archive.stem != "test":
            (work / "real" / archive.name).write_bytes(archive.read_bytes())
    first = start_registry()
    meshpack("import", "real")
    report = meshpack.json("export", "--all", "-l", "saved")
    assert report["findings"] == [] and len(report["archives"]) == len(list((work / "real").iterdir()))

    second = start_registry()
    meshpack("import", "saved")
    assert registered(second).keys() == registered(first).keys() and contents(second) == contents(first)
    assert findings(meshpack.json("sync", "real", "--check", "--scope", "*"), "unchecked-icon") == []
