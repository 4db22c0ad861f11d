"""What a stock server mishandles or cannot match: how `evaluate`, `validate`, `--fix` and `prove` each tell of it."""

import json
import shutil
import uuid

import pytest
import yaml
from support import models
from support.cli import TESTDATA, findings, rules
from support.designs import (
    ADMIN,
    ALIAS,
    ANN,
    APP,
    BINDING,
    CHILD,
    CONTAINERS,
    DB,
    EDGE,
    GRANT,
    HIERARCHY,
    IN_PROD,
    INVENTORY,
    LABELS,
    PERMISSION,
    PROD,
    REFERENCE,
    ROLE,
    SECRET,
    SPACE,
    USER,
    WALLET,
    WEB,
    Evaluator,
    definition,
    id_of,
    instance,
    item,
    labelled,
    link,
    outcome_of,
    part,
    selector_set,
    write_demo,
)

POD = part("Pod", "p", {"spec": {"containers": [{"name": "a"}]}})
IN_POD = item("Pod", dst="cfg.spec.containers._")
IN_ARRAY = definition(INVENTORY, item("App", dst="cfg.spec.rooms.0.name"), SPACE)
AT_DIGIT = definition(INVENTORY, item("App", dst="cfg.net.ipv4"), SPACE)
FROM_DIGIT = definition(INVENTORY, CHILD, item("Space", src="cfg.spec.ipv4"))
TAGS = {"App": {"tags": {"type": "array", "items": {"type": "string"}}}}


@pytest.fixture
def rego(meshpack):
    return Evaluator(meshpack, "rego")


@pytest.fixture
def go(meshpack):
    return Evaluator(meshpack, "go")


@pytest.fixture
def case(work):
    return lambda name: shutil.copytree(TESTDATA / "relationship-cases" / name, work, dirs_exist_ok=True)


def tagged(kind):
    return definition(
        LABELS, labelled(kind, "cfg.spec.tags") | {"model": {"name": "demo"}}, labelled("App", "cfg.spec.tags")
    )


def test_a_renamed_parent_is_inserted_in_an_array(rego, go):
    design = [part("App", "web", {"spec": {"rooms": [{"name": "old"}]}}), PROD], [
        instance(IN_ARRAY, "web", "prod", "approved")
    ]
    assert rego(IN_ARRAY, *design).configuration("web")["spec"]["rooms"] == [{"name": "prod"}, {"name": "old"}]
    assert go(IN_ARRAY, *design).configuration("web")["spec"]["rooms"] == [{"name": "prod"}]


def test_a_key_that_ends_in_a_digit_needs_its_object(rego):
    drawn = [instance(AT_DIGIT, "web", "prod", "pending")]
    assert rego(AT_DIGIT, [part("App", "web"), PROD], drawn).design["relationships"] == []
    assert rego(AT_DIGIT, [part("App", "web", {"net": {}}), PROD], drawn).configuration("web") == {
        "net": {"ipv4": "prod"}
    }
    assert rego(FROM_DIGIT, [IN_PROD]).added == []


def test_an_added_parent_has_a_key_for_an_index_under_go(rego, go):
    listed = definition(INVENTORY, CHILD, item("Space", src="cfg.names.0"))
    assert rego(listed, [IN_PROD]).design["components"][1]["configuration"] == {"names": ["prod"]}
    assert go(listed, [IN_PROD]).design["components"][1]["configuration"] == {"names": {"0": "prod"}}


def test_label_arrays_fail_the_design_once_they_share_an_element(rego, go):
    a, b, c = (part("App", name, {"spec": {"tags": tags}}) for name, tags in zip("abc", (["x", "y"], ["y"], ["x"])))
    assert rego(tagged("App"), [a, b]).approved == go(tagged("App"), [a, c]).approved == []
    assert "configuration.spec.tags are an array" in rego.error(tagged("App"), [a, c])


def test_label_items_clash_across_sets_and_without_a_partner(meshpack, rego):
    clashing = definition(LABELS, labelled("App"), labelled("Job"), more=[selector_set(labelled("*"), labelled("Job"))])
    assert "two different items fit the kind App" in rego.error(clashing, [WEB])
    assert "never-matches" in rules(meshpack.json("validate", "demo"))


def test_identical_definitions_give_one_edge_and_two_bindings(rego, go):
    for evaluate in (rego, go):
        assert evaluate([EDGE, {**EDGE, "id": id_of("twin")}], [DB, WEB]).approved == ["db>web"]
        assert evaluate([BINDING, BINDING], [ADMIN, ANN, GRANT]).approved == ["admin>ann"] * 2


