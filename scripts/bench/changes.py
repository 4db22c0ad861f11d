"""`validate --changed` after an edit of one model, beside a run over the whole catalog."""

import json
from pathlib import Path

from . import models, validating
from .measure import Bench, Command, Failed, megabytes, size_of, table, verdict

ROUNDS = 5
MOST_SHARE = 0.2  # of a full run


def commit(bench: Bench, catalog: Path) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for words in (["init"], ["add", catalog.name], [*identity, "commit", "--quiet", "--message", "Add"]):
        bench.run(Command(["git", *words]))


def edit(model: Path) -> None:
    """The file is replaced, since it is a hard link to those of the other versions."""
    file = max(model.rglob("components/*.json"), key=lambda each: each.stat().st_size)
    definition = {**json.loads(file.read_text()), "displayName": "Edited"}
    file.unlink()
    models.write_json(file, definition)


def measure(bench: Bench) -> str:
    catalog = bench.folder / "models"
    versions = validating.make_catalog(bench, catalog)
    commit(bench, catalog)
    edit(max(catalog.glob("*/v1.0.0"), key=size_of))
    # Unlinking touched the other links, and git would read them all again on each run.
    bench.run(Command(["git", "status"]))
    words = [bench.program, "validate", "models", "--format", "json"]
    changed, full = bench.compare([Command([*words, "--changed", "HEAD"]), Command(words, statuses=(0, 1))], ROUNDS)
    summary = json.loads(changed.stdout)["summary"]
    if summary["changedModels"] != 1:
        raise Failed(f"--changed took {summary['changedModels']} models for changed")
    share = changed.seconds / full.seconds
    target = verdict(f"time < {MOST_SHARE:g}", share < MOST_SHARE)
    return table(
        f"Checking an edit of the largest model: {versions:,} model versions, {megabytes(size_of(catalog))} MB",
        ["Command", "Models checked", "Seconds", "Time ÷ full run's", "Target"],
        [
            ["`validate --changed HEAD`", f"{summary['models']:,}", f"{changed.seconds:.2f}", f"{share:.2f}", target],
            ["`validate`", f"{versions:,}", f"{full.seconds:.2f}", "1.00", ""],
        ],
    )
