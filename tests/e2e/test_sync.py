"""`sync`: the plan, what it refuses, its scope, and what counts as drift."""

import pytest

from support import models
from support.cli import findings, rules
from support.connections import EDITED, LINK, OTHER, files, held
from support.importing import CHANGED, ONE_MORE, raw
from support.relay import DELETE_MODEL, QUICK, REGISTER
from support.syncing import (
    FORCE,
    contents,
    expected_contents,
    icon,
    plan,
    registered,
    rows_of,
    served_icons,
    with_icon,
    write_catalog,
)

pytest_plugins = ["support.importing"]

V1, V2, V10 = "v1.0.0", "v2.0.0", "v10.0.0"
ACME, BETA = ("acme", V1), ("beta", V1)
BROKEN = {"components/Widget.json": models.component("Widget", id="first")}


@pytest.fixture
def sync(meshpack, work):
    def run(catalog, *flags, status=0):
        return meshpack.json("sync", write_catalog(work, catalog), *QUICK, *flags, status=status)

    return run


def ignored(name, version=V1):
    return {"model.json": models.model(name, version, status="ignored")}


def test_every_action_is_planned_refused_as_a_whole_and_then_applied(meshpack, work, relay, sync):
    registry = relay.registry
    sync({ACME: {}, BETA: {}, ("same", V1): {}, ("bumped", V1): {}})
    catalog = {ACME: ONE_MORE, BETA: CHANGED, ("same", V1): {}, ("bumped", V2): {}, ("off", V1): ignored("off")}
    before, _ = contents(registry), relay.seen.clear()
    for flags in [[], ["--replace"], ["--prune"], ["--check", *FORCE]]:
        report = sync(catalog, *flags, status=1)
        assert list(plan(report).values()) == ["complete", "replace", "unchanged", "add", "skip", "remove"]
        assert not report["applied"] and relay.writes() == []
    assert meshpack("sync", "catalog", status=1).stdout.splitlines() == [
        "complete   acme v1.0.0: relationship edge/non-binding/reference (Widget to Gadget) is missing",
        "replace    beta v1.0.0: component Gadget (acme.example.com/v1) differs at "
        "/component/schema/properties/spec/properties/size/type (needs --replace)",
        "unchanged  same v1.0.0",
        "add        bumped v2.0.0",
        'skip       off v1.0.0: its status is "ignored"',
        "remove     bumped v1.0.0 (needs --prune)",
        f"Nothing was written to {relay.url}: "
        "1 to add, 1 to complete, 1 to replace, 1 to remove, 1 unchanged, 1 skipped",
    ]

    report = sync(catalog, *FORCE, "--backup-dir", "saved")
    del catalog["off", V1]
    assert report["applied"] and contents(registry) == expected_contents(catalog)
    assert [each["name"] for each in report["models"] if "backup" in each] == ["beta", "bumped"]
    relay.seen.clear()
    assert set(plan(sync(catalog, "--check")).values()) == set(plan(sync(catalog, *FORCE)).values()) == {"unchanged"}
    assert relay.writes() == []

    meshpack("import", "saved", *FORCE, *QUICK)
    assert all(contents(registry)[key] == before[key] for key in [BETA, ("bumped", V1)])


def test_a_definition_that_the_source_lacks_is_drift_and_needs_both_flags(registry, sync):
    sync({ACME: ONE_MORE})
    for flags in [["--check"], ["--replace"], ["--prune"]]:
        assert plan(sync({ACME: {}}, *flags, status=1)) == {ACME: "replace"}
    sync({ACME: {}}, *FORCE)
    assert contents(registry) == expected_contents({ACME: {}})


@pytest.mark.parametrize("fault", [BROKEN, {"model.json": "{"}, {"model.json": None}])
def test_an_invalid_model_stops_every_write_and_plans_no_removal(relay, sync, fault):
    sync({ACME: {}, BETA: {}})
    relay.seen.clear()
    report = sync({ACME: fault, ("new", V1): {}}, "--scope", "*", *FORCE, status=1)
    assert list(plan(report).values()) == ["refuse", "add"] and relay.writes() == []


