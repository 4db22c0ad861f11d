"""Reading archives: every form, damage, unsafe names and the limits; `inspect` and its --extract."""

import gzip
import json
import random
import resource
import tarfile
import zipfile

import pytest
from support.cli import SANITIZED, TESTDATA
from support.images import (
    behind_index,
    blob_path,
    config_of,
    descriptor,
    digest,
    docker_files,
    layout_files,
    link,
    tar,
    untar,
    zipped,
)
from support.models import as_bytes, component, layer_files, model_files, read_files, write_files, write_model

FILES = {path: as_bytes(content) for path, content in {**model_files(), "components/é 世界.json": component("E")}.items()}
PLAIN = tar(FILES)
GZIPPED = gzip.compress(PLAIN, mtime=0)
DOCKER = docker_files(FILES)
LAYOUT = layout_files([GZIPPED], config_of(PLAIN))
MIB = 1 << 20


def in_members(data):
    return b"".join(gzip.compress(data[start:][:700]) for start in range(0, len(data), 700))


def flipped(data, offset):
    changed = bytearray(data)
    changed[offset] ^= 1
    return bytes(changed)


def nested(data, levels):
    return nested(zipped({"inner.zip": data}), levels - 1) if levels else data


def two_layers():
    first, second = tar({**FILES, "model.json": "replaced"}), tar({"model.json": FILES["model.json"]})
    return layout_files([first, gzip.compress(second)], config_of(first, second))


FORMS = {
    "tar": ("tar", PLAIN),
    "tar.gz": ("tar.gz", GZIPPED),
    "padded tar.gz": ("tar.gz", GZIPPED + bytes(999)),
    "dotted names": ("tar", tar({f"./{path}".replace("/", "//"): content for path, content in FILES.items()})),
    "an equal file twice": ("tar", tar(FILES, ("model.json", FILES["model.json"]))),
    "a pipe": ("tar", tar(FILES, link("pipe", "", tarfile.FIFOTYPE))),
    "zip": ("zip", zipped(FILES)),
    "export": ("docker-save", tar(DOCKER)),
    "gzipped export": ("docker-save", gzip.compress(tar(DOCKER))),
    "layer of many members": ("docker-save", tar(docker_files(FILES, compress=in_members))),
    "uncompressed layer": ("docker-save", tar(docker_files(FILES, compress=bytes))),
    "layout": ("oci-layout", tar(LAYOUT)),
    "nested index": ("oci-layout", tar(behind_index(LAYOUT))),
    "two layers": ("oci-layout", tar(two_layers())),
    "a layer for each file": ("oci-layout", tar(layout_files(list(FILES.values()), b"", titles=list(FILES)))),
    "an export as an artifact": ("docker-save", tar(layout_files([tar(DOCKER)]))),
    "a zipped export": ("docker-save", zipped({"out/acme.tar": tar(DOCKER), "__MACOSX/._acme.tar": "litter"})),
}


@pytest.mark.parametrize("case", FORMS)
def test_every_form_gives_the_same_files(meshpack, work, case):
    form, data = FORMS[case]
    (work / "archive").write_bytes(data)
    report = meshpack.json("inspect", "archive", "--extract", "out", env={"LC_ALL": "C"})
    assert (report["form"], report["name"], report["size"]) == (form, "acme", len(data))
    assert read_files(work / "out") == FILES


def test_a_layout_may_be_a_folder(meshpack, work):
    write_files(work / "layout", behind_index(LAYOUT))
    assert meshpack.json("validate", "layout")["summary"]["components"] == 3
    (work / "layout" / blob_path(GZIPPED)).write_bytes(flipped(GZIPPED, 4))
    assert "wrong digest" in meshpack("validate", "layout", status=1).stderr
    (work / "layout" / blob_path(GZIPPED)).unlink()
    assert "is missing" in meshpack("validate", "layout", status=1).stderr


def with_listing(listing):
    return tar({**DOCKER, "manifest.json": listing})


