"""`generate` on Helm charts, with no helm installed."""

import json
import textwrap

import pytest
from support.charts import NO_TOOLS, below, chart, components, kinds, packed, serve_repository, switched, template
from support.cli import findings
from support.crds import crd
from support.models import tar_gz, write_files
from support.oci_registry import Server

NAME = "  name: widgets.acme.example.com\n"
GROUP = "  group: acme.example.com\n"
SIZE = "              size:\n"
REAL_CHARTS = {"cert-manager-v1.21.1": 6, "keda-2.20.2": 6, "prometheus-operator-crds-31.0.1": 10, "traefik-41.3.0": 25}
CONVERSION = """  {{- if .Values.webhook }}
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        caBundle: {{ .Values.ca | b64enc }}
        {{- toYaml .Values.service | nindent 8 }}
  {{- else }}
  conversion: {strategy: None}
  {{- end }}
"""
LABELS = """  {{- with .Values.annotations }}
  annotations:
    {{- range $key, $value := . }}
    {{ $key }}: {{ $value | quote }}
    {{- end }}
  {{- else }}
  annotations: {}
  {{- end }}
  labels: {{- include "labels" (dict
      "a" "}}"
      "b" .) | nindent 4 }}
{{ include "more" . | indent 4 }}
"""


@pytest.fixture
def server():
    started = Server()
    yield started
    started.stop()


def generate(meshpack, source, *flags, name="acme", **options):
    return meshpack.json("generate", name, "--from", source, *flags, env=NO_TOOLS, **options)


@pytest.mark.parametrize(
    "text",
    [
        switched("Widget"),
        "\ufeff" + switched("Widget", (NAME, NAME + LABELS)).replace("\n", "\r\n"),
        template(before="{{/* a }} {{ if\nb */}}\n{{- $x := 1 -}}\n{{ if or .a\n  .b -}}\n---\n", after="{{ end -}}"),
        template(before="# {{ if .Values.crds }}\n", after="# {{ end }}\n"),
        template(before='{{ include "licence" . }}\n{{ range .Values.list }}\n---\n', after="{{ end }}"),
        template(before="{{ if .a }}\nkind: Job\nname: {{ .b }}\n---\n{{ else }}\n---\n", after="{{ end }}"),
        template("Widget", (NAME, "  name: {{ .Values.name }}\n" + LABELS)),
        template("Widget", ("metadata:\n" + NAME, '{{ include "metadata" . }}\n')),
        template("Widget", (GROUP, CONVERSION + GROUP)),
        template(after=CONVERSION + "status:\n  storedVersions: {{ .Values.stored }}\n"),
        template("Widget", (SIZE, "              {{- /* a\n comment */}}\n" + SIZE)),
        template(before="{{ range .a }}{{ if . }}{{ continue }}{{ end }}\n", after="{{ break }}{{ end }}"),
        switched("Widget").replace("\n{{- end", "{{- end"),
        "{{ if .a }}\n" + json.dumps(crd(), indent=2).replace("}}", "} }") + "\n{{ end }}",
    ],
)
def test_actions_that_cannot_change_a_component_are_dropped(meshpack, work, text):
    write_files(work, {"plain.json": crd(), **below("c", chart({"templates/crd.yaml": text}))})
    generate(meshpack, "plain.json", name="plain")
    assert generate(meshpack, "c")["findings"] == []
    assert components(work / "acme/v0.1.0") == components(work / "plain/v0.1.0")


def test_constants_are_evaluated_and_the_approval_is_kept(meshpack, work):
    text = '                description: a {{`{{ .b }}`}} {{ "{{" }}c'
    approval = "  annotations:\n    {{ .a }}: b\n    api-approved.kubernetes.io: https://example.com/1\n"
    source = switched("Widget", (SIZE, f'{SIZE}{text} {{{{- "}}}}" -}}}}  d\n'), (NAME, NAME + approval))
    write_files(work / "c", chart({"templates/crd.yaml": source}))
    generate(meshpack, "c")
    widget = components(work / "acme/v0.1.0")["Widget.json"]
    size = widget["component"]["schema"]["properties"]["spec"]["properties"]["size"]
    assert size["description"] == "a {{ .b }} {{c}}d"
    assert widget["metadata"]["crd"]["apiApproved"] == "https://example.com/1"


