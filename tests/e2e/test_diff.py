"""`diff`: what counts as a difference, and what counts as breaking."""

import json
import random
import tarfile

import pytest
import yaml
from support.models import component, layer_files, model, model_files, relationship, selector, write_files, write_model
from support.schemas import random_schema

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
        ("changed", "acme", [{"pointer": "/displayName", "path": "displayName", "before": "Acme", "after": "New"}]),
        ("added", "N", []),
        (
            "changed",
            "Widget",
            [{"pointer": f"{SPEC}/properties/size/minimum", "path": "spec.size", "keyword": "minimum", "after": 1}],
        ),
        ("removed", "edge/non-binding/reference", []),
    ]
    text = meshpack("diff", "old", "new", status=1).stdout
    assert '~ displayName: "Acme" -> "New"' in text
    assert text.endswith("1 added, 1 removed, 2 changed; 1 breaking change.\n")


def test_a_set_is_told_by_its_members(diff):
    changes = diff(with_schema({"enum": ["a", "b", "c", "d"]}), with_schema({"enum": ["new", "a", "c"]}))
    assert changes[0]["differences"] == [
        {"pointer": "/component/schema/enum/1", "path": "", "keyword": "enum", "before": "b"},
        {"pointer": "/component/schema/enum/3", "path": "", "keyword": "enum", "before": "d"},
        {"pointer": "/component/schema/enum/0", "path": "", "keyword": "enum", "after": "new"},
    ]


def defining(thing, **properties):
    return {"definitions": {"thing": thing}, **fields(**properties)}


