"""What the server rewrites is never a difference, and whatever else changes always is, with its pointer."""

import json

import pytest

from support import models
from support.cli import findings
from support.importing import RELATIONSHIP, package, verdicts

ID = "11111111-2222-3333-4444-555555555555"
TIME = "2024-05-06T07:08:09Z"
ICON = '<svg xmlns="http://www.w3.org/2000/svg"/>'
ICONS = dict.fromkeys(["svgColor", "svgWhite", "svgComplete"], ICON)
FREE = {"zero": 0, "no": False, "list": [1, "two"], "text": "t"}
CAPABILITY = {
    **dict.fromkeys(["schemaVersion", "version", "displayName", "description", "kind", "type", "subType", "key"], "c"),
    "status": "enabled",
    "entityState": ["declaration"],
    "metadata": {"free": FREE},
}


def rich_files():
    """Every part of the three kinds that a server keeps."""
    reference = {"name": "acme", "version": "v1.0.0", "model": {"version": "v1.0.0"}, "registrant": {"kind": "github"}}
    match = {"from": [{"kind": "self", "mutatorRef": [["displayName"]]}], "to": [{"kind": "Widget"}]}
    source = models.selector("Gadget", source="displayName", model=reference, match=match)
    relationship = models.relationship(
        source | {"match_strategy_matrix": [["equal"]]},
        capabilities=[CAPABILITY],
        metadata={"description": "d", "isAnnotation": True, "styles": {"line-style": "dotted", "opacity": 0.5}},
    )
    relationship["selectors"][0]["deny"] = {"from": [{"kind": "Widget"}], "to": [{"kind": "Gadget"}]}
    component = models.component(
        "Widget",
        description="d",
        capabilities=[CAPABILITY],
        configuration={"spec": FREE},
        metadata={"isNamespaced": True, "published": True, "genealogy": "g", "instanceDetails": FREE, "own": FREE},
        styles={"shape": "circle", "width": 0, "opacity": 0.25, "z-index": 3, "position": {"x": 1, "y": 2}, "own": "o"},
    )
    metadata = {"primaryColor": "#336699", "isAnnotation": True, "capabilities": [CAPABILITY], "own": FREE}
    model = models.model(description="d", subCategory="s", metadata=metadata)
    return {"model.json": model, "components/Widget.json": component, RELATIONSHIP: relationship}


def leaves(value, path=()):
    if not isinstance(value, (dict, list)):
        yield path
    for key, member in (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    ):
        yield from leaves(member, (*path, key))


def altered(definition, path):
    parent = result = json.loads(json.dumps(definition))
    for key in path[:-1]:
        parent = parent[key]
    old = parent[path[-1]]
    parent[path[-1]] = not old if isinstance(old, bool) else old + ("x" if isinstance(old, str) else 1)
    return result


def is_identity(file, path):
    """These make another definition, or an invalid one."""
    if file == "model.json":
        return path in [("schemaVersion",), ("name",), ("model", "version")]
    if file == RELATIONSHIP:
        return path[0] in ("schemaVersion", "kind", "type", "subType") or (path[2:3], path[5:]) == (
            ("allow",),
            ("kind",),
        )
    return path[0] in ("schemaVersion", "component")


@pytest.mark.parametrize("file", rich_files())
def test_every_changed_value_is_found_at_its_pointer(meshpack, work, registry, file):
    files = rich_files()
    meshpack("import", package(work, files))
    assert verdicts(meshpack.json("verify", "acme", "--db", registry.db)) == {}
    paths = [path for path in leaves(files[file]) if not is_identity(file, path)]
    for number, path in enumerate(paths):
        models.write_model(work / "variants" / f"{number:03}", files=files | {file: altered(files[file], path)})
    report = meshpack.json("verify", "variants", status=1)
    assert len(paths) > 25
    assert [each["pointer"] for each in findings(report, "changed")] == ["/" + "/".join(map(str, p)) for p in paths]


@pytest.mark.parametrize(
    "spec, pointer",
    [
        ({"size": {"type": "integer"}}, "target"),
        ({"size": {"type": "integer", "default": 0}, "target": {"type": "string"}}, "size/default"),
        ({"size": {"type": "integer"}, "target": {"type": "string"}, "a/b~": {}}, "a~1b~0"),
    ],
)
def test_a_changed_schema_has_a_pointer_into_it(meshpack, work, registry, spec, pointer):
    meshpack("import", package(work))
    report = meshpack.json(
        "verify", package(work, {"components/Widget.json": models.component("Widget", spec)}), status=1
    )
    assert findings(report, "changed")[0]["pointer"] == f"/component/schema/properties/spec/properties/{pointer}"


def test_a_schema_that_is_only_laid_out_anew_has_not_changed(meshpack, work, registry):
    meshpack("import", package(work))
    widget = models.component("Widget")
    widget["component"]["schema"] = json.dumps(json.loads(widget["component"]["schema"]), indent=1, sort_keys=True)
    meshpack("verify", package(work, {"components/Widget.json": widget}))


def test_a_great_change_is_cut_short(meshpack, work, registry):
    meshpack("import", package(work))
    spec = {f"field{n}": {"description": "é" * 99} for n in range(1500)}
    report = meshpack.json(
        "verify", package(work, {"components/Widget.json": models.component("Widget", spec)}), status=1
    )
    (finding,) = findings(report, "changed")
    assert finding["message"].endswith(" and more") and len(finding["message"]) < 2000


