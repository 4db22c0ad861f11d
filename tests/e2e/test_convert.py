"""`convert`."""

import json
import subprocess
import tarfile

import pytest
import yaml
from support.cli import rules
from support.models import component, model, model_files, read_files, relationship, tar_gz, write_files, write_model

GROUP = "relationships.meshery.io/"
VERSIONS = ["v1alpha3", "v1beta2", "v1beta3"]
FILE = "relationships/edge-non-binding-reference-target.json"
MATRIX = [["equal", "not_null"]]


def rich(version):
    """A relationship with every kind of key that differs, as that version spells it, among keys that none knows."""
    definition = {"zebra": 1, **relationship(schemaVersion=GROUP + version), "big": 12345678901234567890123}
    definition["model_id" if version == "v1beta2" else "modelId"] = None
    colour, index = ("line-color", "z-index") if version == "v1alpha3" else ("lineColor", "zIndex")
    definition["metadata"].update({"styles": {colour: "red", "my-own": 1, index: 2}, "line-color": "not a style"})
    matrix = "matchStrategyMatrix" if version == "v1beta3" else "match_strategy_matrix"
    [selectors] = definition["selectors"]
    selectors["allow"]["from"][0].update({matrix: MATRIX, "after": True})
    selectors["deny"]["to"].append({matrix: MATRIX, "kind": "Other"})
    return definition


@pytest.mark.parametrize("to", VERSIONS)
@pytest.mark.parametrize("start", VERSIONS)
def test_keys_are_respelt_in_place_and_the_rest_survives(meshpack, work, start, to):
    (work / "r.json").write_text(json.dumps(rich(start), indent=3))
    report = meshpack.json("convert", "r.json", "--to", GROUP + to, "--write")
    assert (work / "r.json").read_text() == json.dumps(rich(to), indent=3)
    assert report["written"] == (start != to)


def test_a_matrix_that_servers_would_drop_is_respelt_and_two_spellings_stay(meshpack, work):
    definition = relationship(schemaVersion=GROUP + "v1beta2")
    allow = definition["selectors"][0]["allow"]
    allow["from"][0].update(matchStrategyMatrix=MATRIX)
    allow["to"][0].update(matchStrategyMatrix=MATRIX, match_strategy_matrix=[["equal"]])
    write_files(work, {"r.json": definition})
    meshpack("convert", "r.json", "--to", "v1alpha3", "--write")
    after = json.loads((work / "r.json").read_text())["selectors"][0]["allow"]
    assert after["from"][0]["match_strategy_matrix"] == MATRIX and "matchStrategyMatrix" not in after["from"][0]
    assert after["to"] == allow["to"]


def test_models_and_components_move_among_their_versions(meshpack, work):
    files = {"model.json": model(components_count=2), "components/Gadget.json": component("Gadget", created_at=None)}
    folder = write_model(work, files=files)
    before = read_files(folder)
    meshpack("convert", "acme", "--to", "models.meshery.io/v1beta3", "--to", "components.meshery.io/v1beta3", "--write")
    after = {path: json.loads(data) for path, data in read_files(folder).items()}
    assert after["model.json"] == model(schemaVersion="models.meshery.io/v1beta3", componentsCount=2)
    assert after["components/Gadget.json"]["schemaVersion"] == "components.meshery.io/v1beta3"
    assert "createdAt" in after["components/Gadget.json"] and read_files(folder)[FILE] == before[FILE]
    meshpack("validate", "acme", "--strict")
    meshpack("convert", "acme", "--to", "v1beta1", "--write")
    assert read_files(folder) == before


@pytest.mark.parametrize("flags", [["--to", "v1beta2"], ["-o", "yaml"], ["--to", GROUP + "v1beta3", "-o", "yaml"]])
def test_the_diff_is_a_patch_for_what_write_does(meshpack, work, flags):
    patched, edited = write_model(work / "a"), write_model(work / "b")
    before = read_files(patched)
    shown = meshpack("convert", "acme", *flags, cwd=work / "a")
    assert read_files(patched) == before and "add --write" in shown.stderr
    assert meshpack.json("convert", "acme", *flags, cwd=work / "a")["diff"] == shown.stdout
    subprocess.run(["patch", "-sp0"], input=shown.stdout, text=True, cwd=work / "a", check=True)
    meshpack("convert", "acme", *flags, "--write", cwd=work / "b")
    assert read_files(patched) == read_files(edited) != before
    again = meshpack("convert", "acme", *flags, cwd=work / "b")
    assert again.stdout == "" and "already in that form" in again.stderr


