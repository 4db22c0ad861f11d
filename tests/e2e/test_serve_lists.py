"""The list routes. These also run on Meshery's own library, which is right where they differ."""

import json
import os
import re
from urllib.parse import quote

import pytest

from support.models import NIL, component, model, model_files, relationship
from support.wire import API, rows, send, upload


@pytest.fixture
def filled(registry):
    note = component("Note", displayName="Sticky Note", metadata={"isAnnotation": True})
    upload(registry, {**model_files("acme"), "n.json": note, "h.json": component("Hidden", status="duplicate")})
    upload(registry, {**model_files("acme", "v2.0.0"), "m.json": relationship(triple="edge/binding/mount")})
    operator = model("a-acme-operator", registrant="artifacthub", displayName="Zed", metadata={"isAnnotation": True})
    upload(registry, {"model.json": operator, "w.json": component("Widget", api_version="zed.example.com/v2")})
    upload(registry, {"model.json": model("off", status="duplicate"), "r.json": relationship()})
    return registry


def column(registry, path, key, dotted):
    values = rows(registry, path, key)
    for name in dotted.split("."):
        values = [value[name] for value in values]
    return values


def test_empty_lists_are_null_but_for_relationships(registry):
    envelope = {"page": 0, "pageSize": 25, "page_size": 25, "totalCount": 0, "total_count": 0}
    for prefix in (API, "/api/registry"):
        for key, empty in {"models": None, "components": None, "registrants": None, "relationships": []}.items():
            assert registry.request(f"{prefix}/{key}") == {**envelope, key: empty}


def test_pages_count_from_zero_and_junk_means_the_default(registry):
    upload(registry, {"model.json": model(), **{f"{n}.json": component(f"K{n:02}") for n in range(30)}})
    for query, (page, size, first, count) in {
        "": (0, 25, "K00", 25),
        "page=1": (1, 25, "K25", 5),
        "page=-3&pagesize=junk": (0, 25, "K00", 25),
        "page=2&pagesize=4": (2, 4, "K08", 4),
        "pagesize=4&pageSize=7": (0, 7, "K00", 7),
        "page=5&pagesize=all": (5, 30, "K00", 30),
        "order=display_name&sort=desc&pagesize=1": (0, 1, "K29", 1),
    }.items():
        reply = registry.request(f"{API}/components?{query}")
        listed = reply["components"]
        assert (reply["page"], reply["pageSize"], listed[0]["displayName"], len(listed)) == (page, size, first, count)
        assert reply["totalCount"] == 30
    assert registry.request(f"{API}/components?page=9")["components"] is None
    assert registry.request(f"{API}/components?order=no_such_column")["totalCount"] == 0


def test_model_filters(filled):
    for path, names in {
        "models": ["acme", "acme", "off", "a-acme-operator"],
        "models/acme": ["acme", "acme"],
        "models/acme?version=v2.0.0": ["acme"],
        "models/acme?search=true": ["acme", "acme", "a-acme-operator"],
        "models/ACME": [],
        "models?search=zE": ["a-acme-operator"],
        "models?registrant=artifacthub": ["a-acme-operator"],
        "models?status=duplicate": ["off"],
        "models?annotations=true": ["a-acme-operator"],
        f"models?id={rows(filled, 'models')[2]['id']}": ["off"],
    }.items():
        assert column(filled, path, "models", "name") == names, path


def test_model_embeds_hidden_rows_unless_trimmed(filled):
    query = "version=v1.0.0&components=true&relationships=true"
    (whole,) = rows(filled, f"models/acme?{query}", "models")
    assert sorted(row["displayName"] for row in whole["components"]) == ["Gadget", "Hidden", "Sticky Note", "Widget"]
    assert whole["components"][0]["model"] is None and len(whole["relationships"]) == 1
    (trimmed,) = rows(filled, f"models?id={whole['id']}&trim=true&{query}")
    assert (trimmed["name"], trimmed["components_count"], trimmed["components"]) == ("acme", 4, None)
    assert (trimmed["model"], trimmed["connection_id"], trimmed["registrant"]["kind"]) == ({"version": ""}, NIL, "")


def test_component_filters(filled):
    for path, kinds in {
        "components": ["Gadget", "Gadget", "Note", "Widget", "Widget", "Widget"],
        "components?search=sticky": ["Note"],
        "components?annotations=true": ["Note"],
        "components?apiVersion=zed.example.com/v2": ["Widget"],
        "components/Widget?model=acme": ["Widget", "Widget"],
        "components/dge?search=true&version=v2.0.0": ["Gadget", "Widget"],
        "components/Hidden": [],
        "models/acme/components?version=v1.0.0&annotations=false": ["Gadget", "Widget"],
        "models/all/components/Widget": ["Widget"] * 3,
        "models/nobody/components": [],
    }.items():
        assert column(filled, path, "components", "component.kind") == kinds, path
    assert column(filled, "components/Note?trim=true", "components", "component.schema") == [""]
    assert sorted(column(filled, "components/Widget", "components", "duplicates")) == [0, 1, 1]


