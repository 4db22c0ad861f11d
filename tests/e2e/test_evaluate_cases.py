"""Fourteen worked cases, with the result that each of Meshery's engines gives."""

import pytest
from support.designs import (
    ADMIN,
    ANN,
    APP,
    BINDING,
    CHILD,
    CONTAINERS,
    DB,
    EDGE,
    ENGINES,
    GRANT,
    HIERARCHY,
    IN_PROD,
    INVENTORY,
    PERMISSION,
    PLUGGED,
    PROD,
    REFERENCE,
    ROLE,
    SECRET,
    SIBLINGS,
    SPACE,
    USER,
    WEB,
    Evaluator,
    definition,
    id_of,
    instance,
    item,
    labelled,
    link,
    part,
    selector_set,
)

BARE_WEB = part("App", "web")


@pytest.fixture(params=ENGINES)
def evaluate(request, meshpack):
    return Evaluator(meshpack, request.param)


def test_01_plain_edge(evaluate):
    outcome = evaluate(EDGE, [DB, WEB])
    assert (outcome.approved, outcome.copies, outcome.passes) == (["db>web"], [], 1)
    assert evaluate(EDGE, [DB, part("App", "web", {"secretName": "x"})]).design["relationships"] == []
    assert evaluate(EDGE, [DB, BARE_WEB]).design["relationships"] == []


def test_02_two_missing_values_match_unless_guarded(evaluate):
    def approved(**matrix):
        return evaluate(definition(REFERENCE, item("Secret", src="cfg.typo", **matrix), APP), [DB, BARE_WEB]).approved

    assert approved() == ["db>web"]
    assert approved(matrix=[["equal", "not_null"]]) == []
    assert approved(matchStrategyMatrix=[["equal", "not_null"]]) == ["db>web"]


def test_03_underscore_is_no_wildcard_in_an_edge(evaluate):
    parts = [DB, part("App", "web", {"env": [{"name": "db"}]})]
    assert evaluate(definition(REFERENCE, SECRET, item("App", dst="cfg.env._.name")), parts).approved == []
    assert evaluate(definition(REFERENCE, SECRET, item("App", dst="cfg.env.0.name")), parts).approved == ["db>web"]


@pytest.mark.parametrize(
    "edge, web, go, rego",
    [
        pytest.param(definition(REFERENCE, SECRET, APP, (["Secret"], ["App"])), WEB, ["db>web"], ["db>web"], id="deny"),
        pytest.param(
            EDGE, part("App", "web", {"secretName": "db"}, {"name": "other"}), ["db>web"], ["db>web"], id="model"
        ),
        pytest.param(definition(REFERENCE, SECRET, {**APP, "kind": "*"}), WEB, ["db>web"], [], id="star"),
        pytest.param(definition(REFERENCE, APP, SECRET), WEB, ["web>db"], [], id="swapped"),
        pytest.param(definition("edge/binding/mount", SECRET, APP), WEB, [], ["db>web"], id="binding"),
    ],
)
def test_04_edge_selectors(evaluate, edge, web, go, rego):
    assert evaluate(edge, [DB, web]).approved == evaluate.pick(rego=rego, go=go)


@pytest.mark.parametrize(
    "strategy, source, sink", [("to_contains_from", {"a": "1"}, {"a": "1", "b": "2"}), ("equal_as_strings", 80, "80")]
)
def test_05_a_loose_match_is_followed_by_a_patch(evaluate, strategy, source, sink):
    edge = definition(REFERENCE, item("Secret", src="cfg.v", matrix=[[strategy]]), item("App", dst="cfg.v"))
    outcome = evaluate(edge, [part("Secret", "db", {"v": source}), part("App", "web", {"v": sink})])
    assert (outcome.approved, outcome.configuration("web"), outcome.passes) == (["db>web"], {"v": source}, 2)


def test_06_supplied_instance(evaluate):
    outcome = evaluate(EDGE, [DB, BARE_WEB], [instance(EDGE, "db", "web", "pending")])
    assert outcome.configuration("web") == {"secretName": "db"}
    assert (outcome.having("pending"), outcome.approved, outcome.passes) == (["db>web"], [], 2)
    assert evaluate(EDGE, [BARE_WEB], [instance(EDGE, "db", "web", "approved")]).design["relationships"] == []


def test_07_binding(evaluate):
    outcome = evaluate(BINDING, [ADMIN, ANN, GRANT])
    assert outcome.approved == ["admin>ann"]
    allow = outcome.design["relationships"][0]["selectors"][0]["allow"]
    entries = [allow[side][0]["match"][entry][0]["id"] for side in ("from", "to") for entry in ("from", "to")]
    assert entries == [id_of(name) for name in ("admin", "g", "g", "ann")]
    assert evaluate(BINDING, [ADMIN, ANN]).approved == []
    assert evaluate(definition(PERMISSION, ROLE, USER, (["Role"], ["User"])), [ADMIN, ANN, GRANT]).approved == []

    last = link("User", ("Grant", None, "cfg.subjects._.name"), ("self", "displayName", None))
    both = part("Grant", "g", {"role": "admin", "subjects": [{"name": "bob"}, {"name": "ann"}]})
    assert evaluate(definition(PERMISSION, ROLE, last), [ADMIN, ANN, part("User", "bob"), both]).approved == [
        "admin>ann"
    ]


