"""list, search, view, export and delete, of models, components and relationships."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml

from support.models import NIL, component, layer_files, model, model_files, relationship
from support.wire import rows, untar, upload

MOUNT = {"relationships/mount.json": relationship("Widget", "Gadget", triple="edge/binding/mount")}


def fill(server):
    """acme in two versions, the first imported twice, and a model whose name holds theirs."""
    upload(server, model_files()), upload(server, {"model.json": model(), "c.json": component("Cog")})
    upload(server, {**model_files("acme", "v2.0.0"), **MOUNT})
    stateful = component("StatefulSet", displayName="Kept Pods")
    upload(server, {"model.json": model("a-acme-operator", displayName="Zed 100%"), "c.json": stateful})
    return server


@pytest.fixture
def filled(registry):
    return fill(registry)


def listed(report, plural, *keys):
    return [" ".join(str(row[key]) for key in keys) for row in report[plural]]


def test_list_shows_each_model_once_with_its_counts(meshpack, filled):
    report = meshpack.json("list")
    assert listed(report, "models", "name", "version", "components", "relationships") == [
        "a-acme-operator v1.0.0 1 0",
        "acme v1.0.0 3 1",
        "acme v2.0.0 2 2",
    ]
    lines = meshpack("model", "list").stdout.splitlines()
    assert lines[0].split() == ["ID", "MODEL", "VERSION", "CATEGORY", "STATUS", "COMPONENTS", "RELATIONSHIPS"]
    assert lines[2].split() == [report["models"][1]["id"], "acme", "v1.0.0", "Tools", "enabled", "3", "1"]
    assert lines[4:] == ["3 models."]


@pytest.mark.parametrize("kind, total", [("model", 3), ("component", 6), ("relationship", 3)])
def test_pages_count_from_one_and_together_hold_every_row(meshpack, filled, kind, total):
    plural = kind + "s"
    everything = meshpack.json(kind, "list", "--pagesize", "all")
    pages = [meshpack.json(kind, "list", "-p", page, "--pagesize", 2) for page in (1, 2, 3, 4)]
    assert [row for page in pages for row in page[plural]] == everything[plural]
    assert {page["summary"][plural] for page in pages} == {total} and (pages[1]["page"], pages[1]["pageSize"]) == (2, 2)
    assert meshpack(kind, "list", "-c").stdout == f"Total number of {plural}: {total}\n"
    assert "page 1 of" in meshpack(kind, "list", "--pagesize", 2).stdout
    assert "the last page is 1" in meshpack(kind, "list", "-p", 2).stdout


def test_ten_rows_are_the_default_page(meshpack, registry):
    upload(registry, {"model.json": model(), **{f"{n}.json": component(f"K{n:02}") for n in range(12)}})
    assert len(meshpack.json("component", "list")["components"]) == 10
    assert listed(meshpack.json("component", "search", "k", "-p", 2), "components", "kind") == ["K10", "K11"]
    assert len(meshpack.json("component", "list", "-s", 500)["components"]) == 12


def test_empty_registry_is_no_failure(meshpack, registry):
    for kind in ("model", "component", "relationship"):
        assert meshpack(kind, "list").stdout == f"No {kind}s found.\n"
        assert meshpack.json(kind, "list")[kind + "s"] == []


@pytest.mark.parametrize(
    "args",
    [["list", "-p", "0"], ["list", "-s", "x"], ["search"], ["relationship", "search"], ["export", "a", "-o", "zip"]],
)
def test_wrong_usage_is_refused_before_any_request(meshpack, args):
    meshpack(*args, status=2)


def test_unreachable_server_is_exit_3(meshpack, work):
    assert meshpack.env["MESHPACK_SERVER"] in meshpack("export", "acme", status=3).stderr
    assert list(work.iterdir()) == []


def test_search_takes_text_without_wildcards(meshpack, filled):
    for text, count in {"ACME": 3, "zed": 1, "%": 1, "a_me": 0, "a&x=1#": 0, "' OR 1=1 --": 0}.items():
        assert len(meshpack.json("search", text)["models"]) == count, text
    for text, kinds in {"kept": ["StatefulSet"], "fulset": ["StatefulSet"], "%": [], "../x": [], "og": ["Cog"]}.items():
        assert listed(meshpack.json("component", "search", text), "components", "kind") == kinds, text
    report = meshpack.json("component", "search", "dget", "-m", "acme", "--version", "v2.0.0")
    assert listed(report, "components", "kind", "modelVersion") == ["Gadget v2.0.0", "Widget v2.0.0"]


def test_relationship_search_filters_exactly(meshpack, filled):
    def search(*flags):
        return sorted(listed(meshpack.json("relationship", "search", *flags), "relationships", "subType", "from"))

    assert search("-k", "edge", "-t", "binding", "-s", "mount", "-m", "acme") == ["mount ['Widget']"]
    assert search("--subtype", "reference") == ["reference ['Gadget']"] * 2
    assert search("-m", "all") == search("-m", "a-acme-operator") == search("-k", "edg") == []


def test_view_writes_yaml_or_json_and_saves(meshpack, filled):
    as_yaml = yaml.safe_load(meshpack("view", "acme", "--version", "v2.0.0").stdout)
    assert (as_yaml["name"], as_yaml["model"]) == ("acme", {"version": "v2.0.0"}) and "duplicates" not in as_yaml
    done = meshpack("model", "view", as_yaml["id"].upper(), "-o", "json", "-s")
    assert json.loads(done.stdout) == as_yaml == meshpack.json("view", as_yaml["id"])["model"]
    assert (meshpack.home / ".meshery" / "model_acme.json").read_text() == done.stdout


def test_component_view_has_the_schema(meshpack, filled):
    viewed = yaml.safe_load(meshpack("component", "view", "StatefulSet", "--save").stdout)
    assert viewed["component"] == component("StatefulSet")["component"]
    assert yaml.safe_load((meshpack.home / ".meshery" / "component_Kept_Pods.yaml").read_text()) == viewed
    for name in ("Kept Pods", viewed["id"]):
        assert meshpack.json("component", "view", name)["component"] == viewed
    assert len(meshpack.json("component", "view", "Widget", status=1)["candidates"]) == 2
    meshpack("component", "view", "Widget", "--version", "v1.0.0", "--api-version", "acme.example.com/v1")


def test_relationship_view_takes_a_model_or_an_id(meshpack, filled):
    candidates = meshpack.json("relationship", "view", "acme", status=1)["candidates"]
    viewed = meshpack.json("relationship", "view", "acme", "--subtype", "mount", "-s")
    id = viewed["relationship"]["id"]
    assert len(candidates) == 3 and id in [candidate["id"] for candidate in candidates]
    assert viewed["file"] == f"{meshpack.home}/.meshery/relationship_acme_{id[:8]}.yaml"
    assert meshpack.json("relationship", "view", id)["relationship"] == viewed["relationship"]
    meshpack("relationship", "view", "a-acme-operator", status=1)


@pytest.mark.parametrize("syntax", ["yaml", "json"])
def test_what_view_saves_is_a_definition_that_validate_accepts(meshpack, registry, syntax):
    upload(registry, model_files())
    for kind, name in (("model", "acme"), ("component", "Widget"), ("relationship", "acme")):
        meshpack("validate", meshpack.json(kind, "view", name, "--save", "-o", syntax)["file"])


def test_many_candidates_are_cut_short_for_people_and_whole_in_json(meshpack, registry):
    versions = {f"{n}.json": component("Cog", api_version=f"acme.example.com/v{n}") for n in range(1, 53)}
    upload(registry, {"model.json": model(), **versions})
    lines = meshpack("component", "view", "Cog", status=1).stderr.splitlines()
    assert lines[0] == "Candidates (ID, KIND, API VERSION, MODEL, VERSION):" and lines[51].startswith("  and 2 more")
    assert len(meshpack.json("component", "view", "Cog", status=1)["candidates"]) == 52


@pytest.mark.parametrize("command", ["view", "export", "delete"])
def test_ambiguous_or_inexact_name_lists_candidates_and_does_nothing(meshpack, filled, work, command):
    before = filled.counts()
    ambiguous, inexact = meshpack(command, "acme", status=1), meshpack(command, "operator", status=1)
    assert all(row["id"] in ambiguous.stderr for row in rows(filled, "models/acme", "models"))
    assert "matches 2 models" in ambiguous.stderr and "a-acme-operator" in inexact.stderr
    assert ambiguous.stdout == inexact.stdout == ""
    assert 'matches "acme" with --version v9\n' in meshpack(command, "acme", "--version", "v9", status=1).stderr
    for nothing in (NIL, "", "%"):
        meshpack(command, nothing, status=1)
    assert filled.counts() == before and list(work.iterdir()) == []


def test_delete_removes_one_model_with_its_definitions(meshpack, filled):
    report = meshpack.json("delete", "acme", "--version", "v2.0.0")
    assert (report["model"]["version"], report["summary"]["relationships"]) == ("v2.0.0", 2)
    assert "Deleted acme v1.0.0" in meshpack("model", "delete", "acme").stdout
    assert filled.counts() == {"models": 1, "components": 1, "relationships": 0, "orphans": 0}
    meshpack("delete", rows(filled, "models")[0]["id"])
    assert filled.counts()["models"] == 0


def test_delete_that_the_server_only_claims_is_a_failure(meshpack):
    class Stubborn(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, json.dumps({"total_count": 1, "models": [model(id=NIL[:-1] + "1")]}).encode())

        def do_DELETE(self):
            self.answer(204, b"")

        def answer(self, status, body):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Stubborn) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        done = meshpack("delete", "acme", "--server", f"http://127.0.0.1:{server.server_port}", status=1)
        server.shutdown()
    assert "still lists it" in done.stderr and done.stdout == ""


def test_commands_work_on_an_old_server_but_for_delete(meshpack, start_embedded):
    old = fill(start_embedded("--emulate", "v0.8"))
    assert meshpack.json("list")["summary"]["models"] == 3
    mount = meshpack.json("relationship", "search", "-s", "mount")["relationships"][0]
    assert meshpack.json("relationship", "view", mount["id"])["relationship"]["subType"] == "mount"
    assert meshpack.json("export", "a-acme-operator")["summary"]["components"] == 1
    assert "no route to delete" in meshpack("delete", "a-acme-operator", status=1).stderr
    assert old.counts()["models"] == 3


def test_names_from_the_server_stay_text_on_the_terminal_and_in_paths(meshpack, start_embedded, work):
    name = "../up\x1b[2J/x"
    upload(start_embedded(), {"model.json": model(name, "../..") | {"version": ""}, "c.json": component(name)})
    assert "\x1b" not in meshpack("list").stdout + meshpack("component", "list").stdout
    meshpack("export", name, "-l", "out"), meshpack("component", "view", name, "-s")
    (archive,) = work.parent.rglob("*.tar")
    assert archive.parent == work / "out" and len(list((meshpack.home / ".meshery").glob("*.yaml"))) == 1
    assert not any(".." in path.split("/") for path in layer_files(archive))


AWKWARD = {
    "model.json": model(metadata={"svgColor": "<svg>model</svg>"}, description="1.10"),
    "a.json": component("Widget", styles={"svgColor": "<svg>c</svg>", "svgComplete": "<svg>all</svg>"}),
    "b.json": component("Widget", api_version="acme.example.com/v2"),
    "c.json": component("widget", status="duplicate"),
    "d.json": component("Gadget", description="no"),
    "r.json": relationship(),
    "s.json": relationship(),
}


@pytest.mark.parametrize(
    "flags, name", [([], "acme.tar"), (["-t", "json", "-o", "tar", "-l", "out"], "out/acme.tar.gz")]
)
def test_export_loses_nothing_even_when_uploaded_raw(meshpack, start_registry, work, flags, name):
    def content(server):
        (whole,) = rows(server, "models?components=true&relationships=true")
        parts = [(c["component"], c["status"], c["description"], c["styles"]) for c in whole["components"]]
        return whole["description"], sorted(map(str, parts)), [r["selectors"] for r in whole["relationships"]]

    first = start_registry()
    upload(first, AWKWARD)
    report = meshpack.json("model", "export", "acme", *flags)
    archive = work / report["file"]
    assert archive == work / name and report["size"] == archive.stat().st_size
    assert (report["summary"]["components"], report["summary"]["relationships"]) == (4, 2)
    files = untar(archive.read_bytes()) if flags else layer_files(archive)
    assert f"v1.0.0/v1.0.0/model.{'json' if flags else 'yaml'}" in files
    assert all(icon in b"".join(files.values()) for icon in (b"<svg>model<", b"<svg>c<", b"<svg>all<"))
    second = start_registry()
    assert second.upload_raw(archive)["entity_count"]["total_err_count"] == 0
    assert content(second) == content(first)


def test_export_can_leave_definitions_out_and_is_reproducible(meshpack, registry, work):
    upload(registry, model_files())
    for flag, folder in (("-c", "relationships"), ("-r", "components")):
        assert "Exported acme v1.0.0" in meshpack("export", "acme", flag, "-p", 1).stdout
        assert {path.split("/")[2] for path in layer_files(work / "acme.tar")} == {"model.yaml", folder}
    assert meshpack.json("export", "acme")["digest"] == meshpack.json("export", "acme")["digest"]
    meshpack("export", "acme", "-l", "acme.tar/below", status=3)


def test_export_build_import_verifies_for_every_real_archive(meshpack, start_registry, shared):
    first, archives = start_registry(), sorted((shared / "archives").glob("*.tar"))
    registering = [archive for archive in archives if first.upload_raw(archive)["entity_count"]["model_count"]]
    assert len(registering) == len(archives) - 1
    ids = [row["id"] for row in rows(first, "models")]
    exports = [meshpack.json("export", id, "-l", id)["file"] for id in ids]
    second = start_registry()
    for export in exports:
        meshpack("build", export, "--output", "rebuilt.tar")
        meshpack("import", "rebuilt.tar")
    assert second.counts() == first.counts()
    for archive in registering:
        meshpack("verify", archive)
