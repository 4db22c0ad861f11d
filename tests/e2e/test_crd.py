"""The `crd` command: its inputs, the envelope and its output."""

import json

import pytest
from support.cli import findings
from support.crds import FREE, INTEGER, STRING, crd, from_schema, load_stream, record, root_of, spec_of, stream, version
from support.models import component, read_files, write_files, write_model

SCHEMA = record(["size"], size=INTEGER)
NAMES = ["--group", "example.com", "--kind", "Widget"]


def versions_of(definition):
    return [(version["name"], version["storage"]) for version in definition["spec"]["versions"]]


def test_the_whole_crd_is_yaml_on_stdout(meshpack, work):
    write_files(work, {"widget.yaml": stream(SCHEMA)})
    done = meshpack("crd", "widget.yaml", *NAMES)
    root = record(["spec"], apiVersion=STRING, kind=STRING, spec=SCHEMA, status={"type": "object", FREE: True})
    only = {"name": "v1", "served": True, "storage": True, "subresources": {"status": {}}}
    names = {"kind": "Widget", "listKind": "WidgetList", "plural": "widgets", "singular": "widget"}
    expected = crd(group="example.com", names=names, versions=[{**only, "schema": {"openAPIV3Schema": root}}])
    assert (load_stream(done.stdout), done.stderr) == ([expected], "")


@pytest.mark.parametrize(
    "kind, plural",
    [
        *zip(["Ingress", "Policy", "Gateway", "Mesh"], ["ingresses", "policies", "gateways", "meshes"]),
        *zip(["Quota", "Endpoints", "Status", "Analysis"], ["quotas", "endpoints", "statuses", "analyses"]),
        *zip(
            ["Redis", "Alias", "Sandbox", "Patch", "APIKey"], ["redises", "aliases", "sandboxes", "patches", "apikeys"]
        ),
    ],
)
def test_plurals(meshpack, kind, plural):
    (definition,) = from_schema(meshpack, SCHEMA, kind=kind)["crds"]
    assert (definition["spec"]["names"]["plural"], definition["metadata"]["name"]) == (plural, f"{plural}.example.com")


def test_flags_shape_the_envelope(meshpack):
    flags = ["--plural", "people", "--scope", "Cluster", "--api-approved", "https://example.com/pull/1"]
    (definition,) = from_schema(meshpack, SCHEMA, *flags, kind="Person", group="acme.k8s.io")["crds"]
    annotations = {"api-approved.kubernetes.io": "https://example.com/pull/1"}
    assert definition["metadata"] == {"name": "people.acme.k8s.io", "annotations": annotations}
    assert definition["spec"]["scope"] == "Cluster"


def test_several_versions_have_one_storage_version(meshpack, work):
    write_files(work, {"old.json": record(old=STRING), "new.json": SCHEMA})
    arguments = ["crd", "old.json", "new.json", "--version", "v1beta1", "--version", "v1", *NAMES]
    (definition,) = meshpack.json(*arguments)["crds"]
    assert versions_of(definition) == [("v1", True), ("v1beta1", False)]
    assert [spec_of(definition, 0), spec_of(definition, 1)] == [SCHEMA, record(old=STRING)]
    (definition,) = meshpack.json(*arguments, "--storage", "v1beta1")["crds"]
    assert versions_of(definition) == [("v1", False), ("v1beta1", True)]


def test_a_schema_needs_no_ending_and_may_be_a_pipe(meshpack, work):
    write_files(work, {"schema": json.dumps(SCHEMA)})
    for path in "schema", "/dev/stdin":
        assert spec_of(meshpack.json("crd", path, *NAMES, stdin=json.dumps(SCHEMA))["crds"][0]) == SCHEMA


def test_an_archive_needs_no_ending(meshpack, work):
    meshpack("build", write_model(work), "--output", "packed")
    assert meshpack.json("crd", "packed", *NAMES)["summary"]["crds"] == 1


