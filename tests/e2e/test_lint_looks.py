"""The warnings about icons, colours and shapes, their repairs, and the colours of `graph`."""

import json

import pytest
import yaml
from support.cli import findings
from support.models import component, model, read_files, tar_gz, write_model

RULES = ("invalid-icon", "invalid-color", "unknown-shape")
SVG = 'xmlns="http://www.w3.org/2000/svg"'
ICON = f"<svg {SVG}>\n<title>\u00e9</title></svg>\n"
SERVER_PATH = "ui/public/static/img/meshmodels/acme/color/acme-color.svg"
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))

GOOD = [
    *[("svgColor", icon) for icon in ("", None, ICON, "\ufeff" + ICON, f"\n <!-- a -->{ICON}")],
    ("svgWhite", f'<?xml version="1.0" encoding="utf-16"?><!DOCTYPE svg>{ICON}'),
    (
        "svgComplete",
        f'<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY a "b">]><svg {SVG} id="&a;"/>',
    ),
    ("svgColor", '<s:svg xmlns:s="http://www.w3.org/2000/svg"/>'),
    *[("primaryColor", text) for text in ("", "#AbC", "#326ce5", "#326ce580", "Teal", "rgba(1, 2, 3, .5)")],
    ("background-color", "data(tint)"),
    *[("shape", text) for text in ("", "Circle", "shield", "cylinder", "roundrectangle", "right-rhomboid")],
]
BAD = [
    ("svgColor", "icons/logo.svg", "a file name"),
    ("svgWhite", "logo.PNG", "a file name"),
    ("svgComplete", SERVER_PATH, "a path on a server"),
    ("svgColor", "https://example.com/logo.svg", "a URL"),
    ("svgColor", "data:image/svg+xml;base64,PHN2Zy8+", "a URL"),
    ("svgColor", "TODO", "no SVG"),
    ("svgColor", f"<svg {SVG}>\n<g></svg>", "mismatched tag, at its line 2"),
    ("svgColor", f'<svg {SVG}><use xlink:href="#a"/></svg>', "unbound prefix"),
    ("svgColor", f'<svg {SVG}>\n<path d="M0 0h2"/></g></svg>', "line 2, column 21"),
    *[("svgColor", f'<svg {SVG}><path d="M0 {text}"/></svg>', "broken XML") for text in ("<", "&", "\x01")],
    ("svgColor", f'<svg {SVG}><!-- d="M0--1" --></svg>', "broken XML"),
    ("svgColor", ICON + "\0", "broken XML"),
    ("svgColor", '<?xml version="1.0"?>' * 2 + ICON, "broken XML"),
    ("svgColor", f'<!DOCTYPE svg [<!ENTITY e0 "ha">{LAUGHS}]><svg {SVG}>&e12;</svg>', "amplification"),
    ("svgColor", "<svg/>", "outside the SVG namespace"),
    ("svgColor", "<html/>", "outer element"),
    *[("primaryColor", text, "no colour") for text in ("#12345", "#ggg", "bleu", "rgb(1, 2)", "rgb(1,2,3) x")],
    ("border-color", "##326ce5", "no colour"),
    ("shape", "sheild", "no shape"),
]


def about_looks(report):
    return [finding for finding in report["findings"] if finding["rule"] in RULES]


def styled(rows):
    return {f"components/K{n:02}.json": component(f"K{n:02}", styles={row[0]: row[1]}) for n, row in enumerate(rows)}


def test_what_can_be_drawn_gets_no_warning(meshpack, work):
    ignored = component("Off", status="ignored", styles={"svgColor": "a.svg"})
    folder = write_model(work, files={**styled(GOOD), "components/Off.json": ignored})
    assert about_looks(meshpack.json("validate", folder)) == []


@pytest.mark.threads
def test_each_fault_is_named_in_every_model_of_a_catalog(meshpack, work):
    large = [("svgColor", ICON + " " * 20000 * n) for n in range(3)]
    for version in ("v1.0.0", "v2.0.0"):
        write_model(work, version=version, files=styled(BAD + large))
    for source, times in (("acme", 2), ("acme/v1.0.0", 1)):
        found = about_looks(meshpack.json("validate", source))
        assert [finding["pointer"] for finding in found] == [f"/styles/{key}" for key, _, _ in BAD] * times
        assert [words for finding, (_, _, words) in zip(found, BAD * times) if words not in finding["message"]] == []


