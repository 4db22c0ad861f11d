"""JSON Schema to structural schema. test_kubernetes.py holds the same table against a real API server."""

import json
import random

import pytest
from support.adapter_table import ANY, OPEN, TABLE, either, needs, one_of
from support.cli import TESTDATA, findings
from support.crds import FREE, INT_OR_STRING, INTEGER, RULES, STRING, array, from_schema, pointers, record
from support.crds import root_of, spec_of
from support.schemas import random_schema


def adapted_fields(meshpack, schema):
    report = from_schema(meshpack, schema)
    return spec_of(report["crds"][0])["properties"], report


@pytest.mark.parametrize("name", TABLE)
def test_row(meshpack, name):
    row = TABLE[name]
    fields, report = adapted_fields(meshpack, row.document)
    assert fields == {"x": row.adapted or row.source}
    assert pointers(report) == [f"/properties/x{pointer}" for pointer in row.loosened]


# The files are what zod 4.6, @sinclair/typebox 0.34 and @valibot/to-json-schema 1.8 emit with their default options.
def test_zod(meshpack):
    fields, report = adapted_fields(meshpack, (TESTDATA / "schemas/zod-2020-12.json").read_text())
    assert fields["replicas"] == {
        **INTEGER,
        "minimum": 0,
        "exclusiveMinimum": True,
        "maximum": 2**53 - 1,
        "default": 1,
    }
    assert fields["owner"]["format"] == "email" and "@" in fields["owner"]["pattern"]
    assert fields["name"] == {**STRING, "pattern": "^app-.*"}
    assert fields["labels"] == {"type": "object", "additionalProperties": STRING}
    assert fields["source"]["properties"] == {
        "type": one_of("git", "image"),
        "url": {**STRING, "format": "uri"},
        "depth": {**INTEGER, "minimum": 1 - 2**53, "maximum": 2**53 - 1},
        "image": STRING,
    }
    assert fields["menu"] == record(["title"], title=STRING, children=array(OPEN))
    assert pointers(report) == [
        "/$defs/__schema0/properties/children/items/$ref",
        "/properties/host/pattern",
        "/properties/source/oneOf",
    ]


def test_typebox(meshpack):
    fields, report = adapted_fields(meshpack, (TESTDATA / "schemas/typebox-draft-07.json").read_text())
    assert fields["level"] == {**one_of("debug", "info"), "default": "info"}
    assert fields["env"] == {"type": "object", "additionalProperties": STRING}
    assert fields["point"] == array({"type": "number"}, minItems=2, maxItems=2)
    assert fields["tree"]["properties"]["nodes"]["items"]["properties"]["nodes"] == array(OPEN)
    assert pointers(report) == ["/properties/tree/properties/nodes/items/$ref"]


def test_valibot(meshpack):
    fields, report = adapted_fields(meshpack, (TESTDATA / "schemas/valibot-draft-07.json").read_text())
    assert fields == {
        "port": {INT_OR_STRING: True},
        "mode": one_of("fast", "safe"),
        "note": {**STRING, "maxLength": 80, "nullable": True},
        "limits": record(["cpu"], cpu={"type": "number", "minimum": 0}, memory=STRING),
    }
    assert report["findings"] == []


def test_a_loosening_names_its_line_and_pointer_once_however_often_it_is_inlined(meshpack, work):
    reference = {"$ref": "#/$defs/name"}
    schema = record(a=reference, b=reference, more={"$defs": {"name": {**STRING, "pattern": "(?<=a)"}}})
    text = json.dumps(schema, indent=1)
    (work / "widget.json").write_text(text)
    line = text[: text.index("(?<=")].count("\n") + 1
    done = meshpack("crd", "widget.json", "--group", "example.com", "--kind", "Widget")
    assert done.stderr.count("warning[schema-loosened]") == 1
    assert f"widget.json:{line}:" in done.stderr and "#/$defs/name/pattern" in done.stderr
    assert "pattern" not in done.stdout


def test_changes_that_store_no_more_are_notes(meshpack):
    schema = record(a={**STRING, "examples": ["a"]}, b=array([STRING]), more={"additionalProperties": False})
    report = from_schema(meshpack, schema, "--strict")
    expected = ["/additionalProperties", "/properties/a/examples", "/properties/b/items"]
    assert pointers(report, "schema-adapted") == expected


def test_fields_named_like_keywords_stay_fields(meshpack):
    names = ["$ref", "type", "const", "examples", "properties", "enum", "default", "a.b"]
    fields, report = adapted_fields(meshpack, record(more={"properties": {name: STRING for name in names}}))
    assert list(fields.items()) == [(name, STRING) for name in names] and report["findings"] == []


