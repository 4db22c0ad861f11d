"""`evaluate` on Kubernetes manifests, and on designs as they are exported."""

import json
import re
import shlex
import zipfile

import pytest
import yaml
from support import models
from support.cli import ROOT
from support.designs import DB, EDGE, REFERENCE, WEB, definition, design, item, outcome_of, part, write_demo
from support.oci_registry import Server

TEXT = {"type": "string"}
NAMED = {"type": "object", "properties": {"name": TEXT}}
SOURCE = {"type": "object", "properties": {"name": TEXT, "kind": {**TEXT, "enum": ["Repo", "Bucket"]}}}
SPEC = {"secretRef": NAMED, "sourceRef": SOURCE, "title": TEXT, "after": {"type": "array", "items": NAMED}}
KINDS = {"App": SPEC, "Repo": None, "Bucket": None}
USES_SECRET = definition(
    REFERENCE,
    item("Secret", src="displayName", model={"name": "kubernetes"}),
    item("App", dst="cfg.spec.secretRef.name"),
)
USES_REPO = definition(
    REFERENCE,
    item("Repo", src="displayName component.kind"),
    item("App", dst="cfg.spec.sourceRef.name cfg.spec.sourceRef.kind"),
)
AFTER = definition(REFERENCE, item("App", src="displayName"), item("App", dst="cfg.spec.after.0.name"))


def manifest(kind, name, spec=None, api_version="acme.example.com/v1", **metadata):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **metadata}, "spec": spec or {}}


SECRET = manifest("Secret", "db", api_version="v1")
APP = manifest("App", "web", {"secretRef": {"name": "db"}})


def stream(*manifests):
    return yaml.safe_dump_all(manifests, sort_keys=False)


def evaluate(meshpack, definitions, *manifests, status=0):
    write_demo(meshpack.cwd, definitions, KINDS)
    (meshpack.cwd / "all.yaml").write_text(stream(*manifests))
    return meshpack.json("evaluate", "all.yaml", "--with", "demo", "--strict", status=status)


def test_every_form_gives_the_same_design(meshpack, work):
    write_demo(work, [USES_SECRET], KINDS)
    files = {"in/a.yaml": stream(SECRET), "in/b.json": {**APP, "status": {"ready": True}}}
    models.write_files(work, {**files, "list.json": {"kind": "List", "items": [SECRET, APP]}})
    (work / "in.tar.gz").write_bytes(models.tar_gz(files))
    forms = [["in"], list(files), ["list.json"], ["in.tar.gz"], ["in", "in/a.yaml"]]
    outcomes = [outcome_of(meshpack, "evaluate", *form, "--with", "demo", "--strict") for form in forms]
    for outcome in outcomes:
        assert outcome.approved == ["db>web"] and outcome.design["components"] == outcomes[0].design["components"]
    assert outcomes[0].configuration("web") == {
        "metadata": {"name": "web", "namespace": "default"},
        "spec": APP["spec"],
    }
    assert outcomes[0].component("db")["modelReference"]["name"] == "kubernetes"
    said = meshpack("evaluate", "-", "--with", "demo", stdin=stream(SECRET, APP)).stdout
    assert re.search(r'Secret "db" -> App "web" +spec.secretRef.name +<stdin>:13\n', said)


@pytest.mark.parametrize(
    "definitions, manifests, reason",
    [
        ([], [SECRET, APP], "no definition reads"),
        ([AFTER], [manifest("App", "db"), manifest("App", "b", {"after": [{"name": "x"}, {"name": "db"}]})], "past"),
    ],
)
def test_an_unlinked_reference_has_help_that_works(meshpack, work, definitions, manifests, reason):
    (finding,) = evaluate(meshpack, definitions, *manifests, status=1)["findings"]
    assert finding["rule"] == "unlinked-reference" and reason in finding["message"]
    assert finding["file"] == "all.yaml" and finding["line"] == len(stream(*manifests).splitlines())
    meshpack(*shlex.split(finding["help"].split("`")[1])[1:])
    meshpack("evaluate", "all.yaml", "--with", "demo", "--strict")


def test_the_help_for_a_field_with_a_kind_links_no_namesake(meshpack):
    apps = [manifest("App", kind.lower(), {"sourceRef": {"name": "code", "kind": kind}}) for kind in ("Repo", "Bucket")]
    (finding,) = evaluate(meshpack, [], manifest("Repo", "code"), *apps, status=1)["findings"]
    meshpack(*shlex.split(finding["help"].split("`")[1])[1:])
    assert outcome_of(meshpack, "evaluate", "all.yaml", "--with", "demo").approved == ["code>repo"]


@pytest.mark.parametrize("stated", [{}, {"kind": "Bucket"}])
def test_a_kind_guard_is_named(meshpack, stated):
    app = manifest("App", "web", {"sourceRef": {"name": "code", **stated}})
    (finding,) = evaluate(meshpack, [USES_REPO], manifest("Repo", "code"), app, status=1)["findings"]
    assert "kind guard" in finding["message"] and "set spec.sourceRef.kind to Repo" in finding["help"]


@pytest.mark.parametrize(
    "app",
    [
        manifest("App", "web", {"title": "db"}, labels={"secretName": "db"}),
        manifest("App", "web", APP["spec"], namespace="other"),
        manifest("App", "web", {"secretRef": {"name": "db", "namespace": "other"}}),
        manifest("App", "web", {"secretRef": {"name": "web"}}),
    ],
)
def test_a_value_that_merely_equals_a_name_is_no_reference(meshpack, app):
    assert evaluate(meshpack, [], SECRET, app)["findings"] == []