def test_08_binding_with_missing_values(evaluate):
    outcome = evaluate(BINDING, [ADMIN, ANN, part("Grant", "g")])
    assert (outcome.approved, outcome.configuration("g"), outcome.passes) == evaluate.pick(
        rego=([], {}, 1), go=(["admin>ann"], GRANT["configuration"], 2)
    )


@pytest.mark.parametrize(
    "hierarchy, go, rego",
    [
        pytest.param(HIERARCHY, ["web>prod"], ["web>prod"], id="plain"),
        pytest.param(definition(INVENTORY, CHILD, SPACE, (["App"], ["Space"])), [], [], id="denied"),
        pytest.param(definition(INVENTORY, CHILD, SPACE, deny=None), ["web>prod"], [], id="no-deny-key"),
        pytest.param({**HIERARCHY, "metadata": {}}, ["web>prod"], [], id="no-isAnnotation"),
    ],
)
def test_09_inventory(evaluate, hierarchy, go, rego):
    assert evaluate(hierarchy, [IN_PROD, PROD]).approved == evaluate.pick(rego=rego, go=go)


def test_09_inventory_with_a_second_set(meshpack):
    two_sets = definition(INVENTORY, CHILD, SPACE, more=[selector_set({**CHILD, "kind": "Job"}, SPACE)])
    assert Evaluator(meshpack, "go")(two_sets, [IN_PROD, PROD]).approved == ["web>prod"]
    error = Evaluator(meshpack, "rego").error(two_sets, [IN_PROD, PROD])
    assert "demo/relationships/r0.json" in error and "HTTP 500" in error and "selector sets" in error


def test_10_added_parent(evaluate):
    outcome = evaluate(HIERARCHY, [IN_PROD])
    assert (outcome.added, outcome.approved) == ([("Space", "prod")], ["web>prod"])
    assert outcome.passes == evaluate.pick(rego=1, go=2)
    outcome = evaluate(HIERARCHY, [IN_PROD, part("App", "api", IN_PROD["configuration"])])
    copies = evaluate.pick(rego=1, go=2)
    assert (outcome.added, outcome.approved) == (
        [("Space", "prod")] * copies,
        sorted(["api>prod", "web>prod"] * copies),
    )


def test_11_wallet(evaluate):
    strict = {"mode": "strict"}
    auth, bare_gateway = part("Plugin", "auth", {"config": strict}), part("Proxy", "gw")
    assert evaluate(PLUGGED, [auth, part("Proxy", "gw", {"filter": strict})]).approved == ["auth>gw"]
    assert evaluate(PLUGGED, [part("Plugin", "auth"), bare_gateway]).approved == evaluate.pick(rego=[], go=["auth>gw"])
    outcome = evaluate(PLUGGED, [auth, bare_gateway], [instance(PLUGGED, "auth", "gw", "pending")])
    statuses = [each["status"] for each in outcome.design["relationships"]]
    assert (outcome.configuration("gw"), statuses) == evaluate.pick(
        rego=({}, ["deleted"]), go=({"filter": strict}, ["pending"])
    )


def test_12_alias(evaluate):
    outcome = evaluate(CONTAINERS, [part("Pod", "p", {"spec": {"containers": [{"name": "a"}, {"name": "b"}]}})])
    assert outcome.added == [("Container", "containers.0"), ("Container", "containers.1")]
    assert (outcome.approved, outcome.passes) == (["containers.0>p", "containers.1>p"], 2)
    outcome = evaluate(CONTAINERS, [part("Pod", "p", {"spec": {"containers": []}})])
    assert (outcome.added, outcome.approved) == ([], [])


def test_13_labels(evaluate):
    tiers = {"a": "1", "b": "1", "c": "2"}
    parts = [part("App", name, {"metadata": {"labels": {"app": "x", "tier": tier}}}) for name, tier in tiers.items()]
    assert evaluate(SIBLINGS, parts).approved == ["app:a,b,c", "tier:a,b"]
    tagsets = definition("sibling/matchlabels/tagsets", labelled(), labelled())
    assert evaluate(tagsets, parts).design["relationships"] == []


def test_14_annotation(evaluate):
    outcome = evaluate(definition("edge/non-binding/annotation", item("*"), item("*")), [DB, WEB])
    assert (outcome.report["summary"]["definitions"], outcome.design["relationships"]) == (1, [])
