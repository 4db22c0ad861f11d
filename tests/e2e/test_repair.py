"""repair: what it changes, what it leaves, its backup, and faults and writers in the middle of it."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support import models
from support.cli import BINARY, SANITIZED, findings, rules
from support.importing import CHANGED, CLEAN, ONE_MORE, RELATIONSHIP, model_ids, package, raw, verdicts
from support.wire import rows

RELATIONSHIPS = "relationship_definition_dbs"


def dump(path):
    with closing(sqlite3.connect(path, timeout=30)) as db:
        return list(db.iterdump())


def changes(report):
    return {key: count for key, count in report["summary"].items() if count and key not in ("errors", "warnings")}


def assert_lists_are_clean(meshpack, registry):
    """Each model is listed once, and the registrants count what is stored."""
    counts = registry.counts()
    assert counts["orphans"] == 0 and len(rows(registry, "models")) == counts["models"]
    summaries = [each["summary"] for each in rows(registry, "registrants")]
    for kind in "models", "components", "relationships":
        assert sum(summary.get(kind, 0) for summary in summaries) == counts[kind], kind
    assert verdicts(meshpack.json("verify")) == verdicts(meshpack.json("verify", "--db", registry.db)) == {}


@pytest.fixture
def damaged(registry):
    """One orphan that is new, two that are repeats, and each component three times."""
    for files in {}, {}, ONE_MORE:
        registry.upload_raw(raw(files))
    return registry


def test_repeats_go_and_a_new_orphan_is_attached(meshpack, work, damaged):
    before = dump(damaged.db)
    first_ids = damaged.sql("SELECT id FROM component_definition_dbs ORDER BY rowid LIMIT 2")
    assert all("meshpack repair" in each["help"] for each in findings(meshpack.json("verify", status=1), "orphaned"))
    plan = meshpack.json("repair", "--db", damaged.db, "--dry-run")
    assert plan["backup"] is None and dump(damaged.db) == before

    done = meshpack("repair", "--db", damaged.db, "--format", "json")
    report = json.loads(done.stdout)
    assert changes(report) == changes(plan) and report["models"] == plan["models"]
    assert changes(report)["attached"] == 1 and changes(report)["repeatedComponents"] == 4
    assert "SIGTERM" in done.stderr and "Ctrl-C" in done.stderr
    assert dump(report["backup"]) == before
    assert damaged.counts() == CLEAN | {"relationships": 2}
    assert damaged.sql("SELECT id FROM component_definition_dbs ORDER BY rowid") == first_ids
    assert_lists_are_clean(meshpack, damaged)
    assert meshpack.json("import", package(work, ONE_MORE))["models"][0]["action"] == "none"

    after = dump(damaged.db)
    again = meshpack.json("repair", "--db", damaged.db)
    assert changes(again) == {} and again["backup"] is None and dump(damaged.db) == after
    assert len(list(damaged.db.parent.glob("*.backup"))) == 1


@pytest.mark.parametrize("profile", ["v0.7", "v0.8", "next"])
def test_the_repeats_of_older_and_newer_servers(meshpack, start_embedded, profile):
    registry = start_embedded("--emulate", profile)
    for _ in range(3):
        registry.upload_raw(raw())
    meshpack("repair", "--db", registry.db)
    assert registry.counts() == CLEAN
    assert_lists_are_clean(meshpack, registry)


def test_a_package_that_repeats_a_relationship_itself(meshpack, work, registry):
    twice = {"relationships/again.json": models.model_files()[RELATIONSHIP]}
    registry.upload_raw(raw(twice))
    assert changes(meshpack.json("repair", "--db", registry.db)) == {}
    registry.upload_raw(raw(twice))
    meshpack("repair", "--db", registry.db)
    assert registry.counts() == CLEAN
    assert verdicts(meshpack.json("verify", package(work, twice))) == {}


def test_unequal_components_both_stay_and_the_advice_works(meshpack, work, registry):
    for files in {}, CHANGED, CHANGED:
        registry.upload_raw(raw(files))
    [warning] = findings(meshpack.json("repair", "--db", registry.db))
    assert "Gadget" in warning["message"] and "import --replace" in warning["help"]
    assert registry.counts() == CLEAN | {"components": 3}
    meshpack("import", package(work, CHANGED), "--replace")
    assert_lists_are_clean(meshpack, registry)


def test_an_orphan_that_the_package_no_longer_has_becomes_an_extra(meshpack, work, damaged):
    meshpack("repair", "--db", damaged.db)
    assert verdicts(meshpack.json("verify", package(work))) == {"extra": 1}
    meshpack("import", "acme", "--replace", "--prune")
    assert damaged.counts() == CLEAN


@pytest.mark.parametrize("cure", ["prune", "import"])
def test_an_orphan_whose_model_is_gone(meshpack, work, damaged, cure):
    meshpack("delete", "acme")
    report = meshpack.json("repair", "--db", damaged.db, status=1)
    left = sorted(id_ for (id_,) in damaged.sql(f"SELECT id FROM {RELATIONSHIPS}"))
    assert len(left) == 3 and sorted(each["message"].split()[1] for each in findings(report, "orphaned")) == left
    meshpack("repair", "--db", damaged.db, "--dry-run", status=1)
    if cure == "import":
        meshpack("import", package(work))
    report = meshpack.json("repair", "--db", damaged.db, *(["--prune"] if cure == "prune" else []))
    assert report["summary"]["pruned"] == (3 if cure == "prune" else 0)
    assert_lists_are_clean(meshpack, damaged)


def test_an_orphan_goes_to_its_own_version_and_registrant(meshpack, damaged):
    for options in {"version": "v2.0.0"}, {"registrant": "other"}:
        damaged.upload_raw(raw(**options))
    assert rules(meshpack.json("repair", "--db", damaged.db), "warning") == ["duplicated"]
    attached = Counter(id_ for (id_,) in damaged.sql(f"SELECT model_id FROM {RELATIONSHIPS}"))
    assert [attached[id_] for id_ in model_ids(damaged)] == [2, 1, 1]


def test_an_ambiguous_orphan_stays_until_one_model_is_deleted(meshpack, damaged):
    damaged.upload_raw(raw({"model.json": models.model() | {"registrant": {"kind": "github", "name": "Twin"}}}))
    report = meshpack.json("repair", "--db", damaged.db, status=1)
    assert report["summary"]["orphaned"] == damaged.counts()["orphans"] == 3
    meshpack("delete", model_ids(damaged)[1])
    meshpack("repair", "--db", damaged.db)
    assert_lists_are_clean(meshpack, damaged)


def test_registrations_are_put_right_and_those_of_other_types_stay(meshpack, registry):
    registry.upload_raw(raw({"components/Empty.json": models.component("Empty", component={"kind": "Empty"})}))
    registry.sql("DELETE FROM registries WHERE type = 'model'")
    registry.sql("UPDATE registries SET registrant_id = ? WHERE type = 'relationship'", models.NIL)
    registry.sql("INSERT INTO registries (id, entity, type) VALUES ('p', 'q', 'policy')")
    assert changes(meshpack.json("repair", "--db", registry.db)) == {"registrations": 3}
    assert registry.sql("SELECT id FROM registries WHERE type = 'policy'") == [("p",)]
    assert_lists_are_clean(meshpack, registry)


@pytest.mark.parametrize(
    "change, cause",
    [
        (f"ALTER TABLE {RELATIONSHIPS} DROP COLUMN selectors", "selectors"),
        ("ALTER TABLE registries RENAME COLUMN registrant_id TO host_id", "registrant_id"),
        (f"ALTER TABLE {RELATIONSHIPS} ADD COLUMN rules text DEFAULT 'x'", "rules"),
        ("CREATE TRIGGER audit AFTER DELETE ON registries BEGIN DELETE FROM connections; END", "audit"),
        (f"CREATE TABLE notes (about text REFERENCES {RELATIONSHIPS} (id))", "notes"),
        ("DROP TABLE component_definition_dbs", "component_definition_dbs"),
        (f"UPDATE {RELATIONSHIPS} SET id = CAST(id AS BLOB)", "text"),
    ],
)
def test_an_unknown_schema_is_refused(meshpack, damaged, change, cause):
    damaged.sql(change)
    before = dump(damaged.db)
    assert cause in meshpack("repair", "--db", damaged.db, status=1).stderr
    assert dump(damaged.db) == before and not list(damaged.db.parent.glob("*.backup"))


def test_columns_that_do_not_matter_may_come_and_go(meshpack, damaged):
    damaged.sql(f"ALTER TABLE {RELATIONSHIPS} ADD COLUMN rules text")
    damaged.sql("ALTER TABLE model_dbs ADD COLUMN licence text DEFAULT 'MIT'")
    damaged.sql(f"ALTER TABLE {RELATIONSHIPS} DROP COLUMN model")
    assert meshpack.json("repair", "--db", damaged.db, status=1)["summary"]["orphaned"] == 3
    assert damaged.counts() == CLEAN | {"orphans": 3}


def test_files_that_are_no_database(meshpack, work):
    files = {"text.sql": b"not a database " * 20, "empty.sql": b""}
    models.write_files(work, files)
    for name in files:
        assert "Meshery database" in meshpack("repair", "--db", name, status=1).stderr
    for flags in [], ["--db", "absent.sql"], ["--db", "."]:
        meshpack("repair", *flags, status=2)
    assert models.read_files(work) == files


def test_the_backup_is_one_private_file_with_what_the_log_held(meshpack, work, damaged):
    name = "file:a b?%41#.sql"
    for ending in "", "-wal":
        shutil.copy(f"{damaged.db}{ending}", work / f"{name}{ending}")
    owner = (1234, 5678) if os.getuid() == 0 else (os.getuid(), os.getgid())
    os.chown(work / name, *owner)
    os.chmod(work / name, 0o640)
    backup = work / meshpack.json("repair", "--db", name, umask=0)["backup"]
    for path, mode in (backup, 0o600), (work / name, 0o640):
        assert (path.stat().st_uid, path.stat().st_gid, path.stat().st_mode & 0o777) == (*owner, mode)
    assert rules(meshpack.json("verify", "--db", backup, status=1)) == ["duplicated", "orphaned"]
    assert dump(backup) == dump(damaged.db) and sorted(work.iterdir()) == [work / name, backup]


def test_a_copy_without_its_log_gets_a_warning(meshpack, work, registry):
    registry.upload_raw(raw())
    registry.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    registry.upload_raw(raw())
    shutil.copy(registry.db, work / "copy.sql")
    assert rules(meshpack.json("verify", "--db", "copy.sql"), "warning") == ["missing-wal"]
    meshpack("verify", "--db", "copy.sql", "--strict", status=1)
    meshpack("verify", "--db", "copy.sql", "--strict", "--disable", "missing-wal")
    shutil.copy(f"{registry.db}-wal", work / "copy.sql-wal")
    assert rules(meshpack.json("verify", "--db", "copy.sql", status=1)) == ["duplicated", "orphaned"]


def test_a_server_that_writes_meanwhile_loses_nothing(meshpack, registry):
    many = {f"components/K{number}.json": models.component(f"K{number}") for number in range(20)}
    done = threading.Event()

    def upload():
        count = 0
        while not done.is_set():
            for name in f"m{count}", "acme":
                assert registry.upload_raw(raw(many, name=name))["entity_count"]["total_err_count"] == 0
            count += 1
            done.wait(0.02)
        return count

    for _ in range(2):
        registry.upload_raw(raw(many))
    with ThreadPoolExecutor() as pool:
        uploads = pool.submit(upload)
        try:
            for _ in range(4):
                meshpack("repair", "--db", registry.db)
        finally:
            done.set()
    assert registry.sql("SELECT entity FROM registries WHERE type != 'model' GROUP BY entity HAVING count(*) > 1") == []
    meshpack("repair", "--db", registry.db)
    count = uploads.result() + 1
    assert registry.counts() == {"models": count, "components": 22 * count, "relationships": count, "orphans": 0}
    assert_lists_are_clean(meshpack, registry)


def test_a_model_that_is_deleted_after_the_backup_gets_no_orphan_attached(meshpack, damaged):
    with closing(sqlite3.connect(damaged.db)) as server, ThreadPoolExecutor() as pool:
        server.execute("DELETE FROM model_dbs")
        repair = pool.submit(meshpack.json, "repair", "--db", damaged.db, status=1)
        while not list(damaged.db.parent.glob("*.backup")) and not repair.done():
            time.sleep(0.01)
        server.commit()
    report = repair.result()
    assert (report["summary"]["attached"], report["summary"]["orphaned"]) == (0, 4)
    assert [str(path) for path in damaged.db.parent.glob("*.backup")] == [report["backup"]]
    assert not any(line.startswith('INSERT INTO "model_dbs"') for line in dump(report["backup"]))


@pytest.mark.skipif(SANITIZED, reason="a sanitizer does not share its process with LD_PRELOAD")
@pytest.mark.parametrize("fault, journal", [("kill", "WAL"), ("kill", "DELETE"), ("full", "WAL"), ("io", "WAL")])
def test_a_fault_at_any_write_leaves_the_old_state_or_the_new(meshpack, work, damaged, fault, journal):
    damaged.stop()
    damaged.sql(f"PRAGMA journal_mode = {journal}")
    original, old = damaged.db.read_bytes(), dump(damaged.db)
    injector = BINARY.parent / "tests" / "libfaults.so"

    def run(at):
        for path in work.iterdir():
            path.unlink()
        (work / "db").write_bytes(original)
        env = {**meshpack.env, "LD_PRELOAD": str(injector), "FAULT": fault, "FAULT_AT": str(at)}
        return subprocess.run([BINARY, "repair", "--db", "db"], cwd=work, env=env, capture_output=True, text=True)

    calls = int(re.search(r"^calls: (\d+)$", run(0).stderr, re.MULTILINE)[1])
    new, outcomes = dump(work / "db"), set()
    for at in range(1, calls + 1, 1 if fault == "kill" else 3):
        done = run(at)
        assert done.returncode in ([-signal.SIGKILL] if fault == "kill" else [0, 3]), done.stderr
        shutil.copytree(work, meshpack.home / str(at))
        meshpack("repair", "--db", meshpack.home / str(at) / "db")
        assert dump(meshpack.home / str(at) / "db") == new
        state, backups = dump(work / "db"), [dump(path) for path in work.glob("*.backup")]
        assert (state, backups) in [(old, []), (old, [old]), (new, [old])], f"call {at}"
        assert done.returncode != 0 or state == new
        assert fault == "kill" or not list(work.glob(".meshpack-*"))
        outcomes.add(state == new)
    assert outcomes == {False, True}


def test_the_real_database(meshpack, work, shared):
    (work / "orphans.db").write_bytes((shared / "registry/orphans.db").read_bytes())
    report = meshpack.json("repair", "--db", "orphans.db")
    assert changes(report) == {"attached": 1, "removed": 2, "repeatedComponents": 3, "registrations": 7}
    meshpack("verify", "--db", "orphans.db", "--strict")
    meshpack("verify", shared / "archives/keda-http-scaler.tar", "--db", "orphans.db")


def test_every_real_archive_uploaded_three_times(meshpack, work, shared, registry):
    shutil.copytree(shared / "archives", work / "archives", ignore=shutil.ignore_patterns("test.tar"))
    archives = sorted((work / "archives").iterdir())
    for archive in archives:
        registry.upload_raw(archive)
    once = registry.counts()
    own_repeats = meshpack.json("verify")["summary"]["duplicated"]
    for archive in archives * 2:
        registry.upload_raw(archive)
    meshpack("repair", "--db", registry.db)
    assert own_repeats > 0 and registry.counts() == once | {"relationships": once["relationships"] - own_repeats}
    assert len(rows(registry, "relationships")) == registry.counts()["relationships"]
    assert_lists_are_clean(meshpack, registry)
    for via in [], ["--db", registry.db]:
        report = meshpack.json("verify", "archives", *via)
        assert verdicts(report) == {} and len(report["models"]) == len(archives)
