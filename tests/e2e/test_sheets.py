"""CSV sheets: as a SOURCE, through mesheryctl's commands, however they were saved, and when they are wrong."""

import csv
import json
import subprocess
import tarfile

import pytest
from support.cli import findings, rules
from support.sheets import (
    FOLDER,
    ICON,
    CrdServer,
    component_row,
    definitions,
    model_row,
    relationship_row,
    selector,
    text_of,
    write_sheets,
)


@pytest.fixture
def web():
    server = CrdServer()
    yield server
    server.stop()


def generate(meshpack, sheets="sheets", *flags, output="out", **options):
    return meshpack.json("registry", "generate", "-d", sheets, "-o", output, *flags, **options)


def test_rows_become_definitions(meshpack, work):
    note = component_row("Note", schema="", isAnnotation="true", shape="tag", styleOverrides="{shape: star, width: 3}")
    write_sheets(
        work / "sheets",
        models=[model_row(), model_row(model="draft", publishToRegistry="FALSE")],
        components=[component_row("Oven"), component_row("Loaf", capabilities="[]"), note],
    )
    assert findings(generate(meshpack)) == []
    assert [path.name for path in (work / "out").iterdir()] == ["bakery"]
    made = definitions(work / "out" / FOLDER)
    assert made["model.json"]["displayName"] == "Bäckerei" and made["model.json"]["model"]["version"] == "0.2.0"
    assert 'width="20" viewBox="0 0 2 2" height="20"' in made["model.json"]["metadata"]["svgColor"]
    assert [len(made[f"components/{kind}.json"]["capabilities"]) for kind in ("Oven", "Loaf")] == [3, 0]
    assert made["components/Note.json"]["styles"].items() >= {"shape": "tag", "width": 3, "svgColor": ""}.items()
    relationship = made["relationships/oven.json"]
    assert relationship["type"] == "non-binding" and relationship["selectors"] == json.loads(selector())


def test_sheets_are_a_source_and_are_never_written(meshpack, work, registry):
    sheets = write_sheets(work / "sheets")
    before = {path: path.read_bytes() for path in sheets.iterdir()}
    meshpack("validate", "sheets", "--strict")
    meshpack("verify", "sheets", status=1)
    assert meshpack.json("model", "import", "sheets")["summary"]["components"] == 2
    assert meshpack.json("model", "import", "-f", "sheets")["models"][0]["action"] == "none"
    meshpack("verify", meshpack.json("build", "sheets")["file"])
    assert "does not edit sheets" in meshpack("validate", "sheets", "--fix", status=2).stderr
    meshpack("validate", "sheets", "--report", "json=sheets/Models.csv", status=2)
    assert {path: path.read_bytes() for path in sheets.iterdir()} == before


def test_model_generate_imports_and_writes(meshpack, work, registry):
    write_sheets(work / "sheets")
    meshpack("model", "generate", "-f", "sheets", "--skip-registration")
    meshpack("verify", FOLDER, status=1)
    meshpack("model", "generate", "sheets", "-p", "kept")
    meshpack("verify", FOLDER)
    assert definitions(work / "kept" / FOLDER) == definitions(work / FOLDER)


