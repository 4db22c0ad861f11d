"""verify: differences, orphans over HTTP and in a database, audits, waiting and reports."""

import json
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest

from support import models
from support.cli import findings, rules
from support.importing import CHANGED, ONE_MORE, RELATIONSHIP, model_ids, package, raw, verdicts
from support.relay import LIST

pytest_plugins = ["support.importing"]

FOREIGN_ID = "11111111-2222-3333-4444-555555555555"
NO_COMPONENTS = {"components/Gadget.json": None, "components/Widget.json": None}


def orphan_one(registry, **options):
    """Registers the clean model and orphans a copy of its relationship, with no duplicate."""
    registry.upload_raw(raw(**options))
    registry.upload_raw(raw(NO_COMPONENTS, **options))


@pytest.fixture(params=["server", "database"])
def via(request, registry):
    return ["--db", registry.db] if request.param == "database" else []


@pytest.mark.parametrize(
    "registered, files, status, counts",
    [
        ({}, {}, 0, {}),
        ({}, ONE_MORE, 1, {"missing": 1}),
        ({}, CHANGED, 1, {"changed": 1}),
        (ONE_MORE, {}, 0, {"extra": 1}),
        ({"components/Again.json": models.component("Widget")}, {}, 1, {"duplicated": 1}),
        ({"components/Again.json": models.component("Widget", description="old")}, {}, 1, {"duplicated": 1}),
        ({"components/V2.json": models.component("Widget", api_version="v2")}, {}, 0, {"extra": 1}),
        ({}, {"relationships/again.json": models.relationship()}, 0, {}),
        ({"relationships/again.json": models.relationship()}, {}, 1, {"duplicated": 1}),
    ],
)
def test_each_difference_has_its_count_and_finding(meshpack, work, registry, via, registered, files, status, counts):
    registry.upload_raw(raw(registered))
    report = meshpack.json("verify", package(work, files), *via, "--disable", "duplicate-definition", status=status)
    assert verdicts(report) == counts and rules(report) == sorted(counts)


def test_a_model_that_is_not_registered_is_missing_with_all_it_has(meshpack, work, via):
    assert verdicts(meshpack.json("verify", package(work), *via, status=1)) == {"missing": 4}


def test_an_id_that_is_not_the_models_is_named(meshpack, work, registry, via):
    registry.upload_raw(raw())
    (missing,) = findings(meshpack.json("verify", package(work), "--id", FOREIGN_ID, *via, status=1))
    assert missing["message"] == f"model acme v1.0.0 with the id {FOREIGN_ID} is not registered"


def test_equal_relationships_are_paired_first_and_then_the_closest(meshpack, work, registry):
    def variants(*descriptions):
        paths = ["configuration.spec.size", "configuration.spec.target", "configuration.metadata.name"]
        return {RELATIONSHIP: None} | {
            f"relationships/{n}.json": models.relationship(
                sink=models.selector("Widget", sink=path), metadata={"description": description}
            )
            for n, (path, description) in enumerate(zip(paths, descriptions))
        }

    backwards = {f"relationships/{9 - n}.json": each for n, each in enumerate(variants(*"abc").values())}
    registry.upload_raw(raw(backwards | {RELATIONSHIP: None}))
    report = meshpack.json("verify", package(work, variants(*"xby")), status=1)
    changes = [(each["file"][-6:], each["message"].split(" differs at ")[1]) for each in findings(report, "changed")]
    assert changes == [
        ("0.json", '/metadata/description: the package has "x", the registry "a"'),
        ("2.json", '/metadata/description: the package has "y", the registry "c"'),
    ]


def test_many_extras_share_a_line_for_people(meshpack, work, registry):
    registry.upload_raw(raw({f"components/{n}.json": models.component(f"Kind{n}") for n in range(12)}))
    assert "and 11 more definitions are registered" in meshpack("verify", package(work)).stdout
    assert len(findings(meshpack.json("verify", "acme"), "extra")) == 12
    meshpack("verify", "acme", "--strict", status=1)
    meshpack("verify", "acme", "--strict", "--partial")


def test_orphans_under_a_registrant_of_its_own_are_the_models(meshpack, work, registry, via):
    orphan_one(registry)
    registry.upload_raw(raw(name="healthy", registrant="artifacthub"))
    assert verdicts(meshpack.json("verify", package(work), *via, status=1)) == {"orphaned": 1}
    assert verdicts(meshpack.json("verify", "--model", "acme", *via, status=1)) == {"orphaned": 1}
    assert rules(meshpack.json("verify", "acme", "--max-orphans", "1", *via), "warning") == ["orphaned"]
    meshpack("verify", "acme", "--max-orphans", "1", "--strict", *via)
    healthy = package(work, name="healthy", registrant="artifacthub")
    assert verdicts(meshpack.json("verify", healthy, "--strict", *via)) == {}


