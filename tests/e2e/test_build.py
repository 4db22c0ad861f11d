"""What `build` names, packs, leaves out and refuses."""

import json
import os
import random
import resource

import pytest

from support.cli import findings
from support.images import untar
from support.models import (
    component,
    layer_files,
    model_files,
    read_files,
    relationship,
    selector,
    write_files,
    write_model,
)


def packed_paths(meshpack, source):
    return sorted(layer_files(meshpack.cwd / meshpack.json("build", source)["file"]))


def test_result_describes_the_archive(meshpack, work):
    write_model(work)
    report = meshpack.json("build", "acme/v1.0.0")
    assert report["size"] == (work / "acme-v1-0-0.tar").stat().st_size
    assert report["summary"] == {"models": 1, "components": 2, "relationships": 1, "errors": 0, "warnings": 0}
    shown = meshpack("build", "acme/v1.0.0").stdout
    assert all(part in shown for part in ("acme-v1-0-0.tar", "KiB", report["digest"], "2 components and 1 rel"))


@pytest.mark.parametrize(
    "line, written",
    [
        ("build acme/v1.0.0 -p models", "acme-v1-0-0.tar"),
        ("build models/acme/v1.0.0/", "acme-v1-0-0.tar"),
        ("build models", "acme-v1-0-0.tar"),
        ("build acme -p models", "acme-v1-0-0.tar"),
        ("model build acme -p models", "acme.tar"),
        ("build models --output a/b/c.tar", "a/b/c.tar"),
        ("build models --output dist/", "dist/acme-v1-0-0.tar"),
    ],
)
def test_archive_is_named_as_mesheryctl_would(meshpack, work, line, written):
    write_model(work / "models")
    assert meshpack.json(*line.split())["file"] == written
    assert (work / written).is_file()


def test_model_name_cannot_steer_the_archive_elsewhere(meshpack, work):
    write_files(work / "source", model_files(name="../up/there"))
    assert meshpack.json("build", "source")["file"] == "---up-there-v1-0-0.tar"


@pytest.mark.threads
def test_same_content_gives_the_same_bytes(meshpack, work):
    """The model is large enough to be compressed in several blocks."""
    chance = random.Random(1)
    files = model_files()
    for number in range(12):
        description = " ".join(str(chance.random()) for _ in range(20_000))
        files[f"components/Käse{number}.json"] = component(f"Kind{number}", description=description)
    write_files(work / "a", files)
    write_files(work / "elsewhere/b", dict(reversed(files.items())))
    for path in (work / "elsewhere").rglob("*.json"):
        path.chmod(0o700)
        os.utime(path, (1, 1))
    meshpack("build", "a", "--output", "a.tar", env={"MESHPACK_THREADS": "1"})
    other_machine = {"MESHPACK_THREADS": "7", "LC_ALL": "C", "TZ": "Asia/Tokyo"}
    meshpack("build", "elsewhere/b", "--output", "b.tar", env=other_machine, umask=0o077)
    meshpack("build", "a.tar", "--output", "again.tar")
    assert (work / "a.tar").read_bytes() == (work / "b.tar").read_bytes() == (work / "again.tar").read_bytes()
    assert sorted(layer_files(work / "a.tar").values()) == sorted(read_files(work / "a").values())


BALLAST = {"README.md": "x" * (2 << 20)}


def large_component(kind, more=None, **overrides):
    """In a model that has BALLAST too, its decoded schema is dropped from memory once it is checked."""
    fields = {f"field{n}": {"type": "string", "description": f'The "{n}th" of {kind}: é\n'} for n in range(300)}
    return component(kind, {**fields, **(more or {})}, **overrides)


@pytest.mark.threads
def test_large_components_are_checked_as_small_ones_are(meshpack, work):
    icon = '<svg xmlns="http://www.w3.org/2000/svg"><title>' + "x" * 600 + "</title></svg>"
    cut_short = large_component("Cut")
    cut_short["component"]["schema"] = cut_short["component"]["schema"][:-1]
    files = {f"components/Kind{n}.json": large_component(f"Kind{n}", styles={"svgColor": icon}) for n in range(9)}
    files["components/Kind5.json"]["styles"] = {"svgColor": icon.replace("</title>", "</titel>")}
    files["components/Cut.json"] = cut_short
    files["components/Loose.json"] = large_component("Loose", {"part": {"$ref": "#/nowhere"}})
    for field in ("field299", "field300"):
        sink = selector("Kind3", sink=f"configuration.spec.{field}")
        files[f"relationships/edge-non-binding-reference-{field}.json"] = relationship(sink=sink)
    write_model(work, files={**files, **BALLAST})

    found = findings(meshpack.json("build", "acme", status=1, env={"MESHPACK_THREADS": "4"}))
    assert {(each["rule"], os.path.basename(each["file"])) for each in found} >= {
        ("invalid-schema", "Cut.json"),
        ("dangling-ref", "Loose.json"),
        ("invalid-icon", "Kind5.json"),
        ("unknown-path", "edge-non-binding-reference-field300.json"),
    }
    # A JUnit report lists the files, so with one the packages stay whole.
    assert found == findings(meshpack.json("validate", "acme", "--report", "junit=report.xml", status=1))


