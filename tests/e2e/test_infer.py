"""What `relationship infer` writes, and `relationship remove`, `list DIR` and `new` beside it."""

import json
import shlex

import pytest
from support.cli import findings, rules
from support.crds import STRING, array, crd, record, stream
from support.inferring import KEYED, NAMED, infer, linked, manifest, states, write_kinds, write_samples
from support.models import read_files, relationship, selector, write_files

SECRET = "kubernetes/Secret"
SOURCE = record(name=STRING, kind={**STRING, "enum": ["Repo", "Bucket"], "default": "Repo"})
APP = {"secretName": STRING, "tls": record(caSecretRef=NAMED), "sourceRef": SOURCE, "appRefs": array(NAMED)}
KINDS = {"App": {**APP, "mirrorRepo": STRING, "note": STRING}, "Repo": None, "Bucket": None}
DOUBTFUL = ("spec.mirrorRepo", "Repo")
NEW = ["relationship", "new", "acme", "--triple", "edge/non-binding/reference"]


@pytest.fixture
def acme(work):
    return write_kinds(work, KINDS)


@pytest.fixture
def inferred(meshpack, acme):
    infer(meshpack, "--write")
    return acme


def pairs(meshpack, folder="acme"):
    rows = meshpack.json("relationship", "list", folder)["relationships"]
    return sorted(f"{','.join(row['from'])}>{','.join(row['to'])}" for row in rows)


def chain(count):
    """An App that refers to `count` others."""
    names = [f"a{i}" for i in range(count)]
    return [manifest("App", "web", appRefs=[{"name": name} for name in names]), *(manifest("App", n) for n in names)]


def test_without_write_it_only_lists(meshpack, acme):
    before = read_files(acme)
    lines = [" ".join(line.split()) for line in meshpack("relationship", "infer", "acme").stdout.splitlines()]
    assert "App spec.sourceRef.name Bucket kind enum sure new" in lines
    assert "App spec.mirrorRepo Repo name doubtful new" in lines
    assert lines[-1] == "--write writes 5 references in 4 files." and read_files(acme) == before


def test_each_pair_gets_one_valid_proven_file_that_registers(meshpack, inferred, registry):
    assert pairs(meshpack) == ["App>App", "Bucket>App", "Repo>App", f"{SECRET}>App"]
    meshpack("validate", "acme", "--strict")
    assert "4 proven, 0 failed" in meshpack("relationship", "prove", "acme").stdout
    meshpack("import", "acme")
    meshpack("verify", "acme")
    assert len(registry.sql("select id from relationship_definition_dbs")) == 4


def test_a_long_table_ends_in_what_is_left_to_judge(meshpack, work):
    write_kinds(work, {"App": {"mirrorRepo": STRING, **{f"s{i}SecretName": STRING for i in range(60)}}, "Repo": None})

    def rows(*flags):
        lines = meshpack("relationship", "infer", "acme", *flags).stdout.splitlines()
        return [line.split()[1] for line in lines if line.startswith("App")]

    assert rows("--write")[60:] == rows() == rows("--verbose")[60:] == ["spec.mirrorRepo"]


def test_a_kind_of_two_groups_is_named(meshpack, work):
    app = crd("App", record(diskRef=NAMED, secretName=STRING), group="a.example.com")
    (work / "crds.yaml").write_text(stream(app, *(crd("Disk", group=f"{g}.example.com") for g in "ab")))
    done = meshpack("generate", "acme", "--from", "crds.yaml", "--infer")
    assert "API group has Disk." in done.stderr and "0 relationships" not in done.stdout
    samples = manifest("App", "web", "a.example.com/v1", diskRef={"name": "d"}), manifest(
        "Disk", "d", "b.example.com/v1"
    )
    assert linked(meshpack, *samples) == ["Disk/d>web"]


def test_evaluate_points_to_examples_for_an_inferred_array(meshpack, work, inferred):
    evaluate = ["evaluate", write_samples(work, *chain(5)), "--with", "acme", "--strict"]
    (finding,) = findings(meshpack.json(*evaluate, status=1))
    meshpack(*shlex.split(finding["help"].split("`")[3])[1:], "samples.yaml")
    meshpack(*evaluate)


