"""`generate` on a model that exists."""

import json
import shutil

import pytest
import yaml
from support.cli import ROOT, findings, rules
from support.crds import INTEGER, STRING, crd, record, stream, version
from support.models import component, read_files, relationship, write_files

ISTIO = ROOT / "examples" / "istio"
LINK = "relationships/target.json"
RENAMED = crd(spec=record(size=INTEGER, targetName=STRING))


def generate(meshpack, *documents, flags=(), **options):
    return meshpack.json("generate", "acme", "--from", "-", *flags, stdin=stream(*documents), **options)


def changes(report):
    return {component["file"].split("/")[-1]: component["change"] for component in report["components"]}


def load(path):
    return json.loads(path.read_text())


@pytest.fixture
def folder(meshpack, work):
    """A generated model, then styled and given a relationship."""
    generate(meshpack, crd("Gadget"), crd())
    folder = work / "acme/v0.1.0"
    widget = load(folder / "components/Widget.json")
    widget["styles"]["shape"], widget["displayName"], widget["metadata"]["owner"] = "star", "The Widget", "platform"
    return write_files(folder, {"components/Widget.json": json.dumps(widget), LINK: relationship()})


def test_the_same_crds_change_nothing(meshpack, folder):
    before = read_files(folder)
    done = meshpack("generate", "acme", "--from", "-", stdin=stream(crd("Gadget"), crd()))
    assert done.stdout == "Read 2 CRDs.\nacme/v0.1.0 is up to date: 2 components and 1 relationship.\n"
    assert read_files(folder) == before


def test_a_model_without_version_folders_is_updated_where_it_is(meshpack, work, folder):
    folder.rename(work / "flat")
    (work / "acme").rmdir()
    flat = (work / "flat").rename(work / "acme")
    report = generate(meshpack, crd("Gadget"), crd(), crd("Gizmo"))
    assert (report["folder"], report["summary"]["added"], report["summary"]["relationships"]) == ("acme", 1, 1)
    assert generate(meshpack, crd("Gadget"), RENAMED, flags=["--version", "v0.2.0"])["summary"]["broken"] == 1
    assert sorted(path.name for path in flat.iterdir()) == ["components", "model.json", "relationships"]
    assert load(flat / "model.json")["model"]["version"] == "v0.2.0"
    assert rules(meshpack.json("validate", flat)).count("model-mismatch") == 0


def test_a_version_that_is_served_but_no_longer_taken_is_told_apart(meshpack):
    both = crd(versions=[version("v1", storage=True), version("v1beta1")])
    generate(meshpack, both, flags=["--all-versions"])
    (note,) = generate(meshpack, both)["findings"]
    assert "versions taken from its CRD" in note["message"] and "--all-versions" in note["help"]


def test_newer_crds_update_schemas_and_keep_the_rest(meshpack, folder):
    (folder / "components/Widget.json").rename(folder / "components/moved.json")
    before, widget = read_files(folder), load(folder / "components/moved.json")
    newer = crd(versions=[version("v1"), version("v2", record(target=STRING, colour=STRING))])
    report = generate(meshpack, crd("Gadget"), newer, crd("Gizmo"))
    assert changes(report) == {"Gadget.json": "unchanged", "moved.json": "updated", "Gizmo.json": "added"}
    assert (report["findings"], report["broken"]) == ([], [])
    updated = load(folder / "components/moved.json")
    assert updated["component"]["version"] == "acme.example.com/v2" and "colour" in updated["component"]["schema"]
    assert {**updated, "component": None} == {**widget, "component": None}
    assert [path for path, content in before.items() if (folder / path).read_bytes() != content] == [
        "components/moved.json"
    ]


def test_only_paths_that_the_new_crds_broke_are_listed_as_broken(meshpack, folder):
    misspelt = relationship("Widget", "Gadget")
    misspelt["selectors"][0]["allow"]["to"][0]["patch"]["mutatedRef"] = [["configuration", "spec", "taget"]]
    (folder / LINK).unlink()
    write_files(folder, {"relationships/both.yaml": stream(misspelt, relationship())})
    report = generate(meshpack, crd("Gadget"), RENAMED)
    assert len(findings(report, "unknown-path")) == 2
    pointer = "/selectors/0/allow/to/0/patch/mutatedRef/0/2"
    file = "acme/v0.1.0/relationships/both.yaml"
    assert report["broken"] == [
        {"file": file, "pointer": pointer, "rule": "unknown-path", "subject": "configuration.spec.target"}
    ]
    assert findings(report) == findings(meshpack.json("validate", "acme/v0.1.0"))


