"""Random edits and imports on servers of every age: with connections cut and the client killed, or following advice."""

import json
import os
import random
import re

import pytest

from support import models
from support.cli import findings
from support.importing import expected, model_ids, package, stored
from support.relay import Saboteur

pytest_plugins = ["support.importing"]

STEPS = 8
KINDS = ["A", "B", "C", "D"]
SEEDS = int(os.environ.get("MESHPACK_TEST_SEEDS", 8))
OTHER_AGES = [(profile, seed) for profile in ("v0.7", "v0.8", "next") for seed in range(max(SEEDS // 4, 1))]


def definition(rng, path):
    """A definition for this path: always of one identity, with one of several contents."""
    mark = f"field{rng.randrange(1000)}"
    if path == "model.json":
        return models.model(displayName=mark)
    kind = path[-6]
    if path.startswith("components"):
        return models.component(kind, {mark: {"type": "string"}})
    return models.relationship(kind, models.selector("A", sink=f"configuration.spec.{mark}"))


def edit(rng, files):
    paths = [f"{folder}/{kind}.json" for folder in ("components", "relationships") for kind in KINDS]
    files = dict(files)
    for _ in range(rng.randrange(1, 4)):
        move = rng.choice(["add", "add", "change", "remove"])
        if move == "add" and (absent := [path for path in paths if path not in files]):
            path = rng.choice(absent)
        elif move == "remove" and len(files) > 2:
            del files[rng.choice(sorted(set(files) - {"model.json"}))]
            continue
        else:
            path = rng.choice(sorted(files))
        files[path] = definition(rng, path)
    return files


def outcome(held, files, flags):
    """What the registry must hold after a finished import, or None if the import must be refused."""
    changed = any(held.get(path, new) != new for path, new in files.items())
    extras = set(held) - set(files)
    if "--prune" in flags:
        return files
    if changed and (extras or "--replace" not in flags):
        return None
    return held | files


def converge(meshpack, work, relay, seed, can_delete=True):
    rng, registry = random.Random(seed), relay.registry
    saboteur = Saboteur(relay, seed)
    held, files = {}, {path: definition(rng, path) for path in ("model.json", "components/A.json")}
    for step in range(STEPS):
        files = edit(rng, files)
        source = package(work, dict.fromkeys(models.model_files()) | files)
        flags = rng.choice([[], [], ["--replace"], ["--replace", "--prune"]])
        after = outcome(held, files, flags)
        if after is None or not (can_delete or all(after.get(path) == old for path, old in held.items())):
            status, output = saboteur.run(meshpack, source, *flags, faults=0)
            assert status == 1 and stored(registry) == expected(held), output
            flags = ["--replace", "--prune"]
            if not can_delete:
                files |= held
                source = package(work, dict.fromkeys(models.model_files()) | files)
        held = outcome(held, files, flags)
        for faults in (3, 1, 0):
            status, output = saboteur.run(meshpack, source, *flags, faults=faults)
            assert status in (0, 3, -9), output
            if status == 0:
                break
        assert status == 0, output
        assert stored(registry) == expected(held), (step, output)
        assert relay.pending == [] and registry.counts()["orphans"] == 0
    assert saboteur.struck > 0


@pytest.mark.parametrize("seed", range(SEEDS))
def test_imports_converge_and_success_is_always_true(meshpack, work, relay, seed):
    converge(meshpack, work, relay, seed)


@pytest.mark.parametrize("profile, seed", OTHER_AGES)
def test_imports_converge_on_servers_of_other_ages(meshpack, work, start_embedded, start_relay, profile, seed):
    converge(meshpack, work, start_relay(start_embedded("--emulate", profile)), seed, can_delete=profile == "next")


def with_a_quirk(rng, files):
    """The files, perhaps with one thing that servers of different ages treat differently."""
    source = models.selector("A", source="displayName", match_strategy_matrix=[["equal"]])
    quirks = [
        {"relationships/Q.json": models.relationship("Q", schemaVersion="relationships.meshery.io/v1beta2")},
        {"relationships/Q.json": models.relationship(source, "Q")},
        {"components/Q.json": models.component("Q", styles={"x": 1})},
        {"model.json": files["model.json"] | {"status": "duplicate"}},
        {"model.json": files["model.json"] | {"registrant": {"kind": "github", "subType": "other"}}},
    ]
    return files | rng.choice(quirks + [{}] * 4)


def advised_commands(report, source, registry):
    """(finding, arguments) for each meshpack command in the help of an error, filled in as a user would."""
    for finding in findings(report, severity="error"):
        for command in re.findall(r"`meshpack ([^`]+)`", finding["help"]):
            blanks = {"SOURCE": source, "FILE": registry.db, "ID": (model_ids(registry) or [None])[-1]}
            args = [blanks.get(word, word) for word in command.split()]
            yield finding, [*args, source] if args[0] == "import" else args


def follow_advice(meshpack, work, registry, seed):
    rng, followed = random.Random(seed), 0
    files = {path: definition(rng, path) for path in ("model.json", "components/A.json")}
    for step in range(STEPS * 2):
        files = edit(rng, files) if rng.random() < 0.5 else files
        # A model that cannot be deleted soon has no way forward but a new version.
        files["model.json"] |= {"model": {"version": f"v1.0.{step // 4}"}}
        quirky = with_a_quirk(rng, files)
        source = package(work, dict.fromkeys(models.model_files()) | quirky)
        for _ in range(rng.choice([0, 0, 0, 0, 1, 2])):
            registry.upload_raw(models.tar_gz(quirky))
        args = rng.choice([["import", source], ["import", source, "--replace"], ["verify", source], ["verify"]])
        advised = None
        for _ in range(4):
            done = meshpack(*args, "--format", "json", status=None)
            assert done.returncode in (0, 1), (args, done.stdout)
            report = json.loads(done.stdout)
            errors = [(each["message"], each["help"]) for each in findings(report, severity="error")]
            assert not advised or (advised["message"], advised["help"]) not in errors, (args, report)
            if report["ok"] and source in args:
                assert set(expected(quirky)) <= set(stored(registry)), (args, report)
            if not (commands := list(advised_commands(report, source, registry))):
                break
            advised, args = rng.choice(commands)
            followed += 1
    return followed


@pytest.mark.parametrize("seed", range(max(SEEDS // 4, 1)))
def test_advice_ends_in_success_or_in_another_message(meshpack, work, registry, seed):
    assert follow_advice(meshpack, work, registry, seed) > 0


@pytest.mark.parametrize("profile, seed", OTHER_AGES)
def test_advice_works_on_servers_of_other_ages(meshpack, work, start_embedded, profile, seed):
    assert follow_advice(meshpack, work, start_embedded("--emulate", profile), seed) > 0