def test_large_component_that_is_converted_keeps_its_schema(meshpack, work):
    original = large_component("Large")
    respelt = {key.replace("displayName", "DisplayName"): value for key, value in original.items()}
    write_model(work, files={"components/Large.json": respelt, **BALLAST})
    assert json.loads(layer_files(work / meshpack.json("build", "acme")["file"])["components/Large.json"]) == original


@pytest.mark.threads
def test_catalog_gives_the_same_archives_on_any_number_of_threads(meshpack, work):
    """There are more models than two threads may be ahead of the writer, and enough to be flushed together."""
    names = [f"model{number:03}" for number in range(140)]
    for name in names:
        write_model(work / "models", name)
    write_files(work / "models/model007/v1.0.0", {"components/Large.json": large_component("Large"), **BALLAST})
    write_files(work / "models/model070/v1.0.0", {"components/Broken.json": "{"})
    reports = [
        meshpack.json("build", "models", "--all", "--output", threads, env={"MESHPACK_THREADS": threads}, status=1)
        for threads in ("1", "2", "9")
    ]
    names.remove("model070")
    assert all([archive["name"] for archive in report["archives"]] == names for report in reports)
    assert sorted(read_files(work / "1")) == [f"{name}-v1-0-0.tar" for name in names]
    assert read_files(work / "1") == read_files(work / "2") == read_files(work / "9")
    meshpack("build", "models/model007")
    assert (work / "model007-v1-0-0.tar").read_bytes() == (work / "2/model007-v1-0-0.tar").read_bytes()


@pytest.mark.threads
def test_archives_before_a_failed_write_are_kept_and_reported(meshpack, work):
    for name in "abcdef":
        write_model(work / "models", name)
    (work / "dist/c-v1-0-0.tar").mkdir(parents=True)
    report = meshpack.json("build", "models", "--all", "--output", "dist", env={"MESHPACK_THREADS": "3"}, status=3)
    assert [archive["file"] for archive in report["archives"]] == ["dist/a-v1-0-0.tar", "dist/b-v1-0-0.tar"]
    assert sorted(read_files(work / "dist")) == ["a-v1-0-0.tar", "b-v1-0-0.tar"]


def test_layer_is_the_tar_that_earlier_releases_wrote(meshpack, work):
    """The digest is the one that libarchive's GNU format gives, with names and sizes on both sides of each limit."""
    files = {f"docs/{'n' * length}.md": "x" * size for length, size in [(1, 0), (91, 511), (92, 512), (93, 513)]}
    files[f"docs/{'ä' * 120}/{'b' * 240}/{'c' * 21}.md"] = "a name of 512 bytes"
    files["model.json"] = (
        '{"schemaVersion": "models.meshery.io/v1beta1", "name": "acme", "status": "enabled", '
        '"registrant": {"kind": "github"}, "model": {"version": "v1"}}'
    )
    files["components/A.json"] = (
        '{"schemaVersion": "components.meshery.io/v1beta1", "status": "enabled", '
        '"component": {"kind": "A", "schema": "{}"}}'
    )
    write_files(work / "acme", files)
    meshpack("build", "acme", "--output", "a.tar", env={"SOURCE_DATE_EPOCH": "1700000000"})
    assert layer_files(work / "a.tar") == read_files(work / "acme")
    outer = untar((work / "a.tar").read_bytes())
    config = json.loads(outer[json.loads(outer["manifest.json"])[0]["Config"]])
    assert config["rootfs"]["diff_ids"] == ["sha256:f9689bae31b2493e4c5f376826bcf31b72a226d1adb2f2a3134b353b9305d5c9"]


def test_file_that_does_not_compress_is_packed_whole(meshpack, work):
    noise = random.Random(1).randbytes(1_500_000)
    write_model(work, files={"photo.png": noise})
    assert layer_files(work / meshpack.json("build", "acme")["file"])["photo.png"] == noise


