"""A whole catalog and Meshery's library: the first import against raw uploads, and checks against one listing."""

import base64
import http.client
import json
import os
import shutil
import statistics
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from . import catalogs
from .measure import Bench, Command, Failed, megabytes, size_of, table, verdict

ROUNDS = 3
MOST_FOR_IMPORT = 1.05  # times the raw uploads
MOST_FOR_CHECK = 1.2  # times the listing
MODELS_ROUTE = "/api/meshmodels/models"
REGISTER_ROUTE = "/api/meshmodels/register"
EVERYTHING = f"{MODELS_ROUTE}?components=true&relationships=true&pagesize=all"


def send(url: str, path: str, body: bytes | None = None) -> bytes:
    with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("POST" if body else "GET", path, body, {"Cookie": "token=; meshery-provider=None"})
        reply = connection.getresponse()
        if reply.status != 200:
            raise Failed(f"{path} answered {reply.status}")
        return reply.read()


def time_requests(url: str, path: str, bodies: list[bytes | None]) -> float:
    start = time.perf_counter()
    for body in bodies:
        send(url, path, body)
    return time.perf_counter() - start


def upload_body(archive: Path) -> bytes:
    upload = {"file_name": archive.name, "model_file": base64.b64encode(archive.read_bytes()).decode()}
    return json.dumps({"uploadType": "file", "register": True, "importBody": upload}).encode()


@contextmanager
def library(bench: Bench, models: int) -> Iterator[str]:
    """The URL of an empty registry, which must hold that many models in the end."""
    program, folder = shutil.which("meshery-registry"), bench.folder / "library"
    if not program:
        raise Failed("meshery-registry is not on the PATH; `make bench` builds it")
    folder.mkdir()
    os.sync()  # so that no run pays for the writes of the one before
    with bench.registry([program, "--db", folder / "registry.db"]) as url:
        yield url
        if json.loads(send(url, f"{MODELS_ROUTE}?pagesize=1"))["total_count"] != models:
            raise Failed(f"the registry does not hold {models} models")
    shutil.rmtree(folder)


def one_round(bench: Bench, catalog: Path, bodies: list[bytes | None]) -> dict[str, float]:
    seconds = {}
    with library(bench, len(bodies)) as url:
        seconds["uploads"] = time_requests(url, REGISTER_ROUTE, bodies)
    with library(bench, len(bodies)) as url:
        seconds["first"] = bench.run(Command([bench.program, "import", catalog, "--server", url]))
        seconds["listing"] = time_requests(url, EVERYTHING, [None])
        seconds["verify"] = bench.run(Command([bench.program, "verify", catalog, "--server", url]))
        seconds["again"] = bench.run(Command([bench.program, "import", catalog, "--server", url]))
    return seconds


def measure(bench: Bench) -> str:
    catalog, archives = bench.folder / "models", bench.folder / "archives"
    count = len(catalogs.make(bench, catalog))
    bench.run(Command([bench.program, "build", catalog, "--all", "--output", archives]))
    bodies: list[bytes | None] = [upload_body(archive) for archive in sorted(archives.iterdir())]
    rounds = [one_round(bench, catalog, bodies) for _ in range(1 if bench.quick else ROUNDS)]
    seconds = {work: statistics.median(each[work] for each in rounds) for work in rounds[0]}

    def row(label: str, work: str, baseline: str, most: float = 0) -> list[str]:
        ratio = seconds[work] / seconds[baseline]
        return [label, f"{seconds[work]:,.2f}", f"{ratio:.2f}", verdict(f"≤ {most}", ratio <= most) if most else ""]

    return table(
        f"A catalog of {count} models, {megabytes(size_of(catalog))} MB, and Meshery's library",
        ["Work", "Seconds", "Time ÷ the raw requests'", "Target"],
        [
            row("Raw uploads of archives that are already packed", "uploads", "uploads"),
            row("First `meshpack import`", "first", "uploads", MOST_FOR_IMPORT),
            row("One request that lists everything", "listing", "listing"),
            row("`meshpack verify`", "verify", "listing", MOST_FOR_CHECK),
            row("`meshpack import` again, which also compares icons", "again", "listing", MOST_FOR_CHECK),
        ],
    )
