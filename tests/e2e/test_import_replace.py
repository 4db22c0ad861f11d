"""import --replace: back up, delete, import, verify, and restore when that fails."""

import json
from pathlib import Path

import pytest

from support import models
from support.cli import findings, rules
from support.importing import CHANGED, CLEAN, EMPTY, RELATIONSHIP, expected, model_ids, package, raw, stored, verdicts
from support.relay import DELETE_MODEL, QUICK, REGISTER

pytest_plugins = ["support.importing"]

OLD = expected(models.model_files())
NEW = expected(models.model_files() | CHANGED)
NOTHING_STORED = {"entity_count": {"model_count": 1, "comp_count": 2, "rel_count": 1, "total_err_count": 0}}


@pytest.fixture
def changed(meshpack, work, relay):
    """A changed package of a model that is registered."""
    relay.registry.upload_raw(raw())
    return package(work, CHANGED)


def backups(meshpack):
    return list(meshpack.home.glob(".local/state/meshpack/backups/*"))


def icon(title):
    return f'<svg xmlns="http://www.w3.org/2000/svg"><title>{title}</title></svg>'


def test_the_backup_is_written_before_the_delete_and_brings_the_model_back(meshpack, relay, changed):
    at_delete = []
    relay.on(DELETE_MODEL, lambda request: (at_delete.extend(backups(meshpack)), relay.answer(request)))
    done = meshpack("import", changed, "--replace")
    (backup,) = at_delete
    assert f"Backed up acme v1.0.0 to {backup}" in done.stderr and done.stdout.startswith("Replaced acme v1.0.0")
    assert stored(relay.registry) == NEW and relay.registry.counts() == CLEAN
    meshpack("import", backup, "--replace", "--prune")
    assert stored(relay.registry) == OLD and relay.registry.counts() == CLEAN


def test_the_backup_has_icons_and_components_that_share_a_kind(meshpack, work, registry):
    styles = {"svgColor": icon("colour"), "svgWhite": icon("white")}
    files = {
        "model.json": models.model(metadata={"svgColor": icon("model")}),
        "components/Widget.json": models.component("Widget", styles=styles),
        "components/Widget2.json": models.component("Widget", api_version="acme.example.com/v2", styles=styles),
    }
    meshpack("import", package(work, files))
    report = meshpack.json("import", package(work, files | CHANGED), "--replace", "--backup-dir", "saved/here")
    backup = work / report["models"][0]["backup"]
    assert backup.parent == work / "saved/here"
    saved = {path: json.loads(content) for path, content in models.layer_files(backup).items()}
    assert expected(saved) == expected(models.model_files() | files)
    assert saved["model.json"]["metadata"]["svgColor"] == icon("model")
    widgets = [each for each in saved.values() if each["displayName" if "component" in each else "version"] == "Widget"]
    assert [{key: widget["styles"][key] for key in styles} for widget in widgets] == [styles, styles]


def test_icons_come_from_the_export_route_when_the_server_serves_no_files(meshpack, work, relay):
    model = {"model.json": models.model(metadata={"svgColor": icon("model")})}
    meshpack("import", package(work, model))
    relay.on(r"\.svg$", lambda request: request.reply(302, headers={"Location": "/provider"}))
    backup = meshpack.json("import", package(work, model | CHANGED), "--replace")["models"][0]["backup"]
    assert json.loads(models.layer_files(backup)["model.json"])["metadata"]["svgColor"] == icon("model")
    relay.on("/export", lambda request: request.reply(500))
    assert "Left out 1 icon" in meshpack("import", package(work, model), "--replace").stderr


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_a_backup_without_its_icons_is_a_warning_of_the_plan_and_the_result(meshpack, work, relay, flags):
    model = {"model.json": models.model(metadata={"svgColor": icon("model")})}
    meshpack("import", package(work, model))
    source = package(work, model | CHANGED)
    assert rules(meshpack.json("import", source, "--replace", "--dry-run"), "warning") == []
    relay.on(r"\.svg$|/export", lambda request: request.reply(404))
    (warning,) = findings(meshpack.json("import", source, "--replace", *flags), severity="warning")
    assert warning["rule"] == "incomplete-backup" and "1 icon" in warning["message"]


def test_backups_follow_the_state_folder(meshpack, changed, tmp_path):
    report = meshpack.json("import", changed, "--replace", env={"XDG_STATE_HOME": str(tmp_path / "state")})
    assert Path(report["models"][0]["backup"]).parent == tmp_path / "state/meshpack/backups"


def test_replace_does_nothing_to_an_unchanged_model(meshpack, work, relay):
    relay.registry.upload_raw(raw())
    meshpack("import", package(work), "--replace", "--prune")
    assert relay.writes() == [] and backups(meshpack) == []


def test_replace_removes_duplicates(meshpack, work, registry):
    registry.upload_raw(raw())
    registry.upload_raw(raw({"model.json": models.model(id=model_ids(registry)[0])}))
    other = {RELATIONSHIP: models.relationship(sink=models.selector("Widget", sink="configuration.spec.size"))}
    assert verdicts(meshpack.json("verify", package(work, other), status=1)) == {"changed": 1, "duplicated": 3}
    meshpack("import", "acme", "--replace")
    assert stored(registry) == expected(models.model_files() | other) and registry.counts() == CLEAN


