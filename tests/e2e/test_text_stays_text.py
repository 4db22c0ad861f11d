"""Names and messages with quotes, line breaks, escape codes, %, < or :: are only ever text."""

import json
import os
import pty
import re
import subprocess
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.etree import ElementTree

import pytest
from support import models
from support.cli import findings
from support.models import component, model, relationship, selector, tar_gz, write_files
from support.oci_registry import Server

ODD = (
    "q\"'\\%s%n%41%0A,;<forged a='b'>&amp;]]>-->|#?&x=`$(y)`"
    "\x1b[2J\x1b]0;title\x07\x9b2J\x7f\b\u202e\rforged\n::error::forged\u2028é"
)
FILE = f"acme/relationships/{ODD}.json"
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2028\u2029]")
OUR_ESCAPES = re.compile(r"\x1b\[[0-9;]*m|\r?\x1b\[2?K|\r(?=\n)")


def assert_inert(text):
    """Nothing that a terminal would obey, and no line that the odd text began."""
    assert not CONTROL.search(text), text
    assert not re.search(r"^\s*(::|forged)", text, re.MULTILINE), text


def odd_files(**changes):
    """A valid model that is odd wherever a server allows it, with one path that no schema has."""
    kind = f"Kind{ODD}"
    sink = selector(kind, ODD, patch={"patchStrategy": "replace", "mutatedRef": [["configuration", "spec", ODD]]})
    broken = json.loads(json.dumps(sink))
    broken["patch"]["mutatedRef"][0][2] = f"no{ODD}"
    source = selector("Gadget", ODD, source="displayName")
    return {
        "model.json": model(ODD, displayName=ODD, category={"name": ODD}, description=ODD),
        "components/Gadget.json": component("Gadget", displayName=f"::error::{ODD}"),
        f"components/{ODD}.json": component(kind, {ODD: {"type": "string", "description": ODD}}, api_version=ODD),
        "relationships/sound.json": relationship(source, sink, metadata={"description": ODD}),
        f"relationships/{ODD}.json": relationship(source, broken, triple=f"edge/non-binding/{ODD}"),
        f"{ODD}.txt": "litter",
        **changes,
    }


@pytest.fixture
def odd(work):
    write_files(work / "acme", odd_files())
    parts = [
        {
            "id": models.NIL[:-1] + str(number),
            "displayName": ODD,
            "component": {"kind": kind},
            "model": {"name": ODD},
            "configuration": {"spec": {ODD: ODD}},
        }
        for number, kind in enumerate(["Gadget", f"Kind{ODD}"], 1)
    ]
    other = {"components/Gadget.json": component("Gadget", {ODD: {"enum": [ODD]}}), f"components/{ODD}.json": None}
    write_files(work, {"design.json": {"components": parts}, "other.tar.gz": tar_gz(odd_files(**other))})
    write_files(work / "faulty", {f"::error::{ODD}.json": f'{{"schemaVersion": "{ODD}', "model.json": model(id=ODD)})


def in_pipes(meshpack, *args, cwd=None):
    done = subprocess.run([meshpack.binary, *args], cwd=cwd or meshpack.cwd, env=meshpack.env, capture_output=True)
    assert done.returncode in range(5)
    return (done.stdout + done.stderr).decode()


def on_terminal(meshpack, *args, cwd=None):
    """What a terminal receives, less our own colours and progress line."""
    reader, writer = pty.openpty()
    ends = {"stdin": subprocess.DEVNULL, "stdout": writer, "stderr": writer}
    env, received = {**meshpack.env, "TERM": "xterm"}, b""
    with subprocess.Popen([meshpack.binary, *args], cwd=cwd or meshpack.cwd, env=env, **ends) as process:
        os.close(writer)
        try:
            while piece := os.read(reader, 65536):
                received += piece
        except OSError:  # how Linux ends a terminal's output
            pass
    os.close(reader)
    assert process.returncode in range(5)
    return OUR_ESCAPES.sub("", received.decode())


def assert_shown_inert(said):
    assert "%s%n%41" in said, said
    assert_inert(said)


OFFLINE = {
    "validate": ["validate", "acme", "--verbose"],
    "validate an archive": ["validate", "other.tar.gz"],
    "a syntax error": ["validate", "faulty"],
    "build": ["build", "acme", "--output", f"{ODD}.tar"],
    "inspect": ["inspect", "other.tar.gz"],
    "diff": ["diff", "acme", "other.tar.gz"],
    "evaluate": ["evaluate", "design.json", "--with", "acme"],
    "prove": ["relationship", "prove", "acme"],
    "paths": ["component", "paths", "acme", f"Kind{ODD}"],
    "an unknown kind": ["component", "paths", "acme", ODD],
    "crd": ["crd", "acme", "--group", "example.com"],
    "an unknown command": [ODD],
    "an unknown option": ["validate", f"--{ODD}"],
    "an unknown rule": ["explain", ODD],
    "a missing source": ["validate", ODD],
    "a bad name": ["init", ODD],
    "a bad reference": ["pull", f"oci://{ODD}"],
}


@pytest.mark.parametrize("show", [in_pipes, on_terminal])
@pytest.mark.parametrize("case", OFFLINE)
def test_text_output(meshpack, odd, case, show):
    assert_shown_inert(show(meshpack, *OFFLINE[case]))


def test_a_diff_is_exact_in_a_pipe_and_inert_on_a_terminal(meshpack, odd):
    assert "\x9b2J" in in_pipes(meshpack, "convert", "acme", "--to", "v1beta3")
    assert_shown_inert(on_terminal(meshpack, "convert", "acme", "--to", "v1beta3"))


def test_a_file_name_starts_no_workflow_command(meshpack, work, odd):
    assert_shown_inert(in_pipes(meshpack, "validate", cwd=work / "faulty"))


