"""Real designs, stripped of their relationships and evaluated again, against what Meshery recorded in them."""

import json
import tarfile
from collections import Counter
from itertools import permutations

import pytest
import yaml
from support import models
from support.designs import ALIAS, ENGINES, INVENTORY, LABELS, PERMISSION, outcome_of

NETWORK = "edge/non-binding/network"


@pytest.fixture(scope="module")
def designs(shared):
    with tarfile.open(shared / "designs.tar.gz") as archive:
        texts = [archive.extractfile(entry).read() for entry in archive if entry.isfile()]
    return [json.loads(text) if text.startswith(b"{") else yaml.safe_load(text) for text in texts]


@pytest.fixture(scope="module")
def kubernetes(shared, tmp_path_factory):
    return models.write_files(
        tmp_path_factory.mktemp("kubernetes"), models.layer_files(shared / "archives/kubernetes.tar")
    )


def triple_of(relationship):
    return "/".join(relationship[key] for key in ("kind", "type", "subType")).lower()


def ends_of(instance):
    allow = instance["selectors"][0]["allow"]
    return allow["from"], allow["to"]


def patch_of(item, key):
    return (item.get("patch") or {}).get(key) or []


def ids_of(items):
    return frozenset(item["id"] for item in items)


def label_of(instance):
    """None for the older form, which is one pair and names no label."""
    paths = patch_of(ends_of(instance)[0][0], "mutatorRef")
    return paths[0][0] if paths else None


def claim_of(instance):
    """What an instance says. The id of an alias is the engine's own, so its path stands for it."""
    first, second = ends_of(instance)
    if triple_of(instance) == ALIAS:
        return ALIAS, tuple(patch_of(first[0], "mutatorRef")[0]), second[0]["id"]
    if triple_of(instance) == LABELS and label_of(instance):
        return LABELS, label_of(instance), ids_of(first)
    return triple_of(instance), first[0]["id"], second[0]["id"]


def claims_of(instance, given):
    """Ours. A group, cut down to the given components, also says that each two of its members belong together."""
    if triple_of(instance) != LABELS:
        return {claim_of(instance)}
    members = ids_of(ends_of(instance)[0]) & given
    return {(LABELS, label_of(instance), members)} | {(LABELS, a, b) for a in members for b in members if a != b}


def shape_of(relationship, first, second):
    """What an instance keeps of its definition. The engine puts an index for the last `_` of an alias."""
    if triple_of(relationship) == LABELS:
        return LABELS
    if triple_of(relationship) == ALIAS:
        path = ["_" if segment.isdigit() else segment for segment in patch_of(first, "mutatorRef")[0]]
        return json.dumps([ALIAS, first["kind"], second["kind"], path])
    ends = [[end["kind"], patch_of(end, "mutatorRef"), patch_of(end, "mutatedRef")] for end in (first, second)]
    return json.dumps([triple_of(relationship), ends])


def shapes_of(model):
    definitions = [json.loads(path.read_text()) for path in model.rglob("relationships/*.json")]
    allowed = [(each, selector["allow"]) for each in definitions for selector in each["selectors"]]
    return {
        shape_of(each, first, second) for each, allow in allowed for first in allow["from"] for second in allow["to"]
    }


def labels_of(component):
    return ((component.get("configuration") or {}).get("metadata") or {}).get("labels")


def is_pair_without_labels(instance, components):
    """Meshery's earlier policy compared whole label maps, so it also paired two empty ones."""
    if triple_of(instance) != LABELS or label_of(instance):
        return False
    return all(labels_of(components[end[0]["id"]]) == {} for end in ends_of(instance))


def evaluate_stripped(meshpack, design, *arguments):
    (meshpack.cwd / "design.json").write_text(json.dumps({**design, "relationships": []}, default=str))
    evaluated = outcome_of(meshpack, "evaluate", "design.json", *arguments).design
    given = ids_of(design["components"])
    return {claim for each in approved(evaluated) for claim in claims_of(each, given)}


def approved(design):
    return [instance for instance in design["relationships"] if instance["status"] == "approved"]


def compare(design, ours, shapes):
    components = {component["id"]: component for component in design["components"]}
    for instance in approved(design):
        first, second = ends_of(instance)
        if shape_of(instance, first[0], second[0]) not in shapes:
            yield triple_of(instance), "other definition"
        elif is_pair_without_labels(instance, components):
            yield triple_of(instance), "older policy"
        else:
            yield triple_of(instance), "reproduced" if claim_of(instance) in ours else "missed"


