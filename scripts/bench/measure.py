"""Running and timing programs, and laying out the figures."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Words = Sequence[str | Path]


class Failed(Exception):
    """A program did not do its job, so its time means nothing."""


@dataclass
class Command:
    words: Words
    cwd: Path | None = None
    writes: Path | None = None  # removed before each run
    prepare: Callable[[], object] | None = None  # called before each run, untimed
    statuses: Sequence[int] = (0,)


@dataclass
class Figures:
    seconds: float
    memory: int
    stdout: bytes
    written: int


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


@dataclass
class Bench:
    """One part's folder, and the settings of the run."""

    program: str
    folder: Path
    real_data: Path | None
    scale: float
    quick: bool

    def scaled(self, amount: float, least: int = 1) -> int:
        return max(least, round(amount * self.scale))

    def environment(self) -> dict[str, str]:
        return {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LC_ALL": "C"}

    def run(self, command: Command, launcher: Words = ()) -> float:
        """Gives the seconds that it took. Its output is left in the files `stdout` and `stderr`."""
        if command.writes and command.writes.is_dir():
            shutil.rmtree(command.writes)
        elif command.writes:
            command.writes.unlink(missing_ok=True)
        if command.prepare:
            command.prepare()
        words, cwd, env = [*launcher, *command.words], command.cwd or self.folder, self.environment()
        with open(self.folder / "stdout", "wb") as stdout, open(self.folder / "stderr", "wb") as stderr:
            start = time.perf_counter()
            status = subprocess.call(words, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
            seconds = time.perf_counter() - start
        if status not in command.statuses:
            output = "".join((self.folder / name).read_text(errors="replace")[-2000:] for name in ("stdout", "stderr"))
            raise Failed(f"{' '.join(map(str, command.words))} exited {status}\n{output}")
        return seconds

    def weigh(self, command: Command) -> Figures:
        """One run under GNU time. Our own wait4() would count this interpreter's memory as the child's."""
        report = self.folder / "memory"
        seconds = self.run(command, ["/usr/bin/time", "--quiet", "--format=%M", f"--output={report}"])
        written = size_of(command.writes) if command.writes else 0
        return Figures(seconds, int(report.read_text()) * 1024, (self.folder / "stdout").read_bytes(), written)

    def compare(self, commands: Sequence[Command], rounds: int) -> list[Figures]:
        """Weighs each, which also warms the caches, then times them in turns so that noise falls on all alike."""
        figures = [self.weigh(command) for command in commands]
        if not self.quick:
            times = [[self.run(command) for command in commands] for _ in range(rounds)]
            for found, own_times in zip(figures, zip(*times)):
                found.seconds = statistics.median(own_times)
        return figures

    @contextmanager
    def registry(self, command: Words = ()) -> Iterator[str]:
        """The URL of a fresh registry: the embedded one, unless a command is given."""
        words = [*(command or [self.program, "serve"]), "--listen", "127.0.0.1:0"]
        with subprocess.Popen(
            words, env=self.environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                url = server.stdout.readline().strip() if server.stdout else ""
                if not url:
                    raise Failed(f"{words[0]} did not start")
                yield url
            finally:
                server.terminate()


def milliseconds(figures: Figures) -> str:
    return f"{figures.seconds * 1000:,.1f}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f}"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """The first columns and the last are text; those between are figures."""
    alignments = ["---"] * text_columns + ["--:"] * (len(headings) - text_columns - 1) + ["---"]
    lines = [f"| {' | '.join(row)} |" for row in [headings, *rows]]
    return "\n".join([f"### {title}", "", lines[0], f"|{'|'.join(alignments)}|", *lines[1:]])
