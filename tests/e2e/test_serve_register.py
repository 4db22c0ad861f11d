"""What a raw upload does to a registry. These also run on Meshery's own library, which is right where they differ."""

import gzip
import http.client
import json

import pytest

from support.images import config_of, digest, docker_files, zstd
from support.models import NIL, component, model, model_files, relationship, tar_gz
from support.wire import API, image, register_body, rows, send, tar, untar, upload, zip_of

FILES = model_files()
WHOLE = {"models": 1, "components": 2, "relationships": 1, "orphans": 0}
NOTHING = dict.fromkeys(WHOLE, 0)
FOREIGN_ID = "5b1c7a52-93de-4f60-8a11-0c2f6d7e9b34"
NEW_RELATIONSHIP = {"relationships/new.json": relationship("Widget", "Gadget")}

REGISTERING = {
    "image": image(FILES),
    "image with several gzip members": image(FILES, members=3),
    "image with dotted and long names": image({f"./{'d' * 120}/{path}": text for path, text in FILES.items()}),
    "tar.gz": tar_gz(FILES),
    "zip": zip_of(FILES),
    "image in a zip": zip_of({"acme.tar": image(FILES)}),
    "archive beside the model file": tar_gz(
        {"model.json": model(), "rest.bin": zip_of({path: FILES[path] for path in list(FILES)[1:]})}
    ),
}
NOT_REGISTERING = {
    "OCI layout alone": image(FILES, docker_save=False),
    "wrong diff_ids": image(FILES, diff_id="sha256:" + "0" * 64),
    "zstd layer": tar(docker_files(FILES, compress=zstd)),
    "plain tar": tar(FILES),
    "image in a plain tar": tar({"acme.tar": image(FILES)}),
    "gzipped image": gzip.compress(image(FILES)),
    "cut-off tar.gz": tar_gz(FILES)[:40],
    "text": b"no archive",
    "no bytes": b"",
}


@pytest.mark.parametrize("form", REGISTERING)
def test_archive_form_registers(registry, form):
    counts = registry.upload_raw(REGISTERING[form])["entity_count"]
    assert (counts["model_count"], counts["comp_count"], counts["rel_count"], counts["total_err_count"]) == (1, 2, 1, 0)
    assert registry.counts() == WHOLE


@pytest.mark.parametrize("form", NOT_REGISTERING)
def test_archive_form_stores_nothing_and_still_gets_a_200(registry, form):
    counts = registry.upload_raw(NOT_REGISTERING[form])["entity_count"]
    assert (counts["model_count"], counts["err_model_count"], counts["total_err_count"]) == (0, 1, 2)
    assert registry.counts() == NOTHING


def test_only_the_first_layer_of_an_image_registers(registry):
    layers = {"first.tar": tar(FILES), "second.tar": tar(NEW_RELATIONSHIP)}
    config = config_of(*layers.values())
    listing = [{"Config": digest(config), "RepoTags": ["acme:latest"], "Layers": list(layers)}]
    registry.upload_raw(tar({**layers, digest(config): config, "manifest.json": listing}))
    assert registry.counts() == WHOLE


SECOND_UPLOADS = {
    "same package": (lambda own: FILES, (1, 4, 1, [NIL])),
    "same with a foreign id": (lambda own: {**FILES, "model.json": model(id=FOREIGN_ID)}, (1, 4, 1, [FOREIGN_ID])),
    "same with the server's id": (lambda own: {**FILES, "model.json": model(id=own["id"])}, (1, 4, 2, [])),
    "new relationship": (lambda own: {"model.json": model(), **NEW_RELATIONSHIP}, (1, 2, 1, [NIL])),
    "new with the server's id": (lambda own: {"model.json": model(id=own["id"]), **NEW_RELATIONSHIP}, (1, 2, 2, [])),
    "edited model": (
        lambda own: {"model.json": model(id=own["id"], displayName="B", category={"name": "B"}), **NEW_RELATIONSHIP},
        (1, 2, 2, []),
    ),
    "other registrant": (
        lambda own: {"model.json": model(id=own["id"], registrant="artifacthub"), **NEW_RELATIONSHIP},
        (2, 2, 2, []),
    ),
    "other schemaVersion": (
        lambda own: {"model.json": model(schemaVersion="models.meshery.io/v1beta2"), **NEW_RELATIONSHIP},
        (2, 2, 2, []),
    ),
    "other version": (lambda own: {"model.json": {**model(), "version": "v2"}, **NEW_RELATIONSHIP}, (2, 2, 2, [])),
    "registrant with zero values spelt out": (
        lambda own: {
            "model.json": {
                **model(),
                "registrant": {"kind": "github", "id": NIL, "name": "", "status": "discovered", "metadata": {}},
            },
            **NEW_RELATIONSHIP,
        },
        (1, 2, 1, [NIL]),
    ),
    "model as listed": (lambda own: {"model.json": own, **NEW_RELATIONSHIP}, (2, 2, 2, [])),
    "new component": (lambda own: {"model.json": model(), "Cog.json": component("Cog")}, (1, 3, 1, [])),
}


