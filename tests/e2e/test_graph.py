"""`graph`. Graphviz itself reads what is written."""

import html
import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
import yaml
from support.cli import ROOT, rules
from support.models import component, model, model_files, relationship, selector, write_files, write_model

TARGET = "configuration.spec.target"
FILE = "relationships/edge-non-binding-reference-target.json"
RED = "#d1242f"


def laid_out(meshpack, *words):
    """The labels of the nodes, and the attributes of each edge by the labels of its ends."""
    dot = meshpack("graph", *words).stdout
    done = subprocess.run(["dot", "-Tjson0"], input=dot, capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == ""
    graph = json.loads(done.stdout)
    labels = {node["_gvid"]: node["label"] for node in graph["objects"] if not node["name"].startswith("cluster")}
    return list(labels.values()), {(labels[e["tail"]], labels[e["head"]]): e for e in graph.get("edges", [])}


def svg_texts(svg):
    return [(text.text or "").replace("\xa0", " ") for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def edges(meshpack, *words):
    report = meshpack.json("graph", *words)
    names = {node["id"]: node["name"] for node in report["nodes"]}
    return {(names[edge["from"]], names[edge["to"]]): edge for edge in report["edges"]}


@pytest.fixture
def zoo(meshpack, work):
    """One relationship of each class, between kinds of its own."""
    kinds = {f"components/{kind}.json": component(kind) for kind in "ABCDEFGHIJKLMNO"}
    write_files(work / "zoo", {"model.json": model("zoo"), **kinds})
    for words in (
        "hierarchical/parent/inventory --from A --to B",
        "hierarchical/parent/wallet --from C --to D",
        "hierarchical/parent/alias --from E --to F",
        f"edge/non-binding/network --from G --to H --copy displayName={TARGET}",
        "edge/binding/mount --from I --to J --via K",
        "hierarchical/sibling/matchlabels --from L --to M",
        "edge/non-binding/annotation --from N --to *",
    ):
        meshpack("relationship", "new", "zoo", "--triple", *words.split())


def test_classes_and_directions_are_told_apart_in_dot(meshpack, zoo):
    labels, lines = laid_out(meshpack, "zoo")
    assert {ends: (line["style"], line["arrowtail"], line["arrowhead"]) for ends, line in lines.items()} == {
        ("A", "B"): ("solid", "vee", "diamond"),
        ("C", "D"): ("dashed", "none", "diamondvee"),
        ("E", "F"): ("solid", "none", "odiamondvee"),
        ("G", "H"): ("solid", "none", "vee"),
        ("I", "K"): ("bold", "none", "vee"),
        ("J", "K"): ("bold", "none", "vee"),
        ("L", "M"): ("dotted", "none", "none"),
        ("N", "any component"): ("dashed", "none", "none"),
    }
    assert "O" in labels and len({line["color"] for line in lines.values()} - {RED}) == 7


def test_classes_and_directions_are_told_apart_in_mermaid(meshpack, zoo):
    text = meshpack("graph", "zoo", "--format", "mermaid").stdout
    names = dict(re.findall(r'^  (n\d+)\("(.*)"\)', text, re.M))
    lines = re.findall(r'^  (n\d+) (\S+)\|"(.*)"\| (n\d+)$', text, re.M)
    assert text.startswith("flowchart LR\n")
    assert sorted(f"{names[a]} {stroke} {names[b]}: {label}" for a, stroke, label, b in lines) == [
        "B --> A: parent of (inventory)",
        "C --> D: child of (wallet)",
        "E --> F: child of (alias)",
        "G -.-> H: network",
        "I ==> K: mount binding",
        "J ==> K: mount binding",
        "L -.- M: matchlabels",
        "N -.- any component: annotation",
    ]


def test_around_narrows_and_paths_labels(meshpack, zoo):
    labels, lines = laid_out(meshpack, "zoo", "--around", "H", "--around", "K", "--around", "O", "--paths")
    assert sorted(labels) == list("GHIJKO")
    assert "displayName → spec.target" in lines["G", "H"]["label"]
    assert "no component of kind `h`" in meshpack("graph", "zoo", "--around", "h", status=1).stderr


def test_only_the_broken_pair_is_marked(meshpack, work):
    definition = relationship()
    definition["selectors"][0]["allow"]["to"] += [selector("Gadget", sink=TARGET + "x"), selector("Gone", sink=TARGET)]
    write_model(work, files={FILE: definition})
    assert {ends[1]: edge["broken"] for ends, edge in edges(meshpack, "acme").items()} == {
        "Widget": [],
        "Gadget": ["unknown-path"],
        "Gone": ["unknown-component"],
    }
    labels, lines = laid_out(meshpack, "acme")
    assert r"Gone\n(not in the model)\n" in labels
    assert lines["Gadget", "Gadget"]["color"] == RED != lines["Gadget", "Widget"]["color"]
    mermaid = meshpack("graph", "acme", "--format", "mermaid")
    assert "✗ unknown-path" in mermaid.stdout and f"linkStyle 1,2 stroke:{RED}" in mermaid.stdout
    assert "1 definition is broken" in mermaid.stderr
    assert edges(meshpack, "acme", "--disable", "unknown-path")["Gadget", "Gadget"]["broken"] == []


def test_a_fault_belongs_to_its_own_yaml_document(meshpack, work):
    documents = [
        relationship(),
        relationship("Widget", "Gadget", triple="edge/non-binding/odd"),
        relationship("Widget"),
    ]
    write_model(work, files={FILE: None, "relationships/all.yaml": yaml.safe_dump_all(documents)})
    assert [edge["broken"] for edge in edges(meshpack, "acme").values()] == [[], ["unknown-triple"], []]


def test_a_broken_file_without_a_line_is_still_shown(meshpack, work):
    write_model(work, files={"relationships/torn.json": "{", "relationships/none.json": relationship(selectors=[])})
    labels, _ = laid_out(meshpack, "acme")
    assert {r"relationships/torn.json\n✗ syntax\n", r"relationships/none.json\n✗ no-selectors\n"} < set(labels)


def test_denied_pairs_are_left_out_and_other_models_are_named(meshpack, work):
    definition = relationship(selector("Secret", "kubernetes", source="displayName"))
    definition["selectors"][0]["allow"]["to"].append(selector("Gadget", "*", sink=TARGET))
    definition["selectors"][0]["deny"] = {"from": [selector("*", "*")], "to": [selector("Widget")]}
    write_model(work, files={FILE: definition})
    assert list(laid_out(meshpack, "acme")[1]) == [(r"Secret\n(kubernetes)\n", "Gadget")]


@pytest.mark.parametrize(
    "kind, model_name, is_denied",
    [
        ("Gadget", "acme", True),
        ("Gad.*", "acme", True),
        ("Gadget", "ac.*", True),
        ("*", "", True),
        ("Gad", "acme", False),
        ("^adget", "acme", False),
        ("Gadget", "other", False),
        ("", "acme", False),
    ],
)
@pytest.mark.parametrize("allowed_model", ["acme", ""])
@pytest.mark.parametrize("source", ["acme", f"acme/{FILE}"])
def test_graph_and_validate_agree_on_what_is_denied(meshpack, work, source, allowed_model, kind, model_name, is_denied):
    definition = relationship(model_name=allowed_model)
    definition["selectors"][0]["deny"] = {"from": [selector(kind, model_name)], "to": [selector("Widget")]}
    write_files(work / "acme", {**model_files(), FILE: definition})
    assert ("allow-deny-overlap" in rules(meshpack.json("validate", source))) == is_denied
    assert list(edges(meshpack, source)) == ([] if is_denied else [("Gadget", "Widget")])


def test_a_match_under_deny_is_not_read(meshpack, work):
    definition = relationship()
    definition["selectors"][0]["deny"]["from"] = [selector("Gadget", match={"to": [{"kind": "Unknown"}]})]
    write_model(work, files={FILE: definition})
    assert edges(meshpack, "acme")["Gadget", "Widget"]["broken"] == []


def test_json_has_every_path_of_a_line_and_a_picture_counts_the_rest(meshpack, work):
    def copying(keys):
        definition = relationship()
        allow = definition["selectors"][0]["allow"]
        allow["from"][0]["patch"]["mutatorRef"] = [["displayName"] for _ in keys]
        allow["to"][0]["patch"]["mutatedRef"] = [["configuration", "metadata", "labels", key] for key in keys]
        return definition

    keys = [f"k{n}" for n in range(20)]
    write_model(work, files={FILE: copying(keys[:12]), "relationships/more.json": copying([*keys[10:], "a.b"])})
    [line] = edges(meshpack, "acme").values()
    assert line["copies"] == [f"displayName → metadata.labels.{key}" for key in [*keys, r"a\.b"]]
    for form in ("dot", "mermaid"):
        picture = meshpack("graph", "acme", "--paths", "--format", form).stdout
        assert picture.count("displayName") == 8 and "and 13 more" in picture
        assert "more" not in meshpack("graph", "acme", "--format", form).stdout


def crowd(work, sources, sinks, spare=0):
    kinds = [*sources, *sinks, *(f"Spare{n}" for n in range(spare))]
    definition = relationship()
    definition["selectors"][0]["allow"] = {
        "from": [selector(kind, source="displayName") for kind in sources],
        "to": [selector(kind, sink=TARGET) for kind in sinks],
    }
    components = {f"components/{n:04}.json": component(kind) for n, kind in enumerate(kinds)}
    write_files(work / "crowd", {"model.json": model(), FILE: definition, **components})


def test_a_crowd_is_folded_into_lists(meshpack, work):
    crowd(work, list("ABCDEF"), list("UVWXYZ"), spare=400)
    labels, lines = laid_out(meshpack, "crowd")
    assert set(lines) == {(kind, r"each of:\nU\nV\nW\nX\nY\nZ\n") for kind in "ABCDEF"}
    [listed] = [label for label in labels if label.startswith("400 components")]
    assert len(labels) == 8 and listed.count("Spare") + int(re.search(r"and (\d+) more", listed)[1]) == 400
    assert "400 components" in meshpack("graph", "crowd", "--format", "mermaid").stdout
    assert len(edges(meshpack, "crowd")) == len(laid_out(meshpack, "crowd", "--paths")[1]) == 36


def test_too_many_pairs_and_nothing_at_all_are_refused(meshpack, work):
    crowd(work, [f"A{n}" for n in range(320)], [f"B{n}" for n in range(320)])
    assert "past the limit of 100000" in meshpack("graph", "crowd", status=1).stderr
    crowd(work, [f"A{n}" for n in range(40)], [f"B{n}" for n in range(40)])
    assert "1600 lines" in meshpack("graph", "crowd", "--paths", "--format", "svg", status=1).stderr
    write_files(work / "empty", {"model.json": model()})
    assert "no components or relationships" in meshpack("graph", "empty", status=1).stderr


AWKWARD = {
    'a"]; x -> y ["b': None,
    "<b>&amp;</b> %s %% #35; `c`": None,
    r"\N \G \l end\\": None,
    "%%{init: {}}%% |a| fa:fa-car $$x$$ **b**": None,
    "two\nlines\x1b[31m": r"two\nlines\x1b[31m",
    "é \uffff": r"é \uffff",
    "&" * 30000: "&" * 200 + "…",
}


@pytest.mark.parametrize("name", AWKWARD, ids=range(len(AWKWARD)))
def test_names_stay_text(meshpack, work, name):
    shown = AWKWARD[name] or name
    definition = relationship(name, "Widget", name, subType=name)
    files = {"model.json": model(name, ""), "components/a.json": component(name), FILE: definition}
    write_files(work / "odd", {path: json.dumps(content) for path, content in files.items()})
    outputs = {form: meshpack("graph", "odd", "--format", form).stdout for form in ("dot", "mermaid", "svg")}
    assert all("\x1b" not in text for text in outputs.values())
    assert svg_texts(outputs["svg"]).count(shown) == 3  # the title, the node and the line
    assert len(laid_out(meshpack, "odd")[0]) == 2
    labels = [part for label in re.findall(r'"(.*)"', outputs["mermaid"]) for part in label.split("<br>")]
    assert not re.search(r"[\"<>%`|$*:&\\{\[]", "".join(labels))
    assert [re.sub(r"#(\d+);", lambda m: html.unescape("&" + m[0]), label) for label in labels].count(shown) == 2


def test_a_long_list_of_long_names_is_still_drawn(meshpack, work):
    crowd(work, ["A"], [f"{n}" + "&" * 190 for n in range(45)])
    assert sum("&&&" in text for text in svg_texts(meshpack("graph", "crowd", "--format", "svg").stdout)) == 45


@pytest.mark.parametrize("name, start", [("g.svg", "<?xml"), ("g.mmd", "flowchart"), ("g.gv", "digraph")])
def test_the_name_of_the_output_chooses_the_format(meshpack, work, name, start):
    write_model(work)
    assert meshpack.json("graph", "acme", "--output", name)["file"] == name
    assert (work / name).read_text().startswith(start)
    meshpack("graph", "acme", "--output", name, "--format", "dot")
    assert (work / name).read_text().startswith("digraph")


@pytest.mark.parametrize(
    "script, said",
    [(None, "install the graphviz"), ("echo no memory >&2; exit 1", "failed: no memory"), ("echo '<svg'", "no whole")],
)
def test_a_missing_or_failing_graphviz_leaves_no_file(meshpack, work, script, said):
    write_model(work)
    if script:
        write_files(work, {"bin/dot": f"#!/bin/sh\n{script}\n"})
        (work / "bin/dot").chmod(0o755)
    assert said in meshpack("graph", "acme", "--output", "g.svg", env={"PATH": str(work / "bin")}, status=3).stderr
    assert not (work / "g.svg").exists()


def test_the_picture_in_the_docs_shows_the_istio_example(meshpack):
    drawn = meshpack("graph", ROOT / "examples/istio", "--paths", "--format", "svg").stdout
    assert sorted(svg_texts(drawn)) == sorted(svg_texts((ROOT / "docs/images/istio.svg").read_text()))


def test_the_real_kubernetes_model_is_drawn_without_a_tangle(meshpack, shared):
    archive = shared / "archives/kubernetes.tar"
    found = edges(meshpack, archive)
    assert found["any component", "Namespace"]["values"] == "back"
    assert (found["Role", "RoleBinding"]["class"], found["Role", "RoleBinding"]["broken"]) == ("binding", [])
    assert "unknown-path" in found["Ingress", "Service"]["broken"]
    assert len(laid_out(meshpack, archive)[1]) < 45 < len(found)


@pytest.mark.parametrize("name", ["g.png", "g.pdf", "g.json"])
def test_dot_text_is_not_written_under_the_name_of_another_format(meshpack, work, name):
    write_model(work)
    assert "dot -Tpng" in meshpack("graph", "acme", "--output", name, status=2).stderr
    assert not (work / name).exists()


def test_a_dash_is_standard_output(meshpack, work):
    write_model(work)
    assert meshpack("graph", "acme", "--output", "-").stdout == meshpack("graph", "acme").stdout
    assert not (work / "-").exists()
