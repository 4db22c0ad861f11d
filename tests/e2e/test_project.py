"""meshpack.yaml: where it is found, what it sets, and what it may not do."""

import os
import select
import socket

import shutil

import pytest

from support.cli import rules
from support.models import component, layer_files, read_files, relationship, selector, write_files, write_model

ODD = {"components/Odd.json": component("Odd", displayNme="Odd")}
MODEL = "repo/models/acme"


@pytest.fixture
def project(work):
    """Writes the project file of a repository whose one model has a warning."""
    write_model(work / "repo/models", files=ODD)
    return lambda text: write_files(work / "repo", {"meshpack.yaml": text})


@pytest.mark.parametrize(
    "line",
    [
        f"validate {MODEL}",
        f"validate {MODEL}/v1.0.0/components/Odd.json",
        "build acme -p repo/models",
        f"relationship prove {MODEL}",
        f"graph {MODEL}",
    ],
)
def test_it_is_found_from_the_source(meshpack, project, line):
    project("disable: unknown-field\nstrict: true")
    report = meshpack.json(*line.split())
    assert report["project"] == "repo/meshpack.yaml" and report["findings"] == []


def test_diff_takes_the_file_of_the_new_side(meshpack, project, work):
    project("")
    old = write_model(work / "old", files=ODD)
    assert meshpack.json("diff", old, MODEL)["project"] == "repo/meshpack.yaml"
    assert "project" not in meshpack.json("diff", MODEL, old)


def test_it_gives_import_its_target_and_its_strictness(meshpack, project, start_embedded):
    start_embedded("--emulate", "v0.8")
    project("strict: true\ntarget: v0.8")
    done = meshpack("import", "-f", MODEL, status=1)
    assert done.stderr.startswith("note: repo/meshpack.yaml adds --strict --target v0.8\n")
    assert meshpack.json("list")["models"] == []


def test_flags_win_and_the_nearest_file_stands_alone(meshpack, project, work):
    project("strict: true\ndisable: [unknown-path]")
    meshpack("validate", MODEL, status=1)
    for flag in ("--strict=false", "--disable=unknown-field", "--no-project"):
        meshpack("validate", MODEL, flag)
    project("disable: [unknown-field]")
    for flag in ("--disable=unknown-path", "--rule=unknown-field"):
        assert rules(meshpack.json("validate", MODEL, flag)) == ["unknown-field"]
    write_files(work / MODEL, {"meshpack.yaml": "# nothing\n"})
    assert rules(meshpack.json("validate", MODEL)) == ["unknown-field"]
    assert "separate runs" in meshpack("validate", MODEL, "repo/models", status=2).stderr


@pytest.mark.parametrize("cwd, source", [(".", MODEL), ("repo", "models"), (MODEL, "."), ("elsewhere", f"../{MODEL}")])
def test_paths_start_from_the_file(meshpack, project, work, cwd, source):
    wrong = relationship(sink=selector("Widget", "other", sink="configuration.spec.gone"))
    write_files(work / MODEL, {"v1.0.0/relationships/wrong.json": wrong})
    write_model(work / "elsewhere", "other")
    project("with: [../elsewhere/other]\nbaseline: ci/baseline.json\nstrict: true")
    assert "--update-baseline" in meshpack("validate", source, cwd=work / cwd, status=2).stderr
    meshpack("validate", source, "--update-baseline", cwd=work / cwd)
    assert "unknown-path" in (work / "repo/ci/baseline.json").read_text()
    assert meshpack.json("validate", MODEL)["summary"]["baselined"] == 2


def test_it_is_neither_packed_nor_read_as_a_definition(meshpack, work):
    folder = write_model(work)
    digest = meshpack.json("build", folder)["digest"]
    write_files(folder, {"meshpack.yaml": "strict: true", "components/meshpack.yaml": "strict: true"})
    report = meshpack.json("build", folder)
    assert report["digest"] == digest and report["findings"] == []
    assert not [path for path in layer_files(work / report["file"]) if "meshpack" in path]
    assert meshpack.json("validate", folder / "meshpack.yaml", folder / "model.json")["summary"]["models"] == 1
    assert "holds settings" in meshpack("inspect", folder / "meshpack.yaml", status=2).stderr


@pytest.mark.parametrize(
    "text",
    [b"\xef\xbb\xbfstrict: true\r\n", "strict: yes".encode("utf-16"), '{"strict": true}', "---\nwith:\nstrict: on"],
)
def test_it_is_read_as_people_save_it(meshpack, project, text):
    project(text)
    meshpack("validate", MODEL, status=1)


@pytest.mark.parametrize(
    "text, message",
    [
        ("\nstrcit: true", "2:1: there is no key `strcit`\n  help: did you mean `strict`?"),
        ("server: localhost", "1:1: there is no key `server`"),
        ("strict: 1", "1:9: `strict` must be true or false"),
        ("target: v9", "1:9: --target cannot be `v9`"),
        ("baseline: [a, b]", "1:11: `baseline` takes one text"),
        ("with: [models, '']", "1:16: `with` takes a list of texts"),
        ("with: gone.tar", "1:7: repo/gone.tar does not exist"),
        ("disable: [syntax]", "1:11: syntax is an error"),
        ("disable: [unknown-pth]", "1:11: there is no rule"),
        ("- strict", "1:1: keys such as"),
        ("strict: true\n---\nstrict: true", "3:1: a second document"),
        ("strict: true\nstrict: false", "2:1: "),
        ("with: [", "2:1: "),
    ],
)
def test_fault_names_its_place(meshpack, project, text, message):
    project(text + "\n")
    assert f"error: repo/meshpack.yaml:{message}" in meshpack("validate", MODEL, status=2).stderr