OTHER = docker_files({"model.json": "{}"})
LAYER_NAME = DOCKER["manifest.json"][0]["Layers"][0]
STORED_ZIP = zipped(FILES, zipfile.ZIP_STORED)
WRONG_SIZE = {"manifests": [{**LAYOUT["index.json"]["manifests"][0], "size": 1}]}
DAMAGE = {
    "empty": (b"", "it is empty"),
    "a web page": (b"<html></html>", "not a tar, tar.gz or zip"),
    "gzip of no tar": (gzip.compress(b"text" * 999), "damaged"),
    "cut in a file": (PLAIN[:700], "truncated"),
    "cut between files": (PLAIN[: PLAIN.index(b"components/Gadget.json")], "truncated"),
    "a bent tar header": (flipped(PLAIN, PLAIN.index(b"components/Gadget.json")), "damaged"),
    "cut gzip": (GZIPPED[:-4], "truncated"),
    "a gzip checksum": (flipped(GZIPPED, -6), "checksum"),
    "junk after gzip": (GZIPPED + b"some trailing junk", "damaged"),
    "cut zip": (STORED_ZIP[:-30], "damaged"),
    "a zip checksum": (STORED_ZIP.replace(b"336699", b"336698"), "CRC"),
    "a changed layer": (tar({**DOCKER, LAYER_NAME: flipped(DOCKER[LAYER_NAME], 4)}), "wrong digest"),
    "a changed blob": (tar({**LAYOUT, blob_path(GZIPPED): flipped(GZIPPED, 4)}), "wrong digest"),
    "a wrong diff_id": (tar(docker_files(FILES, config_of(b"other"))), "diff_ids"),
    "a wrong diff_id in a layout": (tar(layout_files([GZIPPED], config_of(b"other"))), "diff_ids"),
    "no diff_ids": (tar(docker_files(FILES, b"{}")), "diff_ids"),
    "a broken config": (tar(docker_files(FILES, b"{} x")), "config is not valid JSON"),
    "a missing layer": (tar({**DOCKER, LAYER_NAME: None}), f"{LAYER_NAME} is missing"),
    "a missing index": (tar({**LAYOUT, "index.json": None}), "index.json is missing"),
    "a broken list": (with_listing("[{"), "manifest.json is not valid JSON"),
    "two images": (with_listing(DOCKER["manifest.json"] * 2), "exactly one image"),
    "no layers": (with_listing([{"Layers": []}]), "layers"),
    "no config": (with_listing([{"Layers": [LAYER_NAME]}]), "config"),
    "an empty index": (tar({**LAYOUT, "index.json": {"manifests": []}}), "no image"),
    "an index of two": (tar({**LAYOUT, "index.json": {"manifests": [descriptor(b"a"), descriptor(b"b")]}}), "several"),
    "a wrong size": (tar({**LAYOUT, "index.json": WRONG_SIZE}), "wrong size"),
    "a manifest without layers": (tar(layout_files([])), "layers"),
    "a digest that is a path": (
        tar({**LAYOUT, "index.json": {"manifests": [{"digest": "../x", "size": 1}]}}),
        "sha256",
    ),
    "a layer of text": (tar(layout_files([b"text"])), "layer 1"),
    "halves that disagree": (tar({**LAYOUT, **OTHER}), "different images"),
    "a name that climbs": (tar(FILES, ("a/../../x.json", "{}")), "outside"),
    "an absolute name": (tar(FILES, ("/x.json", "{}")), "outside"),
    "a zip name that climbs": (zipped({**FILES, "../x.json": "{}"}), "outside"),
    "a title that climbs": (tar(layout_files([b"{}"], titles=["../x.json"])), "outside"),
    "a hard link out": (tar(FILES, link("x.json", "../x.json", tarfile.LNKTYPE)), "outside"),
    "a dangling hard link": (tar(FILES, link("x.json", "y.json", tarfile.LNKTYPE)), "hard link"),
    "a name twice": (tar(FILES, ("model.json", "{}")), "model.json twice"),
    "a long name": (tar(FILES, ("x" * 5000, "")), "limit of 4096"),
    "deep nesting": (nested(PLAIN, 6), "nest deeper"),
    "deep indexes": (tar(behind_index(behind_index(behind_index(behind_index(LAYOUT))))), "nest deeper"),
}