REF = {"$ref": "#/definitions/thing"}
CLOSED, FREE = {"additionalProperties": False}, {"x-kubernetes-preserve-unknown-fields": True}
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
        [("removed-field", "/allOf/0/properties/a")],
    ),
    "behind a $ref": (defining(STRING, a=REF), defining(INTEGER, a=REF), [("changed-type", "/definitions/thing/type")]),
    "a field called type": (fields(type=STRING), fields(), [("removed-field", "/properties/type")]),
    "a first list of values": (STRING, {**STRING, "enum": ["a"]}, [("removed-value", "/enum")]),
    "a lost alternative": ({"oneOf": [INTEGER, STRING]}, {"oneOf": [STRING]}, [("changed-type", "/oneOf/0/type")]),
    "no longer int-or-string": ({"x-kubernetes-int-or-string": True}, STRING, [("changed-type", "/type")]),
    "required by a new allOf": ({}, {"allOf": [{"required": ["a"]}]}, [("newly-required", "/allOf/0/required")]),
    "removed on the way into an allOf": (
        fields(a=STRING, b=STRING),
        {"allOf": [fields(b=STRING)]},
        [("removed-field", "/properties/a")],
    ),
    "a lower maximum": ({"maximum": 9}, {"maximum": 8}, [("tighter-bound", "/maximum")]),
    "a first bound": (STRING, {**STRING, "minLength": 1}, [("tighter-bound", "/minLength")]),
    "a bound now excluded": ({"minimum": 0}, {"exclusiveMinimum": 0}, [("tighter-bound", "/exclusiveMinimum")]),
    "a bound in a new allOf": (
        {"maxItems": 9},
        {"maxItems": 9, "allOf": [{"maxItems": 2}]},
        [("tighter-bound", "/allOf/0/maxItems")],
    ),
    "a first pattern": (STRING, {**STRING, "pattern": "^a"}, [("tighter-bound", "/pattern")]),
    "another constant": ({"const": "a"}, {"const": "b"}, [("removed-value", "/const")]),
    "a lost constant": ({"anyOf": [{"const": 1}, {"const": 2}]}, {"enum": [1]}, [("removed-value", "/enum")]),
    "no longer nullable": ({**STRING, "nullable": True}, STRING, [("changed-type", "/type")]),
    "a field that became false": (fields(a=STRING), fields(a=False), [("removed-field", "/properties/a")]),
    "a free field that became false": (fields(a=True), fields(a=False), [("removed-field", "/properties/a")]),
    "a field that nothing fits": (fields(a=STRING), fields(a={"not": {}}), [("removed-field", "/properties/a")]),
    "an emptied enum": (fields(a={"enum": [1]}), fields(a={"enum": []}), [("removed-field", "/properties/a")]),
    "false behind a $ref": (defining(STRING, a=REF), defining(False, a=REF), [("removed-field", "/properties/a")]),
    "a schema that became false": (fields(a=STRING), False, [("removed-field", "")]),
    "elements that became false": ({"type": "array"}, {"items": False}, [("removed-field", "/items")]),
    "other keys turned off": (fields(), {**fields(), **CLOSED}, [("closed-object", "/additionalProperties")]),
    "a map that is closed": ({"additionalProperties": STRING}, CLOSED, [("closed-object", "/additionalProperties")]),
    "open, then closed": ({"additionalProperties": True}, CLOSED, [("closed-object", "/additionalProperties")]),
    "unevaluated keys off": ({}, {"unevaluatedProperties": False}, [("closed-object", "/unevaluatedProperties")]),
    "unknown fields now pruned": ({**fields(a=STRING), **FREE}, fields(a=STRING), [("closed-object", "")]),
    "a first type": (fields(a={}), fields(a=STRING), [("changed-type", "/properties/a/type")]),
    "a first type of elements": ({"type": "array"}, {"items": STRING}, [("changed-type", "/items/type")]),
    "a first type of keys": ({}, {"additionalProperties": STRING}, [("changed-type", "/additionalProperties/type")]),
    "a key of a map that is declared": (
        {"additionalProperties": STRING},
        {"additionalProperties": STRING, **fields(a=INTEGER)},
        [("changed-type", "/properties/a/type")],
    ),
    "a type narrowed by allOf": (
        {"type": "number"},
        {"type": "number", "allOf": [INTEGER]},
        [("changed-type", "/type")],
    ),
    "values narrowed by allOf": (
        {"enum": [1, 2]},
        {"enum": [1, 2], "allOf": [{"enum": [2, 2, 3]}]},
        [("removed-value", "/enum")],
    ),
    "distinct elements": ({}, {"uniqueItems": True}, [("tighter-bound", "/uniqueItems")]),
    "a larger step": ({"multipleOf": 2}, {"multipleOf": 4}, [("tighter-bound", "/multipleOf")]),
    "a smaller step": ({"multipleOf": 0.3}, {"multipleOf": 0.1}, []),
    "a step that integers have": (INTEGER, {**INTEGER, "multipleOf": 1}, []),
    "a false field that is dropped": (fields(a=False), fields(), []),
    "closed as before": (CLOSED, {**CLOSED, **fields(a=STRING)}, []),
    "closed in one alternative": ({}, {"anyOf": [CLOSED, {}]}, []),
    "an implied type spelt out": (fields(a={"enum": ["x"]}), fields(a={**STRING, "enum": ["x"]}), []),
    "alternatives that differ deep down": (
        {"oneOf": [fields(a=fields(b=STRING)), fields(a=fields(b=INTEGER))]},
        {"oneOf": [fields(a=fields(b=STRING)), fields(a=fields(b=INTEGER))], "title": "New"},
        [],
    ),
    "a field moved to another document": (
        fields(a=fields(b=STRING)),
        fields(a={"$ref": "a.json"}),
        [("not-compared", "/properties/a/$ref")],
    ),
    "a $ref whose target is gone": (defining(STRING, a=REF), fields(a=REF), [("not-compared", "/properties/a/$ref")]),
    "another remote $ref": ({"$ref": "v1.json"}, {"$ref": "v2.json"}, [("not-compared", "/$ref")]),
    "a schema that is none": (fields(), [], [("not-compared", "")]),
    "a schema that was none": ("text", fields(), [("not-compared", "")]),
    "another pattern": ({"pattern": "^a"}, {"pattern": "^[ab]"}, []),
    "looser bounds": ({"minimum": 1, "maxLength": 1, "maxItems": 1}, {"minimum": 0, "maxLength": 2, "minItems": 0}, []),
    "a bound in another spelling": ({"exclusiveMinimum": 0}, {"minimum": 0, "exclusiveMinimum": True}, []),
    "a bound in one alternative": (INTEGER, {**INTEGER, "anyOf": [{"minimum": 1}, {}]}, []),
    "a bound on a newly accepted type": (INTEGER, {"type": ["integer", "string"], "maxLength": 3}, []),
    "nullable in another spelling": ({"type": ["string", "null"]}, {**STRING, "nullable": True}, []),
    "moved into an allOf": (
        {**fields(a=STRING), "required": ["a"]},
        {"allOf": [fields(a=STRING), {"required": ["a"]}]},
        [],
    ),
    "made one alternative": (fields(a=STRING), {"anyOf": [{**fields(a=STRING), "required": ["a"]}, {}]}, []),
    "a definition that nothing uses": (defining(STRING), defining(INTEGER), []),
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


