"""The commands and links of every Markdown page. docs/testing.md describes the blocks."""

import re
import shlex
import shutil
import socket

import pytest
from support.cli import BINARY, ROOT, TESTDATA
from support.installed import command_names, flags_of, run_script

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")])
NOT_RUN = re.compile(r"(make|sudo|git clone)\b")
EXPECTED_FAILURE = re.compile(r"\s+# exits (\d+)\b.*$")


def lines_of(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return "".join(blocks).splitlines()


def as_script(lines):
    checked = r' && status=0 || status=$?; test "$status" = \1'
    return "\n".join(EXPECTED_FAILURE.sub(checked, line) for line in lines if not NOT_RUN.match(line))


def page_id(page):
    return str(page.relative_to(ROOT))


def pages_with(*languages):
    pages = [page for page in PAGES if any(lines_of(page, language) for language in languages)]
    return pytest.mark.parametrize("page", pages, ids=page_id)


def run_lines(meshpack, lines, status=0):
    """A page that names a remote host fails on a proxy that refuses, and so reaches nobody."""
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        env = {"all_proxy": f"http://127.0.0.1:{refusing.getsockname()[1]}", "no_proxy": "127.0.0.1"}
        return run_script(meshpack, ["bash", "-ex", "-o", "pipefail", "-c", as_script(lines)], status, env)


def invocations(line):
    """The words after each `meshpack` that a command line runs."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    found, at_start, own = [], True, False
    for word in lexer:
        if word == "--" or set(word) <= set("();<>|&"):
            at_start, own = word not in (">", ">>", "<"), False
        elif at_start and not re.match(r"\w+=", word):
            at_start, own = False, word.split("/")[-1] == "meshpack"
            found += [[]] * own
        elif own:
            found[-1] = [*found[-1], word]
    return found


def unknown_words(meshpack, names, words):
    words = words[1:] if words[:1] == ["model"] else words
    command = next((name for name in (" ".join(words[:2]), " ".join(words[:1])) if name in names), None)
    if not command:
        return [word for word in words[:1] if word not in ("--help", "--version")]
    flags = {word.split("=")[0] for word in words if re.match(r"--?[a-z]", word)}
    return sorted(flags - flags_of(meshpack, command))


@pages_with("sh")
def test_the_commands_of_a_page_run(meshpack, work, start_embedded, page):
    start_embedded()
    for folder in (ROOT / "examples", TESTDATA):
        if folder.is_dir():
            shutil.copytree(folder, work / folder.name, symlinks=True)
    (work / "build").mkdir()
    (work / "build" / "meshpack").symlink_to(BINARY)
    run_lines(meshpack, lines_of(page, "sh"))


@pages_with("console")
def test_commands_that_cannot_run_here_use_real_names_and_flags(meshpack, page):
    names = command_names(meshpack)
    for line in "\n".join(lines_of(page, "console")).replace("\\\n", " ").splitlines():
        for words in invocations(line[2:]) if line.startswith("$ ") else []:
            assert unknown_words(meshpack, names, words) == [], line


def test_the_examples_of_help_use_real_names_and_flags(meshpack):
    names = command_names(meshpack)
    for name in names:
        examples = re.findall(r"^  (meshpack .*?)(?:  .*)?$", meshpack(*name.split(), "--help").stdout, re.MULTILINE)
        assert examples, f"{name} has no example"
        for words in (words for example in examples for words in invocations(example)):
            assert unknown_words(meshpack, names, words) == [], words


def test_every_make_target_that_a_page_names_exists():
    targets = re.search(r"^\.PHONY:((?:.*\\\n)*.*)", (ROOT / "Makefile").read_text(), re.MULTILINE).group(1).split()
    for page in PAGES:
        named = re.findall(r"(?:`|\$ |sudo )make ([a-z-]+)(?![a-z-]|` in Meshery's tree)", page.read_text())
        named += re.findall(r"^make ([a-z-]+)", "\n".join(lines_of(page, "sh")), re.MULTILINE)
        assert set(named) <= set(targets), page


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_every_link_between_files_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    links = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    "line, status",
    [
        ("meshpack validate absent", 2),
        ("meshpack validate absent | cat", 2),
        ("meshpack validate absent  # exits 2", 0),
        ("meshpack validate absent  # exits 1", 1),
        ("meshpack version  # exits 1", 1),
    ],
)
def test_a_page_fails_when_a_command_ends_otherwise_than_it_says(meshpack, line, status):
    run_lines(meshpack, [line, "true"], status)


def test_a_wrong_name_or_flag_is_noticed(meshpack):
    line = "A=1 meshpack serve --bogus -- build/meshpack model build x --strict -z | meshpack relationship absent"
    names = command_names(meshpack)
    found = [unknown_words(meshpack, names, words) for words in invocations(line)]
    assert found == [["--bogus"], ["-z"], ["relationship"]]
