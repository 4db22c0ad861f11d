"""The binary under its own name, for scripts and shells; and what its help says."""

import re
import subprocess

from .cli import BINARY, SANITIZED

INSTRUMENTED = SANITIZED or b".gcda" in BINARY.read_bytes()


def run_script(meshpack, words, status=0, env=None, cwd=None):
    """Runs another program in the binary's folder and environment, with `meshpack` on its PATH."""
    env = {**meshpack.env, "PATH": f"{BINARY.parent}:{meshpack.env['PATH']}", **(env or {})}
    done = subprocess.run(
        [str(word) for word in words],
        cwd=cwd or meshpack.cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=1200,
    )
    assert done.returncode == status, f"{words[0]} gave {done.returncode}\n{done.stdout[-4000:]}{done.stderr[-4000:]}"
    return done


def command_names(meshpack):
    """Such as "build" and "relationship new", from the overview of `help`."""
    names = re.findall(r"^  ([a-z]+(?: [a-z]+)?)  +[A-Z]", meshpack("help").stdout, re.MULTILINE)
    names = [name for name in names if not name.startswith("meshpack")]
    assert "build" in names
    return names


def flags_of(meshpack, command):
    """Long and short, from the command's help."""
    rows = re.findall(r"^ +(?:(-\w), )?(--[a-z][a-z0-9-]*)", meshpack(*command.split(), "--help").stdout, re.MULTILINE)
    return {flag for row in rows for flag in row if flag}
