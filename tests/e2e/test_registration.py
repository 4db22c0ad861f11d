"""Each known surprise of Meshery's registration: what it does to a raw upload, and that `import` escapes it."""

import json
from typing import NamedTuple

import pytest
import yaml

from support.cli import findings, rules
from support.models import as_bytes, component, model, model_files, relationship, selector, tar_gz, write_model

MODEL = "model.json"
WIDGET = "components/Widget.json"
LINK = "relationships/edge-non-binding-reference-target.json"

# Rows of models, components and relationships that a raw upload leaves.
WHOLE, NO_WIDGET, NO_LINK, NOTHING = (1, 2, 1), (1, 1, 1), (1, 2, 0), (0, 0, 0)


class Case(NamedTuple):
    files: dict
    raw: tuple
    refused: str = ""  # the rule that stops `import`; without one, everything must arrive
    arrives: tuple = WHOLE
    description: str = None  # of Widget, once imported


def widget_text(description="plain", **options):
    """Over 512 bytes, so that the server reads it as YAML."""
    return json.dumps(component("Widget", description=description, padding="." * 512), **{"indent": 2, **options})


def saying(description, raw, **options):
    return Case({WIDGET: widget_text(description, **options)}, raw, description=description)


def without(definition, *keys):
    return {key: value for key, value in definition.items() if key not in keys}


def with_sink(paths, **patch):
    return relationship(sink=selector("Widget", patch={"mutatedRef": paths, **patch}))


TEXT = widget_text()
SMALL = {**without(component("Widget"), "metadata", "format"), "component": {"kind": "Widget", "schema": "{}"}}
YAML = yaml.safe_dump(json.loads(TEXT))
EMPTY_SCHEMA = {"kind": "Widget", "version": "v1", "schema": ""}

