"""`generate` on a new model: what it reads, and the components that it makes."""

import json
import random
import zipfile

import pytest
from support.cli import findings
from support.crds import BUNDLES, FREE, INT_OR_STRING, INTEGER, STRING, array, bundle_crds, crd, record, spec_of
from support.crds import stream, version
from support.models import read_files, tar_gz, write_files

OTHER = {"apiVersion": "v1", "kind": "Namespace"}
BY_PRIORITY = "v10 v2 v1 v11beta2 v10beta3 v3beta1 v12alpha1 v11alpha2 foo1 foo10".split()


def generate(meshpack, *documents, flags=(), **options):
    return meshpack.json("generate", "acme", "--from", "-", *flags, stdin=stream(*documents), **options)


def types(report):
    return [f"{component['apiVersion']} {component['kind']}" for component in report["components"]]


def version_names(report):
    return [component["apiVersion"].split("/")[1] for component in report["components"]]


def schema_of(work, kind="Widget"):
    return json.loads(json.loads((work / f"acme/v0.1.0/components/{kind}.json").read_text())["component"]["schema"])


def test_a_component(meshpack, work):
    source = crd("HTTPProxy", scope="Cluster")
    source["spec"]["versions"][0]["schema"]["openAPIV3Schema"].update(
        description="Passes\nrequests on.\n\nDetails.", required=["metadata", "spec"]
    )
    done = meshpack(
        "generate", "acme", "--from", "-", "-p", "models", "--version", "v2.0.0", stdin=stream(source, OTHER)
    )
    assert done.stdout.splitlines() == [
        "Read 1 CRD; skipped 1 other document.",
        "  added     HTTPProxy (acme.example.com/v1)",
        "Created models/acme/v2.0.0: 1 component and 0 relationships.",
    ]
    component = json.loads((work / "models/acme/v2.0.0/components/HTTPProxy.json").read_text())
    assert (component["displayName"], component["description"]) == ("HTTP Proxy", "Passes requests on.")
    assert (component["format"], component["metadata"]["isNamespaced"]) == ("JSON", False)
    schema = json.loads(component["component"]["schema"])
    assert (schema["title"], schema["required"], schema["properties"]) == (
        "HTTP Proxy",
        ["spec"],
        {"spec": spec_of(source)},
    )
    assert meshpack.json("validate", "--strict", "models/acme/v2.0.0")["findings"] == []


def test_yaml_files_and_a_dry_run(meshpack, work):
    assert generate(meshpack, crd(), flags=["--dry-run"])["summary"]["added"] == 1
    assert list(work.iterdir()) == []
    generate(meshpack, crd(), flags=["-o", "yaml"])
    assert list(read_files(work / "acme/v0.1.0")) == ["components/Widget.yaml", "model.yaml"]


def test_versions_go_by_priority_and_not_by_order(meshpack):
    shuffled = random.Random(1).sample(BY_PRIORITY, len(BY_PRIORITY))
    source = crd(versions=[version("v99", served=False), *map(version, shuffled)])

    def chosen(*flags):
        return version_names(generate(meshpack, source, flags=["--dry-run", *flags]))

    assert chosen() == ["v10"]
    assert chosen("--all-versions") == BY_PRIORITY
    assert chosen("--prefer", "v99,v7,v3beta1,v1") == ["v3beta1"]
    assert chosen("--prefer", "v7") == ["v10"]


def test_every_kind_of_input(meshpack, work):
    item = {key: value for key, value in crd("Item").items() if key not in ("apiVersion", "kind")}
    api_list = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinitionList", "items": [item]}
    files = {
        "folder/deep/stream.yml": stream(crd("First"), OTHER, crd("Second")),
        "folder/list.json": {"apiVersion": "v1", "kind": "List", "items": [crd("Listed"), OTHER]},
        "folder/template.yaml": "name: {{ .Values.name }}: {{",
        "folder/README.md": "Not a document.",
        "folder/.hidden/crd.yaml": stream(crd("Hidden")),
        "reply": json.dumps(api_list),
        "chart.tgz": tar_gz({"chart/crds/a.yaml": stream(crd("Packed"), crd("First")), "chart/NOTES.txt": "{{"}),
    }
    write_files(work, files)
    with zipfile.ZipFile(work / "bundle.zip", "w") as archive:
        archive.writestr("a.yaml", stream(crd("Zipped")))
    paths = ["folder", "reply", "chart.tgz", "--from", "bundle.zip", "--from", "-"]
    report = meshpack.json("generate", "acme", "--from", *paths, stdin=stream(crd("Piped")))
    kinds = sorted(component["kind"] for component in report["components"])
    assert kinds == ["First", "Item", "Listed", "Packed", "Piped", "Second", "Zipped"]
    assert (report["summary"]["crds"], report["summary"]["skipped"]) == (7, 3)


