"""On random edits of a model, diff, verify and import --dry-run agree on whether it changed."""

import copy
import json
import os
import random

import pytest

from support import models
from support.importing import package, verdicts

ROUNDS = 12
WIDGET, EDGE, SIBLINGS = "components/Widget.json", "relationships/edge.json", "relationships/siblings.json"


def original():
    """The model's files, with Widget's schema as an object."""
    capabilities = [
        {"kind": "action", "type": name, "displayName": name, "entityState": ["declaration", "instance"]}
        for name in ("configuration", "style")
    ]
    widget = models.component("Widget", capabilities=capabilities)
    widget["component"]["schema"] = {"type": "object", "properties": {"spec": {"type": "object"}}}
    spec_of({WIDGET: widget}).update(
        required=["size", "target", "mode"],
        properties={
            "size": {"anyOf": [{"type": "integer"}, {"enum": ["small", "large"]}]},
            "target": {"type": ["string", "null"]},
            "mode": {"enum": ["a", "b", "c"], "examples": ["a", "b"]},
        },
    )
    edge = models.relationship()
    edge["selectors"][0]["allow"]["from"].append(models.selector("Widget", source="displayName"))
    edge["selectors"] += models.relationship("Widget", "Gadget")["selectors"]
    labelled = [
        {"kind": kind, "model": {"name": "acme"}, "match": {"refs": [["configuration", "metadata", key]]}}
        for kind, key in (("*", "labels"), ("Widget", "annotations"))
    ]
    siblings = models.relationship(labelled[0], copy.deepcopy(labelled[0]), triple="hierarchical/sibling/matchlabels")
    siblings["selectors"][0]["allow"]["from"].append(labelled[1])
    files = {"model.json": models.model(), WIDGET: widget, EDGE: edge, SIBLINGS: siblings}
    return files | {f"components/{kind}.json": models.component(kind) for kind in ("Gadget", "Spare")}


def spec_of(files):
    return files[WIDGET]["component"]["schema"]["properties"]["spec"]


def field(files, name):
    return spec_of(files)["properties"][name]


HARMLESS = {
    "reorder required": lambda files: spec_of(files)["required"].reverse(),
    "reorder enum": lambda files: field(files, "mode")["enum"].reverse(),
    "reorder type": lambda files: field(files, "target")["type"].reverse(),
    "reorder anyOf": lambda files: field(files, "size")["anyOf"].reverse(),
    "reorder capabilities": lambda files: files[WIDGET]["capabilities"].reverse(),
    "reorder entityState": lambda files: files[WIDGET]["capabilities"][0]["entityState"].reverse(),
    "reorder sets": lambda files: files[EDGE]["selectors"].reverse(),
    "reorder selectors": lambda files: [each["allow"]["from"].reverse() for each in files[EDGE]["selectors"]],
    "blank text": lambda files: files[WIDGET].update(description=""),
    "null": lambda files: files[WIDGET].update(styles=None),
    "false": lambda files: files[WIDGET]["metadata"].update(published=False),
    "nil id": lambda files: files[EDGE].update(id=models.NIL),
}
# Each gives the state that it puts one definition in.
CHANGES = {
    "rename the model": ("changed", lambda files: files["model.json"].update(displayName="Other")),
    "require less": ("changed", lambda files: spec_of(files)["required"].pop()),
    "allow another value": ("changed", lambda files: field(files, "mode")["enum"].append("d")),
    "reorder data": ("changed", lambda files: field(files, "mode")["examples"].reverse()),
    "reorder rival selectors": ("changed", lambda files: files[SIBLINGS]["selectors"][0]["allow"]["from"].reverse()),
    "describe": ("changed", lambda files: files[EDGE]["metadata"].update(description="New")),
    "add a component": ("missing", lambda files: files.update({"components/New.json": models.component("New")})),
    "add a relationship": (
        "missing",
        lambda files: files.update({"relationships/new.json": models.relationship("Spare")}),
    ),
    "remove a component": ("extra", lambda files: files.pop("components/Spare.json")),
    "remove a relationship": ("extra", lambda files: files.pop(EDGE)),
}


def with_shuffled_keys(value, rng):
    if isinstance(value, dict):
        return {key: with_shuffled_keys(value[key], rng) for key in rng.sample(list(value), len(value))}
    return [with_shuffled_keys(item, rng) for item in value] if isinstance(value, list) else value


def write(work, files, rng):
    files = with_shuffled_keys(files, rng)
    component = files[WIDGET]["component"]
    component["schema"] = json.dumps(component["schema"], indent=rng.choice([None, 2]))
    return package(work, dict.fromkeys(models.model_files()) | files)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MESHPACK_TEST_SEEDS", 2))))
def test_diff_verify_and_import_agree(meshpack, work, registry, seed):
    rng = random.Random(seed)
    meshpack("build", write(work, original(), rng), "--output", "old.tar")
    meshpack("import", "old.tar")
    for change in rng.sample([*CHANGES, None, None], ROUNDS):
        files, harmless = original(), rng.sample(list(HARMLESS), rng.randrange(len(HARMLESS) // 2, len(HARMLESS) + 1))
        for name in harmless:
            HARMLESS[name](files)
        state = None
        if change:
            state, edit = CHANGES[change]
            edit(files)
        source, expected, edits = write(work, files, rng), {state: 1} if state else {}, (change, harmless)

        summary = meshpack.json("diff", "old.tar", source, status=1 if state else 0)["summary"]
        in_diff = {"changed": summary["changed"], "missing": summary["added"], "extra": summary["removed"]}
        assert {key: count for key, count in in_diff.items() if count} == expected, edits
        verified = meshpack.json("verify", source, status=1 if state in ("changed", "missing") else 0)
        assert verdicts(verified) == expected, edits
        planned = meshpack.json("import", "--dry-run", source, status=1 if state == "changed" else 0)
        assert verdicts(planned) == expected, edits
        assert planned["models"][0]["action"] == {"changed": "refuse", "missing": "add"}.get(state, "none"), edits


def test_a_reordered_relationship_is_not_added_again_as_a_part(meshpack, work, registry):
    rng, files = random.Random(0), original()
    meshpack("import", write(work, files, rng))
    before = registry.counts()
    for edit in HARMLESS.values():
        edit(files)
    assert meshpack.json("import", "--partial", write(work, files, rng))["models"][0]["action"] == "none"
    assert registry.counts() == before
