"""Catalogs for the tests of sync and export, and a view of a registry that does not go through the client."""

import json
import shutil
import urllib.request

from . import models
from .importing import component_row, relationship_row, row_of

FORCE = ("--replace", "--prune")


def icon(mark):
    return f'<svg xmlns="http://www.w3.org/2000/svg"><title>{mark}</title></svg>'


def with_icon(mark, kind="Widget"):
    return {f"components/{kind}.json": models.component(kind, styles={"svgColor": icon(mark)})}


def write_catalog(work, catalog, folder="catalog"):
    """Writes {(name, version): files laid over the clean model} afresh, and gives its path."""
    shutil.rmtree(work / folder, ignore_errors=True)
    for number, ((name, version), files) in enumerate(catalog.items()):
        models.write_files(work / folder / f"m{number}", models.model_files(name, version) | files)
    return folder


def plan(report):
    return {(each["name"], each["version"]): each["action"] for each in report["models"]}


def registered(registry):
    """{(name, version): id}"""
    rows = registry.sql("SELECT name, model, id FROM model_dbs")
    found = {(name, json.loads(model)["version"]): id_ for name, model, id_ in rows}
    assert len(found) == len(rows)
    return found


def content(registry, id_):
    """One model, in the form of importing.expected()."""
    components = registry.sql("SELECT component FROM component_definition_dbs WHERE model_id = ?", id_)
    columns = "kind, type, sub_type, selectors"
    relationships = registry.sql(f"SELECT {columns} FROM relationship_definition_dbs WHERE model_id = ?", id_)
    return sorted(
        [("model", *row) for row in registry.sql("SELECT name, display_name FROM model_dbs WHERE id = ?", id_)]
        + [component_row(json.loads(component)) for (component,) in components]
        + [relationship_row(triple, json.loads(selectors or "null")) for *triple, selectors in relationships]
    )


def contents(registry):
    return {key: content(registry, id_) for key, id_ in registered(registry).items()}


def expected_contents(catalog):
    whole = {key: models.model_files(*key) | files for key, files in catalog.items()}
    return {key: sorted(row_of(each) for each in files.values() if each) for key, files in whole.items()}


def served_icons(registry, id_):
    """{kind: svgColor} of a model's components, as a browser would get them."""
    found = {}
    rows = registry.sql("SELECT component, styles FROM component_definition_dbs WHERE model_id = ?", id_)
    for component, styles in rows:
        if path := (json.loads(styles or "null") or {}).get("svgColor"):
            headers = {"Cookie": "token=; meshery-provider=None"}
            request = urllib.request.Request(f"{registry.url}/{path}", headers=headers)
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=300) as reply:
                found[json.loads(component)["kind"]] = reply.read().decode()
    return found


def rows_of(registry, ids=None):
    """Every column of the rows of these models, or of all."""
    found = []
    for id_ in sorted(registered(registry).values() if ids is None else ids):
        found += registry.sql("SELECT * FROM model_dbs WHERE id = ?", id_)
        found += registry.sql("SELECT * FROM registries WHERE entity = ? ORDER BY id", id_)
        for table in ("component_definition_dbs", "relationship_definition_dbs"):
            found += registry.sql(f"SELECT * FROM {table} WHERE model_id = ? ORDER BY id", id_)
    return found
