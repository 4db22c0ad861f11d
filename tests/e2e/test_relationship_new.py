"""`relationship new` and `relationship triples`."""

import json
import subprocess

import pytest
import yaml
from support.cli import findings, rules
from support.models import NIL, component, model, read_files, relationship, selector, write_files

EDGES = ["reference", "network", "firewall", "permission", "alias", "inventory"]
REFERENCE, BINDING, ANNOTATION = "edge/non-binding/reference", "edge/binding/mount", "edge/non-binding/annotation"
INVENTORY, WALLET, ALIAS = (f"hierarchical/parent/{sub_type}" for sub_type in ("inventory", "wallet", "alias"))
LABELS, TAGSETS = "hierarchical/sibling/matchlabels", "sibling/matchlabels/tagsets"
SPEC = "configuration.spec"
NAME_COPY = f"displayName={SPEC}.diskName"
BINDING_FLAGS = ["--via", "Claim", "--copy", f"displayName={SPEC}.disk", "--copy", f"displayName={SPEC}.users._.name"]
FLAGS = {
    **{f"edge/non-binding/{sub_type}": ["--copy", NAME_COPY] for sub_type in EDGES},
    **{f"edge/binding/{sub_type}": BINDING_FLAGS for sub_type in ("permission", "mount", "network")},
    ANNOTATION: [],
    INVENTORY: ["--copy", f"displayName={SPEC}.owner"],
    ALIAS: ["--copy", f"configuration={SPEC}.disks._"],
    WALLET: ["--copy", f"{SPEC}.options={SPEC}.settings"],
    LABELS: [],
    TAGSETS: [],
}
VERDICTS = {ANNOTATION: "annotation", TAGSETS: "not-evaluated"}
STRING, OBJECT = {"type": "string"}, {"type": "object"}
NAMED = {"type": "array", "items": {"type": "object", "properties": {"name": STRING}}}


@pytest.fixture
def acme(work):
    app = {"diskName": STRING, "spare": STRING, "port": {"type": "integer"}, "disks": NAMED, "settings": OBJECT}
    claim = {"disk": STRING, "users": NAMED, **{key: STRING for key in "abcd"}}
    files = {
        "model.json": model(),
        "components/Disk.json": component("Disk", {"owner": STRING, "zone": STRING, "options": OBJECT}),
        "components/App.json": component("App", app),
        "components/Claim.json": component("Claim", claim),
    }
    return write_files(work / "acme" / "v1.0.0", files)


@pytest.fixture
def new(meshpack, acme):
    def run(triple, *flags, ends=("Disk", "App"), status=0, text=False):
        call = meshpack if text else meshpack.json
        words = ["relationship", "new", "acme", "--triple", triple, "--from", ends[0], "--to", ends[1], *flags]
        return call(*words, status=status)

    return run


def written(work, report):
    return yaml.safe_load((work / report["file"]).read_text())


def items(definition):
    allow = definition["selectors"][0]["allow"]
    return allow["from"][0], allow["to"][0]


def verdicts(meshpack, status=0):
    proofs = meshpack.json("relationship", "prove", "acme", status=status)["proofs"]
    return [{engine: found["verdict"] for engine, found in proof["verdicts"].items()} for proof in proofs]


def both(verdict):
    return {"rego": verdict, "go": verdict}


def test_the_table_has_the_fifteen_triples(meshpack):
    rows = meshpack.json("relationship", "triples")["triples"]
    assert sorted(row["triple"] for row in rows) == sorted(FLAGS) and len(rows) == 15
    assert {row["triple"] for row in rows if not row["evaluated"]} == set(VERDICTS)
    text = meshpack("relationship", "triples").stdout
    assert all(row["meaning"] in text and row["triple"] in text for row in rows)


@pytest.mark.parametrize("guessed", [False, True], ids=["typed", "guessed"])
@pytest.mark.parametrize("triple", FLAGS)
def test_each_triple_is_valid_and_proven(meshpack, work, new, triple, guessed):
    flags = FLAGS[triple] if not guessed else ["--via", "Claim"] if "--via" in FLAGS[triple] else []
    report = new(triple, *flags)
    assert report["file"] == f"acme/v1.0.0/relationships/{triple.replace('/', '-')}-disk-app.json"
    definition = written(work, report)
    assert "/".join(definition[key] for key in ("kind", "type", "subType")) == triple
    assert definition["schemaVersion"] == "relationships.meshery.io/v1beta2"
    assert (definition["id"], definition["model"]["id"]) == (NIL, NIL)
    assert (definition["status"], definition["evaluationQuery"]) == ("enabled", "")
    assert rules(meshpack.json("validate", "acme", "--verbose")) == (["engine-mismatch"] if triple == TAGSETS else [])
    assert verdicts(meshpack) == [both(VERDICTS.get(triple, "proven"))]


