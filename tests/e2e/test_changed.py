"""--changed REF takes the models that differ from the merge base, and reports only what the change brought."""

import json
import os
import re
import shutil
import tarfile

import pytest
from support.cli import findings, rules
from support.git import Git
from support.installed import run_script
from support.models import component, model, read_files, relationship, selector, write_files, write_model

LINK = "relationships/edge-non-binding-reference-target.json"
WIDGET = "components/Widget.json"
RENAMED = {WIDGET: component("Widget", {"goal": {"type": "string"}})}
BROKEN = {"components/Gadget.json": component("Gadget", id="first")}
UNTIDY = {"components/Cog.json": component("Cog", colour="red")}
INTO_ACME = {LINK: relationship(selector("Gadget", "user", source="displayName"), "Widget")}


@pytest.fixture
def git(meshpack):
    return Git(meshpack)


@pytest.fixture
def models(git, work):
    """A catalog in a subfolder: `user` points into `acme`, and `other` has an error. acme and user have a warning."""
    catalog = work / "deploy" / "models"
    write_model(catalog, files=UNTIDY)
    write_model(catalog, "user", files={**INTO_ACME, **UNTIDY})
    write_model(catalog, "other", files=BROKEN)
    git.branch()
    return catalog


def check(meshpack, *words, status=0, source="deploy/models", ref="main", **options):
    return meshpack.json("validate", source, "--changed", ref, "--strict", *words, status=status, **options)


def taken(report):
    return tuple(report["summary"][key] for key in ("changedModels", "removedModels", "dependentModels"))


def places(report, severity="warning"):
    return [(each["rule"], each["file"].removeprefix("deploy/models/")) for each in findings(report, None, severity)]


def test_no_change_and_other_files_pass(meshpack, git, work, models):
    assert taken(check(meshpack)) == (0, 0, 0)
    write_files(work, {"README.md": "text", "deploy/models/notes.txt": "text", "deploy/models.json": "{"})
    report = check(meshpack)
    assert (taken(report), report["findings"], report["summary"]["models"]) == ((0, 0, 0), [], 0)
    assert report["mergeBase"] == git("rev-parse", "main").stdout.strip()
    assert meshpack.json("relationship", "prove", models, "--changed", "main")["proofs"] == []
    assert meshpack.json("build", models, "--all", "--changed", "main")["archives"] == []
    assert meshpack("diff", models, "--changed", "main").stdout == "No differences.\n"


@pytest.mark.parametrize("state", ["edited", "staged", "committed"])
def test_a_renamed_field_is_reported_at_each_relationship_that_it_breaks(meshpack, git, work, models, state):
    write_files(models / "acme/v1.0.0", RENAMED)
    {"edited": lambda: None, "staged": lambda: git("add", "."), "committed": git.commit}[state]()
    os.utime(models / "other/v1.0.0/model.json", (1, 1))
    before = read_files(work)
    report = check(meshpack, status=1)
    assert places(report) == [("unknown-path", f"acme/v1.0.0/{LINK}"), ("unknown-path", f"user/v1.0.0/{LINK}")]
    assert (taken(report), report["summary"]["inherited"], report["summary"]["errors"]) == ((1, 0, 1), 2, 0)
    assert read_files(work) == before


def test_what_the_other_branch_did_since_is_no_change(meshpack, git, models):
    git("switch", "main")
    write_files(models / "acme/v1.0.0", RENAMED)
    git.commit()
    git("switch", "topic")
    assert taken(check(meshpack)) == (0, 0, 0)


def test_a_new_version_inherits_from_the_one_before_it(meshpack, git, models):
    write_model(models, "other", "v1.10.0")
    git.commit()
    write_model(models, "other", "v1.9.0", files=BROKEN)
    assert check(meshpack, ref="HEAD")["summary"]["inherited"] == 1
    write_model(models, "other", "v1.11.0", files=BROKEN)
    write_model(models, "fresh", files=BROKEN)
    assert places(check(meshpack, ref="HEAD", status=1), "error") == [
        ("wrong-type", f"{folder}/components/Gadget.json") for folder in ("fresh/v1.0.0", "other/v1.11.0")
    ]


def test_a_new_version_breaks_the_relationships_of_other_models(meshpack, models):
    mended = {LINK: relationship(sink=selector("Widget", sink="configuration.spec.goal"))}
    write_model(models, version="v2.0.0", files={**RENAMED, **mended})
    assert places(check(meshpack, status=1)) == [("unknown-path", f"user/v1.0.0/{LINK}")]


