"""The error rules: each fault is found at its place, with a fix, and all in one run."""

import json
import os

import pytest

from support.cli import findings, rules
from support.models import (
    NIL,
    as_bytes,
    component,
    model,
    model_files,
    relationship,
    selector,
    write_files,
    write_model,
)

MODEL = "model.json"
WIDGET = "components/Widget.json"
LINK = "relationships/edge-non-binding-reference-target.json"
ABSENT = object()


def edited(path, pointer, value):
    """The clean model's file at `path`, with one value set or removed."""
    root = node = model_files()[path]
    *parents, last = pointer.split("/")[1:]
    for key in parents:
        node = node[int(key)] if isinstance(node, list) else node.setdefault(key, {})
    if value is ABSENT:
        del node[last]
    else:
        node[last] = value
    return root


def errors_of(meshpack, files, *flags):
    return findings(
        meshpack.json("validate", write_model(meshpack.cwd, files=files), *flags, status=1), severity="error"
    )


def text_at(finding):
    with open(finding["file"], encoding="utf-8") as file:
        return file.read().split("\n")[finding["line"] - 1][finding["column"] - 1 :]  # noqa: E203


SOURCE = "/selectors/0/allow/from/0"
BAD_VALUES = [
    (MODEL, "/id", "acme-1", "wrong-type", "the server assigns ids"),
    (MODEL, "/registrant", "github", "wrong-type", '{"kind": "github"}'),
    (MODEL, "/category", "Tools", "wrong-type", '{"name": "Tools"}'),
    (MODEL, "/model", "v1.0.0", "wrong-type", '{"version": "v1.0.0"}'),
    (MODEL, "/metadata", [], "wrong-type", "write an object"),
    (MODEL, "/created_at", "2025-02-30T00:00:00Z", "wrong-type", "2025-01-31T09:30:00Z"),
    (MODEL, "/components_count", "2", "wrong-type", "without quotes"),
    (MODEL, "/name", "", "missing-field", '"name"'),
    (MODEL, "/name", "ac\0me", "wrong-type", "remove that character"),
    (MODEL, "/status", "", "missing-field", '"status": "enabled"'),
    (MODEL, "/status", None, "missing-field", '"status": "enabled"'),
    (MODEL, "/schemaVersion", "models.meshery.io/v2", "unknown-schema-version", "models.meshery.io/v1beta1"),
    (WIDGET, "/id", "", "wrong-type", "null"),
    (WIDGET, "/id", NIL[:-1] + "g", "wrong-type", "null"),
    (WIDGET, "/displayName", ["Widget"], "wrong-type", "one string"),
    (WIDGET, "/metadata/isNamespaced", "true", "wrong-type", "without quotes"),
    (WIDGET, "/styles/width", "50px", "wrong-type", "a unit"),
    (WIDGET, "/styles/height", 1e39, "wrong-type", "smaller"),
    (WIDGET, "/styles/z-index", 1.5, "wrong-type", "whole number"),
    (WIDGET, "/model/registrant/user_id", 7, "wrong-type", "null"),
    (WIDGET, "/capabilities", {}, "wrong-type", "array"),
    (WIDGET, "/component/schema", {"type": "object"}, "wrong-type", "inside a string"),
    (WIDGET, "/component/schema", "", "empty-schema", "isAnnotation"),
    (WIDGET, "/component/schema", '{"type": "object",}', "invalid-schema", "comma"),
    (WIDGET, "/component/schema", "[" * 600 + "]" * 600, "limit-exceeded", "flatten"),
    (WIDGET, "/component/kind", "", "missing-field", '"kind"'),
    (WIDGET, "/schemaVersion", 1, "unknown-schema-version", "components.meshery.io/v1beta1"),
    (LINK, "/schemaVersion", "relationships.meshery.io/v1beta1", "unknown-schema-version", "v1alpha3"),
    (LINK, "/schemaVersion", "core.meshery.io/v1alpha2", "unknown-schema-version", "today's format"),
    (LINK, "/kind", "Edge", "unknown-kind", "write edge"),
    (LINK, "/kind", "link", "unknown-kind", "hierarchical, edge or sibling"),
    (LINK, "/subType", "", "missing-field", '"subType"'),
    (LINK, SOURCE + "/model", "acme", "wrong-type", '{"name": "acme"}'),
    (LINK, SOURCE + "/match_strategy_matrix", "equal", "wrong-type", "[[...]]"),
    (LINK, SOURCE + "/patch/mutatorRef", ["displayName"], "flat-path", '[["displayName"]]'),
    (LINK, SOURCE + "/patch/mutatorRef", "displayName", "flat-path", "array of strings"),
    (LINK, SOURCE + "/match/refs", ["configuration", "spec"], "flat-path", '[["configuration","spec"]]'),
]