def test_v1beta1(meshpack, work):
    def old(kind, **spec):
        names = {"group": "acme.example.com", "names": {"kind": kind}}
        return {**crd(kind), "apiVersion": "apiextensions.k8s.io/v1beta1", "spec": {**names, **spec}}

    validation = {"openAPIV3Schema": {"properties": {"spec": record(size=INTEGER)}}}
    listed = [{"name": "v1alpha1", "served": True}, {"name": "v1beta1", "served": True}]
    report = generate(meshpack, old("Widget", versions=listed, validation=validation), old("Bare", version="v2"))
    assert types(report) == ["acme.example.com/v1beta1 Widget", "acme.example.com/v2 Bare"]
    assert schema_of(work)["properties"] == {"spec": record(size=INTEGER)}
    assert schema_of(work, "Bare") == {"title": "Bare", "type": "object", FREE: True}
    (definition,) = meshpack.json("crd", "acme", "--kind", "Widget")["crds"]
    assert spec_of(definition) == record(size=INTEGER, more={FREE: True})


def test_groups_filter_and_equal_kinds_get_files_of_their_own(meshpack, work):
    sources = [crd(group="a.example.com"), crd(group="b.example.com"), crd("WIDGET", group="b.example.com")]
    sources.append(crd(group="c.example.com", versions=[version(served=False)]))
    report = generate(meshpack, *sources, flags=["--group", "a.example.com,b.example.com"])
    assert (report["summary"]["crds"], report["summary"]["filtered"]) == (3, 1)
    names = ["WIDGET-b.example.com-2.json", "Widget-b.example.com.json", "Widget.json"]
    assert list(read_files(work / "acme/v0.1.0/components")) == names


def test_a_retired_crd_is_left_out_with_a_warning(meshpack, work):
    retired = crd("Old", versions=[version(served=False)])
    generate(meshpack, crd(), retired, flags=["--strict"], status=1)
    generate(meshpack, retired, status=1)
    assert list(work.iterdir()) == []
    report = generate(meshpack, crd(), retired)
    (warning,) = findings(report)
    assert warning["rule"] == "crd-left-out" and "Old is left out" in warning["message"]
    assert types(report) == ["acme.example.com/v1 Widget"]


def test_large_integers_keep_their_digits(meshpack, work):
    spec = record(size={**INTEGER, "maximum": 2**63 - 1, "minimum": -(2**63) + 1, "default": 2**53 + 1})
    generate(meshpack, crd(spec=spec))
    assert schema_of(work)["properties"]["spec"] == spec


def test_every_node_has_a_type_for_the_form_and_finds_its_way_back(meshpack, work):
    either = {"anyOf": [INTEGER, STRING]}
    free = {"type": "object", FREE: True, "description": "Anything.", "default": {"a": 1}}
    ports = {"a": {INT_OR_STRING: True, **either}, "b": {INT_OR_STRING: True, "allOf": [either]}}
    generate(meshpack, crd(spec=record(**ports, values=array(free), any={FREE: True}, none={"type": "object"})))
    fields = schema_of(work)["properties"]["spec"]["properties"]
    assert fields["a"] == fields["b"] == {INT_OR_STRING: True, "oneOf": [INTEGER, STRING]}
    for node in fields["values"]["items"], fields["any"]:
        assert (node["type"], node["format"]) == ("string", "textarea")
    report = meshpack.json("crd", "acme")
    marked = {INT_OR_STRING: True}
    expected = record(a=marked, b=marked, values=array(free), any={FREE: True}, none={"type": "object"})
    assert (spec_of(report["crds"][0]), report["findings"]) == (expected, [])


def test_a_textarea_that_the_crd_itself_has_stays_a_string(meshpack):
    generate(meshpack, crd(spec=record(text={**STRING, "format": "textarea"})))
    assert spec_of(meshpack.json("crd", "acme")["crds"][0]) == record(text=STRING)


@pytest.mark.parametrize(
    "source, words, line_with",
    [
        (crd(group="acme"), "no valid spec.group", "group: acme"),
        (crd("../Up"), "no valid spec.names.kind", "kind: ../Up"),
        (crd(scope="Global"), "no valid spec.scope", "Global"),
        (crd(versions=[version(served="true")]), "serves no version", "- name: v1"),
        (crd(versions=[version("V1")]), "without a valid name", "name: V1"),
        (crd(versions=[version(), version()]), "a version twice", "- name: v1"),
        (crd(versions=[{"name": "v7", "served": True}]), "without a schema", "name: v7"),
        (crd(versions=[{**version(), "schema": {"openAPIV3Schema": {"properties": 7}}}]), "no object", "properties: 7"),
        ({**crd(), "apiVersion": "apiextensions.k8s.io/v2"}, "unknown apiVersion", "/v2"),
        (crd("Good", scope="Cluster"), "differs from the one at <stdin>:1", "group:"),
    ],
)
def test_a_crd_that_cannot_be_converted_is_an_error_at_its_place(meshpack, work, source, words, line_with):
    (finding,) = findings(generate(meshpack, crd("Good"), source, status=1))
    lines = stream(crd("Good"), source).splitlines()
    assert finding["rule"] == "invalid-crd" and words in finding["message"] and finding["help"]
    assert finding["line"] > lines.index("---") and line_with in lines[finding["line"] - 1]
    assert list(work.iterdir()) == []


