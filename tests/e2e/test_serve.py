"""The embedded registry as a program: its life, its database, its profiles, its token and its limits."""

import json
import signal
import sqlite3
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from urllib.parse import quote, urlsplit

import pytest

from support.cli import TESTDATA
from support.models import component, model, model_files, relationship, tar_gz, write_model
from support.wire import API, LOCAL, connect, register_body, rows, send, upload

WHOLE = {"models": 1, "components": 2, "relationships": 1, "orphans": 0}
TOKEN = "s3cret-t0ken"
MIB = 1 << 20


@pytest.fixture
def embedded(start_embedded):
    return start_embedded()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_signal_stops_it_cleanly_even_with_a_client_connected(embedded, stop):
    with connect(embedded) as idle:
        idle.connect()
        upload(embedded, model_files())
        embedded.process.send_signal(stop)
        assert embedded.process.wait(timeout=60) == 0
    assert embedded.process.stdout.read() == ""
    assert [path.name for path in embedded.db.parent.iterdir()] == ["registry.db"]


def test_command_gets_the_server_and_owns_stdout_and_the_status(meshpack, work):
    done = meshpack(
        "serve", "--", "sh", "-c", 'echo "$MESHPACK_SERVER $MESHPACK_TOKEN."; cat; exit 7', status=7, stdin="in"
    )
    assert done.stdout.startswith("http://127.0.0.1:") and done.stdout.endswith(" .\nin") and done.stderr == ""
    assert meshpack.env["MESHPACK_SERVER"] not in done.stdout
    meshpack("serve", "--", "sh", "-c", "kill -KILL $$", status=137)
    assert list(work.iterdir()) == []


def test_command_can_import_with_the_required_token(meshpack, work):
    write_model(work)
    (work / "token").write_text(TOKEN + "\n")
    done = meshpack("serve", "--db", "new/r.db", "--token", "token", "--", meshpack.binary, "import", "acme")
    assert TOKEN not in done.stdout + done.stderr
    assert TOKEN.encode() not in (work / "new/r.db").read_bytes()
    assert "acme" in meshpack("serve", "--db", "new/r.db", "--", meshpack.binary, "list").stdout


def test_command_reaches_the_registry_whatever_proxy_is_set(meshpack):
    meshpack("serve", "--", meshpack.binary, "list", env={"http_proxy": meshpack.env["MESHPACK_SERVER"]})


