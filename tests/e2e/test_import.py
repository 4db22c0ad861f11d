"""The import plan: what is uploaded in each state of the registry, and what is refused."""

import json
import shutil

import pytest

from support import models
from support.cli import findings, rules
from support.importing import (
    CHANGED,
    CLEAN,
    EMPTY,
    ONE_MORE,
    RELATIONSHIP,
    expected,
    model_ids,
    package,
    raw,
    stored,
    verdicts,
)
from support.relay import REGISTER

pytest_plugins = ["support.importing"]

ONLY_THE_MODEL = {path: None for path in models.model_files() if path != "model.json"}
FOREIGN_ID = "11111111-2222-3333-4444-555555555555"
OTHER_REGISTRANT = {"model.json": models.model() | {"registrant": {"kind": "github", "user_id": FOREIGN_ID}}}


def action(report):
    return report["models"][0]["action"]


def import_ten_times_and_add_one(meshpack, work, registry):
    actions = [action(meshpack.json("import", package(work))) for _ in range(10)]
    assert actions == ["upload"] + ["none"] * 9
    assert action(meshpack.json("import", package(work, ONE_MORE))) == "add"
    assert stored(registry) == expected(models.model_files() | ONE_MORE)
    assert registry.counts() == CLEAN | {"relationships": 2}
    assert verdicts(meshpack.json("verify", "acme")) == {}


def test_repeated_imports_leave_exactly_the_package(meshpack, work, registry):
    import_ten_times_and_add_one(meshpack, work, registry)


def test_repeated_imports_leave_exactly_the_package_on_an_old_server(meshpack, work, start_embedded):
    import_ten_times_and_add_one(meshpack, work, start_embedded("--emulate", "v0.8"))


@pytest.mark.parametrize("syntax", ["json", "yaml"])
def test_the_scaffold_builds_imports_and_verifies(meshpack, registry, syntax):
    meshpack("init", "demo", "-o", syntax)
    meshpack("build", "demo/v0.1.0")
    done = meshpack("model", "import", "-f", "demo-v0-1-0.tar", "--strict")
    assert done.stdout == f"Imported demo v0.1.0 into {registry.url}: 2 components and 1 relationship, verified\n"
    assert "nothing to upload" in meshpack("import", "demo").stdout
    meshpack("verify", "demo-v0-1-0.tar", "--strict")
    assert registry.counts() == CLEAN


def test_the_upload_is_what_build_packs_and_is_sent_once(meshpack, work, relay):
    meshpack("build", package(work), "--output", "acme.tar")
    meshpack("import", "acme")
    meshpack("import", "acme.tar")
    assert relay.uploads == [(work / "acme.tar").read_bytes()]
    assert relay.writes() == [("POST", "/api/meshmodels/register")]


def test_assets_that_a_server_counts_as_errors_fail_nothing(meshpack, work, registry):
    names = ["README.md", "docs/README.md", "icon.svg", "picture.png", "policy.rego", "values.template"]
    report = meshpack.json("import", package(work, dict.fromkeys(names, "no definition\n")), "--strict")
    assert findings(report) == [] and registry.counts() == CLEAN


@pytest.mark.parametrize("form", ["gztar", "zip"])
def test_plain_archives_import(meshpack, work, registry, form):
    meshpack("import", shutil.make_archive(work / "packed", form, work / package(work)))
    assert registry.counts() == CLEAN


@pytest.mark.parametrize("own_id", [{}, {"id": models.NIL}, {"id": FOREIGN_ID}, {"ID": FOREIGN_ID}])
def test_an_addition_is_the_model_file_with_the_servers_id_and_what_is_missing(meshpack, work, relay, own_id):
    model = {"model.json": models.model(**own_id)}
    relay.registry.upload_raw(raw(model))
    report = meshpack.json("import", package(work, model | ONE_MORE))
    (registered,) = model_ids(relay.registry)
    assert sorted(relay.uploaded(), key=lambda each: each["schemaVersion"]) == [
        models.model(id=registered),
        *ONE_MORE.values(),
    ]
    assert report["models"][0]["upload"] == {"components": 0, "relationships": 1}
    assert relay.registry.counts() == CLEAN | {"relationships": 2}