@pytest.mark.parametrize("case", DAMAGE)
def test_damage_is_named_and_nothing_is_written(meshpack, work, case):
    data, cause = DAMAGE[case]
    (work / "bad.tar").write_bytes(data)
    message = meshpack("inspect", "bad.tar", "--extract", "out", status=1).stderr
    assert "bad.tar" in message and cause in message and "help:" in message
    assert [path.name for path in work.iterdir()] == ["bad.tar"]
    assert not (work.parent / "x.json").exists()


def test_a_changed_byte_of_a_built_archive_is_refused_or_changes_no_content(meshpack, work):
    meshpack("build", write_model(work), "--output", "good.tar")
    good, files = (work / "good.tar").read_bytes(), layer_files(work / "good.tar")
    offsets = random.Random(1).sample([offset for offset, byte in enumerate(good) if byte], 40)
    refused = 0
    for offset in offsets:
        (work / "bad.tar").write_bytes(flipped(good, offset))
        status = meshpack("inspect", "bad.tar", "--extract", f"out{offset}", status=None).returncode
        assert status == 1 or read_files(work / f"out{offset}") == files
        refused += status
    assert refused > 30


def zeros_entry(name, size):
    """A file of zeros as gzip members, made without ever holding it."""
    entry = tarfile.TarInfo(name)
    entry.size = size
    return gzip.compress(entry.tobuf()) + gzip.compress(bytes(MIB)) * (size // MIB)


def cap_memory():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (192 * MIB, 192 * MIB))


def many(kind):
    entry = link("f0000000", "", kind)
    header = bytearray(entry.tobuf())
    checksum = int(header[148:154], 8)
    for number in range(100_001):
        header[1:8] = b"%07d" % number
        header[148:154] = b"%06o" % (checksum + sum(header[1:8]) - 7 * ord("0"))
        yield bytes(header)


BOMBS = {
    "one huge file": (lambda: zeros_entry("a.json", 2048 * MIB), "limit of 1 GiB"),
    "many large files": (lambda: b"".join(zeros_entry(f"{n}.json", 60 * MIB) for n in range(20)), "limit of 1 GiB"),
    "zeros after the end": (lambda: GZIPPED + gzip.compress(bytes(MIB)) * 1500, "limit of 1 GiB"),
    "a bomb as a layer": (lambda: tar(layout_files([zeros_entry("a.json", 2048 * MIB)])), "limit of 1 GiB"),
    "a padded bomb in an archive": (
        lambda: zipped({"a.tgz": BOMBS["many large files"][0]() + bytes(20 * MIB)}),
        "limit of 1 GiB",
    ),
    "layers that pass the limit together": (
        lambda: tar(layout_files([zeros_entry(f"{n}.json", 600 * MIB) for n in range(2)])),
        "limit of 1 GiB",
    ),
    "many layers": (lambda: tar(layout_files([GZIPPED] * 1001)), "1000 layers"),
    "a file past its limit": (lambda: zeros_entry("components/a.json", 300 * MIB) + GZIPPED, "64 MiB"),
    "many files": (lambda: gzip.compress(b"".join(many(tarfile.REGTYPE)), 1), "limit of 100000 files"),
    "many folders": (lambda: gzip.compress(b"".join(many(tarfile.DIRTYPE)), 1), "limit of 100000 folders"),
    "many hard links": (
        lambda: tar({"a": bytes(MIB)}, *(link(f"{n}.json", "a", tarfile.LNKTYPE) for n in range(1100))),
        "limit of 1 GiB",
    ),
}