def test_an_empty_source_removes_nothing(meshpack, work, registry, sync):
    sync({ACME: {}})
    (work / "empty").mkdir()
    meshpack("sync", "empty", "--scope", "*", *FORCE, status=1)
    assert rules(sync({BETA: ignored("beta")}, "--scope", "*", *FORCE, status=1), "error") == ["refused"]
    assert list(registered(registry)) == [ACME]


def test_an_ignored_model_is_neither_written_nor_removed_and_widens_no_scope(registry, sync):
    sync({ACME: {}, ("acme", V2): {}})
    report = sync({ACME: ignored("acme") | CHANGED, BETA: {}}, *FORCE)
    assert plan(report) == {ACME: "skip", BETA: "add"} and "stays" in report["models"][0]["reason"]
    assert contents(registry) == expected_contents({ACME: {}, ("acme", V2): {}, BETA: {}})


def test_the_scope_is_exact_in_case_and_no_name_is_a_glob(registry, sync):
    others = {(name, V1): {} for name in ["Acme", "acme-x", "acme_", "ac%", "xacme"]}
    sync(others | {ACME: {}})
    ids = [registered(registry)[key] for key in others]
    before = rows_of(registry, ids)
    catalog = {("acme", V2): {}, ("a*", V1): {}}
    assert plan(sync(catalog, *FORCE)) == {("acme", V2): "add", ("a*", V1): "add", ACME: "remove"}
    assert rows_of(registry, ids) == before
    report = sync(catalog, *FORCE, "--scope", "acme?*", "--scope", "x*")
    assert [name for (name, _), action in plan(report).items() if action == "remove"] == ["acme-x", "acme_", "xacme"]
    assert {name for name, _ in registered(registry)} == {"Acme", "ac%", "acme", "a*"}


@pytest.mark.parametrize("change", [{ACME: CHANGED}, {ACME: ONE_MORE}, {("acme", V2): {}}])
def test_a_registered_name_outside_the_scope_is_not_written(relay, sync, change):
    sync({ACME: {}}, "--scope", "other")
    before = rows_of(relay.registry)
    [refusal] = findings(sync(change | {BETA: {}}, "--scope", "beta", *FORCE, status=1), severity="error")
    assert "outside the scope" in refusal["message"] and rows_of(relay.registry) == before
    sync(change | {BETA: {}}, "--scope", "beta", "--scope", "acme", *FORCE)


def test_an_empty_scope_is_wrong_usage(meshpack, sync):
    assert "--scope is empty" in sync({ACME: {}}, "--scope", "", status=2)["error"]["message"]


@pytest.mark.parametrize("status", ["ignored", "duplicate"])
def test_a_status_that_was_set_on_the_server_is_drift_and_hides_no_model(registry, sync, status):
    sync({ACME: {}, ("acme", V2): {}})
    registry.sql("UPDATE model_dbs SET status = ?", status)
    assert plan(sync({("acme", V2): {}}, *FORCE)) == {("acme", V2): "replace", ACME: "remove"}
    assert registry.sql("SELECT status FROM model_dbs") == [("enabled",)]


def test_repeats_are_drift_and_twins_are_refused_unless_both_go(registry, sync):
    for _ in range(2):
        registry.upload_raw(raw())
    assert plan(sync({ACME: {}}, "--replace")) == {ACME: "replace"}
    registry.upload_raw(raw(registrant="another"))
    [twins] = findings(sync({ACME: {}}, *FORCE, status=1), "duplicated")
    assert "--id" not in twins["help"]
    assert sync({("acme", V2): {}}, "--prune")["summary"]["remove"] == 2
    assert list(registered(registry)) == [("acme", V2)]


@pytest.mark.parametrize("second, status", [({}, 0), (ONE_MORE, 1), (CHANGED, 1), (with_icon("a"), 1)])
def test_two_packages_of_one_version_must_be_equal(meshpack, work, registry, second, status):
    models.write_model(work / "two" / "a")
    models.write_model(work / "two" / "b", files=second)
    meshpack("sync", "two", *FORCE, status=status)
    assert contents(registry) == ({} if status else expected_contents({ACME: {}}))