def test_the_output_may_be_json_or_stdout(meshpack, work):
    folder = write_model(work)
    crds = load_stream(meshpack("crd", folder, "--output", "-").stdout)
    meshpack("crd", folder, "--output", "all.json")
    meshpack("crd", folder, "--kind", "Widget", "--output", "one.json")
    assert json.loads((work / "all.json").read_text()) == {"apiVersion": "v1", "kind": "List", "items": crds}
    assert json.loads((work / "one.json").read_text()) in crds
    assert meshpack.json("generate", "again", "--from", "all.json")["summary"]["crds"] == len(crds) == 2


def test_large_integers_and_words_that_yaml_misreads_survive(meshpack):
    schema = record(
        on={**INTEGER, "maximum": 2**62 + 1, "enum": [2**63 - 1]},
        mode={**STRING, "enum": ["no", "1.0", "null", "0x1F", "a: b"]},
    )
    done = meshpack("crd", "-", *NAMES, stdin=json.dumps(schema))
    assert spec_of(load_stream(done.stdout)[0]) == schema


def test_output_is_a_file_or_a_folder(meshpack, work):
    folder = write_model(work)
    assert meshpack("crd", folder, "--output", "all.yaml").stdout == "Wrote 2 CRDs to all.yaml.\n"
    meshpack("crd", folder, "--output", "crds/")
    files = sorted((work / "crds").iterdir())
    assert [file.name for file in files] == ["gadgets.acme.example.com.yaml", "widgets.acme.example.com.yaml"]
    assert [load_stream(file.read_text())[0] for file in files] == load_stream((work / "all.yaml").read_text())


def test_many_files_fill_a_new_folder_and_are_replaced_beside_the_users_own(meshpack, work):
    """Past 100 files, a new folder is flushed at once."""
    many = {f"components/Kind{number}.json": component(f"Kind{number}") for number in range(120)}
    folder = write_model(work, files=many)
    meshpack("crd", folder, "--output", "out/crds/")
    written = read_files(work / "out")
    assert len(written) == 122 and all(load_stream(text.decode()) for text in written.values())
    write_files(work / "out/crds", {"widgets.acme.example.com.yaml": "old", "notes.txt": "mine"})
    meshpack("crd", folder, "--output", "out/crds")
    assert read_files(work / "out") == {**written, "crds/notes.txt": b"mine"}


def test_strict_writes_nothing_for_a_loosened_schema(meshpack, work):
    loose = json.dumps(record(a={**STRING, "format": "emoji"}))
    assert meshpack("crd", "-", *NAMES, "--strict", stdin=loose, status=1).stdout == ""
    meshpack("crd", "-", *NAMES, "--strict", "--output", "widget.yaml", stdin=loose, status=1)
    assert list(work.iterdir()) == []


def test_components_of_a_folder_an_archive_or_one_file(meshpack, work):
    files = {
        "components/Old.json": component("Widget", api_version="acme.example.com/v1alpha1"),
        "components/Note.json": component("Note", metadata={"isAnnotation": True}),
        "components/Gadget.json": component("Gadget", metadata={"isNamespaced": False}),
    }
    folder = write_model(work, files=files)
    report = meshpack.json("crd", folder)
    gadget, widget = report["crds"]
    assert (gadget["spec"]["scope"], widget["spec"]["scope"], report["summary"]["skipped"]) == (
        "Cluster",
        "Namespaced",
        1,
    )
    assert versions_of(widget) == [("v1", True), ("v1alpha1", False)]
    meshpack("build", folder, "--output", "acme.tar")
    assert meshpack.json("crd", "acme.tar", "--kind", "Widget")["crds"] == [widget]
    assert meshpack.json("crd", folder / "components/Gadget.json")["crds"] == [gadget]


def test_a_textarea_is_free_form_again(meshpack, work):
    textarea = component("Widget", {"values": {**STRING, "format": "textarea"}})
    folder = write_model(work, files={"components/Widget.json": textarea})
    (definition,) = meshpack.json("crd", folder, "--kind", "Widget")["crds"]
    assert spec_of(definition)["properties"] == {"values": {FREE: True}}