@pytest.mark.parametrize("case", BOMBS)
def test_a_limit_is_named_within_little_memory(meshpack, work, case):
    make, limit = BOMBS[case]
    (work / "bomb.tar.gz").write_bytes(make())
    done = meshpack("validate", "bomb.tar.gz", status=1, preexec_fn=cap_memory, env={"MESHPACK_THREADS": "2"})
    assert limit in done.stdout + done.stderr


def test_an_archive_that_shrinks_like_a_bomb_but_fits_is_read(meshpack, work):
    (work / "a.tar.gz").write_bytes(zeros_entry("blank.png", 40 * MIB) + GZIPPED)
    meshpack("inspect", "a.tar.gz", "--extract", "out")
    assert read_files(work / "out") == {**FILES, "blank.png": bytes(40 * MIB)}


def test_links_within_the_archive_are_extracted_as_copies(meshpack, work):
    links = link("docs/b.md", "../a.md"), link("c.md", "./docs/b.md"), link("d.md", "a.md", tarfile.LNKTYPE)
    (work / "a.tar").write_bytes(tar({**FILES, "a.md": "text"}, *links))
    meshpack("inspect", "a.tar", "--extract", "out")
    assert read_files(work / "out") == {**FILES, **dict.fromkeys(["a.md", "docs/b.md", "c.md", "d.md"], b"text")}
    assert not any(path.is_symlink() for path in (work / "out").rglob("*"))


@pytest.mark.parametrize("target", ["..", "../outside", "{work}/outside", "door"])
def test_extracting_never_writes_through_a_link(meshpack, work, target):
    (work / "outside").mkdir()
    (work / "a.tar").write_bytes(tar(FILES, link("door", target.format(work=work)), ("door/x.json", "{}")))
    assert "door is a link" in meshpack("inspect", "a.tar", "--extract", "out", status=1).stderr
    assert sorted(path.name for path in work.rglob("*")) == ["a.tar", "outside"]


@pytest.mark.parametrize("name", ["model.json", "components/Widget.json", "relationships"])
def test_extracting_overwrites_nothing(meshpack, work, name):
    (work / "a.tar").write_bytes(PLAIN)
    write_files(work / "out", {name: "mine"})
    assert "already exists" in meshpack("inspect", "a.tar", "--extract", "out", status=1).stderr
    assert read_files(work / "out") == {name: b"mine"} and len(list((work / "out").iterdir())) == 1


def test_extracting_follows_no_link_that_was_there(meshpack, work):
    (work / "a.tar").write_bytes(PLAIN)
    (work / "outside").mkdir()
    for name, target in ("components", "outside"), ("model.json", "outside/absent"):
        (work / name).symlink_to(target)
        meshpack("inspect", "a.tar", "--extract", ".", status=1)
        (work / name).unlink()
    assert sorted(path.name for path in work.rglob("*")) == ["a.tar", "outside"]


@pytest.mark.parametrize("there", [{}, {"notes.txt": b"mine"}])
def test_a_folder_that_exists_stays_the_same_folder(meshpack, work, there):
    (work / "a.tar").write_bytes(PLAIN)
    (work / "out").mkdir(0o700)
    before = write_files(work / "out", there).stat()
    meshpack("inspect", "../a.tar", "--extract", ".", cwd=work / "out")
    assert read_files(work / "out") == {**FILES, **there} and not list(work.rglob(".*"))
    assert ((work / "out").stat().st_ino, (work / "out").stat().st_mode) == (before.st_ino, before.st_mode)


