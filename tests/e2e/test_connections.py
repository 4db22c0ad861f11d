"""Connection definitions: the embedded registry's routes, and every command that compares or writes them."""

import json
import random
import sqlite3
from contextlib import closing

import pytest
from support import models
from support.cli import TESTDATA, findings
from support.connections import EDITED, ICON, LINK, OTHER, connection, files, held
from support.importing import CHANGED, CLEAN, ONE_MORE, model_ids, package, raw, verdicts
from support.relay import QUICK, REGISTER
from support.wire import API, rows, send

pytest_plugins = ["support.importing"]

ROUTE = f"{API}/connections"
ADD = "POST .*/connections"
UNKNOWN_ID = "11111111-1111-4111-8111-111111111111"


def names(server, query=""):
    return [row["name"] for row in rows(server, f"connections{query}", "connectionDefinitions")]


@pytest.fixture
def server(start_embedded):
    return start_embedded()


@pytest.fixture(params=["server", "database"])
def via(request, server):
    return ["--db", server.db] if request.param == "database" else []


def test_an_upload_is_listed_as_meshery_keeps_it(server):
    assert server.request(ROUTE) == {"connectionDefinitions": [], "totalCount": 0, "page": 0, "pageSize": 25}
    odd = connection(colour="red", transitionMap={"registered": [{"nextState": "connected", "colour": "red"}]})
    server.upload_raw(raw(files(odd)))
    (listed,) = server.request(ROUTE)["connectionDefinitions"]
    assert listed == server.request(f"{ROUTE}/{listed['id']}")
    reference = listed.pop("modelReference")
    assert (reference["id"], reference["name"], reference["model"]) == (models.NIL, "acme", {"version": "v1.0.0"})
    assert all(listed.pop(key) for key in ("id", "createdAt", "updatedAt"))
    assert listed == connection(
        schemaVersion="",
        transitionMap={"registered": [{"nextState": "connected"}]},
        styles={"svgColor": ICON, "svgWhite": "", "svgComplete": "", "primaryColor": ""},
        **dict.fromkeys(["description", "url", "credentialId", "owner", "deletedAt"]),
    )


def test_uploads_repeat_them_and_a_deleted_model_leaves_them(server):
    server.upload_raw(models.tar_gz({"model.json": models.model(), **files(LINK)}))
    assert held(server) == []
    for _ in range(2):
        reply = server.upload_raw(raw(files(LINK, connection("Bad", connectionSchema="{}"))))
        assert reply["entity_type_summary"]["unsuccessful_component_names"][0]["entityType"] == ["connection"]
    server.request(f"{API}/models/{model_ids(server)[0]}", method="DELETE")
    assert names(server) == ["Link", "Link"]
    assert server.sql("SELECT type FROM registries WHERE type <> 'relationship'") == [("connection",)] * 2


def test_the_list_is_filtered(server):
    server.upload_raw(raw(files(OTHER)))
    server.upload_raw(raw(files(connection(status="ignored")), version="v2.0.0"))
    for query, expected in {
        "?model=acme": ["Link", "Other"],
        "?model=acm": [],
        "?model=acme&version=v1.0.0": ["Other"],
        "?version=v1.0.0": ["Link", "Other"],
        "?kind=link": ["Link"],
        "?type=source": [],
        "?status=ignored": ["Link"],
        "?search=THE": ["Other"],
    }.items():
        assert names(server, query) == expected, query


def test_one_is_added_replaced_and_deleted_alone(server):
    body = {**LINK, "modelReference": {"name": "nowhere"}}
    assert send(server, ROUTE, body, headers={}).status == 302
    assert [send(server, ROUTE, bad).status for bad in (LINK, {**body, "metadata": "text"})] == [400, 400]
    added = send(server, ROUTE, body)
    path = f"{ROUTE}/{added.json['id']}"
    assert added.status == 201 and names(server, "?model=nowhere") == ["Link"]
    assert send(server, path, OTHER, "PUT").json["modelReference"] is None and names(server) == ["Other"]
    assert [send(server, path, method="DELETE").status for _ in range(2)] == [204, 204]
    assert server.sql("SELECT * FROM registries") == []
    assert [send(server, each).status for each in (path, f"{ROUTE}/junk")] == [404, 400]
    assert send(server, f"{ROUTE}/{UNKNOWN_ID}", body, "PUT").json["id"] == UNKNOWN_ID


