"""Each limit of docs/reference/limits.md, through each command that reads, under a cap on memory and processor time.

test_archives.py has more shapes of archive, test_serve.py the limits of uploads, and test_lint_paths.py more schemas.
"""

import gzip
import json
import os
import resource
import tarfile
from urllib.error import HTTPError

import pytest
from support import models
from support.cli import SANITIZED, rules
from support.images import link, tar
from support.models import component, model, relationship, selector, tar_gz, write_files, write_model
from support.oci_registry import Server

MIB = 1 << 20
FILE = "acme/v1.0.0/components/Big.yaml"


@pytest.fixture
def capped(meshpack):
    """Runs the binary and gives all that it printed. A sanitizer reserves terabytes, so there only time is capped."""

    def run(*args, status=1, memory=256 * MIB, **options):
        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (200 if SANITIZED else 20,) * 2)
            if not SANITIZED:
                resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))

        done = meshpack(*args, status=status, preexec_fn=cap, env={"MESHPACK_THREADS": "2"}, **options)
        return done.stdout + done.stderr

    return run


def write_sparse(path, size):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.truncate(path, size)


def aliases(levels, first="[x]"):
    """Ten times as much with each level."""
    return f"a0: &a0 {first}\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(levels))


def merges(levels):
    members = [", ".join(f"k{key}: {{<<: *a{n}}}" for key in range(10)) for n in range(levels)]
    return "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{{line}}}\n" for n, line in enumerate(members))


DEEP = "limit of 512 levels"
DOCUMENTS = {
    "huge": (None, "limit of 64"),
    "deep JSON": ("[" * MIB, DEEP),
    "deep YAML": ("- " * MIB, DEEP),
    "deep through aliases": (f"a: &a {'[' * 300}{']' * 300}\nb: {'[' * 300}*a{']' * 300}", DEEP),
    "alias bomb": (aliases(30), "limit of 64 MiB"),
    "alias bomb of text": (aliases(3, "x" * MIB), "limit of 64 MiB"),
    "merge bomb": (merges(30), "limit of 64 MiB"),
}
READERS = {
    "validate": ["validate", "acme"],
    "validate a file": ["validate", FILE],
    "build": ["build", "acme"],
    "import": ["import", "acme"],
    "inspect": ["inspect", "acme"],
    "diff": ["diff", "acme", "acme"],
    "convert": ["convert", "acme", "--to", "v1beta3"],
    "generate": ["generate", "demo", "--from", FILE],
    "crd": ["crd", FILE, "--group", "example.com", "--kind", "Big"],
    "evaluate": ["evaluate", FILE, "--with", "clean"],
    "baseline": ["validate", "clean", "--baseline", FILE],
    "config": ["list", "--config", FILE],
}


@pytest.mark.parametrize("document", DOCUMENTS)
def test_every_reader_names_the_limit_of_a_document(capped, work, document):
    text, limit = DOCUMENTS[document]
    write_model(work, "clean")
    write_model(work)
    write_files(work, {FILE: text}) if text else write_sparse(work / FILE, 8192 * MIB)
    said = {
        name: capped(*args, status=2 if name == "config" else 1, memory=384 * MIB) for name, args in READERS.items()
    }
    assert {name: text for name, text in said.items() if limit not in text or "Big.yaml" not in text} == {}
    assert "1 definition is broken" in capped("graph", "acme", status=0)
    assert sorted(path.name for path in work.iterdir()) == ["acme", "clean"]


def test_the_largest_file_passes_and_one_byte_more_does_not(capped, work):
    text = models.as_bytes(component("Big")).ljust(64 * MIB)
    folder = write_model(work, files={"components/Big.json": text})
    assert "3 components" in capped("validate", "acme", status=0)
    write_files(folder, {"components/Big.json": text + b" "})
    assert "limit of 64 MiB" in capped("validate", "acme")


def test_endless_input_is_cut_off(capped, work):
    write_model(work)
    (work / "design.yaml").symlink_to("/dev/zero")
    assert "limit of 64" in capped("evaluate", "design.yaml", "--with", "acme")


