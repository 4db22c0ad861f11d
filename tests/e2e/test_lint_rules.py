"""Each warning and note about selectors and definitions, and what must never get one."""

import json

import pytest
from support import models
from support.cli import findings, rules
from support.linting import ALIAS, BINDING, EDGE, FILE, INVENTORY, LABELS, NAME, NAMESPACE, REFERRER, TARGET, WALLET
from support.linting import entry, item, lint, matching, only_warning, relation, selector_set, text_at, with_schema

OTHER = "relationships/other.json"
WIDGET = "components/Widget.json"
SET = "/selectors/0"
FROM = "/selectors/0/allow/from/0"
TO = "/selectors/0/allow/to/0"
OWNER = "configuration.metadata.ownerReferences._.name"
CHILD = item("Widget", writes=NAMESPACE)
MORE = {f"components/{kind}.json": models.component(kind) for kind in ("Namespace", "Pool", "Grant", "WidgetSet")}
SELF = entry("self", reads="displayName")
GRANT = entry("Grant", writes=TARGET)
ROLE = matching("Gadget", SELF, GRANT)
USER = matching("Widget", GRANT, SELF)
LABELLED = item("*", model="*", match={"refs": [["configuration", "metadata", "labels"]]})
TAGSETS = "sibling/matchlabels/tagsets"
ANNOTATION = "edge/non-binding/annotation"


def holds(parent, child):
    return relation(item(child, writes=NAMESPACE), item(parent, reads="displayName"), INVENTORY)


def check(meshpack, files, *flags):
    return lint(meshpack, {**MORE, **({FILE: files} if "schemaVersion" in files else files)}, *flags)