def test_an_addition_keeps_text_that_the_server_reads_badly(meshpack, work, registry):
    text = "a/b \U0001f600 \x7f \x85 \u2028 " + "x" * 600
    addition = json.dumps(models.component("Odd", description=text)).replace("a/b", "a\\/b")
    meshpack("import", package(work))
    meshpack("import", package(work, {"components/Odd.json": addition}))
    assert registry.sql("SELECT description FROM component_definition_dbs WHERE display_name = 'Odd'") == [(text,)]


def test_a_part_of_a_model_is_added_with_a_warning_unless_it_is_meant(meshpack, work, registry):
    registry.upload_raw(raw())
    report = meshpack.json("import", package(work, ONLY_THE_MODEL | ONE_MORE))
    assert verdicts(report) == {"extra": 3} and len(findings(report, "extra", "warning")) == 3
    assert not findings(meshpack.json("import", "acme", "--partial"), "extra")
    assert registry.counts() == CLEAN | {"relationships": 2}


def test_partial_takes_an_unequal_relationship_for_a_new_one(meshpack, work, registry):
    registry.upload_raw(raw())
    other = models.relationship(sink=models.selector("Widget", sink="configuration.spec.size"))
    source = package(work, {RELATIONSHIP: other})
    assert verdicts(meshpack.json("import", source, status=1)) == {"changed": 1}
    assert action(meshpack.json("import", source, "--partial")) == "add"
    assert action(meshpack.json("import", source, "--partial")) == "none"
    assert registry.counts() == CLEAN | {"relationships": 2}


@pytest.mark.parametrize(
    "files, pointer",
    [
        (CHANGED, "/component/schema/properties/spec/properties/size/type"),
        ({"model.json": models.model(displayName="New")}, "/displayName"),
        ({"model.json": models.model(registrant="artifacthub")}, "/registrant/kind"),
    ],
)
def test_a_change_is_shown_and_nothing_is_sent(meshpack, work, relay, files, pointer):
    meshpack("import", package(work))
    report = meshpack.json("import", package(work, files | ONE_MORE), status=1)
    assert [finding["pointer"] for finding in findings(report, "changed", "error")] == [pointer]
    assert action(report) == "refuse" and len(relay.writes()) == 1


def test_duplicates_are_refused(meshpack, work, relay):
    relay.registry.upload_raw(raw())
    relay.registry.upload_raw(raw())
    report = meshpack.json("import", package(work), status=1)
    assert verdicts(report) == {"duplicated": 2, "orphaned": 1} and relay.writes() == []


def test_import_attaches_an_orphaned_relationship_and_does_not_fail_on_the_orphan(meshpack, work, registry):
    registry.upload_raw(raw())
    registry.upload_raw(raw(ONLY_THE_MODEL | ONE_MORE))
    report = meshpack.json("import", package(work, ONE_MORE))
    assert rules(report, "warning") == ["orphaned"]
    meshpack("import", "acme", "--strict")
    assert registry.counts() == CLEAN | {"relationships": 2, "orphans": 1}


def test_a_second_model_is_deleted_again_and_counts_as_a_change(meshpack, work, relay):
    meshpack("import", package(work))
    before = model_ids(relay.registry)
    report = meshpack.json("import", package(work, OTHER_REGISTRANT | ONE_MORE), status=1)
    assert "second model" in findings(report, "changed")[0]["message"]
    assert model_ids(relay.registry) == before and relay.registry.counts() == CLEAN
    assert action(meshpack.json("import", "acme", "--replace")) == "replace"
    assert relay.registry.counts() == CLEAN | {"relationships": 2}


def test_a_second_model_that_cannot_be_deleted_is_named(meshpack, work, start_embedded):
    registry = start_embedded("--emulate", "v0.8")
    meshpack("import", package(work))
    done = meshpack("import", package(work, OTHER_REGISTRANT | ONE_MORE), status=1)
    assert f"second model, {model_ids(registry)[1]}, which is still there" in done.stderr


