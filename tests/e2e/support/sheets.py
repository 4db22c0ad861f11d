"""Small CSV sheets for tests to bend."""

import csv
import io
import json

from . import crds
from .oci_registry import Server

ICON = '<svg xmlns="http://www.w3.org/2000/svg" width="64" viewBox="0 0 2 2"><g>\n<path d="M0 0h2"/></g></svg>'
SCHEMA = json.dumps(crds.record(oven=crds.STRING))
FOLDER = "bakery/0.2.0/v1.0.0"


def selector(source="Oven", target="Loaf", path=("configuration", "oven"), model="bakery"):
    def item(kind, **patch):
        return [{"kind": kind, "model": {"name": model}, "patch": {"patchStrategy": "replace", **patch}}]

    sides = {"from": item(source, mutatorRef=[["displayName"]]), "to": item(target, mutatedRef=[path])}
    return json.dumps([{"allow": sides}], indent=1)


def model_row(**cells):
    return {
        "registrant": "meshery",
        "modelDisplayName": "Bäckerei",
        "model": "bakery",
        "category": "Tools",
        "sourceURL": "git://example.com/o/r/tree/definitions/bakery/0.2.0/components",
        "primaryColor": "#112233",
        "shape": "star",
        "svgColor": ICON,
        "publishToRegistry": "TRUE",
        **cells,
    }


def component_row(kind, **cells):
    return {"registrant": "meshery", "model": "bakery", "component": kind, "schema": SCHEMA, "version": "v1", **cells}


def relationship_row(**cells):
    triple = {"kind": "Edge", "type": "Non Binding", "subType": "Reference"}
    return {"Model": "bakery", "Version": "*", **triple, "selector": selector(), "filename": "oven.json", **cells}


def table(rows):
    """As Meshery's templates are: a title, the header, then the rows."""
    header = list(dict.fromkeys(key for row in rows for key in row))
    return [["Title", *[""] * (len(header) - 1)], header, *([row.get(key, "") for key in header] for row in rows)]


def text_of(records, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(records)
    return text.getvalue()


def write_sheets(folder, models=None, components=None, relationships=None, save=text_of):
    """An empty list leaves that sheet out. `save` turns a table into text or bytes."""
    usual = [component_row("Oven", description='Hot; "very",\nand wide'), component_row("Loaf")]
    sheets = {
        "Models": [model_row()] if models is None else models,
        "Components": usual if components is None else components,
        "Relationships": [relationship_row()] if relationships is None else relationships,
    }
    folder.mkdir(exist_ok=True)
    for name, rows in sheets.items():
        if rows:
            saved = save(table(rows))
            (folder / f"{name}.csv").write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    return folder


def definitions(folder):
    return {str(path.relative_to(folder)): json.loads(path.read_text()) for path in folder.rglob("*") if path.is_file()}


class CrdServer(Server):
    """Serves a Widget and a Gadget at /crds.yaml."""

    TEXT = crds.stream(crds.crd("Widget"), crds.crd("HTTPGadget", group="other.example.com", scope="Cluster"))

    def __init__(self):
        super().__init__()
        self.on("GET /crds.yaml", lambda request: request.reply(200, self.TEXT.encode()))
        self.crds = f"{self.url}/crds.yaml"
