"""`generate` on kustomize folders, OpenAPI documents and YAML as people write it."""

import gzip
import json
import tarfile

import pytest
from support.charts import NO_TOOLS, below, components, kinds, template
from support.cli import findings, rules
from support.crds import FREE, INT_OR_STRING, INTEGER, STRING, crd, record, spec_of, stream, version
from support.models import read_files, tar_gz, write_files

SIZE = "              size:\n                type: integer\n"
TYPE = "x-kubernetes-group-version-kind"
ADD_FIELD = [{"op": "add", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/extra", "value": STRING}]
TARGET = {"kind": "CustomResourceDefinition"}


def generate(meshpack, text, *flags, **options):
    return meshpack.json("generate", "acme", "--from", "-", *flags, stdin=text, **options)


def fields(work, kind="Widget"):
    schema = components(work / "acme/v0.1.0")[f"{kind}.json"]["component"]["schema"]
    return schema["properties"]["spec"]["properties"]


def with_fields(*lines):
    return template("Widget", (SIZE, "".join(f"              {line}\n" for line in lines)))


def kustomize_folder(*patches):
    partial = {**crd(), "spec": {"conversion": {"strategy": "None"}}}
    return {
        "kustomization.yaml": stream({"resources": ["bases/a.yaml"], "patches": list(patches)}),
        "bases/a.yaml": template(),
        "patches/conversion.yaml": stream(partial),
        "patches/unlisted.yaml": stream(partial),
        "patches/field.yaml": stream(ADD_FIELD),
    }


@pytest.mark.parametrize("source", ["config/crd", "config", "config.tgz"])
@pytest.mark.parametrize(
    "patch, warnings",
    [
        ({"path": "patches/conversion.yaml"}, []),
        ({"path": "patches/field.yaml", "target": TARGET}, ["patch-not-applied"]),
        ({"patch": stream(ADD_FIELD), "target": TARGET}, ["patch-not-applied"]),
    ],
)
def test_without_kustomize_the_bases_are_read(meshpack, work, source, patch, warnings):
    files = below("config/crd", kustomize_folder(patch))
    write_files(work, {**files, "config.tgz": tar_gz(files)})
    report = meshpack.json("generate", "acme", "--from", source, env=NO_TOOLS)
    assert (kinds(report), rules(report)) == (["Widget"], warnings)


@pytest.mark.interop
def test_kubectl_applies_the_patches(meshpack, work):
    write_files(work / "crd", kustomize_folder({"path": "patches/field.yaml", "target": TARGET}))
    meshpack("generate", "acme", "--from", "crd", "--strict")
    assert "extra" in components(work / "acme/v0.1.0")["Widget.json"]["component"]["schema"]["properties"]
    write_files(work / "crd", {"patches/field.yaml": stream([{"op": "remove", "path": "/absent"}])})
    assert "cannot build crd" in meshpack("generate", "acme", "--from", "crd", status=1).stderr


def test_a_kustomization_says_which_files_count(meshpack, work):
    files = {"base/a.json": crd(), "base/b.json": crd("Unlisted"), "base/kustomization.yaml": "resources: [a.json]"}
    write_files(work, {**files, "top/kustomization.yaml": "resources: [../base, .]"})
    assert kinds(meshpack.json("generate", "acme", "--from", "top", env=NO_TOOLS)) == ["Widget"]
    (work / "base/a.json").unlink()
    assert "a.json, which does not exist" in meshpack("generate", "acme", "--from", "top", status=1).stderr


def test_a_real_kustomize_folder(meshpack, work, shared):
    with tarfile.open(shared / "operators/cloudnative-pg.tar.gz") as archive:
        write_files(work, {entry.name: archive.extractfile(entry).read() for entry in archive if entry.isfile()})
    (folder,) = work.glob("**/config/crd")
    assert len(kinds(meshpack.json("generate", "acme", "--from", folder, "--strict"))) == 11


def openapi(api_version="v1", kind="Widget"):
    def named(name):
        return {"group": "acme", "version": api_version, "kind": name}

    part = {"$ref": "#/components/schemas/Part"}
    schemas = {name: {**record(spec=part), TYPE: [named(name)]} for name in (kind, "Policy", "Scale", "WidgetList")}
    schemas["Part"] = record(size=INTEGER, inner={"allOf": [part]})
    paths = {"namespaces/{namespace}/widgets": kind, "policies": "Policy", "policies/{name}/scale": "Scale"}
    paths = {f"/apis/acme/{api_version}/{path}": {"post": {TYPE: named(name)}} for path, name in paths.items()}
    return {"openapi": "3.0.0", "paths": paths, "components": {"schemas": schemas}}


def test_openapi(meshpack, work):
    write_files(work / "in", {"a.json": openapi("v1beta1"), "b.json.gz": gzip.compress(json.dumps(openapi()).encode())})
    assert kinds(meshpack.json("generate", "acme", "--from", "in", "--strict")) == ["Policy", "Widget"]
    made = components(work / "acme/v0.1.0").values()
    assert [(c["component"]["version"], c["metadata"]["isNamespaced"]) for c in made] == [
        ("acme/v1", False),
        ("acme/v1", True),
    ]
    assert fields(work)["size"] == INTEGER
    assert fields(work)["inner"]["allOf"][0]["x-meshpack-original"] == {"type": "object", FREE: True}


@pytest.mark.parametrize(
    "document, words", [(openapi(kind="../Up"), "invalid name"), ({**openapi(), "paths": {}}, "paths")]
)
def test_a_bad_openapi_document(meshpack, work, document, words):
    assert words in findings(generate(meshpack, json.dumps(document), status=1))[0]["message"]
    assert list(work.iterdir()) == []


def test_kubernetes_own_kinds(meshpack, work, shared, registry):
    meshpack("generate", "k", "--from", *sorted((shared / "openapi").iterdir()), "--split-by-group", "--strict")
    core, apps = components(work / "k-core/v0.1.0"), components(work / "k-apps/v0.1.0")
    assert (len(core), len(apps)) == (16, 5) and '"$ref"' not in json.dumps([core, apps])
    cluster_wide = [path for path, made in {**core, **apps}.items() if not made["metadata"]["isNamespaced"]]
    assert cluster_wide == ["Namespace.json", "Node.json", "PersistentVolume.json"]
    meshpack("import", "k-core")


def test_split_by_group_writes_all_models_or_none(meshpack, work):
    text = stream(crd(group="a.example.com"), crd("Gadget", group="b.example.com"), crd("Gizmo", group="a.example.com"))
    write_files(work, {"acme-b-example-com/v0.1.0/model.json": "{"})
    meshpack("generate", "acme", "--from", "-", "--split-by-group", stdin=text, status=1)
    assert not (work / "acme-a-example-com").exists()
    folders = generate(meshpack, text, "--split-by-group", "-p", "out")["folders"]
    assert {folder: list(components(work / folder)) for folder in folders} == {
        "out/acme-a-example-com/v0.1.0": ["Gizmo.json", "Widget.json"],
        "out/acme-b-example-com/v0.1.0": ["Gadget.json"],
    }


def test_yaml_1_1(meshpack, work):
    text = with_fields(
        "a: {enum: [y, No, ON, off, 1_000, 0b11, -0x_F, 010, 1_0.5, 1:30, =, 'on', !!str no, 2024-01-02]}"
    )
    assert generate(meshpack, text.replace("served: true", "served: yes"))["findings"] == []
    expected = [True, False, True, False, 1000, 3, -15, 8, 10.5, "1:30", "=", "on", "no", "2024-01-02"]
    assert json.dumps(fields(work)["a"]["enum"]) == json.dumps(expected)


@pytest.mark.parametrize(
    "line, expected",
    [
        ("a: {type: string, enum: [auto, off]}", {"a": {**STRING, "enum": ["auto", False]}}),
        ("a: {type: string, default: 1.10}", {"a": {**STRING, "default": 1.1}}),
        ("a: {default: .inf}", {"a": {"default": ".inf"}}),
        ("on: {type: string}", {"true": STRING}),
        ("a: {type: integer, type: string}", {"a": STRING}),
    ],
)
def test_yaml_that_reads_otherwise_than_it_looks_is_a_warning(meshpack, work, line, expected):
    text = with_fields(line)
    (finding,) = generate(meshpack, text)["findings"]
    assert finding["rule"] == "ambiguous-yaml" and line in text.splitlines()[finding["line"] - 1]
    assert fields(work) == {**expected, "target": STRING}


def test_a_merge_may_have_its_tag(meshpack, work):
    generate(meshpack, with_fields("a: &a {type: string, title: A}", "b: {!!merge <<: *a, title: B}"))
    assert fields(work)["b"] == {**STRING, "title": "B"}


def test_faults_of_other_documents_are_no_concern(meshpack):
    others = "---\nkind: Service\nlabels: {a: b, a: c, on: off}\n---\nkind: Role\nkind: RoleBinding\n"
    assert generate(meshpack, template() + others)["findings"] == []


@pytest.mark.parametrize(
    "parts", [(template(), template("Gadget")), (template(), "kind: Role\n"), ("kind: Role\n", template())]
)
def test_a_missing_separator_loses_no_crd(meshpack, parts):
    (finding,) = findings(generate(meshpack, "".join(parts), status=1))
    assert "`---` is missing" in finding["message"] and finding["line"] - parts[0].count("\n") in (1, 2)


def test_dated_versions(meshpack):
    order = ["v1api20240601", "v1api20200101", "v1beta20210101", "v1api20250101preview", "v1api20260101storage"]
    report = generate(meshpack, stream(crd(versions=[version(name) for name in sorted(order)])), "--all-versions")
    assert [component["apiVersion"].split("/")[1] for component in report["components"]] == order


def test_refs_are_inlined_and_a_dangling_one_is_a_warning(meshpack, work):
    spec = record(a={"$ref": "#/parts/A", "title": "Own"}, b={"$ref": "#/definitions/B"}, c={"$ref": "#/absent"})
    spec["properties"]["$ref"] = {**STRING, "default": {"$ref": "#/parts/A"}}
    source = {**crd(spec=spec), "parts": {"A": {**STRING, "title": "A"}}}
    source["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["definitions"] = {"B": INTEGER}
    (finding,) = generate(meshpack, stream(source))["findings"]
    assert finding["rule"] == "dangling-ref" and "`#/absent` leads nowhere" in finding["message"]
    assert fields(work) == {**spec["properties"], "a": {**STRING, "title": "Own"}, "b": INTEGER}
    assert rules(meshpack.json("validate", "acme", "--strict", status=1)) == ["dangling-ref"]


def test_refs_that_multiply_are_refused(meshpack):
    parts = {str(n): record(a={"$ref": f"#/parts/{n + 1}"}, b={"$ref": f"#/parts/{n + 1}"}) for n in range(40)}
    source = {**crd(spec={"$ref": "#/parts/0"}), "parts": parts}
    assert "past the limit" in findings(generate(meshpack, json.dumps(source), status=1))[0]["message"]


def test_int_or_string_keeps_its_default_and_its_own_choice(meshpack, work):
    port = {INT_OR_STRING: True, "default": 8080, "oneOf": [{"minimum": 1}, {"enum": ["http"]}]}
    generate(meshpack, stream(crd(spec=record(port=port))))
    assert fields(work)["port"] == {**port, "oneOf": [INTEGER, STRING], "allOf": [{"oneOf": port["oneOf"]}]}
    assert spec_of(meshpack.json("crd", "acme", "--strict")["crds"][0]) == record(port=port)


def test_a_new_version_keeps_the_layout_and_styles_new_components(meshpack, work):
    generate(meshpack, template(), "-p", "first")
    files = read_files(work / "first/acme/v0.1.0")
    model = json.loads(files["model.json"])
    looks = {"svgColor": '<svg xmlns="http://www.w3.org/2000/svg"/>', "primaryColor": "#112233"}
    model["metadata"].update(looks)
    write_files(work / "acme/v0.1.0/v1.0.0", {**files, "model.json": model})
    report = generate(meshpack, stream(crd(), crd("Gadget")), "--version", "v0.2.0")
    assert report["folder"] == "acme/v0.2.0/v1.0.0"
    assert looks.items() <= components(work / report["folder"])["Gadget.json"]["styles"].items()
