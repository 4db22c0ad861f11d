"""`component new` and `component paths`."""

import json

import pytest
import yaml
from support.models import component, model, read_files, tar_gz, model_files, write_files, write_model

SCHEMA = {
    "type": "object",
    "properties": {
        "spec": {
            "type": "object",
            "properties": {
                "sizeMiB": {"type": "integer", "description": "How much it holds.\nMore text."},
                "peers": {
                    "type": "array",
                    "items": {"type": "object", "properties": {"host.name": {"type": "string"}}},
                },
                "env": {"type": "object", "additionalProperties": {"type": "string"}},
            },
        }
    },
}


@pytest.fixture
def acme(work):
    return write_model(work)


def paths(meshpack, *words):
    return {row["path"]: row["type"] for row in meshpack.json("component", "paths", *words)["paths"]}


@pytest.mark.parametrize("dump, name", [(json.dumps, "cache.json"), (yaml.safe_dump, "cache.yaml")])
def test_a_new_component_holds_its_schema(meshpack, work, acme, dump, name):
    (work / name).write_text(dump(SCHEMA))
    report = meshpack.json("component", "new", "acme", "Cache", "--schema", name)
    assert report["file"] == "acme/v1.0.0/components/Cache.json"
    identity = json.loads((work / report["file"]).read_text())["component"]
    assert (identity["kind"], identity["version"]) == ("Cache", "acme.example.com/v1")
    assert json.loads(identity["schema"]) == SCHEMA
    assert meshpack.json("validate", "acme", "--verbose")["findings"] == []


def test_without_a_schema_any_path_below_spec_will_do_and_it_registers(meshpack, work, registry):
    write_files(work / "bare", {"model.json": model("bare")})
    meshpack("component", "new", "bare", "Cache")
    meshpack("component", "new", "bare", "App", "-o", "yaml")
    assert (
        yaml.safe_load((work / "bare/components/App.yaml").read_text())["component"]["version"] == "bare.example.com/v1"
    )
    words = "--triple edge/non-binding/reference --from Cache --to App --copy displayName=configuration.spec.a.b"
    meshpack("relationship", "new", "bare", *words.split())
    assert meshpack.json("import", "bare", "--strict")["summary"]["components"] == 2


def test_a_kind_is_added_again_only_in_another_api_version(meshpack, acme):
    for flags in ([], ["--api-version", "acme.example.com/v1"]):
        assert "components/Widget.json" in meshpack("component", "new", "acme", "Widget", *flags, status=1).stderr
    report = meshpack.json("component", "new", "acme", "Widget", "--api-version", "acme.io/v2")
    assert report["file"].endswith("/Widget-acme-io-v2.json")


def test_a_file_of_that_name_is_not_overwritten(meshpack, acme):
    write_files(acme, {"components/Cache.json": component("Other")})
    assert meshpack.json("component", "new", "acme", "Cache")["file"].endswith("/Cache-2.json")


@pytest.mark.parametrize(
    "kind, schema, status, said",
    [
        ("../Up", SCHEMA, 2, "is no kind"),
        ("", SCHEMA, 2, "is no kind"),
        ("Cache", None, 2, "schema.json"),
        ("Cache", '{"a": ', 1, "schema.json:1:"),
        ("Cache", [], 1, "top-level `properties`"),
        ("Cache", {"type": "object"}, 1, "top-level `properties`"),
        ("Cache", {"kind": "CustomResourceDefinition"}, 1, "meshpack generate"),
    ],
)
def test_bad_input_writes_nothing(meshpack, work, acme, kind, schema, status, said):
    write_files(work, {"schema.json": schema})
    before = read_files(work)
    assert said in meshpack("component", "new", "acme", kind, "--schema", "schema.json", status=status).stderr
    assert read_files(work) == before


def test_paths_come_with_their_types(meshpack, acme):
    write_files(acme, {"components/Cache.json": component("Cache", SCHEMA["properties"]["spec"]["properties"])})
    found = paths(meshpack, "acme", "Cache")
    assert found["displayName"] == "string" and found["configuration.spec.sizeMiB"] == "integer"
    assert paths(meshpack, "acme", "Cache", "PEERS") == {
        "configuration.spec.peers": "array",
        "configuration.spec.peers.0": "object",
        r"configuration.spec.peers.0.host\.name": "string",
    }
    table = meshpack("component", "paths", "acme", "Cache", "spec.", "--verbose").stdout
    assert "object, any key" in table and "How much it holds." in table and "More text" not in table
    nothing = meshpack("component", "paths", "acme", "Cache", "absent")
    assert nothing.stdout == "" and "contains `absent`" in nothing.stderr
    for number, path in enumerate(path for path, type_ in found.items() if type_ == "string"):
        words = f"--triple edge/non-binding/network --from Cache --to Widget --separate --suffix n{number}"
        meshpack("relationship", "new", "acme", *words.split(), "--copy", f"{path}=configuration.spec.target")


def test_paths_of_several_api_versions_in_an_archive(meshpack, work):
    second = component("Widget", {"size": {"type": "integer"}, "extra": {"type": "boolean"}}, api_version="acme.io/v2")
    (work / "acme.tar.gz").write_bytes(tar_gz({**model_files(), "components/Widget2.json": second}))
    rows = meshpack.json("component", "paths", "acme.tar.gz", "Widget", "spec.")["paths"]
    assert [row["path"].split(".")[-1] for row in rows] == ["size", "target", "extra"]
    assert "configuration.spec.target" not in paths(meshpack, "acme.tar.gz", "Widget", "--api-version", "acme.io/v2")
    refusal = meshpack("component", "paths", "acme.tar.gz", "Widget", "--api-version", "v9", status=1).stderr
    assert "acme.example.com/v1, acme.io/v2" in refusal


def test_an_unknown_kind_gets_a_suggestion_or_its_cause(meshpack, acme):
    assert "did you mean Widget" in meshpack("component", "paths", "acme", "widget", status=1).stderr
    assert "component new" in meshpack("component", "paths", "acme", "Zzzzzzzzzz", status=1).stderr
    write_files(acme, {"components/Widget.json": "{"})
    assert "Widget.json:1:" in meshpack("component", "paths", "acme", "Widget", status=1).stderr


@pytest.mark.parametrize(
    "words, status, said",
    [
        (["widget"], 1, "only in case from Widget"),
        (["Cache", "--api-version", "acme.io v1"], 2, "is no API version"),
        (["Cache", "--api-version", ""], 2, "is no API version"),
    ],
)
def test_a_slip_in_a_name_writes_nothing(meshpack, work, acme, words, status, said):
    before = read_files(work)
    assert said in meshpack("component", "new", "acme", *words, status=status).stderr
    assert read_files(work) == before
