"""Catalogs whose models are archives, or lie behind symbolic links."""

import shutil
import tarfile

import pytest

from support.cli import findings, rules
from support.images import digest
from support.models import component, model_files, relationship, selector, tar_gz, write_files, write_model
from support.wire import image, zip_of


def registered(registry):
    return sorted(registry.sql("SELECT name, json_extract(CAST(model AS TEXT), '$.version') FROM model_dbs"))


def listed(meshpack, source):
    return [(each["name"], each["version"]) for each in meshpack.json("inspect", source)["models"]]


def within(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


@pytest.mark.threads
def test_built_archives_are_a_source(meshpack, work, registry):
    for name, version in ("a", "v1.0.0"), ("a", "v2.0.0"), ("b", "v1.0.0"):
        write_model(work / "models", name, version)
    built = meshpack.json("build", "models", "--all", "--output", "dist")
    write_files(work / "dist", {"report.json": built, "SHA256SUMS": "none\n"})
    assert meshpack.json("validate", "dist", "--strict")["summary"]["models"] == 3
    meshpack("verify", "dist", status=1)
    meshpack("import", "dist")
    assert registered(registry) == [("a", "v1.0.0"), ("a", "v2.0.0"), ("b", "v1.0.0")]
    meshpack("verify", "dist")
    meshpack("verify", "models")
    again = meshpack.json("build", "dist", "--all", "--output", "again")
    assert [each["digest"] for each in again["archives"]] == [each["digest"] for each in built["archives"]]


def test_every_form_of_a_model_is_imported_once(meshpack, work, registry):
    catalog = work / "models"
    write_model(catalog, "folder")
    meshpack("build", "models/folder", "--output", "models/dist/")
    write_model(work / "elsewhere", "linked")
    (catalog / "linked").symlink_to("../elsewhere/linked")
    (catalog / "folder/latest").symlink_to("v1.0.0")
    (catalog / "up").symlink_to("..")
    bundle = {**within("one", model_files("one")), **within("two", model_files("two"))}
    archives = {
        "image.tar": image(model_files("image")),
        "deep/Plain.TGZ": tar_gz(model_files("plain")),
        "bundle.zip": zip_of(bundle),
        "artifact.zip": zip_of({f"{name}.tar": image(model_files(name)) for name in ("x", "y")}),
        "older.tar.gz": tar_gz(model_files("folder", "v0.9.0")),
        "chart.tgz": tar_gz({"chart/Chart.yaml": "name: chart\n", "chart/components/a.yaml": "kind: Pod\n"}),
        "../elsewhere/far.tar": image(model_files("far")),
    }
    write_files(catalog, archives)
    (catalog / "far.tar").symlink_to("../elsewhere/far.tar")
    (catalog / "newest.tar").symlink_to("image.tar")
    (work / "layout.tar").write_bytes(image(model_files("layout")))
    shutil.unpack_archive(work / "layout.tar", catalog / "layout")

    report = meshpack.json("import", "models")
    names = "far folder image layout linked one plain two x y".split()
    assert registered(registry) == sorted([(name, "v1.0.0") for name in names] + [("folder", "v0.9.0")])
    notes = {note["file"]: note["message"] for note in findings(report, "skipped-file")}
    assert "earlier build" in notes["models/dist/folder-v1-0-0.tar"] and "no model" in notes["models/chart.tgz"]
    assert "models/image.tar" not in notes
    meshpack("verify", "models")


def test_an_archive_of_a_catalog_may_hold_archives_and_links(meshpack, work):
    write_model(work / "models", "a")
    write_files(work / "models", {"b.tar": image(model_files("b")), "README.md": "Models.\n"})
    (work / "models/a/latest").symlink_to("v1.0.0")
    with tarfile.open(work / "models.tar.gz", "w:gz") as archive:
        archive.add(work / "models", "models")
    assert listed(meshpack, "models.tar.gz") == [("a", "v1.0.0"), ("b", "v1.0.0")]


@pytest.mark.parametrize("layout", ["acme/v2.0.0", "."])
def test_one_model_is_not_joined_by_its_earlier_builds(meshpack, work, layout):
    write_files(work / "project" / layout, model_files(version="v2.0.0"))
    write_files(work / "project/dist", {"acme-v1-0-0.tar": image(model_files())})
    for _ in range(2):
        assert meshpack.json("build", "project", "--output", "project/dist/")["version"] == "v2.0.0"


@pytest.mark.parametrize("fault", ["cut.tar", "other.tar.xz", "broken", "gone.tar", "deep.zip"])
def test_what_may_be_a_model_and_cannot_be_read_is_an_error(meshpack, work, registry, fault):
    write_model(work / "models")
    deep = image(model_files("deep"))
    for _ in range(2):
        deep = zip_of({"a.zip": deep, "README.md": "text"})
    content = {"cut.tar": image(model_files("cut"))[:2000], "other.tar.xz": b"\xfd7zXZ\0", "deep.zip": deep}
    if fault in content:
        write_files(work / "models", {fault: content[fault]})
    else:
        (work / "models" / fault).symlink_to("../nowhere")
    [error] = findings(meshpack.json("import", "models", status=1), severity="error")
    assert error["rule"] == "unreadable-model" and error["file"].startswith(f"models/{fault}") and error["help"]
    assert registered(registry) == [("acme", "v1.0.0")]
    write_files(work / "models", {".meshpackignore": fault})
    meshpack("import", "models")


def test_selectors_resolve_in_a_folder_of_archives(meshpack, work):
    write_files(work / "dist", {f"{name}.tar": image(model_files(name)) for name in ("a", "b")})
    link = relationship(sink=selector("Widget", "b", sink="configuration.spec.tarket"))
    write_model(work, files={"relationships/edge-non-binding-reference-target.json": link})
    assert "unknown-path" not in rules(meshpack.json("validate", "acme"))
    assert "unknown-path" in rules(meshpack.json("validate", "acme", "--with", "dist"))


def test_editing_commands_leave_the_archives_alone(meshpack, work):
    write_model(work / "models", "b", files={"components/More.json": component("More", status=None)})
    write_files(work / "models", {"a.tar": image(model_files("a"))})
    assert meshpack.json("validate", "models", "--fix")["summary"]["fixed"] == 1
    assert "a.tar" in meshpack("convert", "models", "--to", "v1beta2", "--write").stderr


def test_a_build_does_not_replace_another_archive_of_its_source(meshpack, work):
    archives = {"a.tar": image(model_files("b")), "b-v1-0-0.tar": image(model_files("c"))}
    write_files(work / "dist", archives)
    assert "another model" in meshpack("build", "dist", "--all", "--output", "dist", status=2).stderr
    assert (work / "dist/b-v1-0-0.tar").read_bytes() == archives["b-v1-0-0.tar"]


def test_versions_of_one_model_become_tags_of_its_repository(meshpack, work, start_oci):
    oci = start_oci()
    for version in "v1.0.0", "v2.0.0":
        write_model(work, version=version)
    built = meshpack.json("build", "acme", "--all", "--output", "dist", "--compression", "best")["archives"]
    pushed = meshpack.json("push", "dist", oci.repository, "--plain-http")["images"]
    assert [each["reference"] for each in pushed] == [f"{oci.host}/team/acme@{each['digest']}" for each in built]
    assert [digest(oci.manifests[each["version"]]) for each in built] == [each["digest"] for each in built]

    write_files(work / "dist", {"acme-v1-0-0.tar": tar_gz({**model_files(), "a.md": "changed"})})
    report = meshpack.json("push", "dist", oci.repository, "--plain-http", status=1)
    assert [each["file"] for each in report["refused"]] == ["dist/acme-v1-0-0.tar"]
    assert [each["unchanged"] for each in report["images"]] == [True]
    assert "leave out the tag" in meshpack("push", "dist", oci.repository + ":x", "--plain-http", status=2).stderr


def test_each_model_is_pushed_to_a_repository_of_its_own(meshpack, work, start_oci):
    oci = start_oci()
    write_files(work / "dist", {"a.tar": image(model_files("acme")), "b.tar": image(model_files("acme"))})
    assert "would both" in meshpack("push", "dist", f"oci://{oci.host}/team", "--plain-http", status=1).stderr
    assert not oci.seen
    write_files(work / "dist", {"b.tar": image(model_files("My Model", "v2.0.0"))})
    lines = meshpack("push", "dist", f"oci://{oci.host}/team", "--plain-http").stdout.splitlines()
    assert [line.split("@")[0] for line in lines] == [f"{oci.host}/team/acme", f"{oci.host}/team/my-model"]