def test_another_clients_model_is_never_taken_for_a_second_model(meshpack, work, relay):
    def register_a_twin_too(request):
        relay.registry.upload_raw(raw(ONLY_THE_MODEL | ONE_MORE, registrant="artifacthub"))
        relay.answer(request)

    meshpack("import", package(work))
    relay.on(REGISTER, register_a_twin_too)
    assert rules(meshpack.json("import", package(work, ONE_MORE), status=1), "error") == ["duplicated"]
    assert relay.registry.counts()["models"] == 2


def test_namesakes_are_listed_and_id_picks_one(meshpack, work, registry):
    registry.upload_raw(raw(registrant="artifacthub"))
    registry.upload_raw(raw())
    other, ours = model_ids(registry)
    source = package(work, ONE_MORE)
    (finding,) = findings(meshpack.json("import", source, "--replace", "--prune", status=1), "duplicated")
    assert other in finding["message"] and ours in finding["message"] and "--id" in finding["help"]
    meshpack("import", source, "--id", other, status=1)
    assert meshpack.json("import", source, "--id", ours.upper())["models"][0]["id"] == ours
    meshpack("import", package(work, ONE_MORE | CHANGED), "--id", ours, "--replace")
    meshpack("verify", source, "--id", ours)
    owners = [owner for (owner,) in registry.sql("SELECT model_id FROM relationship_definition_dbs")]
    assert sorted(owners) == sorted([other, ours, ours])


def test_id_is_refused_when_the_upload_would_land_in_the_other_namesake(meshpack, work, registry):
    registry.upload_raw(raw(OTHER_REGISTRANT))
    registry.upload_raw(raw())
    picked, landing = model_ids(registry)
    before = registry.counts()
    for files, flags in [(ONE_MORE, []), (CHANGED, ["--replace"])]:
        (finding,) = findings(
            meshpack.json("import", package(work, files), "--id", picked, *flags, status=1), "refused"
        )
        assert f"under the model {landing}" in finding["message"]
    assert registry.counts() == before


def test_an_id_that_is_not_registered_is_refused(meshpack, work, relay):
    assert rules(meshpack.json("import", package(work), "--id", FOREIGN_ID, status=1)) == ["refused"]
    assert relay.writes() == []


@pytest.mark.parametrize(
    "name, files, flags, status, line",
    [
        ("fresh", {}, [], 0, "Would import fresh v1.0.0 into "),
        ("acme", {}, [], 0, "acme v1.0.0 is already registered"),
        ("acme", ONE_MORE, [], 0, "Would add 0 components and 1 relationship to acme v1.0.0"),
        ("acme", CHANGED, [], 1, "Would refuse acme v1.0.0"),
        ("acme", CHANGED, ["--replace"], 0, "Would back up, delete and replace acme v1.0.0"),
        ("acme", CHANGED | {RELATIONSHIP: None}, ["--replace"], 1, "Would refuse acme v1.0.0"),
        ("acme", {RELATIONSHIP: None}, ["--replace", "--prune"], 0, "Would back up, delete and replace acme v1.0.0"),
    ],
)
def test_a_dry_run_prints_the_plan_and_only_reads(meshpack, work, relay, name, files, flags, status, line):
    relay.registry.upload_raw(raw())
    assert meshpack("import", package(work, files, name), "--dry-run", *flags, status=status).stdout.startswith(line)
    assert relay.writes() == [] and not list(meshpack.home.iterdir())


def test_an_invalid_package_never_reaches_the_server(meshpack, work, relay):
    done = meshpack("import", package(work, {"components/Broken.json": "{"}), status=1)
    assert "error[syntax]" in done.stderr and "failed validation" in done.stdout
    assert "not a model" in meshpack("import", package(work) / "components/Gadget.json", status=1).stderr
    ignored = package(work, {"model.json": models.model(status="ignored")})
    assert rules(meshpack.json("import", ignored, status=1), "error") == ["refused"]
    assert relay.seen == []


def test_ignored_components_are_not_expected_and_hidden_ones_are_found(meshpack, work, registry):
    files = {f"components/{status}.json": models.component(status, status=status) for status in ("ignored", "Enabled")}
    source = package(work, files | {"model.json": models.model(status="duplicate")})
    assert [action(meshpack.json("import", source)) for _ in range(2)] == ["upload", "none"]
    assert registry.counts() == CLEAN | {"components": 3}


