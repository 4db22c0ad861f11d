"""The commands, output and links of every Markdown page. CONTRIBUTING.md describes the blocks."""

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
END_OF_BLOCK = "--- end of block ---"
SHOWN_SERVER = "http://localhost:9081"
GENERATED = ROOT / "docs/reference/rules.md"


def blocks_of(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def lines_of(page, language):
    return "".join(text for each, text in blocks_of(page) if each == language).splitlines()


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links_of(page):
    """The file and the anchor of each link that is not a URL."""
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    links = re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose)
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in links]


def anchors_of(page):
    """The anchors that GitHub makes of the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    return [
        (file.name, anchor)
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]


def as_script(lines):
    checked = r' && status=0 || status=$?; test "$status" = \1'
    return "\n".join(EXPECTED_FAILURE.sub(checked, line) for line in lines if not NOT_RUN.match(line))


def page_id(page):
    return str(page.relative_to(ROOT))


def pages_with(*languages):
    pages = [page for page in PAGES if page != GENERATED and any(lines_of(page, language) for language in languages)]
    return pytest.mark.parametrize("page", pages, ids=page_id)


def run_lines(meshpack, lines, status=0):
    """A page that names a remote host fails on a proxy that refuses, and so reaches nobody."""
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        env = {"all_proxy": f"http://127.0.0.1:{refusing.getsockname()[1]}", "no_proxy": "127.0.0.1"}
        script = "exec 2>&1; trap 'echo \"failed: $BASH_COMMAND\"' ERR\n" + as_script(lines)
        return run_script(meshpack, ["bash", "-e", "-o", "pipefail", "-c", script], status, env)


def shows(shown, output):
    """Whether the output is the one shown, in which a line of three dots stands for any lines."""
    parts = [r"(?:.*\n)*" if line == "..." else re.escape(line + "\n") for line in shown.splitlines()]
    return re.fullmatch("".join(parts), output) is not None


def run_page(meshpack, page):
    """Runs the `sh` blocks as one script, and compares each `text` block with the output of the one before it."""
    lines, shown = [], []
    for language, text in blocks_of(page):
        if language == "sh":
            lines += [*text.splitlines(), f"echo '{END_OF_BLOCK}'"]
            shown.append("...")
        elif language == "text":
            assert shown[-1:] == ["..."], f"no command gives this output:\n{text}"
            shown[-1] = text
    printed = run_lines(meshpack, lines).stdout.replace(meshpack.env["MESHPACK_SERVER"], SHOWN_SERVER)
    *outputs, _ = printed.split(END_OF_BLOCK + "\n")
    assert len(outputs) == len(shown)
    for text, output in zip(shown, outputs):
        assert shows(text, output), f"the page shows:\n{text}\nbut the commands print:\n{output}"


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
    is_mesheryctls_generate = words[:2] == ["model", "generate"] and "--from" not in words
    words = words[1:] if words[:1] == ["model"] and not is_mesheryctls_generate else words
    command = next((name for name in (" ".join(words[:2]), " ".join(words[:1])) if name in names), None)
    if not command:
        return [word for word in words[:1] if word not in ("--help", "--version")]
    flags = {word.split("=")[0] for word in words if re.match(r"--?[a-z]", word)}
    return sorted(flags - flags_of(meshpack, command))


@pages_with("sh", "text")
def test_the_commands_of_a_page_run_and_print_what_it_shows(meshpack, work, start_embedded, page):
    start_embedded()
    for folder in (ROOT / "examples", TESTDATA):
        if folder.is_dir():
            shutil.copytree(folder, work / folder.name, symlinks=True)
    (work / "build").mkdir()
    (work / "build" / "meshpack").symlink_to(BINARY)
    run_page(meshpack, page)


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
        named = re.findall(r"(?:`|\$ |sudo )make ([a-z-]+)", page.read_text())
        named += re.findall(r"^make ([a-z-]+)", "\n".join(lines_of(page, "sh")), re.MULTILINE)
        assert set(named) <= set(targets), page


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert broken_links(page) == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {file for file, _ in links_of(ROOT / "README.md")} == {ROOT / "README.md"}


def test_contributing_lists_the_packages_in_the_order_of_their_layers():
    layers = re.search(r"^layers='(.*?)'", (ROOT / "scripts/check-layers.sh").read_text(), re.MULTILINE | re.DOTALL)
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "CONTRIBUTING.md").read_text(), re.MULTILINE)
    assert listed == layers.group(1).split()


def test_the_files_and_names_in_contributing_exist():
    text = (ROOT / "CONTRIBUTING.md").read_text()
    paths = re.findall(r"`((?:cmd|pkg|scripts|tests|docs)/[^`]+)`", text)
    assert [path for path in paths if not any(ROOT.glob(path))] == []
    headers = "".join(file.read_text() for folder in ("cmd", "pkg") for file in (ROOT / folder).rglob("*.h"))
    assert set(re.findall(r"\bmp_\w+", text)) - set(re.findall(r"\bmp_\w+", headers)) == set()


def test_a_broken_link_is_noticed(work):
    (work / "b.md").write_text("# What `build` does\n\n```sh\n# comment\n```\n")
    (work / "a.md").write_text("# Top\n[a](#top) [b](b.md#what-build-does) [c](c.md) [d](b.md#comment) [e](#end)\n")
    assert broken_links(work / "a.md") == [("c.md", ""), ("b.md", "comment"), ("a.md", "end")]


@pytest.mark.parametrize("shown", ["one", "two", "one\ntwo\nthree", "two\none", "...\none", "on.\ntwo", "zero\n..."])
def test_a_page_fails_when_it_shows_other_output(meshpack, work, shown):
    page = work / "page.md"
    commands = "```sh\necho zero\n```\n```sh\necho one\necho two >&2\n```\n"
    page.write_text(f"{commands}```text\none\ntwo\n```\n")
    run_page(meshpack, page)
    page.write_text(f"{commands}```text\n{shown}\n```\n")
    with pytest.raises(AssertionError, match="the page shows"):
        run_page(meshpack, page)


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
