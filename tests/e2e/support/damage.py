"""Definitions that use every shape that Meshery decodes, and random edits to them."""

import json

import yaml

from .models import NIL, component, model, relationship, selector

ID = "5b2e7c1a-9d4f-4e8b-a6c3-0f1e2d3c4b5a"
TIME = "2025-01-31T09:30:00Z"
ICON = '<svg xmlns="http://www.w3.org/2000/svg"/>'
CAPABILITY = {"displayName": "Edit", "kind": "mutate", "entityState": ["declaration"], "metadata": {"order": 1}}

ODD_VALUES = [None, True, False, 0, -1, 7, 1.5, 2.0, 0.123456789, 1e21, 1e39, 2**53 + 1, 10**30, "", " ", "x", "no"]
ODD_VALUES += ["1.10", "null", "ignored", "2025-01-31", TIME, ID.upper(), NIL.replace("-", ""), "<<", "a/b", ".."]
ODD_VALUES += [[], [None], ["a"], [1], [[]], [["a", 0, None]], [{}], {}, {"a": None}, {"kind": "a"}, {"1": [1.0]}]
ODD_CHARACTERS = [*"\0\1\t\n\r\x1b \"#%&',/:<?\\_{\x7f\x80\x85\xa0é\u2028\u2029\ufeff\ufffd\ufffe\uffffſK😀", " \u2028 "]


def full_model(name):
    definition = model(name, id=NIL, description="Parts", subCategory="Parts", connection_id=NIL, created_at=TIME)
    definition.update(components_count=0, components=None)
    definition["registrant"].update(id=NIL, name=name, type="registry", user_id=None, deleted_at=None, metadata={})
    definition["category"].update(id=NIL, metadata={"rank": 1})
    definition["metadata"].update(svgColor=ICON, isAnnotation=False, capabilities=[CAPABILITY], source="a")
    return definition


def reference(name):
    return {"id": NIL, "name": name, "version": "", "model": {"version": "v1"}, "registrant": {"kind": "github"}}


def full_component(kind):
    styles = {"shape": "circle", "svgWhite": ICON, "width": 20, "opacity": 0.3, "z-index": 1, "ghost": "no", "own": 1}
    styles.update(position={"x": 0.1, "y": 2}, animation={"delay": 3})
    definition = component(kind, id=ID, description="A part", styles=styles, capabilities=[CAPABILITY], createdAt=TIME)
    definition.update(configuration={"spec": {"size": 1}}, modelReference=reference("acme"), model=model())
    definition["metadata"].update(genealogy="", published=True, instanceDetails={"a": "b"}, source="a")
    return definition


def full_relationship(kind):
    source = selector(kind, source="displayName", id=None, match_strategy_matrix=[["equal"]])
    source["match"] = {"refs": [["displayName"]], "from": [{"kind": "self", "id": NIL, "mutatorRef": [["id"]]}]}
    sink = selector("Widget", sink="configuration.spec.target", model=reference("acme"))
    definition = relationship(source, sink, id=NIL, model=reference("acme"), capabilities=[CAPABILITY])
    definition["metadata"].update(styles={"line-color": "red", "line-opacity": 0.7, "z-index": 2}, source="a")
    return definition


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], (dict, list)):
            yield from places(node[key])


def with_odd_character(random, text):
    at = random.randint(0, len(text))
    return text[:at] + random.choice(ODD_CHARACTERS) + text[at:]


def edit_tree(random, definition):
    parent, key = random.choice(list(places(definition)))
    edit = random.choice(["remove", "retype", "retype", "character", "character", "key"])
    if edit == "remove":
        del parent[key]
    elif edit == "character" and isinstance(parent[key], str):
        parent[key] = with_odd_character(random, parent[key])
    elif edit == "key" and isinstance(key, str):
        parent[random.choice([key.upper(), key.title(), key + "_", with_odd_character(random, key)])] = parent.pop(key)
    else:
        parent[key] = random.choice(ODD_VALUES)


def damaged(random, definition):
    """The extension and the text of the definition, after one edit to its tree or to its text."""
    definition = json.loads(json.dumps(definition))
    in_text = random.random() < 0.15
    if not in_text:
        edit_tree(random, definition)
    if random.random() < 0.2:
        extension, text = ".yaml", yaml.safe_dump(definition, allow_unicode=random.random() < 0.5)
    else:
        options = {"indent": random.choice([None, 2]), "ensure_ascii": random.random() < 0.3}
        extension, text = ".json", json.dumps(definition, **options)
    return extension, with_odd_character(random, text) if in_text else text