def unrecorded(design, ours):
    """The edges and hierarchies of ours that the design has under no status."""
    recorded = {claim_of(each) for each in design["relationships"] if triple_of(each) not in (ALIAS, LABELS)}
    return [(claim[0], "unrecorded") for claim in ours - recorded if claim[0] not in (ALIAS, LABELS)]


# docs/evidence.md gives these figures, and explains each difference.
BOTH = {
    (ALIAS, "reproduced"): 74,
    (ALIAS, "other definition"): 28,
    (LABELS, "reproduced"): 182,
    (LABELS, "older policy"): 166,
    (LABELS, "missed"): 4,
    (PERMISSION, "reproduced"): 6,
    (NETWORK, "other definition"): 10,
}
AGREEMENT = {
    "rego": {**BOTH, (INVENTORY, "reproduced"): 90, (INVENTORY, "missed"): 8, (NETWORK, "unrecorded"): 1},
    "go": {
        **BOTH,
        (INVENTORY, "reproduced"): 96,
        (INVENTORY, "missed"): 2,
        (INVENTORY, "unrecorded"): 1,
        (NETWORK, "unrecorded"): 2,
        ("edge/binding/firewall", "unrecorded"): 3,
        ("edge/binding/mount", "unrecorded"): 5,
    },
}


@pytest.mark.parametrize("engine", ENGINES)
def test_nine_in_ten_recorded_relationships_are_reproduced(meshpack, designs, kubernetes, engine):
    counts, shapes = Counter(), shapes_of(kubernetes)
    for design in designs:
        ours = evaluate_stripped(meshpack, design, "--with", kubernetes, "--engine", engine)
        counts.update([*compare(design, ours, shapes), *unrecorded(design, ours)])
    total = Counter(outcome for _, outcome in counts.elements())
    assert len(designs) == 24 and total["reproduced"] >= 0.9 * (total["reproduced"] + total["missed"])
    assert dict(counts) == AGREEMENT[engine]


def test_the_recorded_label_pairs_are_exactly_the_components_with_equal_label_maps(designs):
    """The grounds for setting the empty pairs aside. No policy that looks for a shared key would record these."""
    counts = Counter()
    for design in designs:
        instances = [each for each in approved(design) if triple_of(each) == LABELS]
        if any(map(label_of, instances)):
            assert all(map(label_of, instances))
            continue
        labels = {each["id"]: labels_of(each) for each in design["components"] if labels_of(each) is not None}
        pairs = list(permutations(labels, 2))
        equal = [(a, b) for a, b in pairs if labels[a] == labels[b]]
        assert sorted(claim_of(each)[1:] for each in instances) == sorted(equal)
        counts.update("equal" if labels[a] else "empty" for a, _ in equal)
        counts["only overlapping"] += sum(
            labels[a] != labels[b] and bool(labels[a].items() & labels[b].items()) for a, b in pairs
        )
    assert counts == {"equal": 154, "empty": 166, "only overlapping": 24}


@pytest.mark.parametrize("engine", ENGINES)
def test_the_newer_network_edges_come_from_a_definition_that_lost_its_matrix(meshpack, work, shared, designs, engine):
    (design,) = [each for each in designs if NETWORK in map(triple_of, approved(each))]
    recorded = {claim_of(each) for each in approved(design) if triple_of(each) == NETWORK}
    design = {**design, "components": [{**each, "model": each["modelReference"]} for each in design["components"]]}
    path = shared / "definitions-2026/kubernetes-v1.37.0/relationships/edge-non-binding-network-duixv.json"
    whole = {**json.loads(path.read_text()), "model": {"name": "kubernetes"}}
    lost = json.dumps(whole).replace("match_strategy_matrix", "lost")
    models.write_files(work, {"whole.json": whole, "lost.json": lost})
    assert evaluate_stripped(meshpack, design, "--with", "whole.json", "--engine", engine) == set()
    assert evaluate_stripped(meshpack, design, "--with", "lost.json", "--engine", engine) == recorded


def test_the_definitions_that_fired_in_those_designs_are_proven(meshpack, kubernetes):
    report = meshpack.json("relationship", "prove", kubernetes, status=1)
    proven = {proof["file"].rpartition("-")[2] for proof in report["proofs"] if proof["verdict"] == "proven"}
    assert proven >= {"drc.json", "sda.json", "sqg.json", "wsh.json", "wub.json"} and len(report["proofs"]) == 63
    assert not [each for each in report["findings"] if "was approved" in each["message"]], "a failure without a cause"