def test_names_and_versions_are_exact(meshpack, work, registry):
    for name, version in [("a-acme-operator", "v1.0.0"), ("acme", "v1.0.0-rc"), ("ACME", "v1.0.0")]:
        registry.upload_raw(raw(name=name, version=version))
    assert action(meshpack.json("import", package(work))) == "upload"
    assert verdicts(meshpack.json("verify", "acme")) == {}


@pytest.mark.parametrize("name, version", [("a b&c=d?e#f%20", "1 + 2&x"), ("a/b", ""), ("all", "v1"), ("é_%", "1")])
def test_odd_names_find_their_model_again(meshpack, work, registry, name, version):
    models.write_files(work / "odd", models.model_files(name, version))
    assert [action(meshpack.json("import", "odd")) for _ in range(2)] == ["upload", "none"]


def test_a_url_is_downloaded_without_the_servers_credentials_and_validated(meshpack, work, registry, start_relay):
    host = start_relay(registry)
    host.on("GET /latest", lambda request: request.reply(302, headers={"Location": "/good.tgz"}))
    host.on("GET /good.tgz", lambda request: request.reply(200, raw()))
    host.on("GET /bad.tgz", lambda request: request.reply(200, raw({"components/Broken.json": "{"})))
    meshpack.env |= {"MESHPACK_SERVER": registry.url, "MESHPACK_PROVIDER": "None", "MESHPACK_TOKEN": "not-for-the-host"}
    assert rules(meshpack.json("import", f"{host.url}/bad.tgz", status=1)) == ["syntax"]
    assert registry.counts() == EMPTY
    meshpack("import", f"{host.url}/latest")
    assert registry.counts() == CLEAN and not any("not-for-the-host" in str(headers) for *_, headers in host.seen)


@pytest.mark.threads
def test_a_catalog_goes_on_past_bad_and_changed_models(meshpack, work, registry):
    registry.upload_raw(raw(name="changed"))
    registry.upload_raw(raw(name="same"))
    catalog = {"bad": {"components/Broken.json": "{"}, "changed": CHANGED, "new": {}, "same": {}, "zed": {}}
    for name, files in catalog.items():
        models.write_model(work / "models", name, files=files)
    assert meshpack("import", "models", status=1).stdout.endswith("5 models: 2 imported, 1 unchanged, 2 failed\n")
    report = meshpack.json("import", "models", status=1)
    assert [model["action"] for model in report["models"]] == ["refuse", "refuse", "none", "none", "none"]
    assert verdicts(meshpack.json("verify", "models", status=1)) == {"changed": 1}
    assert registry.counts() == {"models": 4, "components": 8, "relationships": 4, "orphans": 0}
    assert "holds 5" in meshpack("import", "models", "--id", FOREIGN_ID, status=2).stderr


def test_an_old_server_needs_the_target_and_gets_nothing_without_it(meshpack, start_embedded):
    registry = start_embedded("--emulate", "v0.8")
    meshpack("init", "demo")
    (rejected,) = findings(meshpack.json("import", "demo", status=1), "rejected")
    assert "relationships/" in rejected["file"] and "--target v0.8" in rejected["help"]
    assert action(meshpack.json("import", "demo", "--target", "v0.8")) == "upload"
    meshpack("verify", "demo")
    assert registry.counts() == CLEAN


def test_a_model_imported_for_an_old_server_needs_the_target_again(meshpack, registry):
    meshpack("init", "demo")
    meshpack("import", "demo", "--target", "v0.8")
    assert "--target v0.8" in findings(meshpack.json("verify", "demo", status=1), "changed")[0]["help"]
    meshpack("verify", "demo", "--target", "v0.8")


@pytest.mark.parametrize(
    "args, message",
    [
        ([], "needs a SOURCE"),
        (["absent"], "absent"),
        (["acme", "--prune"], "--prune needs --replace"),
        (["acme", "--replace", "--prune", "--partial"], "only one"),
        (["acme", "--id", "acme"], "UUID"),
        (["acme", "--backup-dir", ""], "--backup-dir is empty"),
        (["acme", "--settle", "soon"], "--settle"),
    ],
)
def test_wrong_usage(meshpack, work, args, message):
    package(work)
    assert message in meshpack("import", *args, status=2).stderr
