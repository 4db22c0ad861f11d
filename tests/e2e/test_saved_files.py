"""Files as people save them give the same archive content as clean ones, or a message that names the cause."""

import json
import os

import pytest
import yaml

from support.cli import findings, rules
from support.models import as_bytes, component, layer_files, model, model_files, relationship, write_files, write_model

WIDGET = "components/Widget.json"


def build(meshpack, folder, *flags):
    """The report, and the packed files by their path in the model."""
    report = meshpack.json("build", folder, "--output", "out.tar", *flags)
    return report, layer_files(meshpack.cwd / "out.tar")


def definitions(files):
    return sorted(json.dumps(json.loads(data.decode("utf-8")), sort_keys=True) for data in files.values())


def packed(files, name):
    (data,) = (data for path, data in files.items() if path.endswith(name))
    return json.loads(data)


def accented_model():
    return {**model_files(), "model.json": model(description="Café ☕ 😀 a/b")}


def as_json(definition, **options):
    return json.dumps(definition, **{"indent": 2, "ensure_ascii": False, **options}) + "\n"


def as_yaml(definition, **options):
    return yaml.safe_dump(definition, allow_unicode=True, **options)


WAYS = {
    "byte-order mark": (".json", lambda d: as_json(d).encode("utf-8-sig")),
    "utf-16": (".json", lambda d: as_json(d).encode("utf-16")),
    "utf-16 big-endian": (".json", lambda d: b"\xfe\xff" + as_json(d).encode("utf-16-be")),
    "crlf": (".json", lambda d: as_json(d).replace("\n", "\r\n")),
    "tabs": (".json", lambda d: as_json(d, indent="\t")),
    "one line": (".json", lambda d: as_json(d, indent=None, separators=(",", ":"))),
    "php escapes": (".json", lambda d: as_json(d, ensure_ascii=True).replace("/", "\\/")),
    "upper-case extension": (".JSON", as_json),
    "yml": (".yml", as_yaml),
    "upper-case yaml": (".YAML", as_yaml),
    "yaml from windows": (".yaml", lambda d: as_yaml(d).replace("\n", "\r\n").encode("utf-16")),
    "yaml with markers": (".yaml", lambda d: "# note\n" + as_yaml(d, explicit_start=True) + "---\n"),
    "flow yaml": (".yaml", lambda d: as_yaml(d, default_flow_style=True)),
    "json named yaml": (".yaml", as_json),
}


@pytest.mark.parametrize("way", WAYS)
def test_way_of_saving_changes_nothing(meshpack, way):
    extension, save = WAYS[way]
    clean = accented_model()
    files = {path.replace(".json", extension): save(definition) for path, definition in clean.items()}
    _, layer = build(meshpack, write_files(meshpack.cwd / "acme/v1.0.0", files), "--strict")
    assert definitions(layer) == definitions({path: as_bytes(definition) for path, definition in clean.items()})


def test_plain_json_is_packed_byte_for_byte_without_a_note(meshpack):
    text = as_json(component("Widget"), indent="\t").replace("\n", "\r\n").encode()
    report, layer = build(meshpack, write_model(meshpack.cwd, files={WIDGET: text}))
    assert text in layer.values()
    assert report["findings"] == []


def test_yaml_documents_anchors_and_merges_become_a_file_each(meshpack):
    text = as_yaml(component("Widget")) + "---\n" + as_yaml(component("Gizmo"))
    text += "configuration:\n  a: &base {size: 1}\n  b: *base\n  c: {<<: *base, more: 2}\n"
    report, layer = build(meshpack, write_model(meshpack.cwd, files={WIDGET: None, "components/both.yaml": text}))
    gizmo = component("Gizmo", configuration={"a": {"size": 1}, "b": {"size": 1}, "c": {"size": 1, "more": 2}})
    assert definitions(layer) == definitions({path: as_bytes(d) for path, d in {**model_files(), "": gizmo}.items()})
    assert "2 YAML documents" in findings(report, "converted")[0]["message"]


