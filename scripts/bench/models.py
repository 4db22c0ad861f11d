"""The inputs: real models when they are there, and seeded ones of the same sizes."""

import itertools
import json
import random
import string
import subprocess
import tarfile
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .measure import Bench, Failed

Json = dict[str, Any]
VERSION = "v1.0.0"
GROUP = "bench.example.com"
FIELD_BYTES = 330  # about what one field adds to a component's file


@dataclass(frozen=True)
class Shape:
    components: int
    relationships: int = 0
    size: int = 0  # in bytes, of all the components together


# The real models with the most bytes, files and relationships.
LARGEST = {
    "kubedb-crds": Shape(components=110, size=21_200_000),
    "k8s-config-connector": Shape(components=358, size=9_700_000),
    "kubernetes": Shape(components=79, relationships=63, size=8_000_000),
}


def make_sentences() -> list[str]:
    """Real CRDs repeat their descriptions, which is why they compress about 15 to 1."""
    dice = random.Random(1)
    words = ["".join(dice.choices(string.ascii_lowercase, k=dice.randint(2, 9))) for _ in range(600)]
    return [" ".join(dice.choices(words, k=dice.randint(10, 50))) for _ in range(60)]


SENTENCES = make_sentences()


def kind_name(number: int) -> str:
    return f"Kind{number}"


def schema(number: int, size: int) -> Json:
    dice = random.Random(number)
    spec: Json = {"target": {"type": "string"}}
    for field in range(size // FIELD_BYTES):
        group = spec.setdefault(f"group{field // 8}", {"type": "object", "properties": {}})
        kind = dice.choice(["string", "integer", "boolean"])
        group["properties"][f"field{field % 8}"] = {"type": kind, "description": dice.choice(SENTENCES)}
    return {"type": "object", "properties": {"spec": {"type": "object", "properties": spec}}}


def component(number: int, size: int) -> Json:
    text = json.dumps(schema(number, size), indent=1)
    return {
        "schemaVersion": "components.meshery.io/v1beta1",
        "version": VERSION,
        "displayName": kind_name(number),
        "format": "JSON",
        "status": "enabled",
        "metadata": {"isAnnotation": False, "isNamespaced": True},
        "component": {"kind": kind_name(number), "version": f"{GROUP}/v1", "schema": text},
    }


def relationship(name: str, source: int, sink: int) -> Json:
    def side(number: int, key: str, path: list[str]) -> list[Json]:
        patch = {"patchStrategy": "replace", key: [path]}
        return [{"kind": kind_name(number), "model": {"name": name}, "patch": patch}]

    allow = {
        "from": side(source, "mutatorRef", ["displayName"]),
        "to": side(sink, "mutatedRef", ["configuration", "spec", "target"]),
    }
    return {
        "schemaVersion": "relationships.meshery.io/v1alpha3",
        "version": VERSION,
        "kind": "edge",
        "type": "non-binding",
        "subType": "reference",
        "status": "enabled",
        "evaluationQuery": "",
        "selectors": [{"allow": allow, "deny": {"from": [], "to": []}}],
    }


def model(name: str) -> Json:
    return {
        "schemaVersion": "models.meshery.io/v1beta1",
        "version": VERSION,
        "name": name,
        "displayName": name,
        "status": "enabled",
        "registrant": {"kind": "github"},
        "category": {"name": "Tools"},
        "metadata": {"primaryColor": "#336699"},
        "model": {"version": VERSION},
    }


def write_json(path: Path, value: Json) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2) + "\n")
    return path


def generate(parent: Path, name: str, shape: Shape) -> Path:
    """Writes parent/name/VERSION. Each relationship joins another pair of kinds, the first Kind0 to Kind1."""
    folder = parent / name / VERSION
    write_json(folder / "model.json", model(name))
    for number in range(shape.components):
        write_json(folder / f"components/{kind_name(number)}.json", component(number, shape.size // shape.components))
    kinds = shape.components
    pairs = ((source, (source + step) % kinds) for step in range(1, kinds) for source in range(kinds))
    for source, sink in itertools.islice(pairs, shape.relationships):
        path = folder / f"relationships/edge-non-binding-reference-{source}-{sink}.json"
        write_json(path, relationship(name, source, sink))
    return folder


def large_relationship(parent: Path, name: str, what: str, count: int) -> Path:
    """A model with one relationship of `count` sets, items or paths, all between the same two kinds."""
    folder = generate(parent, name, Shape(components=2))
    fields = {f"ref{number}": {"type": "string"} for number in range(count)}
    for number in range(2):
        definition = component(number, 0)
        definition["component"]["schema"] = json.dumps({"type": "object", "properties": fields})
        write_json(folder / f"components/{kind_name(number)}.json", definition)

    root = relationship(name, 0, 1)
    (selector,) = root["selectors"]
    (source,), (sink,) = selector["allow"]["from"], selector["allow"]["to"]
    paths = [["configuration", field] for field in fields]
    sinks = [{**sink, "patch": {**sink["patch"], "mutatedRef": [path]}} for path in paths]
    if what == "sets":
        root["selectors"] = [{**selector, "allow": {"from": [source], "to": [each]}} for each in sinks]
    elif what == "items":
        selector["allow"]["to"] = sinks
    else:
        source["patch"]["mutatorRef"] = sink["patch"]["mutatedRef"] = paths
    write_json(folder / "relationships/large.json", root)
    return folder


def write_design(path: Path, name: str, components: int) -> Path:
    """Pairs of a Kind0 and the Kind1 that names it, so that the answer grows as the design does."""
    owner = {"name": name, "registrant": {"kind": "github"}}
    placed = [
        {
            "id": str(uuid.UUID(int=number + 1, version=4)),
            "displayName": f"part-{number}",
            "component": {"kind": kind_name(number % 2), "version": f"{GROUP}/v1"},
            "model": owner,
            "modelReference": owner,
            "configuration": {"spec": {"target": f"part-{number - 1}"}} if number % 2 else {},
        }
        for number in range(components)
    ]
    envelope = {"id": str(uuid.UUID(int=0, version=4)), "name": name, "schemaVersion": "designs.meshery.io/v1beta1"}
    return write_json(path, {**envelope, "version": "0.0.1", "components": placed, "relationships": []})


def unpack(archive: Path, parent: Path) -> Path:
    """Unpacks a server's export to parent/NAME, with no help from the program under test."""
    folder = parent / archive.stem
    folder.mkdir(parents=True)
    with tarfile.open(archive) as outer:
        layer = outer.extractfile(next(name for name in outer.getnames() if name.endswith(".tar.gz")))
        if not layer:
            raise Failed(f"{archive} has no layer")
        subprocess.run(["tar", "xzf", "-", "-C", folder], input=layer.read(), check=True)
    return folder


def largest(bench: Bench, parent: Path) -> list[Path]:
    """The folders parent/NAME of the three largest models."""
    if bench.real_data:
        return [unpack(bench.real_data / "archives" / f"{name}.tar", parent) for name in LARGEST]
    folders = []
    for name, shape in LARGEST.items():
        scaled = Shape(
            bench.scaled(shape.components, 2), bench.scaled(shape.relationships, 0), bench.scaled(shape.size)
        )
        folders.append(generate(parent, f"like-{name}", scaled).parent)
    return folders


def every(bench: Bench, parent: Path) -> list[Path]:
    if bench.real_data:
        return [unpack(archive, parent) for archive in sorted((bench.real_data / "archives").glob("*.tar"))]
    return largest(bench, parent)
