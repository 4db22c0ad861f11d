"""What `serve --emulate` changes, on models of our own."""

import json

import pytest
from support import models
from support.importing import CLEAN, RELATIONSHIP, model_ids, raw
from support.wire import API, rows, send, upload

PROFILES = ["v0.7", "v0.8", "v1", "next"]


@pytest.fixture
def old(start_embedded):
    return start_embedded("--emulate", "v0.7")


@pytest.mark.parametrize("profile, attached, orphans", [("v0.7", 2, 0), ("v0.8", 1, 1), ("v1", 1, 1), ("next", 1, 0)])
def test_a_repeated_upload_attaches_orphans_or_merges(start_embedded, profile, attached, orphans):
    server = start_embedded("--emulate", profile)
    assert [upload(server, models.model_files())["rel_count"] for _ in range(2)] == [1, 1]
    assert server.counts() == {"models": 1, "components": 4, "relationships": attached, "orphans": orphans}
    assert rows(server, "registrants")[0]["summary"]["relationships"] == 2


def test_the_next_server_merges_by_content_without_status_and_metadata(start_embedded):
    server = start_embedded("--emulate", "next")
    alike = {"r1.json": models.relationship(status="ignored", metadata={"description": "the same"})}
    assert upload(server, models.model_files() | alike | {"r2.json": models.relationship("Widget")})["rel_count"] == 3
    assert server.counts()["relationships"] == 2
    upload(server, models.model_files(version="v2.0.0"))
    assert server.counts()["relationships"] == 3


@pytest.mark.parametrize("profile, errors", [("v1", 3), ("next", 0)])
def test_the_next_server_keeps_v1beta3_and_skips_documents(start_embedded, profile, errors):
    server = start_embedded("--emulate", profile)
    newest = {
        "c.json": models.component("Cog", schemaVersion="components.meshery.io/v1beta3"),
        "r.json": models.relationship(schemaVersion="relationships.meshery.io/v1beta3"),
    }
    assert upload(server, models.model_files() | newest | {"README.md": "# Acme"})["total_err_count"] == errors
    versions = [row["schemaVersion"] for kind in ("components", "relationships") for row in rows(server, kind)]
    assert sum(version.endswith("/v1beta3") for version in versions) == (0 if errors else 2)


def test_a_restart_rewrites_the_catalogs_registrants_and_keeps_the_ids(start_registry):
    def model(kind):
        return {"model.json": models.model(kind) | {"registrant": {"kind": kind, "name": "Old", "type": "registry"}}}

    first = start_registry()
    for kind in ("github", "artifacthub", "meshery"):
        first.upload_raw(raw(model(kind)))
    ids = model_ids(first)
    first.stop()
    second = start_registry(db=first.db)
    second.upload_raw(raw(model("github")))
    listed = {
        row["name"]: [row["registrant"][key] for key in ("name", "type", "subType")] for row in rows(second, "models")
    }
    assert listed == {
        "github": ["GitHub", "source", "git"],
        "artifacthub": ["Artifact Hub", "source", "registry"],
        "meshery": ["Old", "registry", ""],
    }
    assert model_ids(second) == ids


@pytest.mark.parametrize("profile", ["v0.7", "v0.8"])
def test_an_old_server_leaves_registrants_alone(start_embedded, profile):
    first = start_embedded("--emulate", profile)
    first.upload_raw(raw())
    first.stop()
    assert rows(start_embedded("--emulate", profile, db=first.db), "registrants")[0]["name"] == ""


@pytest.mark.parametrize("profile", PROFILES)
def test_signing_in_as_mesheryctl_does_gives_a_token_file_that_works(meshpack, work, start_embedded, profile):
    server = start_embedded("--emulate", profile)
    (provider,) = send(server, "/api/providers", headers={}).json.values()
    assert send(server, "/api/token", headers={}).status == 302
    token = send(server, "/api/token", headers={"Cookie": f"token=; meshery-provider={provider['provider_name']}"})
    (work / "auth.json").write_bytes(token.body)
    meshpack("import", models.write_model(work), "--token", "auth.json")
    assert server.counts() == CLEAN


