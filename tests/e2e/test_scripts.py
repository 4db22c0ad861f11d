"""The project's own scripts: the demo, the set-up, the layering check and the benchmark."""

import os
import shutil
import sys

import pytest
from support.cli import BINARY, ROOT
from support.installed import run_script
from support.models import write_files

SCRIPTS = ROOT / "scripts"


def machine_with(folder, *programs, **stand_ins):
    """A PATH that holds only the shell's basics, these programs, and scripts that stand in for others."""
    folder.mkdir()
    for program in ("bash", "env", "sort", "xargs", "echo", *programs):
        (folder / program).symlink_to(shutil.which(program))
    for name, script in stand_ins.items():
        path = folder / name.replace("_", "-")
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
    return {"PATH": str(folder)}


def test_the_demo_catches_the_orphan_and_leaves_nothing_behind(meshpack, work):
    done = run_script(meshpack, [SCRIPTS / "demo.sh", BINARY], env={"TMPDIR": str(work)})
    assert "error[orphaned]" in done.stdout + done.stderr
    assert list(work.iterdir()) == []


def test_setup_names_only_the_missing_packages_where_there_is_no_apt(meshpack, work):
    env = machine_with(work / "bin", "jq", "curl")
    done = run_script(meshpack, [SCRIPTS / "setup.sh", "demo", "package"], status=1, env=env)
    assert "on Debian they are: dpkg-dev file patchelf\n" in done.stderr


def test_setup_installs_what_is_missing_once(meshpack, work):
    apt_get = f'echo "$*" >>apt.log; case "$*" in *install*) ln -s {shutil.which("curl")} bin/curl ;; esac'
    env = machine_with(work / "bin", "ln", apt_get=apt_get, sudo='echo sudo >>sudo.log; exec "$@"')
    run_script(meshpack, [SCRIPTS / "setup.sh", "demo"], status=1, env={**env, "AUTO_INSTALL": "no"})
    assert not (work / "apt.log").exists()

    for _ in range(2):
        run_script(meshpack, [SCRIPTS / "setup.sh", "demo"], env=env)
    update, install = (work / "apt.log").read_text().splitlines()
    assert update.endswith(" update") and install.endswith(" curl")
    assert (work / "sudo.log").exists() == (os.geteuid() != 0)


@pytest.mark.parametrize(
    "manager, names, left",
    [
        ("apk", {"add", "musl-dev", "samurai", "curl-dev", "isa-l-dev"}, "libcsv-dev"),
        ("brew", {"install", "ninja", "openssl@3", "isa-l", "libcsv"}, "gcc libc6-dev make"),
    ],
)
def test_setup_knows_the_names_of_alpine_and_homebrew(meshpack, work, manager, names, left):
    """Once the manager has run, the tools find whatever it was asked for."""
    log = 'case "$1" in --prefix) echo /brew ;; *) echo "$*" >>asked; cp tools/* bin ;; esac'
    env = machine_with(work / "bin", "cp", sudo='exec "$@"', **{manager: log})
    compiler = 'read -r line; case "$line" in *%s*) exit 1 ;; esac' % ("csv" if manager == "apk" else "stdio")
    tools = {"cc": compiler, "make": ""} if manager == "apk" else {"clang": compiler}
    machine_with(work / "tools", cmake="", ninja="", pkg_config="", **tools)
    for basic in (work / "tools").iterdir():
        if basic.is_symlink():
            basic.unlink()
    env["CC"] = next(iter(tools))
    setup = [SCRIPTS / "setup.sh", "build"]
    advice = run_script(meshpack, setup, status=1, env={**env, "AUTO_INSTALL": "no"}).stderr
    assert names <= set(advice.split()) and not (work / "asked").exists()
    said = run_script(meshpack, setup, status=1, env=env).stderr
    assert names <= set((work / "asked").read_text().split())
    assert f"on Debian they are: {left}\n" in said


@pytest.mark.parametrize(
    "file, include, complaint",
    [
        ("doc/a.c", '"model/package.h"', "pkg/doc/a.c:2: error: doc may not include model"),
        ("validate/warnings/a.h", "<oci/image.h>", "pkg/validate/warnings/a.h:2: error: validate may not include oci"),
        ("doc/a.c", '"../model/package.h"', "from the top of pkg"),
        ("model/a.c", '"cli.h"', "model may not include cli.h, which is in no package"),
        ("novel/a.c", '"base/text.h"', "novel has no place in the layers"),
    ],
)
def test_the_layering_check_refuses_an_include_from_above(meshpack, work, file, include, complaint):
    write_files(work / "pkg", {"model/fine.c": '#include "doc/node.h"\n#include "model/views.h"\n#include <stdio.h>\n'})
    run_script(meshpack, [SCRIPTS / "check-layers.sh", "pkg"])
    write_files(work / "pkg", {file: f"// A file\n#include {include}\n"})
    assert complaint in run_script(meshpack, [SCRIPTS / "check-layers.sh", "pkg"], status=1).stdout


@pytest.mark.interop
def test_every_part_of_the_benchmark_runs(meshpack):
    words = [sys.executable, "-m", "bench", "--quick", "--program", BINARY]
    tables = run_script(meshpack, words, env={"PYTHONPATH": str(SCRIPTS)}).stdout
    assert tables.count("\n### ") == 8
    assert "no more requests: met" in tables and "no more bytes, within 1%: met" in tables