@pytest.mark.parametrize("after", [with_icon("new"), {}])
def test_an_icon_is_drift_unless_the_rule_is_disabled(registry, sync, after):
    sync({ACME: with_icon("old"), BETA: {}})
    catalog = {ACME: after, BETA: {}}
    assert plan(sync(catalog, "--check", status=1))[ACME] == plan(sync(catalog, status=1))[ACME] == "replace"
    sync(catalog, "--check", "--disable", "stale-icon")
    sync(catalog, "--replace")
    assert served_icons(registry, registered(registry)[ACME]) == ({"Widget": icon("new")} if after else {})


def test_versions_share_the_icons_of_the_newest(registry, sync):
    def icons():
        return served_icons(registry, registered(registry)["acme", V2])

    catalog = {("acme", V10): with_icon("ten"), ("acme", V2): with_icon("two") | with_icon("own", "Cog")}
    sync(catalog)
    assert icons() == {"Widget": icon("ten"), "Cog": icon("own")}
    sync(catalog | {ACME: with_icon("one")})
    assert icons()["Widget"] == icon("ten")

    catalog["acme", V10] = with_icon("two")
    assert list(plan(sync(catalog, *FORCE)).values()) == ["replace", "unchanged", "remove"]
    catalog["acme", V10] = with_icon("again")
    catalog["acme", V2] |= with_icon("edited", "Cog")
    sync(catalog, "--replace")
    assert icons() == {"Widget": icon("again"), "Cog": icon("edited")}
    del catalog["acme", V10]
    sync(catalog, *FORCE)
    assert icons()["Widget"] == icon("two")


def test_an_icon_that_the_server_has_lost_is_drift_and_fails_a_strict_backup(meshpack, registry, sync):
    sync({ACME: with_icon("old")})
    for file in registry.db.parent.rglob("*.svg"):
        file.unlink()
    if registry.sql("SELECT name FROM sqlite_master WHERE name = 'meshpack_icons'"):
        registry.sql("DELETE FROM meshpack_icons")
    assert rules(meshpack.json("export", "--all", "--strict", status=1)) == ["incomplete-backup"]
    assert plan(sync({ACME: with_icon("old")}, "--replace")) == {ACME: "replace"}
    assert served_icons(registry, registered(registry)[ACME]) == {"Widget": icon("old")}


def test_an_icon_that_the_server_does_not_give_is_said_to_be_unchecked(relay, sync):
    sync({ACME: with_icon("old")})
    relay.on(r"GET .*(\.svg|/export)", lambda request: request.reply(404))
    assert rules(sync({ACME: with_icon("new")}, "--check"), "warning") == ["unchecked-icon"]


@pytest.mark.parametrize(
    "wanted, flags", [([LINK, OTHER], []), ([EDITED], ["--replace"]), ([OTHER], FORCE), ([], FORCE)]
)
def test_connection_definitions_are_drift(start_embedded, sync, wanted, flags):
    server = start_embedded()
    sync({ACME: files(LINK)})
    sync({ACME: files(*wanted)}, "--check", status=1)
    if flags:
        sync({ACME: files(*wanted)}, *flags[:-1], status=1)
    sync({ACME: files(*wanted)}, *flags)
    assert held(server) == [(each["name"], each.get("url", "")) for each in wanted]


def test_a_removal_that_is_cut_off_leaves_no_connection_definition(meshpack, start_embedded, start_relay, sync):
    relay = start_relay(start_embedded())
    sync({ACME: files(LINK, OTHER), BETA: files(EDITED)})
    relay.on("DELETE .*/connections", relay.cut_reply, times=1)
    arguments = [{BETA: files(EDITED)}, "--scope", "*", "--prune"]
    backup = sync(*arguments, status=3)["models"][1]["backup"]
    sync(*arguments)
    assert held(relay.registry) == [("Link", EDITED["url"])]
    meshpack("import", backup)
    assert len(held(relay.registry)) == 3


def test_nothing_is_removed_without_a_backup_or_after_a_failure(work, relay, sync):
    sync({ACME: {}})
    (work / "file").touch()
    sync({BETA: {}}, "--scope", "*", "--prune", "--backup-dir", "file/x", status=3)
    relay.on(REGISTER, lambda request: request.reply(200, {"entity_count": {}}))
    sync({("acme", V2): {}}, "--prune", status=1)
    assert ACME in registered(relay.registry) and relay.count(DELETE_MODEL) == 0


