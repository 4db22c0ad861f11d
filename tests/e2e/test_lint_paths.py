"""Paths are held against the schema of the component that they are read from."""

import json
import resource

import pytest
import yaml
from support import models
from support.cli import SANITIZED, findings, rules
from support.linting import ALIAS, BINDING, FILE, INVENTORY, LABELS, NAME, STRING, TARGET
from support.linting import array, entry, into, item, lint, matching, obj, only_warning, relation, text_at, with_schema

BACKEND = obj(backend=obj(service=obj(name=STRING, port=obj(number={"type": "integer"}))))
INGRESS = obj(spec={"allOf": [obj(rules=array(obj(http=obj(paths=array(BACKEND)))))]})
RULE = "configuration.spec.rules.0.http.paths.0"
POD = obj(spec=obj(containers=array(obj(name=STRING, env=array(obj(name=STRING))))))
CRON = obj(spec=obj(job=obj(image=STRING, spec=obj(image=STRING, template=obj(name=STRING)))))
SPEC = obj(
    spec=obj(workspaceID=STRING, size={"type": "integer"}, tags={"type": "object", "additionalProperties": STRING})
)


@pytest.mark.parametrize(
    "schema, path, rule, segment, advice",
    [
        (INGRESS, f"{RULE}.backend.serviceName", "unknown-path", "serviceName", f"use {RULE}.backend.service.name"),
        (SPEC, "configuration.spec.workspaceId", "unknown-path", "workspaceId", "use configuration.spec.workspaceID"),
        (SPEC, "configuration.spec.workspceID", "unknown-path", "workspceID", "use configuration.spec.workspaceID"),
        (SPEC, "configuration.spec.tgs.a.b", "unknown-path", "tgs", "did you mean `tags`?"),
        (SPEC, "configuration.workspaceID", "unknown-path", "workspaceID", "add `spec`"),
        (SPEC, "configuration.spec.spec.workspaceID", "unknown-path", "spec", "drop `spec`"),
        (SPEC, "configuration.spec.colour", "unknown-path", "colour", "workspaceID, size, tags"),
        (SPEC, "configuration.spec.size.unit", "unknown-path", "unit", "end the path at configuration.spec.size"),
        (SPEC, "configuration.spec.tags.a.b", "unknown-path", "b", "end the path"),
        (SPEC, "configuration.spec.0", "unknown-path", "0", "use one of its fields"),
        (SPEC, "configuration.status.id", "unknown-path", "status", "a design has none"),
        (SPEC, "configuration.metdata.name", "unknown-path", "metdata", "use configuration.metadata.name"),
        (SPEC, "configuration.spec.target", "unknown-path", "target", "it fits the other side, Gadget"),
        (CRON, "configuration.spec.template.name", "unknown-path", "template", "spec.job.spec.template.name"),
        (CRON, "configuration.spec.image", "unknown-path", "image", "use one of its fields"),
        (POD, "configuration.spec.containers.name", "unknown-path", "name", "configuration.spec.containers.0.name"),
        (POD, "configuration.spec.containers.image", "unknown-path", "image", "put an index"),
        (SPEC, "displayname", "unknown-path", "displayname", "use displayName"),
        (SPEC, "displayName.first", "unknown-path", "first", "use displayName"),
        (SPEC, "component.apiVersion", "unknown-path", "apiVersion", "use component.version"),
        (SPEC, "component.spec.size", "unknown-path", "spec", "lies under `configuration`"),
        (SPEC, "configuration.namespace", "unknown-path", "namespace", "use configuration.metadata.namespace"),
        (SPEC, "configuration.displayName", "unknown-path", "displayName", "use displayName"),
        (SPEC, "configuration.Metadata.name", "unknown-path", "Metadata", "case matters"),
        (SPEC, ["configuration", "spec", None], "unknown-path", None, "use one of its fields"),
        (SPEC, "Metadata.name", "path-root", "Metadata", "use configuration.metadata.name"),
        (SPEC, ["configuration", "metadata.name"], "path-root", "metadata.name", '"metadata", "name"]'),
        (SPEC, "spec.size", "path-root", "spec", "use configuration.spec.size"),
        (SPEC, "spec.colour", "path-root", "spec", "even then configuration.spec has no field `colour`"),
        (SPEC, "metadata.labels", "path-root", "metadata", "use configuration.metadata.labels"),
        (SPEC, "status.id", "path-root", "status", "a design has none"),
        (SPEC, "namespace", "path-root", "namespace", "use configuration.metadata.namespace"),
        (SPEC, "name", "path-root", "name", "use displayName"),
        (SPEC, ["spec.size"], "path-root", "spec.size", '["configuration", "spec", "size"]'),
        (POD, ["configuration", "spec.containers[0].name"], "path-root", "spec.containers[0].name", '"0", "name"]'),
        (POD, "configuration.spec.containers._.env._.name", "path-wildcard", "_", "use an index"),
        (POD, "configuration.spec.containers.0.env._.name", "path-wildcard", "_", "use an index"),
        (POD, "configuration.spec._.name", "path-wildcard", "_", "name a field"),
        (SPEC, "configuration.spec.tags._", "path-wildcard", "_", "name a field"),
        (POD, "configuration.spec.containers.0.env", "type-mismatch", "env", "configuration.spec.containers.0.env.0"),
        (SPEC, "configuration.spec.size", "type-mismatch", "size", "of the same type"),
    ],
)
def test_a_bad_path_is_reported_at_its_segment_with_a_fix(meshpack, work, schema, path, rule, segment, advice):
    warning = only_warning(lint(meshpack, into(path, schema)))
    assert warning["rule"] == rule
    assert text_at(work, warning).startswith(json.dumps(segment))
    assert warning["pointer"].startswith("/selectors/0/allow/to/0/patch/mutatedRef/0/")
    assert advice in warning["help"]