@pytest.mark.parametrize(
    "schema, value, fits",
    [
        ({**STRING, "pattern": "^a", "maxLength": 2}, "aé", True),
        ({**STRING, "pattern": "^a"}, "b", False),
        ({**STRING, "enum": ["a"]}, "b", False),
        ({"type": "number", "multipleOf": 0.5, "exclusiveMaximum": 2}, 1.5, True),
        ({"type": "number", "exclusiveMaximum": 2}, 2, False),
        (array(STRING, uniqueItems=True), ["a", "a"], False),
        (array({"type": ["string", "null"]}), [None], True),
        (array(STRING), [None], False),
        (record(a=STRING, b=STRING, more={"oneOf": [needs("a"), needs("b")]}), {"a": ""}, True),
        (record(a=STRING, b=STRING, more={"oneOf": [needs("a"), needs("b")]}), {"a": "", "b": ""}, False),
        (record(a=STRING, more={"not": needs("a")}), {"a": ""}, False),
        ({"type": "object", "additionalProperties": INTEGER}, {"a": "1"}, False),
        ({**OPEN, "x-kubernetes-embedded-resource": True}, {"kind": "Pod"}, False),
    ],
)
def test_a_default_is_kept_only_if_it_fits(meshpack, schema, value, fits):
    fields, report = adapted_fields(meshpack, record(x={**schema, "default": value}))
    assert fields["x"].get("default") == (value if fits else None)
    assert pointers(report) == ([] if fits else ["/properties/x/default"])


def test_the_top_of_a_resource_has_no_metadata_and_no_junctors(meshpack):
    metadata = record(name=STRING, labels={"type": "object"})
    schema = record(["spec", "status"], metadata=metadata, spec=record(a=STRING), more=either(needs("spec")))
    report = from_schema(meshpack, schema)
    assert root_of(report["crds"][0]) == record(
        ["spec"], apiVersion=STRING, kind=STRING, spec=record(a=STRING), status=ANY
    )
    assert pointers(report) == ["/anyOf", "/properties/metadata", "/required"]


def test_a_rule_that_reads_an_undescribed_status_is_dropped(meshpack):
    kept, lost = {"rule": "self.spec.a != ''"}, {"rule": "self.status.ready"}
    report = from_schema(meshpack, record(spec=record(a=STRING), more={RULES: [kept, lost]}))
    assert root_of(report["crds"][0])[RULES] == [kept] and pointers(report) == [f"/{RULES}"]


def test_root_says_what_the_schema_describes(meshpack):
    schema = record(spec=STRING)
    assert spec_of(from_schema(meshpack, schema)["crds"][0]) == STRING
    assert spec_of(from_schema(meshpack, schema, "--root", "spec")["crds"][0]) == schema
    assert root_of(from_schema(meshpack, record(a=ANY), "--root", "resource")["crds"][0])["properties"]["a"] == ANY


def assert_structural(node):
    assert ("type" in node) or node.get(FREE) or node.get(INT_OR_STRING)
    assert not {"const", "$ref", "prefixItems", "uniqueItems", "if", "dependentRequired"} & set(node)
    assert not {"properties", "additionalProperties"} <= set(node)
    assert ("items" in node) == (node.get("type") == "array")
    assert '"type"' not in json.dumps([node.get(junctor) for junctor in ("allOf", "anyOf", "oneOf", "not")])
    for child in [
        *node.get("properties", {}).values(),
        *filter(None, map(node.get, ["items", "additionalProperties"])),
    ]:
        assert_structural(child)


def test_random_schemas_become_structural(meshpack):
    rng = random.Random(1)
    schema = record(**{f"field{index}": random_schema(rng, 3) for index in range(300)})
    assert_structural(root_of(from_schema(meshpack, schema)["crds"][0]))


def chain(levels, link):
    definitions = {f"d{level}": link({"$ref": f"#/$defs/d{level + 1}"}) for level in range(levels)}
    return {"$ref": "#/$defs/d0", "$defs": {**definitions, f"d{levels}": record(a=STRING)}}


def unions(count):
    return {"allOf": [either(record(**{f"a{i}": STRING}), record(**{f"b{i}": STRING})) for i in range(count)]}


@pytest.mark.parametrize(
    "schema, limit",
    [
        (chain(40, lambda inner: record(a=inner, b=inner)), "64 MiB"),
        (chain(40, lambda inner: {"allOf": [inner, inner]}), "64 MiB"),
        (chain(40, lambda inner: either(inner, inner)), "64 MiB"),
        (chain(12, lambda inner: record(a=inner, b=inner, more={"description": "x" * 50000})), "64 MiB"),
        (unions(40), "64 MiB"),
        (chain(600, lambda inner: record(a=inner)), "512 levels"),
        (chain(600, lambda inner: inner), "512 levels"),
    ],
    ids=["fields", "all-of", "any-of", "descriptions", "unions", "depth", "references"],
)
def test_a_bomb_stops_at_the_limit(meshpack, work, schema, limit):
    (finding,) = findings(from_schema(meshpack, schema, "--output", "widget.yaml", status=1))
    assert finding["rule"] == "crd-refused" and limit in finding["message"]
    assert not (work / "widget.yaml").exists()


def test_a_crd_too_large_for_etcd_is_reported(meshpack):
    report = from_schema(meshpack, chain(8, lambda inner: record(a=inner, b=inner, more={"description": "x" * 8000})))
    assert [finding["rule"] for finding in report["findings"]] == ["crd-too-large"]