@pytest.mark.parametrize("case", SECOND_UPLOADS)
def test_second_upload_reports_success_whatever_it_does(registry, case):
    make_files, expected = SECOND_UPLOADS[case]
    upload(registry, FILES)
    assert upload(registry, make_files(rows(registry, "models")[0]))["total_err_count"] == 0
    counts = registry.counts()
    orphans = registry.sql(
        "SELECT model_id FROM relationship_definition_dbs WHERE model_id NOT IN (SELECT id FROM model_dbs)"
    )
    assert (counts["models"], counts["components"], counts["relationships"], [id for id, in orphans]) == expected
    assert {(row["displayName"], row["category"]["name"]) for row in rows(registry, "models")} == {("Acme", "Tools")}


def test_an_orphan_shows_only_in_the_counts(registry):
    first, second = registry.upload_raw(tar_gz(FILES)), registry.upload_raw(tar_gz(FILES))
    assert first["entity_count"] == second["entity_count"]
    listed = rows(registry, "models")
    assert [(row["id"], row["relationships_count"], row["duplicates"]) for row in listed] == [
        (listed[0]["id"], 1, 1)
    ] * 2
    assert [row["model"]["id"] for row in rows(registry, "relationships")] == [NIL]
    assert rows(registry, "registrants")[0]["summary"] == dict(models=2, components=4, relationships=2, policies=0)
    summary = registry.request("/api/system/database?search=relationship_definition_dbs&pagesize=all")
    assert summary["tables"] == [{"name": "relationship_definition_dbs", "type": "table", "count": 2}]


def test_delete_then_upload_gives_a_clean_model_and_leaves_the_orphans(registry):
    upload(registry, FILES), upload(registry, FILES), upload(registry, model_files("other"))
    path = f"{API}/models/{rows(registry, 'models/acme', 'models')[0]['id']}"
    assert send(registry, path, method="DELETE").status == 204
    assert registry.counts() == {**WHOLE, "orphans": 1}
    assert rows(registry, "registrants")[0]["summary"] == dict(models=1, components=2, relationships=2, policies=0)
    refused = [path, f"{API}/models/{NIL}", f"{API}/models/acme"]
    assert [send(registry, each, method="DELETE").status for each in refused] == [404, 404, 400]
    upload(registry, FILES)
    assert registry.counts() == {"models": 2, "components": 4, "relationships": 2, "orphans": 1}


def test_reply_names_what_registered_and_what_failed(registry):
    rejected = relationship(schemaVersion="relationships.meshery.io/v1beta3")
    reply = send(
        registry, f"{API}/register", register_body(tar_gz({**FILES, "bad.json": rejected, "LICENSE": "x", "a.md": "x"}))
    )
    assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert reply.json["entity_count"] == dict(
        comp_count=2,
        rel_count=1,
        model_count=1,
        err_comp_count=0,
        err_rel_count=1,
        err_model_count=0,
        total_err_count=3,
    )
    assert reply.json["model_name"] == ["acme", "LICENSE", "a.md", "bad.json"]
    summary = reply.json["entity_type_summary"]
    assert summary["successful_models"] == [{"DisplayName": "Acme", "Model": "acme", "Version": "v1.0.0"}]
    assert [entry["Metadata"] for entry in summary["successful_components"]] == ["Gadget", "Widget"]
    assert [entry["Subtype"] for entry in summary["successful_relationships"]] == ["reference"]
    assert summary["unsuccessful_component_names"][-1] == {
        "entityType": ["relationship"],
        "error": {},
        "name": ["bad.json"],
    }