def test_a_third_kind_within_another_binds_once(go):
    big = link("User", ("BigGrant", None, "cfg.subjects.0.name"), ("self", "displayName", None))
    other = link("BigRole", ("self", "displayName", None), ("BigGrant", None, "cfg.role"))
    grant = {**GRANT, "component": {"kind": "BigGrant"}}
    assert go(definition(PERMISSION, [ROLE, other], [USER, big]), [ADMIN, ANN, grant]).approved == ["admin>ann"]


def test_each_engine_knows_only_its_own_aliases(rego, go):
    name = json.dumps({"c": id_of("p"), "s": ["configuration", "spec", "containers", "0"]}, separators=(",", ":"))
    assert go(CONTAINERS, [POD]).component("containers.0")["id"] == str(uuid.uuid5(uuid.NAMESPACE_DNS, name))
    for first, second in ((rego, go), (go, rego)):
        design = first(CONTAINERS, [POD]).design
        again = CONTAINERS, design["components"], design["relationships"]
        assert [len(each(*again, components=["Pod", "Container"]).approved) for each in (first, second)] == [1, 2]


def test_a_copy_shows_a_dot_in_a_key_escaped(rego):
    dotted = definition(REFERENCE, SECRET, item("App", dst=[["configuration", "a.b"]]))
    assert rego(dotted, [DB, part("App", "web")], [instance(dotted, "db", "web", "pending")]).copies == [
        ("web", "configuration.a\\.b", "db")
    ]


def test_a_default_is_only_found_through_properties(go):
    listed = definition(REFERENCE, SECRET, item("App", dst="cfg.spec.env.0.name"))
    schema = {"App": {"env": {"type": "array", "items": {"properties": {"name": {"default": "none"}}}}}, "Secret": None}
    parts = [DB, part("App", "web", {"spec": {"env": [{"name": "db"}]}})]
    outcome = go(listed, parts, [instance(listed, "db", "web", "deleted")], components=schema)
    assert outcome.configuration("web") == {"spec": {"env": [{}]}}


# The definitions, of which the last is at fault; the components; and words of the finding.
FAULTS = {
    "a nested alias": (
        [CONTAINERS, definition(ALIAS, item("Port", src="cfg.ports._"), item("Container", dst="cfg.ports._"))],
        None,
        "read through",
    ),
    "an edge to an alias": (
        [CONTAINERS, definition(REFERENCE, SECRET, item("Container", dst="cfg.secret"))],
        None,
        "read through",
    ),
    "labels of an alias": (
        [CONTAINERS, definition(LABELS, labelled("Container", "cfg.env"), labelled("App", "cfg.env"))],
        None,
        "read through",
    ),
    "one segment": ([definition(ALIAS, item("Container", src="cfg"), IN_POD)], None, "one segment"),
    "no model": (
        [definition(ALIAS, item("Container", src="cfg.spec.containers._", model=None), IN_POD)],
        None,
        "no model",
    ),
    "an index": ([IN_ARRAY], None, "inserts an element"),
    "an index in an edge": (
        [definition("edge/non-binding/inventory", SECRET, item("App", dst="cfg.env.0"))],
        None,
        "inserts",
    ),
    "a label array": ([tagged("App")], TAGS, "fails the whole design"),
    "a label array of any kind": ([tagged("*")], TAGS, "fails the whole design"),
    "a digit in the sink": ([AT_DIGIT], None, "drops the relationship"),
    "a digit in the source": ([FROM_DIGIT], None, "never adds"),
}


@pytest.mark.parametrize("definitions, components, words", FAULTS.values(), ids=FAULTS)
def test_what_a_stock_server_mishandles_is_a_warning_and_is_proven_only_for_go(
    meshpack, work, definitions, components, words
):
    write_demo(work, definitions, components)
    (warning,) = findings(meshpack.json("validate", "demo"), "engine-fault")
    assert warning["severity"] == "warning" and words in warning["message"]
    *sound, faulty = meshpack.json("relationship", "prove", "demo", status=1)["proofs"]
    assert all(proof["verdict"] == "proven" for proof in sound) and faulty["verdicts"]["go"]["verdict"] == "proven"
    assert faulty["verdicts"]["rego"]["verdict"] == "failed" and words in faulty["verdicts"]["rego"]["reason"]


def test_a_fault_stays_with_its_document(meshpack, work):
    models.write_files(
        write_demo(work, []), {"relationships/all.yaml": yaml.safe_dump_all(json.loads(json.dumps([EDGE, IN_ARRAY])))}
    )
    proofs = meshpack.json("relationship", "prove", "demo", status=1)["proofs"]
    assert [proof["verdict"] for proof in proofs] == ["proven", "failed"]