@pytest.mark.parametrize(
    "text, line_with",
    [
        (switched("Widget", ("served: true", "served: {{ .Values.served }}")), "served"),
        (switched("Widget", (SIZE, "{{- if .Values.x }}\n              x: {}\n{{- end }}\n" + SIZE)), ".Values.x"),
        (switched("Widget", (SIZE, SIZE + "                description: |\n                  # {{ .a }}\n")), "#"),
        (template("Widget", (GROUP, CONVERSION + '  {{- include "x" . | nindent 2 }}\n' + GROUP)), '"x"'),
        (template(after='{{ include "versions" . }}\n'), "versions"),
        (template("Widget", ("io/v1", "io/{{ .Values.api }}")), ".Values.api"),
        (template(before="{{ if .a }}\n", after="{{ else }}\n" + template() + "{{ end }}"), "if .a"),
        (template(before='{{ define "crd" }}\n', after="{{ end }}"), "define"),
        (switched("Widget") + "---\n" + switched("Widget", ("Namespaced", "Cluster")), "apiVersion"),
        ('{{ dict "kind" "CustomResourceDefinition" | toYaml }}', "dict"),
    ],
)
def test_an_action_that_could_change_a_spec_is_named(meshpack, work, text, line_with):
    write_files(work / "c", chart({"templates/crd.yaml": text, "crds/good.json": crd("Good")}))
    (finding,) = findings(generate(meshpack, "c", status=1))
    assert finding["file"] == "c/templates/crd.yaml" and "helm is not installed" in finding["message"]
    assert line_with in text.splitlines()[finding["line"] - 1]
    assert not (work / "acme").exists()


GET = '.Files.Get "files/a.yaml"'
HELPER = {"templates/_a.tpl": '{{ define "own" }}\n{{ . | replace "example.com" "a.io" }}{{ end }}'}


@pytest.mark.parametrize(
    "action, place",
    [
        (f'{GET} | replace "example.com" .Values.domain', ("templates/crd.yaml", 1)),
        (f'{GET} | replace "scope: Namespaced" "scope: Cluster"', ("templates/crd.yaml", 1)),
        (f'regexReplaceAll "(?m)Namespaced$" ({GET}) "Cluster"', ("templates/crd.yaml", 1)),
        (f'include "own" ({GET})', ("templates/_a.tpl", 2)),
        ("tpl (.Files.Get .Values.path) .", ("files/a.yaml", 1)),
        ('tpl (.Files.Get (print $folder "/a.yaml")) .', ("files/a.yaml", 1)),
        (f'{GET} | replace "metadata:" "metadata:\\n  labels: {{}}"', None),
        (f'{GET} | replace "webhook-service" .Release.Name', None),
    ],
)
def test_a_loaded_file_needs_helm_if_its_spec_is_rewritten(meshpack, work, action, place):
    text = template(after="  conversion: {service: webhook-service}\n")
    if action.startswith("tpl"):
        text = text.replace("io/v1", "io/{{ .Values.api }}", 1)
    write_files(work / "c", chart({"templates/crd.yaml": f"{{{{ {action} }}}}", "files/a.yaml": text, **HELPER}))
    found = generate(meshpack, "c", status=1 if place else 0)["findings"]
    assert [(each["file"][2:], each["line"]) for each in found] == ([place] if place else [])
    assert all("helm is not installed" in each["message"] for each in found)


@pytest.mark.parametrize("path", ["files/crds.txt", "values-crds/a.yaml"])
def test_a_loaded_file_may_have_any_name(meshpack, work, path):
    policy = "kind: Policy\nmatch:\n  kind: CustomResourceDefinition\n{{ a }}: {{ b }}\n"
    files = {"templates/a.yaml": f'{{{{ .Files.Get "{path}" }}}}', path: template(), "other/policy.yaml": policy}
    write_files(work / "c", chart(files))
    assert kinds(generate(meshpack, "c", "--strict")) == ["Widget"]


@pytest.mark.parametrize(
    "path, content",
    [
        ("templates/a.yaml", "kind: ConfigMap\ndata:\n  a.yaml: |\n" + textwrap.indent(template(), "    ")),
        ("values.yaml", "extra:\n" + textwrap.indent(template(), "  ")),
        ("files/apply.sh", f"kubectl apply -f - <<END\n{template()}END\n"),
        ("files/crd-manifest.tgz", tar_gz({"a.yaml": template()})),
    ],
    ids=["ConfigMap", "values", "script", "archive"],
)
def test_a_crd_that_is_wrapped_up_is_not_passed_over_in_silence(meshpack, work, path, content):
    files = {path: content, "templates/job.yaml": '{{ (.Files.Glob "files/*").AsConfig }}'}
    write_files(work / "c", chart(files | below("charts/sub", chart({"crds/a.json": crd("Sub")}, "sub"))))
    assert [(f["rule"], f["file"]) for f in generate(meshpack, "c")["findings"]] == [("crd-left-out", f"c/{path}")]


