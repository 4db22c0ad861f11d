"""Selectors that name other models: --with, and a catalog within itself."""

import pytest
from support import models
from support.cli import findings, rules
from support.linting import FILE, STRING, TARGET, item, lint, obj, only_warning, relation, with_schema

MANY = 20  # more models than the library reads through in a search


def other_files(version="v1.0.0", field="key", name="other", kind="Vault"):
    return {
        "model.json": models.model(name, version),
        f"components/{kind}.json": models.component(kind, {field: STRING}),
    }


def write_other(parent, version="v1.0.0", name="other", **options):
    return models.write_files(parent / name / version / "v1.0.0", other_files(version, name=name, **options))


def uses(field, kind="Vault", model="other", **overrides):
    return relation(to=item(kind, writes=f"configuration.spec.{field}", model=model, **overrides))


def test_a_model_that_is_not_loaded_is_a_note_and_no_warning(meshpack):
    (note,) = lint(meshpack, uses("anything"), "--strict")["findings"]
    assert (note["rule"], note["severity"]) == ("not-checked", "note")
    assert "model other" in note["message"] and "--with" in note["help"]


def test_the_note_says_when_the_package_itself_has_the_kind(meshpack):
    (note,) = lint(meshpack, uses("target", "Widget"), "--strict")["findings"]
    assert "the Widget of acme" in note["help"]


def test_a_root_is_checked_even_in_a_model_that_is_not_loaded(meshpack):
    report = lint(meshpack, relation(to=item("Vault", writes="spec.key", model="other")))
    assert rules(report) == ["not-checked", "path-root"]


@pytest.mark.parametrize("form", ["folder", "catalog", "tar.gz", "image"])
def test_with_loads_another_model(meshpack, work, form):
    source = write_other(work / "models")
    if form == "catalog":
        source = write_other(work / "models", name="third").parents[2]
    elif form == "tar.gz":
        source = models.write_files(work, {"other.tgz": models.tar_gz(other_files())}) / "other.tgz"
    elif form == "image":
        meshpack("build", source, "--output", "other.tar")
        source = "other.tar"
    assert lint(meshpack, uses("key"), "--with", source)["findings"] == []
    warning = only_warning(lint(meshpack, uses("kye"), "--with", source))
    assert (warning["rule"], warning["help"]) == ("unknown-path", "use configuration.spec.key")


def test_a_kind_under_the_wrong_model_names_the_right_one(meshpack, work):
    other = write_other(work)
    warning = only_warning(lint(meshpack, uses("target", "Widget"), "--with", other))
    assert (warning["rule"], warning["help"]) == ("unknown-component", "set the selector's model.name to acme")
    assert "acme" in warning["message"]
    assert only_warning(lint(meshpack, uses("key", model="acme"), "--with", other))["help"].endswith("to other")
    assert only_warning(lint(meshpack, uses("key", "vault"), "--with", other))["help"] == "case matters: use Vault"


def test_faults_in_a_with_source_fail_nothing(meshpack, work):
    other = write_other(work / "models")
    models.write_files(
        other, {"components/Broken.json": "{", "components/Bad.json": with_schema("Bad", "{"), FILE: "[]"}
    )
    models.write_files(
        work / "models/blank/v1.0.0", {"model.json": "", "components/Vault.json": models.component("Vault")}
    )
    assert lint(meshpack, uses("key"), "--strict", "--with", "models")["findings"] == []
    assert rules(lint(meshpack, uses("key", "Bad"), "--strict", "--with", "models")) == ["not-checked"]


@pytest.mark.parametrize("text", ["{", "", "[]", models.component("")])
def test_a_kind_whose_file_is_faulty_is_unchecked_and_not_unknown(meshpack, work, text):
    other = models.write_files(write_other(work / "models"), {"components/Safe.json": text})
    (note,) = lint(meshpack, uses("key", "Safe"), "--strict", "--with", other)["findings"]
    assert note["rule"] == "not-checked" and "model other that cannot be read" in note["message"]

    report = meshpack.json("validate", models.write_model(work, files={"components/Widget.json": text}), status=1)
    assert (rules(report, "warning"), rules(report, "note")) == ([], ["not-checked"])


