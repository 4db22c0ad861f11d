"""What Meshery's own two engines returned for recorded cases, against what `evaluate` returns."""

import gzip
import json
from collections import Counter

import pytest
from support import models
from support.designs import ENGINES

# docs/reference/engines.md says why these are not followed.
NOT_FOLLOWED = {
    "rego": {"c-alias-null-hole-before-pr20564"},
    "go": {"b-proof-k132-edge-sna", "c-supplied-edge-deleted"},
}
FAILURE = "the whole design fails"


def model_files(model):
    heading = models.model(model["name"], model["version"], model["registrant"])
    files = {"model.json": heading}
    for kind, version in model["kinds"].items():
        component = {"kind": kind, "version": version, "schema": '{"type": "object"}'}
        files[f"components/{kind}.json"] = {**models.component(kind), "component": component}
    return files | {f"relationships/{number:03}.json": each for number, each in enumerate(model["relationships"])}


def ends(instance, side):
    return instance["selectors"][0]["allow"][side]


def first_source(instance):
    paths = (ends(instance, "from")[0].get("patch") or {}).get("mutatorRef")
    return paths[0] if paths else None


class Names(dict):
    """Component ids to the names that the recordings use, in which no generated id appears."""

    def __init__(self, sent, returned):
        plain = {
            each["id"]: f"{each['component']['kind']}/{each.get('displayName', '')}" for each in sent["components"]
        }
        uses = Counter(plain.values())
        super().__init__({key: f"{name}#{key[:8]}" if uses[name] > 1 else name for key, name in plain.items()})
        self.added = {each["id"]: each for each in returned["components"] if each["id"] not in plain}
        aliases = [
            each for each in returned["relationships"] if (each["kind"], each["subType"]) == ("hierarchical", "alias")
        ]
        self.aliases = {ends(each, "from")[0].get("id"): each for each in aliases}

    def __missing__(self, key):
        if key not in self.added:
            return "(absent)"
        component = self.added[key]
        kind = component["component"]["kind"]
        if alias := self.aliases.get(key):
            return f"+{kind}@{self[ends(alias, 'to')[0]['id']]}:{'.'.join(first_source(alias)[1:])}"
        return f"+{kind}/" if component.get("configuration") else f"+{kind}/{component['displayName']}"


def instance_row(instance, names):
    row = {"triple": f"{instance['kind']}/{instance['type']}/{instance['subType']}", "status": instance.get("status")}
    for side in ("from", "to"):
        row[side] = sorted(names[item.get("id")] for item in ends(instance, side))
    if instance["type"] == "sibling" and first_source(instance):
        row["label"] = first_source(instance)[0]
    if instance["type"] == "binding":
        for entry in ((ends(instance, "from")[0].get("match") or {}).get("to") or [])[:1]:
            if entry.get("id"):
                row["via"] = names[entry["id"]]
    return row


def children(value):
    return value if isinstance(value, dict) else {str(index): each for index, each in enumerate(value)}


def differences(before, after, path=()):
    """Objects are compared member by member, and so are arrays that kept their length."""
    if json.dumps(before, sort_keys=True) == json.dumps(after, sort_keys=True):
        return []
    both = {type(before), type(after)}
    if both != {dict} and not (both == {list} and len(before) == len(after)):
        return [{"path": list(path), "value": after}]
    before, after = children(before), children(after)
    rows = [{"path": [*path, key], "removed": True} for key in before if key not in after]
    rows += [{"path": [*path, key], "value": after[key]} for key in after if key not in before]
    return rows + [row for key in before if key in after for row in differences(before[key], after[key], (*path, key))]


def contents(design):
    return {
        each["id"]: {"displayName": each.get("displayName", ""), "configuration": each.get("configuration") or {}}
        for each in design["components"]
    }


def effects(sent, returned):
    names, before, after = Names(sent, returned), contents(sent), contents(returned)
    result = {
        "relationships": [instance_row(each, names) for each in returned["relationships"]],
        "added": [],
        "changed": [],
    }
    result["removed"] = [names[key] for key in before if key not in after]
    for key, content in after.items():
        row = {"component": names[key]}
        if key in before:
            result["changed"] += [row | change for change in differences(before[key], content)]
        elif content["configuration"]:
            result["added"].append(row | {"configuration": content["configuration"]})
        else:
            result["added"].append(row)
    return result


def comparable(result):
    if "error" in result:
        return FAILURE
    return {key: sorted(json.dumps(row, sort_keys=True) for row in rows) for key, rows in result.items()}


def replay(meshpack, case, engine):
    files = {"design.json": case["design"]}
    for number, model in enumerate(case["models"]):
        files |= {f"models/{number}/{name}": content for name, content in model_files(model).items()}
    folder = models.write_files(meshpack.cwd / case["name"], files)
    loaded = [f"--with={folder}/models/{number}" for number in range(len(case["models"]))]
    output = folder / "evaluated.json"
    done = meshpack("evaluate", folder / "design.json", *loaded, "--engine", engine, "--output", output, status=None)
    if "fails on the whole design" in done.stderr:
        return FAILURE
    assert done.returncode == 0, done.stderr
    return comparable(effects(case["design"], json.loads(output.read_text())))


@pytest.mark.parametrize("engine", ENGINES)
def test_evaluate_returns_what_the_engine_returned(meshpack, shared, engine):
    with gzip.open(shared / "evaluation-cases.jsonl.gz", "rt") as lines:
        cases = [case for case in map(json.loads, lines) if engine in case["engines"]]
    differing = {
        case["name"]
        for case in cases
        if replay(meshpack, case, engine) != comparable(case["engines"][engine]["upstream"])
    }
    assert len(cases) > 150 and differing == NOT_FOLLOWED[engine]
