"""The rules of the two engines beyond the worked cases: scope, selectors, strategies, writes and limits."""

import random

import pytest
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
    ENGINES,
    GRANT,
    HIERARCHY,
    IN_PROD,
    INVENTORY,
    LABELS,
    PERMISSION,
    PLUGGED,
    PROD,
    REFERENCE,
    ROLE,
    SECRET,
    SIBLINGS,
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
    part,
    selector_set,
)

OTHER = {"name": "other", "registrant": {"kind": "github"}}
BARE_WEB = part("App", "web")
POD = part("Pod", "p", {"spec": {"containers": [{"name": "a", "env": [{"secret": "db"}]}]}})


@pytest.fixture(params=ENGINES)
def evaluate(request, meshpack):
    return Evaluator(meshpack, request.param)


def value_edge(*row):
    return definition(REFERENCE, item("Secret", src="cfg.v", matrix=[list(row)]), item("App", dst="cfg.v"))


def with_labels(name, labels, kind="App"):
    return part(kind, name, {"metadata": {"labels": labels}})


def test_a_definition_needs_a_component_of_its_model(evaluate):
    strangers = [part("Secret", "db", model=OTHER), part("App", "web", {"secretName": "db"}, OTHER)]
    assert evaluate(EDGE, strangers).approved == []
    assert evaluate(EDGE, [*strangers, PROD]).approved == ["db>web"]


def test_a_layer_switches_a_triple_off_and_a_status_does_not(evaluate):
    for shown, expected in [(False, []), (True, ["db>web"]), ({}, ["db>web"])]:
        layers = {"layers": {"relationships": {"edge-non-binding-reference": shown}}}
        assert evaluate(EDGE, [DB, WEB], preferences=layers).approved == expected
    assert evaluate({**EDGE, "status": "ignored"}, [DB, WEB]).approved == ["db>web"]


def test_rego_sees_a_model_reference_only_through_a_registered_component(evaluate):
    parts = [{key: value for key, value in each.items() if key != "model"} for each in (DB, WEB)]
    assert evaluate(EDGE, parts).approved == evaluate.pick(rego=[], go=["db>web"])
    assert evaluate(EDGE, parts, components=["Secret", "App"]).approved == ["db>web"]


@pytest.mark.parametrize(
    "version, raised", [("0.0.1", "0.0.2"), ("v1.2", "1.2.1"), ("2.0.0-rc.1", "2.0.0"), ("x", "0.0.1")]
)
def test_the_design_comes_back_as_from_a_server(meshpack, version, raised):
    db = {**DB, "capabilities": [], "component": {"kind": "Secret", "schema": "{}"}}
    outcome = Evaluator(meshpack, "rego")(EDGE, [db, WEB], version=version)
    assert outcome.design["version"] == raised
    assert set(outcome.component("db")) == {"id", "displayName", "component", "modelReference", "configuration"}
    assert outcome.component("db")["component"] == {"kind": "Secret"}


@pytest.mark.parametrize(
    "kind, rego, go",
    [("Ap", False, True), ("^A.p$", False, True), ("^pp", False, False), ("(", False, False), (None, False, True)],
)
def test_go_reads_a_kind_as_an_expression(evaluate, kind, rego, go):
    edge = definition(REFERENCE, SECRET, item(kind, dst="cfg.secretName"))
    assert bool(evaluate(edge, [DB, WEB]).approved) == evaluate.pick(rego, go)


def test_sets_are_alternatives_and_every_from_meets_every_to(evaluate):
    first, second = [SECRET, {**SECRET, "kind": "Vault"}], [APP, {**APP, "kind": "Job"}]
    edge = definition(REFERENCE, first, second, more=[selector_set(SPACE, CHILD)])
    parts = [
        DB,
        part("Vault", "v"),
        WEB,
        part("Job", "j", {"secretName": "v", "metadata": {"namespace": "prod"}}),
        PROD,
    ]
    parts.append(part("App", "api", {"secretName": "v", "metadata": {"namespace": "prod"}}))
    assert evaluate(edge, parts).approved == ["db>web", "prod>api", "v>api", "v>j"]