def binding(role_path):
    grant = with_schema("RoleBinding", obj(roleRef=obj(name=STRING), subjects=array(obj(name=STRING))))
    role = matching("Gadget", entry("self", reads="displayName"), entry("RoleBinding", writes=role_path))
    subject = entry("RoleBinding", writes="configuration.subjects._.name")
    user = matching("Widget", subject, entry("self", reads="displayName"))
    return {"components/RoleBinding.json": grant, FILE: relation(role, user, BINDING)}


def test_a_match_path_is_resolved_in_the_third_component(meshpack):
    warning = only_warning(lint(meshpack, binding("configuration.spec.roleRef.name")))
    assert (warning["rule"], warning["help"]) == ("unknown-path", "drop `spec`: use configuration.roleRef.name")
    assert warning["pointer"] == "/selectors/0/allow/from/0/match/to/0/mutatedRef/0/1"
    assert lint(meshpack, binding("configuration.roleRef.name"), "--strict")["findings"] == []


@pytest.mark.parametrize("nothing", [None, []])
def test_an_empty_path_among_others_finds_nothing(meshpack, nothing):
    pair = relation(item("Gadget", reads=["displayName", "id"]), item("Widget", writes=[TARGET, nothing]))
    warning = only_warning(lint(meshpack, pair))
    assert (warning["rule"], warning["pointer"]) == ("path-root", "/selectors/0/allow/to/0/patch/mutatedRef/1")


def test_label_paths_are_resolved(meshpack):
    sides = [
        item(kind, match={"refs": [["configuration", "spec", key]]})
        for kind, key in (("Gadget", "size"), ("Widget", "x"))
    ]
    assert only_warning(lint(meshpack, relation(*sides, LABELS)))["pointer"] == "/selectors/0/allow/to/0/match/refs/0/2"


@pytest.mark.parametrize(
    "source, expected",
    [
        ("configuration.spec.containers._", []),
        ("configuration.spec.containers.0.env._", []),
        ("configuration", ["engine-fault"]),
        ("configuration.spec.contaners._", ["unknown-path"]),
        ("configuration.spec.size.unit", ["unknown-path"]),
        ("configuration.spec.target", ["never-matches"]),
        ("configuration.spec.containers._.env", ["never-matches"]),
    ],
)
def test_the_source_of_an_alias_is_read_in_the_parent(meshpack, source, expected):
    alias = relation(item("Gadget", reads=source), item("Widget", writes="configuration.spec.containers._"), ALIAS)
    assert rules(lint(meshpack, {FILE: alias, "components/Widget.json": with_schema("Widget", POD)})) == expected


CLOSED = obj(known=STRING)
TREE = {"$defs": {"a/node": obj(known=STRING, next={"$ref": "#/$defs/a~1node"})}}