def test_moved_folders_and_renamed_files_keep_their_findings(meshpack, git, models):
    (models / "team").mkdir()
    git("mv", models / "other", models / "team")
    git("mv", models / "acme/v1.0.0/components/Cog.json", models / "acme/v1.0.0/components/Cog.yaml")
    report = check(meshpack)
    assert (taken(report), report["summary"]["inherited"]) == ((2, 0, 1), 3)


def test_of_two_like_findings_the_new_one_is_reported(meshpack, git, models):
    old = relationship(sink=selector("Widget", sink="configuration.spec.typo"))
    new = relationship("Widget", selector("Gadget", sink="configuration.spec.typo"))
    write_files(models / "acme/v1.0.0", {LINK: old})
    git.commit()
    write_files(models / "acme/v1.0.0", {LINK: {**old, "selectors": new["selectors"] + old["selectors"]}})
    [finding] = findings(check(meshpack, ref="HEAD", status=1), "unknown-path")
    assert finding["pointer"].startswith("/selectors/0/") and "Gadget" in finding["message"]


def test_deleting_what_others_point_into_fails_at_their_relationships(meshpack, models):
    shutil.rmtree(models / "other")
    assert taken(check(meshpack)) == (0, 1, 0)
    (models / "acme/v1.0.0" / WIDGET).unlink()
    assert rules(check(meshpack, status=1), "warning") == ["unknown-component"]
    shutil.rmtree(models / "acme")
    assert places(check(meshpack, status=1)) == [("deleted-model", f"user/v1.0.0/{LINK}")]
    check(meshpack, "--disable", "deleted-model")
    shutil.rmtree(models / "user")
    assert taken(check(meshpack)) == (0, 3, 0)


def test_a_changed_source_of_with_is_seen_as_it_was(meshpack, models):
    write_files(models / "acme/v1.0.0", RENAMED)
    report = check(meshpack, "--with", "deploy/models/acme", source="deploy/models/user", status=1)
    assert places(report) == [("unknown-path", f"user/v1.0.0/{LINK}")]


def test_what_git_ignores_is_no_change_and_is_named(meshpack, work, models):
    write_files(work, {".gitignore": "local/\n*.orig\n", "deploy/models/acme/v1.0.0/model.json.orig": "{"})
    write_model(models / "local", "mine", files=BROKEN)
    done = meshpack("validate", "deploy/models", "--changed", "main")
    assert "0 models changed" in done.stdout and "git ignores, such as deploy/models/local/mine" in done.stderr
    assert "is ignored by git" in meshpack("validate", models / "local", "--changed", "main", status=2).stderr


def test_a_changed_ignore_file_brings_in_what_it_hid(meshpack, git, models):
    write_files(models, {".meshpackignore": "other/\nCog.json\n"})
    git.commit()
    write_files(models / "other/v1.0.0", RENAMED)
    assert taken(check(meshpack, ref="HEAD")) == (0, 0, 0)
    write_files(models, {".meshpackignore": "other/\n"})
    assert rules(check(meshpack, ref="HEAD", status=1)) == ["unknown-field"]
    (models / ".meshpackignore").unlink()
    assert rules(check(meshpack, ref="HEAD", status=1), "error") == ["wrong-type"]


@pytest.mark.parametrize("name", ["a b", "line\nend", '"é"', "-x", ":(glob)*", os.fsdecode(b"\xff")])
def test_odd_names_are_only_names(meshpack, git, work, name):
    folder = write_model(work / name / name, files={f"components/{name}.json": component("Cog", id="first")})
    git.branch()
    write_files(folder, {f"components/{name}.json": component("Cog", id="first", displayName="Wheel")})
    for _ in ("edited", "committed"):
        report = check(meshpack, source=f"./{name}")
        assert (taken(report), report["summary"]["inherited"]) == ((1, 0, 0), 1)
        git.commit()


def test_links_are_followed_to_what_changed(meshpack, git, work, models):
    shared = write_model(work / "vendor", "linked")
    (models / "linked").symlink_to("../../vendor/linked")
    (models / "acme/latest").symlink_to("v1.0.0")
    (work / "shortcut").symlink_to("deploy/models")
    folder = models / "acme/v1.0.0"
    (folder / WIDGET).rename(folder / "widget.txt~")
    (folder / WIDGET).symlink_to("../widget.txt~")
    git.commit()
    assert taken(check(meshpack, source="shortcut", ref="HEAD")) == (0, 0, 0)

    write_files(shared, BROKEN)
    write_files(folder, {"widget.txt~": RENAMED[WIDGET]})
    (models / "acme/latest").unlink()
    report = check(meshpack, source="shortcut", ref="HEAD", status=1)
    assert (taken(report), rules(report)) == ((2, 0, 1), ["unknown-path", "wrong-type"])