SAVED = {
    "no title": lambda records: text_of(records[1:]),
    "long title": lambda records: 'My "models"\n\nas of\ttoday; a draft\n' + text_of(records),
    "semicolons": lambda records: "sep=;\n" + text_of(records, delimiter=";"),
    "tabs": lambda records: text_of(records, delimiter="\t"),
    "excel": lambda records: text_of(records).replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda records: text_of(records).replace("\n", "\r"),
    "unicode text": lambda records: text_of(records[1:], delimiter="\t").encode("utf-16"),
    "all quoted": lambda records: text_of(records, quoting=csv.QUOTE_ALL).rstrip(),
    "empty rows": lambda records: text_of(line for record in records for line in ([], [""] * 40, record)),
    "empty columns": lambda records: text_of(["", *record[:2], "", *record[2:], ""] for record in records),
    "padded": lambda records: text_of([f" {cell}\u00a0" for cell in record] for record in records),
    "reversed": lambda records: text_of(record[::-1] for record in records),
    "headings": lambda records: text_of([[name.upper().replace("URL", " url") for name in records[1]], *records[2:]]),
    "header again": lambda records: text_of([*records, records[1]]),
    "pasted": lambda records: text_of(records).replace(" ", "\u00a0"),
    "model in capitals": lambda records: text_of(records).replace("meshery,bakery", "meshery,BAKERY"),
    "german": lambda records: text_of(records, delimiter=";").replace("TRUE", "WAHR"),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same(meshpack, work, way):
    generate(meshpack, write_sheets(work / "clean"), output="expected")
    assert findings(generate(meshpack, write_sheets(work / "sheets", save=SAVED[way]))) == []
    assert definitions(work / "out") == definitions(work / "expected")


def test_tab_separated_export_may_leave_quotes_bare(meshpack, work):
    write_sheets(work / "sheets", components=[], relationships=[])
    (work / "sheets/parts.TSV").write_text('model\tcomponent\tschema\nbakery\tOven\t{"type": "object"}\n')
    generate(meshpack)
    assert definitions(work / "out" / FOLDER)["components/Oven.json"]["component"]["schema"] == '{"type": "object"}'


@pytest.mark.parametrize("error", ["#REF!", "#N/A", "#DIV/0!", "#NAME?", "#WERT!", "Err:502"])
def test_formula_error_warns_and_counts_as_empty(meshpack, work, error):
    rows = [component_row("Oven", styleOverrides=error, primaryColor="#FFF"), component_row("Loaf")]
    write_sheets(work / "sheets", components=rows)
    generate(meshpack, "sheets", "--strict", status=1)
    assert not (work / "out").exists()
    (found,) = findings(generate(meshpack))
    line = (work / found["file"]).read_text().splitlines()[found["line"] - 1]
    assert found["rule"] == "formula-error" and line[found["column"] - 1 :].startswith(error)
    assert found["message"].startswith("row 3, column styleOverrides: ")
    assert definitions(work / "out" / FOLDER)["components/Oven.json"]["styles"]["primaryColor"] == "#FFF"
    assert findings(generate(meshpack, "sheets", "--disable", "formula-error")) == []
    assert findings(meshpack.json("validate", "out", "--with", "sheets", "--strict")) == []


def test_a_cell_that_every_component_takes_gets_one_warning(meshpack, work):
    write_sheets(work / "sheets", models=[model_row(svgColor="logo.svg", primaryColor="112233")])
    colour, icon = findings(meshpack.json("validate", "sheets"))
    assert (colour["rule"], icon["rule"]) == ("invalid-color", "invalid-icon") and "into the cell" in icon["help"]


def test_a_workbook_and_an_edit_of_sheets_get_advice(meshpack, work):
    write_sheets(work / "sheets")
    assert "registry generate -d DIR -o OUT" in meshpack("style", "sheets", "--color", "red", status=1).stderr
    meshpack("registry", "generate", "-d", "sheets", "-o", "out")
    meshpack("style", "out", "--color", "red")
    (work / "book").mkdir()
    (work / "book/Models.xlsx").write_bytes(b"PK\3\4")
    assert ".csv file" in findings(meshpack.json("validate", "book", status=1), "model-count")[0]["help"]


def test_findings_of_validation_point_at_the_cell(meshpack, work):
    rows = [component_row("Oven", description="two\nlines"), component_row("Loaf"), component_row("Bun", schema="{")]
    write_sheets(work / "sheets", components=rows, relationships=[relationship_row(selector=selector(target="Lof"))])
    report = meshpack.json("validate", "sheets", status=1)
    assert [(f["rule"], f["file"], f["line"], f["message"].split(":")[0]) for f in findings(report)] == [
        ("invalid-schema", "sheets/Components.csv", 6, "row 5, column schema"),
        ("unknown-component", "sheets/Relationships.csv", 3, "row 3, column selector"),
    ]
    generate(meshpack, status=1)
    assert not (work / "out").exists()


@pytest.mark.parametrize(
    "sheets, column",
    [
        *(({"models": [model_row(model=name)]}, "model") for name in ("../../up", "/tmp/x", "..", "a\\b", "", "a\nb")),
        ({"models": [model_row(sourceURL="a/b/c/d/e/f/g/h/..")]}, "sourceURL"),
        ({"models": [model_row(sourceURL="git://example.com/o/r/tree/definitions/bakery")]}, "sourceURL"),
        ({"models": [model_row(registrant="gitlab")]}, "registrant"),
        ({"models": [model_row(registrant="Artifact Hub", sourceURL="")]}, "sourceURL"),
        ({"models": [model_row(publishToRegistry="perhaps")]}, "publishToRegistry"),
        ({"models": [model_row(capabilities="[{")]}, "capabilities"),
        *(({"components": [component_row(kind)]}, "component") for kind in ("../../../../x", "a/b", "x" * 300)),
        ({"components": [component_row("Oven", styleOverrides="red")]}, "styleOverrides"),
        ({"relationships": [relationship_row(filename="../../../../x.json")]}, "filename"),
        ({"relationships": [relationship_row(), relationship_row()]}, "filename"),
        ({"relationships": [relationship_row(Model="../up")]}, "model"),
        ({"relationships": [relationship_row(selector='{"allow": {}}')]}, "selector"),
    ],
)
def test_bad_cell_is_one_error_and_nothing_is_written(meshpack, work, sheets, column):
    write_sheets(work / "sheets", **sheets)
    (found,) = findings(generate(meshpack, output="deep/er/out", status=1))
    assert found["rule"] == "invalid-row" and f", column {column}: " in found["message"] and found["help"]
    assert [path.name for path in work.iterdir()] == ["sheets"]


@pytest.mark.parametrize(
    "row, message",
    [
        (b'bakery,"Oven,TRUE\nbakery,"Loaf",TRUE\n', "Components.csv:2:8: this cell opens with a quote"),
        (b'bakery,"Oven', "Components.csv:2:8: this cell opens with a quote"),
        (b"bakery,Br\xf6tchen,TRUE\n", "Components.csv:2:10: the file is not UTF-8"),
        (b"bakery,Oven, large,TRUE\n", "row 2: the row is not used: it has more cells than the header"),
    ],
)
def test_damaged_sheet_names_its_place(meshpack, work, row, message):
    write_sheets(work / "sheets")
    (work / "sheets/Components.csv").write_bytes(b"model,component,isAnnotation\n" + row)
    assert message in meshpack("import", "sheets", status=1).stderr


def test_rows_and_files_without_effect_are_named(meshpack, work):
    rows = [component_row(kind) for kind in ("Oven", "Loaf", "Oven")]
    rows += [component_row("A", model="bakeries"), component_row("B", registrant="github")]
    others = [relationship_row(Version="9"), relationship_row(Model="nobody")]
    write_sheets(work / "sheets", models=[model_row(), model_row()], components=rows, relationships=others)
    (work / "sheets/prices.csv").write_text("bread,2\n")
    (work / "sheets/A copy.csv").write_text("model,component,Component\n")
    report = generate(meshpack)
    assert rules(report) == ["sheet-ignored"] and len(findings(report)) == 8
    assert sorted(definitions(work / "out" / FOLDER)) == ["components/Loaf.json", "components/Oven.json", "model.json"]


def test_sheets_that_make_no_model_fail(meshpack, work):
    write_sheets(work / "sheets", models=[model_row(publishToRegistry="")])
    assert "publishToRegistry" in meshpack("import", "sheets", status=1).stderr
    assert "no model `bakry`" in generate(meshpack, "sheets", "-m", "bakry", status=2)["error"]["message"]
    generate(meshpack, "sheets", "-m", "bakery")
    assert definitions(work / "out" / FOLDER)["model.json"]["status"] == "ignored"
    assert "name the folder" in meshpack("import", "sheets/Models.csv", status=1).stderr
    (work / "sheets/Models.csv").unlink()
    assert "has no models sheet" in meshpack("import", "sheets", status=1).stderr


def test_a_csv_file_does_not_hide_a_model_or_a_catalog(meshpack, work):
    meshpack("init", "demo")
    write_sheets(work / "demo/v0.1.0")
    (work / "prices.csv").write_text("model,price\n")
    for source in ("demo/v0.1.0", "."):
        assert meshpack.json("build", source)["file"].endswith("demo-v0-1-0.tar")


def test_second_run_follows_the_sheets_and_reaches_earlier_versions(meshpack, work):
    write_sheets(work / "sheets", relationships=[])
    generate(meshpack)
    assert generate(meshpack)["folders"][0]["written"] == 0
    (work / "out" / FOLDER / "mine.json").write_text("{}")
    write_sheets(work / "sheets", components=[component_row("Oven", shape="star")], relationships=[])
    generate(meshpack, "sheets", "--dry-run")
    assert "shape" not in definitions(work / "out" / FOLDER)["components/Oven.json"]["styles"]
    generate(meshpack)
    assert definitions(work / "out" / FOLDER)["components/Oven.json"]["styles"]["shape"] == "star"

    newer = [model_row(sourceURL="0.3.0")]
    write_sheets(work / "sheets", models=newer, relationships=[relationship_row(Version="0.2.0", kind="Egde")])
    assert rules(generate(meshpack, status=1)) == ["unknown-kind"]
    write_sheets(work / "sheets", models=newer, relationships=[relationship_row(filename="")])
    files = [f"--{kind.lower()}-csv=sheets/{kind}s.csv" for kind in ("Model", "Component", "Relationship")]
    meshpack("registry", "generate", *files, "-o", "out")
    made = definitions(work / "out/bakery")
    for version in ("0.2.0", "0.3.0"):
        relationship = made[f"{version}/v1.0.0/relationships/edge-non-binding-reference.json"]
        assert relationship["model"]["model"]["version"] == version
    assert made["0.2.0/v1.0.0/mine.json"] == {}


def test_components_row_styles_the_component_of_a_crd(meshpack, work, web):
    source = model_row(registrant="GitHub", sourceURL=web.crds + "?token=secret", styleOverrides='{"height": 9}')
    rows = [{"model": "bakery", "component": "Widget", "primaryColor": "#abcdef", "svgWhite": ICON}]
    write_sheets(work / "sheets", [source], [*rows, {"model": "bakery", "component": "Gone"}], [])
    assert rules(generate(meshpack)) == ["sheet-ignored"]
    folder = work / "out/bakery/crds.yaml/v1.0.0"
    made = definitions(folder)
    assert "secret" not in json.dumps(made)
    plain = made["components/HTTPGadget.json"]
    assert plain["displayName"] == "HTTP Gadget" and plain["metadata"]["source_uri"] == web.crds
    assert plain["styles"].items() >= {"primaryColor": "#112233", "shape": "star", "height": 9}.items()
    assert made["components/Widget.json"]["styles"] == {**plain["styles"], "primaryColor": "#abcdef", "svgWhite": ICON}

    (folder / "components/Widget.json").write_text("{}")
    assert generate(meshpack, "sheets", "--latest-only")["folders"][0]["written"] == 0
    assert generate(meshpack)["folders"][0]["written"] == 1


def test_artifact_hub_row_takes_the_version_of_its_chart(meshpack, work):
    chart = write_sheets(work / "sheets", [model_row(registrant="Artifact Hub", sourceURL="chart")], [], []) / "chart"
    (chart / "crds").mkdir(parents=True)
    (chart / "Chart.yaml").write_text("apiVersion: v2\nname: bakery\nversion: 1.4.0\n")
    (chart / "crds/all.yaml").write_text(CrdServer.TEXT)
    assert generate(meshpack)["summary"]["components"] == 2
    assert definitions(work / "out/bakery/1.4.0/v1.0.0")["model.json"]["registrant"]["name"] == "Artifact Hub"


def test_source_that_gives_nothing_names_its_row(meshpack, work, web):
    for cells, status in [({"sourceURL": web.url + "/gone.yaml"}, 2), ({"sourceURL": web.crds, "group": "x.io"}, 1)]:
        write_sheets(work / "sheets", [model_row(), model_row(model="second", registrant="github", **cells)])
        assert "row 4, column sourceURL" in generate(meshpack, status=status)["error"]["message"]
        assert not (work / "out").exists()


def test_git_source_is_read_at_its_newest_tag(meshpack, work, tmp_path):
    def git(*words):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *words], cwd=repository, env=meshpack.env, check=True, capture_output=True)

    repository = tmp_path / "remote/acme/operator"
    (repository / "config").mkdir(parents=True)
    git("init")
    git("config", "--global", f"url.file://{tmp_path}/remote/.insteadOf", "https://example.com/")
    for tag, kind in [("v1.9.0", "Old"), ("v1.10.0", "Widget"), ("nightly", "Next")]:
        (repository / "config/crds.yaml").write_text(CrdServer.TEXT.replace("Widget", kind))
        git("add", ".")
        git("commit", "-m", tag)
        git("tag", tag)
    (tmp_path / "scratch").mkdir()
    meshpack.env["TMPDIR"] = str(tmp_path / "scratch")
    for path, status in [("operator/main/nowhere", 1), ("gone/main/config", 3), ("operator/main/config/**", 0)]:
        write_sheets(
            work / "sheets", [model_row(registrant="github", sourceURL=f"git://example.com/acme/{path}")], [], []
        )
        generate(meshpack, status=status)
    assert "components/Widget.json" in definitions(work / "out/bakery/v1.10.0/v1.0.0")
    assert list((tmp_path / "scratch").iterdir()) == []


