"""The JSON Schemas for editors, held against an independent validator and against `validate`."""

import json
import re
import tarfile

import jsonschema
import pytest
from support.cli import ROOT, findings
from support.models import component, layer_files, model, read_files, relationship, write_files

KINDS = ("model", "component", "relationship")


@pytest.fixture
def schemas(meshpack):
    return {kind: json.loads(meshpack("schema", kind).stdout) for kind in KINDS}


def problems(schema, definition):
    return [error.message[:200] for error in jsonschema.Draft7Validator(schema).iter_errors(definition)]


def properties_of(schema):
    for key, member in schema.get("properties", {}).items():
        yield key, member
        yield from properties_of(member)
    if "items" in schema:
        yield from properties_of(schema["items"])


def flagged_keys(schema, value):
    """The keys that an editor marks as dropped."""
    if isinstance(value, list):
        return [key for item in value for key in flagged_keys(schema.get("items", {}), item)]
    found = []
    for key, member in value.items() if isinstance(value, dict) else []:
        inner = schema.get("properties", {}).get(key, schema.get("additionalProperties", {}))
        found += [key] if "deprecationMessage" in inner else flagged_keys(inner, member)
    return found


def test_each_is_a_schema_that_describes_every_key(meshpack, schemas):
    for schema in schemas.values():
        jsonschema.Draft7Validator.check_schema(schema)
        assert [key for key, member in properties_of(schema) if not member["description"]] == []
    assert "model, component or relationship" in meshpack("schema", "design", status=2).stderr


def test_every_triple_is_offered_with_its_meaning(meshpack, schemas):
    offered = set()
    for case in schemas["relationship"]["allOf"]:
        given, choice = case["if"]["properties"], case["then"]["properties"]["subType"]["anyOf"][0]
        offered.add((f"{given['kind']['const']}/{given['type']['const']}/{choice['const']}", choice["description"]))
    assert offered == {(row["triple"], row["meaning"]) for row in meshpack.json("relationship", "triples")["triples"]}


def test_it_refuses_what_validate_refuses(meshpack, work, schemas):
    cases = [
        ("model", model(registrant="github") | {"registrant": "github"}, False),
        ("model", model() | {"registrant": {"name": "a"}}, False),
        ("model", model(category=["a"]), False),
        ("model", model(schemaVersion="models.meshery.io/v9"), False),
        ("model", model(id="first"), False),
        ("model", model(id="{" + "a" * 32 + "}", description=1.5, category=None, unheard=1), True),
        ("component", component("A", component={"kind": "A", "schema": {}}), False),
        ("component", component("A", styles={"width": "wide"}), False),
        ("component", component("A", styles={"z-index": 1.5}), False),
        ("component", {key: value for key, value in component("A").items() if key != "status"}, False),
        ("component", component("A", styles={"own": [1]}, deletedAt={"Valid": False}), True),
        ("relationship", relationship({"kind": "A", "patch": {"mutatorRef": ["displayName"]}}), False),
        ("relationship", relationship(selectors={}), False),
        ("relationship", relationship(triple="edge/non-binding/own"), True),
    ]
    write_files(work, {f"{n}.json": definition for n, (_, definition, _) in enumerate(cases)})
    report = meshpack.json("validate", *(f"{n}.json" for n in range(len(cases))), status=1)
    refused = {finding["file"] for finding in findings(report, severity="error")}
    for n, (kind, definition, is_sound) in enumerate(cases):
        assert (not problems(schemas[kind], definition), f"{n}.json" not in refused) == (is_sound, is_sound), n


def test_only_keys_that_the_server_drops_are_marked(meshpack, work, schemas):
    meshpack("init", "demo")
    for data in read_files(work / "demo").values():
        definition = json.loads(data) | {"$schema": "x"}
        schema = schemas[definition["schemaVersion"].split("s.")[0]]
        assert problems(schema, definition) + flagged_keys(schema, definition) == []
    assert flagged_keys(schemas["relationship"], relationship({"knid": "A"}, selector=[])) == ["knid", "selector"]


def real_files(shared):
    for archive in sorted((shared / "archives").glob("*.tar")):
        yield from ((f"{archive.name}:{path}", data) for path, data in layer_files(archive).items())
    with tarfile.open(shared / "catalog-2024.tar.gz") as catalog:
        yield from ((entry.name, catalog.extractfile(entry).read()) for entry in catalog if entry.isfile())
    yield from read_files(shared / "definitions-2026").items()


def test_every_real_definition_is_accepted(schemas, shared):
    counts, refused = dict.fromkeys(KINDS, 0), {}
    for name, data in real_files(shared):
        definition = json.loads(data) if name.endswith(".json") and data.strip() else {}
        kind = definition.get("schemaVersion", "").split("s.meshery.io/")[0]
        if kind in KINDS:
            counts[kind] += 1
            refused[name] = problems(schemas[kind], definition)
    assert {name: found for name, found in refused.items() if found} == {}
    assert counts["model"] > 30 and counts["component"] > 1400 and counts["relationship"] > 100


def test_the_settings_in_the_docs_are_json_and_name_each_schema():
    [settings] = re.findall(r'```json\n(\{\n  "json.schemas".*?)```', (ROOT / "docs/editors.md").read_text(), re.DOTALL)
    settings = json.loads(settings)
    expected = [f"./.schemas/{kind}.schema.json" for kind in KINDS]
    assert [entry["url"] for entry in settings["json.schemas"]] == list(settings["yaml.schemas"]) == expected