def test_extras_stay_unless_prune_is_given(meshpack, work, relay, changed):
    smaller = package(work, CHANGED | {RELATIONSHIP: None})
    for flags in ([], ["--partial"]):
        (refusal,) = findings(meshpack.json("import", smaller, "--replace", *flags, status=1), "refused")
        assert "would lose 1 registered definition" in refusal["message"]
    assert verdicts(meshpack.json("import", package(work, {RELATIONSHIP: None}), "--replace")) == {"extra": 1}
    assert relay.writes() == []
    assert verdicts(meshpack.json("import", "acme", "--replace", "--prune")) == {}
    assert relay.registry.counts() == CLEAN | {"relationships": 0}


def test_one_package_of_a_catalog_does_not_replace_another(meshpack, work, registry):
    models.write_files(work / "models/first", models.model_files())
    models.write_files(work / "models/second", models.model_files() | CHANGED)
    assert (
        "earlier package" in findings(meshpack.json("import", "models", "--replace", status=1), "refused")[0]["message"]
    )
    assert stored(registry) == OLD


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_replace_is_refused_on_a_server_with_no_delete_route(meshpack, work, start_embedded, start_relay, flags):
    relay = start_relay(start_embedded("--emulate", "v0.8"))
    relay.registry.upload_raw(raw())
    assert "no delete route" in meshpack("import", package(work, CHANGED), "--replace", *flags, status=1).stderr
    assert stored(relay.registry) == OLD and relay.uploads == [] and backups(meshpack) == []


def test_nothing_is_deleted_without_a_backup(meshpack, work, relay, changed):
    (work / "file").touch()
    assert "nothing was deleted" in meshpack("import", changed, "--replace", "--backup-dir", "file/x", status=3).stderr
    assert relay.count(DELETE_MODEL) == 0


def test_nothing_is_deleted_when_the_backup_and_the_registry_disagree(meshpack, relay, changed):
    def edit_the_model(request):
        relay.registry.sql("UPDATE model_dbs SET description = 'edited meanwhile'")
        relay.answer(request)

    relay.on(f"DELETE .*{models.NIL}", edit_the_model)
    (refusal,) = findings(meshpack.json("import", changed, "--replace", status=1), "refused")
    assert "disagree about model acme" in refusal["message"] and relay.count(DELETE_MODEL) == 0


@pytest.mark.parametrize(
    "fault, status",
    [
        (lambda relay, request: request.reply(200, NOTHING_STORED), 1),
        (lambda relay, request: request.reply(413), 3),
        (lambda relay, request: request.reply(500), 3),
        (lambda relay, request: (relay.registry.upload_raw(raw({RELATIONSHIP: None})), request.reply(500)), 1),
    ],
    ids=["stored nothing", "too large", "failed", "stored something else"],
)
def test_the_backup_is_restored_when_the_import_fails(meshpack, relay, changed, fault, status):
    relay.on(REGISTER, lambda request: fault(relay, request), times=1)
    report = meshpack.json("import", changed, "--replace", *QUICK, status=status)
    assert report["models"][0]["restored"] and not report["models"][0]["ok"]
    assert stored(relay.registry) == OLD and relay.registry.counts() == CLEAN


def test_a_failed_restore_gives_the_command_that_brings_the_model_back(meshpack, relay, changed):
    relay.on(REGISTER, lambda request: request.reply(500), times=2)
    done = meshpack("import", changed, "--replace", *QUICK, status=3)
    assert relay.registry.counts() == EMPTY
    meshpack(*done.stderr.split("run `meshpack ")[1].split("`")[0].split())
    assert stored(relay.registry) == OLD


@pytest.mark.parametrize("deleted", [True, False])
def test_a_delete_whose_reply_is_lost_is_settled_by_the_list(meshpack, relay, changed, deleted):
    relay.on(DELETE_MODEL, relay.cut_reply if deleted else lambda request: request.hang_up(), times=1)
    meshpack("import", changed, "--replace", *QUICK)
    assert stored(relay.registry) == NEW and relay.count(DELETE_MODEL) == (1 if deleted else 2)


@pytest.mark.parametrize("answer, status", [(500, 3), (401, 4)])
def test_a_delete_that_fails_uploads_nothing(meshpack, relay, changed, answer, status):
    relay.on(DELETE_MODEL, lambda request: request.reply(answer))
    assert "cannot delete acme" in meshpack("import", changed, "--replace", *QUICK, status=status).stderr
    assert stored(relay.registry) == OLD and relay.uploads == []


def test_a_concurrent_import_is_not_deleted_by_a_restore(meshpack, relay, changed):
    relay.on(REGISTER, lambda request: (relay.registry.upload_raw(raw(CHANGED)), relay.answer(request)), times=1)
    assert "concurrent-import" in rules(meshpack.json("import", changed, "--replace", status=1))
    assert relay.count(DELETE_MODEL) == 1 and relay.registry.counts()["orphans"] == 0


def test_a_model_that_was_switched_off_is_restored_too(meshpack, work, registry, relay):
    meshpack("import", package(work))
    registry.sql("UPDATE model_dbs SET status = 'ignored'")
    relay.on(REGISTER, lambda request: request.reply(400), times=1)
    failed = meshpack("import", package(work, CHANGED), "--replace", status=3)
    assert "but enabled instead of ignored" in failed.stderr
    assert stored(registry) == OLD


def test_a_backup_that_fails_validation_goes_back_as_a_plain_upload(meshpack, work, registry):
    registry.upload_raw(raw({"odd.json": models.relationship(triple="odd/kind/here")}))
    before = stored(registry)
    backup = meshpack.json("import", package(work), "--replace", "--prune")["models"][0]["backup"]
    meshpack("import", backup, "--replace", "--prune", status=1)
    meshpack("delete", "acme")
    registry.upload_raw(Path(backup))
    assert stored(registry) == before