def test_an_archive_in_the_catalog_is_compared_too(meshpack, git, work, models):
    def pack(files):
        meshpack("build", write_model(work / "source", "packed", files=files), "--output", models / "packed.tar")

    pack(UNTIDY)
    git.commit()
    assert taken(check(meshpack, ref="HEAD")) == (0, 0, 0)
    pack({**UNTIDY, **RENAMED})
    assert rules(check(meshpack, ref="HEAD", status=1)) == ["unknown-path"]


def test_a_submodule_that_changed_is_checked_as_new(meshpack, git, work, models):
    inner = write_model(models / "shared", "inner", files=UNTIDY).parents[1]
    for words in (["init"], ["add", "."], ["commit", "-m", "Add"]):
        git(*words, cwd=inner)
    git.commit()
    assert taken(check(meshpack, ref="HEAD")) == (0, 0, 0)
    write_files(inner / "inner/v1.0.0", BROKEN)
    assert rules(check(meshpack, ref="HEAD", status=1)) == ["unknown-field", "wrong-type"]


def test_an_oci_layout_that_changed_is_checked_as_new(meshpack, git, work, models):
    def lay_out(files):
        meshpack("build", write_model(work / "source", "packed", files=files), "--output", "packed.tar")
        with tarfile.open(work / "packed.tar") as archive:
            archive.extractall(models / "layout")

    lay_out({})
    git.commit()
    assert taken(check(meshpack, ref="HEAD")) == (0, 0, 0)
    lay_out(RENAMED)
    assert rules(check(meshpack, ref="HEAD", status=1), "warning") == ["unknown-path"]


def test_a_linked_work_tree_and_its_hooks(meshpack, git, work, models):
    tree = work.parent / "tree"
    git("worktree", "add", tree)
    write_files(tree / "deploy/models/acme/v1.0.0", RENAMED)
    assert taken(check(meshpack, source=".", cwd=tree / "deploy/models", status=1)) == (1, 0, 1)
    hook = work / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\nmeshpack validate deploy/models --changed HEAD --strict\n")
    hook.chmod(0o755)
    assert "1 model changed, 1 with" in git("commit", "-am", "Rename", cwd=tree, status=1).stderr


def test_a_conflict_is_a_new_fault(meshpack, git, models):
    for branch in ("main", "topic"):
        git("switch", branch)
        write_files(models / "acme/v1.0.0", {"components/Cog.json": component("Cog", displayName=branch)})
        git.commit()
    git("merge", "main", status=1)
    [(_, file)] = places(check(meshpack, ref="HEAD", status=1), "error")
    assert file == "acme/v1.0.0/components/Cog.json"


@pytest.mark.parametrize("flags", [[], ["--no-single-branch"]])
def test_the_advice_for_a_shallow_clone_works(meshpack, git, work, models, flags):
    write_files(models / "acme/v1.0.0", RENAMED)
    git.commit()
    clone = work.parent / "clone"
    git("clone", "--depth=1", *flags, work.as_uri(), clone)
    error = check(meshpack, ref="origin/main", cwd=clone, status=2)["error"]
    assert "shallow clone" in error["message"]
    run_script(meshpack, ["sh", "-c", re.search("`(git fetch.*?)`", error["help"])[1]], cwd=clone)
    assert check(meshpack, cwd=clone, status=2)["error"]["help"] == "use --changed origin/main"
    assert taken(check(meshpack, ref="origin/main", cwd=clone, status=1)) == (1, 0, 1)


@pytest.mark.parametrize("ref", ["--output=made", "-h", "", "nothing", "main..topic", "^main", "main:deploy"])
def test_a_ref_that_is_no_commit_is_refused(meshpack, work, models, ref):
    assert "--changed" in meshpack("validate", models, f"--changed={ref}", status=2).stderr
    assert not list(work.rglob("made*"))