@pytest.mark.parametrize(
    "files, code",
    [
        ({"model.json": model()}, "meshkit-11303"),
        ({**FILES, "model.json": model(status="ignored")}, "meshkit-11303"),
        ({**FILES, "model.json": model(registrant="")}, "meshkit-11271"),
        ({**FILES, "model.json": model("")}, "meshkit-11269"),
        ({**FILES, "model.json": None}, None),
    ],
)
def test_package_is_refused_whole(registry, files, code):
    (failure,) = registry.upload_raw(tar_gz(files))["entity_type_summary"]["unsuccessful_component_names"]
    assert failure["error"].get("Code") == code
    assert registry.counts() == NOTHING


def test_last_model_walked_owns_everything(registry):
    upload(registry, {**FILES, "z.json": model("last"), "z/model.json": model("earlier")})
    assert {row["model"]["name"] for row in rows(registry, "components")} == {"last"}


def test_empty_schema_is_counted_and_lost_while_an_ignored_component_is_skipped(registry):
    empty = {**component("Empty"), "component": {"kind": "Empty", "version": "v1", "schema": ""}}
    extra = {"e.json": empty, "i.json": component("Off", status="ignored")}
    assert upload(registry, {**FILES, **extra})["comp_count"] == 3
    assert registry.counts() == WHOLE
    assert rows(registry, "registrants")[0]["summary"]["components"] == 3


def test_component_without_status_kills_the_request_half_way(registry):
    with pytest.raises(http.client.RemoteDisconnected):
        send(
            registry,
            f"{API}/register",
            register_body(tar_gz({**FILES, "components/H.json": component("H", status=None)})),
        )
    assert registry.counts() == {**NOTHING, "models": 1, "components": 1}
    assert len(rows(registry, "models")) == 1


def test_request_is_decoded_as_meshery_does(registry):
    archive, path = tar_gz(FILES), f"{API}/register"
    body = register_body(archive)
    camel_case = {**body, "importBody": {"modelFile": body["importBody"]["model_file"]}}
    bad = [b"{", b"[]", camel_case, register_body(b"", model_file="***"), register_body(b"", model_file=[256])]
    assert [send(registry, path, each).status for each in bad] == [400] * len(bad)
    assert send(registry, path, register_body(archive, file_name="a/b.tar")).status == 500
    for ignored in ({**body, "register": False}, {**body, "uploadType": "other"}):
        assert send(registry, path, ignored).json["model_name"] == ["."]
    assert registry.counts() == NOTHING
    send(registry, "/api/registry/register", register_body(b"", model_file=list(archive)))
    assert registry.counts() == WHOLE


def test_stored_definitions_gain_zero_values_and_lose_unknown_keys(registry):
    bare = {**component("Bare", unknown=1), "component": {"kind": "Bare", "schema": "{}"}, "metadata": None}
    sparse = relationship(selectors=[{"allow": {"to": [{"model": {"name": "acme"}, "match": None}]}, "deny": None}])
    upload(registry, {"model.json": model(category=None), "c.json": bare, "r.json": sparse})
    (stored,) = rows(registry, "components")
    assert "unknown" not in stored and stored["model"]["category"]["name"] == "Uncategorized"
    assert stored["component"] == {"kind": "Bare", "version": "", "schema": "{}"}
    assert stored["metadata"]["hasInvalidSchema"] is True and stored["metadata"]["isAnnotation"] is False
    reference = dict(displayName="", id=NIL, model={"version": ""}, name="acme", registrant={"kind": ""}, version="")
    item = dict(id=None, kind=None, match_strategy_matrix=None, patch=None, model=reference)
    assert rows(registry, "relationships")[0]["selectors"] == [{"allow": {"from": None, "to": [item]}}]


