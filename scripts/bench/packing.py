"""`build`, which validates, beside four packers that do not."""

import os
import shutil
import statistics
from pathlib import Path

from . import catalogs, models
from .measure import Bench, Command, Failed, megabytes, milliseconds, size_of, table, verdict

ROUNDS = 9
LEAST_SPEED = 4.0  # times the fastest peer
MOST_SIZE = 1.45  # times tar's
MOST_BEST_SIZE = 1.02
MOST_MEMORY = 40_000_000
CATALOG_ROUNDS = 5
OURS, BEST, TAR = "`meshpack build`", "`meshpack build --compression best`", "`tar czf`"


def as_chart(model: Path, charts: Path) -> Path:
    chart = charts / model.name
    shutil.copytree(model, chart, copy_function=os.link)
    (chart / "Chart.yaml").write_text(f"apiVersion: v2\nname: {model.name}\nversion: 1.0.0\n")
    return chart


def commands(bench: Bench, model: Path) -> dict[str, Command]:
    out = bench.folder / "out"
    build: list[str | Path] = [bench.program, "build", model, "--output", out]
    chart = as_chart(model, bench.folder / "charts")
    return {
        OURS: Command(build, writes=out),
        BEST: Command([*build, "--compression", "best"], writes=out),
        "mesheryctl's packing code": Command(["meshery-pack", model, out, model.name], writes=out),
        "`helm package`": Command(["helm", "package", chart, "--destination", out], writes=out),
        "`oras push --oci-layout`": Command(
            ["oras", "push", "--oci-layout", f"{out}:v1", model.name], model.parent, out
        ),
        TAR: Command(["tar", "czf", out, model.name], model.parent, out),
    }


def speed_verdict(speed: float) -> str:
    return verdict(f"speed ≥ {LEAST_SPEED:g}", speed >= LEAST_SPEED)


def rows_for(bench: Bench, model: Path) -> list[list[str]]:
    packers = commands(bench, model)
    figures = dict(zip(packers, bench.compare(list(packers.values()), ROUNDS)))
    if not bench.quick:  # with threads, the peak differs from run to run
        figures[OURS].memory = statistics.median_low(bench.weigh(packers[OURS]).memory for _ in range(ROUNDS))
    fastest_peer = min(found.seconds for name, found in figures.items() if name not in (OURS, BEST))
    rows = []
    for name, found in figures.items():
        speed, size = fastest_peer / found.seconds, found.written / figures[TAR].written
        target = {
            OURS: f"{speed_verdict(speed)}; {verdict(f'size ≤ {MOST_SIZE}', size <= MOST_SIZE)}; "
            + verdict(f"memory ≤ {MOST_MEMORY / 1e6:g} MB", found.memory <= MOST_MEMORY),
            BEST: verdict(f"size ≤ {MOST_BEST_SIZE}", size <= MOST_BEST_SIZE),
        }.get(name, "")
        label = f"{model.name}, {megabytes(size_of(model))} MB" if name == OURS else ""
        cells = [milliseconds(found), f"{speed:.2f}", f"{found.written:,}", f"{size:.2f}", megabytes(found.memory)]
        rows.append([label, name, *cells, target])
    return rows


def measure(bench: Bench) -> str:
    rows = [row for model in models.largest(bench, bench.folder / "models") for row in rows_for(bench, model)]
    headings = ["Model", "Packer", "ms", "Speed ÷ fastest peer's", "Bytes", "Size ÷ tar's", "MB of memory", "Target"]
    return table("Packing a model", headings, rows, text_columns=2)


def measure_all(bench: Bench) -> str:
    catalog, out, names = bench.folder / "models", bench.folder / "out", bench.folder / "names"
    folders = catalogs.make(bench, catalog)
    names.write_text("".join(f"{folder.name}\n" for folder in folders))
    cores = len(os.sched_getaffinity(0))
    build = Command([bench.program, "build", catalog, "--all", "--output", out], writes=out)
    xargs: list[str | Path] = ["xargs", "--arg-file", names, f"--max-procs={cores}", "-I{}"]
    each_tar = Command([*xargs, "tar", "czf", out / "{}.tar.gz", "{}"], catalog, out, prepare=out.mkdir)
    tar, ours = bench.compare([each_tar, build], CATALOG_ROUNDS)
    built = len(list(out.iterdir()))
    if built != len(folders):
        raise Failed(f"build --all wrote {built} of {len(folders)} archives")

    rows = []
    for name, found in (("`meshpack build --all`", ours), (f"One {TAR} a model, {cores} at once", tar)):
        speed, size = tar.seconds / found.seconds, found.written / tar.written
        cells = [milliseconds(found), f"{speed:.2f}", f"{found.written:,}", f"{size:.2f}", megabytes(found.memory)]
        rows.append([name, *cells, speed_verdict(speed) if found is ours else ""])
    return table(
        f"Packing a catalog: {len(folders)} models, {megabytes(size_of(catalog))} MB",
        ["Packer", "ms", "Speed ÷ tar's", "Bytes", "Size ÷ tar's", "MB of memory", "Target"],
        rows,
    )
