"""A catalog with as many models and bytes as a Meshery server's, made by repeating models under other names."""

import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path

from . import models
from .measure import Bench, size_of

MODELS = 263
BYTES = 190_000_000
LARGE = 2_000_000  # bytes: few real models have more


def definition_of(model: Path) -> models.Json:
    definition: models.Json = json.loads(next(model.rglob("model.json")).read_text())
    return definition


def copy_as(model: Path, copy: Path) -> None:
    """The copy is named after its folder, in its model file and wherever its other definitions name their model."""
    old_name = re.compile(rb'("name":\s*)"%s"' % re.escape(definition_of(model)["name"].encode()))
    for file in model.rglob("*.json"):
        path = copy / file.relative_to(model)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(old_name.sub(rb'\1"%s"' % copy.name.encode(), file.read_bytes()))


def choose(originals: list[Path], count: int, size: int) -> Iterator[Path]:
    """Goes round the originals. A large one comes again only while the total can still stay near `size`."""
    sizes = {model: size_of(model) for model in originals}
    small = [each for each in sizes.values() if each < LARGE] or [0]
    usual = sum(small) / len(small)
    room = size - count * usual
    for model in itertools.cycle(originals):
        if sizes[model] >= LARGE and usual:
            if sizes[model] - usual > room:
                continue
            room -= sizes[model] - usual
        yield model


def make(bench: Bench, catalog: Path) -> list[Path]:
    """Writes the folders catalog/NAME, each a valid model with a name of its own, and gives them."""
    if bench.real_data:
        originals = models.every(bench, bench.folder / "originals")
    else:
        shape = models.Shape(components=10, relationships=2, size=bench.scaled(BYTES / MODELS))
        originals = [models.generate(bench.folder / "originals", "generated", shape).parent]
    # A server does not list an ignored model.
    originals = [model for model in originals if definition_of(model)["status"] != "ignored"]
    count = bench.scaled(MODELS, least=2)
    copies = []
    for number, model in enumerate(itertools.islice(choose(originals, count, bench.scaled(BYTES)), count)):
        copies.append(catalog / f"{model.name}-{number + 1}")
        copy_as(model, copies[-1])
    return copies