def test_other_spelling_is_not_passed_over(meshpack, project, work):
    write_files(work / "repo", {"meshpack.yml": "strict: true"})
    assert "is called meshpack.yaml" in meshpack("validate", MODEL, status=2).stderr


@pytest.mark.parametrize(
    "address",
    ["oci://{}/a:b", "HTTP://me:secret@{}/a.tar", "{}/a@sha256:" + "0" * 64, "./{}/a@sha256:" + "0" * 64, "sheets"],
)
def test_it_cannot_cause_a_request(meshpack, project, work, address):
    with socket.create_server(("127.0.0.1", 0)) as server:
        host = f"127.0.0.1:{server.getsockname()[1]}"
        write_files(
            work / "repo/sheets", {"Models.csv": f"model,registrant,sourceURL\nother,github,oci://{host}/a:b\n"}
        )
        project(f"with: '{address.format(host)}'")
        flags = ["--plain-http", "--username", "me", "--password-stdin", "--timeout", "1s"]
        done = meshpack("validate", "models", *flags, stdin="secret", cwd=work / "repo", status=2)
        assert "sent your credentials" in done.stderr and "secret" not in done.stderr
        assert select.select([server], [], [], 0)[0] == []


@pytest.mark.parametrize("path", ["../outside.json", "link/outside.json", "dangling.json", ".git/hooks/a"])
def test_it_cannot_have_a_file_written_outside_the_project(meshpack, project, work, path):
    os.symlink("..", work / "repo/link")
    os.symlink("../outside.json", work / "repo/dangling.json")
    project(f"baseline: {path}")
    assert "not written" in meshpack("validate", MODEL, "--update-baseline", status=2).stderr
    assert not (work / "outside.json").exists() and not (work / "repo/.git").exists()


def test_no_report_replaces_it_or_its_baseline(meshpack, project, work):
    project("baseline: b.json")
    meshpack("validate", MODEL, "--update-baseline")
    before = read_files(work)
    for name in ("meshpack.yaml", "b.json"):
        meshpack("validate", MODEL, "--report", f"json=repo/{name}", status=2)
    assert read_files(work) == before


def test_scope_reaches_sync_and_troubles_no_other_mode(meshpack, project, work, registry):
    for name in ("acme-old", "foreign"):
        meshpack("import", write_model(work / "earlier", name))
    project("scope: [acme*]\nwith: models")
    meshpack("sync", "models", "--prune", cwd=work / "repo")
    assert [row["name"] for row in meshpack.json("list")["models"]] == ["acme", "foreign"]
    for line in ("export foreign -l ../out", "verify --model foreign", "crd models/acme"):
        meshpack(*line.split(), cwd=work / "repo")


def test_scope_does_not_make_a_part_remove_its_neighbours(meshpack, project, work, registry):
    write_model(work / "repo/models", "acme-two")
    project("scope: [acme*]")
    meshpack("sync", "repo/models")
    assert "repo/models/acme-two/v1.0.0" in meshpack("sync", MODEL, "--prune", status=2).stderr
    meshpack("sync", MODEL, "--prune", "--scope", "acme")
    meshpack("verify", "repo/models/acme-two", "--strict")
    assert [row["name"] for row in meshpack.json("list")["models"]] == ["acme", "acme-two"]


def test_scope_does_not_make_one_archive_remove_its_neighbours(meshpack, project, work, registry):
    other = write_model(work / "repo/models", "acme-two")
    project("scope: [acme*]")
    meshpack("build", "repo/models", "--all", "--output", "repo/dist")
    meshpack("sync", "repo/dist")
    shutil.rmtree(other)
    assert "acme-two-v1-0-0.tar" in meshpack("sync", "repo/dist/acme-v1-0-0.tar", "--prune", status=2).stderr
    assert meshpack.json("sync", "repo/models", "--prune")["summary"]["remove"] == 1


def test_the_baseline_of_a_folder_holds_for_its_build(meshpack, project, work, start_embedded):
    write_model(work / "repo/models", "beta")
    project("strict: true\nbaseline: known.json")
    meshpack("validate", "repo/models", "--update-baseline")
    meshpack("build", "repo/models", "--all", "--output", "repo/dist")
    meshpack("sync", "repo/dist", "--server", start_embedded().url)
    meshpack("validate", "repo/dist/acme-v1-0-0.tar", "repo/models")
    for folder in (
        write_model(work / "a", "beta", files=ODD),
        write_model(work / "b", version="v2.0.0", files=ODD),
        write_model(work / "c", files={"components/Even.json": component("Even", displayNme="Even")}),
    ):
        meshpack("build", folder, "--output", f"repo/{folder.parts[-3]}.tar")
        meshpack("validate", f"repo/{folder.parts[-3]}.tar", status=1)


def test_accepting_breaks_into_its_baseline_succeeds(meshpack, project, work):
    project("baseline: known.json")
    old = write_model(work / "old", files={**ODD, "components/Gone.json": component("Gone")})
    meshpack("diff", old, MODEL, "--update-baseline")
    meshpack("diff", old, MODEL, "--breaking")
