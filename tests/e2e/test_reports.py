"""One set of findings in each of the report formats."""

import json
import re
from xml.etree import ElementTree

import pytest

from support.models import component, relationship, write_model

BAD = '{\n  "schemaVersion": "components.meshery.io/v1beta1",\n  "größe": tru\n}\n'
BAD_FILE = "acme/v1.0.0/components/Bad one.json"


@pytest.fixture(autouse=True)
def faulty_model(work):
    """An error, a warning and a note."""
    odd = component("Odd", displayNme="Odd")
    write_model(work, files={"components/Bad one.json": BAD, "components/Odd.json": odd, "notes.txt": "x"})


def test_text_gives_the_place_the_line_and_the_fix(meshpack):
    lines = meshpack("validate", "acme", status=1).stdout.splitlines()
    assert lines[0].startswith(f"{BAD_FILE}:3:12: error[syntax]: a value is expected")
    assert lines[1:3] == ['  3 |   "größe": tru', "    |            ^"]
    assert lines[3].startswith("  help: ")
    assert "Checked 1 model, 3 components and 1 relationship: 1 error, 1 warning." in lines


def test_long_line_is_cut_around_the_place(meshpack, work):
    (work / BAD_FILE).write_text('{"a": "' + "é" * 5000 + '", "b": oops, "c": "' + "é" * 5000 + '"}')
    excerpt, marks = meshpack("validate", "acme", status=1).stdout.splitlines()[1:3]
    assert len(excerpt) < 160 and excerpt[marks.index("^") :].startswith("oops")


def test_json_has_the_keys_of_the_contract(meshpack):
    error, warning, note = meshpack.json("validate", "acme", status=1)["findings"]
    expected = {"rule": "syntax", "severity": "error", "file": BAD_FILE, "line": 3, "column": 12, "pointer": ""}
    assert expected.items() <= error.items() and error["message"] and error["help"]
    assert (warning["severity"], warning["pointer"], note["severity"]) == ("warning", "/displayNme", "note")


def test_sarif_describes_each_rule_and_place(meshpack):
    sarif = json.loads(meshpack("validate", "./acme", "--format", "sarif", status=1).stdout)
    [run] = sarif["runs"]
    assert sarif["version"] == "2.1.0" and run["invocations"] == [{"executionSuccessful": True}]
    assert [result["level"] for result in run["results"]] == ["error", "warning", "note"]
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"] and rule["shortDescription"]["text"] and result["message"]["text"]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "acme/v1.0.0/components/Bad%20one.json"},
        "region": {"startLine": 3, "startColumn": 12},
    }


@pytest.mark.parametrize("flags, failed", [([], ["Bad one.json"]), (["--strict"], ["Bad one.json", "Odd.json"])])
def test_junit_has_a_case_for_each_file(meshpack, flags, failed):
    suites = ElementTree.fromstring(meshpack("validate", "acme", "--format", "junit", *flags, status=1).stdout)
    cases = {case.get("name"): case for case in suites.iter("testcase")}
    assert {"model.json", "components/Widget.json"} <= set(cases)
    assert [name.split("/")[-1] for name, case in cases.items() if case.find("failure") is not None] == failed
    assert (suites.get("tests"), suites.get("failures")) == (str(len(cases)), str(len(failed)))


def test_github_gets_one_annotation_a_finding(meshpack):
    error, warning, note = meshpack("validate", "acme", "--format", "github", status=1).stdout.splitlines()
    assert error.startswith(f"::error file={BAD_FILE},line=3,col=12,title=syntax::") and "%0Ahelp: " in error
    assert warning.startswith("::warning file=") and note.startswith("::notice file=")


def test_reports_are_written_beside_the_console_text(meshpack, work):
    formats = ["json", "sarif", "junit", "github", "markdown"]
    done = meshpack("validate", "acme", *(f"--report={name}=out/{name}" for name in formats), status=1)
    assert done.stdout == meshpack("validate", "acme", status=1).stdout
    for name in formats:
        assert (work / "out" / name).read_text() == meshpack("validate", "acme", "--format", name, status=1).stdout


