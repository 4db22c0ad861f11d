"""`diff`: what counts as a difference, and what counts as breaking."""

import json
import tarfile

import pytest
import yaml
from support.models import component, layer_files, model, model_files, relationship, selector, write_files, write_model

WIDGET = "components/Widget.json"
RELATIONSHIP = "relationships/edge-non-binding-reference-target.json"
SPEC = "/component/schema/properties/spec"
STRING, INTEGER = {"type": "string"}, {"type": "integer"}


@pytest.fixture
def diff(meshpack, work):
    """Compares the clean model with `old` laid over it to the one with `new`; checks both exit statuses."""

    def run(old, new):
        sources = write_model(work / "old", files=old), write_model(work / "new", files=new)
        done = meshpack("diff", *sources, "--format", "json", status=None)
        changes = json.loads(done.stdout)["changes"]
        assert done.returncode == bool(changes)
        meshpack("diff", *sources, "--breaking", status=int(any(change["breaking"] for change in changes)))
        return changes

    return run


def breaks(changes):
    return [(item["reason"], item["pointer"]) for change in changes for item in change["breaks"]]


def with_schema(schema):
    definition = component("Other")
    definition["component"]["schema"] = json.dumps(schema)
    return {"components/Other.json": definition}


def fields(**properties):
    return {"properties": properties}


def test_order_format_names_and_ids_do_not_count(diff):
    def release(step):
        rule = relationship()
        rule["selectors"][0]["allow"]["from"].append(selector("Widget", source="displayName"))
        rule["selectors"][0]["allow"]["from"] = rule["selectors"][0]["allow"]["from"][::step]
        rule["selectors"] = [*rule["selectors"], *relationship("Widget")["selectors"]][::step]
        schema = {"required": ["a", "b"][::step], "enum": [1, "x", None][::step], "type": "object"}
        return {RELATIONSHIP: rule, **with_schema(dict(list(schema.items())[::step]))}

    identified = component("Widget", id="6ba7b810-9dad-11d1-80b4-00c04fd430c8")
    assert diff(release(1), {**release(-1), WIDGET: None, "components/z.yaml": yaml.safe_dump(identified)}) == []


def test_changes_are_told_down_to_the_pointer(diff, meshpack):
    spec = {"size": {**INTEGER, "minimum": 1}, "target": STRING}
    new = {
        "model.json": model(displayName="New"),
        WIDGET: component("Widget", spec),
        "components/N.json": component("N"),
    }
    changes = diff({}, {**new, RELATIONSHIP: None})
    assert [(change["change"], change["name"], change["differences"]) for change in changes] == [
        ("changed", "acme", [{"pointer": "/displayName", "before": "Acme", "after": "New"}]),
        ("added", "N", []),
        ("changed", "Widget", [{"pointer": f"{SPEC}/properties/size/minimum", "after": 1}]),
        ("removed", "edge/non-binding/reference", []),
    ]
    text = meshpack("diff", "old", "new", status=1).stdout
    assert '~ /displayName: "Acme" -> "New"' in text
    assert text.endswith("1 added, 1 removed, 2 changed; 0 breaking changes.\n")


def test_a_set_is_told_by_its_members(diff):
    changes = diff(with_schema({"enum": ["a", "b", "c", "d"]}), with_schema({"enum": ["new", "a", "c"]}))
    assert changes[0]["differences"] == [
        {"pointer": "/component/schema/enum/1", "before": "b"},
        {"pointer": "/component/schema/enum/3", "before": "d"},
        {"pointer": "/component/schema/enum/0", "after": "new"},
    ]


def defining(thing, **properties):
    return {"definitions": {"thing": thing}, **fields(**properties)}


REF = {"$ref": "#/definitions/thing"}
SCHEMAS = {
    "a removed field": (fields(a=STRING, b=STRING), fields(b=STRING), [("removed-field", "/properties/a")]),
    "a changed type": (fields(a=STRING), fields(a=INTEGER), [("changed-type", "/properties/a/type")]),
    "a narrower type": ({"type": "number"}, INTEGER, [("changed-type", "/type")]),
    "a first required field": (
        fields(a=STRING),
        {**fields(a=STRING), "required": ["a"]},
        [("newly-required", "/required")],
    ),
    "one more required field": ({"required": ["b"]}, {"required": ["a", "b"]}, [("newly-required", "/required")]),
    "a removed value": ({"enum": [1, 2]}, {"enum": [2]}, [("removed-value", "/enum")]),
    "in an array": ({"items": fields(a=STRING)}, {"items": {}}, [("removed-field", "/items/properties/a")]),
    "in a map": (
        {"additionalProperties": STRING},
        {"additionalProperties": INTEGER},
        [("changed-type", "/additionalProperties/type")],
    ),
    "in a branch": (
        {"allOf": [fields(a=STRING), {}]},
        {"allOf": [{}, fields()]},
        [("removed-field", "/allOf/1/properties/a")],
    ),
    "behind a $ref": (defining(STRING, a=REF), defining(INTEGER, a=REF), [("changed-type", "/definitions/thing/type")]),
    "a field called type": (fields(type=STRING), fields(), [("removed-field", "/properties/type")]),
    "a new optional field": (fields(), fields(a={**fields(b=STRING), "required": ["b"]}), []),
    "a wider type": (fields(a=INTEGER, b=STRING), fields(a={"type": "number"}, b={"type": ["string", "null"]}), []),
    "fewer required fields": ({"required": ["a", "b"]}, {"required": ["b"]}, []),
    "a default that looks like a schema": ({"default": STRING}, {"default": INTEGER}, []),
    "moved behind a $ref": (fields(a=fields(b=STRING)), defining(fields(b=STRING), a=REF), []),
    "a $ref cycle": (fields(a=fields(a=fields())), defining(fields(a=REF), a=REF), []),
}