def test_a_second_run_changes_nothing(meshpack, inferred):
    before = read_files(inferred)
    assert infer(meshpack, "--write")["written"] == [] and read_files(inferred) == before


def test_the_kind_decides_between_namesakes(meshpack, inferred):
    given = {"default": {}, "repo": {"kind": "Repo"}, "bucket": {"kind": "Bucket"}}
    apps = [manifest("App", name, sourceRef={"name": "x", **kind}) for name, kind in given.items()]
    found = linked(meshpack, manifest("Repo", "x"), manifest("Bucket", "x"), manifest("App", "bare"), *apps)
    assert found == ["Bucket/x>bucket", "Repo/x>default", "Repo/x>repo"]


def test_more_elements_extend_the_same_file(meshpack, work, inferred):
    assert len(linked(meshpack, *chain(7))) == 4
    assert len(infer(meshpack, "--write", "--elements", "5")["written"]) == 1
    assert len(linked(meshpack, *chain(7))) == 5
    infer(meshpack, "--write", "--examples", write_samples(work, *chain(7)))
    assert len(linked(meshpack, *chain(7))) == 7 and len(pairs(meshpack)) == 4


def test_doubtful_references_wait_for_all(meshpack, inferred):
    samples = manifest("Repo", "r"), manifest("App", "web", mirrorRepo="r")
    assert linked(meshpack, *samples) == []
    assert states(infer(meshpack, "--write", "--all"))[DOUBTFUL] == "written"
    assert linked(meshpack, *samples) == ["Repo/r>web"]


def test_an_example_confirms_a_guess_and_alone_is_doubtful(meshpack, work, acme):
    samples = write_samples(work, manifest("Repo", "r"), manifest("App", "web", mirrorRepo="r", note="r", absent="r"))
    found = states(infer(meshpack, "--write", "--examples", samples))
    assert (found[DOUBTFUL], found["spec.note", "Repo"]) == ("written", "new") and ("spec.absent", "Repo") not in found


def test_an_example_supplies_an_open_kind(meshpack, work):
    write_kinds(work, {"Policy": {"targetRef": record(name=STRING, kind=STRING)}, "Repo": None})
    assert states(infer(meshpack)) == {("spec.targetRef.name", None): "no-target"}
    samples = manifest("Policy", "p", targetRef={"kind": "Repo", "name": "r"}), manifest("Repo", "r")
    infer(meshpack, "--write", "--examples", write_samples(work, *samples))
    assert linked(meshpack, *samples) == ["Repo/r>p"]


def test_with_supplies_the_kinds_of_other_models(meshpack, work):
    write_kinds(work, {"App": {"vaultRef": NAMED}})
    write_kinds(work, {"Vault": None}, name="safe")
    assert infer(meshpack, "--write")["written"] == []
    infer(meshpack, "--write", "--with", "safe")
    assert pairs(meshpack) == ["safe/Vault>App"]


def test_what_is_left_out_is_said_and_examples_take_it(meshpack, work):
    deep = array(record(b=array(record(c=array(record(secretName=STRING))))))
    write_kinds(work, {"App": {"initContainers": array(record(secretKeyRef=KEYED)), "a": deep}})
    summary = infer(meshpack, "--write")["summary"]
    assert (summary["leftOut"], summary["firstElementsOnly"]) == (1, 1)
    nested = [{"b": [{"c": [{"secretName": "first"}, {"secretName": "second"}]}]}]
    app = manifest("App", "web", initContainers=[{"secretKeyRef": {"name": "init"}}], a=nested)
    samples = app, *(manifest("Secret", name) for name in ("first", "second", "init"))
    assert linked(meshpack, *samples) == ["Secret/first>web"]
    infer(meshpack, "--write", "--examples", "samples.yaml")
    assert len(linked(meshpack, *samples)) == 3


