"""`explain`, the page that it writes, and the truth of every example that it shows."""

import json
import re
import subprocess

import pytest

from support.cli import BINARY, ROOT, rules
from support.models import write_files, write_model

RULES = json.loads(subprocess.check_output([BINARY, "explain", "--format", "json"]))["rules"]
WITH_EXAMPLES = [pytest.param(rule, id=rule["id"]) for rule in RULES if rule["bad"] or rule["good"]]


def validate_example(meshpack, rule, which):
    example = {rule[which]["file"]: rule[which]["text"]}
    if rule["id"] == "empty-model":
        folder = write_files(meshpack.cwd / "acme/v1.0.0", {"model.json": rule["bad"]["text"], **example})
    else:
        folder = write_model(meshpack.cwd, files=example)
    return meshpack.json("validate", folder, "--verbose", status=None)


@pytest.mark.parametrize("rule", WITH_EXAMPLES)
def test_bad_example_breaks_its_rule(meshpack, rule):
    report = validate_example(meshpack, rule, "bad")
    assert rule["id"] in rules(report, rule["severity"])
    assert rules(report, "error") == ([rule["id"]] if rule["severity"] == "error" else [])


@pytest.mark.parametrize("rule", WITH_EXAMPLES)
def test_good_example_is_clean(meshpack, rule):
    report = validate_example(meshpack, rule, "good")
    assert rule["id"] not in rules(report)
    assert rules(report, "error") + rules(report, "warning") == []


def test_only_rules_that_no_short_text_can_show_lack_examples():
    lacking = {rule["id"] for rule in RULES if rule["effect"] and not (rule["bad"] and rule["good"])}
    assert lacking == {"long-key", "unsafe-link", "limit-exceeded"}


def test_list_has_a_line_for_each_rule(meshpack):
    lines = meshpack("explain").stdout.splitlines()[1:]
    assert [line.split()[:2] for line in lines] == sorted([rule["id"], rule["severity"]] for rule in RULES)
    assert len({rule["id"] for rule in RULES}) == len(RULES)


def test_every_rule_in_the_source_is_explained():
    source = "".join(path.read_text() for folder in ("cmd", "pkg") for path in (ROOT / folder).rglob("*.c"))
    assert set(re.findall(r'struct mp_rule \w+ = {\s*\.id = "([a-z-]+)"', source)) == {rule["id"] for rule in RULES}


def test_one_rule_comes_with_its_reason_effect_and_examples(meshpack):
    text = meshpack("explain", "flat-path").stdout
    assert text.startswith("error[flat-path]: ")
    assert "Meshery may drop the file" in text
    bad, good = text.split("\nBad (")[1].split("\nGood (")
    assert "mutatorRef: [displayName]" in bad and "mutatorRef: [[displayName]]" in good


@pytest.mark.parametrize("rule", ["missing", "orphaned"])
def test_findings_of_verify_are_explained_too(meshpack, rule):
    assert meshpack("explain", rule).stdout.startswith(f"error[{rule}]: ")
    assert [found["id"] for found in meshpack.json("explain", rule)["rules"]] == [rule]


@pytest.mark.parametrize("word, hint", [("flatpath", "did you mean flat-path?"), ("zzz", "lists the rules")])
def test_unknown_rule_is_wrong_usage(meshpack, word, hint):
    assert hint in meshpack("explain", word, status=2).stderr


def test_rules_page_is_current(meshpack):
    page = (ROOT / "docs/reference/rules.md").read_text()
    assert (
        meshpack("explain", "--format", "markdown").stdout == page
    ), "run: build/meshpack explain --format markdown > docs/reference/rules.md"
    assert meshpack("explain", "syntax", "--format", "markdown").stdout in page