def test_orphans_under_a_shared_registrant_are_unattributed_but_for_the_database(meshpack, work, registry):
    orphan_one(registry)
    registry.upload_raw(raw(name="healthy"))
    for source in (package(work), package(work, name="healthy")):
        report = meshpack.json("verify", source)
        assert verdicts(report) == {"unattributed": 1} and not report["orphansExact"]
        assert "uploaded more than once: acme v1.0.0" in findings(report, "unattributed", "warning")[0]["message"]
    assert verdicts(meshpack.json("verify", "acme", "--db", registry.db, status=1)) == {"orphaned": 1}
    assert verdicts(meshpack.json("verify", "healthy", "--db", registry.db)) == {}


def test_a_missing_relationship_beside_orphans_is_probably_one_of_them(meshpack, work, registry, via):
    registry.upload_raw(raw(name="healthy"))
    registry.upload_raw(raw({RELATIONSHIP: None}))
    assert "orphaned" not in findings(meshpack.json("verify", package(work), *via, status=1), "missing")[0]["message"]
    registry.upload_raw(raw(NO_COMPONENTS))
    (missing,) = findings(meshpack.json("verify", "acme", *via, status=1), "missing")
    assert "probably orphaned" in missing["message"] and "meshpack import" in missing["help"]


def test_a_change_between_two_reads_is_not_taken_for_orphans(meshpack, work, relay):
    def delete_the_neighbour(request):
        relay.registry.request(f"/api/meshmodels/models/{model_ids(relay.registry)[1]}", method="DELETE")
        relay.answer(request)

    for name in ("acme", "neighbour"):
        relay.registry.upload_raw(raw(name=name))
    relay.on("registrant=", delete_the_neighbour, times=1)
    assert verdicts(meshpack.json("verify", package(work))) == {}


def test_orphans_that_cannot_be_counted_are_not_passed_off_as_none(meshpack, work, relay):
    orphan_one(relay.registry)
    relay.rewrite("/registrants", lambda reply: reply["registrants"][0].pop("summary"))
    assert "could not be counted" in meshpack("verify", package(work), "--strict", status=1).stdout


def test_the_audit_counts_every_orphan_and_duplicate(meshpack, registry, via):
    assert verdicts(meshpack.json("verify", *via)) == {}
    orphan_one(registry, name="deleted", registrant="gone")
    registry.request(f"/api/meshmodels/models/{model_ids(registry)[0]}", method="DELETE")
    orphan_one(registry, name="alone", registrant="own")
    for name, registrant in [("twice", "github")] * 2 + [("twin", "github"), ("twin", "other")]:
        registry.upload_raw(raw(name=name, registrant=registrant))
    report = meshpack.json("verify", *via, status=1)
    assert verdicts(report) == {"duplicated": 3, "orphaned": 3} and report["orphansExact"]
    assert [model["name"] for model in report["models"]] == ["alone", "twice", "twin", "twin"]
    assert ("from the database" if via else "exact, and their owners are inferred") in meshpack(
        "verify", *via, status=1
    ).stdout


def test_an_audit_says_when_the_server_will_not_count_its_table(meshpack, relay):
    orphan_one(relay.registry)
    relay.on("/api/system/database", lambda request: request.reply(302, headers={"Location": "/provider"}))
    report = meshpack.json("verify", status=1)
    assert verdicts(report) == {"orphaned": 1} and not report["orphansExact"]
    assert "there may be more" in meshpack("verify", "--max-orphans", "1").stdout


def test_model_takes_an_exact_name_and_all_its_versions(meshpack, registry, via):
    for name, version in [("a-acme-operator", "v1"), ("acme", "v1"), ("acme", "v2"), ("acme", "v2")]:
        registry.upload_raw(raw({RELATIONSHIP: None}, name=name, version=version))
    report = meshpack.json("verify", "--model", "acme", *via, status=1)
    assert [model["registered"]["components"] for model in report["models"]] == [2, 4]
    assert verdicts(report) == {"duplicated": 2}
    meshpack("verify", "--model", "acme", "--version", "v1", *via)
    meshpack("verify", "--id", model_ids(registry)[1], *via)
    assert verdicts(meshpack.json("verify", "--model", "acm", *via, status=1)) == {"missing": 1}