def test_a_component_pairs_with_its_own_kind_but_not_with_itself(evaluate):
    edge = definition(REFERENCE, item("App", src="displayName"), item("App", dst="cfg.peer"))
    parts = [part("App", name, {"peer": peer}) for name, peer in [("a", "b"), ("b", "a"), ("c", "c")]]
    assert evaluate(edge, parts).approved == ["a>b", "b>a"]


def test_only_go_merges_definitions_with_the_same_items(evaluate):
    twins = [EDGE, definition("edge/non-binding/network", SECRET, APP)]
    assert evaluate(twins, [DB, WEB]).approved == ["db>web"] * evaluate.pick(rego=2, go=1)


def test_only_go_ignores_the_case_of_a_label_triple(evaluate):
    parts = [with_labels(name, {"app": "x"}) for name in "ab"]
    assert evaluate({**SIBLINGS, "type": "Sibling"}, parts).approved == evaluate.pick(rego=[], go=["app:a,b"])


def test_a_shorter_sink_list(evaluate):
    edge = definition(REFERENCE, item("Secret", src="displayName component.kind"), APP)
    assert evaluate(edge, [DB, WEB]).approved == evaluate.pick(rego=[], go=["db>web"])


@pytest.mark.parametrize(
    "row, source, sink, rego, go",
    [
        (["equal"], 80, "80", False, False),
        (["equal"], 1, 1.0, True, True),
        (["equal"], {"a": 1, "b": [2]}, {"b": [2], "a": 1}, True, True),
        (["equal"], [1, 2], [2, 1], False, False),
        ([], 1, 2, True, True),
        (["not_null"], 1, 2, True, True),
        (["not_null"], 1, None, False, False),
        (["same"], 1, 1, False, True),
        (["same"], 1, 2, False, False),
        (["equal_as_strings"], 1000000, "1000000", True, False),
        (["equal_as_strings"], 1000000, "1e+06", False, True),
        (["equal_as_strings"], 0.25, "0.25", True, True),
        (["equal_as_strings"], True, "true", True, True),
        (["equal_as_strings"], None, "null", True, False),
        (["equal_as_strings"], None, "<nil>", False, True),
        (["equal_as_strings"], {"b": [1, "x"], "a": 2}, "map[a:2 b:[1 x]]", False, True),
        (["to_contains_from"], {"a": {"b": 1}}, {"a": {"b": 1, "c": 2}}, True, True),
        (["to_contains_from"], {"a": 1, "b": 2}, {"a": 1}, False, False),
        (["to_contains_from"], {f"k{n}": n for n in range(20)}, {f"k{n}": n for n in range(30)}, True, True),
        (["to_contains_from"], [1, 1, 2], [1, 1, 1, 2, 3], True, False),
        (["to_contains_from"], [1, 3], [1, 2, 3], False, False),
        (["to_contains_from"], "a", "a", False, True),
        (["to_contains_from"], None, "a", False, True),
        (["to_contains_from", "not_null"], None, "a", False, False),
    ],
)
def test_strategies(evaluate, row, source, sink, rego, go):
    outcome = evaluate(value_edge(*row), [part("Secret", "db", {"v": source}), part("App", "web", {"v": sink})])
    assert outcome.approved == (["db>web"] if evaluate.pick(rego, go) else [])


def contains(sink, source, engine):
    if isinstance(sink, dict) and isinstance(source, dict):
        return all(key in sink and (sink[key] == v or contains(sink[key], v, engine)) for key, v in source.items())
    if engine == "go":
        return source is None or sink == source
    both_lists = isinstance(sink, list) and isinstance(source, list)
    return both_lists and any(sink[start:][: len(source)] == source for start in range(len(sink) + 1))


def random_value(rng, depth=2):
    shape = rng.choice(["scalar", "list", "object"] if depth else ["scalar"])
    if shape == "list":
        return [random_value(rng, 0) for _ in range(rng.randrange(4))]
    if shape == "object":
        return {key: random_value(rng, depth - 1) for key in rng.sample("ab", rng.randrange(3))}
    return rng.choice([None, 2, "2", "x"])