def test_other_versions_are_evaluated_and_other_groups_are_not(meshpack):
    report = evaluate(meshpack, [USES_SECRET], SECRET, {**APP, "apiVersion": "acme.example.com/v2"})
    assert [each["rule"] for each in report["findings"]] == ["other-api-version"] and len(report["relationships"]) == 1
    report = evaluate(meshpack, [USES_SECRET], SECRET, {**APP, "apiVersion": "other.io/v1"}, status=1)
    assert [(each["rule"], each["line"]) for each in report["findings"]] == [("kind-without-model", 8)]
    meshpack("evaluate", "all.yaml", "--with", "demo", "--strict", "--disable", "kind-without-model")


def test_samples_that_reuse_names_link_within_their_file(meshpack, work):
    write_demo(work, [USES_SECRET], KINDS)
    others = {"kustomization.yaml": "components: [a]", "t.yaml": "{{- if .x }}\nkind: A", "README.md": "# Samples"}
    models.write_files(work / "in", {**others, **{f"{n}.yaml": stream(SECRET, APP) for n in range(5)}})
    report = meshpack.json("evaluate", "in", "--with", "demo", "--strict")
    ends = [(row["from"][0]["file"], row["to"][0]["file"]) for row in report["relationships"]]
    assert sorted(ends) == [(f"in/{n}.yaml",) * 2 for n in range(5)]
    assert {each["file"] for each in report["passedOver"]} == {f"in/{name}" for name in others}
    models.write_files(work / "in", {"bad.yaml": "apiVersion: v1\nkind: ["})
    assert "unreadable-manifest" in meshpack("evaluate", "in", "--with", "demo", "--strict", status=1).stderr


def test_a_catalog_lists_a_relationship_of_several_versions_once(meshpack, work):
    for version in ("v1.0.0", "v2.0.0"):
        edge = {**USES_SECRET, "metadata": {"description": version}}
        files = {"components/App.json": models.component("App", SPEC), "relationships/uses.json": edge}
        models.write_files(work / "catalog" / version, {"model.json": models.model("demo", version), **files})
    (work / "all.yaml").write_text(stream(SECRET, APP))
    assert outcome_of(meshpack, "evaluate", "all.yaml", "--with", "catalog").approved == ["db>web"]


def test_a_server_evaluates_manifests(meshpack, work, start_embedded):
    start_embedded()
    repo, app = manifest("Repo", "code"), manifest("App", "api", {"sourceRef": {"kind": "Repo", "name": "code"}})
    evaluate(meshpack, [USES_SECRET], SECRET, APP, repo, app, status=1)
    meshpack("import", "demo")
    outcome = outcome_of(meshpack, "evaluate", "all.yaml", "--remote")
    assert outcome.approved == ["db>web"]
    assert [each["rule"] for each in outcome.report["findings"]] == ["unlinked-reference"]


def test_keys_that_a_server_split_are_restored(meshpack, work, request):
    server = Server()
    request.addfinalizer(server.stop)
    sent = {"secretName": "db", "list": [{"storageGiB": 1, "two words": 2}]}
    split = {"secret Name": "db", "list": [{"storage Gi B": 1, "two words": 2}], "never Sent": 3}
    reply = {"design": design([part("App", "web", split)])}
    server.on("POST .*/evaluate", lambda asked: asked.reply(200, reply))
    models.write_files(work, {"design.json": design([part("App", "web", sent)])})
    outcome = outcome_of(meshpack, "evaluate", "design.json", "--remote", "--server", server.url)
    assert outcome.configuration("web") == {**sent, "never Sent": 3}
    assert [each["rule"] for each in outcome.report["findings"]] == ["split-keys"]


def test_a_design_in_an_archive_keeps_its_keys(meshpack, work):
    write_demo(work, [EDGE])
    text = yaml.safe_dump(design([DB, {**WEB, "styles": {"position": {"x": 1, "y": 2}}}]))
    files = {"shop.yml": text, "artifacthub-pkg.yml": "name: shop"}
    (work / "d.tar.gz").write_bytes(models.tar_gz(files))
    with zipfile.ZipFile(work / "d.zip", "w") as archive:
        archive.writestr("shop/design.yml", text)
    for name in ("d.tar.gz", "d.zip"):
        outcome = outcome_of(meshpack, "evaluate", name, "--with", "demo")
        assert outcome.approved == ["db>web"] and outcome.component("web")["styles"]["position"] == {"x": 1, "y": 2}


def test_an_exported_image_needs_no_layer_digests(meshpack):
    report = meshpack.json("evaluate", ROOT / "testdata/designs/kitchen.tar")
    assert report["summary"]["components"] == 1


def test_a_repeated_component_is_a_warning(meshpack, work):
    write_demo(work, [EDGE])
    models.write_files(work, {"design.json": design([DB, DB, WEB, {**WEB, "displayName": "api"}])})
    outcome = outcome_of(meshpack, "evaluate", "design.json", "--with", "demo")
    assert outcome.approved == ["db>api", "db>web"]
    assert [each["rule"] for each in outcome.report["findings"]] == ["repeated-component"] * 2


@pytest.mark.parametrize("rest", [{}, {"components": None}, {"components": []}])
def test_an_empty_design_is_called_so(meshpack, rest):
    said = meshpack("evaluate", "-", stdin=json.dumps({"schemaVersion": "designs.meshery.io/v1beta1", **rest})).stderr
    assert "has no components" in said and "--with" not in said
