"""Fixtures and shorthand for the tests of import and verify, which name this module in `pytest_plugins`."""

import json
import shutil

import pytest

from . import models
from .relay import relay_starter

CLEAN = {"models": 1, "components": 2, "relationships": 1, "orphans": 0}
EMPTY = dict.fromkeys(CLEAN, 0)
RELATIONSHIP = "relationships/edge-non-binding-reference-target.json"
ONE_MORE = {"relationships/edge-non-binding-reference-back.json": models.relationship("Widget", "Gadget")}
CHANGED = {"components/Gadget.json": models.component("Gadget", {"size": {"type": "string"}, "target": {}})}
VERDICTS = ["missing", "changed", "duplicated", "extra", "orphaned", "unattributed"]


def package(work, files=None, name="acme", **options):
    """Writes the clean model afresh with `files` laid over it, and gives its path."""
    shutil.rmtree(work / name, ignore_errors=True)
    return models.write_model(work, name, files=files, **options).relative_to(work)


def raw(files=None, **options):
    """The same as bytes for upload_raw."""
    return models.tar_gz({**models.model_files(**options), **(files or {})})


def verdicts(report):
    """The counts of a comparison that are not 0."""
    return {key: report["summary"][key] for key in VERDICTS if report["summary"][key]}


def model_ids(registry):
    return [id_ for (id_,) in registry.sql("SELECT id FROM model_dbs ORDER BY rowid")]


def stored(registry):
    """The attached rows of the database, in the form of expected()."""
    attached = "WHERE model_id IN (SELECT id FROM model_dbs)"
    components = registry.sql(f"SELECT component FROM component_definition_dbs {attached}")
    relationships = registry.sql(f"SELECT kind, type, sub_type, selectors FROM relationship_definition_dbs {attached}")
    return sorted(
        [("model", *row) for row in registry.sql("SELECT name, display_name FROM model_dbs")]
        + [component_row(json.loads(component)) for (component,) in components]
        + [relationship_row(triple, json.loads(selectors or "null")) for *triple, selectors in relationships]
    )


def expected(files):
    """What tells the definitions of {path: definition} apart."""
    return sorted(row_of(definition) for definition in files.values() if definition)


def row_of(definition):
    if definition["schemaVersion"].startswith("models"):
        return "model", definition["name"], definition["displayName"]
    if definition["schemaVersion"].startswith("components"):
        return component_row(definition["component"])
    return relationship_row([definition[key] for key in ("kind", "type", "subType")], definition.get("selectors"))


def component_row(component):
    return "component", component["kind"], component["version"], component["schema"]


def relationship_row(triple, selectors):
    items = [item for each in selectors or [] for side in ("from", "to") for item in each["allow"][side] or []]
    patches = [item.get("patch") or {} for item in items]
    paths = [patch.get(key) or [] for patch in patches for key in ("mutatorRef", "mutatedRef")]
    return "relationship", "/".join(triple), " ".join(item.get("kind") or "" for item in items), json.dumps(paths)


@pytest.fixture
def start_relay(meshpack):
    yield from relay_starter(meshpack)


@pytest.fixture
def relay(registry, start_relay):
    return start_relay(registry)
