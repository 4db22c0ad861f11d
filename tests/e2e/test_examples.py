"""The scripts of examples/, run as their users would."""

import json
import shutil
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from support.cli import ROOT
from support.git import Git
from support.images import digest
from support.installed import run_script
from support.models import component, model, write_files, write_model

EXAMPLES = ROOT / "examples"
BROKEN = {"components/Widget.json": component("Widget", id="first")}


def release(meshpack, oci, model, status=0, **env):
    return run_script(meshpack, [EXAMPLES / "release.sh", model, oci.repository, "--plain-http"], status, env)


def test_a_release_prints_only_its_pinned_reference_and_can_be_repeated(meshpack, work, start_oci):
    oci, model = start_oci(), write_model(work)
    [pinned] = release(meshpack, oci, model).stdout.splitlines()
    assert pinned.endswith("@" + digest(oci.manifests["v1.0.0"]))
    meshpack("diff", f"oci://{pinned}", model, "--plain-http")
    uploads = oci.count("^PUT")
    assert release(meshpack, oci, model).stdout == pinned + "\n" and oci.count("^PUT") == uploads


def test_a_release_that_is_invalid_or_breaks_users_is_not_pushed(meshpack, work, start_oci):
    oci = start_oci()
    previous = "oci://" + release(meshpack, oci, write_model(work)).stdout.strip()
    narrowed = {"components/Widget.json": component("Widget", {"target": {"type": "string"}})}
    for version, files, cause in [("v1.1.0", BROKEN, "wrong-type"), ("v1.2.0", narrowed, "size")]:
        done = release(meshpack, oci, write_model(work, version=version, files=files), 1, PREVIOUS=previous)
        assert cause in done.stderr and done.stdout == "" and version not in oci.manifests

    grown = write_model(work, version="v1.3.0", files={"components/Cog.json": component("Cog")})
    release(meshpack, oci, grown, PREVIOUS=previous)
    assert "v1.3.0" in oci.manifests


def junit_counts(path):
    report = ElementTree.parse(path)
    return len(report.findall(".//testcase")), len(report.findall(".//testcase/failure"))


def test_the_smoke_test_writes_a_passing_case_for_each_definition(meshpack, work, registry):
    run_script(meshpack, [EXAMPLES / "smoke-test.sh", write_model(work)])
    cases, failures = junit_counts(work / "junit.xml")
    assert cases >= 3 and failures == 0
    assert registry.counts() == {"models": 1, "components": 2, "relationships": 1, "orphans": 0}


def test_the_smoke_test_fails_with_a_report_when_the_registry_differs(meshpack, work, registry):
    model = write_model(work)
    meshpack("import", model)
    write_files(model, {"components/Widget.json": component("Widget", displayName="Another")})
    run_script(meshpack, [EXAMPLES / "smoke-test.sh", model, "report.xml"], status=1)
    assert junit_counts(work / "report.xml")[1] == 1


def run_workflow(meshpack):
    """Runs the steps that call meshpack. Gives the names of those that fail, the uploaded results and the summary."""
    steps = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())["jobs"]["check"]["steps"]
    [upload] = [step["with"]["sarif_file"] for step in steps if "upload-sarif" in step.get("uses", "")]
    temporary, failed, summary = Path(tempfile.mkdtemp(dir=meshpack.home)), [], ""
    for number, step in enumerate(steps):
        if '"$BASE"' in step.get("run", ""):
            page = temporary / f"summary{number}.md"
            page.touch()
            env = {"BASE": "main", "RUNNER_TEMP": str(temporary), "GITHUB_STEP_SUMMARY": str(page)}
            words = ["bash", "-c", 'bash -eo pipefail -c "$0" >&2 || echo failed', step["run"]]
            failed += [step["name"]] if run_script(meshpack, words, env=env).stdout else []
            summary += page.read_text()
    return failed, json.loads((meshpack.cwd / upload).read_text())["runs"][0]["results"], summary


def test_the_workflow_passes_old_faults_and_uploads_new_ones(meshpack, work):
    write_model(work / "models")
    write_model(work / "models", "other", files=BROKEN)
    Git(meshpack).branch()
    assert run_workflow(meshpack)[:2] == ([], [])
    write_model(work / "models", version="v1.1.0")
    assert run_workflow(meshpack)[:2] == ([], [])

    write_model(work / "models", version="v2.0.0", files=BROKEN)
    failed, [result], summary = run_workflow(meshpack)
    assert failed == ["Validate", "Rehearse the import"] and "wrong-type" in summary
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == (
        "models/acme/v2.0.0/components/Widget.json"
    )


def test_the_workflow_passes_a_new_version_of_an_ignored_model(meshpack, work):
    write_model(work / "models", files={"model.json": model(status="ignored")})
    Git(meshpack).branch()
    write_model(work / "models", version="v1.1.0", files={"model.json": model(version="v1.1.0", status="ignored")})
    assert run_workflow(meshpack)[0] == []


def test_the_workflow_refuses_a_break_until_it_is_accepted(meshpack, work):
    write_model(work / "models")
    Git(meshpack).branch()
    write_model(work / "models", files={"components/Widget.json": component("Widget", {"target": {"type": "string"}})})
    failed, _, summary = run_workflow(meshpack)
    assert failed == ["Refuse breaking changes"] and "spec.size is removed" in summary
    meshpack("diff", "models", "--changed", "main", "--baseline", "accepted-breaks.json", "--update-baseline")
    assert run_workflow(meshpack)[0] == []


@pytest.fixture
def git(meshpack, work):
    """Git, in a new repository that has the hook."""
    git = Git(meshpack)
    shutil.copy(EXAMPLES / "pre-commit", work / ".git" / "hooks")
    return git


def test_the_hook_judges_what_is_staged_and_not_the_working_tree(git, work):
    write_model(work / "models", files=BROKEN)
    git("add", ".")
    write_model(work / "models")
    assert "models/acme/v1.0.0/components/Widget.json" in git("commit", "-m", "Add", status=1).stderr

    git("add", ".")
    write_model(work / "models", files=BROKEN)
    git("commit", "-m", "Add")
    git("commit", "--all", "-m", "Break", status=1)


def test_the_hook_lets_other_files_and_the_removal_of_all_models_pass(git, work):
    git("config", "meshpack.models", "my models")
    write_model(work / "my models", files=BROKEN)
    git("add", ".")
    git("commit", "-m", "Add", status=1)
    git("commit", "-m", "Add", "--no-verify")

    write_files(work, {"notes.txt": "text\n"})
    git("add", ".")
    git("commit", "-m", "Note")
    git("rm", "-r", "my models")
    git("commit", "-m", "Remove")