def test_all_triples_fit_in_one_model_and_register(meshpack, new, registry):
    for triple, flags in FLAGS.items():
        assert not findings(new(triple, *flags), severity="error")
    assert sum(verdict == both("proven") for verdict in verdicts(meshpack)) == 13
    summary = meshpack.json("import", "acme")["summary"]
    assert (summary["relationships"], summary["missing"], summary["changed"]) == (15, 0, 0)


def test_a_definition_that_cannot_match_needs_overruling_and_fails_its_proof(meshpack, new):
    flags = ["--copy", f"{SPEC}.disks._.name={SPEC}.owner"]
    assert rules(new(REFERENCE, *flags, ends=("App", "Disk"), status=1)) == ["never-matches"]
    new(REFERENCE, *flags, "--disable", "never-matches", ends=("App", "Disk"))
    assert verdicts(meshpack, status=1) == [both("failed")]


def test_values_go_in_the_direction_of_the_triple(work, new):
    child, parent = items(written(work, new(INVENTORY, *FLAGS[INVENTORY])))
    assert (child["kind"], child["patch"]["mutatedRef"]) == ("Disk", [["configuration", "spec", "owner"]])
    assert (parent["kind"], parent["patch"]["mutatorRef"]) == ("App", [["displayName"]])
    child, parent = items(written(work, new(WALLET, *FLAGS[WALLET])))
    assert "mutatorRef" in child["patch"] and "mutatedRef" in parent["patch"]
    child, parent = items(written(work, new(ALIAS, *FLAGS[ALIAS])))
    assert child["patch"]["mutatorRef"] == parent["patch"]["mutatedRef"] == [["configuration", "spec", "disks", "_"]]


def test_each_copy_is_guarded_against_two_missing_values(work, new):
    source, _ = items(written(work, new(REFERENCE, "--copy", NAME_COPY, "--copy", f"{SPEC}.zone={SPEC}.spare")))
    assert source["match_strategy_matrix"] == source["matchStrategyMatrix"] == [["equal", "not_null"]] * 2


def test_a_binding_takes_copies_from_the_end_that_is_named(meshpack, work, new):
    copies = [f"to:displayName={SPEC}.a", f"from:displayName={SPEC}.b", f"from:component.kind={SPEC}.c"]
    start, end = items(written(work, new(BINDING, "--via", "Claim", *(f"--copy={copy}" for copy in copies))))
    assert start["match"]["from"] == [{"kind": "self", "mutatorRef": [["displayName"], ["component", "kind"]]}]
    assert end["match"]["from"] == [{"kind": "Claim", "mutatedRef": [["configuration", "spec", "a"]]}]
    assert verdicts(meshpack) == [both("proven")]


@pytest.mark.parametrize(
    "triple, flags, ends, sinks",
    [
        (REFERENCE, [], ("Disk", "App"), [f"{SPEC}.diskName"]),
        (ALIAS, [], ("Disk", "App"), [f"{SPEC}.disks._"]),
        (WALLET, [], ("Disk", "App"), [f"{SPEC}.disks.0"]),
        (BINDING, ["--via", "Claim"], ("Disk", "App"), [f"{SPEC}.disk", "configuration.metadata.annotations.app"]),
        (
            BINDING,
            ["--via", "Claim"],
            ("App", "App"),
            [f"configuration.metadata.annotations.app{n}" for n in ("", "-2")],
        ),
        (INVENTORY, [], ("*", "kubernetes/Namespace"), ["configuration.metadata.namespace"]),
    ],
)
def test_paths_are_guessed_from_the_names_of_fields(meshpack, new, triple, flags, ends, sinks):
    copies = new(triple, *flags, ends=ends)["copies"]
    assert [(copy["sink"], copy["guessed"]) for copy in copies] == [(sink, True) for sink in sinks]
    assert verdicts(meshpack) == [both("proven")]


def test_people_are_told_what_was_guessed_or_not_used(new):
    assert f"Disk displayName -> App {SPEC}.diskName (a guess" in new(REFERENCE, text=True).stdout
    assert "`displayName` is not used" in new(ALIAS, "--copy", f"displayName={SPEC}.settings", text=True).stderr