def test_what_cannot_be_compared_is_refused(meshpack, work, models):
    outside = write_model(work.parent / "outside")
    (work / "empty").mkdir()
    for sources, cause in [
        ([outside], "needs a git work tree"),
        ([models, outside], "outside this repository"),
        ([models / "acme/v1.0.0/model.json"], "needs a folder"),
        (["empty"], "holds none"),
    ]:
        assert cause in meshpack("validate", *sources, "--changed", "main", status=2).stderr
    assert "install git" in meshpack("validate", "--changed", "main", env={"PATH": str(work)}, status=3).stderr
    assert "--all" in meshpack("build", models / "acme", "--changed", "main", status=2).stderr
    assert "FILE" in meshpack("relationship", "prove", models / "acme", LINK, "--changed", "main", status=2).stderr


def test_fix_and_the_baseline_leave_the_other_models_alone(meshpack, git, work, models):
    miscased = {
        LINK: relationship(model_name="other", sink=selector("Widget", "other", sink="configuration.spec.Target"))
    }
    write_files(models / "other/v1.0.0", miscased)
    git.commit()
    meshpack("validate", "deploy/models", "--baseline", "known.json", "--update-baseline")
    known, other = (work / "known.json").read_text(), read_files(models / "other")
    write_files(models / "acme/v1.0.0", {LINK: relationship(sink=selector("Widget", sink="configuration.spec.Target"))})
    report = check(meshpack, "--fix", "--baseline", "known.json", "--update-baseline", ref="HEAD")
    assert (report["summary"]["fixed"], report["findings"]) == (1, [])
    assert ((work / "known.json").read_text(), read_files(models / "other")) == (known, other)


def test_build_packs_what_changed_but_never_an_old_error(meshpack, work, models):
    write_model(models, version="v1.1.0", files=UNTIDY)
    meshpack("build", models, "--all", "--changed", "main", "--strict", "--output", "dist")
    assert sorted(read_files(work / "dist")) == ["acme-v1-1-0.tar", "user-v1-0-0.tar"]
    write_model(models, "other", "v1.1.0", files=BROKEN)
    report = meshpack.json("build", models / "other", "--all", "--changed", "main", status=1)
    assert (rules(report), report["archives"]) == (["wrong-type"], [])


def test_prove_fails_only_on_a_new_failure(meshpack, git, models):
    def prove(status):
        return meshpack.json("relationship", "prove", "deploy/models", "--changed", "HEAD", status=status)

    write_files(models / "acme/v1.0.0", {"relationships/old.json": relationship("Gadget", "Absent")})
    git.commit()
    write_files(models / "acme/v1.0.0", {"model.json": model(displayName="Another")})
    report = prove(0)
    assert [report["summary"][key] for key in ("proven", "failed", "inherited")] == [2, 1, 1]
    text = meshpack("relationship", "prove", "deploy/models", "--changed", "HEAD").stdout
    assert "old.json" not in text and "2 proven, 0 failed, 1 that failed before too." in text
    (models / "acme/v1.0.0" / WIDGET).unlink()
    assert places(prove(1), "error") == [("not-proven", f"{name}/v1.0.0/{LINK}") for name in ("acme", "user")]
    text = meshpack("relationship", "prove", "deploy/models/acme", "--changed", "HEAD", status=1).stdout
    assert [line.split()[-1] for line in text.splitlines() if line.startswith("failed")] == [
        f"deploy/models/acme/v1.0.0/{LINK}"
    ]


def test_diff_lists_what_the_branch_changed(meshpack, git, models):
    write_model(models, version="v1.1.0", files={**UNTIDY, **RENAMED})
    shutil.rmtree(models / "other")
    text = meshpack("diff", "deploy/models", "--changed", "main", status=1).stdout
    assert "== acme v1.0.0 -> v1.1.0 (deploy/models/acme/v1.1.0)\n" in text and "user" not in text
    assert "    + field spec.goal (string)\n" in text and "breaking[removed-model]" in text
    report = meshpack.json("diff", "--changed", "main", "--breaking", cwd=models, status=1)
    assert {change["model"] for change in report["changes"]} == {"acme", "other"}


def test_the_summary_of_a_diff_keeps_text_in_its_code_block(meshpack, models):
    write_files(models / "acme/v1.0.0", {WIDGET: component("Widget", {"```\n@team <b>": {"type": "string"}})})
    lines = meshpack("diff", models, "--changed", "main", "--format", "markdown", status=1).stdout.splitlines()
    assert (lines[:3], lines[-1]) == (["### `meshpack diff` failed", "", "````text"], "````")
    assert any("@team" in line and line.startswith("    + field spec.") for line in lines)