def test_best_compression_packs_the_same_files_smaller(meshpack, work):
    fields = {f"field{n * n}": {"type": "string", "description": f"The {n}th of {n % 7}"} for n in range(3000)}
    write_model(work, files={"components/Large.json": component("Large", fields)})
    fast = meshpack.json("build", "acme", "--output", "fast.tar")
    best = meshpack.json("build", "acme", "--output", "best.tar", "--compression", "best")
    assert best["size"] < fast["size"]
    assert layer_files(work / "best.tar") == layer_files(work / "fast.tar")


@pytest.mark.parametrize("epoch", ["yesterday", "-1", "99999999999999"])
def test_bad_source_date_is_refused(meshpack, work, epoch):
    write_model(work)
    assert "SOURCE_DATE_EPOCH" in meshpack("build", "acme", env={"SOURCE_DATE_EPOCH": epoch}, status=2).stderr


def test_every_error_is_reported_and_the_old_archive_stays(meshpack, work):
    folder = write_model(work)
    meshpack("build", "acme")
    write_files(folder, {"components/A.json": "{", "components/B.json": component("B", status=None)})
    before = read_files(work)
    done = meshpack("build", "acme", status=1)
    assert "components/A.json:1:2: error[syntax]" in done.stderr and "error[missing-field]" in done.stderr
    assert done.stdout == "" and read_files(work) == before


def test_strict_refuses_warnings(meshpack, work):
    write_model(work, files={"components/Odd.json": component("Odd", displayNme="Odd")})
    meshpack("build", "acme", "--strict", status=1)
    assert not (work / "acme-v1-0-0.tar").exists()
    meshpack("build", "acme", "--strict", "--disable", "unknown-field")


def test_write_that_fails_half_way_leaves_nothing(meshpack, work):
    write_model(work)
    meshpack.env["GCOV_PREFIX"] = str(meshpack.home)  # or the limit would cut short the counts of `make coverage`
    before = read_files(work)
    done = meshpack("build", "acme", status=3, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
    assert "acme-v1-0-0.tar" in done.stderr and read_files(work) == before


@pytest.mark.parametrize("source, output", [("acme", "acme/v1.0.0/model.json"), ("made.tar", "./made.tar")])
def test_source_is_never_overwritten(meshpack, work, source, output):
    write_model(work)
    meshpack("build", "acme", "--output", "made.tar")
    before = read_files(work)
    assert "its own source" in meshpack("build", source, "--output", output, status=2).stderr
    assert read_files(work) == before


@pytest.mark.parametrize("line", ["build acme --output -", "validate acme --report json=-"])
def test_dash_never_becomes_a_file(meshpack, work, line):
    write_model(work)
    assert "name a file" in meshpack(*line.split(), status=2).stderr
    assert not (work / "-").exists()


def test_one_file_is_no_model(meshpack, work):
    write_model(work)
    assert "name the model's folder" in meshpack("build", "acme/v1.0.0/model.json", status=2).stderr


@pytest.mark.parametrize(
    "rules, left_out",
    [
        ("drafts/", ["drafts/a.md", "docs/drafts/b.md"]),
        ("/drafts", ["drafts/a.md"]),
        ("*.md\n!keep.md", ["drafts/a.md", "docs/drafts/b.md"]),
        ("# *.md\r\ndocs/**/*.md \r\n", ["docs/keep.md", "docs/drafts/b.md"]),
        ("\ufeffdocs/*.md", ["docs/keep.md"]),
        ("keep.md/", []),
    ],
)
def test_ignore_file_reads_like_gits(meshpack, work, rules, left_out):
    pages = {"drafts/a.md": "a", "docs/drafts/b.md": "b", "docs/keep.md": "c"}
    write_model(work, files={**pages, ".meshpackignore": rules})
    assert packed_paths(meshpack, "acme") == sorted({*model_files(), *pages} - set(left_out))


def test_what_is_no_definition_is_left_out_with_a_note(meshpack, work):
    folder = write_model(work, files={"package.json": {"name": "x"}, "notes.txt": "x", ".git/config": "x"})
    os.mkfifo(folder / "components/pipe.json")
    skipped = findings(meshpack.json("build", "acme"), "skipped-file")
    assert [os.path.basename(note["file"]) for note in skipped] == [".git", "pipe.json", "notes.txt", "package.json"]
    assert packed_paths(meshpack, "acme") == sorted(model_files())
