"""`relationship prove`: what passes, what fails and why, which files it takes, and the server."""

import json

import pytest
import yaml
from support import models
from support.cli import findings, rules
from support.designs import (
    ALIAS,
    APP,
    BINDING,
    CHILD,
    CONTAINERS,
    EDGE,
    ENGINES,
    HIERARCHY,
    INVENTORY,
    LABELS,
    PERMISSION,
    PLUGGED,
    REFERENCE,
    ROLE,
    SECRET,
    SIBLINGS,
    SPACE,
    USER,
    WALLET,
    definition,
    item,
    labelled,
    link,
    outcome_of,
    selector_set,
    write_demo,
)

KINDS = ["Secret", "App", "Role", "User", "Grant", "Space", "Pod", "Container", "Plugin", "Proxy"]
EVERY_POLICY = [EDGE, BINDING, HIERARCHY, PLUGGED, CONTAINERS, SIBLINGS]
ANNOTATION = definition("edge/non-binding/annotation", item("*"), item("*"))
TAGSETS = definition("sibling/matchlabels/tagsets", labelled(), labelled())
REVERSED = definition(REFERENCE, APP, SECRET)


def edge(source="displayName", sink="cfg.secretName", matrix=None):
    return definition(REFERENCE, item("Secret", src=source, matrix=matrix), item("App", dst=sink))


def prove(meshpack, *arguments, **options):
    return meshpack.json("relationship", "prove", *arguments, **options)


def verdicts(report):
    return [[verdict["verdict"] for verdict in proof["verdicts"].values()] for proof in report["proofs"]]