@pytest.mark.parametrize("flag, status, last", [("--strict", 1, "Wrote nothing"), ("--dry-run", 0, "Would update")])
def test_a_break_can_be_seen_before_it_is_made(meshpack, folder, flag, status, last):
    before = read_files(folder)
    done = meshpack("generate", "acme", flag, "--from", "-", stdin=stream(crd("Gadget"), RENAMED), status=status)
    assert f"broken    configuration.spec.target in acme/v0.1.0/{LINK}:" in done.stdout
    assert done.stdout.splitlines()[-1].startswith(last) and read_files(folder) == before


def test_a_component_without_its_crd_stays_until_it_is_pruned(meshpack, folder):
    write_files(folder, {"components/Own.json": component("Own")})
    (note,) = findings(generate(meshpack, crd()))
    assert (note["rule"], note["file"]) == ("stale-component", "acme/v0.1.0/components/Gadget.json")
    report = generate(meshpack, crd(), flags=["--prune"])
    assert [(broken["rule"], broken["subject"]) for broken in report["broken"]] == [("unknown-component", "Gadget")]
    assert list(read_files(folder / "components")) == ["Own.json", "Widget.json"]


def test_a_further_api_version_is_styled_like_the_first(meshpack, folder):
    report = generate(meshpack, crd("Gadget"), crd(versions=[version("v1"), version("v2")]), flags=["--all-versions"])
    assert changes(report) == {"Gadget.json": "unchanged", "Widget.json": "unchanged", "Widget-v2.json": "added"}
    assert load(folder / "components/Widget-v2.json")["styles"]["shape"] == "star"


def test_components_that_share_a_yaml_file_stay_in_it(meshpack, folder):
    paths = [folder / "components/Gadget.json", folder / "components/Widget.json"]
    write_files(folder, {"components/all.yaml": stream(*map(load, paths), component("Own"))})
    for path in paths:
        path.unlink()
    generate(meshpack, RENAMED, flags=["--prune"])
    widget, own = yaml.safe_load_all((folder / "components/all.yaml").read_text())
    assert "targetName" in widget["component"]["schema"] and own == component("Own")


def test_a_new_version_starts_from_the_one_before_it(meshpack, work, folder):
    pinned = "# Keep me.\n" + stream(relationship(model={"name": "acme", "model": {"version": "v0.1.0"}}))
    (folder / LINK).unlink()
    extras = {"relationships/a.yaml": pinned, ".meshpackignore": "notes/\n", "notes/todo.txt": "Icons."}
    write_files(folder, {**extras, ".git/HEAD": "x"})
    before = read_files(folder)
    for later in "v0.10.0", "v0.10.0-rc.1":
        generate(meshpack, crd("Gadget"), crd(), crd("Later"), flags=["--version", later])

    report = generate(meshpack, crd("Gadget"), RENAMED, flags=["--version", "v0.9.0"])
    after = read_files(work / "acme/v0.9.0")
    assert read_files(folder) == before and set(after) == set(before) - {".git/HEAD"}
    assert after["relationships/a.yaml"].decode() == pinned.replace("v0.1.0", "v0.9.0")
    assert json.loads(after["components/Widget.json"])["styles"]["shape"] == "star"
    assert [broken["file"] for broken in report["broken"]] == ["acme/v0.9.0/relationships/a.yaml"]
    assert rules(meshpack.json("validate", "acme/v0.9.0"), "warning") == ["unknown-path"]
    assert generate(meshpack, crd())["folder"] == "acme/v0.10.0"


@pytest.mark.parametrize("content", ["{", relationship(kind="sideways")])
def test_a_model_with_errors_is_left_alone(meshpack, folder, content):
    before = read_files(write_files(folder, {LINK: content}))
    assert LINK in meshpack("generate", "acme", "--from", "-", stdin=stream(RENAMED), status=1).stderr
    assert read_files(folder) == before


def assert_proven(meshpack, source):
    assert meshpack.json("validate", "--strict", "--verbose", source)["findings"] == []
    proofs = meshpack.json("relationship", "prove", source)["proofs"]
    assert [[verdict["verdict"] for verdict in proof["verdicts"].values()] for proof in proofs] == [["proven"] * 2] * 2


def test_the_istio_example_is_clean_proven_and_registers_whole(meshpack, registry):
    assert_proven(meshpack, ISTIO)
    meshpack("import", ISTIO)
    assert registry.counts() == {"models": 1, "components": 3, "relationships": 2, "orphans": 0}


def test_the_istio_example_holds_against_the_real_crds(meshpack, work, shared):
    shutil.copytree(ISTIO, work / "istio/v0.1.0")
    report = meshpack.json("generate", "istio", "--strict", "--from", shared / "crds/istio.tar.gz")
    assert (report["summary"]["updated"], report["summary"]["added"], report["broken"]) == (3, 12, [])
    assert_proven(meshpack, "istio")