@pytest.mark.parametrize("strategy", ["equal", "to_contains_from"])
def test_looking_pairs_up_finds_what_trying_every_pair_finds(evaluate, strategy):
    rng = random.Random(7)
    sources, sinks = ([random_value(rng) for _ in range(40)] for _ in range(2))
    expected = {
        (id_of(f"s{i}"), id_of(f"t{j}"))
        for i, source in enumerate(sources)
        for j, sink in enumerate(sinks)
        if (source == sink if strategy == "equal" else contains(sink, source, evaluate.engine))
    }
    # The sink is a field that cannot be written, so that no patch makes further pairs.
    edge = definition(REFERENCE, item("Secret", src="cfg.v", matrix=[[strategy]]), item("App", dst="metadata.v"))
    parts = [part("Secret", f"s{i}", {"v": value}) for i, value in enumerate(sources)]
    parts += [{**part("App", f"t{j}"), "metadata": {"v": value}} for j, value in enumerate(sinks)]
    outcome = evaluate(edge, parts)
    assert len(expected) > 40 and outcome.passes == 1
    assert {(each["from"][0]["id"], each["to"][0]["id"]) for each in outcome.report["relationships"]} == expected


def supplied(evaluate, source, sink, web=BARE_WEB, db=DB, status="pending", **options):
    edge = definition(REFERENCE, item("Secret", src=source), item("App", dst=sink))
    return evaluate(edge, [db, web], [instance(edge, "db", "web", status)], **options)


def test_a_write_makes_objects_and_arrays(evaluate):
    outcome = supplied(evaluate, "displayName", "cfg.env.1.name")
    assert outcome.configuration("web") == {"env": [None, {"name": "db"}]}
    assert outcome.copies == [("web", "configuration.env.1.name", "db")]


def test_a_dot_in_a_key_is_split_and_the_passes_run_out(evaluate):
    outcome = supplied(evaluate, "displayName", [["configuration", "labels", "a.b"]])
    assert outcome.configuration("web") == {"labels": {"a": {"b": "db"}}}
    assert (outcome.passes, outcome.report["settled"]) == (5, False)


def test_one_failed_write_drops_the_others_to_that_component(evaluate):
    web = part("App", "web", {"list": []})
    outcome = supplied(evaluate, "displayName displayName", "cfg.fine cfg.list.key", web)
    assert (outcome.configuration("web"), outcome.copies) == ({"list": []}, [])


def test_a_write_outside_the_configuration_asks_for_no_pass(evaluate):
    outcome = supplied(evaluate, "cfg.name", "displayName", db=part("Secret", "db", {"name": "renamed"}))
    assert (outcome.having("pending"), outcome.passes) == (["db>renamed"], 1)


def test_only_rego_copies_a_missing_value(evaluate):
    outcome = supplied(evaluate, "cfg.absent", "cfg.secretName", WEB)
    assert outcome.configuration("web") == {"secretName": evaluate.pick(rego=None, go="db")}


def test_only_go_undoes_a_deleted_instance(evaluate):
    web = part("App", "web", {"spec": {"plain": "db", "usual": "db"}})
    schemas = {"App": {"plain": {"type": "string"}, "usual": {"type": "string", "default": "none"}}}
    sinks = "cfg.spec.plain cfg.spec.usual"
    outcome = supplied(evaluate, "displayName displayName", sinks, web, status="deleted", components=schemas)
    assert outcome.having("deleted") == []
    undone = [(each["toPath"], each.get("value")) for each in outcome.report["copies"] if each.get("undone")]
    assert undone == evaluate.pick(
        rego=[], go=[("configuration.spec.plain", None), ("configuration.spec.usual", "none")]
    )


def test_a_pass_approves_a_hundred_of_a_policy(evaluate):
    outcome = evaluate(EDGE, [DB, *(part("App", f"a{n}", {"secretName": "db"}) for n in range(105))])
    assert (len(outcome.approved), len(outcome.having("identified"))) == (100, 5)


