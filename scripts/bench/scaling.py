"""Each command on the largest real input, and on ten times that."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from . import catalogs, importing, models, sources
from .measure import Bench, Command, Figures, megabytes, milliseconds, table, verdict

ROUNDS = 3
FACTOR = 10
MOST_GROWTH = 12
NAME = "bench"
LARGEST_DESIGN = 59  # components
LARGEST_CHART = 25  # CRDs
LARGEST_API_GROUP = 16  # kinds
LARGE_RELATIONSHIP = 1000  # selector sets, items or paths: more than any that is written by hand

Commands = dict[str, Command]


def reading_commands(bench: Bench, model: Path, out: Path) -> Commands:
    archive = out.with_name("model.tar")
    bench.run(Command([bench.program, "build", model, "--output", archive]))
    return {
        "validate": Command([bench.program, "validate", model]),
        "build": Command([bench.program, "build", model, "--output", out], writes=out),
        "inspect": Command([bench.program, "inspect", archive]),
        "diff": Command([bench.program, "diff", model, archive]),
    }


def registry_commands(bench: Bench, model: Path, out: Path, servers: ExitStack) -> Commands:
    """In this order: each import starts from an empty registry, and leaves the model for the others."""
    server = ["--server", servers.enter_context(bench.registry())]
    delete = Command([bench.program, "delete", NAME, *server], statuses=(0, 1))
    return {
        "import": Command([bench.program, "import", model, *server], prepare=lambda: bench.run(delete)),
        "verify": Command([bench.program, "verify", model, *server]),
        "export": Command([bench.program, "export", NAME, "--output-location", out, *server], writes=out),
    }


def crd_commands(bench: Bench, model: Path, out: Path) -> Commands:
    crds = out.with_name("crds")
    write_crds = Command([bench.program, "crd", model, "--output", f"{crds}/"], writes=crds)
    generate = Command([bench.program, "generate", NAME, "--from", crds, "--path", out], writes=out)
    return {"crd": write_crds, "generate": generate}


def with_components(bench: Bench, folder: Path, shape: models.Shape, servers: ExitStack) -> Commands:
    model, out = models.generate(folder, NAME, shape), folder / "out"
    return {
        **reading_commands(bench, model, out),
        **registry_commands(bench, model, out, servers),
        **crd_commands(bench, model, out),
    }


def more_bytes(bench: Bench, folder: Path, amount: int, servers: ExitStack) -> Commands:
    components = bench.scaled(models.LARGEST["kubedb-crds"].components)
    return with_components(bench, folder, models.Shape(components, size=amount), servers)


def more_files(bench: Bench, folder: Path, amount: int, servers: ExitStack) -> Commands:
    return with_components(bench, folder, models.Shape(amount, size=amount * 1000), servers)


def more_relationships(bench: Bench, folder: Path, amount: int, servers: ExitStack) -> Commands:
    kinds = bench.scaled(models.LARGEST["kubernetes"].components, least=5)
    model, out = models.generate(folder, NAME, models.Shape(kinds, amount)), folder / "out"
    return {
        **reading_commands(bench, model, out),
        **registry_commands(bench, model, out, servers),
        "relationship prove": Command([bench.program, "relationship", "prove", model]),
        "convert": Command([bench.program, "convert", model, "--to", "relationships.meshery.io/v1beta3"]),
        "graph": Command([bench.program, "graph", model, "--format", "dot"]),
    }


def more_design(bench: Bench, folder: Path, amount: int, _: ExitStack) -> Commands:
    model = models.generate(folder, NAME, models.Shape(components=2, relationships=1))
    design = models.write_design(folder / "design.json", NAME, amount)
    return {"evaluate": Command([bench.program, "evaluate", design, "--with", model])}


def larger_relationship(what: str, bench: Bench, folder: Path, amount: int, _: ExitStack) -> Commands:
    model = models.large_relationship(folder, NAME, what, amount)
    design = models.write_design(folder / "design.json", NAME, 2)
    return {
        "relationship prove": Command([bench.program, "relationship", "prove", model]),
        "evaluate": Command([bench.program, "evaluate", design, "--with", model]),
    }


def more_references(bench: Bench, folder: Path, amount: int, _: ExitStack) -> Commands:
    model, copy, icon = sources.write_referring_model(folder, NAME, amount), folder / "copy", folder / "icon.svg"
    icon.write_text(sources.ICON)

    def editing(*words: str | Path) -> Command:
        return Command([bench.program, *words, copy], writes=copy, prepare=partial(shutil.copytree, model, copy))

    return {
        "relationship infer": Command([bench.program, "relationship", "infer", model]),
        "relationship infer --write": editing("relationship", "infer", "--write"),
        "style": editing("style", "--icon", icon),
    }


def more_manifests(bench: Bench, folder: Path, amount: int, _: ExitStack) -> Commands:
    model = sources.write_referring_model(folder, NAME, 2)
    manifests = sources.write_manifests(folder / "manifests.yaml", amount)
    bench.run(Command([bench.program, "relationship", "infer", model, "--write"]))
    return {
        "evaluate": Command([bench.program, "evaluate", manifests, "--with", model]),
        "relationship infer --examples": Command(
            [bench.program, "relationship", "infer", model, "--examples", manifests]
        ),
    }


def larger_source(
    write: Callable[[Path, int], Path], bench: Bench, folder: Path, amount: int, _: ExitStack
) -> Commands:
    source, out = write(folder / "source", amount), folder / "out"
    return {"generate": Command([bench.program, "generate", NAME, "--from", source, "--path", out], writes=out)}


def more_rows(bench: Bench, folder: Path, amount: int, _: ExitStack) -> Commands:
    sheets, out = sources.write_sheets(folder / "sheets", amount, kinds=5), folder / "out"
    return {"registry generate": Command([bench.program, "registry", "generate", "-d", sheets, "-o", out], writes=out)}


def repair_command(bench: Bench, archives: Path, folder: Path) -> Command:
    """The database has had each archive uploaded twice."""
    damaged, copy = folder / "damaged.db", folder / "copy"
    with bench.registry([bench.program, "serve", "--db", damaged]) as url:
        for archive in sorted(archives.iterdir()) * 2:
            importing.send(url, importing.REGISTER_ROUTE, importing.upload_body(archive))

    def prepare() -> None:
        copy.mkdir()
        shutil.copy(damaged, copy)

    return Command([bench.program, "repair", "--db", copy / damaged.name], writes=copy, prepare=prepare)


def more_models(bench: Bench, folder: Path, amount: int, servers: ExitStack) -> Commands:
    catalog, archives, out = folder / "models", folder / "archives", folder / "out"
    for number in range(amount):
        models.generate(catalog, f"{NAME}-{number}", models.Shape(components=3, relationships=1, size=3000))
    bench.run(Command([bench.program, "build", catalog, "--all", "--output", archives]))
    server = ["--server", servers.enter_context(bench.registry())]
    bench.run(Command([bench.program, "sync", catalog, *server]))
    return {
        "validate --summary": Command([bench.program, "validate", catalog, "--summary"]),
        "build --all": Command([bench.program, "build", catalog, "--all", "--output", out], writes=out),
        "diff": Command([bench.program, "diff", catalog, archives]),
        "sync": Command([bench.program, "sync", catalog, *server]),
        "export --all": Command([bench.program, "export", "--all", "--output-location", out, *server], writes=out),
        "repair": repair_command(bench, archives, folder),
    }


# What grows, its largest real amount, and the commands that it bears on.
DIMENSIONS: list[tuple[str, int, Callable[[Bench, Path, int, ExitStack], Commands]]] = [
    ("bytes", models.LARGEST["kubedb-crds"].size, more_bytes),
    ("files", models.LARGEST["k8s-config-connector"].components, more_files),
    ("relationships", models.LARGEST["kubernetes"].relationships, more_relationships),
    ("design components", LARGEST_DESIGN, more_design),
    ("selector sets", LARGE_RELATIONSHIP, partial(larger_relationship, "sets")),
    ("items in a set", LARGE_RELATIONSHIP, partial(larger_relationship, "items")),
    ("paths in an item", LARGE_RELATIONSHIP, partial(larger_relationship, "paths")),
    ("kinds with references", models.LARGEST["k8s-config-connector"].components, more_references),
    ("manifests", LARGEST_DESIGN, more_manifests),
    ("CRDs in a chart", LARGEST_CHART, partial(larger_source, sources.write_chart)),
    ("kinds in OpenAPI", LARGEST_API_GROUP, partial(larger_source, sources.write_openapi)),
    ("models in sheets", catalogs.MODELS, more_rows),
    ("models", catalogs.MODELS, more_models),
]


def row(label: str, command: str, small: Figures, large: Figures) -> list[str]:
    time, memory = large.seconds / small.seconds, large.memory / small.memory
    output = (len(large.stdout) + large.written) / max(1, len(small.stdout) + small.written)
    limit = max(MOST_GROWTH, output)
    cells = [milliseconds(small), milliseconds(large), f"{time:.1f}", megabytes(large.memory), f"{memory:.1f}"]
    return [label, f"`{command}`", *cells, verdict(f"≤ {limit:.0f}", max(time, memory) <= limit)]


def measure(bench: Bench) -> str:
    rows = []
    for what, largest_real, make_commands in DIMENSIONS:
        amount = bench.scaled(largest_real, least=2)
        label = f"{amount:,} → {amount * FACTOR:,} {what}"
        with ExitStack() as servers:
            small, large = (
                make_commands(bench, bench.folder / f"{what} {size}", size, servers)
                for size in (amount, amount * FACTOR)
            )
            for name in small:
                rows.append(row(label, name, *bench.compare([small[name], large[name]], ROUNDS)))
                label = ""
    headings = ["Input", "Command", "ms at 1×", "ms at 10×", "Growth", "MB at 10×", "Growth", "Target"]
    return table("Ten times the largest real input (generated models)", headings, rows, text_columns=2)