def test_options_shape_the_file(work, new):
    flags = ["--labels", f"{SPEC}.options", "--suffix", "peers", "--description", 'Say "hi"\n', "-o", "yaml"]
    report = new(LABELS, *flags, ends=("Disk", "Disk"))
    assert report["file"].endswith("/hierarchical-sibling-matchlabels-peers.yaml")
    assert written(work, report)["metadata"]["description"] == 'Say "hi"\n'
    assert [item["match"] for item in items(written(work, report))] == [{"refs": [[*SPEC.split("."), "options"]]}] * 2


def test_brackets_and_escaped_dots_are_read(work, new):
    copy = rf"configuration.metadata.labels.acme\.io/name={SPEC}.disks[0].name"
    source, sink = items(written(work, new(REFERENCE, "--copy", copy)))
    assert source["patch"]["mutatorRef"] == [["configuration", "metadata", "labels", "acme.io/name"]]
    assert sink["patch"]["mutatedRef"] == [["configuration", "spec", "disks", "0", "name"]]


def test_another_model_is_checked_once_it_is_loaded(work, new):
    write_files(
        work / "other", {"model.json": model("other"), "components/Host.json": component("Host", {"disk": STRING})}
    )
    ends = ("Disk", "other/Host")
    assert rules(new(REFERENCE, "--copy", f"displayName={SPEC}.dsk", "--with", "other", ends=ends, status=1)) == [
        "unknown-path"
    ]
    report = new(REFERENCE, "--with", "other", ends=ends)
    assert report["copies"][0]["sink"] == f"{SPEC}.disk"
    assert items(written(work, report))[1]["model"] == {"name": "other"}


@pytest.mark.parametrize(
    "triple, ends, copy, rule, hint",
    [
        (REFERENCE, ("Disk", "App"), f"displayName={SPEC}.diskname", "unknown-path", f"{SPEC}.diskName"),
        (REFERENCE, ("Disk", "App"), "displayName=spec.diskName", "path-root", f"{SPEC}.diskName"),
        (REFERENCE, ("Disk", "App"), f"displayName={SPEC}.port", "type-mismatch", "same type"),
        (REFERENCE, ("Disc", "App"), NAME_COPY, "unknown-component", "Disk"),
        (REFERENCE, ("App", "Disk"), f"{SPEC}.diskName=displayName", "swapped-refs", "swap"),
        (REFERENCE, ("*", "App"), NAME_COPY, "engine-mismatch", "kind"),
        (WALLET, ("Disk", "App"), f"displayName={SPEC}.disks._.name", "engine-mismatch", "index"),
        (INVENTORY, ("App", "Disk"), f"displayName={SPEC}.disks.0.name", "engine-fault", "outside arrays"),
        (INVENTORY, ("App", "Disk"), "displayName=configuration.metadata.labels.ipv4", "engine-fault", "digit"),
    ],
)
def test_what_would_not_work_is_not_written(acme, new, triple, ends, copy, rule, hint):
    before = read_files(acme)
    [error] = findings(new(triple, "--copy", copy, ends=ends, status=1), severity="error")
    assert error["rule"] == rule and hint in error["help"]
    assert read_files(acme) == before


@pytest.mark.parametrize(
    "triple, flags, said",
    [
        ("edge/non-binding/refrence", [], f"did you mean {REFERENCE}"),
        ("wallet", [], f"did you mean {WALLET}"),
        (BINDING, [], "needs --via"),
        (REFERENCE, ["--via", "Claim"], "no third component"),
        (REFERENCE, ["--copy", "displayName"], "SOURCE_PATH=SINK_PATH"),
        (REFERENCE, ["--copy", "=a"], "SOURCE_PATH=SINK_PATH"),
        (REFERENCE, ["--copy", f"to:{NAME_COPY}"], "values go `from` to `to`"),
        (REFERENCE, ["--copy", NAME_COPY, "--copy", NAME_COPY], "two copies write"),
        (REFERENCE, ["--labels", "a"], "compares no labels"),
        (REFERENCE, ["--suffix", "../up"], "no suffix"),
        (REFERENCE, ["--to", "other/"], "names no component"),
        (REFERENCE, ["--widen", "--separate"], "not both"),
        (ANNOTATION, ["--copy", NAME_COPY], "copies nothing"),
        (LABELS, ["--copy", NAME_COPY], "--labels PATH"),
        (ALIAS, ["--copy", "a=b", "--copy", "c=d"], "one path"),
        (BINDING, ["--via", "Claim", *(f"--copy=displayName={key}" for key in "abc")], "which end"),
        (BINDING, ["--via", "Claim", *(f"--copy=to:displayName={key}" for key in "abcd")], "only 3 copies"),
    ],
)
def test_wrong_usage_is_explained(acme, new, triple, flags, said):
    assert said in new(triple, *flags, status=2, text=True).stderr
    assert not (acme / "relationships").exists()