def test_the_token_goes_only_to_one_who_has_it(meshpack, start_embedded):
    meshpack.env["MESHPACK_TOKEN"] = "0123456789abcdef"
    server = start_embedded()
    assert send(server, "/api/providers", headers={}).status == 200
    assert send(server, "/api/token").status == 401
    reply = send(server, "/api/token", headers={"Authorization": "Bearer 0123456789abcdef"})
    assert reply.json["token"] == "0123456789abcdef"


def test_the_oldest_server_drops_the_keys_that_it_does_not_know(old):
    styles = {"x": 1, "y": 2, "background-image-containment": "over", "data": {"label": ""}, "shape": "star"}
    source = models.selector("Gadget", match_strategy_matrix=[["equal"]])
    files = {
        "model.json": models.model(metadata={"svgWhite": "<svg/>"}),
        "components/Gadget.json": models.component("Gadget", styles=styles),
        RELATIONSHIP: models.relationship(source, metadata={"isAnnotation": True}),
    }
    upload(old, files)
    (model,) = rows(old, "models?components=true&relationships=true")
    kept = {key: value for key, value in model["components"][0]["styles"].items() if value}
    assert kept == {"shape": "star"} and model["metadata"]["svgWhite"] == ""
    assert model["relationships"][0]["metadata"] == {"styles": None}
    assert "match_strategy_matrix" not in json.dumps(model)


def test_the_oldest_server_hides_models_and_searches_display_names(old):
    old.upload_raw(raw({"model.json": models.model(status="duplicate")}))
    old.upload_raw(raw({"model.json": models.model("base", displayName="Mesh")}))
    for path, expected in {
        "models": ["base"],
        "models/acme": [],
        "models?status=duplicate": ["acme"],
        "models?search=base": [],
        "models?search=mesh": ["base"],
        "models/base": ["base"],
    }.items():
        assert [row["name"] for row in rows(old, path, "models")] == expected, path


def test_the_oldest_server_splits_keys_and_evaluates_every_model(old):
    spec = {"TLSConfig": {}, "databaseName": {"additionalProperties": False}}
    sink = models.selector("Widget", sink="configuration.spec.databaseName")
    old.upload_raw(
        raw({"components/Widget.json": models.component("Widget", spec), RELATIONSHIP: models.relationship(sink=sink)})
    )
    schema = json.loads(rows(old, "components/Widget", "components")[0]["component"]["schema"])
    assert schema["properties"]["spec"]["properties"] == {"TLS Config": {}, "database Name": spec["databaseName"]}

    def node(number, kind, configuration):
        id_, model = f"{number}" * 8 + models.NIL[8:], {"name": "unregistered"}
        return {
            "id": id_,
            "displayName": "db",
            "component": {"kind": kind},
            "model": model,
            "configuration": configuration,
        }

    components = [node(1, "Gadget", {}), node(2, "Widget", {"spec": {"database Name": "db"}})]
    design = old.request(f"{API}/relationships/evaluate", {"design": {"components": components}})["design"]
    assert [instance["model"]["name"] for instance in design["relationships"]] == ["acme"]
    assert design["components"][1]["configuration"] == {"spec": {"database Name": "db"}}


@pytest.mark.parametrize("query", ["name=nope", "name=acme&components=false", "name=acme&relationships=false"])
def test_the_oldest_servers_export_crashes(old, query):
    old.upload_raw(raw())
    assert send(old, f"{API}/export?name=acme").status == 200
    with pytest.raises(ConnectionError):
        send(old, f"{API}/export?{query}")


def test_the_oldest_server_is_silent_about_an_upload_that_stores_nothing(old):
    assert not any(upload(old, {"model.json": models.model()}).values())