def test_fix_inlines_a_file_of_the_model_and_mends_colours_and_shapes(meshpack, work):
    rows = [
        ("svgColor", "icons/acme-color.svg", ICON),
        ("svgWhite", "../icons/acme-color.svg", ICON),
        ("svgColor", "acme-color.svg", ICON),
        ("svgColor", SERVER_PATH, ICON),
        ("svgColor", "./wide.svg", ICON),
        ("primaryColor", "326ce5", "#326ce5"),
        ("secondaryColor", "#326ce5 ", "#326ce5"),
        ("shape", "Round Rectangle", "round-rectangle"),
    ]
    files = {"icons/acme-color.svg": ICON, "wide.svg": ICON.encode("utf-16"), **styled(rows)}
    folder = write_model(work, files={**files, "model.json": model(metadata={"svgColor": "wide.svg"})})
    meshpack("validate", folder / "components/K01.json", "--fix", "--strict")
    meshpack("validate", folder, "--fix", "--strict")
    for path, expected in styled([(key, mended) for key, _, mended in rows]).items():
        assert json.loads((folder / path).read_text()) == expected
    assert json.loads((folder / "model.json").read_text())["metadata"] == {"svgColor": ICON}


def test_fix_leaves_what_is_outside_ambiguous_or_broken(meshpack, work):
    (work / "secret.svg").write_text(ICON)
    names = ["../../secret.svg", str(work / "secret.svg"), "link.svg", "twin.svg", "both.svg", "broken.svg"]
    files = dict.fromkeys(["a/twin.svg", "b/twin.svg", "both.svg", "components/both.svg"], ICON)
    folder = write_model(work, files={**files, "broken.svg": "<svg", **styled([("svgColor", n) for n in names])})
    (folder / "link.svg").symlink_to(work / "secret.svg")
    before = read_files(folder)
    found = about_looks(meshpack.json("validate", folder, "--fix"))
    assert len(found) == len(names) and read_files(folder) == before
    assert "broken.svg cannot take its place" in found[-1]["help"]
    advice = found[0]["help"].split("`")[1].replace("DIR", str(folder)).replace("FILE", "secret.svg").split()
    meshpack(*advice[1:])
    assert len(about_looks(meshpack.json("validate", folder))) == len(names) - 1


def test_an_archive_is_told_about_its_own_file(meshpack, work):
    folder = write_model(work, files={"logo.svg": ICON, **styled([("svgColor", "../logo.svg")])})
    (work / "acme.tar.gz").write_bytes(tar_gz({f"acme/{path}": data for path, data in read_files(folder).items()}))
    [finding] = about_looks(meshpack.json("validate", "acme.tar.gz"))
    assert finding["help"] == "put the text of logo.svg in its place"


def test_a_colour_that_yaml_reads_as_a_comment(meshpack, work):
    text = yaml.safe_dump(component("Gizmo")) + "styles:\n  primaryColor: #326ce5 # blue\n  color: # none yet\n"
    folder = write_model(work, files={"components/Gizmo.yaml": text})
    [finding] = findings(meshpack.json("validate", folder), "invalid-color")
    assert "as a comment" in finding["message"]
    meshpack("validate", folder, "--fix", "--strict")
    assert (folder / "components/Gizmo.yaml").read_text() == text.replace("#326ce5", '"#326ce5"')


def test_no_real_model_gets_a_warning(meshpack, shared):
    sources = [shared / "archives", shared / "catalog-2024.tar.gz", shared / "definitions-2026/kubernetes-v1.37.0"]
    report = meshpack.json("validate", *sources, status=None)
    assert report["summary"]["components"] > 1400
    assert about_looks(report) == []


def test_graph_takes_the_colour_of_each_component_or_else_the_models(meshpack, work):
    colours = {"#f80": "#ff8800", "rebeccapurple": "#663399", "rgb(100%, 0, 16)": "#ff0010", '"]; x': "#336699"}
    colours |= {"hsl(120, 100%, 25%)": "#008000", "hsl(-120deg 100% 50% / 1)": "#0000ff"}
    rows = [("primaryColor", text) for text in colours]
    folder = write_model(work, files=styled(rows))
    nodes = {node["name"]: node["color"] for node in meshpack.json("graph", folder)["nodes"]}
    assert nodes == {"Gadget": "#336699", "Widget": "#336699"} | {f"K{n:02}": c for n, c in enumerate(colours.values())}
    meshpack("style", folder, "Gadget", "--color", "white")
    dot, mermaid = (meshpack("graph", folder, "--format", name).stdout for name in ("dot", "mermaid"))
    for fill, border in (("#ffedd8", "#ff8800"), ("#ffffff", "#999999")):
        assert f'fillcolor="{fill}", color="{border}"' in dot and f"fill:{fill},stroke:{border}" in mermaid
