"""What we make of CSV sheets against what Meshery's own generator makes."""

import csv
import io
import json
import re
import shutil
import subprocess
import tarfile

import pytest
from support.sheets import (
    ICON,
    CrdServer,
    component_row,
    definitions,
    model_row,
    relationship_row,
    text_of,
    write_sheets,
)

pytestmark = pytest.mark.interop

ZERO_VALUES = [None, "", {}, "00000000-0000-0000-0000-000000000000", "0001-01-01T00:00:00Z"]
COUNTS = ["components_count", "relationships_count"]


def meaning(value, key=None):
    """Without what Go writes for a field that was never set, and with a schema as a tree."""
    if key == "schema" and value:
        return json.loads(re.sub(r"(\\n)+", r"\\n", value))  # Meshery loses blank lines of some descriptions
    if isinstance(value, list):
        return [meaning(item) for item in value]
    if not isinstance(value, dict):
        return value
    members = {name: meaning(member, name) for name, member in value.items() if name not in COUNTS}
    return {name: member for name, member in members.items() if member not in ZERO_VALUES}


def with_spare_row(records):
    """Meshery's reader sometimes loses the last row."""
    return text_of([*records, [""] * len(records[0])])


def assert_same_as_meshery(meshpack, work, sheets, count):
    meshpack("registry", "generate", "-d", sheets, "-o", "ours")
    copy = shutil.copytree(sheets, work / "copy")
    env = {**meshpack.env, "TMPDIR": str(meshpack.home)}
    subprocess.run(["meshery-sheets", copy, work / "theirs"], cwd=work, env=env, check=True, timeout=120)
    ours, theirs = definitions(work / "ours"), definitions(work / "theirs")
    assert sorted(ours) == sorted(theirs) and len(ours) == count
    for name in ours:
        assert meaning(ours[name]) == meaning(theirs[name]), name


@pytest.fixture
def web():
    server = CrdServer()
    yield server
    server.stop()


def test_rows_and_crds(meshpack, work, web):
    looks = {
        "description": 'A "fine" one,\non two lines',
        "secondaryColor": "#445566",
        "styleOverrides": '{"height": 22, "shape": "tag", "primaryColor": "#999999", "data": {"label": "x"}}',
        "capabilities": '[{"kind": "view", "displayName": "Look"}]',
        "svgWhite": "<svg><!-- a --><text x='1'>\"R&amp;D\"</text></svg>",
        "svgComplete": "<svg><b></svg>",
        "isAnnotation": "True",
    }
    models = [
        model_row(**looks, subCategory="Food", publishToSites="TRUE"),
        model_row(model="styled", registrant="GitHub", sourceURL=web.crds, **looks),
        model_row(
            model="bare", registrant="github", sourceURL=web.crds, group="acme.example.com", shape="", svgColor=""
        ),
        model_row(model="draft", publishToRegistry="FALSE"),
    ]
    components = [
        component_row("Oven", **looks, shape="star", svgColor=ICON, genealogy="parent", status="ignored"),
        component_row("Loaf", styleOverrides="height: 5", capabilities="null"),
        component_row("Note", schema="", version="", isAnnotation="TRUE", capabilities="[]"),
    ]
    details = {"metadata.description": "Bakes", "metadata.isAnnotation": "TRUE", "metadata.styles": "line-color: red"}
    relationships = [
        relationship_row(**details, status="enabled", evalPolicy="policy"),
        relationship_row(Model="styled", Version="crds.yaml", filename="other.json"),
        relationship_row(filename="off.json", PublishToRegistry="false"),
    ]
    sheets = write_sheets(work / "sheets", models, components, relationships, save=with_spare_row)
    assert_same_as_meshery(meshpack, work, sheets, 11)


def test_real_sheets(meshpack, work, shared):
    with tarfile.open(shared / "sheets.tar.gz") as archive:
        archive.extractall(work)
    assert_same_as_meshery(meshpack, work, work / "sheets/shapes/in", 5)


def test_upstreams_template_with_real_crds(meshpack, work, shared, web):
    for name in ("sheets.tar.gz", "crds/istio.tar.gz"):
        with tarfile.open(shared / name) as archive:
            archive.extractall(work / "real")
    (bundle,) = (work / "real").rglob("*.yaml")
    web.on("GET /istio.yaml", lambda request: request.reply(200, bundle.read_bytes()))
    sheets = work / "real/sheets/couchbase"
    remote = "git://github.com/couchbase-partners/helm-charts/master/charts/couchbase-operator/crds"
    assert remote in (sheets / "Models.csv").read_text()
    for name in ("Models.csv", "Relationships.csv"):
        text = (sheets / name).read_text().replace(remote, f"{web.url}/istio.yaml")
        (sheets / name).write_text(with_spare_row(list(csv.reader(io.StringIO(text)))))
    assert_same_as_meshery(meshpack, work, sheets, 17)
