"""Icons, which a server keeps in files and lists as paths."""

import time

import pytest

from support import models
from support.cli import findings
from support.importing import CLEAN, package

pytest_plugins = ["support.importing"]

OLD, NEW = "<svg>old</svg>", "<svg>new \u00e9</svg>\n"


def with_icon(icon, key="svgColor", kind="Widget", **options):
    return {f"components/{kind}.json": models.component(kind, styles={key: icon} if icon else None, **options)}


def outcome(meshpack, *args):
    report = meshpack.json("import", *args)
    return [model["action"] for model in report["models"]], [f["severity"] for f in findings(report, "stale-icon")]


@pytest.mark.parametrize("others", [0, 12])
@pytest.mark.parametrize(
    "before, after",
    [
        (with_icon(OLD), with_icon(NEW)),
        (with_icon(OLD, "svgComplete"), with_icon(NEW, "svgComplete")),
        (with_icon(None), with_icon(NEW)),
        (with_icon(OLD), with_icon(None)),
        tuple({"model.json": models.model(metadata={"svgWhite": icon})} for icon in (OLD, NEW)),
    ],
)
def test_a_changed_icon_is_reported_and_replace_uploads_it(meshpack, work, registry, before, after, others):
    rest = {f"components/{n}.json": models.component(f"K{n}", styles={"svgColor": NEW}) for n in range(others)}
    meshpack("import", package(work, before | rest))
    source = package(work, after | rest)
    assert outcome(meshpack, source) == (["none"], ["warning"])
    assert outcome(meshpack, source, "--replace") == (["replace"], [])
    assert outcome(meshpack, source, "--replace") == (["none"], [])
    assert registry.counts() == CLEAN | {"components": 2 + others}


def test_components_of_one_kind_share_an_icon(meshpack, work, registry):
    second = models.component("Widget", api_version="acme.example.com/v2", styles={"svgColor": NEW})
    source = package(work, with_icon(OLD) | {"components/Widget2.json": second})
    meshpack("import", source)
    assert outcome(meshpack, source, "--replace") == (["none"], [])


def test_versions_of_a_model_do_not_take_turns_at_replacing(meshpack, work, registry):
    for version, icon in [("v1.0.0", OLD), ("v2.0.0", NEW)]:
        models.write_model(work / "all", version=version, files=with_icon(icon))
    meshpack("import", "all")
    assert outcome(meshpack, "all", "--replace") == (["none", "none"], [])
    assert outcome(meshpack, "all/acme/v1.0.0") == (["none"], ["note"])


def test_an_icon_is_no_reason_to_lose_a_definition_or_to_refuse(meshpack, work, registry):
    meshpack("import", package(work, with_icon(OLD) | with_icon(None, kind="Third")))
    assert outcome(meshpack, package(work, with_icon(NEW)), "--replace") == (["none"], ["warning"])
    assert registry.counts()["components"] == 3


def test_an_icon_that_the_server_will_not_give_is_no_difference(meshpack, work, relay):
    meshpack("import", package(work, with_icon(OLD)))
    relay.on(r"\.svg$", lambda request: request.reply(404))
    assert outcome(meshpack, package(work, with_icon(NEW))) == (["none"], ["warning"])
    relay.on("/export", lambda request: request.reply(404))
    assert outcome(meshpack, package(work, with_icon(NEW)), "--replace") == (["none"], [])


def test_an_addition_to_the_model_file_that_view_prints_keeps_the_icon(meshpack, work, registry):
    meshpack("import", package(work, {"model.json": models.model(metadata={"svgColor": OLD})}))
    viewed = {"model.json": meshpack("view", "acme", "-o", "json").stdout}
    meshpack("import", package(work, viewed | with_icon(None, kind="Third")), status=1)  # as a second model
    meshpack("export", "acme", "-t", "json")
    assert OLD.encode() in b"".join(models.layer_files(work / "acme.tar").values())


def test_many_icons_of_a_far_server_take_one_export_and_do_not_depend_on_it(meshpack, work, relay):
    def answer_slowly(request):
        time.sleep(0.03)
        relay.answer(request)

    relay.on(r"\.svg$", answer_slowly)
    files = {f"components/{n}.json": models.component(f"K{n}", styles={"svgColor": OLD}) for n in range(12)}
    meshpack("import", package(work, files))
    source = package(work, files | {"components/3.json": models.component("K3", styles={"svgColor": NEW})})
    assert outcome(meshpack, source) == (["none"], ["warning"])
    assert relay.count(r"\.svg$") <= 1 and relay.count("/export") == 1
    relay.on("GET .*/export", lambda request: request.hang_up())
    assert outcome(meshpack, source) == (["none"], ["warning"])