def test_an_unknown_triple_lists_the_known_ones(new):
    said = new("", status=2, text=True).stderr
    assert all(triple in said for triple in FLAGS)


def test_it_needs_its_flags_and_a_readable_folder(meshpack, acme, new):
    assert "--triple, --from and --to" in meshpack("relationship", "new", "acme", status=2).stderr
    write_files(acme, {"relationships/torn.json": "{"})
    assert "torn.json:1:" in new(REFERENCE, status=1, text=True).stderr


def test_faults_that_the_model_already_has_stop_nothing(acme, new):
    write_files(acme, {"relationships/old.json": relationship("Gone", "App")})
    assert new(REFERENCE, "--strict")["findings"] == []


def test_the_same_paths_under_another_triple_earn_a_warning(new):
    new(REFERENCE)
    new("edge/non-binding/network", "--strict", status=1)
    assert rules(new("edge/non-binding/network"), "warning") == ["duplicate-definition"]


@pytest.mark.parametrize("triple", FLAGS)
def test_a_second_run_finds_the_pair_covered(acme, new, triple):
    first = new(triple, *FLAGS[triple])
    before = read_files(acme)
    again = new(triple, *FLAGS[triple], "--widen", status=1)
    assert again["coveredBy"] == first["file"] and "diff" not in again
    assert read_files(acme) == before


WIDENINGS = {
    REFERENCE: ["--copy", f"displayName={SPEC}.spare"],
    INVENTORY: ["--copy", f"{SPEC}.spare={SPEC}.zone"],
    WALLET: ["--copy", f"{SPEC}.zone={SPEC}.spare"],
    BINDING: [*BINDING_FLAGS, "--copy", f"to:component.kind={SPEC}.a"],
}


@pytest.mark.parametrize("syntax", ["json", "yaml"])
@pytest.mark.parametrize("triple", WIDENINGS)
def test_the_diff_of_a_covered_pair_is_what_widen_does(meshpack, work, new, triple, syntax):
    path = work / new(triple, *FLAGS[triple], "-o", syntax)["file"]
    if syntax == "yaml":
        path.write_text("# kept\n" + path.read_text())
    before = path.read_text()
    shown = new(triple, *WIDENINGS[triple], status=1, text=True)
    assert "already covered" in shown.stderr and path.read_text() == before
    subprocess.run(["patch", "-sp0"], input=shown.stdout, text=True, cwd=work, check=True)
    patched = path.read_text()
    path.write_text(before)
    new(triple, *WIDENINGS[triple], "--widen")
    assert path.read_text() == patched != before
    assert patched.startswith("# kept\n") == (syntax == "yaml")
    assert len(yaml.safe_load(patched)["selectors"]) == (2 if triple == REFERENCE else 1)
    assert rules(meshpack.json("validate", "acme", "--verbose")) == (["converted"] if syntax == "yaml" else [])
    assert verdicts(meshpack) == [both("proven")]
    assert "nothing to add" in new(triple, *WIDENINGS[triple], status=1, text=True).stderr


@pytest.mark.parametrize("layout", [{}, {"indent": "\t"}], ids=["one line", "tabs and CRLF"])
def test_widening_only_inserts_text(acme, new, layout):
    old = relationship(selector("Disk", source="displayName"), selector("App", sink=f"{SPEC}.spare"))
    text = json.dumps(old, **layout).replace("\n", "\r\n").encode()
    write_files(acme, {"relationships/old.json": text})
    new(REFERENCE, "--widen")
    after = (acme / "relationships/old.json").read_bytes()
    cut = text.rindex(b"}", 0, text.rindex(b"]")) + 1
    assert after.startswith(text[:cut]) and after.endswith(text[cut:]) and after.count(b"\n") == after.count(b"\r\n")
    assert len(json.loads(after)["selectors"]) == 2