RULE = {"x-kubernetes-validations": [{"rule": "self.size() < 3"}]}
NOT_JUDGED = {
    "another pattern": ({"pattern": "^a"}, {"pattern": "^b"}, ["/pattern"]),
    "a format": (STRING, {**STRING, "format": "email"}, ["/format"]),
    "a CEL rule": (STRING, {**STRING, **RULE}, ["/x-kubernetes-validations"]),
    "a negation": (STRING, {**STRING, "not": {"const": "a"}}, ["/not"]),
    "a condition": ({"if": STRING, "then": {}}, {"if": STRING, "then": {"minLength": 1}}, ["/then"]),
    "a tuple": ({"prefixItems": [STRING]}, {"prefixItems": [INTEGER]}, ["/prefixItems"]),
    "contains": ({}, {"contains": STRING}, ["/contains"]),
    "keys by pattern": ({}, {"patternProperties": {"^a": STRING}}, ["/patternProperties/^a"]),
    "a lost alternative": ({"anyOf": [{"required": ["a"]}, {}]}, {"anyOf": [{"required": ["a"]}]}, ["/anyOf"]),
    "inside an alternative": ({"anyOf": [{}, {}]}, {"anyOf": [{"minimum": 1}, {}]}, ["/anyOf/0/minimum"]),
    "behind a negation": (defining(STRING, a={"not": REF}), defining(INTEGER, a={"not": REF}), ["/properties/a/not"]),
    "the same remote $ref": ({"$ref": "a.json"}, {"$ref": "a.json", "title": "New"}, ["/$ref"]),
    "a field that had no schema": (fields(a="textarea"), fields(a=STRING), ["/properties/a"]),
    "a field that lost its schema": (fields(a=STRING), fields(a="textarea"), ["/properties/a"]),
    "a list that became a map": (
        {},
        {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
        ["/x-kubernetes-list-type"],
    ),
    "a rule that is dropped": ({**STRING, **RULE}, STRING, []),
    "a rule that stays": (RULE, {**RULE, "description": "New", "default": 1, "ui:widget": "x"}, []),
}


@pytest.mark.parametrize("case", NOT_JUDGED)
def test_what_cannot_be_judged_is_said_and_is_no_break(diff, meshpack, case):
    old, new, expected = NOT_JUDGED[case]
    (change,) = diff(with_schema(old), with_schema(new))
    assert not change["breaking"]
    assert [item["pointer"] for item in change["notCompared"]] == ["/component/schema" + end for end in expected]
    text = meshpack("diff", "--breaking", "old", "new").stdout
    assert text.count("    not compared: ") == text.count("1 place could not be compared") == len(expected)


def test_every_spelling_of_int_or_string_is_the_same_type(diff):
    marker = {"x-kubernetes-int-or-string": True}
    spellings = [marker, {**STRING, **marker}, {**STRING, "format": "int-or-string"}, {"anyOf": [INTEGER, STRING]}]
    for old, new in zip(spellings, spellings[1:] + spellings[:1]):
        (change,) = diff(with_schema(fields(a=old)), with_schema(fields(a=new)))
        assert change["breaks"] == change["notCompared"] == []
        (change,) = diff(with_schema(fields(a=old)), with_schema(fields(a=STRING)))
        assert change["breaks"][0]["message"] == "a changes its type from string or integer to string"


def test_a_new_title_breaks_no_random_schema(diff):
    def release(title):
        files = {}
        for seed in range(400):
            definition = files[f"components/K{seed}.json"] = component(f"K{seed}")
            schema = {"title": title, **fields(a=random_schema(random.Random(seed), 3))}
            definition["component"]["schema"] = json.dumps(schema)
        return files

    changes = diff(release("Old"), release("New"))
    assert len(changes) == 400
    assert [change for change in changes if change["breaks"] or change["notCompared"]] == []


def test_a_model_that_is_ignored_or_renamed_breaks(diff):
    ignored = {"model.json": model(status="ignored")}
    assert breaks(diff({}, ignored)) == [("removed-model", "/status")]
    assert breaks(diff(ignored, {})) == []
    assert breaks(diff({}, {"model.json": model("other")})) == [("removed-model", "/name")]


def test_a_tighter_bound_is_told_in_words(diff, meshpack):
    def release(**bounds):
        return {WIDGET: component("Widget", {"size": {**INTEGER, **bounds}, "target": STRING})}

    diff(release(maximum=9), release(exclusiveMaximum=5, minimum=1))
    assert meshpack("diff", "--breaking", "old", "new", status=1).stdout.splitlines()[1:-1] == [
        "    breaking[tighter-bound]: spec.size now needs a value of at least 1",
        "    breaking[tighter-bound]: spec.size now needs a value below 5",
    ]


def test_refs_that_multiply_are_not_passed_as_harmless(diff):
    def ring(length):
        links = {f"n{n}": fields(a={"$ref": f"#/$defs/n{(n + 1) % length}"}) for n in range(length)}
        return with_schema({"$defs": links, "$ref": "#/$defs/n0"})

    assert breaks(diff(ring(2), ring(3))) == []
    assert breaks(diff(ring(41), ring(43))) == [("not-compared", "/component/schema")]


def shuffled(value, chance):
    if isinstance(value, dict):
        return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}
    return [shuffled(item, chance) for item in chance.sample(value, len(value))] if isinstance(value, list) else value