@pytest.mark.parametrize("head", ["Chart.yaml", "kustomization.yaml"])
def test_the_file_that_heads_a_folder_stands_for_it(meshpack, work, head):
    write_files(work / "c", {head: "name: a\nresources: [crds/a.json]", "crds/a.json": crd()})
    assert kinds(generate(meshpack, f"c/{head}")) == ["Widget"]


def test_a_model_is_not_started_inside_a_chart(meshpack, work):
    write_files(work / "acme", chart({"crds/a.json": crd()}))
    assert "--path models" in meshpack("generate", "acme", "--from", "acme", status=2).stderr
    assert generate(meshpack, "acme", "--path", "models")["folder"] == "models/acme/v0.1.0"


def test_a_fault_in_a_template_is_at_its_own_line(meshpack, work):
    text = "{{- /* a\nb */ -}}\n" + switched("Widget", (NAME, NAME + LABELS), ("Namespaced", "Global"))
    write_files(work / "c", chart({"templates/crd.yaml": text}))
    (finding,) = findings(generate(meshpack, "c", status=1))
    assert "Global" in text.splitlines()[finding["line"] - 1]


@pytest.mark.parametrize("form", ["folder", "archive", "repository"])
def test_crds_are_found_wherever_a_chart_keeps_them(meshpack, work, form):
    inner = chart({"templates/a.yaml": switched("Deep")}, "inner")
    files = {
        "crds/a.yaml": template("Plain", (SIZE, SIZE + "                description: '{{ .kept }}'\n")),
        "templates/a.yaml": switched("Switched"),
        "templates/role.yaml": "kind: ClusterRole\nrules: [{kind: CustomResourceDefinition, names: {{ .a }} }]",
        "templates/load.yaml": '{{ range $p, $_ := .Files.Glob "files/small/*" }}{{ tpl ($.Files.Get $p) $ }}{{ end }}',
        "files/small/a.yaml": template("Loaded", ("metadata:\n", "metadata:\n" + LABELS)),
        "files/large/a.yaml": template("Loaded", ("Namespaced", "Cluster")),
        "extra/a.yaml": template("Extra"),
        "ci/a.yaml": template("Fixture"),
        ".helmignore": "old/\n",
        "old/a.yaml": None if form == "archive" else template("Ignored"),
        "charts/zip-1.2.3.tgz": packed(chart(below("charts/inner", inner), "zip"), "zip"),
        **below("charts/sub", chart({"crds/a.json": crd("Sub")}, "sub")),
    }
    files = chart(files, description="Makes widgets.", dependencies=[{"name": "sub"}, {"name": "absent"}])
    write_files(work, {**below("folder", files), "archive": packed(files)})
    write_files(work, {"repository": tar_gz(below("main/charts/acme", files))})
    report = generate(meshpack, form, "--version", "auto")
    assert kinds(report) == ["Deep", "Extra", "Loaded", "Plain", "Sub", "Switched"]
    assert [(f["rule"], "absent" in f["message"]) for f in report["findings"]] == [("crd-left-out", True)]
    assert components(work / "acme/1.2.3")["Loaded.json"]["metadata"]["isNamespaced"]
    assert json.loads((work / "acme/1.2.3/model.json").read_text())["description"] == "Makes widgets."


@pytest.mark.parametrize(
    "written, version",
    [("1.2", "1.2.0"), ('"1.10"', "1.10.0"), ("3", "3.0.0"), ("v1.2-rc.1", "v1.2.0-rc.1"), ("1+a.b", "1.0.0+a.b")],
)
def test_a_short_chart_version_is_completed_as_helm_reads_it(meshpack, work, written, version):
    write_files(work / "chart", {"Chart.yaml": f"name: acme\nversion: {written}\n", "crds/a.json": crd()})
    assert generate(meshpack, "chart", "--version", "auto")["folder"] == f"acme/{version}"
    meshpack("validate", "acme", "--strict")


def test_loaded_files_of_other_sorts(meshpack, work):
    loader = '{{ range $p, $_ := .Files.Glob "files/*" }}{{ include "expand" ($.Files.Get $p) }}{{ end }}'
    script = "#!/bin/sh\necho 'kind: CustomResourceDefinition' | grep -c : {{ a }}\n"
    files = {"templates/a.yaml": loader, "files/a.yaml": switched("Widget"), "files/check.sh": script}
    write_files(work / "c", chart({**files, "requirements.yaml": "dependencies: [{name: absent}]"}))
    report = generate(meshpack, "c")
    assert (kinds(report), [f["rule"] for f in report["findings"]]) == (["Widget"], ["crd-left-out"])


