"""Completion, by pressing Tab in the real shells; and the man pages, through groff."""

import os
import pty
import re
import select
import subprocess

import pytest
from support.cli import BINARY
from support.installed import command_names, flags_of, run_script

# In each shell, Ctrl-T prints the line being edited.
SHELLS = {
    "bash": (
        ["bash", "--norc", "--noprofile", "-i"],
        """source <(meshpack completion bash); bind -x '"\\C-t": printf "<%s>%s\\n" "$READLINE_LINE" END'""",
    ),
    "zsh": (
        ["zsh", "-f", "-i"],
        "autoload -U compinit; compinit -u -D; source <(meshpack completion zsh); bindkey -e; "
        """show() { printf '<%s>%s\\n' "$BUFFER" END }; zle -N show; bindkey '^T' show""",
    ),
}
LINES = {
    "meshpack vali": "meshpack validate",
    "meshpack model bui": "meshpack model build",
    "meshpack help vali": "meshpack help validate",
    "meshpack relationship sea": "meshpack relationship search",
    "meshpack validate demo --stri": "meshpack validate demo --strict",
    "meshpack validate --format sar": "meshpack validate --format sarif",
    "meshpack validate --format=sar": "meshpack validate --format=sarif",
    "meshpack validate --disable singular-s": "meshpack validate --disable singular-selector",
    "meshpack init demo -o ya": "meshpack init demo -o yaml",
    "meshpack completion fi": "meshpack completion fish",
    "meshpack validate some-f": "meshpack validate some-file.tar",
    "meshpack validate --baseline=some-f": "meshpack validate --baseline=some-file.tar",
    "meshpack diff demo some-f": "meshpack diff demo some-file.tar",
    "meshpack init some-f": "meshpack init some-f",
    "meshpack manp": "meshpack manp",
}


def read_until(terminal, pattern):
    seen = ""
    while not (found := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 120)[0], f"the shell fell silent after {seen!r}"
        seen += os.read(terminal, 4096).decode(errors="replace")
    return found


def offered(meshpack, *words):
    kind, *lines = meshpack("complete", "--", *words).stdout.splitlines()
    assert kind == "words"
    return [line.split("\t")[0] for line in lines]


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_finishes_the_word(meshpack, work, shell):
    (work / "some-file.tar").touch()
    command, set_up = SHELLS[shell]
    env = {**meshpack.env, "PATH": f"{BINARY.parent}:{meshpack.env['PATH']}", "TERM": "xterm"}
    terminal, far_end = pty.openpty()
    streams = {"stdin": far_end, "stdout": far_end, "stderr": far_end}
    with subprocess.Popen(["setsid", "--ctty", *command], cwd=work, env=env, **streams) as process:
        try:
            os.write(terminal, f"{set_up}; PS1=READY$((1+1))\n".encode())
            read_until(terminal, "READY2")
            finished = {}
            for line in LINES:
                os.write(terminal, f"\x15{line}\t\x14".encode())
                finished[line] = read_until(terminal, r"<(meshpack[^<>]*)>END").group(1).strip()
        finally:
            process.kill()
            os.close(terminal)
            os.close(far_end)
    assert finished == LINES


def test_fish_finishes_the_word(meshpack, work):
    (work / "some-file.tar").touch()
    script = "meshpack completion fish | source; for line in $argv; echo (complete -C $line | cut -f 1); end"
    answers = run_script(meshpack, ["fish", "--no-config", "-c", script, *LINES]).stdout.splitlines()
    assert answers == ["" if line == finished else finished.split()[-1] for line, finished in LINES.items()]


def test_every_command_and_flag_of_help_is_offered_once(meshpack):
    names = command_names(meshpack)
    assert sorted(offered(meshpack, "")) == sorted({name.split()[0] for name in names})
    for name in set(names) - {"help"}:
        assert name.split()[-1] in offered(meshpack, *name.split()[:-1], "")
        long_flags = [flag for flag in flags_of(meshpack, name) if flag.startswith("--")]
        assert sorted(offered(meshpack, *name.split(), "--")) == sorted(long_flags)


def test_a_flag_for_a_folder_asks_the_shell_for_folders(meshpack):
    assert meshpack("complete", "--", "init", "demo", "--path", "").stdout == "folders\n"


def test_an_unknown_shell_is_refused_with_the_known_ones(meshpack):
    assert "bash, zsh or fish" in meshpack("completion", "csh", status=2).stderr


def test_every_command_has_a_clean_man_page_with_all_its_flags(meshpack, work):
    meshpack("manpages", "man1")
    pages = {f"meshpack-{name.replace(' ', '-')}": name for name in command_names(meshpack)}
    assert {path.stem for path in (work / "man1").iterdir()} == {"meshpack", *pages}

    def render(page):
        done = run_script(meshpack, ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=200n", f"man1/{page}.1"])
        assert done.stderr == ""
        return done.stdout

    overview = render("meshpack")
    for page, name in pages.items():
        text = render(page)
        assert f"{page}(1)" in overview
        assert f"meshpack {name} [options]" in text
        assert flags_of(meshpack, name) <= set(re.findall(r"--?[a-zA-Z][a-z0-9-]*", text))


def test_shapes_and_the_kinds_of_schema_are_offered(meshpack):
    assert offered(meshpack, "style", "demo", "--shape", "round-t") == ["round-triangle", "round-tag"]
    assert offered(meshpack, "schema", "") == ["model", "component", "relationship"]
    assert offered(meshpack, "pull", "") == offered(meshpack, "view", "") == []
