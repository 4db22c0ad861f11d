"""A source of several packages is planned whole before anything is written."""

import re
import threading
from collections import Counter

import pytest

from support import models
from support.cli import findings
from support.importing import CHANGED, ONE_MORE, expected, raw, stored
from support.syncing import with_icon

pytest_plugins = ["support.importing"]

MOST_READS = 4
PART = {"model.json": models.model()} | ONE_MORE


def catalog(work, **packages):
    for name, files in packages.items():
        models.write_files(work / "models" / name, files)
    return "models"


def actions(report):
    return [model["action"] for model in report["models"]]


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_pruning_spares_what_a_later_package_holds(meshpack, work, relay, flags):
    relay.registry.upload_raw(raw(ONE_MORE))
    source = catalog(work, first=models.model_files(), second=PART)
    report = meshpack.json("import", source, "--replace", "--prune", *flags, status=1)
    assert actions(report) == ["refuse", "refuse"] and len(findings(report, "refused")) == 2
    assert stored(relay.registry) == expected(models.model_files() | ONE_MORE) and relay.uploads == []


def test_a_model_that_packages_disagree_about_is_not_replaced_and_the_rest_goes_on(meshpack, work, registry):
    registry.upload_raw(raw(CHANGED))
    other = models.model_files("other")
    source = catalog(work, a=models.model_files(), b=other, c=models.model_files() | CHANGED)
    report = meshpack.json("import", source, "--replace", status=1)
    assert actions(report) == ["refuse", "upload", "refuse"]
    assert all("disagree about component Gadget" in each["message"] for each in findings(report, "refused"))
    assert stored(registry) == sorted(expected(models.model_files() | CHANGED) + expected(other))


def test_packages_of_one_model_add_to_each_other_as_the_dry_run_says(meshpack, work, registry):
    registry.upload_raw(raw(CHANGED))
    source = catalog(work, a=models.model_files(), b=models.model_files(), c=PART)
    for flags in (["--dry-run"], []):
        assert actions(meshpack.json("import", source, "--replace", *flags)) == ["replace", "none", "add"]
    assert stored(registry) == expected(models.model_files() | ONE_MORE)


def test_nothing_is_written_if_a_later_model_cannot_be_planned(meshpack, work, relay):
    relay.on("GET .*/models/other", lambda request: request.reply(500, b"down"))
    meshpack("import", catalog(work, a=models.model_files(), b=models.model_files("other")), status=3)
    assert relay.writes() == []


def test_a_package_that_breaks_after_its_plan_is_not_uploaded(meshpack, work, relay):
    def break_the_second(request):
        (work / "models/b/components/Gadget.json").write_text("{")
        relay.answer(request)

    relay.on("GET .*/models/other", break_the_second)
    report = meshpack.json("import", catalog(work, a=models.model_files(), b=models.model_files("other")), status=1)
    assert "changed during this run" in findings(report, "refused")[0]["message"]
    assert stored(relay.registry) == expected(models.model_files())


@pytest.mark.threads
@pytest.mark.parametrize("command", ["import", "sync"])
def test_a_few_reads_go_at_once_and_uploads_one_at_a_time(meshpack, work, relay, command):
    running, most, changed, registered = Counter(), Counter(), threading.Condition(), False

    def watch(request):
        with changed:
            running[request.command] += 1
            most[request.command] = max(most[request.command], running[request.command])
            changed.notify_all()
            # The first reads of registered models are held until the client has sent as many as it will.
            if registered and "&id=" in request.path:
                assert changed.wait_for(lambda: most["GET"] >= MOST_READS, timeout=60)
        reply = relay.forward(request)
        with changed:
            running[request.command] -= 1
        request.reply(*reply)

    relay.on("", watch)
    meshpack.env["MESHPACK_THREADS"] = "8"
    names = [f"m{number:02}" for number in range(12)]
    source = catalog(work, **{name: models.model_files(name) | with_icon(name) for name in names})
    meshpack(command, source)
    registered = True
    assert [name for (name,) in relay.registry.sql("SELECT name FROM model_dbs ORDER BY rowid")] == names
    assert actions(meshpack.json(command, source)) == [{"import": "none", "sync": "unchanged"}[command]] * 12

    models.write_files(work / source / "m07", CHANGED)
    report = meshpack.json("verify", source, status=1)
    assert [each["name"] for each in report["models"]] == names
    assert [each["file"] for each in findings(report, "changed")] == [f"{source}/m07/components/Gadget.json"]
    assert most == {"GET": MOST_READS, "POST": 1}


@pytest.fixture
def many(work, relay):
    """A catalog that is large enough to be read from one list of all models. The registry lacks m0."""
    names = [f"m{number}" for number in range(9)]
    for name in names[1:]:
        relay.registry.upload_raw(raw(name=name))
    return catalog(work, **{name: models.model_files(name) for name in names})


def not_held(result):
    return [
        f"m{number}" for number in range(9) if not re.search(f"^m{number} .*holds the package", result.stdout, re.M)
    ]


def test_many_models_are_read_by_id_and_only_twins_by_name(meshpack, relay, many):
    relay.registry.upload_raw(raw(name="m3", registrant="other"))
    assert not_held(meshpack("verify", many, status=1)) == ["m0", "m3"]
    assert relay.count("GET .*/models/m") == relay.count("GET .*/models/m3") > 0


def test_a_model_that_is_replaced_after_the_list_is_found_by_name(meshpack, relay, many):
    def list_a_former_id(reply):
        reply["models"][0]["id"] = "00000000-0000-4000-8000-000000000001"

    relay.rewrite(r"GET .*/models\?", list_a_former_id, times=1)
    assert not_held(meshpack("verify", many, status=1)) == ["m0"]
    assert relay.count("GET .*/models/m") == 1


def test_many_models_are_imported_where_the_list_of_all_is_refused(meshpack, relay, many):
    relay.on(r"GET .*/models\?", lambda request: request.reply(400, b"no"), times=1)
    assert actions(meshpack.json("import", many)) == ["upload"] + ["none"] * 8