def test_in_the_real_catalog_a_version_bump_passes_and_a_renamed_field_fails(meshpack, git, work, shared):
    with tarfile.open(shared / "catalog-2024.tar.gz") as archive:
        archive.extractall(work / "models")
    git("config", "core.compression", "0")
    git.branch()
    originals = sorted((work / "models").rglob("model.json"))
    newest = {file.parts[-4]: file for file in originals}
    for file in newest.values():
        version = file.parent.parent
        for copy in shutil.copytree(version, version.with_name("v99.0.0")).rglob("*.json"):
            copy.write_text(copy.read_text().replace(f'"{version.name}"', '"v99.0.0"'))
        if file.parts[-4] == "kubernetes":
            kubernetes = version.with_name("v99.0.0") / file.parent.name
    report = check(meshpack, source="models")
    assert report["summary"]["inherited"] > 100 and taken(report)[0] == len(newest)

    for copy in list((work / "models").rglob("v99.0.0")):
        if copy != kubernetes.parent:
            shutil.rmtree(copy)
    file = kubernetes / "components/PersistentVolumeClaim.json"
    definition = json.loads(file.read_text())
    definition["component"]["schema"] = definition["component"]["schema"].replace('"volumeName"', '"volume"')
    file.write_text(json.dumps(definition))
    found = findings(check(meshpack, source="models", status=1), severity="warning")
    assert {(each["rule"], each["file"].split("/")[-2]) for each in found} == {("unknown-path", "relationships")}
    assert all("volumeName" in each["message"] for each in found)


def stating(version):
    return {"components/Cog.json": component("Cog", model={"name": "acme", "model": {"version": version}})}


def test_a_version_that_is_raised_only_in_the_model_file_passes_and_the_advice_mends_it(meshpack, git, models):
    write_files(models / "acme/v1.0.0", stating("v1.0.0"))
    git.commit()
    folder = write_model(models, version="v1.1.0", files=stating("v1.0.0"))
    [note] = findings(check(meshpack, ref="HEAD"), "model-mismatch")
    assert note["severity"] == "note" and "still say v1.0.0 in 1 place" in note["message"]
    meshpack("validate", folder, "--strict", status=1)
    meshpack(*re.search("`meshpack (.*)`", note["help"])[1].split(), folder)
    meshpack("validate", folder, "--strict")

    write_files(folder, stating("v0.9.0"))
    assert rules(check(meshpack, ref="HEAD", status=1), "warning") == ["model-mismatch"]
    write_files(folder, {"model.json": model(version="v7.0.0")})
    assert meshpack.json("validate", folder, "--fix", "--rule", "model-mismatch")["summary"]["fixed"] == 0


def test_fix_leaves_a_model_that_only_points_into_the_change(meshpack, git, models):
    miscased = relationship(selector("Gadget", "user", source="displayname"), "Widget")
    write_files(models / "user/v1.0.0", {LINK: miscased})
    git.commit()
    assert meshpack.json("validate", models, "--fix", "--dry-run", status=1)["summary"]["wouldFix"] > 0
    write_files(models / "acme/v1.0.0", {"model.json": model(displayName="Another")})
    before = read_files(models)
    assert taken(check(meshpack, "--fix", ref="HEAD")) == (1, 0, 1)
    assert read_files(models) == before


def test_changed_settings_are_named(meshpack, git, work, models):
    write_files(work, {"meshpack.yaml": "baseline: known.json"})
    meshpack("validate", models, "--update-baseline")
    said = meshpack("validate", models, "--changed", "HEAD").stderr
    assert "meshpack.yaml changed too" in said and "known.json changed too" in said
    git.commit()
    assert "changed too" not in meshpack("validate", models, "--changed", "HEAD").stderr


def test_naming_only_the_project_file_takes_no_model(meshpack, models, work):
    (work / "meshpack.yaml").write_text("strict: true\n")
    assert taken(check(meshpack, source="meshpack.yaml")) == (0, 0, 0)
    meshpack.json("validate", "meshpack.yaml", "--changed", "absent", status=2)


def test_a_renamed_file_keeps_findings_that_name_the_version_or_another_file(meshpack, git, models):
    def write(version, suffix):
        stale = relationship(model={"name": "acme", "model": {"version": "v0.9.0"}})
        write_model(models, "acme", version, files={f"relationships/{name}-{suffix}.json": stale for name in "ab"})

    write("v1.1.0", "old")
    git.commit()
    assert {"model-mismatch", "duplicate-definition"} <= set(rules(meshpack.json("validate", models / "acme/v1.1.0")))
    write("v1.2.0", "new")
    assert check(meshpack, ref="HEAD")["findings"] == []
