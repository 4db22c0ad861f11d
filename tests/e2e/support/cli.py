"""Running the binary."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
TESTDATA = ROOT / "testdata"
SHARED_DATA = ROOT.parent / "shared" / "data"
BINARY = Path(os.environ.get("MESHPACK_BIN", ROOT / "build" / "meshpack")).resolve()
SANITIZER_STATUS = 99
SANITIZED = any(mark in BINARY.read_bytes() for mark in (b"__asan_init", b"__tsan_init"))


class Meshpack:
    """Call it with a command line; it asserts the exit status (`status=None` takes any of the five documented)."""

    def __init__(self, folder, server):
        self.binary = str(BINARY)
        self.cwd = folder / "work"
        self.home = folder / "home"
        self.cwd.mkdir()
        self.home.mkdir()
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "MESHPACK_SERVER": server, "LC_ALL": "C.UTF-8"}
        for sanitizer in ("ASAN", "UBSAN", "TSAN"):
            self.env[f"{sanitizer}_OPTIONS"] = f"exitcode={SANITIZER_STATUS}"

    def __call__(self, *args, status=0, env=None, cwd=None, stdin="", **popen):
        """A value of None in `env` unsets that variable."""
        merged = {name: value for name, value in {**self.env, **(env or {})}.items() if value is not None}
        done = subprocess.run(
            [self.binary, *map(str, args)],
            cwd=cwd or self.cwd,
            env=merged,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **popen,
        )
        expected = range(5) if status is None else [status]
        assert done.returncode in expected, f"{args} gave {done.returncode}\n{done.stdout[-4000:]}{done.stderr[-4000:]}"
        return done

    def json(self, *args, **options):
        """The report of `--format json`."""
        done = self(*args, "--format", "json", **options)
        report = json.loads(done.stdout)
        assert report["ok"] == (done.returncode == 0)
        return report


def findings(report, rule=None, severity=None):
    return [f for f in report["findings"] if rule in (None, f["rule"]) and severity in (None, f["severity"])]


def rules(report, severity=None):
    """The distinct rule ids of a report, sorted."""
    return sorted({finding["rule"] for finding in findings(report, severity=severity)})