@pytest.mark.parametrize("case", SCHEMAS)
def test_a_schema_change_breaks_only_what_used_to_fit(diff, case):
    old, new, expected = SCHEMAS[case]
    changes = diff(with_schema(old), with_schema(new))
    assert len(changes) == 1
    assert breaks(changes) == [(reason, "/component/schema" + pointer) for reason, pointer in expected]


def test_refs_that_multiply_for_ever_are_not_passed_as_harmless(diff):
    def looping(name):
        ref = {"$ref": f"#/$defs/{name}"}
        return with_schema({"$defs": {name: fields(a=ref, b=ref)}, **fields(a=ref)})

    assert [reason for reason, _ in breaks(diff(looping("x"), looping("y")))] == ["not-compared"]


SINK = "/selectors/0/allow/to/0/patch/mutatedRef/0"


def test_a_removed_field_breaks_the_relationship_that_writes_it(diff, meshpack):
    changes = diff({}, {WIDGET: component("Widget", {"size": INTEGER})})
    assert [change["change"] for change in changes] == ["changed", "affected"]
    assert breaks(changes) == [("removed-field", f"{SPEC}/properties/target"), ("broken-path", SINK)]
    assert "breaking[removed-field]: spec.target is removed" in meshpack("diff", "old", "new", status=1).stdout


@pytest.mark.parametrize("gone, pointer", [(None, ""), (component("Widget", status="ignored"), "/status")])
def test_a_removed_or_ignored_component_breaks(diff, gone, pointer):
    assert sorted(breaks(diff({}, {WIDGET: gone}))) == [("broken-path", SINK), ("removed-component", pointer)]


def test_a_path_that_is_edited_to_lead_nowhere_breaks(diff):
    edited = relationship(sink=selector("Widget", sink="configuration.spec.typo"))
    assert breaks(diff({}, {RELATIONSHIP: edited})) == [("broken-path", SINK)]


def test_a_path_that_was_broken_before_or_is_another_models_breaks_nothing(diff):
    old = {
        RELATIONSHIP: relationship(sink=selector("Widget", sink="configuration.spec.typo")),
        "relationships/foreign.json": relationship(model_name="other"),
    }
    changes = diff(old, {**old, WIDGET: component("Widget", {"size": INTEGER})})
    assert [reason for reason, _ in breaks(changes)] == ["removed-field"]


def test_a_removed_copy_breaks_nothing(diff):
    changes = diff({"components/Copy.json": component("Widget")}, {})
    assert [(change["change"], change["breaking"]) for change in changes] == [("removed", False)]


def test_long_lists_are_cut_short_for_people(diff, meshpack):
    diff(with_schema(fields(z=STRING)), with_schema(fields(**{f"f{n}": STRING for n in range(30)})))
    assert "and 11 more" in meshpack("diff", "old", "new", status=1).stdout
    assert "- /component/schema/properties/z" in meshpack("diff", "old", "new", "--verbose", status=1).stdout


def test_an_unreadable_file_is_never_taken_for_no_difference(meshpack, work):
    folder = write_files(work / "broken", {**model_files(), WIDGET: "{"})
    assert "Widget.json:1" in meshpack("diff", folder, folder, status=1).stderr
    meshpack("diff", write_model(work), "absent", status=2)


@pytest.mark.parametrize("name", ["apisix", "aws-rds-controller", "istio-base", "meshery-shapes"])
def test_a_real_archive_equals_its_rebuilt_and_its_yaml_copy(meshpack, work, shared, name):
    archive = shared / "archives" / f"{name}.tar"
    meshpack("build", archive, "--output", "rebuilt.tar")
    assert meshpack("diff", archive, "rebuilt.tar").stdout == "No differences.\n"
    as_yaml = {path[:-4] + "yaml": yaml.safe_dump(json.loads(data)) for path, data in layer_files(archive).items()}
    meshpack("diff", archive, write_files(work / "yaml", as_yaml))