def test_run_that_could_not_finish_fails_in_every_report(meshpack, work):
    formats = ["text", "json", "sarif", "junit", "github", "markdown"]
    meshpack("validate", "nowhere", *(f"--report={name}={name}" for name in formats), status=2)
    assert all("nowhere does not exist" in (work / name).read_text() for name in formats)
    assert not json.loads((work / "sarif").read_text())["runs"][0]["invocations"][0]["executionSuccessful"]
    assert ElementTree.parse(work / "junit").getroot().get("errors") == "1"


def test_report_that_cannot_be_written_is_a_failure(meshpack, work):
    write_model(work, "good")
    report = meshpack.json("validate", "good", "--report", "json=good/v1.0.0/model.json/report", status=3)
    assert "model.json" in report["error"]["message"]


@pytest.mark.parametrize("name", ["github", "sarif"])
def test_files_are_named_as_a_repository_names_them(meshpack, name):
    plain, dotted = (meshpack("validate", source, "--format", name, status=1).stdout for source in ("acme", "./acme"))
    assert dotted == plain


def outside_code_blocks(markdown):
    """What a renderer reads as Markdown: a block ends at the first fence that is as long as its own."""
    return re.sub(r"^(`{3,})text\n.*?^ {0,3}\1`* *$", "", markdown, flags=re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("command", ["validate", "build"])
def test_markdown_gives_the_verdict_the_counts_and_the_findings(meshpack, command):
    shown = meshpack(command, "acme", "--format", "markdown", status=1).stdout
    assert shown.startswith(f"### `meshpack {command}` failed\n") and "\n| 1 | error | `syntax` | " in shown
    assert shown.index("<details open><summary>1 error<") < shown.index(f"{BAD_FILE}:3:12: error[syntax]")
    assert "<details><summary>1 warning<" in shown


def test_markdown_keeps_users_text_in_code_blocks(meshpack, work):
    text = "evil\n```\n````\r</details> @evil [evil](x) |"
    write_model(work, "```evil", files={f"components/{text.replace('/', '')}.json": component("K", **{text: 1})})
    for source in ("```evil", text):
        shown = meshpack("validate", source, "--format", "markdown", status=None).stdout
        assert "@evil" in shown and "evil" not in outside_code_blocks(shown) and "\\r" not in outside_code_blocks(shown)


def test_markdown_fits_a_comment_and_keeps_the_errors_and_the_totals(meshpack, work):
    files = {f"relationships/{n:0200}.json": relationship("Gadget", f"G{n}" + "é" * 500, "aaa") for n in range(150)}
    write_model(work, "aaa", files=files)
    checked = meshpack("validate", "--format", "markdown", status=1).stdout
    proved = meshpack("relationship", "prove", "aaa", "--format", "markdown", status=1).stdout
    assert all(len(shown.encode()) < 65536 and "left out for lack of room" in shown for shown in (checked, proved))
    assert "error[syntax]" in checked and "1 proven, 150 failed." in proved and " more lines ..." in proved


def test_prove_has_a_case_for_each_relationship(meshpack, work):
    write_model(work, "other", files={"relationships/bad.json": relationship(sink="Gone", model_name="other")})
    meshpack("relationship", "prove", "other", "--report=junit=out.xml", "--report=sarif=out.sarif", status=1)
    cases = list(ElementTree.parse(work / "out.xml").iter("testcase"))
    failed = [case.get("file") for case in cases if case.find("failure") is not None]
    assert len(cases) == 2 and failed == ["other/v1.0.0/relationships/bad.json"]
    assert json.loads((work / "out.sarif").read_text())["runs"][0]["results"][0]["ruleId"] == "not-proven"


def test_prove_and_validate_share_a_baseline(meshpack, work):
    folder = write_model(work, "other", files={"relationships/a.json": relationship(sink="Gone", model_name="other")})
    prove, validate = (f"{command} other --baseline b.json".split() for command in ("relationship prove", "validate"))
    meshpack(*prove, "--update-baseline")
    meshpack(*validate, "--update-baseline")
    assert "b.json accepts 1 finding." in meshpack(*prove).stdout
    assert meshpack.json(*prove)["findings"] == meshpack.json(*validate, "--strict")["findings"] == []
    (folder / "relationships/a.json").rename(folder / "relationships/b.json")
    assert [f["rule"] for f in meshpack.json(*prove, status=1)["findings"]] == ["not-proven", "stale-baseline"]
    assert [f["rule"] for f in meshpack.json(*prove, "--engine=go", status=1)["findings"]] == ["not-proven"]