def test_unquoted_yaml_scalars_keep_their_meaning(meshpack):
    text = """
        schemaVersion: models.meshery.io/v1beta1
        name: acme
        version: 1.10
        displayName: no
        description: True
        subCategory: 007
        status: enabled
        created_at: 2025-1-31 9:30:00
        updated_at: 2025-01-31
        registrant: {kind: github}
        metadata: {isAnnotation: no, weight: 1.5}
        model: {version: v1.0.0}
    """
    report, layer = build(meshpack, write_model(meshpack.cwd, files={"model.json": None, "model.yaml": text}))
    sent = packed(layer, "model.json")
    assert [sent[key] for key in ("version", "displayName", "description", "subCategory")] == [
        "1.10",
        "no",
        "True",
        "007",
    ]
    assert (sent["created_at"], sent["updated_at"]) == ("2025-01-31T09:30:00Z", "2025-01-31T00:00:00Z")
    assert sent["metadata"] == {"isAnnotation": False, "weight": 1.5}
    (note,) = (note for note in findings(report, "converted") if note["pointer"] == "/version")
    assert (note["line"], note["message"]) == (4, 'version is 1.10, and is packed as "1.10"')


def test_keys_are_packed_as_the_server_spells_them(meshpack):
    sent = relationship(metadata={"isannotation": False, "styles": {"lineColor": "red", "zIndex": 2.0}})
    sent["selectors"][0]["allow"]["from"][0]["matchStrategyMatrix"] = [["equal"]]
    sent["SchemaVersion"], sent["sub_type"] = sent.pop("schemaVersion"), sent.pop("subType")
    name = "edge-non-binding-reference-target.json"
    folder = write_model(meshpack.cwd, files={"relationships/" + name: sent})
    report, layer = build(meshpack, folder)

    expected = relationship(metadata={"isAnnotation": False, "styles": {"line-color": "red", "z-index": 2}})
    expected["selectors"][0]["allow"]["from"][0]["match_strategy_matrix"] = [["equal"]]
    assert json.dumps(packed(layer, name), sort_keys=True) == json.dumps(expected, sort_keys=True)
    assert len(findings(report, "converted")) == 7
    assert (folder / "relationships" / name).read_bytes() == as_bytes(sent)


def test_many_conversions_are_summed_up_after_ten_notes(meshpack):
    widget = component("Widget", capabilities=[{"entityState": list(range(25))}])
    report, layer = build(meshpack, write_model(meshpack.cwd, files={WIDGET: widget}))
    assert packed(layer, "Widget.json")["capabilities"] == [{"entityState": [str(number) for number in range(25)]}]
    messages = [note["message"] for note in findings(report, "converted")]
    assert len(messages) == 11 and "15 more keys or values are converted likewise" in messages


@pytest.mark.parametrize(
    "written, flags, expected",
    [
        ("v1beta3", [], ["v1beta1", "v1beta1", "v1beta1", "v1beta2"]),
        ("v1beta2", [], ["v1beta2"] * 4),
        ("v1beta3", ["--target", "v0.8"], ["v1beta1", "v1beta1", "v1beta1", "v1alpha3"]),
        ("v1beta2", ["--target", "v0.8"], ["v1beta1", "v1beta1", "v1beta1", "v1alpha3"]),
    ],
)
def test_schema_version_is_one_that_the_target_accepts(meshpack, written, flags, expected):
    files = model_files()
    for definition in files.values():
        definition["schemaVersion"] = definition["schemaVersion"].split("/")[0] + "/" + written
    _, layer = build(meshpack, write_model(meshpack.cwd, files=files), *flags)
    assert [packed(layer, path)["schemaVersion"].split("/")[1] for path in files] == expected