def test_repeats_in_a_model_that_was_uploaded_once_only_warn(meshpack, registry, via):
    registry.upload_raw(raw({"relationships/again.json": models.relationship()}))
    assert rules(meshpack.json("verify", "--model", "acme", *via), "warning") == ["duplicated"]


def test_the_database_lists_each_orphan_and_is_not_written(meshpack, registry, work):
    orphan_one(registry)
    registry.upload_raw(raw(NO_COMPONENTS | {"model.json": models.model(id=FOREIGN_ID)}))
    copy = work / "copy?#%41" / "mesherydb.sql"
    copy.parent.mkdir()
    with closing(sqlite3.connect(registry.db)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    before = models.read_files(copy.parent)
    rows = meshpack.json("verify", "--db", copy, status=1)["orphans"]
    assert [(row["modelId"], row["dangling"]) for row in rows] == [(models.NIL, False), (FOREIGN_ID, True)]
    assert {(row["model"], row["version"], row["relationship"]) for row in rows} == {
        ("acme", "v1.0.0", "edge/non-binding/reference")
    }
    assert models.read_files(copy.parent) == before


def test_an_orphan_that_names_no_model_is_unattributed(meshpack, work, registry):
    orphan_one(registry)
    registry.sql("UPDATE relationship_definition_dbs SET model = NULL WHERE model_id = ?", models.NIL)
    assert verdicts(meshpack.json("verify", package(work), "--db", registry.db)) == {"unattributed": 1}


def test_a_file_that_is_no_meshery_database(meshpack, work):
    (work / "text").write_text("not a database, but long enough to be read as one\n" * 9)
    with closing(sqlite3.connect(work / "other")) as other:
        other.execute("CREATE TABLE t (x)")
    for name in ("text", "other"):
        assert "as a Meshery database" in meshpack("verify", "--db", name, status=1).stderr
    assert "no database file" in meshpack("verify", "--db", "absent", status=2).stderr
    assert not (work / "absent").exists()


@pytest.mark.parametrize("target", [["acme"], ["--model", "acme"]])
def test_wait_outlasts_a_server_that_is_starting_and_loading(meshpack, work, relay, target):
    package(work)
    relay.on(LIST, lambda request: request.reply(503), times=2)
    relay.on(LIST, relay.answer, times=2)
    relay.on(LIST, lambda request: (relay.registry.upload_raw(raw()), relay.answer(request)), times=1)
    assert "Waiting for the server" in meshpack("verify", *target, "--wait", "5m").stderr


@pytest.mark.parametrize("wait, status", [("5m", 0), ("1ms", 3)])
def test_wait_lasts_until_the_counts_are_still(meshpack, relay, wait, status):
    names = ["a", "b", "c", "d"]

    def seed_one_more(request):
        relay.registry.upload_raw(raw(name=names.pop()))
        relay.answer(request)

    relay.on(LIST, seed_one_more, times=len(names))
    done = meshpack("verify", "--wait", wait, "--settle", "20ms", status=status)
    assert done.stdout.count("no duplicates") == 4 if status == 0 else "still loading models" in done.stderr


def test_a_catalogs_ignored_models_are_not_expected(meshpack, work, registry):
    models.write_model(work / "models")
    ignored = models.write_model(work / "models", "off", files={"model.json": models.model("off", status="ignored")})
    registry.upload_raw(raw())
    assert verdicts(meshpack.json("verify", "models")) == {}
    assert "off v1.0.0: not expected" in meshpack("verify", "models").stdout
    assert "set its status" in findings(meshpack.json("verify", ignored, status=1), "missing")[0]["help"]
    registry.upload_raw(raw(name="off"))
    assert verdicts(meshpack.json("verify", "models", status=1)) == {"changed": 1}


def test_waiting_for_a_closed_port_ends(meshpack):
    assert "not ready in time" in meshpack("verify", "--wait", "300ms", status=3).stderr


def test_wait_does_not_hide_a_sign_in_or_a_missing_model(meshpack, work, relay):
    assert verdicts(meshpack.json("verify", package(work), "--wait", "300ms", status=1)) == {"missing": 4}
    relay.on(LIST, lambda request: request.reply(401))
    meshpack("verify", "--wait", "1h", status=4)


def test_junit_has_a_case_for_each_definition(meshpack, work, registry):
    registry.upload_raw(raw())
    source = package(work, CHANGED | ONE_MORE)
    text = meshpack("verify", source, "--format", "junit", "--report", "junit=also.xml", status=1).stdout
    cases = {
        case.get("name"): [failure.get("type") for failure in case] for case in ElementTree.XML(text).iter("testcase")
    }
    assert cases == {
        "model acme v1.0.0": [],
        "component Gadget (acme.example.com/v1)": ["changed"],
        "component Widget (acme.example.com/v1)": [],
        "relationship edge/non-binding/reference (Gadget to Widget)": [],
        "relationship edge/non-binding/reference (Widget to Gadget)": ["missing"],
        "orphans": [],
    }
    meshpack("verify", source, "--report", "junit=beside-text.xml", status=1)
    assert (work / "beside-text.xml").read_text() == text
    assert len(list(ElementTree.XML(meshpack("verify", "--format", "junit").stdout).iter("testcase"))) == 5


def test_junit_tells_the_documents_of_one_file_apart(meshpack, work, registry):
    registry.upload_raw(raw())
    documents = [models.component("Widget"), *CHANGED.values(), models.relationship(), *ONE_MORE.values()]
    files = dict.fromkeys(["components/Widget.json", "components/Gadget.json", RELATIONSHIP])
    files["all.yaml"] = "\n---\n".join(json.dumps(document, indent=1) for document in documents)
    report = ElementTree.XML(meshpack("verify", package(work, files), "--format", "junit", status=1).stdout)
    assert [case.get("name") for case in report.iter("testcase") if case.find("failure") is not None] == [
        "component Gadget (acme.example.com/v1)",
        "relationship edge/non-binding/reference (Widget to Gadget)",
    ]


def test_a_packages_own_repeats_stay_warnings_after_an_addition(meshpack, work, registry):
    files = ONE_MORE | {"relationships/again.json": models.relationship()}
    meshpack("import", package(work, files))
    meshpack("import", package(work, files | {"components/New.json": models.component("New")}))
    assert [finding["severity"] for finding in findings(meshpack.json("verify"), "duplicated")] == ["warning"]
    ours = {"model.json": models.model(id=registry.sql("SELECT id FROM model_dbs")[0][0])}
    registry.upload_raw(raw(files | ours | dict.fromkeys(["components/Widget.json", "components/Gadget.json"])))
    assert {finding["severity"] for finding in findings(meshpack.json("verify", status=1), "duplicated")} == {"error"}


def many(count):
    components = {f"components/{n}.json": models.component(f"Kind{n}") for n in range(count)}
    return components | {f"relationships/{n}.json": models.relationship(f"Kind{n}") for n in range(count)}


def traffic(meshpack, relay, *args):
    """(requests, bytes) of one verify."""
    relay.seen, relay.reply_bytes = [], 0
    meshpack("verify", *args)
    return len(relay.seen), relay.reply_bytes


def test_requests_do_not_grow_with_the_models_definitions(meshpack, work, relay):
    for name, files in [("small", {}), ("large", many(200))]:
        meshpack("import", package(work, files, name))
    for args, requests in [(["{}"], 4), (["--model", "{}"], 5)]:
        small, large = [traffic(meshpack, relay, *[arg.format(name) for arg in args]) for name in ("small", "large")]
        assert small[0] == large[0] == requests and large[1] > 20 * small[1]


def test_bytes_do_not_grow_with_other_models_definitions(meshpack, work, relay):
    meshpack("import", package(work))
    meshpack("import", package(work, name="acme-neighbour"))
    requests, size = traffic(meshpack, relay, "acme")
    relay.registry.request(f"/api/meshmodels/models/{model_ids(relay.registry)[1]}", method="DELETE")
    meshpack("import", package(work, many(200), "acme-neighbour"))
    # Only the digits of the counts and times may differ; one definition is some 900 bytes.
    assert traffic(meshpack, relay, "acme") == (requests, pytest.approx(size, abs=50))


@pytest.mark.parametrize(
    "args, message",
    [
        (["acme", "--model", "acme"], "not both"),
        (["--model", ""], "--model is empty"),
        (["--partial"], "needs a SOURCE"),
        (["--version", "v1"], "needs --model"),
        (["--db", "x", "--wait", "1s"], "--db reads a file"),
        (["--max-orphans", "-1"], "--max-orphans"),
        (["--wait", "long"], "--wait"),
    ],
)
def test_wrong_usage(meshpack, args, message):
    assert message in meshpack("verify", *args, status=2).stderr