def test_json_goes_to_yaml_and_back(meshpack, work):
    awkward = rich("v1alpha3") | {"texts": ["no", "1.10", "", "a: b\n", "2024-01-01", "é\u2028"], "empty": {}}
    folder = write_model(work, files={FILE: awkward, "notes.md": "kept", "other.json": {"name": "no definition"}})
    meshpack("convert", "acme", "-o", "yaml", "--write")
    assert [path for path in read_files(folder) if path.endswith(".json")] == ["other.json"]
    assert yaml.safe_load((folder / FILE).with_suffix(".yaml").read_text()) == awkward
    meshpack("convert", "acme", "-o", "json", "--write")
    assert json.dumps(json.loads((folder / FILE).read_text())) == json.dumps(awkward)


def test_yaml_keeps_its_comments_and_quotes(meshpack, work):
    def text(version, key):
        head = f"# why\nschemaVersion: '{GROUP}{version}'  # here\nmetadata:\n  styles: {{{key}: red}}\n"
        return f"{head}---\nschemaVersion: components.meshery.io/v1beta1\n---\n{head}"

    (work / "r.yml").write_text(text("v1alpha3", "line-color"))
    meshpack("convert", "r.yml", "--to", GROUP + "v1beta2", "--write")
    assert (work / "r.yml").read_text() == text("v1beta2", "lineColor")


def test_a_key_behind_a_yaml_alias_is_still_converted(meshpack, work):
    (work / "r.yaml").write_text(
        f"look: &l {{line-color: red}}\nschemaVersion: {GROUP}v1alpha3\nmetadata: {{styles: *l}}\n"
    )
    meshpack("convert", "r.yaml", "--to", "v1beta2", "--write")
    after = yaml.safe_load((work / "r.yaml").read_text())
    assert (after["look"], after["metadata"]) == ({"line-color": "red"}, {"styles": {"lineColor": "red"}})


def test_the_encoding_survives(meshpack, work):
    (work / "r.json").write_text(json.dumps(rich("v1alpha3")), encoding="utf-16")
    meshpack("convert", "r.json", "--to", "v1beta3", "--write")
    assert (work / "r.json").read_bytes() == json.dumps(rich("v1beta3")).encode("utf-16")


@pytest.mark.parametrize("syntax, start", [("json", "{"), ("yaml", "schemaVersion")])
def test_json_in_a_yaml_file_takes_either_format(meshpack, work, syntax, start):
    (work / "a.yaml").write_text(json.dumps(component("A")))
    meshpack("convert", "a.yaml", "-o", syntax, "--write")
    [(name, text)] = read_files(work).items()
    assert name == f"a.{syntax}" and text.decode().startswith(start) and yaml.safe_load(text) == component("A")


def test_an_interrupted_change_of_format_can_be_finished(meshpack, work):
    folder = write_model(work)
    meshpack("convert", "acme", "-o", "yaml", "--write")
    finished = read_files(folder)
    write_model(work)
    meshpack("convert", "acme", "-o", "yaml", "--write")
    assert read_files(folder) == finished


def test_each_yaml_document_gets_a_json_file(meshpack, work):
    (work / "all.yaml").write_text(yaml.safe_dump_all([component("A"), component("B")]))
    changes = meshpack.json("convert", "all.yaml", "-o", "json", "--write")["changes"]
    assert [tuple(change.values()) for change in changes] == [
        ("all.yaml", "remove"),
        ("all.json", "add"),
        ("all-2.json", "add"),
    ]
    assert json.loads((work / "all-2.json").read_text()) == component("B")


@pytest.mark.parametrize(
    "path, content, rule",
    [
        ("relationships/torn.json", "{", "syntax"),
        ("relationships/twice.json", f'{{"schemaVersion": "{GROUP}v1alpha3", "a": 1, "a": 2}}', "syntax"),
        ("relationships/old.json", relationship(schemaVersion=GROUP + "v1alpha1"), "unknown-schema-version"),
        (FILE.replace(".json", ".yaml"), yaml.safe_dump(relationship()), "file-in-the-way"),
    ],
)
def test_an_obstacle_leaves_its_model_alone_and_the_others_go_on(meshpack, work, path, content, rule):
    bad, good = write_model(work / "all", "bad", files={path: content}), write_model(work / "all", "good")
    before = read_files(bad)
    words = ["convert", "all", "--to", GROUP + "v1beta3", "-o", "yaml", "--write"]
    assert rule in rules(meshpack.json(*words, status=1))
    assert read_files(bad) == before
    assert "v1beta3" in (good / FILE).with_suffix(".yaml").read_text()
    assert "Left 1 model unchanged" in meshpack(*words, status=1).stderr


def test_a_fault_in_another_kind_is_no_obstacle(meshpack, work):
    write_model(work, files={"model.json": ""})
    assert meshpack.json("convert", "acme", "--to", GROUP + "v1beta2")["summary"]["converted"] == 1
    assert "no definition of that kind" in meshpack("convert", f"acme/v1.0.0/{FILE}", "--to", "v1beta1").stderr


