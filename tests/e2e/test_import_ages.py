"""Import, verify and browsing on servers older and newer than today's."""

import pytest

from support import models
from support.cli import findings, rules
from support.importing import CHANGED, CLEAN, EMPTY, ONE_MORE, RELATIONSHIP, package, raw, verdicts
from support.relay import REGISTER

pytest_plugins = ["support.importing"]

PROFILES = ["v0.7", "v0.8", "v1", "next"]
ICON = '<svg xmlns="http://www.w3.org/2000/svg"/>'
SOURCE_WITH_MATRIX = models.selector("Gadget", source="displayName", match_strategy_matrix=[["equal"]])
MATRIX = {RELATIONSHIP: models.relationship(SOURCE_WITH_MATRIX)}


@pytest.fixture
def old(start_embedded):
    return start_embedded("--emulate", "v0.7")


@pytest.fixture
def merging(start_embedded):
    return start_embedded("--emulate", "next")


def action(report):
    return report["models"][0]["action"]


def test_a_key_with_meaning_that_would_be_dropped_is_refused_before_the_upload(meshpack, work, old):
    for flags in (["--dry-run"], []):
        (error,) = findings(meshpack.json("import", package(work, MATRIX), *flags, status=1), severity="error")
        assert error["rule"] == "dropped" and error["pointer"] == "/selectors/0/allow/from/0/match_strategy_matrix"
    assert old.counts() == EMPTY


@pytest.mark.parametrize("args", [["verify"], ["import"], ["import", "--partial"], ["import", "--dry-run"]])
def test_a_dropped_key_is_no_change_and_is_not_uploaded_again(meshpack, work, old, args):
    old.upload_raw(raw(MATRIX))
    report = meshpack.json(*args, package(work, MATRIX), status=1)
    (error,) = findings(report, severity="error")
    assert "drops the key match_strategy_matrix" in error["message"] and "--replace" not in error["help"]
    assert verdicts(report) == {} and old.counts() == CLEAN


def test_dropped_looks_are_one_warning_for_each_key(meshpack, work, old):
    styles = {"x": 1, "data": {"label": ""}}
    files = {f"components/{kind}.json": models.component(kind, styles=styles) for kind in ("Gadget", "Widget")}
    for command in ("import", "import", "verify"):
        (warning,) = findings(meshpack.json(command, package(work, files)), severity="warning")
        assert warning["rule"] == "dropped" and "key x in component Gadget" in warning["message"]
        assert "1 more place" in warning["message"]
    assert old.counts() == CLEAN


@pytest.mark.parametrize(
    "files, key, severity",
    [
        ({"components/A.json": models.component("A", styles={"y": 2})}, "key y", "warning"),
        (
            {"components/A.json": models.component("A", styles={"background-image-containment": "over"})},
            "contain",
            "warning",
        ),
        ({RELATIONSHIP: models.relationship(metadata={"isAnnotation": True})}, "isAnnotation", "error"),
    ],
)
def test_each_other_key_that_an_old_server_drops_is_named(meshpack, work, old, files, key, severity):
    old.upload_raw(raw(files))
    before = old.counts()
    for command in ["import"] if key == "svgWhite" else ["import", "verify"]:  # verify compares no icons
        (finding,) = findings(
            meshpack.json(command, package(work, files), status=int(severity == "error")), severity=severity
        )
        assert key in finding["message"] and "--replace" not in finding["help"]
    assert old.counts() == before


def test_import_names_the_white_icon_that_an_old_server_drops(meshpack, work, old):
    files = {"model.json": models.model(metadata={"svgColor": ICON, "svgWhite": ICON})}
    old.upload_raw(raw(files))
    (warning,) = findings(meshpack.json("import", package(work, files)), severity="warning")
    assert "svgWhite" in warning["message"] and "--replace" not in warning["help"]
    assert old.counts() == CLEAN


def test_a_key_that_an_old_server_would_keep_is_a_change(meshpack, work, start_embedded):
    start_embedded("--emulate", "v0.8").upload_raw(raw())
    (error,) = findings(meshpack.json("verify", package(work, MATRIX), status=1), severity="error")
    assert error["rule"] == "changed" and "new version" in error["help"] and "--replace" not in error["help"]