def test_url_and_template(meshpack, work, web, registry):
    (work / "template.yaml").write_text("model: Acme\nmodelDisplayName: Acme\nprimaryColor: '#010203'\n")
    meshpack("model", "generate", "-f", web.crds, "-t", "template.yaml")
    meshpack("verify", "acme")
    made = definitions(work / "acme/crds.yaml/v1.0.0")
    assert made["model.json"]["category"]["name"] == "Uncategorized"
    assert made["components/Widget.json"]["styles"]["primaryColor"] == "#010203"
    (work / "template.yaml").write_text("model: ../acme\n")
    assert "template.yaml:1:8" in meshpack("model", "generate", web.crds, "-t", "template.yaml", status=1).stderr


def test_generate_with_a_name_keeps_its_meaning(meshpack, work):
    (work / "crds.yaml").write_text(CrdServer.TEXT)
    meshpack("model", "generate", "one", "-f", "crds.yaml")
    meshpack("generate", "-f", "crds.yaml", "two")
    assert (work / "one/v0.1.0/model.json").is_file() and (work / "two/v0.1.0/model.json").is_file()
    assert "generate NAME --from" in meshpack("generate", "-f", "crds.yaml", status=2).stderr


@pytest.mark.parametrize(
    "line, way_round",
    [
        ("registry generate --spreadsheet-id 1x --spreadsheet-cred secret", "registry generate --directory"),
        ("registry generate --registrant-def a --registrant-cred secret", "generate NAME --from"),
        ("registry generate", "--directory or --model-csv"),
        ("registry update --spreadsheet-id 1x --spreadsheet-cred secret", "registry generate --directory"),
        ("registry publish website secret 1x models images", "meshpack push"),
        ("registry purge --retain 1", "remove the older"),
        ("exp relationship generate -f r.csv", "registry generate --directory"),
    ],
)
def test_what_we_lack_names_the_way_round(meshpack, line, way_round):
    said = meshpack(*line.split(), status=2).stderr
    assert way_round in said and "secret" not in said


def test_mesheryctls_other_spellings(meshpack, work, registry):
    meshpack("import", write_sheets(work / "sheets"))
    for other, ours in [
        ("model --count", "list --count"),
        ("components --count", "component list --count"),
        ("relationship --count", "relationship list --count"),
        ("components list", "component list"),
    ]:
        assert meshpack(*other.split()).stdout == meshpack(*ours.split()).stdout
    assert "component list" in meshpack("components", status=2).stderr


def test_real_sheets_give_what_meshery_made_of_them(meshpack, work, shared):
    with tarfile.open(shared / "sheets.tar.gz") as archive:
        archive.extractall(work)
    generate(meshpack, "sheets/shapes/in")
    assert definitions(work / "out").keys() == definitions(work / "sheets/shapes/out").keys()
    assert "No differences" in meshpack("diff", "sheets/shapes/out", "out").stdout
    report = meshpack.json("validate", "sheets/no-title-row", status=1)
    assert rules(report, "error") == ["empty-schema"] and report["summary"]["relationships"] == 1