def test_evaluating_again_changes_nothing(evaluate):
    definitions = [EDGE, BINDING, HIERARCHY, CONTAINERS, SIBLINGS]
    api = part("App", "api", {"metadata": {"namespace": "prod", "labels": {"app": "x"}}})
    known = ["Secret", "App", "Role", "User", "Grant", "Space", "Pod", "Container"]
    first = evaluate(
        definitions, [DB, WEB, ADMIN, ANN, GRANT, POD, api, with_labels("b", {"app": "x"})], components=known
    )
    assert first.approved == ["admin>ann", "api>prod", "app:api,b", "containers.0>p", "db>web"]
    again = evaluate(definitions, first.design["components"], first.design["relationships"], components=known)
    assert (again.approved, again.added, again.copies) == (first.approved, [], [])
    assert len(again.design["relationships"]) == len(first.approved)


def test_rego_compares_three_paths_of_a_link(evaluate):
    role = link("Role", ("self", "displayName " * 4, None), ("Grant", None, "cfg.role cfg.role cfg.role cfg.fourth"))
    grant = part("Grant", "g", {**GRANT["configuration"], "fourth": "other"})
    approved = evaluate(definition(PERMISSION, role, USER), [ADMIN, ANN, grant]).approved
    assert approved == evaluate.pick(rego=["admin>ann"], go=[])


def test_rego_denies_a_binding_only_for_the_same_registrant(evaluate):
    denied = [[item(kind, model={"name": "demo", "registrant": {"kind": "*"}})] for kind in ("Role", "User")]
    approved = evaluate(definition(PERMISSION, ROLE, USER, denied), [ADMIN, ANN, GRANT]).approved
    assert approved == evaluate.pick(rego=["admin>ann"], go=[])


def test_a_deny_block_with_one_empty_list_denies_nothing(evaluate):
    assert evaluate(definition(INVENTORY, CHILD, SPACE, (["App"], [])), [IN_PROD, PROD]).approved == ["web>prod"]


def test_model_and_deny_count_in_a_wallet_only_for_rego(evaluate):
    allow = PLUGGED["selectors"][0]["allow"]
    parts = [part("Plugin", "auth", {"config": 1}), part("Proxy", "gw", {"filter": 1})]
    expected = evaluate.pick(rego=[], go=["auth>gw"])
    assert evaluate(definition(WALLET, allow["from"], allow["to"], (["Plugin"], ["Proxy"])), parts).approved == expected
    assert evaluate(PLUGGED, [parts[0], part("Proxy", "gw", {"filter": 1}, OTHER)]).approved == expected


def test_inventory_checks_the_model_and_takes_a_star(evaluate):
    stranger = part("Job", "job", IN_PROD["configuration"], OTHER)
    any_kind = {**CHILD, "kind": "*"}
    assert evaluate(definition(INVENTORY, any_kind, SPACE), [IN_PROD, stranger, PROD]).approved == ["web>prod"]
    any_model = definition(INVENTORY, {**any_kind, "model": {"name": "*"}}, SPACE)
    assert evaluate(any_model, [IN_PROD, stranger, PROD]).approved == ["job>prod", "web>prod"]


def test_underscore_in_a_hierarchy_is_the_last_element_only_for_rego(evaluate):
    hierarchy = definition(INVENTORY, item("App", dst="cfg.spaces._"), SPACE)
    outcome = evaluate(hierarchy, [part("App", "web", {"spaces": ["test", "prod"]}), PROD])
    assert (outcome.approved, outcome.added) == (evaluate.pick(rego=["web>prod"], go=[]), [])


def test_a_pending_inventory_is_patched_and_only_rego_approves_it(evaluate):
    outcome = evaluate(HIERARCHY, [BARE_WEB, PROD], [instance(HIERARCHY, "web", "prod", "pending")])
    assert outcome.configuration("web") == IN_PROD["configuration"]
    assert outcome.having(evaluate.pick(rego="approved", go="pending")) == ["web>prod"]