@pytest.mark.parametrize("name", ["Deep.json", "Deep.yaml"])
def test_the_deepest_file_goes_all_the_way_and_one_level_more_does_not(capped, work, name):
    def deep(levels):
        text = json.dumps(component("Deep", configuration={"a": "HERE"}))
        return {f"components/{name}": "# YAML\n" * name.endswith("yaml") + text.replace('"HERE"', nest(levels - 2))}

    def nest(levels):
        return "[" * levels + "]" * levels

    write_model(work, files=deep(512))
    capped("build", "acme", status=0)
    capped("diff", "acme", "acme-v1-0-0.tar", status=0)
    capped("convert", "acme", "--output-format", "yaml", status=0)
    write_model(work, files=deep(513))
    assert DEEP in capped("build", "acme")


def test_too_many_values_in_one_file(capped, work):
    write_files(work, {"dense.json": "[" + "0," * 30_000_000 + "0]"})
    assert "limit of 10 million values" in capped("validate", "dense.json", memory=1280 * MIB)


@pytest.mark.parametrize("folder", ["components", "left-out"])
def test_small_files_that_grow_past_the_limit_together(capped, work, folder):
    files = {f"{folder}/{n}.yaml": aliases(5) for n in range(2000)}
    (work / "many.tar.gz").write_bytes(tar_gz({"model.json": model(), **files}))
    assert "limit of 10 million values" in capped("validate", "many.tar.gz", memory=1280 * MIB)


def test_an_upload_of_small_files_that_grow_past_the_limit_together(start_embedded):
    registry = start_embedded()
    text = aliases(6).ljust(512)  # a server reads a shorter file as JSON only
    with pytest.raises(HTTPError) as refusal:
        registry.upload_raw(tar_gz({"model.json": model(), **{f"{n}.yaml": text for n in range(2000)}}))
    assert refusal.value.code == 413 and b"limit of 10 million values" in refusal.value.read()
    assert registry.counts()["models"] == 0


def test_a_model_past_a_gibibyte_is_refused_unread(capped, work):
    folder = write_model(work)
    for number in range(17):
        write_sparse(folder / "components" / f"{number}.json", 63 * MIB)
    assert "limit of 1 GiB" in capped("build", "acme")
    write_sparse(work / "huge.tar", 8192 * MIB)
    assert "limit of 1" in capped("inspect", "huge.tar")


def test_a_folder_of_too_many_files(capped, work):
    folder = write_model(work) / "components"
    for number in range(100_000):
        if number % 50_000 == 0:
            (folder / f"{number}.json").touch()
        else:
            os.link(folder / f"{number - number % 50_000}.json", folder / f"{number}.json")
    assert "limit of 100,000 files" in capped("validate", "acme")


def gzip_bomb():
    entry = tarfile.TarInfo("model.json")
    entry.size = 8000 * MIB
    return gzip.compress(entry.tobuf()) + gzip.compress(bytes(MIB)) * 8000


def nested(levels):
    archive = tar_gz(models.model_files())
    for _ in range(levels):
        archive = tar_gz({"inner.tar.gz": archive})
    return archive


ARCHIVES = {
    "gzip bomb": (gzip_bomb, "limit of 1 GiB"),
    "many entries": (lambda: gzip.compress(tarfile.TarInfo("a.json").tobuf() * 1000) * 1000, "limit of 100000 files"),
    "nested": (lambda: nested(50), "limit of 4"),
    "links that multiply a file": (
        lambda: tar({"model.json": model(), "a.md": bytes(MIB)}, *(link(f"{n}.md", "a.md") for n in range(2000))),
        "limit of 1 GiB",
    ),
}


@pytest.mark.parametrize("case", ARCHIVES)
def test_every_reader_names_the_limit_of_an_archive(capped, work, case):
    make, limit = ARCHIVES[case]
    (work / "bomb.tar.gz").write_bytes(make())
    for command in (["validate"], ["build"], ["import"], ["graph"], ["inspect", "--extract", "out"]):
        assert limit in capped(*command, "bomb.tar.gz"), command
    assert [path.name for path in work.iterdir()] == ["bomb.tar.gz"]


def test_archives_may_nest_up_to_the_limit(capped, work):
    (work / "nested.tar.gz").write_bytes(nested(4))
    assert "2 components" in capped("validate", "nested.tar.gz", status=0)