@pytest.mark.parametrize(
    "path, pointer, value, rule, fix", BAD_VALUES, ids=lambda value: str(value)[-24:].replace("\0", "")
)
def test_bad_value_is_reported_at_its_place_with_a_fix(meshpack, path, pointer, value, rule, fix):
    (error,) = errors_of(meshpack, {path: edited(path, pointer, value)})
    assert (error["rule"], error["pointer"]) == (rule, pointer)
    assert error["file"].endswith(path)
    assert text_at(error).startswith(json.dumps(value, indent=2).split("\n")[0])
    assert fix in error["help"]


@pytest.mark.parametrize(
    "path, pointer",
    [(MODEL, "/name"), (MODEL, "/status"), (MODEL, "/registrant"), (MODEL, "/registrant/kind"), (WIDGET, "/status")]
    + [(WIDGET, "/component"), (WIDGET, "/component/kind"), (LINK, "/kind"), (LINK, "/type"), (LINK, "/subType")],
)
def test_missing_field_is_named(meshpack, path, pointer):
    (error,) = errors_of(meshpack, {path: edited(path, pointer, ABSENT)})
    assert error["rule"] == "missing-field"
    assert "has no " + pointer[1:].replace("/", ".") in error["message"]


@pytest.mark.parametrize(
    "path, pointer, value",
    [
        (MODEL, "/id", None),
        (MODEL, "/id", NIL.replace("-", "")),
        (MODEL, "/id", "{" + NIL + "}"),
        (MODEL, "/id", "urn:uuid:" + NIL),
        (MODEL, "/created_at", "0001-01-01T00:00:00Z"),
        (MODEL, "/updated_at", "2024-02-29T23:59:59.123456789+05:30"),
        (MODEL, "/registrant/deleted_at", {"Time": "0001-01-01T00:00:00Z", "Valid": False}),
        (MODEL, "/registrant/sub_type", ""),
        (WIDGET, "/metadata/k" + "é" * 1021, 1),
        (WIDGET, "/styles/zIndex", "auto"),
        (LINK, "/selector", None),
        (LINK, SOURCE + "/matchStrategyMatrix", None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_value_that_the_server_reads_is_neither_refused_nor_converted(meshpack, path, pointer, value):
    report = meshpack.json("validate", write_model(meshpack.cwd, files={path: edited(path, pointer, value)}))
    assert "converted" not in rules(report)


def test_all_faults_come_in_one_run(meshpack):
    link = relationship(selector("Gadget", id="x", patch={"mutatorRef": ["displayName"]}), kind="Edge")
    link["selector"] = link.pop("selectors")
    widget = component("Widget", id=1, status=None, schemaVersion=None)
    errors = errors_of(meshpack, {MODEL: model(status=None), WIDGET: widget, LINK: link, "components/Bad.json": "{"})
    assert sorted((os.path.basename(error["file"])[:4], error["rule"]) for error in errors) == [
        ("Bad.", "syntax"),
        ("Widg", "missing-field"),
        ("Widg", "unknown-schema-version"),
        ("Widg", "wrong-type"),
        ("edge", "flat-path"),
        ("edge", "singular-selector"),
        ("edge", "unknown-kind"),
        ("edge", "wrong-type"),
        ("mode", "missing-field"),
    ]


def test_each_duplicate_key_is_reported_at_its_second_use(meshpack):
    text = as_bytes(component("Widget")).decode().replace('"format"', '"status": "x",\n"version": "1",\n"format"')
    errors = errors_of(meshpack, {WIDGET: text})
    assert [text_at(error)[:16] for error in errors] == ['"version": "1",', '"status": "enabl']


def test_keys_that_differ_only_in_case_are_duplicates(meshpack):
    (error,) = errors_of(meshpack, {WIDGET: component("Widget", Status="ignored")})
    assert (error["rule"], text_at(error)[:8]) == ("syntax", '"Status"')


def test_key_is_measured_as_it_is_packed(meshpack):
    (error,) = errors_of(meshpack, {WIDGET: component("Widget", configuration={"\x7f" * 200: 1})})
    assert error["rule"] == "long-key"
    assert "1202 characters" in error["message"]


def test_number_past_a_double_is_refused(meshpack):
    text = as_bytes(component("Widget", configuration={"size": 12345})).replace(b"12345", b"1e999")
    (error,) = errors_of(meshpack, {WIDGET: text})
    assert (error["rule"], error["pointer"]) == ("wrong-type", "/configuration/size")


def test_selector_beside_selectors_is_refused_only_when_it_holds_something(meshpack):
    (error,) = errors_of(meshpack, {LINK: relationship(selector=relationship()["selectors"])})
    assert (error["rule"], error["help"]) == ("singular-selector", "move its sets into selectors, and remove it")
    meshpack("validate", write_model(meshpack.cwd, files={LINK: relationship(selector=[])}))


def test_ignored_component_and_annotation_need_no_schema(meshpack):
    bare = {"kind": "Note", "version": "v1", "schema": ""}
    files = {
        "components/Note.json": component("Note", component=bare, metadata={"isAnnotation": True}),
        "components/Old.json": component("Old", component={**bare, "kind": "Old"}, status="ignored"),
    }
    meshpack("validate", write_model(meshpack.cwd, files=files))


def test_unreadable_model_file_is_one_error_not_two(meshpack):
    assert [error["rule"] for error in errors_of(meshpack, {MODEL: "\n"})] == ["syntax"]


def test_package_needs_exactly_one_model(meshpack):
    assert [error["rule"] for error in errors_of(meshpack, {MODEL: None})] == ["model-count"]
    (error,) = errors_of(meshpack, {"copy.json": model()})
    assert error["file"].endswith("copy.json") and "beside model.json" in error["message"]


def test_model_alone_is_empty_but_as_a_lone_file_is_valid(meshpack):
    folder = write_files(meshpack.cwd / "acme", {MODEL: model()})
    assert rules(meshpack.json("validate", folder, status=1), "error") == ["empty-model"]
    meshpack("validate", folder / MODEL)


def test_connection_definition_is_refused_for_an_old_server(meshpack):
    files = {"connections/acme.json": {"schemaVersion": "connections.meshery.io/v1beta3", "kind": "acme"}}
    folder = write_model(meshpack.cwd, files=files)
    meshpack("build", folder)
    (error,) = findings(meshpack.json("build", folder, "--target", "v0.8", status=1), severity="error")
    assert error["message"] == "Meshery v0.8 takes no connection definitions"


def test_file_past_the_limit_is_named_without_being_read(meshpack):
    folder = write_model(meshpack.cwd)
    with open(folder / "components/Huge.json", "wb") as sparse:
        sparse.truncate(65 << 20)
    (error,) = findings(meshpack.json("validate", folder, status=1), severity="error")
    assert (error["rule"], error["message"]) == ("limit-exceeded", "the file is past the limit of 64 MiB")


def test_real_models_that_register_whole_have_no_errors_and_need_no_conversion(meshpack, shared):
    report = meshpack.json("validate", *sorted((shared / "archives").glob("*.tar")))
    assert report["summary"]["models"] == 20
    assert "converted" not in rules(report)


def test_real_catalog_has_only_the_losses_that_the_server_has(meshpack, shared):
    errors = findings(meshpack.json("validate", shared / "catalog-2024.tar.gz", status=1), severity="error")
    assert {(error["file"].split(":")[-1].split("/")[0], error["rule"]) for error in errors} == {
        ("aws-ssm-controller", "unknown-schema-version"),
        ("aws-ssm-controller", "missing-field"),
        ("meshery-core", "empty-schema"),
        ("meshery-shapes", "empty-schema"),
    }