def test_relationship_filters(filled):
    for path, sub_types in {
        "relationships?search=ignored": ["mount", "reference", "reference"],
        "relationships?type=binding": ["mount"],
        "relationships?kind=edge&subType=reference&version=v2.0.0": ["reference"],
        "relationships?subType=mou": [],
        "models/acme/relationships/edg?search=true&version=v1.0.0": ["reference"],
        "models/acme/relationships/hierarchical": [],
        "models/off/relationships": [],
    }.items():
        assert sorted(column(filled, path, "relationships", "subType")) == sub_types, path


def test_no_reply_shows_a_model_id(filled):
    for path in ("components", "relationships", "models?components=true&relationships=true"):
        assert not re.search(r'"(model_id|modelId|category_id)"', json.dumps(rows(filled, path)))


def test_registrants_without_models_are_dropped_after_paging(filled):
    assert column(filled, "registrants", None, "kind") == ["artifacthub", "github"]
    assert column(filled, "registrants?search=git", None, "summary.models") == [3]
    filled.request(f"{API}/models/{rows(filled, 'models?registrant=artifacthub')[0]['id']}", method="DELETE")
    assert column(filled, "registrants", None, "kind") == ["github"]
    assert filled.request(f"{API}/registrants?pagesize=1")["registrants"] is None


def test_status_route_hides_a_models_relationships(filled):
    change = {"id": rows(filled, "models?version=v2.0.0")[0]["id"], "status": "ignored"}
    assert send(filled, f"{API}/components/status", change).status == 204
    assert len(rows(filled, "relationships")) == 3
    assert send(filled, f"{API}/models/status", change).status == 204
    assert len(rows(filled, "relationships")) == 1


def test_writing_needs_a_provider_and_reading_does_not(registry):
    for method, path in (
        ("POST", f"{API}/register"),
        ("DELETE", f"{API}/models/{NIL}"),
        ("GET", "/api/system/database"),
    ):
        for headers in ({}, {"Cookie": "meshery-provider=Nobody"}):
            reply = send(registry, path, b"{}" if method == "POST" else None, method, headers)
            assert (reply.status, reply.headers["Location"]) == (302, "/provider")
    assert send(registry, "/api/system/database", headers={"meshery-provider": "Local"}).status == 200
    assert send(registry, "/api/system/database?provider=none", headers={}).status == 200
    for path in (f"{API}/models", "/api/system/version", "/healthz/ready"):
        assert send(registry, path, headers={}).status == 200


def test_unknown_get_is_a_page_and_unknown_post_a_405(registry):
    assert send(registry, f"{API}/nothing").headers["Content-Type"].startswith("text/html")
    assert send(registry, f"{API}/nothing", {}).status == 405


def test_sql_and_url_metacharacters_in_names_stay_text(registry):
    name = 'it\'s "a"; DROP TABLE model_dbs; -- ?x=1&y#z %41+é'
    upload(registry, model_files("acme"))
    upload(registry, {"model.json": model(name), "c.json": component(name)})
    assert column(registry, f"models/{quote(name, safe='')}", "models", "name") == [name]
    assert column(registry, f"components/{quote(name, safe='')}", "components", "model.name") == [name]
    assert rows(registry, "models?version=" + quote("' OR '1'='1")) == []
    assert registry.counts()["models"] == 2


def comparable(value, key=None):
    """Without what each server makes up itself: its ids, and its times."""
    if isinstance(value, dict):
        return {name: comparable(member, name) for name, member in value.items()}
    if isinstance(value, list):
        return [comparable(item) for item in value]
    made_up = key in ("id", "connection_id") and value != NIL or re.search("(ed_at|edAt)$", key or "")
    return key if made_up and value else value


@pytest.mark.skipif("MESHPACK_TEST_REGISTRY" not in os.environ, reason="needs Meshery's library: run `make interop`")
def test_embedded_registry_answers_as_mesherys_library_does_for_real_archives(shared, registry, start_embedded):
    embedded = start_embedded()
    archives = sorted((shared / "archives").glob("*.tar"))
    for archive in [*archives, shared / "archives" / "keda-http-scaler.tar"]:
        ours, theirs = embedded.upload_raw(archive), registry.upload_raw(archive)
        assert ours["entity_count"] == theirs["entity_count"], archive.name
        for key in ("successful_models", "successful_components", "successful_relationships"):
            assert comparable(ours["entity_type_summary"][key]) == comparable(theirs["entity_type_summary"][key])
    assert embedded.counts() == registry.counts()
    for path in (
        "models?components=true&relationships=true",
        "models?trim=true",
        "components",
        "relationships",
        "registrants",
    ):
        ours, theirs = (
            sorted(comparable(rows(server, path)), key=lambda row: json.dumps(row, sort_keys=True))
            for server in (embedded, registry)
        )
        assert len(ours) == len(theirs) > 0
        for our_row, their_row in zip(ours, theirs):
            assert our_row == their_row, path