WARNINGS = {
    "unpaired-refs": {
        "two sinks": (
            relation(item("Gadget", writes=TARGET)),
            f"{TO}/patch/mutatedRef",
            "both sides have a mutatedRef",
        ),
        "two sources": (
            relation(to=item("Widget", reads=TARGET)),
            f"{TO}/patch/mutatorRef",
            "both sides have a mutatorRef",
        ),
        "no sink": (relation(to=item("Widget")), f"{FROM}/patch/mutatorRef", "give Widget a mutatedRef of 1 path"),
        "no source": (relation(item("Gadget")), f"{TO}/patch/mutatedRef", "give Gadget a mutatorRef"),
        "lengths": (
            relation(item("Gadget", reads=["displayName", "id"])),
            f"{FROM}/patch/mutatorRef",
            "give id a partner",
        ),
        "in a match": (
            relation(matching("Gadget", SELF, entry("Grant")), USER, BINDING),
            f"{FROM}/match/from/0/mutatorRef",
            "give Grant",
        ),
    },
    "swapped-refs": {
        "a reference renames": (
            relation(item("Widget", reads=TARGET), item("Gadget", writes="displayName")),
            f"{TO}/patch/mutatedRef/0",
            "make displayName the mutatorRef",
        ),
        "a manifest's name": (
            relation(
                item("Widget", reads=TARGET, match_strategy_matrix=[["equal", "not_null"]]),
                item("Gadget", writes="configuration.metadata.name"),
            ),
            f"{TO}/patch/mutatedRef/0",
            "swap them",
        ),
        "inventory upwards": (relation(triple=INVENTORY), f"{TO}/patch/mutatedRef", "the parent gives"),
        "wallet downwards": (relation(REFERRER, NAME, WALLET), f"{FROM}/patch/mutatedRef", "the child gives"),
        "alias downwards": (relation(REFERRER, NAME, ALIAS), f"{FROM}/patch/mutatedRef", "the child gives"),
    },
    "inverted-hierarchy": {
        "a Namespace": (relation(item("Namespace"), item("Widget"), INVENTORY), f"{FROM}/kind", "belongs in `to`"),
        "what names a namespace": (relation(NAME, CHILD, INVENTORY), f"{FROM}/kind", "child of Widget"),
    },
    "unknown-component": {
        "case": (relation(item("gadget", reads="displayName")), f"{FROM}/kind", "case matters: use Gadget"),
        "near": (relation(item("Gadgt", reads="displayName")), f"{FROM}/kind", "use Gadget"),
        "far": (relation(item("Volume", reads="displayName")), f"{FROM}/kind", "add that component"),
        "pattern": (relation(item("Ga(?=d)", reads="displayName")), f"{FROM}/kind", "look-ahead"),
        "in deny": (relation(deny=(["Volume"], [])), f"{SET}/deny/from/0/kind", "Volume"),
    },
    "unknown-triple": {
        "badge": (relation(triple="edge/non-binding/badge"), "/subType", "use one of reference, network"),
        "misspelt": (relation(triple="edge/nonbinding/reference"), "/type", f"use {EDGE}"),
        "case": (relation(triple="edge/non-binding/Reference"), "/subType", f"use {EDGE}"),
        "type": (relation(triple="hierarchical/owner/lease"), "/type", INVENTORY),
    },
    "mixed-sibling-encoding": {
        "both": (
            {FILE: relation(LABELLED, LABELLED, LABELS), OTHER: relation(LABELLED, LABELLED, TAGSETS)},
            "/kind",
            FILE,
        ),
    },
    "annotation-patch": {
        "by subType": (relation(to=item("Widget"), triple=ANNOTATION), f"{FROM}/patch/mutatorRef", "remove the paths"),
        "by flag": (relation(item("Gadget"), metadata={"isAnnotation": True}), f"{TO}/patch/mutatedRef", "remove"),
    },
    "allow-deny-overlap": {
        "the pair": (relation(deny=(["Gadget"], ["Widget"])), f"{SET}/deny", "from Gadget to Widget"),
        "everything": (relation(deny=(["*"], ["*"])), f"{SET}/deny", "from Gadget to Widget"),
    },
    "patch-strategy": {
        "near": (
            relation({**NAME, "patch": {**NAME["patch"], "patchStrategy": "Merge"}}),
            f"{FROM}/patch/patchStrategy",
            "use merge",
        ),
    },
    "evaluation-query": {"set": (relation(evaluationQuery="edge_reference"), "/evaluationQuery", 'set it to ""')},
    "no-selectors": {
        "null": (relation(selectors=None), "/selectors", "it has no selectors"),
        "one side": (relation(to=[]), "/selectors", "no set has both"),
    },
    "duplicate-definition": {
        "component": ({"components/Zed.json": models.component("Widget")}, "/component/kind", WIDGET),
        "pair": ({OTHER: relation()}, f"{TO}/kind", FILE),
        "under another triple": ({OTHER: relation(triple="edge/non-binding/network")}, f"{TO}/kind", EDGE),
        "from the other end": ({OTHER: relation(REFERRER, NAME, INVENTORY)}, f"{TO}/kind", FILE),
        "in one file": (relation(to=[REFERRER, REFERRER]), f"{SET}/allow/to/1/kind", FILE),
    },
    "hierarchy-cycle": {
        "any child": (holds("Pool", "*"), f"{TO}/kind", "add a deny with Pool in both"),
        "no deny": (relation(item("*"), item("Pool"), INVENTORY, deny=None), f"{TO}/kind", "add a deny with Pool"),
        "a pattern": (holds("Pool", "Pool|Widget"), f"{TO}/kind", "add a deny with Pool in both"),
        "itself": (holds("Pool", "Pool"), f"{TO}/kind", "name a parent"),
        "a circle": (
            {
                FILE: holds("Pool", "Widget"),
                OTHER: holds("Grant", "Pool"),
                "relationships/z.json": holds("Widget", "Grant"),
            },
            f"{TO}/kind",
            FILE,
        ),
    },
    "unknown-field": {
        "misspelt": (relation(selector_sets=[1], selectrs=None), "/selector_sets", "remove it"),
        "near": ({WIDGET: models.component("Widget", descripton="A widget")}, "/descripton", "`description`"),
        "too high": (relation({**NAME, "patchStrategy": "replace"}), f"{FROM}/patchStrategy", "move it into `patch`"),
        "in the model": ({"model.json": models.model(subcategories="Tools")}, "/subcategories", "`subCategory`"),
    },
    "ignored-status": {
        "component": ({WIDGET: models.component("Widget", status="ignored")}, "/status", "ignored component"),
        "model": ({"model.json": models.model(status="ignored")}, "/status", "ignored model"),
    },
    "hidden-status": {
        "component": ({WIDGET: models.component("Widget", status="Enabled")}, "/status", "does not list it"),
        "model": ({"model.json": models.model(status="duplicate")}, "/status", "its relationships"),
    },
    "model-mismatch": {
        "name": (relation(model={"name": "other"}), "/model/name", "write acme"),
        "version": (
            {WIDGET: models.component("Widget", model={"model": {"version": "v2.0.0"}})},
            "/model/model/version",
            "write v1.0.0",
        ),
        "version folder": ({"model.json": models.model(version="v2.0.0")}, "/model/version", "folder is named v1.0.0"),
        "name folder": ({"model.json": models.model("other")}, "/name", "folder is named acme"),
    },
    "never-matches": {
        "_ in an edge": (relation(to=item("Widget", writes=OWNER)), f"{TO}/patch/mutatedRef/0/3", "use an index"),
        "_ and no deny": (
            relation(item("Widget", writes=OWNER), NAME, INVENTORY, deny=None),
            f"{FROM}/patch/mutatedRef/0/3",
            "no `deny`",
        ),
        "self out of place": (
            relation(matching("Gadget", GRANT, SELF), USER, BINDING),
            f"{FROM}/match/to/0/kind",
            "by position",
        ),
        "no match opposite": (relation(ROLE, item("Widget"), BINDING), f"{FROM}/match/to/0/kind", "same third"),
        "two sets": (
            relation(
                triple=INVENTORY,
                selectors=[selector_set(CHILD, NAME), selector_set(item("Pool", writes=NAMESPACE), NAME)],
            ),
            "/selectors/1",
            "one set in each file",
        ),
        "one kind twice": (
            relation([CHILD, REFERRER], NAME, INVENTORY),
            f"{SET}/allow/from/1/kind",
            "two different items",
        ),
        "kind within kind": (
            relation([CHILD, item("WidgetSet", writes=NAMESPACE)], NAME, INVENTORY),
            f"{SET}/allow/from/1/kind",
            "select a WidgetSet",
        ),
        "both roles twice": (
            relation(item("Gadget", "displayName", TARGET), item("Widget", TARGET, TARGET), WALLET),
            f"{TO}/patch/mutatorRef",
            "both have a mutatorRef",
        ),
    },
}


