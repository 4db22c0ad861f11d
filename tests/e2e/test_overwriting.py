"""What a command writes replaces nothing that it reads or has not read, and keeps what the old file had."""

import json
import os
import subprocess

import pytest
from support.crds import crd, stream
from support.designs import design
from support.models import as_bytes, component, read_files, write_files, write_model

MODEL = "acme/v1.0.0/model.json"
WIDGET = "acme/v1.0.0/components/Widget.json"


@pytest.mark.parametrize(
    "line",
    [
        f"validate acme --report json={MODEL}",
        f"validate --report json={MODEL}",
        f"validate acme --fix --report json={WIDGET}",
        f"validate acme --disable no-such-rule --report json={MODEL}",
        f"validate {WIDGET} --report json={MODEL}",
        "validate acme --report json=link.json",
        "validate acme --report text=acme/v1.0.0/.meshpackignore",
        "validate acme --with other --report json=other/v1.0.0/model.json",
        "validate acme --baseline known.json --report json=known.json",
        "validate acme.tar --report json=./acme.tar",
        f"build v1.0.0 --path acme --output {MODEL}",
        f"import -f acme --report json={MODEL}",
        f"verify acme --report json={MODEL}",
        f"graph acme --output {WIDGET}",
        f"crd acme --output {WIDGET}",
        "crd schema.json --group example.com --kind Widget --output schema.json",
        "evaluate design.json --with acme --output design.json",
        f"evaluate design.json --with acme --output {MODEL}",
        f"relationship prove acme --save-design {MODEL}",
    ],
)
def test_output_never_replaces_an_input(meshpack, work, line):
    write_model(work, files={".meshpackignore": "drafts/\n"})
    write_model(work, "other")
    write_files(work, {"design.json": design([]), "schema.json": {"type": "object"}})
    (work / "link.json").symlink_to(MODEL)
    meshpack("build", "acme", "--output", "acme.tar")
    meshpack("validate", "acme", "--baseline", "known.json", "--update-baseline")
    before = read_files(work)
    assert meshpack(*line.split(), status=2).stderr.count("would replace its own source") == 1
    assert read_files(work) == before


def test_baseline_never_replaces_a_definition(meshpack, work):
    write_model(work)
    before = read_files(work)
    assert "no baseline file" in meshpack("validate", "--baseline", MODEL, "--update-baseline", status=1).stderr
    assert read_files(work) == before


def test_file_named_by_the_command_never_replaces_an_input(meshpack, work):
    write_files(work, {"widgets.example.com.yaml": "type: object\n"})
    line = "crd widgets.example.com.yaml --group example.com --kind Widget --output ."
    assert "its own source" in meshpack(*line.split(), status=2).stderr
    assert (work / "widgets.example.com.yaml").read_text() == "type: object\n"


@pytest.mark.parametrize(
    "line", ["validate --report json=out", "validate --baseline out --update-baseline", "build . --output out"]
)
def test_earlier_output_inside_the_model_is_replaced(meshpack, work, line):
    folder = write_model(work)
    meshpack(*line.split(), cwd=folder)
    first = (folder / "out").stat().st_ino
    meshpack(*line.split(), cwd=folder)
    assert (folder / "out").stat().st_ino != first


@pytest.mark.parametrize("path, redirect", [("/dev/stdout", ">>"), ("/dev/fd/5", "5>>"), ("link", "2>>")])
def test_descriptor_is_written_where_it_stands(meshpack, work, path, redirect):
    write_model(work)
    (work / "link").symlink_to("/dev/stderr")
    (work / "log.txt").write_text("earlier\n")
    script = f'{{ "$0" validate acme --report json={path} && echo later >&{redirect[:-2] or 1}; }} {redirect} log.txt'
    subprocess.run(["sh", "-c", script, meshpack.binary], cwd=work, env=meshpack.env, check=True, capture_output=True)
    log = (work / "log.txt").read_text()
    assert log.startswith("earlier\n") and log.endswith("later\n") and '"ok": true' in log


@pytest.mark.parametrize("more", [[], ["--dry-run"], ["--version", "v2.0.0"]])
def test_generate_keeps_a_file_in_an_ignored_folder(meshpack, work, more):
    write_model(work, files={".meshpackignore": "components/\n"})
    write_files(work, {"crds.yaml": stream(crd("Widget"))})
    before = read_files(work)
    assert f"{WIDGET} already exists" in meshpack("generate", "acme", "-f", "crds.yaml", *more, status=1).stderr
    assert read_files(work) == before


def test_file_that_changed_after_it_was_read_is_kept(meshpack, work):
    write_model(work)
    write_files(work, {"crds.yaml": stream(crd("Widget"), crd("Gizmo"))})
    write_model(work, "other")
    meshpack("build", "other", "--output", "built.tar")
    os.mkfifo(work / "other.tar")
    command = [meshpack.binary, "generate", "acme", "-f", "crds.yaml", "--with", "other.tar"]
    with subprocess.Popen(command, cwd=work, env=meshpack.env, stderr=subprocess.PIPE, text=True) as run:
        with open(work / "other.tar", "wb") as pipe:  # which is opened once the model has been read
            write_files(work, {WIDGET: component("Widget", description="by hand")})
            pipe.write((work / "built.tar").read_bytes())
        assert f"{WIDGET} changed after it was read" in run.stderr.read()
    assert run.returncode == 1
    assert json.loads((work / WIDGET).read_text())["description"] == "by hand"
    assert not (work / "acme/v1.0.0/components/Gizmo.json").exists()


@pytest.mark.parametrize(
    "line, old, new",
    [
        ("validate acme --fix", WIDGET, WIDGET),
        ("convert acme --to v1beta2 --write", WIDGET, WIDGET),
        ("convert acme -o yaml --write", WIDGET, WIDGET.replace("json", "yaml")),
        ("generate acme -f crds.yaml --version v2.0.0", MODEL, "acme/v2.0.0/model.json"),
        ("generate acme -f crds.yaml --version v2.0.0", "acme/v1.0.0/notes.txt", "acme/v2.0.0/notes.txt"),
    ],
)
def test_owner_and_mode_are_kept(meshpack, work, line, old, new):
    widget = component("Widget", status=None if "--fix" in line else "enabled")
    write_model(work, files={"components/Widget.json": widget, "notes.txt": "notes"})
    write_files(work, {"crds.yaml": stream(crd("Gizmo"))})
    (work / old).chmod(0o750)
    if os.geteuid() == 0:
        os.chown(work / old, 1234, 5678)
    before = (work / old).stat()
    meshpack(*line.split())
    after = (work / new).stat()
    assert after.st_ino != before.st_ino
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-16", "utf-8-sig"])
def test_convert_keeps_the_encoding(meshpack, work, encoding):
    text = as_bytes(component("Widget")).decode()
    write_model(work, files={"components/Widget.json": text.encode(encoding)})
    meshpack("convert", "acme", "--to", "components.meshery.io/v1beta2", "--write")
    assert (work / WIDGET).read_bytes() == text.replace("io/v1beta1", "io/v1beta2").encode(encoding)