def test_any_key_that_an_upload_loses_is_named(meshpack, work, relay):
    def lose_the_key(request):
        reply = relay.forward(request)
        relay.registry.sql("UPDATE component_definition_dbs SET configuration = NULL")
        request.reply(*reply)

    relay.on(REGISTER, lose_the_key)
    files = {"components/Gadget.json": models.component("Gadget", configuration={"size": 1})}
    (error,) = findings(meshpack.json("import", package(work, files), status=1), severity="error")
    assert (error["rule"], error["pointer"]) == ("dropped", "/configuration/size")


@pytest.mark.parametrize("profile", ["v0.7", "v0.8"])
def test_a_schema_version_that_would_be_rejected_is_refused_before_the_upload(meshpack, work, start_embedded, profile):
    registry = start_embedded("--emulate", profile)
    package(work, {RELATIONSHIP: models.relationship(schemaVersion="relationships.meshery.io/v1beta2")})
    for flags in (["--dry-run"], []):
        assert rules(meshpack.json("import", "acme", *flags, status=1), "error") == ["rejected"]
    assert registry.counts() == EMPTY
    meshpack("import", "acme", "--target", "v0.8", "--strict")
    meshpack("verify", "acme", "--strict")


@pytest.mark.parametrize("profile", PROFILES)
def test_a_model_that_its_status_hides_is_found(meshpack, work, start_embedded, profile):
    registry = start_embedded("--emulate", profile)
    hidden = {"model.json": models.model(status="duplicate", metadata={"svgColor": ICON})}
    assert [action(meshpack.json("import", package(work, hidden))) for _ in range(2)] == ["upload", "none"]
    assert action(meshpack.json("import", package(work, hidden | ONE_MORE))) == "add"
    assert registry.counts() == CLEAN | {"relationships": 2}
    audit = meshpack.json("verify")
    assert verdicts(audit) == {} and audit["summary"]["models"] == 1
    assert meshpack.json("export", "acme")["summary"]["relationships"] == 2


def test_a_status_that_could_not_be_found_again_is_refused(meshpack, work, old):
    report = meshpack.json("import", package(work, {"model.json": models.model(status="Enabled")}), status=1)
    assert rules(report, "error") == ["refused"] and old.counts() == EMPTY


@pytest.mark.parametrize("profile", PROFILES)
def test_a_name_is_found_whole_and_never_by_a_part(meshpack, start_embedded, profile):
    registry = start_embedded("--emulate", profile)
    for name in ("istio-base", "istio-base-extra"):
        registry.upload_raw(raw({"model.json": models.model(name, displayName="Mesh")}, name=name))
    assert meshpack.json("view", "istio-base")["model"]["name"] == "istio-base"
    assert meshpack.json("export", "istio-base")["file"].endswith("istio-base.tar")
    assert meshpack.json("search", "istio")["summary"]["models"] == 2
    for command in ("view", "export", "delete"):
        assert "no model on" in meshpack(command, "istio", status=1).stderr
    if profile.startswith("v0"):
        assert "no route to delete" in meshpack("delete", "istio-base", status=1).stderr
    else:
        meshpack("delete", "istio-base")
        assert registry.sql("SELECT name FROM model_dbs") == [("istio-base-extra",)]


@pytest.mark.parametrize("profile", PROFILES)
def test_a_name_that_fits_no_route_is_found_too(meshpack, work, start_embedded, profile):
    start_embedded("--emulate", profile)
    source = package(work, {"model.json": models.model("a/b_%\\", displayName="Mesh")})
    assert [action(meshpack.json("import", source)) for _ in range(2)] == ["upload", "none"]
    assert meshpack.json("verify", "--model", "a/b_%\\")["summary"]["models"] == 1


def test_icons_come_from_an_export_route_that_dies_on_options(meshpack, work, old, start_relay):
    old.upload_raw(raw({"model.json": models.model(metadata={"svgColor": ICON})}))
    start_relay(old).on(r"\.svg$", lambda request: request.reply(404))
    assert "Left out" not in meshpack("export", "acme", "-t", "json").stderr
    assert any(b"<svg" in content for content in models.layer_files(work / "acme.tar").values())