def test_widening_checks_the_new_paths(acme, new):
    new(INVENTORY, *FLAGS[INVENTORY])
    before = read_files(acme)
    assert rules(new(INVENTORY, "--copy", f"displayName={SPEC}.zome", "--widen", status=1)) == ["unknown-path"]
    assert read_files(acme) == before


@pytest.mark.parametrize(
    "triple, first, ends, second",
    [
        (ALIAS, FLAGS[ALIAS], ("Disk", "App"), ["--copy", f"configuration={SPEC}.settings"]),
        (INVENTORY, [], ("*", "App"), FLAGS[INVENTORY]),
        (INVENTORY, FLAGS[INVENTORY], ("Disk", "App"), ["--copy", f"{SPEC}.spare={SPEC}.owner"]),
        (
            BINDING,
            BINDING_FLAGS,
            ("Disk", "App"),
            ["--via=Claim", *(f"--copy=to:displayName={SPEC}.{k}" for k in "abc")],
        ),
    ],
)
def test_what_cannot_be_widened_goes_in_a_separate_file(meshpack, new, triple, first, ends, second):
    old = new(triple, *first, ends=ends)["file"]
    assert "cannot take these paths" in new(triple, *second, "--widen", status=1, text=True).stderr
    assert new(triple, *second, "--separate")["file"] != old
    assert verdicts(meshpack) == [both("proven")] * 2


@pytest.mark.parametrize("denied, is_covered", [("App", True), ("^Di", False)])
def test_patterns_cover_and_deny_a_pair(acme, new, denied, is_covered):
    old = relationship(selector("Dis.*", source="displayName"), selector("App", sink=f"{SPEC}.diskName"))
    old["selectors"][0]["deny"] = {"from": [selector(denied)], "to": [selector("App")]}
    write_files(acme, {"relationships/old.json": old})
    assert ("coveredBy" in new(REFERENCE, *FLAGS[REFERENCE], status=int(is_covered))) == is_covered


def test_a_denied_pair_and_another_third_component_are_not_covered(acme, new):
    old = relationship(
        selector("*", "*", sink="configuration.metadata.namespace"), selector("App", source="displayName")
    )
    old.update(kind="hierarchical", type="parent", subType="inventory")
    old["selectors"][0]["deny"] = {"from": [selector("Disk")], "to": [selector("App")]}
    write_files(acme, {"relationships/old.json": old})
    assert "coveredBy" not in new(INVENTORY, *FLAGS[INVENTORY])
    new(BINDING, *BINDING_FLAGS)
    assert new(BINDING, "--via", "Disk")["file"].endswith("-disk-app-2.json")


@pytest.mark.parametrize(
    "copy, sink",
    [
        (f" displayName = {SPEC}.diskName ", ["spec", "diskName"]),
        (f".displayName=.{SPEC}.diskName", ["spec", "diskName"]),
        (
            "displayName=configuration.metadata.labels.app.kubernetes.io/name",
            ["metadata", "labels", "app.kubernetes.io/name"],
        ),
        ("displayName=configuration.metadata.annotations.a\\.io/b", ["metadata", "annotations", "a.io/b"]),
        (f"displayName={SPEC}.settings.matchLabels.a.io/b", ["spec", "settings", "matchLabels", "a.io/b"]),
        (f"displayName={SPEC}.settings.labels.a.b", ["spec", "settings", "labels", "a", "b"]),
    ],
)
def test_paths_as_people_type_them(new, work, copy, sink):
    allow = written(work, new(REFERENCE, "--copy", copy))["selectors"][0]["allow"]
    assert allow["from"][0]["patch"]["mutatorRef"] == [["displayName"]]
    assert allow["to"][0]["patch"]["mutatedRef"] == [["configuration", *sink]]


def test_a_sink_with_dots_in_its_key_is_said_not_to_be_written(new):
    assert "splits it" in new(REFERENCE, "--copy", "displayName=configuration.metadata.labels.a.io/b", text=True).stderr


def test_an_edit_to_the_matrix_that_servers_drop_names_the_one_that_counts(meshpack, new, work):
    report = new(REFERENCE, "--copy", NAME_COPY)
    definition = written(work, report)
    definition["selectors"][0]["allow"]["from"][0]["matchStrategyMatrix"] = [["equal_as_strings"]]
    write_files(work, {report["file"]: definition})
    (warning,) = findings(meshpack.json("validate", "acme"), "unknown-field")
    assert "differs from `match_strategy_matrix`" in warning["help"]