def test_a_row_of_the_first_database_format_is_compared_and_mended(meshpack, work, start_embedded, tmp_path):
    reference = {"name": "other", "model": {"version": "v1.0.0"}}
    with closing(sqlite3.connect(tmp_path / "old.db")) as db, db:
        db.executescript((TESTDATA / "registry" / "format-1.sql").read_text())
        columns = "id, name, description, url, connection_type, sub_type, kind, status, model_reference"
        row = [UNKNOWN_ID, "Link", "", "", "", "", "link", "", json.dumps(reference)]
        db.execute(f"INSERT INTO connection_definition_dbs ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    server = start_embedded(db=tmp_path / "old.db")
    bare = {key: LINK[key] for key in ("schemaVersion", "name", "kind")}
    for definition in (bare, {**bare, "url": "https://example.com"}):
        meshpack("import", package(work, files(definition), "other", registrant="meshery"), "--replace")
        assert server.sql("SELECT id FROM connection_definition_dbs") == [(UNKNOWN_ID,)]
    assert held(server) == [("Link", "https://example.com")] and server.sql("PRAGMA user_version") == [(1,)]


def test_they_are_imported_once_and_added_alone(meshpack, work, server, start_relay):
    relay = start_relay(server)
    assert "and 1 connection definition, verified" in meshpack("import", package(work, files(LINK))).stdout
    assert meshpack.json("import", package(work, files(LINK)))["models"][0]["action"] == "none"
    both = package(work, files(LINK, OTHER))
    for flags in (["--dry-run"], []):
        (model,) = meshpack.json("import", both, *flags)["models"]
        assert (model["action"], model["upload"]) == ("add", {"components": 0, "relationships": 0, "connections": 1})
    assert (relay.count(REGISTER), relay.count(ADD)) == (1, 2)
    meshpack("import", package(work, files(LINK, OTHER) | ONE_MORE))
    assert names(server) == ["Link", "Other"]


def test_verify_finds_each_kind_of_difference(meshpack, work, server, via):
    server.upload_raw(raw(files(LINK)))
    server.upload_raw(raw(files(OTHER), version="v2.0.0"))
    for given, status, expected in [
        ([LINK], 0, {}),
        ([LINK, OTHER], 1, {"missing": 1}),
        ([EDITED], 1, {"changed": 1}),
        ([connection(styles={"svgColor": "<svg/>"})], 1, {"changed": 1}),
        ([], 0, {"extra": 1}),
    ]:
        assert verdicts(meshpack.json("verify", package(work, files(*given)), *via, status=status)) == expected
    server.request(ROUTE, rows(server, "connections?kind=link", "connectionDefinitions")[0])
    assert verdicts(meshpack.json("verify", package(work, files(LINK)), *via, status=1)) == {"duplicated": 1}


def test_a_change_is_made_in_place_and_its_backup_undoes_it(meshpack, work, server):
    server.upload_raw(raw(files(LINK, OTHER) | {"connections/again.json": LINK}))
    components = server.sql("SELECT id FROM component_definition_dbs")
    changed = package(work, files(EDITED) | ONE_MORE)
    assert verdicts(meshpack.json("import", changed, status=1))["changed"] == 1
    (model,) = meshpack.json("import", changed, "--replace")["models"]
    assert held(server) == [("Link", EDITED["url"]), ("Other", "")]
    meshpack("import", changed, "--replace", "--prune")
    assert held(server) == [("Link", EDITED["url"])]
    assert server.sql("SELECT id FROM component_definition_dbs") == components
    meshpack("import", model["backup"], "--replace", "--prune")
    assert held(server) == [("Link", ""), ("Other", "")] and server.counts() == CLEAN


def test_replacing_the_model_keeps_one_copy(meshpack, work, server):
    meshpack("import", package(work, files(LINK, OTHER)))
    meshpack("import", package(work, files(EDITED) | CHANGED), "--replace")
    assert held(server) == [("Link", EDITED["url"]), ("Other", "")]


@pytest.mark.parametrize("more", [{}, CHANGED], ids=["in place", "with the model"])
def test_a_failed_replacement_restores_them(meshpack, work, server, start_relay, more):
    before = package(work, files(LINK))
    meshpack("import", before)
    relay = start_relay(server)
    relay.on(ADD, lambda request: request.reply(400, {"error": "no"}), times=1)
    newer = package(work, files(EDITED, OTHER, connection("Third")) | more)
    assert meshpack.json("import", newer, "--replace", "--partial", status=1)["models"][0]["restored"]
    assert verdicts(meshpack.json("verify", package(work, files(LINK)))) == {}


def test_a_rejected_one_fails_every_run(meshpack, work, server, start_relay):
    start_relay(server).on(ADD, lambda request: request.reply(400, {"error": "not today"}))
    for _ in range(2):
        report = meshpack.json("import", package(work, files(LINK)), status=1)
        (rejected,) = findings(report, "rejected")
        assert "not today" in rejected["message"] and rejected["file"].endswith("Link.json")
    assert server.counts() == CLEAN


@pytest.mark.parametrize("route", [REGISTER, ADD])
@pytest.mark.parametrize("arrives", [True, False])
def test_a_broken_connection_doubles_none(meshpack, work, server, start_relay, route, arrives):
    relay = start_relay(server)
    relay.on(route, relay.cut_reply if arrives else lambda request: request.hang_up(), times=1)
    meshpack("import", package(work, files(LINK, OTHER)), *QUICK)
    assert names(server) == ["Link", "Other"] and server.counts() == CLEAN


def test_a_server_that_goes_on_failing_ends_the_run(meshpack, work, server, start_relay):
    relay = start_relay(server)
    relay.on(ADD, lambda request: request.reply(503))
    assert "run the same command again" in meshpack("import", package(work, files(LINK)), *QUICK, status=3).stderr
    assert relay.count(ADD) == 3


@pytest.mark.parametrize("syntax", ["json", "yaml"])
def test_an_export_carries_them_to_another_server(meshpack, work, server, start_embedded, syntax):
    meshpack("import", package(work, files(LINK)))
    assert meshpack.json("export", "acme", "-t", syntax)["summary"]["connections"] == 1
    start_embedded()
    meshpack("import", "acme.tar")
    assert verdicts(meshpack.json("verify", package(work, files(LINK)))) == {}


def test_delete_removes_them_with_the_last_model_of_that_name_and_version(meshpack, work, server):
    server.upload_raw(raw(files(LINK)))
    server.upload_raw(raw(registrant="artifacthub"))
    server.upload_raw(raw(files(OTHER), version="v2.0.0"))
    first, twin, _ = model_ids(server)
    meshpack("delete", first)
    assert names(server) == ["Link", "Other"]
    assert "and 1 connection definition" in meshpack("delete", twin).stdout
    assert names(server) == ["Other"]


def test_an_import_takes_over_what_a_deleted_model_left(meshpack, work, server):
    for _ in range(2):
        server.upload_raw(raw(files(LINK, OTHER)))
    server.request(f"{API}/models/{model_ids(server)[0]}", method="DELETE")
    meshpack("import", package(work, files(EDITED, OTHER)))
    assert held(server) == [("Link", EDITED["url"]), ("Other", "")]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("profile", ["v1", "next"])
def test_whatever_came_before_a_replacement_leaves_just_the_packages(meshpack, work, start_embedded, profile, seed):
    server, chance = start_embedded("--emulate", profile), random.Random(seed)

    def some():
        chosen = chance.sample(["A", "B", "C"], chance.randint(0, 3))
        return [connection(name, url=chance.choice(["one", "two"])) for name in chosen]

    for _ in range(5):
        for _ in range(chance.randint(0, 2)):
            server.upload_raw(raw(files(*some())))
        if model_ids(server) and chance.random() < 0.3:
            server.request(f"{API}/models/{model_ids(server)[0]}", method="DELETE")
        wanted = some()
        meshpack(
            "import",
            package(work, files(*wanted) | chance.choice([{}, CHANGED, ONE_MORE])),
            "--replace",
            "--prune",
            *QUICK,
        )
        assert held(server) == sorted((each["name"], each["url"]) for each in wanted)


def check_server_without_the_routes(meshpack, work, server):
    source = package(work, files(LINK))
    for command in (["import", "--dry-run"], ["import"], ["import"], ["verify"]):
        (error,) = findings(meshpack.json(*command, source, status=1), severity="error")
        assert "cannot be registered or checked" in error["message"] and error["file"].endswith("Link.json")
    assert server.counts() == CLEAN
    meshpack("verify", source, "--db", server.db, status=1)
    (work / source / ".meshpackignore").write_text("connections/Link.json\n")
    meshpack("import", source)


@pytest.mark.parametrize("profile", ["v0.7", "v0.8"])
def test_an_old_server_is_said_to_have_no_place_for_them(meshpack, work, start_embedded, profile):
    check_server_without_the_routes(meshpack, work, start_embedded("--emulate", profile))


@pytest.mark.interop
def test_mesherys_library_is_said_to_have_no_place_for_them(meshpack, work, registry):
    check_server_without_the_routes(meshpack, work, registry)
    report = meshpack.json("import", package(work, files(LINK) | CHANGED), "--replace", status=1)
    assert verdicts(report) == {"missing": 1} and not report["models"][0]["restored"]
    (missing,) = findings(meshpack.json("verify", "acme", "--db", registry.db, status=1), "missing")
    assert "has no table" in missing["message"]


def test_validation_finds_a_field_that_would_drop_the_file(meshpack, work):
    assert meshpack.json("validate", "--strict", package(work, files(LINK)))["findings"] == []
    report = meshpack.json("validate", package(work, files(connection(connectionSchema="{}"))), status=1)
    assert [error["pointer"] for error in findings(report, severity="error")] == ["/connectionSchema"]