def test_the_last_verification_sees_what_changed_meanwhile(relay, sync):
    def pretend(request):
        relay.registry.sql("UPDATE model_dbs SET display_name = 'Edited' WHERE name = 'beta'")
        request.reply(204)

    sync({ACME: {}, BETA: {}})
    relay.on(DELETE_MODEL, pretend)
    report = sync({("acme", V2): {}, BETA: {}}, "--prune", status=1)
    assert [each["ok"] for each in report["models"]] == [True, False, False] and len(findings(report, "drift")) == 2


@pytest.mark.parametrize("profile", ["v0.7", "v0.8"])
def test_an_old_server_gets_all_of_a_plan_or_none(meshpack, start_embedded, sync, profile):
    server = start_embedded("--emulate", profile)
    catalog = {ACME: with_icon("old"), ("beta", V1): {"model.json": models.model("beta", status="duplicate")}}
    sync(catalog)
    assert set(plan(sync(catalog, "--check")).values()) == {"unchanged"}
    before, new = rows_of(server), {("new", V1): {}}
    newer = {"relationships/r.json": models.relationship("Widget", schemaVersion="relationships.meshery.io/v1beta2")}
    for change, advice in [
        (catalog | {ACME: with_icon("new")}, "upgrade"),
        ({("beta", V2): {}}, "upgrade"),
        ({("acme", V2): files(LINK), ACME: with_icon("old")}, "upgrade"),
        (catalog | {("acme", V2): newer}, "sync --target v0.8"),
    ]:
        [error] = findings(sync(new | change, *FORCE, status=1), severity="error")
        assert advice in error["help"] and rows_of(server) == before
    sync(new | change, "--target", "v0.8")


def test_the_warnings_of_a_catalog_are_counted_and_its_errors_shown(meshpack, work, registry):
    unknown = {"relationships/r.json": models.relationship("Nothing")}
    source = write_catalog(work, {ACME: unknown | BROKEN, ("acme", V2): unknown})
    count = meshpack.json("sync", source, status=1)["summary"]["warnings"]
    shown = meshpack("sync", source, status=1).stderr
    assert f"has {count} warning" in shown and "warning[" not in shown and "error[wrong-type]" in shown
    for flag in ("--verbose", "--strict"):
        assert meshpack("sync", source, flag, status=1).stderr.count("warning[") == count
    assert "warning[" in meshpack("sync", f"{source}/m1").stderr


def test_verify_mentions_the_versions_that_a_catalog_lacks(meshpack, work, registry, sync):
    sync({ACME: {}, ("acme", V2): {}, BETA: {}, ("gone", V1): {}})
    source = write_catalog(work, {("acme", V2): {}, BETA: {}})
    for via in [[], ["--db", registry.db, "--disable", "missing-wal"]]:
        [note] = findings(meshpack.json("verify", source, "--strict", *via), "extra-model", "note")
        assert note["message"].startswith("acme v1.0.0 is registered")
    assert "under names that the source lacks: gone v1.0.0\n" in meshpack("verify", source).stdout
    assert meshpack.json("verify", source, "--scope", "*", "--strict", status=1)["summary"]["extraModels"] == 2
    assert findings(meshpack.json("verify", f"{source}/m0"), "extra-model") == []
    assert meshpack.json("verify", write_catalog(work, {("acme", V2): {}}))["summary"]["extraModels"] == 1


def test_the_advice_names_what_no_flag_allows(registry, sync):
    [drift] = findings(sync({ACME: BROKEN, BETA: {}}, "--check", status=1), "drift")
    assert drift["help"].startswith("first mend the 1 refused model; then")


def test_a_pattern_that_matches_nothing_is_named(meshpack, work, registry):
    catalog = write_catalog(work, {ACME: {}, BETA: {}})
    for words in (["sync", catalog, *QUICK], ["export", "--all", "-l", "backup"]):
        said = meshpack(*words, "--scope", "ac*", "--scope", "beta,Gamma").stderr
        assert "`beta,Gamma` matches no model" in said and "ac*" not in said