@pytest.mark.parametrize("triple", ["edge/non-binding/reference", "edge/non-binding/network"])
def test_a_hand_written_relationship_is_neither_restated_nor_edited(meshpack, acme, triple):
    ends = selector("Secret", "kubernetes", source="displayName"), selector("App", sink="configuration.spec.secretName")
    name = "relationships/edge-non-binding-reference-secret-app.json"
    before = read_files(write_files(acme, {name: relationship(*ends, triple=triple)}))
    found = states(infer(meshpack, "--write"))
    assert (found["spec.secretName", SECRET], found["spec.tls.caSecretRef.name", SECRET]) == ("hand-written", "written")
    assert before.items() <= read_files(acme).items()
    assert linked(meshpack, manifest("Secret", "s"), manifest("App", "web", secretName="s")) == ["Secret/s>web"]


@pytest.mark.parametrize("way", ["decline", "remove", "delete"])
def test_a_declined_reference_stays_declined_until_it_is_restored(meshpack, acme, way):
    infer(meshpack, "--write", *(["--decline", "App:spec.sourceRef=Bucket"] if way == "decline" else []))
    if way == "remove":
        meshpack("relationship", "remove", "acme", "--from", "Bucket")
    if way == "delete":
        (acme / "relationships/edge-non-binding-reference-bucket-app.json").unlink()
    assert states(infer(meshpack, "--write", "--all"))["spec.sourceRef.name", "Bucket"] == "declined"
    assert pairs(meshpack) == ["App>App", "Repo>App", f"{SECRET}>App"]
    infer(meshpack, "--write", "--restore")
    assert "Bucket>App" in pairs(meshpack)


def test_declining_what_is_written_has_help_that_works(meshpack, inferred):
    said = meshpack("relationship", "infer", "acme", "--decline", "App:spec.tls", status=1).stderr
    meshpack(*shlex.split(said.split("`")[1])[1:])
    app = manifest("App", "web", secretName="a", tls={"caSecretRef": {"name": "b"}})
    infer(meshpack, "--write")
    assert linked(meshpack, app, manifest("Secret", "a"), manifest("Secret", "b")) == ["Secret/a>web"]


@pytest.mark.parametrize(
    "words, status, said",
    [
        (["infer", "--write", "--elements", "0"], 2, "from 1 to 32"),
        (["infer", "--write", "--decline", "App:spec.absent"], 2, "selects no reference"),
        (["infer", "--write", "--decline", "App", "--restore"], 2, "not both"),
        (["infer", "--write", "--all", "--examples", "absent"], 2, "--examples"),
        (["remove"], 2, "needs a FILE"),
        (["remove", "../model.json"], 2, "is no relationship"),
        (["remove", "--from", "App", "--to", "Repo"], 1, "no relationship"),
        (["remove", "--to", "App", "--path", "spec.secret"], 1, "no relationship"),
        (["remove", "--to", "App", "--dry-run"], 0, "Would remove"),
        (["list", "--page", "2"], 2, "for a server's list"),
    ],
)
def test_these_change_nothing(meshpack, inferred, words, status, said):
    before = read_files(inferred)
    done = meshpack("relationship", words[0], "acme", *words[1:], status=status)
    assert said in done.stdout + done.stderr and read_files(inferred) == before


def test_a_damaged_list_of_settled_references_is_an_error(meshpack, acme):
    (acme / ".meshpack-references").write_text("App: spec\n")
    assert "not a list of references" in meshpack("relationship", "infer", "acme", "--write", status=1).stderr


def test_remove_keeps_the_other_kinds_of_a_file(meshpack, acme):
    shared = relationship("Repo", selector("App", sink="configuration.spec.note"))
    shared["selectors"][0]["allow"]["from"].append(selector("Bucket", source="displayName"))
    write_files(acme, {"relationships/shared.json": shared})
    assert pairs(meshpack) == ["Repo,Bucket>App"]
    meshpack("relationship", "remove", "acme", "--from", "Repo")
    assert pairs(meshpack) == ["Bucket>App"]
    meshpack("relationship", "remove", "acme", "shared.json")
    assert pairs(meshpack) == []


def test_remove_refuses_to_unlink_pairs_that_were_not_named(meshpack, acme):
    shared = relationship("Repo", selector("App", sink="configuration.spec.note"))
    allow = shared["selectors"][0]["allow"]
    allow["from"].append(selector("Bucket", source="displayName"))
    allow["to"].append(selector("Repo", sink="configuration.spec.target"))
    before = read_files(write_files(acme, {"relationships/shared.json": shared}))
    said = meshpack("relationship", "remove", "acme", "--from", "Bucket", "--to", "App", status=1).stderr
    assert "split the set" in said and read_files(acme) == before