@pytest.mark.parametrize(
    "name, text, cause, line",
    [
        ("A.json", '{\n  "a": 1,\n}', "trailing comma", 2),
        ("A.json", '{\n  // note\n  "a": 1\n}', "comments", 2),
        ("A.json", '{\n  "a": "café"\n}'.encode("latin-1"), "UTF-8", 2),
        ("A.json", "{\n  “a”: 1\n}", "typographic quote", 2),
        ("A.yaml", "a:\n\tb: 1\n", "tab", 2),
        ("A.json", "```json\n{}\n```\n", "code fence", 1),
        ("A.yaml", "```yaml\na: 1\n```\n", "code fence", 1),
        ("A.json", '{\n<<<<<<< HEAD\n"a": 1\n=======\n"a": 2\n>>>>>>> topic\n}', "merge conflict", 2),
        ("A.yaml", "a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> topic\n", "merge conflict", 2),
        ("A.json", "\n<!DOCTYPE html>\n<html>", "web page", 2),
        ("A.json", "version https://git-lfs.github.com/spec/v1\nsize 9\n", "Git LFS", 1),
        ("A.json", '{"a": "b\u00a0c",\n\u00a0"d": 1}', "no-break space", 2),
        ("A.yaml", "a:\u00a0b\nc: 1\n", "no-break space", 1),
        ("A.yaml", "a: b\u00a0c\nd:\n\te: 1\n", "tab", 3),
        ("A.yaml", "# nothing yet\n", "empty", 1),
    ],
)
def test_unreadable_file_is_refused_with_its_cause(meshpack, name, text, cause, line):
    report = meshpack.json("build", write_model(meshpack.cwd, files={"components/" + name: text}), status=1)
    (error,) = findings(report, "syntax")
    assert cause in error["message"] and error["line"] == line and error["help"]


LITTER = {
    ".DS_Store": b"\0\0\0\1Bud1",
    "components/._Widget.json": b"\0\5\x16\7",
    "__MACOSX/components/._Widget.json": b"\0\5\x16\7",
    "components/Widget.json~": component("Widget"),
    "components/Widget.json.bak": component("Widget"),
    "components/.Widget.json.swp": b"b0VIM",
    "components/#Widget.json#": component("Widget"),
    "Thumbs.db": b"\xd0\xcf",
    "LICENSE": "Apache-2.0\n",
    "package.json": {"name": "tooling"},
}


def test_litter_and_an_earlier_archive_are_left_out(meshpack):
    folder = write_model(meshpack.cwd)
    clean, _ = build(meshpack, folder)
    write_files(folder, {**LITTER, "acme-v1-0-0.tar": (meshpack.cwd / "out.tar").read_bytes()})
    report, _ = build(meshpack, folder, "--strict")
    assert report["digest"] == clean["digest"]
    noted = {os.path.basename(note["file"]) for note in findings(report, "skipped-file")}
    assert {"LICENSE", "package.json", "acme-v1-0-0.tar"} <= noted


def test_accents_and_spaces_in_paths_survive(meshpack):
    files = {WIDGET: None, "components/Wîdget à 2.json": component("Widget")}
    _, layer = build(meshpack, write_model(meshpack.cwd / "mes modèles", files=files), "--strict")
    assert packed(layer, "components/Wîdget à 2.json") == component("Widget")


def test_link_inside_the_model_is_packed_as_its_file(meshpack):
    folder = write_model(meshpack.cwd, files={WIDGET: None, "widget.src": component("Widget")})
    os.symlink("../widget.src", folder / WIDGET)
    assert packed(build(meshpack, folder)[1], WIDGET) == component("Widget")


@pytest.mark.parametrize("target", ["../../../outside/Gizmo.json", "../../../outside", "gone.json", "Link.json"])
def test_link_that_leaves_the_model_or_is_broken_stops_the_build(meshpack, work, target):
    folder = write_model(work)
    write_files(work, {"outside/Gizmo.json": component("Gizmo")})
    os.symlink(target, folder / "components/Link.json")
    report = meshpack.json("build", folder, status=1)
    assert rules(report, "error") == ["unsafe-link"]
    assert report["summary"]["components"] == 2