@pytest.mark.parametrize(
    "spec, good, bad",
    [
        ({"allOf": [obj(other=STRING), CLOSED]}, "known", "unknown"),
        ({"anyOf": [obj(other=STRING), CLOSED, {"type": "null"}]}, "known", "unknown"),
        ({"oneOf": [STRING, CLOSED]}, "known", "unknown"),
        ({**CLOSED, "oneOf": [{"required": ["known"]}, {"not": {}}]}, "known", "unknown"),
        ({**obj(other=STRING), "if": {}, "then": CLOSED}, "known", "unknown"),
        ({"type": "object", "additionalProperties": CLOSED}, "any.known", "any.unknown"),
        ({"$ref": "#/$defs/a~1node"}, "next.next.next.known", "next.next.unknown"),
        ({"type": ["array", "null"], "items": [STRING, CLOSED]}, "1.known", "1.unknown"),
        (obj(port={"x-kubernetes-int-or-string": True}), "port", "port.number"),
        (obj(known=STRING, none={"type": "object", "additionalProperties": False}), "known", "none.any"),
    ],
)
def test_composed_schemas_are_followed_and_still_checked(meshpack, spec, good, bad):
    schema = {**obj(spec=spec), **TREE}
    assert lint(meshpack, into(f"configuration.spec.{good}", schema))["findings"] == []
    assert rules(lint(meshpack, into(f"configuration.spec.{bad}", schema))) == ["unknown-path"]


@pytest.mark.parametrize(
    "spec",
    [
        {},
        True,
        {"type": "object"},
        {"type": "object", "properties": {}},
        {"type": "string", "format": "textarea"},
        {**CLOSED, "type": "string", "format": "textarea"},
        {**CLOSED, "additionalProperties": True},
        {**CLOSED, "patternProperties": {"^a": {}}},
        {**CLOSED, "x-kubernetes-preserve-unknown-fields": True},
        {"anyOf": [CLOSED, {"type": "object"}]},
        {"$ref": "#/properties/spec"},
    ],
)
def test_anything_may_lie_below_a_free_form_node(meshpack, spec):
    assert lint(meshpack, into("configuration.spec.any.0.thing", obj(spec=spec)))["findings"] == []


@pytest.mark.parametrize(
    "path",
    [
        "displayName",
        "component.kind",
        "component.version",
        "description",
        "model.name",
        "metadata.isNamespaced",
        "configuration.metadata.name",
        "configuration.metadata.labels",
        "configuration.metadata.ownerReferences.0.uid",
        ["configuration", "metadata", "labels", "app.kubernetes.io/name"],
        ["configuration", "spec", "tags", "size.example.com/name"],
    ],
)
def test_fields_of_the_component_its_metadata_and_dotted_keys_are_fine(meshpack, path):
    assert rules(lint(meshpack, into(path, SPEC))) == ([] if isinstance(path, str) else ["dotted-key"])


def test_a_path_is_fine_if_one_api_version_has_it(meshpack):
    files = {"components/Widget.v2.json": with_schema("Widget", SPEC, api_version="acme.example.com/v2")}
    assert lint(meshpack, {**files, **into("configuration.spec.workspaceID")})["findings"] == []
    assert lint(meshpack, {**files, **into(TARGET)})["findings"] == []
    assert rules(lint(meshpack, {**files, **into("configuration.spec.neither")})) == ["unknown-path"]


@pytest.mark.parametrize(
    "files",
    [
        into("configuration.spec.any", obj(spec={"$ref": "https://example.com/other.json"})),
        into("configuration.spec.any", obj(spec={**CLOSED, "$ref": "#/components/schemas/Gone"})),
        {**into(TARGET), "components/Widget.json": with_schema("Widget", "", metadata={"isAnnotation": True})},
        {FILE: relation(to=item("*", writes=TARGET))},
        {FILE: relation(to=item("^W.dget$", writes=TARGET))},
    ],
)
def test_a_path_that_cannot_be_checked_is_a_note(meshpack, files):
    assert rules(lint(meshpack, files, "--strict", "--disable", "dangling-ref")) == ["not-checked"]


@pytest.mark.parametrize(
    "source, sink, matrix, expected",
    [
        ({"type": "integer"}, {"type": "number"}, None, []),
        ({"type": "integer"}, {"anyOf": [{"type": "integer"}, STRING]}, None, []),
        ({"type": "integer"}, {"type": "string", "format": "int-or-string"}, None, []),
        ({"type": "integer"}, STRING, [["equal_as_strings"]], []),
        ({"type": "integer"}, STRING, None, ["type-mismatch"]),
        (CLOSED, STRING, [["equal_as_strings"]], ["type-mismatch"]),
        (CLOSED, {"type": "string", "format": "textarea"}, None, []),
        (array(STRING), array(STRING), None, ["type-mismatch"]),
    ],
)
def test_types_are_compared_across_a_pair(meshpack, source, sink, matrix, expected):
    files = {
        "components/Gadget.json": models.component("Gadget", {"target": source}),
        "components/Widget.json": models.component("Widget", {"target": sink}),
        FILE: relation(item("Gadget", reads=TARGET, match_strategy_matrix=[[*(matrix or [["equal"]])[0], "not_null"]])),
    }
    assert rules(lint(meshpack, files)) == expected


