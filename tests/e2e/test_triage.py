"""Reading less of a large catalog: --summary, --quiet, --rule, --latest, and a dry run of --fix."""

import re
import shutil
import subprocess
import tarfile

import pytest

from support.cli import findings, rules
from support.models import component, model, read_files, relationship, selector, write_model

ROOTLESS = relationship(sink=selector("Widget", sink="spec.target"))


@pytest.fixture
def catalog(work):
    """Two versions of acme share a warning, and the newer has one more. `zeta` has an error and a note."""
    odd = component("Odd", displayNme="Odd")
    write_model(work / "models", version="v1.9.0", files={"components/Odd.json": odd})
    newer = {"components/Odd.json": odd, "components/Odder.json": component("Odder", displayNme="Odd")}
    write_model(work / "models", version="v1.10.0", files=newer)
    write_model(work / "models", "zeta", files={"components/Bad.json": "{", "notes.txt": "x"})
    return work / "models"


def listed(text):
    return re.findall(r"(?:error|warning|note)\[([a-z-]+)\]", text)


@pytest.mark.parametrize("source", ["models", "./models/", "models.tar"])
def test_summary_folds_what_repeats_across_versions(meshpack, catalog, work, source):
    shutil.make_archive(work / "models", "tar", catalog)
    report = meshpack.json("validate", source, "--summary", status=1)
    assert report["byModel"] == [
        {"model": "acme", "versions": 2, "errors": 0, "warnings": 2, "notes": 0, "total": 3},
        {"model": "zeta", "versions": 1, "errors": 1, "warnings": 0, "notes": 1, "total": 2},
    ]
    counts = [(row["rule"], row["distinct"], row["total"], row["models"]) for row in report["byRule"]]
    assert counts[:2] == [("syntax", 1, 1, 1), ("unknown-field", 2, 3, 1)] and len(report["findings"]) == 5


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_summary_replaces_the_findings(meshpack, catalog, form):
    shown = meshpack("validate", "--summary", "--format", form, cwd=catalog / "acme/v1.10.0").stdout
    assert not listed(shown) and re.search(r"^acme +1 +0 +2 +0 +2$", shown, re.MULTILINE)


def test_quiet_shows_what_fails_and_leaves_report_files_whole(meshpack, catalog, work):
    shown = meshpack("validate", "models", "-q", "--report", "text=all.txt", status=1).stdout
    assert listed(shown) == ["syntax"] and "1 error, 3 warnings" in shown
    assert len(listed((work / "all.txt").read_text())) == 5
    assert rules(meshpack.json("validate", "models", "-q", "--strict", status=1)) == ["syntax", "unknown-field"]
    assert meshpack("build", "models/acme/v1.9.0", "--quiet").stderr == ""


@pytest.mark.parametrize("flag", ["--quiet", "--summary"])
def test_prove_leaves_out_its_row_for_each_relationship(meshpack, catalog, flag):
    shown = meshpack("relationship", "prove", "models/acme", flag).stdout
    assert shown == "2 proven, 0 failed.\n"


def test_rule_hides_other_findings_but_not_their_verdict(meshpack, catalog):
    shown = meshpack("validate", "models", "--rule", "unknown-field", status=1).stdout
    assert listed(shown) == ["unknown-field"] * 3 and "fails on 1 finding of other rules" in shown
    assert len(meshpack.json("validate", "models", "--rule=syntax,unknown-field", status=1)["findings"]) == 4
    done = meshpack("validate", "models", "--rule", "unknown-path", "--format", "github", status=1)
    assert done.stdout == "" and "fails on 1 finding of other rules" in done.stderr


@pytest.mark.parametrize("sources", [["models"], ["models/acme/v1.10.0", "models/zeta", "models/acme/v1.9.0"]])
def test_latest_takes_the_newest_version_of_each_model(meshpack, catalog, sources):
    report = meshpack.json("validate", *sources, "--latest", status=1)
    assert {finding["file"].split("/")[2] for finding in report["findings"]} == {"v1.10.0", "v1.0.0"}
    assert (report["summary"]["models"], report["summary"]["olderVersions"]) == (2, 1)


def test_latest_builds_proves_and_fixes_no_older_version(meshpack, work):
    old, new = (
        write_model(work, version=v, files={"relationships/a.json": ROOTLESS}) for v in ("v1.0.0-rc.1", "v1.0.0")
    )
    before = read_files(old), read_files(new)
    meshpack("validate", "acme", "--latest", "--fix")
    assert read_files(old) == before[0] and read_files(new) != before[1]
    assert [row["version"] for row in meshpack.json("build", "acme", "--all", "--latest")["archives"]] == ["v1.0.0"]
    proofs = meshpack.json("relationship", "prove", "acme", "--latest")["proofs"]
    assert {proof["file"].split("/")[1] for proof in proofs} == {"v1.0.0"}
    assert "needs --all" in meshpack("build", "acme", "--latest", status=2).stderr


