"""`diff` of whole catalogs, its dotted paths, and the breaks that a baseline accepts."""

import json
import shutil

from support.cli import rules
from support.models import component, write_files, write_model

WIDGET = "components/Widget.json"
TEXT = {"type": "string"}


def widget(**fields):
    return {WIDGET: component("Widget", {"target": TEXT, **fields})}


def outline(report):
    return [
        (change["model"], change["version"], change["change"], change["type"], change["breaking"])
        for change in report["changes"]
    ]


def test_each_model_is_compared_with_the_version_before_it(meshpack, work):
    for name, version in [("acme", "v1.9.0"), ("gone", "v1.0.0"), ("kept", "v1.0.0"), ("kept", "v2.0.0")]:
        write_model(work / "old", name, version)
    write_model(work / "old", version="v1.2.0", files=widget(old=TEXT))
    write_files(work / "old", {"blank/v1/model.json": ""})
    shutil.copytree(work / "old", work / "new")
    assert meshpack("diff", "old", "new").stdout == "No differences.\n"

    shutil.rmtree(work / "new/gone")
    shutil.rmtree(work / "new/kept/v1.0.0")
    (work / "new/kept").rename(work / "new/moved")
    write_model(work / "new", version="v1.10.0")
    write_model(work / "new", "fresh")
    assert outline(meshpack.json("diff", "old", "new", status=1)) == [
        ("acme", "v1.10.0", "changed", "model", False),
        ("fresh", "v1.0.0", "added", "model", False),
        ("gone", "v1.0.0", "removed", "model", True),
        ("kept", "v1.0.0", "removed", "model", False),
    ]


def test_a_catalog_equals_its_archives(meshpack, work):
    write_model(work / "models"), write_model(work / "models", "other")
    meshpack("build", "models", "--all", "--output", "dist")
    meshpack("diff", "models", "dist")
    (work / "empty").mkdir()
    assert "empty holds no definitions" in meshpack("diff", "empty", "dist", status=1).stderr


def test_a_model_that_becomes_unreadable_fails_and_one_that_is_mended_does_not(meshpack, work):
    for side in ("good", "bad"):
        write_model(work / side), write_model(work / side, "other")
    write_files(work / "bad/acme/v1.0.0", {WIDGET: "{"})
    assert rules(meshpack.json("diff", "good", "bad", "--breaking", status=1)) == ["unreadable-model"]
    assert meshpack.json("diff", "bad", "good", "--breaking")["summary"]["notCompared"] == 1


def test_fields_are_named_by_dotted_paths_and_descriptions_are_counted(meshpack, work):
    def fields(word, **port):
        ports = {"type": "array", "items": {"type": "object", "properties": {"name": TEXT, **port}}}
        return {"ports": ports, **{f"f{number}": {**TEXT, "description": word} for number in range(30)}}

    modes = [{"allOf": [{"enum": ["a", "b"][:count]}]} for count in (1, 2)]
    box = {"type": "object", "properties": {"description": TEXT}}
    write_model(
        work / "old", files=widget(**fields("old", gone=TEXT), size=TEXT, mode=modes[0], box={"type": "object"})
    )
    write_model(work / "new", files=widget(**fields("new"), size={"type": "integer"}, mode=modes[1], box=box))
    lines = meshpack("diff", "old", "new", status=1).stdout.splitlines()
    assert [line.strip() for line in lines if line[4] in "+-~"] == [
        "- field spec.ports[].gone (string)",
        '~ field spec.size, type: "string" -> "integer"',
        '+ field spec.mode, enum: "b"',
        "+ field spec.box.description (string)",
        "~ 30 descriptions",
    ]
    assert (
        '~ field spec.f29, description: "old" -> "new"' in meshpack("diff", "old", "new", "--verbose", status=1).stdout
    )
    [change] = meshpack.json("diff", "old", "new", status=1)["changes"]
    assert ("spec.size", "type") in [(each["path"], each.get("keyword")) for each in change["differences"]]


def test_fields_that_move_into_an_all_of_are_not_shown_as_removed(meshpack, work):
    def box(*names):
        return {"type": "object", "properties": dict.fromkeys(names, TEXT)}

    write_model(work / "old", files=widget(box=box("kept", "gone")))
    write_model(work / "new", files=widget(box={"allOf": [box("kept", "fresh")]}))
    lines = meshpack("diff", "old", "new", status=1).stdout.splitlines()
    assert lines[2:-1] == ["    + field spec.box.fresh (string)", "    - field spec.box.gone (string)"]


def test_a_baseline_accepts_the_reviewed_breaks_and_no_others(meshpack, work):
    def diff(*words, status=0):
        return meshpack.json("diff", "old", "new", "--baseline", "known.json", *words, status=status)

    write_model(work / "old", files=widget(size=TEXT, mode={"enum": ["a", "b", "c"]}))
    write_model(work / "new", files=widget(mode={"enum": ["a", "b"]}))
    diff("--update-baseline")
    meshpack("validate", "new", "--baseline", "known.json", "--update-baseline")
    [change] = diff()["changes"]
    assert (change["breaking"], len(change["accepted"])) == (False, 2)

    write_model(work / "new", files=widget(mode={"enum": ["a", "c"]}))
    [change] = diff("--breaking", status=1)["changes"]
    assert [each["reason"] for each in change["breaks"]] == ["removed-value"]
    diff("--update-baseline")
    assert len(json.loads((work / "known.json").read_text())["findings"]) == 2


def test_it_needs_two_sources_or_a_ref(meshpack):
    for words in ([], ["a"], ["a", "b", "--changed", "main"]):
        assert "OLD NEW, or --changed REF" in meshpack("diff", *words, status=2).stderr