def test_names_and_approval_come_back_from_a_generated_component(meshpack):
    names = {"kind": "Goose", "listKind": "Flock", "plural": "geese", "singular": "bird", "shortNames": ["g"]}
    original = crd(group="acme.k8s.io", names=names, versions=[version("v1beta1"), version("v1")])
    original["metadata"] = {"name": "geese.acme.k8s.io", "annotations": {"api-approved.kubernetes.io": "unapproved"}}
    meshpack("generate", "acme", "--all-versions", "--from", "-", stdin=stream(original))
    (definition,) = meshpack.json("crd", "acme")["crds"]
    assert (definition["metadata"], definition["spec"]["names"]) == (original["metadata"], names)
    assert versions_of(definition) == [("v1", True), ("v1beta1", False)]
    assert "metadata" not in root_of(definition)["properties"]


@pytest.mark.parametrize(
    "arguments, status, words",
    [
        (["s.json"], 2, "needs --group and --kind"),
        (["s.json", "--group", "acme", "--kind", "Widget"], 2, "at least one dot"),
        (["s.json", "--group", "acme.k8s.io", "--kind", "Widget"], 2, "--api-approved"),
        (["s.json", "--group", "example.com", "--kind", "My Widget"], 2, "a kind is"),
        (["s.json", *NAMES, "--plural", "../up"], 2, "--plural"),
        (["s.json", *NAMES, "--api-approved", "yes"], 2, "URL"),
        (["s.json", *NAMES, "--version", "V1"], 1, 'the version "V1"'),
        (["s.json", *NAMES, "--storage", "v2"], 1, "no version v2"),
        (["s.json", "s.json", *NAMES], 2, "2 schemas need 2 versions"),
        (["s.json", "acme/v1.0.0/model.json", *NAMES], 2, "not a JSON Schema"),
        (["absent.json", *NAMES], 2, "absent.json"),
        (["broken.json", *NAMES], 1, "broken.json:1:"),
        (["list.json", *NAMES], 1, "not one JSON Schema"),
        (["crd.json", *NAMES], 1, "meshpack generate"),
        (["never.json", *NAMES], 1, "no value satisfies"),
        (["string.json", *NAMES, "--root", "resource"], 1, "must describe an object"),
        (["acme", "--kind", "Widgit"], 1, "did you mean --kind Widget?"),
        (["acme", "--version", "v2"], 2, "each component names its own version"),
        (["acme", "--plural", "things"], 1, "gives the CRD things.acme.example.com too"),
    ],
)
def test_refusals(meshpack, work, arguments, status, words):
    write_model(work)
    schemas = {"s.json": SCHEMA, "broken.json": "{", "list.json": [], "crd.json": crd(), "string.json": STRING}
    write_files(work, {**schemas, "never.json": {"allOf": [STRING, INTEGER]}})
    done = meshpack("crd", *arguments, status=status)
    assert words in done.stderr and done.stdout == ""


@pytest.mark.parametrize(
    "change, words",
    [
        ({"version": "v1"}, "--group"),
        ({"version": "apps/v1"}, "--group"),
        ({"version": "storage.k8s.io/v1"}, "--api-approved"),
        ({"kind": "Two Words"}, "a kind is"),
        ({"schema": "[]"}, "meshpack validate"),
    ],
)
def test_a_component_that_cannot_become_a_crd_stops_all_output(meshpack, work, change, words):
    widget = component("Widget")
    widget["component"].update(change)
    folder = write_model(work, files={"components/Widget.json": widget})
    (finding,) = findings(meshpack.json("crd", folder, "--output", "crds/", status=1))
    assert finding["file"].endswith("Widget.json") and words in finding["help"]
    assert not (work / "crds").exists()
    if words == "--group":
        assert len(meshpack.json("crd", folder, "--group", "example.com")["crds"]) == 2