def test_an_added_parent_is_completed_from_its_component(evaluate):
    space = evaluate(HIERARCHY, [IN_PROD], components=["Space"]).component("prod")
    assert space["component"] == {"kind": "Space", "version": "acme.example.com/v1"}
    assert (space["modelReference"]["name"], space["metadata"]["isAnnotation"]) == ("demo", False)


def test_a_parent_that_is_not_found_by_name_gets_one(evaluate):
    outcome = evaluate(definition(INVENTORY, CHILD, item("Space", src="cfg.key")), [IN_PROD])
    ((kind, name),) = outcome.added
    assert (kind, name[:6], outcome.configuration(name)) == ("Space", "Space-", {"key": "prod"})


def test_only_rego_finds_a_parent_whose_values_are_in_another_order(evaluate):
    hierarchy = definition(INVENTORY, item("App", dst="cfg.a cfg.b"), item("Space", src="cfg.a cfg.b"))
    parts = [part("App", "web", {"a": 1, "b": 2}), part("Space", "prod", {"a": 2, "b": 1})]
    assert len(evaluate(hierarchy, parts).added) == evaluate.pick(rego=0, go=1)


def test_only_rego_gives_an_added_parent_any_field(evaluate):
    outcome = evaluate(definition(INVENTORY, CHILD, item("Space", src="description")), [IN_PROD])
    assert outcome.component(outcome.added[0][1]).get("description") == evaluate.pick(rego="prod", go=None)


def test_rego_leaves_a_list_that_already_holds_the_parent(evaluate):
    web = part("App", "web", {"metadata": {"namespace": ["test", "prod"]}})
    hierarchy = definition(INVENTORY, CHILD, SPACE)
    outcome = evaluate([], [web, PROD], [instance(hierarchy, "web", "prod", "pending")])
    assert outcome.configuration("web") == evaluate.pick(rego=web, go=IN_PROD)["configuration"]


def test_go_honours_the_deny_block_of_any_set_in_an_inventory(meshpack):
    denying = selector_set({**CHILD, "kind": "Job"}, SPACE, (["App"], ["Space"]))
    assert (
        Evaluator(meshpack, "go")(definition(INVENTORY, CHILD, SPACE, more=[denying]), [IN_PROD, PROD]).approved == []
    )


def test_every_path_of_a_link_must_agree(evaluate):
    role = link("Role", ("self", "displayName component.kind", None), ("Grant", None, "cfg.role cfg.kind"))
    grants = [
        part("Grant", name, {**GRANT["configuration"], "role": role_name, "kind": kind})
        for name, role_name, kind in [("g", "admin", "Role"), ("h", "admin", "Team"), ("i", "guest", "Role")]
    ]
    outcome = evaluate(definition(PERMISSION, role, USER), [ADMIN, ANN, *grants])
    assert [each["via"]["displayName"] for each in outcome.report["relationships"]] == ["g"]


def test_a_path_that_starts_at_no_field_reads_nothing(evaluate):
    edge = definition(REFERENCE, SECRET, item("App", dst="spec.name"))
    assert evaluate(edge, [DB, {**BARE_WEB, "spec": {"name": "db"}}]).approved == []


CONFLICTS = {
    "two different items of the kind App": definition(INVENTORY, [CHILD, item("App", dst="cfg.other")], SPACE),
    "two different items fit the kind App": definition(INVENTORY, [CHILD, {**CHILD, "kind": "Ap"}], SPACE),
    "two different items fit the kind Pod": definition(ALIAS, item("Part", src="cfg.spec"), [item("Pod"), item("Po")]),
    "two different items fit the kind Space": definition(LABELS, labelled("App"), [labelled("Space"), labelled("Spa")]),
    "both sides have a mutatorRef": definition(INVENTORY, item("App", src="displayName"), SPACE),
    "both sides have a mutatedRef": definition(INVENTORY, CHILD, item("Space", dst="cfg.key")),
    "has `_` more than once": definition(INVENTORY, item("App", dst="cfg.a._.b._"), SPACE),
}


