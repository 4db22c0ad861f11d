"""A baseline accepts today's findings and no others."""

import json
import shutil

import pytest

from support.cli import TESTDATA, findings, rules
from support.models import component, relationship, selector, write_files, write_model

RELATIONSHIP = "relationships/edge-non-binding-reference-target.json"
CHECK = ("validate", "acme", "--strict", "--baseline", "baseline.json")


def pointing_at(*sinks):
    sets = [relationship(sink=selector("Widget", sink=f"configuration.spec.{sink}"))["selectors"][0] for sink in sinks]
    return relationship(selectors=sets)


@pytest.fixture
def folder(meshpack, work):
    """A model with one accepted warning."""
    folder = write_model(work, files={RELATIONSHIP: pointing_at("targte")})
    meshpack("validate", "acme", "--strict", status=1)
    meshpack(*CHECK, "--update-baseline")
    return folder


def test_accepted_finding_is_counted_and_not_shown(meshpack, folder):
    report = meshpack.json(*CHECK)
    assert report["findings"] == [] and report["summary"]["baselined"] == 1
    meshpack("build", *CHECK[1:])


def test_entry_survives_moved_lines_and_another_working_folder(meshpack, work, folder):
    write_files(folder, {RELATIONSHIP: json.dumps(pointing_at("target", "targte"), indent=7, sort_keys=True)})
    report = meshpack.json("validate", "--baseline", work / "baseline.json", cwd=folder)
    assert report["summary"]["baselined"] == 1 and not {"unknown-path", "stale-baseline"} & set(rules(report))


@pytest.mark.parametrize("sinks", [("targte", "other"), ("targte", "targte"), ("other",)])
def test_new_finding_in_the_same_file_still_fails(meshpack, folder, sinks):
    write_files(folder, {RELATIONSHIP: pointing_at(*sinks)})
    assert len(findings(meshpack.json(*CHECK, status=1), "unknown-path")) == 1


def test_entry_that_no_longer_fails_is_reported_then_removed(meshpack, work, folder):
    write_files(folder, {RELATIONSHIP: pointing_at("target")})
    [stale] = meshpack.json(*CHECK)["findings"]
    assert (stale["rule"], stale["file"], stale["line"]) == ("stale-baseline", "baseline.json", 4)
    meshpack(*CHECK, "--update-baseline")
    assert json.loads((work / "baseline.json").read_text())["findings"] == []


@pytest.mark.parametrize("line", ["validate other", "validate acme --disable unknown-path"])
def test_update_keeps_entries_that_the_run_did_not_check(meshpack, work, folder, line):
    write_model(work, "other")
    before = (work / "baseline.json").read_bytes()
    meshpack(*line.split(), "--baseline", "baseline.json", "--update-baseline")
    assert (work / "baseline.json").read_bytes() == before


def test_accepted_error_still_stops_a_build(meshpack, folder):
    write_files(folder, {"components/Bad.json": component("Bad", id="first")})
    meshpack(*CHECK, "--update-baseline")
    meshpack(*CHECK)
    assert rules(meshpack.json("build", *CHECK[1:], status=1)) == ["wrong-type"]


@pytest.mark.parametrize(
    "text, message",
    [('{"name": "mine"}', "is no baseline"), ('{"meshpackBaseline": 2}', "later meshpack"), ("{", "baseline.json:1:2")],
)
def test_other_file_is_never_overwritten(meshpack, work, folder, text, message):
    (work / "baseline.json").write_text(text)
    assert message in meshpack(*CHECK, "--update-baseline", status=1).stderr
    assert (work / "baseline.json").read_text() == text


def test_missing_baseline_says_how_to_make_one(meshpack, work):
    write_model(work)
    assert "--update-baseline" in meshpack(*CHECK, status=2).stderr


def test_stored_baseline_of_format_1_is_read(meshpack, work, folder):
    shutil.copy(TESTDATA / "baseline/format-1.json", work / "baseline.json")
    assert meshpack.json(*CHECK)["summary"]["baselined"] == 1


def test_one_file_of_a_model_is_accepted_and_removes_no_entry(meshpack, work, folder):
    write_files(folder, {"relationships/twin.json": pointing_at("targte")})
    meshpack(*CHECK, "--update-baseline")
    before = (work / "baseline.json").read_text()
    assert "duplicate-definition" in before
    line = ["validate", folder / "relationships/twin.json", *CHECK[2:]]
    report = meshpack.json(*line)
    assert report["findings"] == [] and report["summary"]["baselined"] == 1
    meshpack(*line, "--update-baseline")
    assert (work / "baseline.json").read_text() == before


def test_entry_that_needs_another_model_stays_while_that_is_not_loaded(meshpack, work):
    other = write_model(work, "other")
    write_model(work, files={RELATIONSHIP: relationship(sink=selector("Widget", "other", sink="configuration.spec.x"))})
    meshpack(*CHECK, "--with", "other", "--update-baseline")
    assert rules(meshpack.json(*CHECK)) == ["not-checked"]
    meshpack(*CHECK, "--update-baseline")
    assert meshpack.json(*CHECK, "--with", "other")["summary"]["baselined"] == 1
    write_files(other, {"components/Widget.json": component("Widget", {"x": {"type": "string"}})})
    assert rules(meshpack.json(*CHECK, "--with", "other")) == ["stale-baseline"]