def test_a_kind_that_is_also_a_manifest_gets_a_note(meshpack, work):
    template = definition(ALIAS, item("Pod", src="cfg.spec.target"), item("App", dst="cfg.spec.target"))
    write_demo(
        work, [template, definition(REFERENCE, SECRET, item("Pod", dst="cfg.spec.target"))], ["Pod", "App", "Secret"]
    )
    for report in (meshpack.json("validate", "demo", "--strict"), meshpack.json("relationship", "prove", "demo")):
        assert [note["severity"] for note in findings(report, "engine-fault")] == ["note"]


def test_the_last_line_counts_what_a_stock_server_cannot_match(meshpack, work):
    unmatchable = [
        definition(REFERENCE, APP, SECRET),
        definition(INVENTORY, CHILD, SPACE, deny=None),
        definition(WALLET, item("Plugin"), item("Proxy")),
        definition("sibling/matchlabels/tagsets", labelled(), labelled()),
    ]
    in_part = definition("edge/non-binding/network", SECRET, [APP, {**APP, "kind": "*"}])
    write_demo(work, [*unmatchable, BINDING, in_part, definition("edge/non-binding/annotation", item("*"), item("*"))])
    assert (
        meshpack("validate", "demo").stdout.splitlines()[-1]
        == "A stock server cannot match 4 relationships; --verbose says why."
    )
    report = meshpack.json("validate", "demo", "--verbose")
    explained = {each["file"] for each in findings(report, "engine-mismatch")}
    assert report["summary"]["unmatchable"] == 4 and explained >= {f"demo/relationships/r{n}.json" for n in range(4)}
    write_demo(work, [EDGE])
    assert meshpack.json("validate", "demo")["summary"]["unmatchable"] == 0
    assert "stock server" not in meshpack("validate", "demo").stdout


def without(mapping, key):
    return {name: value for name, value in mapping.items() if name != key}


NO_DENY = definition(INVENTORY, CHILD, SPACE, deny=None)
UNREAD = {
    "no deny": NO_DENY,
    "a null deny": {**HIERARCHY, "selectors": [{**HIERARCHY["selectors"][0], "deny": None}]},
    "no isAnnotation": {**HIERARCHY, "metadata": {"description": "x"}},
    "neither, nor metadata": without(NO_DENY, "metadata"),
    "a wallet": definition(WALLET, SECRET, APP, deny=None, metadata=None),
}


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump], ids=["json", "yaml"])
@pytest.mark.parametrize("unread", UNREAD.values(), ids=UNREAD)
def test_fix_adds_what_rego_needs_in_a_hierarchy(meshpack, work, unread, dump):
    name = "relationships/r.json" if dump is json.dumps else "relationships/r.yaml"
    models.write_files(write_demo(work, []), {name: dump(json.loads(json.dumps(unread)))})
    meshpack("relationship", "prove", "demo", status=1)
    summary = meshpack.json("validate", "demo", "--fix")["summary"]
    assert summary["fixed"] == summary["hiddenRepairs"] > 0 and summary["unmatchable"] == 0
    meshpack("relationship", "prove", "demo")


@pytest.mark.parametrize(
    "unread",
    [
        definition(INVENTORY, CHILD, SPACE, None, [selector_set({**CHILD, "kind": "Job"}, SPACE, None)]),
        definition(INVENTORY, item("App", dst="cfg.spec.rooms.0"), SPACE, None),
        definition(WALLET, SECRET, item("App", dst="cfg.a._.b._"), None),
    ],
    ids=["two sets", "an index", "two wildcards"],
)
def test_fix_does_not_wake_a_hierarchy_that_would_do_harm(meshpack, work, unread):
    write_demo(work, [unread])
    report = meshpack.json("validate", "demo", "--fix", "--verbose")
    assert report["summary"]["fixed"] == 0 and "would then fail" in findings(report, "engine-mismatch")[0]["help"]


@pytest.mark.parametrize("root, rule", [([], "path-root"), (["configuration"], "name-source")])
def test_a_name_is_read_from_display_name(meshpack, work, case, root, rule):
    case("name-as-source")
    path = work / "home/relationships/edge-non-binding-reference.json"
    content = json.loads(path.read_text())
    content["selectors"][0]["allow"]["from"][0]["patch"]["mutatorRef"] = [[*root, "metadata", "name"]]
    path.write_text(json.dumps(content))
    (warning,) = meshpack.json("validate", "home")["findings"]
    assert (warning["rule"], warning["help"]) == (rule, "use displayName")
    assert meshpack.json("validate", "home", "--fix")["findings"] == []
    assert len(outcome_of(meshpack, "evaluate", "design.json", "--with", "home").approved) == 1


def test_unset_fields_stop_matching_after_the_fix(meshpack, case):
    case("fires-when-both-unset")
    assert (
        rules(meshpack.json("validate", "home"))
        == rules(meshpack.json("relationship", "prove", "home"))
        == ["matches-unset"]
    )
    assert outcome_of(meshpack, "evaluate", "design.json", "--with", "home").approved
    assert meshpack.json("validate", "home", "--fix")["findings"] == []
    assert outcome_of(meshpack, "evaluate", "design.json", "--with", "home").approved == []