def test_an_update_names_new_references_and_keeps_what_was_declined(meshpack, work):
    def generate(spec, *flags):
        (work / "crds.yaml").write_text(stream(crd("App", record(**spec)), crd("Repo")))
        return meshpack.json("generate", "acme", "--from", "crds.yaml", *flags)

    generate({"secretName": STRING}, "--infer")
    meshpack("relationship", "remove", "acme", "--from", "Secret")
    grown = {"secretName": STRING, "repoRef": NAMED}
    before = read_files(work / "acme")
    report = generate(grown, "--infer", "--dry-run")
    assert [row["path"] for row in report["newReferences"]] == ["spec.repoRef.name"]
    assert read_files(work / "acme") == before
    assert generate(grown, "--version", "v0.2.0")["newReferences"] == report["newReferences"]
    assert generate(grown, "--version", "v0.2.0", "--infer")["newReferences"] == []
    assert pairs(meshpack, "acme/v0.2.0") == ["Repo>App"]


def test_an_update_says_how_to_drop_a_reference_that_is_gone(meshpack, work):
    for spec in ({"secretName": STRING, "tls": record(caSecretRef=NAMED)}, {"secretName": STRING}):
        (work / "crds.yaml").write_text(stream(crd("App", record(**spec))))
        said = meshpack("generate", "acme", "--from", "crds.yaml", "--infer").stdout
    meshpack("validate", "acme", "--strict", status=1)
    meshpack(*shlex.split(said.split("`")[1])[1:], "--path", said.split("broken")[1].split()[0])
    meshpack("validate", "acme", "--strict")
    assert pairs(meshpack) == [f"{SECRET}>App"]


def test_new_guesses_an_array_and_a_kind_as_infer_does(meshpack, acme):
    meshpack(*NEW, "--from", "App", "--to", "App", "--elements", "2")
    meshpack(*NEW, "--from", "Bucket", "--to", "App")
    assert len(linked(meshpack, *chain(3))) == 2
    apps = [manifest("App", kind.lower(), sourceRef={"name": "x", "kind": kind}) for kind in ("Repo", "Bucket")]
    assert linked(meshpack, manifest("Bucket", "x"), *apps) == ["Bucket/x>bucket"]
    assert "is not compared" in meshpack(*NEW, "--from", "Repo", "--to", "App").stderr


@pytest.mark.parametrize("element", ["._", "[]"])
def test_new_expands_a_wildcard_into_indexes(meshpack, acme, element):
    meshpack(*NEW, "--from", "App", "--to", "App", "--copy", f"displayName=configuration.spec.appRefs{element}.name")
    assert len(linked(meshpack, *chain(5))) == 4


def test_new_warns_of_an_annotation(meshpack, acme):
    assert rules(meshpack.json(*NEW, "--from", "Bucket", "--to", "Repo", "--strict", status=1)) == [
        "guessed-annotation"
    ]
    assert pairs(meshpack) == []


@pytest.mark.parametrize("kind, advice", [("kubernetes/Secrt", "use Secret"), ("Secret", "model.name to kubernetes")])
def test_new_knows_the_kinds_of_kubernetes(meshpack, acme, kind, advice):
    report = meshpack.json(*NEW, "--from", kind, "--to", "App", status=1)
    assert advice in findings(report, "unknown-component")[0]["help"]


def test_new_writes_into_all_versions_that_have_the_kinds(meshpack, work, acme):
    write_kinds(work, {"App": APP}, version="v0.9.0")
    write_kinds(work, KINDS, version="v2.0.0")
    done = meshpack(*NEW, "--from", "Bucket", "--to", "App", "--all-versions", "--format", "json")
    assert [path.split("/")[1] for path in json.loads(done.stdout)["files"]] == ["v1.0.0", "v2.0.0"]
    meshpack("validate", "acme", "--strict")
    meshpack(*NEW, "--from", "Bucket", "--to", "App", "--all-versions", status=1)