@pytest.mark.parametrize(
    "rule, files, pointer, words",
    [
        pytest.param(rule, *case, id=f"{rule}: {name}")
        for rule, cases in WARNINGS.items()
        for name, case in cases.items()
    ],
)
def test_a_fault_gets_one_warning_at_its_place(meshpack, rule, files, pointer, words):
    warning = only_warning(check(meshpack, files))
    assert (warning["rule"], warning["pointer"]) == (rule, pointer)
    assert words in f"{warning['message']} {warning['help']}"
    assert warning["line"] > 1 and warning["help"]


FILLER_MODEL = {
    "id": models.NIL,
    "name": "acme",
    "version": "",
    "displayName": "",
    "model": {"version": ""},
    "registrant": {"kind": "", "created_at": "0001-01-01T00:00:00Z"},
    "category": {"name": ""},
    "leftover": None,
}
FILLER = {"id": None, "match": {}, "match_strategy_matrix": None, "model": FILLER_MODEL, "old": "", "older": []}

FINE = {
    "the clean model": {},
    "filler": relation(
        {**NAME, **FILLER}, {**REFERRER, **FILLER}, id=models.NIL, model=FILLER_MODEL, capabilities=None
    ),
    "filler paths": relation({**NAME, "patch": {**NAME["patch"], "mutatedRef": [[]], "patchStrategy": ""}}),
    "filler in deny": relation(deny=([""], [None])),
    **{
        f"patchStrategy {name}": relation({**NAME, "patch": {**NAME["patch"], "patchStrategy": name}})
        for name in ("merge", "strategic", "add", "remove", "replace", "copy", "move", "test")
    },
    **{
        f"{triple} with patch and match {value}": relation(
            item("Gadget", patch=value, match=value), {"kind": "Widget"}, triple
        )
        for value in (None, {})
        for triple in (EDGE, BINDING, INVENTORY, LABELS)
    },
    **{f"kind {kind!r}": relation(item(kind, reads="displayName")) for kind in ("*", "", None)},
    **{f"model {name!r}": relation(item("Gadget", reads="displayName", model=name)) for name in ("*", "", None)},
    "no kind or model at all": relation({"patch": NAME["patch"]}, {"patch": REFERRER["patch"]}),
    "any version": relation({**NAME, "model": {"name": "acme", "version": "*", "model": {"version": "*"}}}),
    "any model as owner": relation(model={"name": "*", "model": {"version": "*"}, "registrant": {}}),
    "a wildcard in a binding": relation({**ROLE, "kind": "*"}, USER, BINDING),
    "self in a match": relation(ROLE, USER, BINDING),
    "a binding by two thirds": relation(ROLE, [USER, matching("Pool", GRANT, SELF)], BINDING),
    "inventory": holds("Namespace", "Widget"),
    "any child but the parent": relation(
        item("*", writes=NAMESPACE), item("Pool", reads="displayName"), INVENTORY, (["Pool"], ["Pool"])
    ),
    "any child of another model": relation(item("*", writes=NAMESPACE, model="other"), NAME, INVENTORY),
    "a chain of parents": {
        FILE: holds("Pool", "Widget"),
        OTHER: holds("Grant", "Pool"),
        "relationships/z.json": holds("Grant", "Widget"),
    },
    "a Namespace in a cluster": relation(item("Namespace", writes=TARGET), NAME, INVENTORY),
    "Self": relation(matching("Gadget", {**SELF, "kind": "Self"}, GRANT), USER, BINDING),
    "wallet": relation(triple=WALLET),
    "labels": relation(LABELLED, LABELLED, LABELS),
    "tagsets": relation(LABELLED, LABELLED, TAGSETS),
    "an annotation": relation(item("*"), item("*"), ANNOTATION),
    "shapes that nest": relation(item("*"), item("Pool"), INVENTORY, metadata={"isAnnotation": True}),
    "frames that nest": {
        "components/Frame.json": with_schema("Frame", "", metadata={"isAnnotation": True}),
        FILE: relation(item(None, model="*"), item("Frame"), INVENTORY),
    },
    "kind within kind in a set that Rego passes over": relation(
        [CHILD, item("WidgetSet", writes=NAMESPACE)], NAME, INVENTORY, deny=None
    ),
    "one kind twice in a hierarchy that Rego passes over": relation([CHILD, REFERRER], NAME, INVENTORY, metadata={}),
    "a name that is copied to a name": relation(to=item("Widget", writes="configuration.metadata.name")),
    "one pair of several denied": relation(
        [NAME, item("Pool", reads="displayName")], [REFERRER, item("Grant", writes=TARGET)], deny=(["Pool"], ["Grant"])
    ),
    "the same kinds by other paths": {OTHER: relation(to=CHILD)},
    "one kind in two API versions": {
        "components/Zed.json": models.component("Widget", api_version="acme.example.com/v2")
    },
    "keys of metadata": {WIDGET: models.component("Widget", metadata={"anything": 1}, styles={"any": "thing"})},
    "an editor's $schema": relation(**{"$schema": "relationship.json"}),
    "an empty schema on an annotation": {
        "components/Note.json": with_schema("Note", "", metadata={"isAnnotation": True})
    },
    "spaces in a file name": {"components/A Big Thing.json": models.component("A Big Thing")},
    "assets": {name: "x" for name in ("policies/a.rego", "a.template", "icons/a.svg", "icons/a.png", "README.md")},
}


