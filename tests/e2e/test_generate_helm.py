"""`generate` with the real helm: as the oracle, as the renderer, and as the publisher of charts."""

import gzip
import shutil

import pytest
from support.charts import NO_TOOLS, below, chart, components, kinds, switched, template
from support.cli import findings
from support.crds import load_stream, stream
from support.installed import run_script
from support.models import write_files
from support.oci_registry import Server
from test_generate_charts import REAL_CHARTS
from test_oci_interop import start_distribution  # noqa: F401

pytestmark = pytest.mark.interop
SCOPE = ("Namespaced", "{{ .Values.scope }}")
VALUES = {"values.yaml": "scope: Namespaced\ncrds: false\n"}


def helm(meshpack, *arguments):
    return run_script(meshpack, ["helm", *arguments]).stdout


def scopes(work):
    return {path[:-5]: made["metadata"]["isNamespaced"] for path, made in components(work / "acme/v0.1.0").items()}


@pytest.mark.parametrize("name", REAL_CHARTS)
def test_a_real_chart_gives_what_helm_renders(meshpack, work, shared, name):
    archive = shared / "charts" / f"{name}.tgz"
    switches = ["--set", "crds.enabled=true"] if name.startswith("cert-manager") else []
    rendered = helm(meshpack, "template", archive, "--include-crds", *switches)
    meshpack("generate", "theirs", "--from", "-", "--all-versions", stdin=rendered)
    meshpack("generate", "ours", "--from", archive, "--all-versions", env=NO_TOOLS)
    assert components(work / "ours/v0.1.0") == components(work / "theirs/v0.1.0")


def test_helm_renders_what_depends_on_values_whatever_the_switches(meshpack, work, tmp_path):
    files = {
        "templates/a.yaml": switched("Gated", SCOPE),
        "templates/b.yaml": switched("Plain"),
        "templates/_crd.tpl": template("Defined", SCOPE, before='{{ define "crd" }}\n', after="{{ end }}"),
        "templates/c.yaml": '{{ if .Values.crds }}{{ include "crd" . }}{{ end }}',
        "templates/d.yaml": '{{ if .Values.crds }}{{ tpl (.Files.Get "files/d.yaml") . }}{{ end }}',
        "files/d.yaml": template("Loaded", SCOPE),
        "templates/e.yaml": 'kind: Deployment\nname: {{ required "a name is needed" .Values.name }}',
        **below("charts/sub", chart({"templates/a.yaml": switched("Sub", SCOPE), **VALUES}, "sub")),
    }
    dependencies = [{"name": "sub", "version": "1.2.3", "condition": "crds"}]
    write_files(work, {**below("c", chart({**files, **VALUES}, dependencies=dependencies)), "v.yaml": "scope: Cluster"})
    (tmp_path / "temporary").mkdir()
    meshpack("generate", "acme", "--from", "c", "--strict", env={"TMPDIR": str(tmp_path / "temporary")})
    assert scopes(work) == dict.fromkeys(["Defined", "Gated", "Loaded", "Plain", "Sub"], True)
    assert list((tmp_path / "temporary").iterdir()) == []
    meshpack("generate", "acme", "--from", "c", "--values", "v.yaml", "--set", "sub.scope=Cluster")
    assert [kind for kind, is_namespaced in scopes(work).items() if is_namespaced] == ["Plain"]


def test_the_values_choose_between_two_forms(meshpack, work):
    wide = switched("Widget", ("Namespaced", "Cluster"), condition=".Values.wide")
    files = {"templates/a.yaml": wide, "templates/b.yaml": switched("Widget", condition="not .Values.wide")}
    write_files(work / "c", chart(files))
    for flags, is_namespaced in ([], True), (["--set", "wide=true"], False):
        meshpack("generate", "acme", "--from", "c", "--strict", *flags)
        assert scopes(work) == {"Widget": is_namespaced}


def test_a_crd_that_stays_out_is_named_with_its_value(meshpack, work):
    nested = template("Gadget", ("Namespaced", "{{ .scope }}"), before="{{ with .Values.gadget }}\n", after="{{ end }}")
    write_files(work / "c", chart({"templates/a.yaml": nested, "crds/a.yaml": template()}))
    (finding,) = findings(meshpack.json("generate", "acme", "--from", "c"))
    assert "Gadget is left out" in finding["message"] and "--set gadget" in finding["help"]
    report = meshpack.json("generate", "acme", "--from", "c", "--strict", "--set", "gadget.scope=Cluster")
    assert kinds(report) == ["Gadget", "Widget"]


def test_helms_refusal_is_passed_on(meshpack, work):
    text = template("Widget", ("Namespaced", '{{ required "a scope is needed" .Values.scope }}'))
    write_files(work / "c", chart({"templates/a.yaml": text}))
    assert "a scope is needed" in meshpack("generate", "acme", "--from", "c", status=1).stderr
    assert not (work / "acme").exists()


@pytest.mark.parametrize("index_by", ["helm", "its owners"])
def test_a_real_chart_from_a_repository(meshpack, work, shared, index_by):
    archive = shared / "charts/keda-2.20.2.tgz"
    if index_by == "helm":
        shutil.copy(archive, work)
        helm(meshpack, "repo", "index", ".")
        index = (work / "index.yaml").read_bytes()
    else:
        (published,) = load_stream(gzip.decompress((shared / "charts/keda-index.yaml.gz").read_bytes()))
        releases = published["entries"]["keda"]
        local = [
            {"version": r["version"], "digest": r["digest"], "urls": [r["urls"][0].split("/")[-1]]} for r in releases
        ]
        index = stream({"entries": {"keda": local}}).encode()
    server = Server()
    server.on("GET /index.yaml", lambda request: request.reply(200, index))
    server.on(f"GET /{archive.name}", lambda request: request.reply(200, archive.read_bytes()))
    try:
        flags = "--repo", server.url, "--chart-version", "2.20.2", "--version", "auto", "--strict"
        report = meshpack.json("generate", "keda", "--from", "keda", *flags, env=NO_TOOLS)
    finally:
        server.stop()
    assert (report["folder"], len(kinds(report))) == ("keda/2.20.2", 6)


def test_a_chart_that_helm_pushed(meshpack, work, start_distribution):  # noqa: F811
    registry = f"oci://{start_distribution()}/charts"
    for version in "1.9.0+a", "1.10.0", "2.0.0-rc.1":
        write_files(work / "c", chart({"templates/a.yaml": switched("Widget")}, version=version))
        helm(meshpack, "package", "c")
        write_files(work, {f"acme-{version}.tgz.prov": "A signature."})
        helm(meshpack, "push", f"acme-{version}.tgz", registry, "--plain-http")

    def taken(*arguments):
        flags = "--plain-http", "--version", "auto", "--dry-run"
        report = meshpack.json("generate", "acme", "--from", *arguments, *flags, env=NO_TOOLS)
        assert kinds(report) == ["Widget"]
        return report["folder"]

    assert taken(f"{registry}/acme") == "acme/1.10.0"
    assert taken(f"{registry}/acme:2.0.0-rc.1") == "acme/2.0.0-rc.1"
    assert taken("acme", "--repo", registry, "--chart-version", "1.9.0+a") == "acme/1.9.0+a"
    absent = "--from", f"{registry}/acme", "--chart-version", "3.0.0", "--plain-http"
    assert "1.10.0" in meshpack("generate", "acme", *absent, status=2).stderr
