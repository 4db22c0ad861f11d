"""Shorthand for tests of the warnings: selectors with any number of paths, and one call to validate them."""

import json

from support import models
from support.cli import findings

FILE = "relationships/edge-non-binding-reference-target.json"
EDGE = "edge/non-binding/reference"
BINDING = "edge/binding/permission"
INVENTORY = "hierarchical/parent/inventory"
WALLET = "hierarchical/parent/wallet"
ALIAS = "hierarchical/parent/alias"
LABELS = "hierarchical/sibling/matchlabels"
TARGET = "configuration.spec.target"
NAMESPACE = "configuration.metadata.namespace"
STRING = {"type": "string"}


def obj(**properties):
    return {"type": "object", "properties": properties}


def array(items):
    return {"type": "array", "items": items}


def with_schema(kind, schema, **overrides):
    definition = models.component(kind, **overrides)
    definition["component"]["schema"] = schema if isinstance(schema, str) else json.dumps(schema)
    return definition


def refs(reads=(), writes=()):
    """Each is a dotted path, or a list of paths that are dotted or lists of segments."""
    patch = {}
    for key, paths in (("mutatorRef", reads), ("mutatedRef", writes)):
        if paths:
            paths = [paths] if isinstance(paths, str) else paths
            patch[key] = [path.split(".") if isinstance(path, str) else path for path in paths]
    return patch


def item(kind, reads=(), writes=(), model="acme", **overrides):
    return {"kind": kind, "model": {"name": model}, "patch": refs(reads, writes), **overrides}


def entry(kind, reads=(), writes=()):
    return {"kind": kind, **refs(reads, writes)}


def matching(kind, first, second):
    return item(kind, match={"from": [first], "to": [second]})


def selector_set(from_, to, deny=((), ())):
    """`deny` holds two lists of kinds; None leaves the key out."""
    lists = [side if isinstance(side, list) else [side] for side in (from_, to)]
    result = {"allow": dict(zip(("from", "to"), lists))}
    if deny is not None:
        result["deny"] = {key: [item(kind) for kind in kinds] for key, kinds in zip(("from", "to"), deny)}
    return result


NAME = item("Gadget", reads="displayName")
REFERRER = item("Widget", writes=TARGET)


def relation(from_=NAME, to=REFERRER, triple=EDGE, deny=((), ()), **overrides):
    return models.relationship(triple=triple, **{"selectors": [selector_set(from_, to, deny)], **overrides})


def into(path, schema=None, source="displayName"):
    """Files in which a Gadget's name flows into `path` of a Widget."""
    files = {FILE: relation(item("Gadget", reads=source), item("Widget", writes=[path]))}
    return files if schema is None else {**files, "components/Widget.json": with_schema("Widget", schema)}


def lint(meshpack, files, *flags):
    """Validates the clean model with `files` (or one relationship) laid over it. It must have no error."""
    folder = models.write_model(meshpack.cwd, files={FILE: files} if "schemaVersion" in files else files)
    return meshpack.json("validate", folder.relative_to(meshpack.cwd), *flags)


def only_warning(report):
    (warning,) = findings(report, severity="warning")
    return warning


def text_at(folder, finding):
    """The rest of the line that a finding points at."""
    return (folder / finding["file"]).read_text().splitlines()[finding["line"] - 1][finding["column"] - 1 :]