SOUND = {
    "edge": (EDGE, 1),
    "binding": (BINDING, 2),
    "inventory": (HIERARCHY, 1),
    "wallet": (PLUGGED, 1),
    "alias": (CONTAINERS, 1),
    "labels": (SIBLINGS, 1),
    "several paths": (edge("displayName cfg.port component.kind", "cfg.ref.name cfg.ports.1.number cfg.ref.kind"), 3),
    "one source twice": (edge("displayName displayName", "cfg.a cfg.b"), 2),
    "a path inside another": (edge("cfg.a cfg.a.b", "cfg.c cfg.c.b"), 2),
    "the whole configuration": (edge("cfg", "cfg.copy"), 1),
    "a name as the sink": (edge("cfg.owner", "displayName"), 1),
    "guarded": (edge(matrix=[["equal", "not_null"]]), 1),
    "only guarded": (edge(matrix=[["not_null"]]), 1),
    "as strings": (edge(matrix=[["equal_as_strings"]]), 1),
    "contained": (edge("cfg.selector", "cfg.labels", [["to_contains_from"]]), 1),
    "its own kind": (definition(REFERENCE, item("App", src="displayName"), APP), 1),
    "several items": (definition(REFERENCE, [SECRET, {**SECRET, "kind": "Vault"}], [APP, {**APP, "kind": "Job"}]), 2),
    "more to than from": (definition(REFERENCE, SECRET, [APP, {**APP, "kind": "Job"}]), 2),
    "several sets": (definition(REFERENCE, SECRET, APP, more=[selector_set(SPACE, CHILD)]), 2),
    "other models": (definition(REFERENCE, *({**each, "model": {"name": "other"}} for each in (SECRET, APP))), 1),
    "any child": (definition(INVENTORY, {**CHILD, "kind": "*"}, SPACE, (["Space"], ["Space"])), 1),
    "the last subject": (
        definition(PERMISSION, ROLE, link("User", ("Grant", None, "cfg.subjects._"), ("self", "displayName", None))),
        2,
    ),
    "labels of one kind": (definition(LABELS, labelled("App"), labelled("App")), 1),
    "an annotation with paths": (definition("edge/non-binding/annotation", SECRET, APP), 1),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_definition_is_proven_with_a_control_for_each_value(meshpack, work, name):
    sound, controls = SOUND[name]
    report = prove(meshpack, write_demo(work, [sound]))
    assert report["proofs"][0]["verdicts"] == {
        engine: {"verdict": "proven", "controls": controls} for engine in ENGINES
    }
    unguarded = {"matches-unset"} if name in ("wallet", "a path inside another", "contained") else set()
    assert report["summary"]["proven"] == 1 and set(rules(report)) - {"not-checked"} == unguarded


FOUR_PATHS = link("Role", ("self", "cfg.a cfg.b cfg.c cfg.d", None), ("Grant", None, "cfg.a cfg.b cfg.c cfg.d"))
ELSEWHERE = link("User", ("Permit", None, "cfg.user"), ("self", "displayName", None))
BOTH = "rego go"
# The definition, the engines that fail it, and the reason that the first of them gives.
UNSOUND = [
    (edge(sink="cfg.env._.name"), BOTH, "`_` in configuration.env._.name is read as a key"),
    (edge("cfg.a._", "cfg.b._"), BOTH, "it still matches after configuration.b.0 is changed"),
    (edge(sink="spec.name"), BOTH, "the path `spec.name` on App names no field"),
    (edge(sink="cfg"), BOTH, "cannot hold the value"),
    (edge("cfg.a cfg.b", "cfg.c.0 cfg.c.key"), BOTH, "cannot hold the value"),
    (edge("component.kind", "component.kind"), BOTH, "no relationship from Secret to App was approved"),
    (edge(matrix=[[]]), BOTH, "it matches every such pair"),
    (edge(matrix=[["same"]]), "rego", "a match strategy is unknown"),
    (edge(matrix=[["to_contains_from"]]), "rego", "to_contains_from compares only objects and arrays"),
    (edge("displayName cfg.port"), "rego", "mutatorRef has 2 paths and mutatedRef only 1"),
    (REVERSED, "rego", "the mutatorRef is on `to`"),
    (definition(REFERENCE, SECRET, item("App")), BOTH, "no value links Secret and App"),
    (definition(REFERENCE, SECRET, item("App", src="cfg.a")), BOTH, "both Secret and App have a mutatorRef"),
    (definition(REFERENCE, item("Secret", dst="cfg.a"), APP), BOTH, "both Secret and App have a mutatedRef"),
    (definition(REFERENCE, SECRET, {**APP, "kind": "*"}), "rego", "the kind `*` is compared letter for letter"),
    (definition(REFERENCE, SECRET, item(None, dst="cfg.a")), "rego", "an item has no kind"),
    (definition(REFERENCE, SECRET, []), BOTH, "has an empty side"),
    ({**EDGE, "selectors": []}, BOTH, "it has no selectors"),
    (definition("edge/badge/reference", SECRET, APP), "go", "no policy evaluates edge/badge/reference"),
    (definition("hierarchical/parent/badge", CHILD, SPACE), "go", "no policy evaluates hierarchical/parent/badge"),
    (definition("edge/binding/mount", SECRET, APP), "go", "no `match` block"),
    (definition(PERMISSION, ROLE, ELSEWHERE), BOTH, "`from` links through Grant and `to` through Permit"),
    (definition(PERMISSION, FOUR_PATHS, USER), "rego", "only the first 3 paths of a link are compared"),
    (definition(PERMISSION, ROLE, USER, (["Role"], ["User"])), BOTH, "`deny` takes away the pair Role and User"),
    (definition(INVENTORY, CHILD, SPACE, (["App"], ["Space"])), BOTH, "`deny` takes away the pair App and Space"),
    (definition(INVENTORY, CHILD, SPACE, deny=None), "rego", "no `deny` key"),
    ({**HIERARCHY, "metadata": {}}, "rego", "metadata.isAnnotation"),
    (definition(INVENTORY, item("App", dst="cfg.a", model=None), SPACE), "rego", "the item App has no model"),
    (definition(INVENTORY, CHILD, SPACE, more=[selector_set({**CHILD, "kind": "Job"}, SPACE)]), "rego", "HTTP 500"),
    (definition(WALLET, item("Plugin", src="cfg.a"), item("Proxy", dst="cfg.b._")), "go", "is read as a key"),
    (definition(ALIAS, item("Part"), item("Pod")), BOTH, "the child has no mutatorRef"),
    (definition(ALIAS, item("Part", src="cfg.a._.b"), item("Pod")), BOTH, "is read as a key"),
    (definition(LABELS, item("*"), labelled()), BOTH, "no match.refs"),
    (definition(LABELS, labelled("App"), labelled("Job", "cfg.tags")), "rego", "is read on both sides"),
    ({**SIBLINGS, "type": "Sibling"}, "rego", "not in lower case"),
]


@pytest.mark.parametrize("unsound, failing, reason", UNSOUND, ids=[case[2] for case in UNSOUND])
def test_a_definition_that_cannot_match_fails_with_its_reason(meshpack, work, unsound, failing, reason):
    write_demo(work, [unsound])
    report = prove(meshpack, "demo", status=1)
    assert verdicts(report) == [["failed" if engine in failing.split() else "proven" for engine in ENGINES]]
    assert reason in report["proofs"][0]["verdicts"][failing.split()[0]]["reason"]
    first = findings(report, "not-proven")[0]
    assert reason in first["message"] and first["file"] == "demo/relationships/r0.json" and first["help"]


def test_the_finding_points_at_the_cause(meshpack, work):
    report = prove(meshpack, write_demo(work, [edge(sink="cfg.env._.name"), edge(sink="spec.name")]), status=1)
    assert [each["pointer"] for each in findings(report, "not-proven")] == [
        "/selectors/0/allow/to/0/patch/mutatedRef/0"
    ] * 2
    assert all(each["message"].startswith("not proven for either engine: ") for each in findings(report, "not-proven"))
    assert "requires an approved" in " ".join(meshpack("explain", "not-proven").stdout.split())


def test_every_item_is_tried(meshpack, work):
    second = item("Job", dst="cfg.env._")
    assert (
        "env._"
        in meshpack(
            "relationship", "prove", write_demo(work, [definition(REFERENCE, SECRET, [APP, second])]), status=1
        ).stderr
    )


def test_one_engine_alone(meshpack, work):
    write_demo(work, [REVERSED])
    assert list(prove(meshpack, "demo", "--engine", "go")["proofs"][0]["verdicts"]) == ["go"]
    prove(meshpack, "demo", "--engine", "rego", status=1)


def test_the_table_and_what_is_never_evaluated(meshpack, work):
    write_demo(work, [EDGE, ANNOTATION, TAGSETS])
    lines = meshpack("relationship", "prove", "demo").stdout.splitlines()
    assert [line.split() for line in lines[:4]] == [
        ["REGO", "GO", "RELATIONSHIP", "FILE"],
        ["proven", "proven", REFERENCE, "relationships/r0.json"],
        ["annotation", "annotation", "edge/non-binding/annotation", "relationships/r1.json"],
        ["not-evaluated", "not-evaluated", "sibling/matchlabels/tagsets", "relationships/r2.json"],
    ]
    assert "never evaluated" in lines[4] and lines[-1] == "1 proven, 0 failed, 2 never evaluated."


def test_a_kind_that_the_model_lacks_fails(meshpack, work):
    write_demo(work, [edge(sink="cfg.spec.target")], ["Secret", "Apple"])
    report = prove(meshpack, "demo", status=1)
    assert (
        verdicts(report) == [["failed", "failed"]] and "no component of kind `App`" in report["findings"][0]["message"]
    )


def test_an_unknown_kind_fails_only_its_own_document(meshpack, work):
    both = yaml.safe_dump_all([edge(sink="cfg.spec.target"), definition(REFERENCE, SECRET, item("Ghost", dst="cfg.a"))])
    models.write_files(write_demo(work, [], ["Secret", "App"]), {"relationships/both.yaml": both})
    assert verdicts(prove(meshpack, "demo", status=1)) == [["proven", "proven"], ["failed", "failed"]]


def test_a_kind_of_another_model_is_checked_when_it_is_loaded(meshpack, work):
    write_demo(work, [definition(REFERENCE, SECRET, {**APP, "model": {"name": "acme"}})], ["Secret"])
    prove(meshpack, "demo")
    prove(meshpack, "demo", "--with", models.write_model(work), status=1)


def test_a_misspelt_path_is_a_warning_that_strict_fails(meshpack, work):
    write_demo(work, [edge(sink="cfg.spec.targte")], ["Secret", "App"])
    assert rules(prove(meshpack, "demo"), "warning") == ["unknown-path"]
    prove(meshpack, "demo", "--strict", status=1)


def test_an_expression_stands_for_one_of_the_models_kinds(meshpack, work):
    write_demo(work, [definition(REFERENCE, SECRET, item("^A.p$", dst="cfg.spec.target"))], ["Secret", "App"])
    assert verdicts(prove(meshpack, "demo", status=1)) == [["failed", "proven"]]


@pytest.mark.parametrize(
    "files, rule",
    [
        ({"relationships/r0.json": {**EDGE, "id": "first"}}, "wrong-type"),
        ({"relationships/r0.json": "{"}, "syntax"),
        (
            {"relationships/r0.json": {**EDGE, "selectors": [{"allow": {"from": [1, {"patch": []}], "to": 2}}]}},
            "wrong-type",
        ),
        ({"model.json": models.model("demo", status="ignored")}, "not-proven"),
        ({"model.json": models.model("demo", registrant="")}, "missing-field"),
    ],
)
def test_what_a_server_would_not_register_is_not_proven(meshpack, work, files, rule):
    report = prove(meshpack, models.write_files(write_demo(work, [EDGE]), files), status=1)
    assert rule in rules(report) and report["summary"]["proven"] == 0


def test_nothing_to_prove_is_no_proof(meshpack, work):
    assert "no relationship" in meshpack("relationship", "prove", write_demo(work, [], ["App"]), status=1).stderr


def test_files_are_named_by_path_or_by_name(meshpack, work):
    models.write_files(write_demo(work, [EDGE, REVERSED]), {"relationships/r2.json": "{"})
    for name in [
        "r0.json",
        "relationships/r0.json",
        "./demo/relationships/r0.json",
        work / "demo/relationships/r0.json",
    ]:
        assert [proof["file"] for proof in prove(meshpack, "demo", name, name)["proofs"]] == [
            "demo/relationships/r0.json"
        ]
    assert rules(prove(meshpack, "demo", "r2.json", status=1)) == ["syntax"]
    assert "did you mean r1.json?" in meshpack("relationship", "prove", "demo", "r1.jsn", status=2).stderr
    assert "holds no relationship" in meshpack("relationship", "prove", "demo", "model.json", status=2).stderr
    meshpack("relationship", "prove", "demo", "demo/relationships", status=2)


def test_a_file_from_outside_is_proven_as_part_of_the_model(meshpack, work):
    meshpack("build", write_demo(work, [REVERSED], ["Secret", "App"]), "--output", "demo.tar")
    models.write_files(work, {"new.json": edge(sink="cfg.spec.target"), "ghost.json": HIERARCHY})
    assert verdicts(prove(meshpack, "demo.tar", "new.json", "./new.json")) == [["proven", "proven"]]
    assert verdicts(prove(meshpack, "demo.tar", "r0.json", "ghost.json", status=1)) == [
        ["failed", "proven"],
        ["failed"] * 2,
    ]
    assert verdicts(prove(meshpack, "new.json")) == [["proven", "proven"]]


def test_a_catalog_is_proven_past_a_failure(meshpack, work):
    write_demo(work / "catalog", [REVERSED])
    models.write_model(work / "catalog", "zeta")
    assert verdicts(prove(meshpack, "catalog", status=1)) == [["failed", "proven"], ["proven", "proven"]]
    meshpack("relationship", "prove", "catalog", "r0.json", status=2)


def scalars(value):
    if isinstance(value, (dict, list)):
        return [each for child in (value.values() if isinstance(value, dict) else value) for each in scalars(child)]
    return [value]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_saved_design_has_distinct_values_and_evaluates(meshpack, work, engine):
    write_demo(work, [edge("cfg.a cfg.b", "cfg.c cfg.d"), BINDING, HIERARCHY, PLUGGED, CONTAINERS, SIBLINGS])
    meshpack("relationship", "prove", "demo", "--save-design", "proof.json")
    parts = json.loads((work / "proof.json").read_text())["components"]
    values = [each["displayName"] for each in parts] + scalars([each["configuration"] for each in parts])
    assert None not in values and max(map(values.count, values)) == 2
    outcome = outcome_of(meshpack, "evaluate", "proof.json", "--with", "demo", "--engine", engine)
    assert len({each["triple"] for each in outcome.report["relationships"]}) == len(outcome.approved) == 6


def test_the_design_of_a_failed_proof_is_saved_too(meshpack, work):
    meshpack("relationship", "prove", write_demo(work, [REVERSED]), "--save-design", "proof.yaml", status=1)
    assert outcome_of(meshpack, "evaluate", "proof.yaml", "--with", "demo").approved == []
    assert len(outcome_of(meshpack, "evaluate", "proof.yaml", "--with", "demo", "--engine", "go").approved) == 1


@pytest.mark.parametrize("engine", ENGINES)
def test_on_a_server_only_what_is_registered_is_proven(meshpack, work, start_embedded, engine):
    start_embedded("--engine", engine)
    write_demo(work, [*EVERY_POLICY, ANNOTATION], KINDS)
    done = meshpack("relationship", "prove", "demo", "--remote", status=1)
    assert "0 proven, 6 failed" in done.stdout and "import the model" in done.stderr
    meshpack("import", "demo")
    assert verdicts(prove(meshpack, "demo", "--remote")) == [["proven"]] * 6 + [["annotation"]]
    advice = meshpack("relationship", "prove", "demo", "--remote").stderr
    assert all(part in advice for part in ("may need a restart", "SIGTERM", "drops every import", "repair --db"))
    write_demo(work, [edge(sink="cfg.edited")], KINDS)
    assert verdicts(prove(meshpack, "demo", "--remote", status=1)) == [["failed"]]


def test_a_server_fails_a_definition_for_the_same_reason(meshpack, work, start_embedded):
    start_embedded()
    conflict = definition(INVENTORY, item("Pod", src="displayName"), SPACE)
    meshpack("import", write_demo(work, [REVERSED, conflict], KINDS))
    reasons = [each["message"] for each in findings(prove(meshpack, "demo", "--remote", status=1), "not-proven")]
    assert "on the server: the mutatorRef is on `to`" in reasons[0] and "both sides have a mutatorRef" in reasons[1]


def test_a_failure_on_a_go_server_names_that_engines_reason(meshpack, work, start_embedded):
    start_embedded("--engine", "go")
    meshpack("import", write_demo(work, [definition("edge/binding/mount", SECRET, APP)], KINDS))
    assert "no `match` block" in meshpack("relationship", "prove", "demo", "--remote", status=1).stderr


def test_a_server_that_cannot_answer_is_exit_3(meshpack, work, start_embedded):
    stops_every_design = definition(INVENTORY, [CHILD, item("App", dst="cfg.other")], SPACE)
    write_demo(work, [EDGE, stops_every_design], KINDS)
    prove(meshpack, "demo", "--remote", status=3)
    start_embedded()
    meshpack("import", "demo")
    assert "500" in meshpack("relationship", "prove", "demo", "r0.json", "--remote", status=3).stderr


def test_a_proof_says_what_it_could_not_hold_against_a_schema(meshpack, work):
    link = models.relationship(models.selector("Vault", "other", source="displayName"))
    models.write_model(work, files={"relationships/vault.json": link})
    (note,) = prove(meshpack, "acme", "--strict")["findings"]
    assert note["rule"] == "not-checked" and "model other" in note["message"]


def test_types_that_cannot_agree_go_with_the_verdict(meshpack, work):
    link = models.relationship(sink=models.selector("Widget", sink="configuration.spec"))
    models.write_model(work, files={"relationships/whole.json": link})
    assert rules(prove(meshpack, "acme")) == ["type-mismatch"]
    prove(meshpack, "acme", "--strict", status=1)


def test_a_relationship_between_other_models_is_said_to_need_its_own(meshpack, work):
    ends = [models.selector("A", "other", source="displayName"), models.selector("B", "other", sink="configuration.a")]
    models.write_model(work, files={"relationships/foreign.json": models.relationship(*ends)})
    (note,) = [line for line in meshpack("relationship", "prove", "acme").stderr.splitlines() if "fires only" in line]
    assert "foreign.json selects no component of acme" in note


def test_a_design_is_not_saved_to_a_file_named_dash(meshpack, work):
    models.write_model(work)
    prove(meshpack, "acme", "--save-design", "-", status=2)
    assert not (work / "-").exists()


def numbered(stem, count=12):
    return [f"cfg.{stem}{number}" for number in range(count)]


def long_edge(sinks=None, matrix=None):
    return edge(" ".join(numbered("s", 20)), " ".join(sinks or numbered("t", 20)), matrix)


def sinks_at(paths, kind="App"):
    return [item(kind, dst=path) for path in paths]


def with_sets(triple, first, seconds, last=()):
    return definition(triple, first, seconds[0], more=[*(selector_set(first, each) for each in seconds[1:]), *last])


def long_link(kind, count, is_first):
    own, third = ("self", " ".join(numbered(kind, count)), None), ("Grant", None, " ".join(numbered(kind, count)))
    return link(kind, own, third) if is_first else link(kind, third, own)


BACK_WRITER = selector_set(item("Secret", src="cfg.s19", matrix=[["not_null"]]), item("App", dst="cfg.t19"))
# Each has the verdict and the number of controls that evaluating the whole definition gives, for rego and for go.
LARGE = {
    "sets": (with_sets(REFERENCE, SECRET, sinks_at(numbered("t"))), "proven 12", "proven 12"),
    "items": (definition(REFERENCE, SECRET, sinks_at(numbered("t"))), "proven 12", "proven 12"),
    "a bad last item": (
        definition(REFERENCE, SECRET, sinks_at([*numbered("t"), "cfg.list._.name"])),
        "failed 12",
        "failed 12",
    ),
    "paths": (long_edge(), "proven 20", "proven 20"),
    "paths in a long array": (long_edge(numbered("list.", 20)), "proven 20", "proven 20"),
    "a last path without a strategy": (long_edge(matrix=[["equal"]] * 19 + [[]]), "proven 19", "proven 19"),
    "one path that is never read": (
        edge(" ".join([*numbered("s.x."), "cfg._"]), " ".join([*numbered("t.x."), "cfg._"])),
        "failed 13",
        "failed 13",
    ),
    "another set writes a value back": (
        {**long_edge(), "selectors": [*long_edge()["selectors"], BACK_WRITER]},
        "failed 20",
        "failed 20",
    ),
    "long links": (
        definition(PERMISSION, long_link("Role", 6, True), long_link("User", 6, False)),
        "failed 4",
        "proven 12",
    ),
    "sets that rego cannot tell apart": (
        definition(INVENTORY, CHILD, SPACE, more=[selector_set(item("Role", dst="cfg.a"), item("User", src="cfg.b"))]),
        "failed 0",
        "proven 2",
    ),
    "a deny in another set": (
        definition(
            INVENTORY,
            CHILD,
            SPACE,
            more=[selector_set(item("Role", dst="cfg.a"), item("User", src="cfg.b"), (["*"], ["Space"]))],
        ),
        "failed 0",
        "failed 0",
    ),
    "an added parent writes a value back": (
        definition(
            INVENTORY,
            [item("Pod", dst="cfg.a cfg.b"), item("Plug", dst="cfg.a cfg.b", matrix=[["equal"], []])],
            [item("Plug", src="displayName cfg.c"), item("Plugin", src="cfg.a cfg.b")],
        ),
        "failed 0",
        "failed 1",
    ),
    "other sets use up the approvals": (
        with_sets(
            REFERENCE,
            item("Secret", src="cfg.a"),
            sinks_at(numbered("t"))[:1],
            last=[selector_set(item("Secret", src=path), item("App", dst=path)) for path in numbered("u", 101)],
        ),
        "failed 100",
        "failed 100",
    ),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_definition_gets_the_verdict_of_evaluating_all_of_it(meshpack, work, name):
    relationship, *expected = LARGE[name]
    write_demo(work, [relationship], [*KINDS, "Plug"])
    report = prove(meshpack, "demo", status=int(any("failed" in each for each in expected)))
    (proof,) = report["proofs"]
    assert [f"{each['verdict']} {each['controls']}" for each in proof["verdicts"].values()] == expected
