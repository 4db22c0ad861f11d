"""`style`, and its flags on `init` and `generate`."""

import json
import tarfile

import pytest
import yaml
from support.crds import crd, stream
from support.models import component, model, read_files, write_files, write_model

ICON = '<svg xmlns="http://www.w3.org/2000/svg">\n  <title>"Caf\u00e9" #1 \\</title>\n</svg>\n'
WHITE = '<svg xmlns="http://www.w3.org/2000/svg" fill="#fff"/>'
FLAGS = ["--icon", "icon.svg", "--white-icon", "white.svg", "--color", "#112233", "--secondary-color", "teal"]
FLAGS += ["--shape", "hexagon", "--category", "Data Stores", "--display-name", "Acme: One"]
LOOKS = {"svgColor": ICON, "svgWhite": WHITE, "primaryColor": "#112233", "secondaryColor": "teal", "shape": "hexagon"}


@pytest.fixture(autouse=True)
def icons(work):
    write_files(work, {"icon.svg": ICON, "white.svg": WHITE})


def definitions(folder):
    return {path: yaml.safe_load(data) for path, data in read_files(folder).items()}


def assert_styled(folder):
    found = definitions(folder)
    [own] = [root for path, root in found.items() if path.startswith("model.")]
    assert (own["displayName"], own["category"]["name"]) == ("Acme: One", "Data Stores")
    components = [root for path, root in found.items() if path.startswith("components/")]
    assert components and all(root["displayName"] != "Acme: One" for root in components)
    for looks in [own["metadata"], *(root["styles"] for root in components)]:
        assert {key: looks[key] for key in LOOKS} == LOOKS


def test_a_styled_model_reaches_the_server_with_its_icon(meshpack, work, registry):
    folder = write_model(work)
    assert "Styled the model and 2 components" in meshpack("style", "acme", *FLAGS).stdout
    assert_styled(folder)
    assert meshpack.json("style", "acme", *FLAGS)["files"] == []
    meshpack("import", "acme", "--strict")
    meshpack("verify", "acme", "--strict")


@pytest.mark.parametrize("syntax", ["json", "yaml"])
def test_init_and_generate_take_the_same_flags(meshpack, work, syntax):
    write_files(work, {"one.yaml": stream(crd("Widget")), "two.yaml": stream(crd("Widget"), crd("Gadget"))})
    meshpack("init", "demo", "-o", syntax, *FLAGS)
    meshpack("component", "new", "demo", "Cache")
    meshpack("generate", "new", "--from", "two.yaml", "-o", syntax, *FLAGS)
    meshpack("generate", "old", "--from", "one.yaml", "-o", syntax)
    summary = meshpack.json("generate", "old", "--from", "two.yaml", *FLAGS)["summary"]
    assert (summary["added"], summary["updated"]) == (1, 1)
    assert "up to date" in meshpack("generate", "old", "--from", "two.yaml", *FLAGS).stdout
    for name in ("demo", "new", "old"):
        assert_styled(work / name / "v0.1.0")
        meshpack("validate", name, "--strict")


def test_kinds_and_model_only_narrow_the_change(meshpack, work):
    folder = write_model(work, files={"components/v2.json": component("Widget", api_version="acme.example.com/v2")})
    before = read_files(folder)
    meshpack("style", folder, "Widget", "--display-name", "Thing", "--color", "A0B0C0", "--shape", "Round Tag")
    after = definitions(folder)
    changed = [path for path, data in read_files(folder).items() if data != before[path]]
    assert changed == ["components/Widget.json", "components/v2.json"]
    for path in changed:
        assert after[path]["displayName"] == "Thing"
        assert after[path]["styles"] == {"primaryColor": "#A0B0C0", "shape": "round-tag"}
    assert meshpack.json("style", folder, "--model-only", "--color", "red")["files"] == [str(folder / "model.json")]


def test_a_components_own_looks_are_kept_or_said_to_be_replaced(meshpack, work):
    meshpack("init", "demo")
    assert meshpack.json("style", "demo", *FLAGS)["ownLooks"] == []
    assert meshpack.json("style", "demo", "Database", "--icon", "white.svg")["ownLooks"] == []
    write_files(work, {"new.svg": ICON.replace("#1", "#2")})
    restyle = ["style", "demo", "--icon", "new.svg", "--color", "red"]
    assert "Kept the own looks of Database." in meshpack(*restyle, "--keep-own").stderr
    found = definitions(work / "demo/v0.1.0/components")
    assert "#2" in found["App.json"]["styles"]["svgColor"]
    assert [found["Database.json"]["styles"][key] for key in ("svgColor", "primaryColor")] == [WHITE, "red"]
    assert "replaces the own looks of Database," in meshpack(*restyle).stderr
    assert "#2" in definitions(work / "demo/v0.1.0/components")["Database.json"]["styles"]["svgColor"]


def test_a_refusal_leads_to_the_folder_that_is_meant(meshpack, work):
    for version in ("v1.9.0", "v1.10.0", "v1.2.0"):
        meshpack("init", "demo", "--version", version)
    assert "such as demo/v1.10.0" in meshpack("style", "demo", "--color", "red", status=2).stderr
    meshpack("build", "demo/v1.2.0", "--output", "demo.tar")
    assert "inspect FILE --extract DIR" in meshpack("style", "demo.tar", "--color", "red", status=2).stderr
    meshpack("inspect", "demo.tar", "--extract", "unpacked")
    assert "download it" in meshpack("style", "unpacked", "--icon", "http://127.0.0.1/a.svg", status=2).stderr
    meshpack("style", "unpacked", "--color", "red")