def test_signals_are_passed_on_while_the_registry_stays_up(meshpack):
    child = (
        "import signal, subprocess, sys\n"
        "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])\n"
        "print('ready', flush=True)\n"
        "signal.sigtimedwait([signal.SIGTERM], 60) or sys.exit(1)\n"
        "sys.exit(40 + subprocess.run([sys.argv[1], 'list']).returncode)"
    )
    command = [meshpack.binary, "serve", "--", sys.executable, "-c", child, meshpack.binary]
    with subprocess.Popen(command, env=meshpack.env, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "ready\n"
        process.terminate()
        assert process.wait(timeout=120) == 40


@pytest.mark.parametrize(
    "args, cause",
    [
        (["--", "no-such-program"], "cannot run no-such-program"),
        (["--"], "no command follows"),
        (["--listen", "127.0.0.1:70000", "--", "true"], "port from 0 to 65535"),
        (["--listen", "0.0.0.0:0", "--", "true"], "no token is set"),
        (["--listen", "[::]:0", "--", "true"], "no token is set"),
        (["--emulate", "v2", "--", "true"], "v0.8"),
        (["--db", "", "--", "true"], "--db is empty"),
        (["--token", TOKEN, "--", "true"], "does not exist"),
        (["--token", "blank", "--", "true"], "holds no token"),
        (["--token", "spaced", "--", "true"], "holds no token"),
    ],
)
def test_wrong_usage_is_refused_and_leaves_no_database(meshpack, work, args, cause):
    (work / "blank").write_text('{"meshery-provider": "None", "token": ""}')
    (work / "spaced").write_text(f"{TOKEN} ;")
    done = meshpack("serve", *(["--db", "r.db"] if "--listen" in args else []), *args, status=2)
    assert cause in done.stderr and TOKEN not in done.stderr and done.stdout == ""
    assert not (work / "r.db").exists()


def test_port_in_use_is_named(meshpack, embedded):
    address = urlsplit(embedded.url).netloc
    assert f"cannot listen on {address}" in meshpack("serve", "--listen", address, "--", "true", status=3).stderr


def test_newer_foreign_and_damaged_databases_are_refused_untouched(meshpack, work):
    meshpack("serve", "--db", "newer.db", "--", "true")
    for name, sql in {"newer.db": "PRAGMA user_version = 2", "foreign.db": "CREATE TABLE model_dbs (id)"}.items():
        with closing(sqlite3.connect(work / name)) as db:
            db.execute(sql)
    (work / "notes.txt").write_text("not a database\n" * 100)
    before = {path.name: path.read_bytes() for path in work.iterdir()}
    for name, cause in {"newer.db": "format 2", "foreign.db": "not written by", "notes.txt": "not a database"}.items():
        done = meshpack("serve", "--db", name, "--", "true", status=1)
        assert name in done.stderr and cause in done.stderr
    assert {path.name: path.read_bytes() for path in work.iterdir()} == before
    meshpack("serve", "--db", ".", "--", "true", status=3)


def test_database_of_format_1_is_read_and_recognises_its_model(start_embedded, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript((TESTDATA / "registry" / "format-1.sql").read_text())
    old = start_embedded(db=tmp_path / "old.db")
    assert [row["component"]["kind"] for row in rows(old, "components")] == ["Gadget", "Widget"]
    assert send(old, "/" + rows(old, "models")[0]["metadata"]["svgColor"]).body == b"<svg/>"
    upload(old, model_files())
    assert old.counts() == {**WHOLE, "components": 4, "orphans": 1}


def test_tables_have_mesherys_columns(embedded, shared):
    with closing(sqlite3.connect(f"file:{shared}/registry/orphans.db?immutable=1", uri=True)) as real:
        for table in embedded.request("/api/system/database?pagesize=all")["tables"]:
            query = f"SELECT name FROM pragma_table_info('{table['name']}')"
            assert embedded.sql(query) == real.execute(query).fetchall()


def test_database_failure_is_a_500_that_stores_nothing(embedded):
    embedded.sql("ALTER TABLE relationship_definition_dbs RENAME TO elsewhere")
    reply = send(embedded, f"{API}/register", register_body(tar_gz(model_files())))
    assert reply.status == 500 and "no such table" in reply.json["error"]
    embedded.sql("ALTER TABLE elsewhere RENAME TO relationship_definition_dbs")
    upload(embedded, model_files())
    assert embedded.counts() == WHOLE


def test_everything_acknowledged_survives_kill_9_and_nothing_is_half_stored(start_embedded):
    first = start_embedded()
    acknowledged, enough = [], threading.Event()

    def upload_until_cut_off(client):
        try:
            for number in range(10000):
                upload(first, model_files(f"m-{client}-{number}"))
                acknowledged.append(f"m-{client}-{number}")
                if len(acknowledged) >= 20:
                    enough.set()
        except (OSError, HTTPException, TypeError):
            enough.set()

    with ThreadPoolExecutor(4) as pool:
        pool.map(upload_until_cut_off, range(4))
        enough.wait(120)
        first.process.kill()
    second = start_embedded(db=first.db)
    stored = {row["name"]: (row["components_count"], row["relationships_count"]) for row in rows(second, "models")}
    assert len(acknowledged) >= 20 and set(acknowledged) <= set(stored)
    assert set(stored.values()) == {(2, 1)}


@pytest.mark.threads
def test_32_clients_at_once_each_see_their_own_writes(embedded):
    together = threading.Barrier(32)

    def client(number):
        name = f"m{number}"
        together.wait(120)
        upload(embedded, model_files(name)), upload(embedded, model_files("shared"))
        (listed,) = rows(embedded, f"models/{name}?components=true", "models")
        assert len(listed["components"]) == 2 and len(rows(embedded, f"models/{name}/relationships")) == 1
        assert send(embedded, f"{API}/export?id={listed['id']}").status == 200
        assert evaluate(embedded, name)["Widget"]["spec"]["target"] == "my-Gadget"
        if number % 2:
            embedded.request(f"{API}/models/{listed['id']}", method="DELETE")

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(client, range(32)))
    assert embedded.counts() == {"models": 17, "components": 32 + 64, "relationships": 17, "orphans": 31}


def test_stalled_client_holds_up_nobody(embedded):
    with connect(embedded) as stalled:
        stalled.request("POST", f"{API}/register", b"{", {**LOCAL, "Content-Length": "100"})
        assert upload(embedded, model_files())["model_count"] == 1


def test_old_profile_has_old_envelopes_one_prefix_and_no_delete(start_embedded):
    old = start_embedded("--emulate", "v0.8")
    upload(old, model_files())
    reply = old.request(f"{API}/models?pageSize=1")
    (listed,) = reply.pop("models")
    assert reply == {"page": 0, "page_size": 25, "total_count": 1}
    assert "sub_type" in listed["registrant"] and "modelReference" not in rows(old, "components")[0]
    assert send(old, "/api/registry/models").headers["Content-Type"].startswith("text/html")
    refusal = send(old, f"{API}/models/{listed['id']}", method="DELETE")
    assert (refusal.status, refusal.headers["Content-Type"]) == (405, "text/plain; charset=utf-8")
    assert send(old, "/api/system/database", headers={"Cookie": "meshery-provider=Local"}).status == 302
    assert "record_count" in old.request("/api/system/database")
    assert old.request("/api/system/version")["release_channel"] == "stable"


@pytest.mark.parametrize("profile, failed, connections", [("v0.8", 3, 0), ("v1", 0, 1)])
def test_each_profile_has_its_gate(start_embedded, profile, failed, connections):
    server = start_embedded("--emulate", profile)
    newer = {
        "c.json": component("Cog", schemaVersion="components.meshery.io/v1beta2"),
        "r.json": relationship(schemaVersion="relationships.meshery.io/v1beta2"),
        "n.json": {"schemaVersion": "connections.meshery.io/v1beta3", "name": "Link", "kind": "link"},
    }
    assert upload(server, {**model_files(), **newer})["total_err_count"] == failed
    assert server.sql("SELECT count(*) FROM connection_definition_dbs") == [(connections,)]


@pytest.mark.parametrize("source", ["variable", "file", "auth.json"])
def test_token_is_required_on_every_registry_route(meshpack, start_embedded, tmp_path, source):
    (tmp_path / "file").write_text(f"{TOKEN}\r\n")
    (tmp_path / "auth.json").write_text(json.dumps({"meshery-provider": "Meshery", "token": TOKEN}))
    meshpack.env["MESHPACK_TOKEN"] = TOKEN if source == "variable" else "overridden"
    server = start_embedded(*([] if source == "variable" else ["--token", tmp_path / source]))
    signed_in = {"Cookie": f"token={TOKEN}; meshery-provider=Meshery"}
    body = register_body(tar_gz(model_files()))
    paths = [f"{API}/models", f"{API}/export", "/api/system/database", "/ui/public/static/img/meshmodels/a.svg"]
    for headers, expected in [
        ({}, (302, "/provider")),
        (LOCAL, (401, None)),
        ({"Cookie": f"token={TOKEN[:-1]}; meshery-provider=Meshery"}, (302, "/auth/login")),
        ({"Cookie": f"xtoken={TOKEN}; meshery-provider=Meshery"}, (302, "/auth/login")),
    ]:
        replies = [send(server, path, headers=headers) for path in paths]
        replies.append(send(server, f"{API}/register", body, headers=headers))
        assert {(reply.status, reply.headers["Location"]) for reply in replies} == {expected}
    assert server.counts()["models"] == 0
    assert send(server, "/api/system/version", headers={}).status == 200
    assert send(server, f"{API}/register", body, headers=signed_in).status == 200
    assert send(server, f"{API}/models", headers={"Authorization": f"Bearer {TOKEN}"}).json["totalCount"] == 1
    meshpack("list", env={"MESHPACK_TOKEN": TOKEN})
    meshpack("list", env={"MESHPACK_TOKEN": "wrong"}, status=4)


def test_web_page_cannot_write_without_a_token(embedded):
    body = register_body(tar_gz(model_files()))
    assert send(embedded, f"{API}/register?provider=None", body, headers={"Origin": "null"}).status == 403
    assert embedded.counts()["models"] == 0


@pytest.mark.parametrize(
    "route, size, limit", [("register", 1024 * MIB, "1.0 GiB"), ("models/status", 64 * MIB, "64.0 MiB")]
)
def test_announced_body_past_the_limit_is_refused_unread(embedded, route, size, limit):
    reply = send(embedded, f"{API}/{route}", b"", headers={**LOCAL, "Content-Length": str(size + 1)})
    assert reply.status == 413 and limit in reply.json["error"]


def test_chunked_body_past_the_limit_is_refused_and_an_endless_one_is_cut_off(embedded):
    assert send(embedded, f"{API}/models/status", (b" " * MIB for _ in range(65))).status == 413
    with pytest.raises(OSError):
        send(embedded, f"{API}/models/status", (b" " * MIB for _ in range(1024)))
    assert (
        send(embedded, f"{API}/register", iter([json.dumps(register_body(tar_gz(model_files()))).encode()])).status
        == 200
    )
    assert embedded.counts() == WHOLE


def test_upload_past_a_limit_stores_nothing(embedded):
    nested = tar_gz(model_files())
    for _ in range(8):
        nested = tar_gz({"inner": nested})
    huge = tar_gz({**model_files(), "z.json": b" " * (64 * MIB + 1)})
    for archive, limit in ((nested, "8 archives"), (huge, "64 MiB")):
        reply = send(embedded, f"{API}/register", register_body(archive))
        assert reply.status == 413 and limit in reply.json["error"]
    assert embedded.counts()["models"] == 0


def test_it_downloads_nothing(embedded):
    body = {"uploadType": "urlImport", "register": True, "importBody": {"url": embedded.url + "/healthz/live"}}
    assert send(embedded, f"{API}/register", body).status == 501


def test_search_and_order_are_text_and_a_malformed_target_is_a_400(embedded):
    upload(embedded, model_files("acme")), upload(embedded, model_files("100%_a/b"))
    for text in ("%", "_", "%_A/"):
        assert [row["name"] for row in rows(embedded, f"models?search={quote(text)}")] == ["100%_a/b"]
    assert rows(embedded, "models?order=" + quote("(SELECT 1)")) == []
    assert rows(embedded, f"models?page={'9' * 15}&pageSize={'9' * 15}") == []
    for target in ("models/acme%00x", "models?search=%zz", "models?search=%4"):
        assert send(embedded, f"{API}/{target}").status == 400


def test_categories_list_their_models(embedded):
    upload(embedded, model_files())
    upload(embedded, {"model.json": model("db", category={"name": "Data"}), "c.json": component("Table")})
    assert [row["name"] for row in rows(embedded, "categories")] == ["Tools", "Data"]
    assert [row["name"] for row in rows(embedded, "categories/Data", "categories")] == ["Data"]
    assert [row["name"] for row in rows(embedded, "categories/Data/models")] == ["db"]
    assert [row["displayName"] for row in rows(embedded, "categories/Data/components")] == ["Table"]


def evaluate(server, model_name="acme"):
    """The configuration of a Gadget and of a Widget that names it, after evaluation."""
    owner = {"name": model_name, "registrant": {"kind": "github"}}
    parts = [
        {
            "id": str(uuid.uuid4()),
            "displayName": f"my-{kind}",
            "component": {"kind": kind},
            "model": owner,
            "modelReference": owner,
            "configuration": {"spec": {"target": "old"}},
        }
        for kind in ("Gadget", "Widget")
    ]
    link = relationship(model_name=model_name, id=str(uuid.uuid4()), status="approved", model=owner)
    for side, part in zip(("from", "to"), parts):
        link["selectors"][0]["allow"][side][0]["id"] = part["id"]
    design = {"id": str(uuid.uuid4()), "version": "0.0.1", "components": parts, "relationships": [link]}
    reply = server.request(f"{API}/relationships/evaluate", {"design": design})
    return {part["component"]["kind"]: part["configuration"] for part in reply["design"]["components"]}


@pytest.mark.parametrize("engine", ["rego", "go"])
def test_evaluate_finds_registered_relationships_but_not_orphans(start_embedded, engine):
    server = start_embedded("--engine", engine)
    owner = {"name": "acme"}
    parts = [
        {"id": str(uuid.uuid4()), "displayName": "a", "component": {"kind": kind}, "modelReference": owner}
        | {"configuration": {"spec": {"target": "a"}}}
        for kind in ("Gadget", "Widget")
    ]

    def found():
        reply = server.request(f"{API}/relationships/evaluate", {"design": {"components": parts}})
        return [each["subType"] for each in reply["design"]["relationships"] or []]

    only_components = {path: file for path, file in model_files().items() if "relationships" not in path}
    upload(server, only_components), upload(server, model_files())
    assert found() == []
    upload(server, {"model.json": model(id=rows(server, "models")[0]["id"]), "r.json": relationship()})
    assert found() == ["reference"]
    assert send(server, f"{API}/relationships/evaluate", {"design": {"components": 1}}).status == 400