def test_one_change_is_found_among_any_number_of_reorderings(diff):
    def schema(last):
        branches = [{"required": ["x", "y", "z"], **fields(n={"enum": [n, "other"]})} for n in range(9)]
        return fields(many={"enum": list(range(5000))}, some={"anyOf": branches}, last=last)

    assert diff(with_schema(schema(STRING)), with_schema(shuffled(schema(STRING), random.Random(1)))) == []
    changes = diff(with_schema(schema(STRING)), with_schema(shuffled(schema(INTEGER), random.Random(2))))
    assert changes[0]["differences"] == [
        {
            "pointer": "/component/schema/properties/last/type",
            "path": "last",
            "keyword": "type",
            "before": "string",
            "after": "integer",
        }
    ]


def test_the_order_of_data_and_of_paths_counts(diff):
    def release(step):
        sink = selector("Widget")
        sink["patch"]["mutatedRef"] = [["configuration", "spec", name] for name in ["size", "target"][::step]]
        return {RELATIONSHIP: relationship(sink=sink), **with_schema({"default": {"enum": [1, 2][::step]}})}

    assert [len(change["differences"]) for change in diff(release(1), release(-1))] == [2, 2]


def test_a_selector_put_first_is_one_difference(diff):
    rule, first = relationship(), selector("Gadget", source="configuration.spec.target")
    rule["selectors"][0]["allow"]["from"].insert(0, first)
    (difference,) = diff({}, {RELATIONSHIP: rule})[0]["differences"]
    assert (difference["pointer"], difference["after"]["patch"]) == ("/selectors/0/allow/from/0", first["patch"])


def test_long_texts_are_shown_where_they_part(diff, meshpack):
    diff(*(with_schema({"description": "é" * 200 + f" is {word}"}) for word in ("optional", "ignored")))
    assert (
        f'...{"é" * 8} is optional" -> ...{"é" * 8} is ignored"'
        in meshpack("diff", "old", "new", "--verbose", status=1).stdout
    )