def test_attached_repeats_are_duplicates_and_replacing_is_not_advised(meshpack, work, old):
    old.upload_raw(raw())
    old.upload_raw(raw())
    for args in (["verify"], ["verify", package(work)], ["import", package(work)]):
        report = meshpack.json(*args, status=1)
        assert verdicts(report) == {"duplicated": 3}
        assert all("meshpack repair" in each["help"] for each in findings(report, "duplicated"))
    assert "--replace" not in meshpack("import", package(work, CHANGED), status=1).stderr


def reply_of(*failures):
    counts = {"comp_count": 0, "rel_count": 0, "model_count": 0, "total_err_count": len(failures)}
    return {"entity_count": counts, "entity_type_summary": {"unsuccessful_component_names": failures}}


PATH_ERROR = {"name": ["model.tar16"], "error": {"Op": "stat", "Path": "/srv/content", "Err": 2}}


@pytest.mark.parametrize(
    "reply, message",
    [(reply_of(PATH_ERROR), "could not stat /srv/content: No such file"), (reply_of(), "stored nothing")],
)
def test_a_fault_of_the_server_is_not_blamed_on_the_package(meshpack, work, relay, reply, message):
    relay.on(REGISTER, lambda request: request.reply(200, reply))
    report = meshpack.json("import", package(work), status=1)
    (rejected,) = findings(report, "rejected")
    assert message in rejected["message"]
    assert not any("--target" in each["help"] or "`meshpack" in each["help"] for each in report["findings"])


def test_merged_repeats_are_no_orphans(meshpack, work, merging):
    twice = {"relationships/again.json": models.relationship()}
    assert verdicts(meshpack.json("import", package(work, twice))) == {}
    merging.upload_raw(raw({"components/Gadget.json": None, "components/Widget.json": None}))
    for args in (["import", "acme"], ["verify", "acme"], ["verify", "--model", "acme"], ["verify"]):
        assert verdicts(meshpack.json(*args)) == {}
    assert merging.counts() == CLEAN


def test_inferred_orphans_never_exceed_the_table(meshpack, work, merging):
    for name in ("one", "two"):
        source = package(
            work / "models", ONE_MORE | {"relationships/z.json": models.relationship()}, name, registrant=name
        )
        meshpack("import", work / "models" / source)
    merging.sql(f"UPDATE relationship_definition_dbs SET model_id = '{models.NIL}' WHERE rowid = 1")
    assert verdicts(meshpack.json("verify", "models", status=1)) == {"missing": 1, "orphaned": 1}


@pytest.mark.parametrize("metadata, status", [({"description": "other", "isAnnotation": False}, 0), ({}, 1)])
def test_relationships_that_the_server_merges_converge(meshpack, work, merging, start_relay, metadata, status):
    relay = start_relay(merging)
    source = package(work, {"relationships/z.json": models.relationship(metadata=metadata)})
    for command in ("import", "import", "verify"):
        report = meshpack.json(command, source, status=status)
        assert verdicts(report) == {} and "merges" in findings(report, "dropped")[0]["message"]
    assert len(relay.uploads) == 1


def test_an_addition_that_would_be_merged_is_a_change(meshpack, work, merging):
    merging.upload_raw(raw())
    source = package(work, {RELATIONSHIP: models.relationship(metadata={"description": "other"})})
    assert verdicts(meshpack.json("import", source, "--partial", status=1)) == {"changed": 1}


def test_v1beta3_that_was_stored_as_written_is_equal(meshpack, work, merging):
    files = {
        RELATIONSHIP: models.relationship(schemaVersion="relationships.meshery.io/v1beta3"),
        "components/Gadget.json": models.component("Gadget", schemaVersion="components.meshery.io/v1beta3"),
    }
    merging.upload_raw(raw(files))
    assert merging.counts() == CLEAN
    assert verdicts(meshpack.json("verify", package(work, files))) == {}
    assert action(meshpack.json("import", "acme")) == "none"
    meshpack("import", package(work, files | {"model.json": models.model(description="new")}), "--replace")
