"""Many models in one run."""

import pytest

from support.cli import findings
from support.models import component, layer_files, model_files, relationship, write_files, write_model


def write_catalog(folder, count):
    """Every third model has an error, and every other a warning."""
    for number in range(count):
        files = model_files(f"m{number:03}")
        files["components/Broken.json"] = "{" if number % 3 == 0 else None
        files["components/Odd.json"] = component("Odd", displayNme="Odd") if number % 2 == 0 else None
        write_files(folder / f"m{number:03}/v1.0.0/v1.0.0", files)


@pytest.mark.threads
def test_report_is_the_same_for_any_number_of_threads(meshpack, work):
    write_catalog(work / "models", 150)
    one, many = (meshpack("validate", "models", env={"MESHPACK_THREADS": n}, status=1).stdout for n in ("1", "6"))
    assert one == many
    report = meshpack.json("validate", "models", status=1)
    assert [report["summary"][key] for key in ("models", "errors", "warnings")] == [150, 50, 75]
    files = [finding["file"] for finding in report["findings"]]
    assert files == sorted(files)


@pytest.mark.threads
def test_build_all_goes_on_past_a_bad_model(meshpack, work):
    write_catalog(work / "models", 7)
    report = meshpack.json("build", "models", "--all", "--output", "dist", status=1)
    expected = [f"dist/m{number:03}-v1-0-0.tar" for number in (1, 2, 4, 5)]
    assert [archive["file"] for archive in report["archives"]] == expected
    assert sorted(str(path.relative_to(work)) for path in (work / "dist").iterdir()) == expected
    assert sorted(layer_files(work / expected[0])) == sorted(model_files())


def test_build_all_keeps_both_of_two_models_with_one_name(meshpack, work):
    write_model(work / "models/a")
    write_model(work / "models/b", files={"components/More.json": component("More")})
    first, second = (archive["file"] for archive in meshpack.json("build", "models", "--all")["archives"])
    assert len(layer_files(work / second)) == len(layer_files(work / first)) + 1


def test_build_needs_to_be_told_which_of_several(meshpack, work):
    write_model(work, version="v1.0.0")
    write_model(work, version="v2.0.0")
    shown = meshpack("build", "acme", status=2).stderr
    assert "holds 2 models" in shown and "acme/v1.0.0" in shown and "--all" in shown


def test_definition_outside_any_model_is_not_passed_over_in_silence(meshpack, work):
    write_model(work / "models")
    write_files(work / "models", {"Stray.json": component("Stray")})
    [note] = findings(meshpack.json("validate", "models"), "skipped-file")
    assert note["file"] == "models/Stray.json"


def test_several_sources_are_all_checked(meshpack, work):
    write_model(work, "good")
    write_model(work, "bad", files={"components/Broken.json": "{"})
    report = meshpack.json("validate", "bad", "good", "good/v1.0.0/components/Widget.json", status=1)
    assert [report["summary"][key] for key in ("models", "components", "errors")] == [2, 5, 1]


@pytest.mark.parametrize(
    "line, count",
    [("validate --fix", "fixed"), ("relationship prove", "proven"), ("convert --to v1alpha3 --write", "converted")],
)
def test_a_run_goes_on_past_a_model_that_cannot_be_loaded(meshpack, work, line, count):
    huge = write_model(work / "models", "a")
    for number in range(17):
        with open(huge / f"components/{number}.json", "wb") as sparse:
            sparse.truncate(64 << 20)
    link = relationship(model_name="b", evaluationQuery="old", schemaVersion="relationships.meshery.io/v1beta2")
    write_model(work / "models", "b", files={"relationships/edge-non-binding-reference-target.json": link})
    report = meshpack.json(*line.split(), "models", status=1)
    assert [(each["rule"], each["file"]) for each in report["findings"]] == [("unreadable-model", "models/a/v1.0.0")]
    assert report["summary"][count] == 1