@pytest.mark.parametrize("files", FINE.values(), ids=FINE.keys())
def test_what_is_fine_passes_strictly(meshpack, files):
    assert findings(check(meshpack, files, "--strict"), severity="warning") == []


@pytest.mark.parametrize("version", ["release-0.24.5", "latest", "2025.3.20-rc.1", "7"])
@pytest.mark.parametrize("below", ["", "v1.0.0"])
def test_any_version_and_an_empty_folder_are_fine(meshpack, work, version, below):
    folder = models.write_files(work / "acme" / version / below, models.model_files(version=version))
    (folder / "connections").mkdir()
    assert meshpack.json("validate", "--strict", folder)["findings"] == []


def test_the_scaffold_passes_strictly(meshpack):
    meshpack("init", "demo")
    assert findings(meshpack.json("validate", "--strict", "demo"), severity="warning") == []


MISMATCHES = {
    "a reversed edge": (relation(REFERRER, NAME), "Rego", "must be on `from`"),
    "any kind in an edge": (relation(item("*", reads="displayName")), "Rego", "letter for letter"),
    "an unknown strategy": (relation({**NAME, "match_strategy_matrix": [["same"]]}), "Rego", "strategy is unknown"),
    "a binding by patch": (relation(triple=BINDING), "Go", "needs match blocks"),
    "no deny": (relation(CHILD, NAME, INVENTORY, deny=None), "Rego", "no `deny`"),
    "no isAnnotation": (relation(CHILD, NAME, INVENTORY, metadata={}), "Rego", "isAnnotation"),
    "no model": (relation({**CHILD, "model": None}, NAME, INVENTORY), "Rego", "without a model"),
    "_ in a wallet": (relation(NAME, item("Widget", writes=OWNER), WALLET), "Go", "plain key"),
    "tagsets": (relation(LABELLED, LABELLED, TAGSETS), "either engine", "no policy"),
}