@pytest.mark.parametrize("problem", CONFLICTS)
def test_shapes_that_fail_the_whole_design_under_rego_alone(meshpack, problem):
    arguments = [CONFLICTS[problem], EDGE], [IN_PROD, PROD, POD, DB, part("App", "api", {"secretName": "db"})]
    error = Evaluator(meshpack, "rego").error(*arguments)
    assert problem in error and "r0.json" in error and "help:" in error
    assert "db>api" in Evaluator(meshpack, "go")(*arguments).approved


def test_aliases_nest_and_are_read_through_under_go_alone(meshpack):
    variables = definition(ALIAS, item("Variable", src="cfg.env._"), item("Container", dst="cfg.env._"))
    edge = definition(REFERENCE, SECRET, item("Variable", dst="cfg.secret"))
    assert Evaluator(meshpack, "rego")([CONTAINERS, variables, edge], [POD, DB]).approved == ["containers.0>p"]
    outcome = Evaluator(meshpack, "go")([CONTAINERS, variables, edge], [POD, DB])
    assert outcome.approved == ["containers.0>p", "db>env.0", "env.0>containers.0"]
    record = outcome.design["metadata"]["resolvedAliases"][outcome.component("env.0")["id"]]
    assert record["resolvedParentId"] == id_of("p")
    assert record["resolvedRefFieldPath"] == ["configuration", "spec", "containers", "0", "env", "0"]
    assert outcome.component("env.0")["metadata"]["isAnnotation"] is True
    assert outcome.configuration("p") == POD["configuration"]


def test_an_alias_goes_with_its_parent(evaluate):
    first = evaluate(CONTAINERS, [POD], components=["Pod", "Container"])
    left = [first.component("containers.0")]
    outcome = evaluate(CONTAINERS, left, first.design["relationships"], components=["Pod", "Container"])
    assert (outcome.design["components"], outcome.design["relationships"]) == ([], [])
    assert [each["displayName"] for each in outcome.report["removedComponents"]] == ["containers.0"]


def test_aliases_that_own_each_other_end(evaluate):
    both = definition(ALIAS, item("Pod", dst="cfg.spec"), item("Pod"), metadata={})
    cycle = [instance(both, "a", "b", "approved"), instance(both, "b", "a", "approved")]
    assert evaluate([], [part("Pod", "a"), part("Pod", "b")], cycle).approved == ["a>b", "b>a"]


def test_labels_are_compared_as_text_only_by_go(evaluate):
    parts = [with_labels("a", {"n": 1}), with_labels("b", {"n": "1"})]
    assert evaluate(SIBLINGS, parts).approved == evaluate.pick(rego=[], go=["n:a,b"])


def test_a_group_needs_a_member_from_each_side(evaluate):
    siblings = definition(LABELS, labelled("App"), labelled("Job"))
    apps = [with_labels(name, {"app": "x"}) for name in "ab"]
    assert evaluate(siblings, apps).approved == []
    assert evaluate(siblings, [*apps, with_labels("j", {"app": "x"}, "Job")]).approved == ["app:a,b,j"]


def test_twenty_groups_are_kept(evaluate):
    labels = {f"k{n:02}": "x" for n in reversed(range(25))}
    outcome = evaluate(SIBLINGS, [with_labels(name, labels) for name in "ab"])
    assert outcome.approved == [f"k{n:02}:a,b" for n in range(20)]


def test_a_typo_that_pairs_everything_meets_a_limit(evaluate):
    edge = definition(REFERENCE, item("App", src="cfg.typo"), APP)
    error = evaluate.error(edge, [part("App", f"a{n}") for n in range(400)])
    assert "100000 relationships" in error and "two missing values are equal" in error


def test_a_large_design_gives_every_pair_once(evaluate):
    parts = [part("Space", f"s{n}") for n in range(1500)]
    parts += [part("App", f"a{n}", {"metadata": {"namespace": f"s{n}"}}) for n in range(1500)]
    assert evaluate(HIERARCHY, parts).approved == sorted(f"a{n}>s{n}" for n in range(1500))
