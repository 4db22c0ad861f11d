"""Parsing of the command line, help, and what every command has in common."""

import json
import re
import subprocess

import pytest

from support.cli import ROOT
from support.models import write_model

HIDDEN = ["complete", "manpages"]


def command_names(meshpack):
    return re.findall(r"^  ([a-z]+(?: [a-z]+)?)  +\S", meshpack("--help").stdout, re.MULTILINE)


def test_every_command_has_help_with_an_example(meshpack):
    names = command_names(meshpack)
    assert names[:3] == ["init", "validate", "explain"]
    assert len(names) + len(HIDDEN) == len(list((ROOT / "cmd/commands").glob("*.c")))
    for name in names:
        shown = meshpack(*name.split(), "--help").stdout
        assert f"Usage: meshpack {name} [options]" in shown
        assert re.search(r"^Examples:\n  meshpack ", shown, re.MULTILINE), name
        assert shown == meshpack("help", *name.split()).stdout
        assert all(len(line) <= 100 or line.startswith("  meshpack ") for line in shown.splitlines()), name


def test_no_command_is_wrong_usage_and_shows_the_overview(meshpack):
    done = meshpack(status=2)
    assert done.stdout == "" and done.stderr == meshpack("--help").stdout


def test_family_alone_lists_its_commands(meshpack):
    shown = meshpack("relationship", status=2).stderr
    assert "relationship list" in shown and "  build" not in shown


def test_version_is_the_same_in_every_form(meshpack):
    version = meshpack.json("version")["version"]
    assert re.fullmatch(r"\d+\.\d+\.\d+", version)
    assert meshpack("--version").stdout == meshpack("version").stdout == f"meshpack {version}\n"


@pytest.mark.parametrize(
    "line, message",
    [
        ("biuld demo", "did you mean `meshpack build`"),
        ("model valdate", "did you mean `meshpack validate`"),
        ("relationship lst", "did you mean `meshpack relationship list`"),
        ("help biuld", "did you mean `meshpack build`"),
        ("xylophone", "`meshpack help` lists"),
        ("validate --strcit", "did you mean --strict?"),
        ("validate --base x", "did you mean --baseline?"),
        ("validate -strict", "did you mean --strict?"),
        ("validate -Z", "has no option -Z"),
        ("validate --strict=maybe", "--strict takes no value"),
        ("validate --baseline", "--baseline needs a value: FILE"),
        ("validate --baseline --strict", "--baseline needs a value"),
        ("validate --format xml", "choose one of: text, json, sarif, junit, github"),
        ("validate --report sarif", "--report needs FORMAT=FILE"),
        ("validate --timeout soon .", "--timeout"),
        ("validate --disable unknown-pth", "did you mean unknown-path?"),
        ("validate --disable syntax", "cannot be disabled"),
        ("validate --update-baseline", "needs --baseline FILE"),
        ("validate nowhere", "nowhere does not exist"),
        ("init", "needs NAME"),
        ("init a b c", "2 arguments too many"),
        ("import -f demo other", "takes one SOURCE"),
        ("import other --file demo", "takes one SOURCE"),
        ("import -f demo -f other", "takes one SOURCE"),
        ("help build validate", "describes one command"),
        ("help relationship new list", "describes one command"),
    ],
)
def test_wrong_usage_says_what_to_type(meshpack, line, message):
    done = meshpack(*line.split(), status=2)
    assert message in done.stderr and done.stdout == ""


@pytest.mark.parametrize("line", ["biuld", "validate --strcit", "validate nowhere"])
def test_wrong_usage_is_one_json_object_too(meshpack, line):
    report = meshpack.json(*line.split(), status=2)
    assert report["findings"] == [] and report["error"]["exitCode"] == 2 and report["error"]["message"]


@pytest.mark.parametrize(
    "line",
    [
        "init demo -o yaml -p out",
        "init -oyaml -p=out demo",
        "model init --output-format=yaml --path out -- demo",
        "--config other.yaml model init demo -o yaml -p out",
        "exp model init demo -o json -o yaml --path=out --verbose=false",
    ],
)
def test_flags_are_read_in_any_place_and_spelling(meshpack, work, line):
    meshpack(*line.split())
    assert (work / "out/demo/v0.1.0/model.yaml").is_file()


def test_unwritable_output_is_a_failure(meshpack, work):
    folder = write_model(work)
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [meshpack.binary, "validate", folder], env=meshpack.env, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 3 and "cannot write to standard output" in done.stderr


def test_reader_that_stops_early_changes_no_verdict(meshpack, work):
    folder = write_model(work)
    with subprocess.Popen([meshpack.binary, "validate", folder], env=meshpack.env, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 0


def test_json_goes_alone_to_standard_output(meshpack, work):
    folder = write_model(work, files={"components/Broken.json": "{"})
    done = meshpack("build", folder, "--format=json", status=1)
    assert json.loads(done.stdout)["summary"]["errors"] == 1 and done.stderr == ""