@pytest.mark.parametrize("show", [in_pipes, on_terminal])
def test_what_a_registry_holds(meshpack, odd, start_embedded, show):
    registry = start_embedded()
    as_json = ["--output-format", "json"] if show is in_pipes else []  # YAML keeps the marks that reorder a line
    for args in (
        ["import", "acme"],
        ["verify", "other.tar.gz"],
        ["list"],
        ["search", "%s%n"],
        ["view", ODD, *as_json],
        ["component", "list"],
        ["component", "view", f"Kind{ODD}", *as_json],
        ["relationship", "list"],
        ["export", ODD],
        ["import", "other.tar.gz", "--replace", "--prune"],
        ["delete", ODD],
    ):
        assert_shown_inert(show(meshpack, *args))
    assert registry.counts()["models"] == 0


def test_the_text_survives_a_registry(meshpack, work, odd, start_embedded):
    registry = start_embedded()
    meshpack("import", "acme")
    assert registry.sql("SELECT name FROM model_dbs") == [(ODD,)]
    meshpack("export", ODD, "--output-location", "out")
    (exported,) = (work / "out").iterdir()
    meshpack("diff", "acme", exported)


@pytest.fixture
def server(meshpack):
    server = Server()
    meshpack.env["MESHPACK_SERVER"] = server.url
    yield server
    server.stop()


@pytest.mark.parametrize("show", [in_pipes, on_terminal])
@pytest.mark.parametrize("body", [ODD.encode(), {"error": ODD, "errors": [{"code": ODD, "message": ODD}]}], ids=type)
def test_a_servers_complaint(meshpack, server, body, show):
    server.on("GET", lambda request: request.reply(400, body))
    assert_shown_inert(show(meshpack, "list"))
    if isinstance(body, dict):
        assert_shown_inert(show(meshpack, "pull", f"oci://{server.host}/acme", "--plain-http"))


@pytest.mark.parametrize("text", [ODD, f"../{ODD}", ".."], ids=["odd", "slash", "dots"])
@pytest.mark.parametrize(
    "command",
    [
        ["search"],
        ["view"],
        ["export"],
        ["verify", "--model"],
        ["component", "search"],
        ["relationship", "search", "--kind"],
    ],
    ids=" ".join,
)
def test_urls(meshpack, server, command, text):
    server.on("GET", lambda request: request.reply(200, {"totalCount": 0}))
    meshpack(*command, text, status=None)
    carried = set()
    for _, target, _ in server.seen:
        assert re.fullmatch(r"/api/([\w./?&=~-]|%[0-9A-F]{2})+", target, re.ASCII)
        segments = [unquote(segment) for segment in urlsplit(target).path.split("/")]
        assert ".." not in segments and segments[2] in ("meshmodels", "system")
        carried |= {*segments, *(value for _, value in parse_qsl(urlsplit(target).query))}
    assert text in carried


@pytest.fixture
def report(meshpack, odd):
    """Gives a format's text, and the findings that it must carry."""

    def run(name):
        expected = findings(meshpack.json("validate", "acme", "faulty", "--strict", status=1))
        text = meshpack("validate", "acme", "faulty", "--strict", "--format", name, status=1).stdout
        assert not CONTROL.search(text)
        return text, expected

    return run


def test_json(report):
    text, _ = report("json")
    assert any(finding["file"] == FILE and f"no{ODD}" in finding["message"] for finding in findings(json.loads(text)))


def test_sarif(report):
    text, expected = report("sarif")
    results = json.loads(text)["runs"][0]["results"]
    assert len(results) == len(expected)
    for result, finding in zip(results, expected):
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        assert re.fullmatch(r"([\w./~-]|%[0-9A-F]{2})+", uri, re.ASCII) and unquote(uri) == finding["file"]


def test_junit(report):
    text, _ = report("junit")
    root = ElementTree.fromstring(text)
    assert {element.tag for element in root.iter()} <= {"testsuites", "testsuite", "testcase", "failure", "system-out"}
    assert any("<forged a='b'>&amp;]]>" in failure.text for failure in root.iter("failure"))


def test_github(report):
    text, expected = report("github")
    lines = [re.fullmatch(r"::(error|warning|notice) ([^:]*)::(.*)", line) for line in text.split("\n")[:-1]]
    assert all(lines) and len(lines) == len(expected)
    for line, finding in zip(lines, expected):
        properties = dict(pair.split("=", 1) for pair in line[2].split(","))
        assert properties.keys() <= {"file", "line", "col", "endLine", "endColumn", "title"}
        assert ("%s%n%41%0A,;" in unquote(properties["file"])) == (ODD in finding["file"])


def test_graph_as_svg(meshpack, odd):
    assert_inert(meshpack("graph", "acme", "--paths").stdout)
    root = ElementTree.fromstring(meshpack("graph", "acme", "--paths", "--format", "svg").stdout)
    groups = [group.get("class") for group in root.iterfind(".//{*}g")]
    assert (groups.count("node"), groups.count("edge")) == (2, 2)
    assert any("q\"'\\%s%n%41%0A,;<forged a='b'>&amp;]]>" in text.text for text in root.iterfind(".//{*}text"))


def test_graph_as_mermaid(meshpack, odd):
    text = meshpack("graph", "acme", "--paths", "--format", "mermaid").stdout
    assert_inert(text)
    labels = re.findall(r'"([^"\n]*)"', text)
    assert "forged" in "".join(labels) and "forged" not in re.sub(r'"[^"\n]*"', "", text)
    for label in labels:
        assert not re.search(r"[<>&`]|#(?!\w+;)", label.replace("<br>", "").replace("<br/>", "")), label