def test_inspect_tells_the_digests_that_are_in_the_archive(meshpack, work):
    built = meshpack.json("build", write_model(work, version="v1.0.0+build.5"), "--output", "a.tar")
    files, report = untar((work / "a.tar").read_bytes()), meshpack.json("inspect", "a.tar")
    manifest = json.loads(files["blobs/" + report["digest"].replace(":", "/")])
    assert (report["digest"], report["size"], report["tag"]) == (built["digest"], built["size"], "v1.0.0_build.5")
    assert report["config"] == manifest["config"]
    assert report["layers"] == [{key: manifest["layers"][0][key] for key in ("mediaType", "digest", "size")}]
    assert all(blob_path(data) == path for path, data in files.items() if path.startswith("blobs/"))
    assert [(row["type"], row["name"]) for row in report["definitions"]] == [
        ("component", "Gadget"),
        ("component", "Widget"),
        ("model", "acme"),
        ("relationship", "edge/non-binding/reference"),
    ]
    text = meshpack("inspect", "a.tar").stdout
    assert built["digest"] in text and "components/Widget.json" in text and "2 components, 1 relationship." in text


def test_inspect_reads_folders_and_lists_catalogs(meshpack, work):
    folder = write_model(work / "models")
    assert meshpack.json("inspect", folder)["form"] == "files"
    meshpack("inspect", folder, "--extract", "out", status=2)
    write_model(work / "models", "other", "v2.0.0")
    listed = meshpack.json("inspect", "models")["models"]
    assert [(row["name"], row["version"]) for row in listed] == [("acme", "v1.0.0"), ("other", "v2.0.0")]


def test_inspect_fails_on_what_it_cannot_read(meshpack, work):
    (work / "a.tar").write_bytes(tar({**FILES, "components/Gadget.json": "{"}))
    assert "Gadget.json:1" in meshpack("inspect", "a.tar", status=1).stderr
    (work / "b.tar").write_bytes(tar({"notes.txt": "no model"}))
    assert "no definitions" in meshpack("inspect", "b.tar", status=1).stderr
    meshpack("inspect", "absent.tar", status=2)


@pytest.mark.threads
@pytest.mark.parametrize("compression", ["fast", "best"])
def test_a_layer_of_several_blocks_is_the_same_on_any_number_of_threads(meshpack, work, compression):
    long_name = "docs/" + "é" * 100 + ".png"
    assets = {long_name: random.Random(2).randbytes(3 * MIB), "docs/text.md": b"words " * 400_000, "docs/empty.md": b""}
    folder = write_model(work, files=assets)
    for threads, locale in ("1", "C"), ("5", "C.UTF-8"):
        env = {"MESHPACK_THREADS": threads, "LC_ALL": locale}
        meshpack("build", folder, "--compression", compression, "--output", f"{threads}.tar", env=env)
    assert (work / "1.tar").read_bytes() == (work / "5.tar").read_bytes()
    assert layer_files(work / "1.tar") == read_files(folder)
    files = untar((work / "1.tar").read_bytes())
    listing = json.loads(files["manifest.json"])[0]
    plain = gzip.decompress(files[listing["Layers"][0]])
    assert json.loads(files[listing["Config"]])["rootfs"]["diff_ids"] == [digest(plain)]


def test_an_archive_of_the_first_release_is_still_read(meshpack, work, registry):
    """Never rebuild this file: users keep archives like it. Its layer has several gzip members and a long name."""
    archive = TESTDATA / "archives" / "demo-v0-1-0.tar"
    report = meshpack.json("inspect", archive, "--extract", "out")
    assert report["digest"] == "sha256:cdb1a6be56615235e7862180b1b44748f55308ea5845748e540b04893f243b01"
    assert (report["name"], report["tag"], report["form"]) == ("demo", "v0.1.0", "oci-layout+docker-save")
    assert read_files(work / "out") == layer_files(archive)
    meshpack("import", archive)
    assert registry.counts() == {"models": 1, "components": 2, "relationships": 1, "orphans": 0}


def test_every_real_export_is_read_whole(meshpack, work, shared):
    archives = sorted((shared / "archives").glob("*.tar"))
    assert archives
    for archive in archives:
        assert meshpack.json("inspect", archive, "--extract", archive.stem)["form"] == "docker-save"
        assert read_files(work / archive.stem) == layer_files(archive)