def test_the_newest_version_answers_unless_the_selector_names_a_loaded_one(meshpack, work):
    for version, field in (("v1.9.0", "old"), ("v1.10.0-rc.1", "early"), ("v1.10.0", "new"), ("v1.2.0", "oldest")):
        write_other(work / "models", version, field=field)
    write_other(work / "models", "v0.1.0", kind="Safe")

    def passes(definition):
        return lint(meshpack, definition, "--with", "models")["findings"] == []

    def pinned(field, version):
        sink = item("Vault", writes=f"configuration.spec.{field}")
        return relation(to={**sink, "model": {"name": "other", "model": {"version": version}}})

    assert [passes(uses(field)) for field in ("new", "early", "old")] == [True, False, False]
    assert passes(pinned("old", "v1.9.0")) and passes(pinned("new", "v7.0.0"))
    assert passes(uses("key", "Safe"))


def test_a_release_with_build_metadata_is_newer_than_its_candidate(meshpack, work):
    write_other(work / "models", "v1.0.0-rc.1", field="early")
    write_other(work / "models", "v1.0.0+b1", field="new")
    assert lint(meshpack, uses("new"), "--with", "models")["findings"] == []
    assert rules(lint(meshpack, uses("early"), "--with", "models")) == ["unknown-path"]


def test_a_part_of_a_model_is_checked_against_the_whole(meshpack, work):
    whole = models.write_model(work / "whole")
    part = models.write_files(work / "part", {"model.json": models.model(), FILE: uses("taget", "Widget", "acme")})
    for source in (part, part / FILE):
        assert rules(meshpack.json("validate", "--strict", source)) == ["not-checked"]
        assert rules(meshpack.json("validate", source, "--with", whole)) == ["unknown-path"]


@pytest.mark.threads
def test_a_catalog_resolves_within_itself_in_any_order_of_threads(meshpack, work):
    for i in range(MANY):
        name, neighbour = f"m{i:02}", (i + 7) % MANY
        source = item(f"Kind{i}", reads="displayName", model=name)
        sinks = [
            item(f"Kind{neighbour}", writes="configuration.spec.key", model=f"m{neighbour:02}"),
            item(f"Kind{neighbour}", writes=TARGET, model=f"m{neighbour:02}"),
            item(f"Kind{neighbour}", writes=TARGET, model=name),
        ]
        models.write_files(write_other(work / "models", name=name, kind=f"Kind{i}"), {FILE: relation(source, sinks)})
    reports = [meshpack.json("validate", "models", env={"MESHPACK_THREADS": count}) for count in ("1", "2", "8")]
    assert reports[0] == reports[1] == reports[2]
    assert len(findings(reports[0], "unknown-path")) == MANY
    assert [finding["help"][-3:] for finding in findings(reports[0], "unknown-component")] == [
        f"m{(i + 7) % MANY:02}" for i in range(MANY)
    ]
    assert len(reports[0]["findings"]) == 2 * MANY


def test_a_model_that_fell_out_of_the_cache_is_read_again(meshpack, work):
    heavy = with_schema("Ballast", {**obj(), "description": "x" * (26 << 20)})
    for name in ("first", "second"):
        models.write_files(write_other(work / "models", name=name), {"components/Ballast.json": heavy})
    models.write_files(work / "models/first/v1.0.0/v1.0.0", {"components/Safe.json": models.component("Safe")})
    places = [("first", "Vault"), ("second", "Vault"), ("first", "Safe")]
    sinks = [item(kind, writes="configuration.spec.key", model=name) for name, kind in places]
    assert "in Safe" in only_warning(lint(meshpack, relation(to=sinks), "--with", "models"))["message"]
