"""The scripts of examples/, run as their users would."""

import json
import shutil
from xml.etree import ElementTree

import pytest
import yaml
from support.cli import ROOT
from support.images import digest
from support.installed import run_script
from support.models import component, write_files, write_model
from support.oci_registry import server_starter

EXAMPLES = ROOT / "examples"
BROKEN = {"components/Widget.json": component("Widget", id="first")}


@pytest.fixture
def start_oci():
    yield from server_starter()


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


def run_workflow(meshpack, status):
    """Runs the steps that call meshpack, and gives the results in the file that the workflow uploads."""
    steps = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())["jobs"]["check"]["steps"]
    commands = [step["run"] for step in steps if step.get("run", "").startswith("meshpack ")]
    [upload] = [step["with"]["sarif_file"] for step in steps if "upload-sarif" in step.get("uses", "")]
    run_script(meshpack, ["bash", "-ec", "\n".join(commands)], status)
    return json.loads((meshpack.cwd / upload).read_text())["runs"][0]["results"]


def test_the_workflow_passes_clean_models_and_uploads_the_faults_of_others(meshpack, work):
    write_model(work / "models")
    assert run_workflow(meshpack, status=0) == []

    write_model(work / "models", version="v2.0.0", files=BROKEN)
    [result] = run_workflow(meshpack, status=1)
    assert result["ruleId"] == "wrong-type"
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == (
        "models/acme/v2.0.0/components/Widget.json"
    )


@pytest.fixture
def git(meshpack, work):
    """Git, in a new repository that has the hook."""

    def run(*words, status=0):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return run_script(meshpack, ["git", *identity, *words], status, env={"GIT_CONFIG_NOSYSTEM": "1"})

    run("init")
    shutil.copy(EXAMPLES / "pre-commit", work / ".git" / "hooks")
    return run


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