@pytest.mark.parametrize(
    "given, first_row",
    [
        ({"match_strategy_matrix": []}, ["equal", "not_null"]),
        ({"match_strategy_matrix": [["equal_as_strings"], ["equal"]]}, ["equal_as_strings", "not_null"]),
        ({"matchStrategyMatrix": [["equal"]]}, ["equal", "not_null"]),
        ({"matchStrategyMatrix": [["equal"]], "match_strategy_matrix": [["equal"]]}, ["equal", "not_null"]),
    ],
)
def test_the_guard_joins_the_strategies_that_are_there(meshpack, work, given, first_row):
    write_demo(
        work, [definition(REFERENCE, item("Secret", src="cfg.a cfg.b", **given), item("App", dst="cfg.a cfg.b"))]
    )
    assert "matches-unset" not in rules(meshpack.json("validate", "demo", "--fix"))
    source = json.loads((work / "demo/relationships/r0.json").read_text())["selectors"][0]["allow"]["from"][0]
    assert {tuple(rows[0]) for key, rows in source.items() if key.lower().endswith("matrix")} == {tuple(first_row)}


@pytest.mark.parametrize(
    "name, rule, words",
    [
        ("competing-parents", "competing-parents", "Kettle has two inventory parents, Shelf here and Room"),
        ("dotted-sink-key", "dotted-key", "up to July 2026 split the key `home.example.com/socket`"),
    ],
)
def test_a_note_fails_nothing(meshpack, case, name, rule, words):
    case(name)
    (note,) = meshpack.json("validate", "home", "--strict")["findings"]
    assert note["rule"] == rule and words in note["message"]


def test_every_model_that_has_a_missing_kind_is_named(meshpack, case):
    case("kind-in-two-models")
    (warning,) = meshpack.json("validate", "home", "--with", "wiring", "--with", "garage")["findings"]
    assert warning["message"].endswith("garage and wiring have") and warning["help"].endswith("garage or wiring")


NAMED = definition(REFERENCE, SECRET, item("App", dst="cfg.spec.target"))


def test_an_ignored_component_proves_nothing(meshpack, work):
    models.write_files(
        write_demo(work, [NAMED], ["Secret"]), {"components/App.json": models.component("App", status="ignored")}
    )
    (failure,) = findings(meshpack.json("relationship", "prove", "demo", status=1), "not-proven")
    assert "App has the status `ignored`" in failure["message"]
    models.write_files(work / "demo", {"components/App2.json": models.component("App", api_version="v2")})
    meshpack("relationship", "prove", "demo")


def remote_reason(meshpack):
    return findings(meshpack.json("relationship", "prove", "demo", "--remote", status=1), "not-proven")[0]["message"]


@pytest.mark.parametrize("other", [("demo", "v0.9.0"), ("twin", "v1.0.0")], ids=["version", "model"])
def test_a_look_alike_on_the_server_proves_nothing(meshpack, work, start_embedded, other):
    start_embedded("--emulate", "v0.7")
    models.write_files(write_demo(work, [NAMED], ["Secret", "App"]), {"model.json": models.model(*other)})
    meshpack("import", "demo")
    write_demo(work, [NAMED], ["Secret", "App"])
    assert "demo v1.0.0 is not registered" in remote_reason(meshpack)
    write_demo(work, [], ["Secret", "App"])
    meshpack("import", "demo")
    write_demo(work, [NAMED], ["Secret", "App"])
    assert "does not have this relationship" in remote_reason(meshpack)


def test_an_instance_must_be_of_the_proven_model(meshpack, work, start_embedded):
    start_embedded("--emulate", "v0.7")
    wider = definition(REFERENCE, SECRET, [item(kind, dst="cfg.spec.target") for kind in ("App", "Job")])
    kinds = ["Secret", "App", "Job"]
    models.write_files(write_demo(work, [wider], kinds), {"model.json": models.model("twin")})
    meshpack("import", "demo")
    meshpack("import", write_demo(work, [NAMED], kinds))
    meshpack("relationship", "prove", "demo", "--remote")
    write_demo(work, [wider], kinds)
    assert "does not have it as written" in remote_reason(meshpack)


def test_a_fault_of_a_stock_server_does_not_count_on_one_that_runs_go(meshpack, work, start_embedded):
    write_demo(work, [IN_ARRAY])
    start_embedded()
    meshpack("import", "demo")
    assert "inserts an element" in remote_reason(meshpack)
    start_embedded("--engine", "go")
    meshpack("import", "demo")
    meshpack("relationship", "prove", "demo", "--remote")
