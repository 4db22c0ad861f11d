"""An installed meshpack does the main job on its own: no build tree, another folder, a user who is not root."""

import os
import pwd
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.cli import BINARY, ROOT
from support.installed import INSTRUMENTED, run_script

pytestmark = pytest.mark.skipif(INSTRUMENTED, reason="an instrumented build is not installed")

MAIN_JOB = """
meshpack init demo
meshpack build demo/v0.1.0
meshpack serve -- sh -ec 'meshpack import demo-v0-1-0.tar; meshpack verify demo-v0-1-0.tar'
"""
COMPANIONS = [
    "share/man/man1/meshpack.1",
    "share/man/man1/meshpack-import.1",
    "share/bash-completion/completions/meshpack",
    "share/fish/vendor_completions.d/meshpack.fish",
    "share/zsh/*/_meshpack",
    *(f"share/meshpack/schemas/{kind}.schema.json" for kind in ("model", "component", "relationship")),
    "share/doc/meshpack/examples/release.sh",
    "share/doc/meshpack/docs/concepts.md",
    "share/doc/meshpack/docs/reference/rules.md",
]


@pytest.fixture
def root():
    """A folder that, unlike pytest's, another user can enter."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def assert_works(root, prefix):
    assert [pattern for pattern in COMPANIONS if not any(prefix.glob(pattern))] == []
    assert [*prefix.rglob("evidence.md"), *prefix.rglob("CONTRIBUTING.md")] == []
    home = root / "home"
    home.mkdir()
    user = {}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(home, nobody.pw_uid, nobody.pw_gid)
        user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    env = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": str(home)}
    done = subprocess.run(["sh", "-ec", MAIN_JOB], cwd=home, env=env, capture_output=True, text=True, **user)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (home / "demo-v0-1-0.tar").stat().st_uid != 0


def package(meshpack, generator, pattern):
    cpack = ["cpack", "--config", BINARY.parent / "CPackConfig.cmake", "-G", generator, "-B", meshpack.cwd]
    run_script(meshpack, ["sh", "-c", 'umask 022 && exec "$@"', "sh", *cpack])
    [file] = meshpack.cwd.glob(pattern)
    return file


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's packaging tools")
def test_the_deb_names_its_libraries_and_runs_the_main_job(meshpack, root):
    deb = package(meshpack, "DEB", "meshpack_*.deb")
    depends = run_script(meshpack, ["dpkg-deb", "--field", deb, "Depends"]).stdout
    libraries = "archive cjson curl deflate isal microhttpd pcre2 sqlite3 ssl yaml".split()
    assert [library for library in libraries if f"lib{library}" not in depends] == []
    assert "-dev" not in depends
    run_script(meshpack, ["dpkg-deb", "--extract", deb, root])
    assert (root / "usr/share/zsh/vendor-completions/_meshpack").is_file()
    assert_works(root, root / "usr")


def test_the_tarball_runs_the_main_job_wherever_it_is_unpacked(meshpack, root):
    run_script(meshpack, ["tar", "xzf", package(meshpack, "TGZ", "meshpack-*.tar.gz"), "-C", root])
    [prefix] = root.iterdir()
    assert_works(root, prefix)


@pytest.mark.skipif(not shutil.which("dpkg"), reason="the licences come from dpkg")
def test_the_self_contained_archive_loads_only_the_c_library_from_the_host(meshpack, work, root):
    run_script(meshpack, [ROOT / "scripts" / "bundle.sh", BINARY.parent, "out"])
    [archive] = (work / "out").iterdir()
    prefix = root / "any where"
    prefix.mkdir()
    run_script(meshpack, ["tar", "xzf", archive, "-C", prefix, "--strip-components=1"])
    assert_works(root, prefix)

    (work / "linked").symlink_to(prefix / "bin" / "meshpack")
    meshpack("init", "traced")
    words = ["./linked", "serve", "--", "./linked", "import", "traced"]
    trace = run_script(meshpack, words, env={"LD_DEBUG": "libs"}).stderr
    loaded = {Path(path).resolve() for path in re.findall(r"calling init: (.*)", trace)}
    bundled = set((prefix / "lib" / "meshpack").resolve().iterdir())
    on_first_use = {"libarchive.so.13", "libcurl.so.4", "libmicrohttpd.so.12"}
    assert bundled <= loaded and {path.name for path in bundled} >= on_first_use
    assert [path for path in loaded - bundled if not re.match(r"ld-|lib(c|m|resolv)\.so", path.name)] == []

    licences = prefix / "share/doc/meshpack/licences"
    rows = [line.split() for line in (licences / "README").read_text().partition("\nFILE")[2].splitlines()[1:]]
    assert {file for file, _, _ in rows} == {path.name for path in bundled}
    assert all((licences / f"{package}.txt").stat().st_size for _, package, _ in rows)
    assert (licences / "common" / "LGPL-2.1").is_file()


@pytest.mark.interop  # it builds the whole program again
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git clone")
def test_a_clone_runs_the_demo_and_its_install_outlives_it_until_uninstall(meshpack, work, root):
    place = [f"DESTDIR={root}/stage dir", "PREFIX=/opt/mesh pack", "AUTO_INSTALL=no"]
    run_script(meshpack, ["git", "clone", "--quiet", ROOT.as_uri(), "clone"])
    assert "the orphan was caught" in run_script(meshpack, ["make", "-C", "clone", "demo", "AUTO_INSTALL=no"]).stdout
    run_script(meshpack, ["sh", "-c", 'umask 077 && make -C clone install "$@"', "sh", *place])
    shutil.rmtree(work / "clone")
    assert_works(root, root / "stage dir/opt/mesh pack")

    run_script(meshpack, ["make", "-C", ROOT, "uninstall", *place])
    assert [path for path in (root / "stage dir").rglob("*") if not path.is_dir()] == []