CASES = {
    "escaped slash": Case({WIDGET: widget_text("a/b").replace("/", "\\/")}, NO_WIDGET, description="a/b"),
    "escaped slash in a small file": Case({WIDGET: json.dumps(SMALL).replace("/", "\\/")}, WHOLE),
    "surrogate pair": saying("😀", NO_WIDGET),
    "raw delete": saying("a\x7fb", NO_WIDGET, ensure_ascii=False),
    "raw C1 control": saying("a\x9fb", NO_WIDGET, ensure_ascii=False),
    "raw next line": saying("a\x85b", WHOLE, ensure_ascii=False),
    "escaped controls": saying("\x7f\x85\x9f", WHOLE),
    "raw U+FFFE": saying("a\ufffeb", NO_WIDGET, ensure_ascii=False),
    "raw line separator": saying("a \u2028 b", WHOLE, ensure_ascii=False),
    "raw emoji": saying("😀", WHOLE, ensure_ascii=False),
    "tabs": saying("plain", WHOLE, indent="\t"),
    "one long line": saying("long " * 1000, WHOLE, indent=None),
    "tab before the value": Case({WIDGET: "\t" + TEXT}, NO_WIDGET),
    "tab after the value": Case({WIDGET: TEXT + "\n\t\n"}, NO_WIDGET),
    "break before a colon": Case({WIDGET: TEXT.replace('"status":', '"status"\n:')}, NO_WIDGET),
    "long key": Case({WIDGET: component("Widget", configuration={"k" * 1023: 1})}, NO_WIDGET, "long-key"),
    "longest key": Case({WIDGET: component("Widget", configuration={"é" * 1022: 1})}, WHOLE),
    "duplicate key": Case({WIDGET: TEXT.replace('"format"', '"status"')}, NO_WIDGET, "syntax"),
    "invalid UTF-8": Case({WIDGET: TEXT.encode().replace(b"plain", b"caf\xe9")}, NO_WIDGET, "syntax"),
    "comment": Case({WIDGET: "// note\n" + TEXT}, NO_WIDGET, "syntax"),
    "empty file": Case({WIDGET: ""}, NO_WIDGET, "syntax"),
    "array": Case({WIDGET: f"[{TEXT}]"}, NO_WIDGET, "wrong-type"),
    "text after the value": Case({WIDGET: TEXT + " more"}, WHOLE, "syntax"),
    "text after the value in a small file": Case({WIDGET: json.dumps(SMALL) + " more"}, NO_WIDGET, "syntax"),
    "trailing comma": Case({WIDGET: TEXT[:-2] + ",}"}, WHOLE, "syntax"),
    "trailing comma in a small file": Case({WIDGET: json.dumps(SMALL)[:-1] + ",}"}, NO_WIDGET, "syntax"),
    "byte-order mark": Case({WIDGET: TEXT.encode("utf-8-sig")}, WHOLE),
    "byte-order mark in a small file": Case({WIDGET: json.dumps(SMALL).encode("utf-8-sig")}, WHOLE),
    "UTF-16": Case({WIDGET: TEXT.encode("utf-16")}, WHOLE),
    "CRLF": Case({WIDGET: TEXT.replace("\n", "\r\n")}, WHOLE),
    "key in another case": Case({WIDGET: TEXT.replace('"description"', '"DESCRIPTION"')}, WHOLE, description="plain"),
    "schemaVersion in another case": Case({WIDGET: TEXT.replace("schemaVersion", "SchemaVersion")}, NO_WIDGET),
    "YAML": Case({WIDGET: None, "components/Widget.yaml": YAML}, WHOLE),
    "small YAML": Case({WIDGET: None, "components/Widget.yaml": yaml.safe_dump(SMALL)}, NO_WIDGET),
    "YAML documents": Case(
        {WIDGET: None, "components/Two.yaml": YAML + "---\n" + YAML.replace("Widget", "Gizmo")},
        WHOLE,
        arrives=(1, 3, 1),
    ),
    "YAML 1.10": Case(
        {WIDGET: None, "components/Widget.yaml": YAML.replace("plain", "1.10")}, WHOLE, description="1.10"
    ),
    "number for a string": Case({WIDGET: widget_text(42)}, WHOLE, description="42"),
    "number for a segment": Case({LINK: with_sink([["configuration", "spec", "target", 0]])}, WHOLE),
    "v1beta3": Case({LINK: relationship(schemaVersion="relationships.meshery.io/v1beta3")}, NO_LINK),
    "empty UUID": Case({WIDGET: component("Widget", id="")}, NO_WIDGET, "wrong-type"),
    "junk UUID": Case({LINK: relationship(id="link-1")}, NO_LINK, "wrong-type"),
    "bad time": Case({WIDGET: component("Widget", createdAt="today")}, NO_WIDGET, "wrong-type"),
    "string for a bool": Case({WIDGET: component("Widget", metadata={"published": "true"})}, NO_WIDGET, "wrong-type"),
    "string for a number": Case({WIDGET: component("Widget", styles={"width": "5"})}, NO_WIDGET, "wrong-type"),
    "string for an object": Case({WIDGET: component("Widget", styles="")}, NO_WIDGET, "wrong-type"),
    "object for a schema": Case(
        {WIDGET: component("Widget", component={**EMPTY_SCHEMA, "schema": {}})}, NO_WIDGET, "wrong-type"
    ),
    "flat path": Case({LINK: with_sink(["configuration", "spec", "target"])}, NO_LINK, "flat-path"),
    "other files": Case({"LICENSE": "Apache-2.0", ".DS_Store": b"\0\1", "package.json": {"name": "x"}}, WHOLE),
    "component without status": Case({WIDGET: without(component("Widget"), "status")}, (1, 1, 0), "missing-field"),
    "component with null status": Case({WIDGET: component("Widget", status=None)}, (1, 1, 0), "missing-field"),
    "component with another status": Case({WIDGET: component("Widget", status="Enabled")}, WHOLE),
    "component with empty status": Case({WIDGET: component("Widget", status="")}, WHOLE),
    "ignored component": Case({WIDGET: component("Widget", status="ignored")}, NO_WIDGET, arrives=NO_WIDGET),
    "empty schema": Case({WIDGET: component("Widget", component=EMPTY_SCHEMA)}, NO_WIDGET, "empty-schema"),
    "model without status": Case({MODEL: without(model(), "status")}, WHOLE, "missing-field"),
    "model with empty status": Case({MODEL: model(status="")}, WHOLE, "missing-field"),
    "model with another status": Case({MODEL: model(status="duplicate")}, WHOLE),
    "model without a name": Case({MODEL: without(model(), "name")}, NOTHING, "missing-field"),
    "registrant as a string": Case({MODEL: {**model(), "registrant": "github"}}, NOTHING, "wrong-type"),
    "category as a string": Case({MODEL: model(category="Tools")}, NOTHING, "wrong-type"),
    "bare model": Case({MODEL: without(model(), "category", "metadata", "version", "model")}, WHOLE),
    "relationship without status": Case({LINK: without(relationship(), "status")}, WHOLE),
    "relationship without kind": Case({LINK: without(relationship(), "kind", "type")}, WHOLE, "missing-field"),
    "ignored relationship": Case({LINK: relationship(status="ignored")}, WHOLE),
    "unknown kind": Case({LINK: relationship(kind="link")}, WHOLE, "unknown-kind"),
    "unknown patchStrategy": Case({LINK: with_sink([["displayName"]], patchStrategy="glue")}, WHOLE),
    "selector": Case({LINK: as_bytes(relationship()).replace(b"selectors", b"selector")}, WHOLE, "singular-selector"),
    "the same definition twice": Case({"components/Again.json": component("Widget")}, (1, 3, 1), arrives=(1, 3, 1)),
}


def rows(registry):
    counts = registry.counts()
    assert counts["orphans"] == 0
    return counts["models"], counts["components"], counts["relationships"]


@pytest.mark.parametrize("name", CASES)
def test_raw_upload_has_its_known_outcome(registry, name):
    try:
        registry.upload_raw(tar_gz({**model_files(), **CASES[name].files}))
    except ConnectionError:
        assert name in ("component without status", "component with null status")
    assert rows(registry) == CASES[name].raw


@pytest.mark.parametrize("name", CASES)
def test_import_is_refused_with_its_cause_or_arrives_whole(meshpack, registry, name):
    case = CASES[name]
    report = meshpack.json("import", write_model(meshpack.cwd, files=case.files), status=1 if case.refused else 0)
    assert rules(report, "error") == ([case.refused] if case.refused else [])
    assert all(error["line"] and error["help"] for error in findings(report, severity="error"))
    assert rows(registry) == (NOTHING if case.refused else case.arrives)
    if case.description:
        stored = registry.sql("SELECT description FROM component_definition_dbs WHERE display_name = 'Widget'")
        assert stored == [(case.description,)]
