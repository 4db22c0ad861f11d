"""A kill, a full disk or a failed allocation at any point leaves each file old or new, never a part.

tests/faults/faults.c makes the Nth call go wrong, for each N in turn. Of the allocations, which run to thousands, an
even sample fails, or every one with MESHPACK_EVERY_FAULT=1.
"""

import json
import os
import re
import shutil
import signal
import subprocess

import pytest
from support.cli import BINARY, SANITIZED
from support.models import component, read_files, relationship, selector, write_files, write_model
from support.oci_registry import OciRegistry

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitizer does not share its process with LD_PRELOAD")

INJECTOR = BINARY.parent / "tests" / "libfaults.so"
SAMPLED_ALLOCATIONS = 40
HIDDEN = re.compile(r"(^|/)\.meshpack-[^/]*\.tmp(/|$)")


def crds(*kinds, field):
    def crd(kind):
        schema = {
            "type": "object",
            "properties": {"spec": {"type": "object", "properties": {field: {"type": "string"}}}},
        }
        version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
        names = {"kind": kind, "plural": kind.lower() + "s"}
        return {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{names['plural']}.acme.example.com"},
            "spec": {"group": "acme.example.com", "scope": "Namespaced", "names": names, "versions": [version]},
        }

    return "\n---\n".join(json.dumps(crd(kind)) for kind in kinds)


def visible(files):
    return {path: content for path, content in files.items() if not HIDDEN.search(path)}


class Scenes:
    """Each method prepares the folder and gives the command line."""

    def __init__(self, meshpack):
        self.meshpack, self.work, self.registry = meshpack, meshpack.cwd, None

    def init(self):
        return ["init", "demo"]

    def build(self):
        write_model(self.work)
        (self.work / "acme-v1-0-0.tar").write_text("the last release")
        return ["build", "acme"]

    def build_all(self):
        for name in ("acme", "other"):
            write_model(self.work / "models", name)
        (self.work / "other-v1-0-0.tar").write_text("the last release")
        return ["build", "models", "--all"]

    def pull(self):
        self.registry = OciRegistry()
        self.meshpack("push", write_model(self.meshpack.home), f"{self.registry.repository}:v1", "--plain-http")
        (self.work / "acme.tar").write_text("the last release")
        return ["pull", f"{self.registry.repository}:v1", "--plain-http", "--output", "acme.tar"]

    def pull_to_new_folder(self):
        return [*self.pull()[:3], "--extract", "demo"]

    def pull_to_existing_folder(self):
        return [*self.pull()[:3], "--extract", "."]

    def generate(self):
        write_files(self.work, {"crds.yaml": crds("Gadget", "Widget", field="size")})
        return ["generate", "demo", "--from", "crds.yaml"]

    def generate_again(self):
        self.meshpack(*self.generate())
        write_files(self.work, {"crds.yaml": crds("Gadget", "Gizmo", field="colour")})
        return ["generate", "demo", "--from", "crds.yaml", "--prune"]

    def generate_next_version(self):
        return [*self.generate_again(), "--version", "v0.2.0"]

    def infer(self):
        fields = {"secretName": {"type": "string"}, "configMapName": {"type": "string"}}
        write_model(self.work, files={"components/App.json": component("App", fields)})
        return ["relationship", "infer", "acme", "--write"]

    def fix(self):
        files = {
            f"relationships/{field}.json": relationship(sink=selector("Widget", sink=f"spec.{field}"))
            for field in ("target", "size")
        }
        write_model(self.work, files=files)
        return ["validate", "acme", "--fix"]

    def convert(self):
        write_model(self.work)
        return ["convert", "acme", "--to", "v1beta3", "--write"]

    def convert_to_yaml(self):
        write_model(self.work, files={"components/Gadget.json": None, "components/Gizmo.json": component("Gadget")})
        return ["convert", "acme", "--output-format", "yaml", "--write"]