ICONS = {
    "model.json": model(metadata={"svgColor": "<svg>model</svg>"}),
    "a.json": component("Big Cog", styles={"svgWhite": "<svg>white</svg>", "svgComplete": "<svg>all</svg>"}),
    "b.json": component("Big Cog", api_version="acme.example.com/v2"),
    "r.json": relationship(),
    "s.json": relationship(),
}


def test_times_of_the_files_are_kept_and_a_zero_one_becomes_the_present(registry):
    zoned, utc, zero = "2020-01-02T03:04:05.5+02:00", "2021-01-02T03:04:05Z", "0001-01-01T00:00:00Z"
    owner = model(created_at=utc, updated_at=zero) | {"registrant": {"kind": "github", "deleted_at": zero}}
    upload(registry, {"model.json": owner, "c.json": component("Cog", createdAt=zoned)})
    (listed,) = rows(registry, "components")
    assert (listed["createdAt"], listed["deletedAt"], listed["model"]["created_at"]) == (zoned, None, utc)
    assert listed["model"]["updated_at"] > utc and listed["model"]["registrant"]["deleted_at"] == zero
    assert (listed["modelReference"]["name"], listed["modelReference"]["id"]) == ("acme", NIL)
    assert registry.sql("SELECT CAST(created_at AS text) FROM model_dbs") == [("2021-01-02 03:04:05+00:00",)]

    upload(registry, model_files())
    assert registry.counts()["models"] == 2, "a zero deleted_at and an absent one are two registrants"


def test_icons_become_paths_that_are_served(registry):
    upload(registry, {**ICONS, "c.json": component("In/Out", styles={"svgColor": "<svg/>"})})
    first, _, slashed = rows(registry, "components")
    folder = "ui/public/static/img/meshmodels/acme"
    assert first["model"]["metadata"] == {"svgColor": f"{folder}/color/acme-color.svg", "svgWhite": ""}
    assert first["styles"]["svgWhite"] == f"{folder}/white/big cog-white.svg"
    assert first["styles"]["svgColor"] == slashed["styles"]["svgColor"] == ""
    reply = send(registry, f"/{folder}/white/big%20cog-white.svg")
    assert (reply.body, reply.headers["Content-Type"]) == (b"<svg>white</svg>", "image/svg+xml")
    assert send(registry, f"/{folder}/white/none.svg").status == 404


def test_export_inlines_icons_and_collapses_components_that_share_a_kind(registry):
    upload(registry, ICONS)
    reply = send(registry, f"{API}/export?name=cm&file_type=tar")
    assert reply.headers["Content-Disposition"] == 'attachment; filename="acme.tar.gz"'
    files = {path.split("v1.0.0/v1.0.0/")[1]: json.loads(text) for path, text in untar(reply.body).items()}
    assert [path.split("/")[0] for path in sorted(files)] == ["components", "model.json", *["relationships"] * 2]
    assert files["model.json"]["metadata"]["svgColor"] == "<svg>model</svg>"
    assert files["components/Big Cog.json"]["styles"]["svgComplete"] == "<svg>all</svg>"
    only_model = send(registry, f"{API}/export?fileType=tar&outputFormat=yaml&components=false&relationships=false")
    assert [path.split("/")[-1] for path in untar(only_model.body)] == ["model.yaml"]
    assert send(registry, f"{API}/export?name=acme&version=v9").status == 404


def test_uploading_an_export_to_its_own_server_makes_a_second_model(registry):
    upload(registry, FILES)
    reply = send(registry, f"{API}/export?id={rows(registry, 'models')[0]['id']}")
    assert reply.headers["Content-Type"] == "application/x-tar"
    registry.upload_raw(reply.body)
    assert registry.counts() == {"models": 2, "components": 4, "relationships": 2, "orphans": 0}


def test_export_of_a_model_without_metadata_kills_the_request(registry):
    upload(registry, {**FILES, "model.json": model(metadata=None)})
    with pytest.raises(http.client.RemoteDisconnected):
        send(registry, f"{API}/export?name=acme")
