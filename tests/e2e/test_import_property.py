"""Random edits and imports, with connections cut, the client killed, and a server that goes on inserting."""

import os
import random
import threading

import pytest

from support import models
from support.importing import expected, package, stored
from support.relay import QUICK, launch

pytest_plugins = ["support.importing"]

STEPS = 8
KINDS = ["A", "B", "C", "D"]


class Saboteur:
    """Answers for the relay. Each run of the client may meet a few faults, most of them at its writes."""

    def __init__(self, relay, seed):
        self.relay, self.faults_left, self.struck = relay, 0, 0
        # The number of reads depends on the machine's speed, and must not change what happens to the writes.
        self.reads, self.writes = random.Random(f"reads {seed}"), random.Random(f"writes {seed}")
        self.client, self.started = None, threading.Event()
        relay.on("", self.answer)

    def answer(self, request):
        self.started.wait()
        rng, chance = (self.reads, 0.04) if request.command == "GET" else (self.writes, 0.7)
        if not self.faults_left or rng.random() > chance:
            return self.relay.answer(request)
        self.faults_left -= 1
        self.struck += 1
        with self.relay.lock:
            self.strike(request, rng)

    def strike(self, request, rng):
        if rng.random() < 0.3:
            self.client.kill()
        if rng.random() < 0.25:
            request.hang_up()
        elif request.command == "POST":
            self.relay.cut_and_go_on(request, rng.choice([None, rng.randrange(6)]))
        else:
            self.relay.cut_reply(request)

    def run(self, meshpack, *args, faults):
        self.faults_left = faults
        with launch(meshpack, "import", *args, *QUICK) as self.client:
            self.started.set()
            output = self.client.communicate(timeout=300)
        self.started.clear()
        with self.relay.lock:  # a killed client's last request may still be in hand
            return self.client.returncode, output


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


@pytest.mark.parametrize("seed", range(int(os.environ.get("MESHPACK_TEST_SEEDS", 8))))
def test_imports_converge_and_success_is_always_true(meshpack, work, relay, seed):
    rng, registry = random.Random(seed), relay.registry
    saboteur = Saboteur(relay, seed)
    held, files = {}, {path: definition(rng, path) for path in ("model.json", "components/A.json")}
    for step in range(STEPS):
        files = edit(rng, files)
        source = package(work, dict.fromkeys(models.model_files()) | files)
        flags = rng.choice([[], [], ["--replace"], ["--replace", "--prune"]])
        if outcome(held, files, flags) is None:
            status, output = saboteur.run(meshpack, source, *flags, faults=0)
            assert status == 1 and stored(registry) == expected(held), output
            flags = ["--replace", "--prune"]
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