YAML = """\
# ours
schemaVersion: models.meshery.io/v1beta1
name:   acme   # odd
registrant: {kind: github}
metadata:
    primaryColor: '#000000'  # brand
    svgColor: |
        <svg/>
"""


@pytest.mark.parametrize("encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_every_other_byte_stays(meshpack, work, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    compact = json.dumps(component("Widget", styles={"shape": "tag", "width": 1.5}), separators=(",", ":"))
    files = {"model.json": None, "model.yaml": saved(YAML), "components/Widget.json": saved(compact)}
    folder = write_model(work, files=files)
    write_files(work, {"white.svg": saved(WHITE)})
    flags = ["--icon", "white.svg", "--color", "red", "--shape", "star", "--display-name", "A"]
    assert "in place" not in meshpack("style", folder, *flags).stderr
    icon = json.dumps(WHITE)
    expected = YAML.replace("'#000000'", "'red'").replace("|\n        <svg/>", icon)
    assert (folder / "model.yaml").read_bytes() == saved(expected + "    shape: star\ndisplayName: A\n")
    expected = compact.replace('"tag","width":1.5', f'"star","width":1.5,"primaryColor":"red","svgColor":{icon}')
    assert (folder / "components/Widget.json").read_bytes() == saved(expected)


@pytest.mark.parametrize("empty", [None, {}])
def test_empty_parents_are_filled(meshpack, work, empty):
    files = {"model.json": model(metadata=empty, category=empty), "components/a.json": component("A", styles=empty)}
    folder = write_model(work, files=files)
    assert meshpack("style", folder, *FLAGS).stderr == ""
    assert_styled(folder)


def test_a_yaml_alias_is_not_styled_along_and_the_loss_of_layout_is_said(meshpack, work):
    shared = {"primaryColor": "blue"}
    text = yaml.safe_dump(component("Gizmo", styles=shared, configuration=shared))
    folder = write_model(work, files={"components/Gizmo.yaml": text})
    assert "Gizmo.yaml could not be edited in place" in meshpack("style", folder, "Gizmo", "--color", "red").stderr
    after = definitions(folder)["components/Gizmo.yaml"]
    assert (after["styles"], after["configuration"]) == ({"primaryColor": "red"}, shared)


def test_a_dry_run_prints_a_diff(meshpack, work):
    before = read_files(write_model(work))
    assert '+    "primaryColor": "red"' in meshpack("style", "acme", "--color", "red", "--dry-run").stdout
    assert read_files(work / "acme/v1.0.0") == before


@pytest.mark.parametrize(
    "arguments, status, words",
    [
        ([], 2, "needs something to set"),
        (["--color", "#12345"], 2, "is no colour"),
        (["--color", "purpel"], 2, 'did you mean "purple"'),
        (["--shape", "hexagone"], 2, "did you mean hexagon"),
        (["--shape", "blob"], 2, "the shapes are circle, "),
        (["--display-name", ""], 2, "is empty"),
        (["--category", "caf\udce9"], 2, "not UTF-8"),
        (["--icon", "absent.svg"], 2, "absent.svg"),
        (["Widgte", "--color", "red"], 1, "did you mean Widget"),
        (["Widget", "--category", "Tools"], 2, "about the model"),
        (["Widget", "Gadget", "--display-name", "A"], 2, "the same name"),
    ],
)
def test_wrong_usage_changes_nothing(meshpack, work, arguments, status, words):
    before = read_files(write_model(work))
    assert words in meshpack("style", "acme", *arguments, status=status).stderr
    assert read_files(work / "acme/v1.0.0") == before


@pytest.mark.parametrize(
    "content, words",
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "plain SVG"),
        (b"", "plain SVG"),
        (b"<html><body/></html>", "outer element"),
        (b"<svg/>", "xmlns="),
        (ICON[:-4].encode(), "line 3"),
        (ICON.encode("latin-1"), "save it as UTF-8"),
        (ICON.encode() + b" " * (4 << 20), "limit of 4.0 MiB"),
    ],
    ids=["png", "empty", "html", "no-namespace", "cut", "latin-1", "huge"],
)
def test_a_file_that_is_no_icon_is_refused(meshpack, work, content, words):
    write_files(work, {"bad.svg": content})
    assert words in meshpack("init", "demo", "--white-icon", "bad.svg", status=1).stderr
    assert not (work / "demo").exists()


def test_a_real_model_changes_only_where_it_was_asked_to(meshpack, work, shared):
    with tarfile.open(shared / "catalog-2024.tar.gz") as catalog:
        catalog.extractall(work, [entry for entry in catalog if "istio-base/" in entry.name])
    before = read_files(work / "istio-base")
    meshpack("style", "istio-base", "--color", "#010203")
    assert sum(b"#010203" in data for data in read_files(work / "istio-base").values()) > 10
    meshpack("style", "istio-base", "--color", "#466BB0")
    assert read_files(work / "istio-base") == before