@pytest.mark.parametrize(
    "arguments, status, words",
    [
        (["acme"], 2, "needs --from"),
        (["Acme", "--from", "crd.json"], 2, "no model name"),
        (["acme", "--from", "crd.json", "--version", "../1"], 2, "no semver"),
        (["acme", "--from", "crd.json", "--prefer", "V1"], 2, '--prefer "V1"'),
        (["acme", "--from", "absent.yaml"], 2, "absent.yaml"),
        (["acme", "--from", "acme/operator"], 2, "--from operator --repo URL"),
        (["acme", "--from", "other.json"], 1, "found no CRD, and 1 other document"),
        (["acme", "--from", "crd.json", "--group", "example.com"], 1, "left out are of acme.example.com"),
        (["acme", "--from", "crd.json", "--group", "acme.example.com,example.com"], 1, "of the group example.com"),
        (["acme", "--from", "chart"], 1, "helm template"),
        (["acme", "--from", "twice.tgz"], 1, "twice.tgz:a.yaml:2:1"),
        (["acme", "--from", "cut.tgz"], 1, "cannot read cut.tgz"),
    ],
)
def test_refusals(meshpack, work, arguments, status, words):
    twice = tar_gz({"a.yaml": "kind: CustomResourceDefinition\nkind: Again\n"})
    template = "kind: CustomResourceDefinition\n{{- if .Values.crds }}\nspec: {}\n"
    files = {
        "crd.json": crd(),
        "other.json": OTHER,
        "chart/a.yaml": template,
        "twice.tgz": twice,
        "cut.tgz": twice[:60],
    }
    write_files(work, files)
    assert words in meshpack("generate", *arguments, status=status).stderr
    assert not (work / "acme").exists()


def test_small_files_that_grow_past_the_limit_together(meshpack, work):
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}' if n else '1'] * 9)}]\n" for n in range(5))
    (work / "many.tgz").write_bytes(tar_gz({"a.json": crd(), **{f"{n}.yaml": levels for n in range(2000)}}))
    assert "limit of 10 million values" in meshpack("generate", "acme", "--from", "many.tgz", status=1).stderr


def test_a_component_that_would_be_too_large_to_read_is_not_written(meshpack, work):
    write_files(work, {"crd.json": crd(spec={**STRING, "description": '"' * (17 << 20)})})
    assert "Widget.json would be past the limit" in meshpack("generate", "acme", "--from", "crd.json", status=1).stderr
    assert not (work / "acme").exists()


@pytest.mark.parametrize("bundle", BUNDLES)
def test_a_real_bundle_validates_imports_and_verifies(meshpack, shared, registry, bundle):
    report = meshpack.json("generate", "real", "--from", shared / "crds" / f"{bundle}.tar.gz")
    if bundle.startswith("cert-manager"):
        assert set(version_names(report)) == {"v1"}
    assert meshpack.json("validate", "--strict", "real")["findings"] == []
    meshpack("import", "real")
    assert meshpack.json("verify", "real")["findings"] == []
    assert registry.counts() == {"models": 1, "components": BUNDLES[bundle], "relationships": 0, "orphans": 0}


def normalised(node):
    """The marker alone says what `anyOf: [integer, string]` does, and a oneOf means the same inside an allOf."""
    if isinstance(node, list):
        return [normalised(item) for item in node]
    if not isinstance(node, dict):
        return node
    out = {key: normalised(value) for key, value in node.items() if (key, value) != ("anyOf", [INTEGER, STRING])}
    if "oneOf" in out and "allOf" in out:
        out["allOf"].insert(0, {"oneOf": out.pop("oneOf")})
    return out


@pytest.mark.parametrize("bundle", BUNDLES)
def test_a_real_bundle_comes_back_with_the_same_specs(meshpack, shared, bundle):
    def specs(definitions):
        return {
            (definition["metadata"]["name"], version["name"]): normalised(spec_of(definition, index))
            for definition in definitions
            for index, version in enumerate(definition["spec"]["versions"])
            if version["served"]
        }

    archive = shared / "crds" / f"{bundle}.tar.gz"
    meshpack("generate", "real", "--all-versions", "--from", archive)
    before, after = specs(bundle_crds(archive)), specs(meshpack.json("crd", "real", "--strict")["crds"])
    assert sorted(before) == sorted(after)
    assert [key for key in before if before[key] != after[key]] == []


def test_a_preference_that_nothing_serves_is_mentioned(meshpack):
    arguments = "generate", "acme", "--from", "-", "--dry-run", "--prefer"
    assert "no CRD serves v2 or v3" in meshpack(*arguments, "v2,v3", stdin=stream(crd())).stderr
    assert meshpack(*arguments, "v2,v1", stdin=stream(crd())).stderr == ""