def test_a_linked_folder_is_part_of_a_chart(meshpack, work):
    write_files(work, {"bases/a.json": crd(), **below("c", chart({}))})
    (work / "c/crds").symlink_to("../bases")
    (work / "c/loop").symlink_to(".")
    assert kinds(generate(meshpack, "c")) == ["Widget"]


def test_a_repository(meshpack, server):
    versions = "1.9.0", "v1.10.0", "2.0.0-rc.1"
    url = serve_repository(server, {v: packed(chart({"crds/a.json": crd()}, version=v)) for v in versions})

    def taken(*arguments):
        return generate(meshpack, *arguments, "--version", "auto", "--dry-run")["folder"]

    assert taken("acme", "--repo", url) == "acme/v1.10.0"
    assert taken("acme", "--repo", url + "/", "--chart-version", "1.10.0") == "acme/v1.10.0"
    assert taken("acme", "--repo", url, "--chart-version", "2.0.0-rc.1") == "acme/2.0.0-rc.1"
    assert taken(f"{url}/0.tgz") == "acme/1.9.0"


@pytest.mark.parametrize(
    "overrides, arguments, status, words",
    [
        ({"digest": "0" * 64}, ["acme"], 1, "wrong digest"),
        ({"digest": None}, ["acme", "--strict"], 1, "chart-unverified"),
        ({"urls": ["gone.tgz"]}, ["acme"], 2, "gone.tgz does not exist"),
        ({"urls": []}, ["acme"], 1, "no http or https URL"),
        ({}, ["acne"], 2, "did you mean acme?"),
        ({}, ["acme", "--chart-version", "9.0.0"], 2, "the newest are 1.2.3"),
    ],
)
def test_refusals_of_a_repository(meshpack, work, server, overrides, arguments, status, words):
    url = serve_repository(server, {"1.2.3": packed(chart({"crds/a.json": crd()}))}, **overrides)
    assert words in meshpack("generate", "acme", "--repo", url, "--from", *arguments, status=status).stderr
    assert list(work.iterdir()) == []


def nested(depth):
    return chart({"charts/acme.tgz": packed(nested(depth - 1))} if depth else {})


@pytest.mark.parametrize(
    "files, flags, status, words",
    [
        ({"Chart.yaml": "name: [", "crds/a.json": crd()}, [], 1, "Chart.yaml:1:8"),
        ({"Chart.yaml": "version: 1.0.0"}, [], 1, "no name"),
        (chart({"charts/a.tgz": packed(chart({}))[:70]}), [], 1, "cannot read the subchart"),
        (chart({"charts/a.tgz": tar_gz({"../a": ""})}), [], 1, "outside"),
        (nested(18), [], 1, "nest deeper"),
        (chart({"crds/a.yaml": "a: [\n"}), [], 1, "crds/a.yaml:2"),
        (chart({"templates/a.yaml": "{{ if .a }}\n" + template()}), [], 1, "a.yaml:1:1"),
        (chart({"templates/a.yaml": "{{ if .a \n" + template()}), [], 1, "a.yaml:1:1"),
        (chart({"templates/a.yaml": switched("../Up")}), [], 1, "no valid spec.names.kind"),
        (chart({"templates/a.yaml": "kind: Service"}), [], 1, "found no CRD"),
        (chart({"crds/a.json": crd()}, version="../1"), ["--version", "auto"], 2, "no semver"),
        (chart({"crds/a.json": crd()}, version="2024.01"), ["--version", "auto"], 2, "`2024.01`, is no semver"),
        ({"a.json": crd()}, ["--version", "auto"], 2, "needs one chart"),
        (chart({}), ["--chart-version", "1.0.0"], 2, "needs --repo"),
    ],
)
def test_a_bad_chart_gets_one_error(meshpack, work, files, flags, status, words):
    (work / "c.tgz").write_bytes(packed(files))
    errors = meshpack("generate", "acme", "--from", "c.tgz", *flags, env=NO_TOOLS, status=status).stderr
    assert words in errors and errors.count("error:") + errors.count("error[") == 1
    assert [path.name for path in work.iterdir()] == ["c.tgz"]


@pytest.mark.parametrize("name", REAL_CHARTS)
def test_a_real_chart_imports_and_verifies(meshpack, shared, registry, name):
    generate(meshpack, shared / "charts" / f"{name}.tgz", "--version", "auto", "--strict")
    meshpack("import", "acme")
    assert meshpack.json("verify", "acme")["findings"] == []
    assert registry.counts()["components"] == REAL_CHARTS[name]