@pytest.mark.parametrize("definition, engine, words", MISMATCHES.values(), ids=MISMATCHES.keys())
def test_what_one_engine_cannot_match_is_a_note_on_request(meshpack, definition, engine, words):
    assert check(meshpack, definition, "--strict")["findings"] == []
    (note,) = findings(check(meshpack, definition, "--strict", "--verbose"), "engine-mismatch")
    assert engine in note["message"] and words in note["message"]


def test_a_file_name_without_the_triple_is_a_note_on_request(meshpack):
    assert lint(meshpack, {}, "--verbose")["findings"] == []
    moved = {OTHER: relation(to=CHILD)}
    assert lint(meshpack, moved)["findings"] == []
    (note,) = lint(meshpack, moved, "--verbose", "--strict")["findings"]
    assert (note["rule"], note["help"]) == ("file-name", "name it edge-non-binding-reference-<suffix>.json")


def test_a_repeated_relationship_without_selectors_is_a_duplicate(meshpack):
    report = lint(meshpack, {FILE: relation(selectors=[]), OTHER: relation(selectors=[])})
    assert [finding["file"] for finding in findings(report, "duplicate-definition")] == [f"acme/v1.0.0/{OTHER}"]


@pytest.mark.parametrize("deny, more", [(None, []), (((), ()), ["never-matches"])])
def test_two_sinks_in_a_hierarchy_fail_evaluation_only_where_rego_reads_them(meshpack, deny, more):
    report = check(meshpack, relation(CHILD, item("Pool", writes=TARGET), INVENTORY, deny))
    assert rules(report) == [*more, "unpaired-refs"]


def test_an_item_that_meets_many_is_reported_once(meshpack, work):
    sinks = [item(kind) for kind in ("Widget", "Pool", "Grant")]
    assert text_at(work, only_warning(check(meshpack, relation(to=sinks)))).startswith('"mutatorRef"')


def test_fix_empties_the_evaluation_query(meshpack, work):
    assert lint(meshpack, relation(evaluationQuery="edge_reference"), "--fix", "--strict")["ok"]
    assert (work / "acme/v1.0.0" / FILE).read_bytes() == models.as_bytes(relation())


def test_a_value_of_any_type_anywhere_in_a_relationship_is_survived(meshpack, work):
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
            yield node, key
            yield from places(node[key])

    whole = relation(
        {**ROLE, **NAME, "match_strategy_matrix": [["equal"]]}, {**USER, **REFERRER}, deny=(["Pool"], ["Pool"])
    )
    whole = json.loads(json.dumps(whole))
    variants = []
    for triple in (BINDING, INVENTORY, ALIAS):
        whole["kind"], whole["type"], whole["subType"] = triple.split("/")
        for container, key in list(places(whole)):
            original = container[key]
            for container[key] in (None, 7, "", [], [[]], {"a": {}}):
                variants.append(json.dumps(whole))
            container[key] = original
    folder = models.write_model(work, files={f"relationships/{i}.json": text for i, text in enumerate(variants)})
    report = meshpack.json("validate", "--verbose", folder, status=1)
    assert {"wrong-type", "unknown-component", "unpaired-refs"} <= set(rules(report))