class Trial:
    """One command, run again and again from the same start."""

    def __init__(self, meshpack, args):
        self.meshpack, self.work, self.args = meshpack, meshpack.cwd, args
        self.old = read_files(self.work)
        meshpack(*args)
        self.new = read_files(self.work)
        assert self.new != self.old

    def run(self, fault, at):
        shutil.rmtree(self.work)
        self.work.mkdir()
        write_files(self.work, self.old)
        env = {**self.meshpack.env, "LD_PRELOAD": str(INJECTOR), "FAULT": fault, "FAULT_AT": str(at)}
        command = [self.meshpack.binary, *self.args]
        return subprocess.run(command, cwd=self.work, env=env, capture_output=True, errors="replace", timeout=300)

    def count(self, fault):
        done = self.run(fault, 0)
        assert done.returncode == 0 and read_files(self.work) == self.new, done.stderr
        count = int(re.search(r"^calls: (\d+)$", done.stderr, re.MULTILINE)[1])
        assert count >= 4
        return count

    def check(self, done, at, may_leave_hidden=False):
        found = visible(read_files(self.work))
        where = f"call {at}, status {done.returncode}: {done.stderr}"
        hidden = [path for path in self.work.rglob("*") if HIDDEN.search(str(path))]
        assert may_leave_hidden or not hidden, where
        for path in {*found, *self.old, *self.new}:
            assert found.get(path) in (self.old.get(path), self.new.get(path)), f"{path} at {where}"
        if done.returncode == 0:
            assert found == self.new, where
        if not self.old.keys() <= found.keys():
            assert self.new.items() <= found.items(), f"a file went before the new ones were there, at {where}"
        for folder in self.new_models():
            inside = {path for path in self.new if path.startswith(folder)}
            assert inside <= found.keys() or not (self.work / folder).exists(), f"part of {folder} at {where}"

    def new_models(self):
        folders = [path.removesuffix("model.json") for path in self.new if path.endswith("/model.json")]
        return [folder for folder in folders if not any(path.startswith(folder) for path in self.old)]


@pytest.fixture(params=[name for name in vars(Scenes) if not name.startswith("_")])
def trial(request, meshpack):
    scenes = Scenes(meshpack)
    yield Trial(meshpack, getattr(scenes, request.param)())
    if scenes.registry:
        scenes.registry.stop()


def test_sigkill_and_a_second_run(trial, meshpack):
    for at in range(1, trial.count("kill") + 1):
        done = trial.run("kill", at)
        assert done.returncode == -signal.SIGKILL
        trial.check(done, at, may_leave_hidden=True)
        again = meshpack(*trial.args, status=None)
        if again.returncode == 0:
            assert visible(read_files(trial.work)) == trial.new, f"call {at}"
        else:
            assert "already exists" in again.stderr, f"call {at}: {again.stderr}"


def test_sigterm_leaves_no_temporary(trial):
    for at in range(1, trial.count("term") + 1):
        done = trial.run("term", at)
        assert done.returncode == -signal.SIGTERM
        trial.check(done, at)


@pytest.mark.parametrize("fault, cause", [("full", "No space left on device"), ("io", "Input/output error")])
def test_failing_disk_is_named(trial, fault, cause):
    statuses = set()
    for at in range(1, trial.count(fault) + 1):
        done = trial.run(fault, at)
        trial.check(done, at)
        assert done.returncode == 0 or cause in done.stderr, f"call {at}: {done.stderr}"
        statuses.add(done.returncode)
    assert statuses - {0} == {3}


def test_a_full_disk_leaves_every_edited_file_old(meshpack, work):
    write_model(work)
    trial = Trial(meshpack, ["style", "acme", "--color", "red"])
    unwritten = set()
    for at in range(1, trial.count("full") + 1):
        done = trial.run("full", at)
        if read_files(work) == trial.old:
            unwritten.update(re.findall(r"cannot write \S+/(\w+)\.json", done.stderr))
    assert unwritten == {"model", "Gadget", "Widget"}


def test_failed_allocation(trial):
    count = trial.count("memory")
    step = 1 if os.environ.get("MESHPACK_EVERY_FAULT") else count // SAMPLED_ALLOCATIONS + 1
    statuses = set()
    # Files are written near the end.
    for at in sorted({*range(1, count + 1, step), *range(max(count - SAMPLED_ALLOCATIONS, 1), count + 1)}):
        done = trial.run("memory", at)
        trial.check(done, at)
        ended_by_libarchive = "Fatal Internal Error in libarchive" in done.stderr  # it calls exit(1) itself
        assert done.returncode in (0, 3) or ended_by_libarchive, f"allocation {at}: {done.stderr}"
        statuses.add(done.returncode)
    assert 3 in statuses