def without(definition, *keys):
    return {key: value for key, value in definition.items() if key not in keys}


REWRITTEN = {
    "ids, counts and times": {
        "model.json": models.model(id=ID, connection_id=ID, components_count=9, created_at=TIME)
        | {"category": {"id": ID, "name": "Tools"}, "registrant": {"kind": "github", "id": ID, "status": "discovered"}},
        "components/Widget.json": models.component("Widget", id=ID, createdAt=TIME, updatedAt=TIME),
        RELATIONSHIP: models.relationship(id=ID),
    },
    "a full registrant": {
        "model.json": models.model()
        | {
            "registrant": {
                **{"kind": "github", "name": "GitHub", "type": "registry", "subType": "a", "sub_type": "b"},
                **{"user_id": ID, "credential_id": ID, "created_at": TIME, "deleted_at": None, "metadata": {"a": 1}},
            }
        }
    },
    "icons": {
        "model.json": models.model(metadata=ICONS),
        "components/Widget.json": models.component("Widget", styles=ICONS),
        RELATIONSHIP: models.relationship(metadata={"styles": ICONS}),
    },
    "model blocks": {
        "components/Widget.json": models.component("Widget", model=models.model("other"), modelReference={"name": "x"}),
        RELATIONSHIP: models.relationship(model={"name": "other", "model": {"version": "v9"}}),
    },
    "absent keys": {
        "model.json": without(models.model(), "category", "metadata", "version", "displayName"),
        "components/Widget.json": without(models.component("Widget"), "metadata", "format", "version"),
        RELATIONSHIP: without(models.relationship(sink={"kind": "Widget"}), "status", "metadata", "evaluationQuery"),
    },
    "filler": {
        "components/Widget.json": models.component("Widget", styles={}, capabilities=[], configuration={}, id=None),
        RELATIONSHIP: models.relationship(
            sink={"kind": "Widget", "id": models.NIL, "match": {}, "patch": None, "model": None}, capabilities=None
        ),
    },
    "dropped keys": {
        "model.json": models.model(colour="red"),
        RELATIONSHIP: models.relationship(
            sink=models.selector("Widget", matchStrategyMatrix=[["equal"]], note="x"), metadata={"styles": {"own": 1}}
        ),
    },
    "numbers": {
        "components/Widget.json": models.component(
            "Widget",
            version=2,
            styles={"opacity": 0.123456789, "width": 1.0, "position": {"x": 0, "y": 1e21}},
            configuration={"big": 2**63 + 1, "small": 1e-7, "whole": 3.0, "nothing": None},
        )
    },
    "a schema with no properties": {
        "components/Widget.json": models.component("Widget", component={"kind": "Widget", "schema": "{}"})
    },
    "an annotation": {
        "components/Note.json": models.component("Note", component={"kind": "Note"}, metadata={"isAnnotation": True})
    },
    "newer versions": {
        "model.json": models.model(schemaVersion="models.meshery.io/v1beta2"),
        "components/Widget.json": models.component("Widget", schemaVersion="components.meshery.io/v1beta3"),
        RELATIONSHIP: models.relationship(schemaVersion="relationships.meshery.io/v1beta3"),
    },
}


@pytest.mark.parametrize("case", REWRITTEN)
def test_a_healthy_import_shows_no_difference_and_can_be_backed_up(meshpack, work, registry, case):
    meshpack("import", package(work, REWRITTEN[case] | {"components/Spare.json": models.component("Spare")}))
    assert verdicts(meshpack.json("verify", "acme")) == {}
    assert verdicts(meshpack.json("verify", "acme", "--db", registry.db)) == {}
    backup = meshpack.json("import", package(work, REWRITTEN[case]), "--replace", "--prune")["models"][0]["backup"]
    meshpack("import", backup, "--replace")
    assert verdicts(meshpack.json("verify", "acme")) == {"extra": 1}


@pytest.mark.parametrize(
    "pointer, empty",
    [
        ("/selectors/0/deny", {"from": [], "to": []}),
        ("/selectors/0/deny", {}),
        ("/metadata/isAnnotation", False),
        ("/selectors/0/allow/from/0/model", {}),
        ("/selectors/0/allow/from/0/kind", ""),
    ],
)
def test_an_empty_value_that_an_engine_tells_from_absence_is_a_change(meshpack, work, registry, pointer, empty):
    holder = definition = models.relationship()
    *path, key = pointer.split("/")[1:]
    for step in path:
        holder = holder[int(step) if step.isdigit() else step]
    del holder[key]
    before = models.write_files(work / "before", models.model_files() | {RELATIONSHIP: definition})
    holder[key] = empty
    after = models.write_files(work / "after", models.model_files() | {RELATIONSHIP: definition})
    assert key in meshpack("diff", before, after, status=None).stdout
    meshpack("import", before)
    for old, new in ((before, after), (after, before)):
        for command in ("verify", "import"):
            assert [each["pointer"] for each in findings(meshpack.json(command, new, status=1), "changed")] == [pointer]
        meshpack("import", new, "--replace")
        meshpack("verify", new)