def test_an_archive_is_shown_and_never_edited(meshpack, work):
    (work / "a.tgz").write_bytes(tar_gz(model_files()))
    assert f'+  "schemaVersion": "{GROUP}v1beta2"' in meshpack("convert", "a.tgz", "--to", "v1beta2").stdout
    assert "is an archive" in meshpack("convert", "a.tgz", "--to", "v1beta2", "--write", status=2).stderr


@pytest.mark.parametrize(
    "flags, said",
    [
        ([], "needs --to or -o"),
        (["--to", GROUP + "v9"], f"--to takes {GROUP}v1alpha3, {GROUP}v1beta2, {GROUP}v1beta3\n"),
        (["--to", "connections.meshery.io/v1beta3"], "models.meshery.io/v1beta1"),
        (["--to", "v1beta2", "--to", GROUP + "v1beta3"], "one version for each kind"),
    ],
)
def test_wrong_usage_is_explained(meshpack, work, flags, said):
    write_model(work)
    assert said in meshpack("convert", "acme", *flags, status=2).stderr


def documents_in(archive):
    for entry in archive:
        if not entry.isfile() or "/components/" in f"/{entry.name}":
            continue
        if entry.name.endswith((".tar.gz", ".tar")):
            with tarfile.open(fileobj=archive.extractfile(entry)) as layer:
                yield from documents_in(layer)
        elif entry.name.endswith((".json", ".yml", ".yaml")):
            yield archive.extractfile(entry).read()


def relationships_in(value):
    if isinstance(value, dict) and str(value.get("schemaVersion")).startswith(GROUP):
        yield value
    elif isinstance(value, (dict, list)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from relationships_in(child)


def real_relationships(shared):
    """The text of each one in a file of its own, and of each one inside a design or a server's reply."""
    # Not the recordings of an old server: it echoes v1beta2 in v1alpha3's spelling, which no conversion can restore.
    texts = [path.read_bytes() for path in sorted(shared.rglob("*.json"))]
    for path in [*sorted(shared.glob("archives/*.tar")), shared / "catalog-2024.tar.gz", shared / "designs.tar.gz"]:
        with tarfile.open(path) as archive:
            texts += documents_in(archive)
    for text in filter(lambda text: GROUP.encode() in text, texts):
        root = json.loads(text) if text.lstrip()[:1] in b"{[" else yaml.load(text, yaml.CSafeLoader)
        for found in relationships_in(root):
            yield found["schemaVersion"], text if found is root else json.dumps(found, default=str).encode()


def test_every_real_relationship_goes_to_each_version_and_back(meshpack, work, shared):
    by_version = {}
    for number, (version, text) in enumerate(real_relationships(shared)):
        by_version.setdefault(version, {})[f"relationships/{number}.json"] = text
    assert [len(by_version[GROUP + version]) for version in VERSIONS] == [842, 106, 15]
    for version, files in by_version.items():
        folder = write_files(work / version.split("/")[1], files)
        for other in {GROUP + name for name in VERSIONS} - {version}:
            assert meshpack.json("convert", folder, "--to", other, "--write")["summary"]["converted"] == len(files)
            assert {json.loads(text)["schemaVersion"] for text in read_files(folder).values()} == {other}
            meshpack("convert", folder, "--to", version, "--write")
            assert read_files(folder) == files


@pytest.mark.parametrize(
    "path, rule", [("components/2.0.0/Fan.json", "old-component"), ("components/Fan.json", "unknown-schema-version")]
)
@pytest.mark.parametrize("flags", [[], ["-o", "yaml"]])
def test_a_component_in_the_adapters_old_form_is_named_and_moved(meshpack, work, path, rule, flags):
    identity = {"kind": "Fan", "schema": '{"type": "object", "properties": {"speed": {"type": "integer"}}}'}
    metadata = {"primaryColor": "#123456", "isNamespaced": False, "svgColor": "", "published": True}
    old = {**identity, "apiVersion": "a.io/v1", "displayName": "A Fan", "metadata": metadata, "model": {"name": "acme"}}
    folder = write_model(work, files={path: old})
    (finding,) = meshpack.json("build", "acme", "--strict", status=1)["findings"]
    assert finding["rule"] == rule and finding["file"].endswith(path) and "old form" in finding["message"]
    meshpack(*finding["help"].split("`")[1].replace("SOURCE", "acme").split()[1:], *flags)
    new = yaml.safe_load((folder / path).with_suffix(".yaml" if flags else ".json").read_text())
    assert (new["component"], new["displayName"]) == ({**identity, "version": "a.io/v1"}, "A Fan")
    assert new["metadata"] == {"isAnnotation": False, "isNamespaced": False, "published": True}
    assert new["styles"]["primaryColor"] == "#123456"
    assert meshpack.json("build", "acme", "--strict")["summary"]["components"] == 3