def test_latest_keeps_the_baseline_of_older_versions(meshpack, catalog):
    meshpack("validate", "models", "--baseline=b.json", "--update-baseline")
    (catalog / "acme/v1.10.0/components/Odder.json").unlink()
    assert len(findings(meshpack.json("validate", "models", "--baseline=b.json", "--latest"), "stale-baseline")) == 1
    meshpack("validate", "models", "--baseline=b.json", "--latest", "--update-baseline")
    assert meshpack.json("validate", "models", "--baseline=b.json", "--strict")["summary"]["baselined"] == 3


def test_verify_warns_of_options_for_a_source_without_one(meshpack, catalog):
    done = meshpack("serve", "--", meshpack.binary, "verify", "--with", "models")
    assert "--with does nothing without a SOURCE" in done.stderr


def test_fix_keeps_to_the_rule(meshpack, work):
    files = {"relationships/a.json": ROOTLESS, "model.json": model(status="")}
    before = read_files(write_model(work, files=files))
    report = meshpack.json("validate", "acme", "--fix", "--rule", "path-root", status=1)
    after = read_files(work / "acme/v1.0.0")
    assert [path for path in before if before[path] != after[path]] == ["relationships/a.json"]
    assert report["summary"]["fixed"] == 1
    meshpack("validate", "acme", "--fix")


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--rule unknown-pth", "did you mean unknown-path?"),
        ("--rule unknown-path --disable unknown-path", "both --rule and --disable"),
        ("--rule syntax --baseline b.json --update-baseline", "takes no --rule"),
        ("--quiet --verbose", "not both"),
        ("--summary --format sarif", "--report sarif=FILE"),
        ("--dry-run", "needs --fix"),
        ("--fix --dry-run --format junit", "--report junit=FILE"),
        ("--fix --dry-run --baseline b.json --update-baseline", "writes nothing"),
    ],
)
def test_option_that_would_be_ignored_is_refused(meshpack, catalog, work, flags, message):
    before = read_files(work)
    assert message in meshpack("validate", "models", *flags.split(), status=2).stderr
    assert read_files(work) == before


def test_dry_run_of_real_models_prints_the_patch_that_fix_makes(meshpack, work, shared):
    with tarfile.open(shared / "catalog-2024.tar.gz") as archive:
        wanted = [entry for entry in archive if re.search("aws-s3|istio-base|aws-ssm", entry.name)]
        archive.extractall(work / "a/models", wanted)
    shutil.copytree(work / "a", work / "b")
    before = read_files(work / "a")
    diff = meshpack("validate", "models", "--fix", "--dry-run", cwd=work / "a", status=1).stdout
    planned = meshpack.json("validate", "models", "--fix", "--dry-run", cwd=work / "a", status=1)
    assert read_files(work / "a") == before and diff.startswith(planned["diff"]) and "warning[" not in diff
    fixed = meshpack.json("validate", "models", "--fix", cwd=work / "b", status=1)
    subprocess.run(["git", "apply", "-p0"], input=planned["diff"].encode(), cwd=work / "a", check=True)
    assert read_files(work / "a") == read_files(work / "b") != before
    assert planned["summary"]["wouldFix"] == fixed["summary"]["fixed"]
    assert not [finding for finding in findings(fixed) if finding["fixable"]]


def test_lists_are_sorted_by_name_and_version_across_pages(meshpack, work, registry):
    expected = [("acme", "v1.9.0"), ("acme", "v1.10.0"), ("beta", "v1.0.0")]
    for number, (name, version) in enumerate(reversed(expected)):
        files = {"model.json": model(name, version, displayName=str(number))}
        meshpack("import", write_model(work / "all" / str(number), name, version, files))
    for command, key, name, version in (
        (["list"], "models", "name", "version"),
        (["relationship", "list"], "relationships", "model", "modelVersion"),
    ):
        rows = [row for page in (1, 2) for row in meshpack.json(*command, "--pagesize=2", "--page", page)[key]]
        assert [(row[name], row[version]) for row in rows] == expected
    assert [tuple(line.split()[:2]) for line in meshpack("inspect", "all").stdout.splitlines()[-3:]] == expected


def test_long_help_is_grouped(meshpack):
    def groups(command):
        return re.findall(r"^(\w[\w ]*):\n  +-", meshpack(command, "--help").stdout, re.MULTILINE)

    assert groups("import") == ["Options", "Checks", "Output", "Server", "Fetching a SOURCE"]
    assert groups("explain") == ["Options"]