@pytest.mark.parametrize(
    "name, write",
    [
        ("a.json", lambda tree: json.dumps(tree, indent=4)),
        ("a.json", json.dumps),
        ("a.yaml", lambda tree: "# kept\n" + yaml.safe_dump(tree)),
        ("a.yaml", lambda tree: yaml.safe_dump(tree, default_flow_style=None, width=200).replace("\n", "\r\n")),
    ],
)
@pytest.mark.parametrize(
    "path", ["spec.target", "spec.Target", "configuration.Spec.TARGET", "Configuration.spec.Target"]
)
def test_fix_mends_a_root_and_case_and_nothing_else(meshpack, work, name, write, path):
    file = f"relationships/{name}"
    lint(meshpack, {FILE: None, file: write(into(path)[FILE])}, "--fix")
    assert (work / "acme/v1.0.0" / file).read_bytes() == write(into(TARGET)[FILE]).encode()


@pytest.mark.parametrize(
    "path", ["configuration.spec.taget", "configuration.target", "status.id", "configuration.spec.AB"]
)
def test_fix_leaves_a_guess_alone(meshpack, work, path):
    files = into(path, obj(spec=obj(target=STRING, ab=STRING, Ab=STRING)))
    only_warning(lint(meshpack, files, "--fix"))
    assert (work / "acme/v1.0.0" / FILE).read_bytes() == models.as_bytes(files[FILE])


def capped():
    """Sanitizers reserve terabytes of address space, so only the processor is capped under them."""
    resource.setrlimit(resource.RLIMIT_CPU, (60 if SANITIZED else 10,) * 2)
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (512 << 20,) * 2)


def validate_capped(meshpack, files):
    folder = models.write_model(meshpack.cwd, files=files)
    return meshpack.json("validate", folder, preexec_fn=capped, env={"MESHPACK_THREADS": "2"})


def doubling(levels, keyword):
    definitions = {f"d{i}": {keyword: [{"$ref": f"#/$defs/d{i + 1}"}] * 2} for i in range(levels)}
    return {**obj(spec={"$ref": "#/$defs/d0"}), "$defs": {**definitions, f"d{levels}": CLOSED}}


@pytest.mark.parametrize("keyword", ["allOf", "anyOf"])
def test_a_ref_bomb_is_resolved_without_being_expanded(meshpack, keyword):
    assert rules(validate_capped(meshpack, into("configuration.spec.unknown", doubling(60, keyword)))) == [
        "unknown-path"
    ]


def test_an_endless_chain_of_refs_is_left_unchecked(meshpack):
    report = validate_capped(meshpack, into("configuration.spec.unknown", doubling(20000, "allOf")))
    assert rules(report) == ["not-checked"]


def test_refs_that_multiply_a_wide_object_are_left_unchecked(meshpack):
    names = [f"field{i}" for i in range(20000)]
    schema = obj(**{name: {"$ref": "#"} for name in names})
    files = {**into("configuration." + ".".join(names), schema)}
    assert rules(validate_capped(meshpack, files)) == ["not-checked"]


@pytest.mark.parametrize("pattern", ["(a+)+b", "(a|aa)*(a|aa)*(a|aa)*b", "(.*){30}b", "(a{1,30}){1,30}b"])
def test_a_slow_regular_expression_in_a_selector_is_quick(meshpack, pattern):
    files = {f"components/{i}.json": models.component("a" * 200 + str(i)) for i in range(20)}
    report = validate_capped(meshpack, {**files, FILE: relation(item(pattern, reads="displayName"))})
    assert rules(report) == ["unknown-component"]


def test_a_set_of_millions_of_pairs_is_left_unchecked_but_its_paths_are_not(meshpack):
    children = [item("Widget", writes=f"configuration.metadata.labels.{i}th") for i in range(3000)]
    huge = relation([*children, item("Widget", writes="spec.target")], [NAME] * 3000, INVENTORY)
    report = validate_capped(meshpack, {FILE: huge})
    assert rules(report) == ["not-checked", "path-root"]
    assert "3001 by 3000 pairs" in findings(report, "not-checked")[0]["message"]


def test_an_edge_from_one_item_to_thousands_is_checked(meshpack):
    fields = [item("Widget", writes=f"configuration.metadata.labels.{i}th") for i in range(3000)]
    assert "not-checked" not in rules(validate_capped(meshpack, {FILE: relation(NAME, fields)}))