def referring(levels, width):
    """Each level has `width` fields that refer to the next."""
    fields = [{f"f{key}": {"$ref": f"#/$defs/d{n + 1}"} for key in range(width)} for n in range(levels)]
    definitions = {f"d{n}": {"type": "object", "properties": properties} for n, properties in enumerate(fields)}
    definitions[f"d{levels}"] = {"type": "string"}
    return {"type": "object", "properties": {"spec": {"$ref": "#/$defs/d0"}}, "$defs": definitions}


@pytest.mark.parametrize("levels, width, limit", [(40, 10, "limit of 64 MiB"), (20_000, 1, DEEP)])
def test_a_ref_bomb(capped, meshpack, work, levels, width, limit):
    widget = component("Widget")
    widget["component"]["schema"] = json.dumps(referring(levels, width))
    write_model(work, files={"components/Widget.json": widget})
    write_files(work, {"schema.json": referring(levels, width)})
    assert limit in capped("crd", "schema.json", "--group", "example.com", "--kind", "Big", memory=512 * MIB)
    assert limit in capped("crd", "acme", memory=512 * MIB)
    # The others follow a reference without expanding it.
    assert "unknown-path" in capped("validate", "acme", status=0)
    assert "configuration.spec.f0.f0" in capped("component", "paths", "acme", "Widget", status=0, memory=512 * MIB)
    write_model(work / "next", files={"components/Widget.json": json.dumps(widget).replace("string", "number")})
    assert "Widget" in capped("diff", "acme", "next/acme")


@pytest.mark.parametrize("pattern", ["(a+)+b", "(a|aa)*(a|aa)*(a|aa)*b", "(.*){30}b", "((a{1,9}){1,9}){1,9}b"])
def test_a_slow_regular_expression_in_a_selector(capped, work, pattern):
    kind = "a" * 250
    wallet = relationship(selector(pattern, source="displayName"), triple="hierarchical/parent/wallet")
    write_model(work, files={"components/Long.json": component(kind), "relationships/slow.json": wallet})
    parts = [
        {"id": models.NIL[:-1] + str(n), "component": {"kind": name}, "modelReference": {"name": "acme"}}
        for n, name in enumerate([kind, "Widget"], 1)
    ]
    write_files(work, {"design.json": {"components": parts}})
    assert "unknown-component" in rules(json.loads(capped("validate", "acme", "--format", "json", status=0)))
    assert "wallet" not in capped("evaluate", "design.json", "--with", "acme", "--engine", "go", status=0)
    assert "slow.json" in capped("relationship", "prove", "acme")


WIDE = {
    "keys": lambda: {f"k{n}": 0 for n in range(200_000)},
    "items": lambda: {"a": list(range(200_000))},
}


@pytest.mark.parametrize("case", WIDE)
def test_a_wide_document_takes_no_quadratic_time(capped, work, case):
    wide = WIDE[case]()
    write_model(work, files={"components/Wide.json": component("Wide", configuration=wide)})
    turned = {key: value[::-1] if case == "items" else value for key, value in reversed(wide.items())}
    write_model(work / "next", files={"components/Wide.json": component("Wide", configuration=turned)})
    assert "3 components" in capped("build", "acme", status=0)
    capped("diff", "acme", "next/acme", status=1 if case == "items" else 0, memory=512 * MIB)


def test_keys_that_are_equal_up_to_a_nul_take_no_quadratic_time(capped, work):
    write_files(work, {"design.json": {"components": [], "metadata": {f"\0{n}": 0 for n in range(200_000)}}})
    capped("evaluate", "design.json", "--with", write_model(work), status=0)


def test_a_reply_past_a_limit(capped, meshpack):
    server = Server()
    meshpack.env["MESHPACK_SERVER"] = server.url
    server.on(
        "GET", lambda request: request.hang_up(b"HTTP/1.1 200 OK\r\nContent-Length: 8000000000\r\n\r\n{"), times=1
    )
    server.on("GET", lambda request: request.reply(200, b"[" * MIB))
    try:
        assert "limit of 1" in capped("list", status=3)
        assert DEEP in capped("list", status=3)
    finally:
        server.stop()