def test_differences_past_the_memory_for_pointers_are_counted(diff):
    def release(value):
        return with_schema({"x" * 100_000: dict.fromkeys(map(str, range(100)), value)})

    (change,) = diff(release(1), release(2))
    assert change["unlistedDifferences"] == 100 - len(change["differences"]) > 0


SINK = "/selectors/0/allow/to/0/patch/mutatedRef/0"


def test_a_removed_field_breaks_the_relationship_that_writes_it(diff, meshpack):
    changes = diff({}, {WIDGET: component("Widget", {"size": INTEGER})})
    assert [change["change"] for change in changes] == ["changed", "affected"]
    assert breaks(changes) == [("removed-field", f"{SPEC}/properties/target"), ("broken-path", SINK)]
    assert "breaking[removed-field]: spec.target is removed" in meshpack("diff", "old", "new", status=1).stdout


@pytest.mark.parametrize("gone, pointer", [(None, ""), (component("Widget", status="ignored"), "/status")])
def test_a_removed_or_ignored_component_breaks(diff, gone, pointer):
    assert sorted(breaks(diff({}, {WIDGET: gone}))) == [("broken-path", SINK), ("removed-component", pointer)]


def test_a_path_breaks_in_a_model_that_a_pattern_selects(diff):
    old = {RELATIONSHIP: relationship(model_name="^ac")}
    assert ("broken-path", SINK) in breaks(diff(old, {**old, WIDGET: component("Widget", {"size": INTEGER})}))


def test_a_path_that_is_edited_to_lead_nowhere_breaks(diff):
    edited = relationship(sink=selector("Widget", sink="configuration.spec.typo"))
    assert breaks(diff({}, {RELATIONSHIP: edited})) == [("broken-path", SINK)]


def test_a_relationship_that_gains_a_kind_still_has_its_paths_checked(diff):
    rule = relationship()
    rule["selectors"][0]["allow"]["from"].append(selector("Widget", source="configuration.spec.typo"))
    changes = diff({}, {RELATIONSHIP: rule, WIDGET: component("Widget", {"size": INTEGER})})
    assert [pointer for reason, pointer in breaks(changes) if reason == "broken-path"] == [SINK]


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
    assert "- field z" in meshpack("diff", "old", "new", "--verbose", status=1).stdout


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


def components_in(folder):
    definitions = [json.loads(path.read_text())["component"] for path in folder.glob("*/components/*.json")]
    return {f"component {item['kind']} ({item['version']})": item for item in definitions}


def test_the_real_changes_between_two_kubernetes_versions_are_named(meshpack, work, shared):
    with tarfile.open(shared / "catalog-2024.tar.gz") as catalog:
        wanted = (entry for entry in catalog if entry.isfile() and "kubernetes/" in entry.name)
        write_files(work, {entry.name: catalog.extractfile(entry).read() for entry in wanted})
    old, new = (next(work.glob(f"**/kubernetes/{version}")) for version in ("v1.25.2", "v1.31.1"))
    changes = meshpack.json("diff", old, new, "--breaking", status=1)["changes"]
    by_label = {change["label"]: change for change in changes if change["type"] == "component"}
    before, after = components_in(old), components_in(new)
    for kind, expected in ("added", after.keys() - before.keys()), ("removed", before.keys() - after.keys()):
        assert {label for label, change in by_label.items() if change["change"] == kind} == expected

    def messages(label):
        return [item["message"] for item in by_label[f"component {label}"]["breaks"]]

    assert messages("FlowSchema (flowcontrol.apiserver.k8s.io/v1beta2)") == ["the component is removed"]
    assert messages("Pod (v1)") == ["spec.hostAliases[].ip is newly required"]
    assert "spec.volumeClaimTemplates[].status.resizeStatus is removed" in messages("StatefulSet (apps/v1)")
    assert messages("APIService (apiregistration.k8s.io/v1)") == [], "its fields only moved into an allOf"
    (affected,) = (change for change in changes if change["change"] == "affected")
    assert "configuration.regarding.name of Event" in affected["breaks"][0]["message"]
