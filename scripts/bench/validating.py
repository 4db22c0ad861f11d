"""`validate` at its two extremes: a whole catalog, and a model so small that only start-up counts."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from . import models
from .measure import Bench, Command, Failed, megabytes, milliseconds, size_of, table, verdict

CATALOG_BYTES = 1_500_000_000
CATALOG_ROUNDS = 3
LEAST_CATALOG_SPEED = 7.0  # times jq
MOST_CATALOG_MEMORY = 200_000_000
STARTUP_ROUNDS = 300
MOST_STARTUP = 1.5  # times an empty program


def add_version(catalog: Path, model: Path, number: int) -> None:
    """Adds the model to the catalog again, as another version. All files but model.json are hard links."""
    original = next(model.rglob("model.json"))
    definition = json.loads(original.read_text())
    definition["model"]["version"] = f"v{number}.0.0"
    copy = catalog / model.name / definition["model"]["version"] / definition["version"]
    shutil.copytree(original.parent, copy, copy_function=os.link, ignore=shutil.ignore_patterns("model.json"))
    models.write_json(copy / "model.json", definition)


def make_catalog(bench: Bench, catalog: Path) -> int:
    """Gives the number of model versions in it."""
    originals = models.every(bench, bench.folder / "originals")
    wanted = 0 if bench.quick else bench.scaled(CATALOG_BYTES)
    repeats = wanted // size_of(bench.folder / "originals") + 1
    for number in range(repeats):
        for model in originals:
            add_version(catalog, model, number + 1)
    return repeats * len(originals)


def measure_catalog(bench: Bench) -> str:
    catalog = bench.folder / "models"
    versions = make_catalog(bench, catalog)
    # Real models have faults, so status 1 is an answer too; the count shows that none was passed over.
    validate = Command([bench.program, "validate", catalog, "--format", "json"], statuses=(0, 1))
    [ours] = bench.compare([validate], CATALOG_ROUNDS)
    summary = json.loads(ours.stdout)["summary"]
    if summary["models"] != versions:
        raise Failed(f"validate read {summary['models']} of {versions} models")
    jq = bench.weigh(Command(["find", catalog, "-name", "*.json", "-exec", "jq", "empty", "{}", "+"]))

    speed = jq.seconds / ours.seconds
    targets = [
        verdict(f"speed ≥ {LEAST_CATALOG_SPEED:g}", speed >= LEAST_CATALOG_SPEED),
        verdict(f"memory < {MOST_CATALOG_MEMORY / 1e6:g} MB", ours.memory < MOST_CATALOG_MEMORY),
    ]
    files = sum(1 for _ in catalog.rglob("*.json"))
    return table(
        f"Validating a catalog: {versions:,} model versions, {files:,} files, {megabytes(size_of(catalog))} MB",
        ["Program", "Seconds", "Speed ÷ jq's", "MB of memory", "Target"],
        [
            ["`meshpack validate`", f"{ours.seconds:.2f}", f"{speed:.2f}", megabytes(ours.memory), "; ".join(targets)],
            ["`jq empty`, one run", f"{jq.seconds:.2f}", "1.00", megabytes(jq.memory), ""],
        ],
    )


def make_empty_program(bench: Bench) -> Path:
    """A program that does nothing, linked to the shared libraries that meshpack is."""
    headers = subprocess.check_output(["objdump", "-p", bench.program], text=True)
    libraries = [f"-l:{name}" for name in re.findall(r"NEEDED\s+(\S+)", headers)]
    source, program = bench.folder / "empty.c", bench.folder / "empty"
    source.write_text("int main(void) { return 0; }\n")
    bench.run(Command(["cc", "-O2", source, "-o", program, "-Wl,--no-as-needed", *libraries]))
    return program


def measure_startup(bench: Bench) -> str:
    bench.run(Command([bench.program, "init", "demo"]))
    commands = [Command([bench.program, "validate", "demo"]), Command([make_empty_program(bench)])]
    ours, empty = bench.compare(commands, STARTUP_ROUNDS)
    ratio = ours.seconds / empty.seconds
    target = verdict(f"time ≤ {MOST_STARTUP}", ratio <= MOST_STARTUP)
    return table(
        "Validating the scaffold of `init`",
        ["Program", "ms", "Time ÷ empty program's", "MB of memory", "Target"],
        [
            ["`meshpack validate`", milliseconds(ours), f"{ratio:.2f}", megabytes(ours.memory), target],
            ["An empty program with the same libraries", milliseconds(empty), "1.00", megabytes(empty.memory), ""],
        ],
    )
