"""Prints one Markdown table for each part. Progress goes to stderr."""

import argparse
import os
import platform
import re
import sys
import tempfile
from pathlib import Path

from . import changes, importing, packing, scaling, validating, verifying
from .measure import Bench, Failed

ROOT = Path(__file__).resolve().parents[2]
PARTS = {
    "build": packing.measure,
    "build-all": packing.measure_all,
    "catalog": validating.measure_catalog,
    "changed": changes.measure,
    "startup": validating.measure_startup,
    "import": importing.measure,
    "verify": verifying.measure,
    "scaling": scaling.measure,
}
QUICK_SCALE = 0.02


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description="Measure meshpack beside its peers.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "meshpack")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="real models, if there")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the sizes of the inputs that are made")
    parser.add_argument("--quick", action="store_true", help="one run on tiny inputs: shows only that it all works")
    arguments = parser.parse_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {part}")
    return arguments


def describe_machine() -> str:
    found = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = found.group(1) if found else platform.machine()
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {processor}, {memory:.0f} GiB, {system}; load {os.getloadavg()[0]:.1f} at the start"


def main() -> int:
    arguments = parse_arguments()
    real = arguments.data.resolve() if arguments.data.is_dir() and not arguments.quick else None
    scale = QUICK_SCALE if arguments.quick else arguments.scale
    print(f"{describe_machine()}. {'Real' if real else 'Generated'} models, scale {scale:g}.")
    print("Times are medians of whole processes, run in turns on cached files. Memory is the peak resident size.")
    for part in arguments.parts or PARTS:
        print(f"Measuring {part}", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="meshpack-bench-") as folder:
            bench = Bench(str(arguments.program.resolve()), Path(folder), real, scale, arguments.quick)
            try:
                print(f"\n{PARTS[part](bench)}", flush=True)
            except Failed as failure:
                print(f"error: {failure}", file=sys.stderr)
                return 1
    return 0


sys.exit(main())
