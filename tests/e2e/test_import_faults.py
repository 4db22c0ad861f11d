"""import against a server that misbehaves: each fault has its message and exit status, and none does harm."""

import contextlib
import json
import threading

import pytest

from support import models
from support.cli import findings, rules
from support.importing import CLEAN, EMPTY, ONE_MORE, RELATIONSHIP, expected, package, raw, stored, verdicts
from support.relay import LIST, QUICK, REGISTER, launch

pytest_plugins = ["support.importing"]

PAGE = b"<!DOCTYPE html><html><body>Sign in</body></html>"
HEAD = b"HTTP/1.1 200 OK\r\n"


def endless(request):
    with contextlib.suppress(OSError):
        request.hang_up(HEAD + b"\r\n")
        while not request.server.stopping.is_set():
            request.wfile.write(b" " * 2**20)


def drip(request):
    with contextlib.suppress(OSError):
        request.hang_up(HEAD + b"\r\n")
        while not request.server.stopping.wait(0.1):
            request.wfile.write(b" ")


def stall(request):
    request.server.stopping.wait()


FAULTS = {
    "login redirect": (lambda r: r.reply(302, headers={"Location": "/auth/login"}), 4, "redirects (302)"),
    "login page": (lambda r: r.reply(200, PAGE), 4, "an HTML page"),
    "unauthorised": (lambda r: r.reply(401), 4, "answered 401"),
    "error page": (lambda r: r.reply(500, PAGE), 3, "answered 500 with an HTML page"),
    "new error": (lambda r: r.reply(400, {"error": "bad base64"}), 3, "answered 400: bad base64"),
    "old error": (lambda r: r.reply(404, b"no such route\n"), 3, "answered 404: no such route"),
    "truncated body": (lambda r: r.hang_up(HEAD + b'Content-Length: 99\r\n\r\n{"mod'), 3, "cut short"),
    "truncated JSON": (lambda r: r.reply(200, b'{"models": [{"id'), 3, "cut short or is not JSON"),
    "other JSON": (lambda r: r.reply(200, {"status": "ok"}), 3, "address of a Meshery server|without saying"),
    "endless body": (endless, 3, "larger than the limit of"),
    "endless slow body": (drip, 3, "timed out"),
    "stall": (stall, 3, "timed out"),
}


@pytest.mark.parametrize("route", [LIST, REGISTER])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_has_one_message_and_its_status(meshpack, work, start_embedded, start_relay, fault, route):
    action, status, messages = FAULTS[fault]
    relay = start_relay(start_embedded())
    relay.on(route, action)
    timeout = ["--timeout", "2s"] if action in (drip, stall) else []
    done = meshpack("import", package(work), *QUICK, *timeout, status=status)
    (error,) = done.stderr.split("error: ")[1:]
    assert any(message in error for message in messages.split("|")) and done.stdout == ""
    if status == 4:
        assert 'provider "None"' in error and "mesheryctl system login" in error
    assert relay.registry.counts() == EMPTY


def test_an_unreachable_server_is_named_and_json_is_still_one_object(meshpack, work):
    for command in ("import", "verify"):
        assert meshpack.env["MESHPACK_SERVER"] in meshpack(command, package(work), status=3).stderr
        meshpack.json(command, "acme", status=3)


def camel(value):
    if not isinstance(value, dict):
        return value
    return {key[0] + key.title().replace("_", "")[1:]: camel(member) for key, member in value.items()}


@pytest.mark.parametrize("spell", [dict, camel])
def test_a_200_with_errors_inside_fails_at_the_file(meshpack, work, relay, spell):
    failure = {"entityType": ["relationship"], "name": [RELATIONSHIP.split("/")[1]]}
    reply = {
        "entity_count": {"model_count": 1, "comp_count": 2, "rel_count": 0, "total_err_count": 1},
        "entity_type_summary": {"unsuccessful_component_names": [failure | {"error": {"ShortDescription": ["no"]}}]},
    }
    relay.registry.upload_raw(raw({RELATIONSHIP: None}))
    relay.on(REGISTER, lambda request: request.reply(200, spell(reply)))
    report = meshpack.json("import", package(work), status=1)
    (rejected,) = findings(report, "rejected")
    assert rejected["file"] == f"acme/v1.0.0/{RELATIONSHIP}" and rejected["message"].endswith(": no")
    assert verdicts(report) == {"missing": 1} and relay.count(REGISTER) == 1


def test_errors_that_are_only_counted_fail_too(meshpack, work, relay):
    def count_two_beside_the_asset(reply):
        reply["entity_count"]["total_err_count"] = 3
        reply["entity_type_summary"]["unsuccessful_component_names"] = [{"name": ["README.md"], "error": {}}]

    relay.rewrite(REGISTER, count_two_beside_the_asset)
    assert "counted 2 errors" in meshpack("import", package(work, {"README.md": "text"}), status=1).stderr


def test_a_success_that_stored_nothing_fails(meshpack, work, relay):
    counts = {"model_count": 1, "comp_count": 2, "rel_count": 1, "total_err_count": 0}
    relay.on(REGISTER, lambda request: request.reply(200, {"entity_count": counts}))
    done = meshpack("import", package(work), status=1)
    assert "model acme v1.0.0 is not registered" in done.stderr and done.stdout.startswith("Failed to import")
    assert relay.count(REGISTER) == 1


@pytest.mark.parametrize("neighbour", [False, True])
def test_orphans_that_the_import_made_fail_it(meshpack, work, relay, neighbour):
    def orphan_the_addition(request):
        request.reply(200, relay.registry.upload_raw(models.tar_gz({"model.json": models.model()} | ONE_MORE)))

    for name in ["acme", "neighbour"][: 1 + neighbour]:
        relay.registry.upload_raw(raw(name=name))
    relay.on(REGISTER, orphan_the_addition)
    report = meshpack.json("import", package(work, ONE_MORE), status=1)
    assert verdicts(report) == {"missing": 1, "orphaned": 1} and rules(report, "error") == ["missing", "orphaned"]


@pytest.mark.parametrize("status", [429, 502, 503, 504, None])
def test_reads_are_retried(meshpack, work, relay, status):
    relay.on(LIST, lambda request: request.reply(status) if status else request.hang_up(), times=2)
    assert meshpack("import", package(work)).stderr.count("Retrying") == 2
    assert relay.registry.counts() == CLEAN


def test_retry_after_is_honoured_and_retries_end(meshpack, relay):
    relay.on(LIST, lambda request: request.reply(429, headers={"Retry-After": 1}), times=1)
    relay.on(LIST, lambda request: request.reply(503))
    waits = [line.split(" in ")[1] for line in meshpack("verify", status=3).stderr.splitlines() if "Retrying" in line]
    assert waits == ["1s (HTTP 429)", "0.5s (HTTP 503)", "1s (HTTP 503)"]


@pytest.mark.parametrize("rows, uploads", [(None, 1), (0, 2), (1, 2), (2, 2), (3, 2)])
def test_a_cut_off_upload_is_waited_for_and_only_the_rest_is_sent(meshpack, work, relay, rows, uploads):
    relay.on(REGISTER, lambda request: relay.cut_and_go_on(request, rows), times=1)
    assert "waiting to see what the server stores" in meshpack("import", package(work), *QUICK).stderr
    assert len(relay.uploads) == uploads and len(relay.uploaded()) == 4 - max((rows or 0) - 1, 0)
    assert stored(relay.registry) == expected(models.model_files()) and relay.registry.counts() == CLEAN


def test_a_gateway_timeout_is_a_success_when_all_arrived(meshpack, work, relay):
    relay.on(REGISTER, lambda request: (relay.forward(request), request.reply(504)))
    meshpack("import", package(work), *QUICK)
    assert len(relay.uploads) == 1 and relay.registry.counts() == CLEAN


def test_an_import_that_keeps_being_cut_off_is_completed_by_the_next(meshpack, work, relay):
    relay.on(REGISTER, lambda request: relay.cut_and_go_on(request, 1), times=3)
    assert "run the same command again" in meshpack("import", package(work), *QUICK, status=3).stderr
    assert relay.registry.counts() == EMPTY | {"models": 1}
    meshpack("import", "acme", *QUICK)
    assert relay.registry.counts() == CLEAN


def test_the_run_after_a_killed_one_waits_for_the_server_to_finish(meshpack, work, relay):
    source = package(work, {f"components/Part{n}.json": models.component(f"Part{n}") for n in range(8)})
    relay.on(REGISTER, lambda request: (killed.kill(), relay.cut_and_go_on(request), sent.set()), times=1)
    sent = threading.Event()
    with launch(meshpack, "import", source) as killed:
        assert sent.wait(300)
    assert meshpack.json("import", source, *QUICK)["models"][0]["action"] == "none"
    assert len(relay.uploads) == 1 and relay.registry.counts() == CLEAN | {"components": 10}


def test_an_upload_that_arrives_after_it_was_given_up_is_reported(meshpack, work, relay):
    relay.on(REGISTER, lambda request: request.hang_up(), times=1)
    relay.on(REGISTER, lambda request: (relay.forward(request), relay.answer(request)))
    (finding,) = findings(meshpack.json("import", package(work), *QUICK, status=1), "concurrent-import")
    assert "arrived after all" in finding["message"] and "--settle" in finding["help"]


@pytest.mark.parametrize("registered, damage", [(False, {"duplicated": 2, "orphaned": 2}), (True, {"duplicated": 1})])
def test_two_imports_at_once_are_both_told(meshpack, work, relay, registered, damage):
    def in_step(request):
        both.wait()
        reply = relay.forward(request)
        both.wait()
        request.reply(*reply)

    if registered:
        relay.registry.upload_raw(raw())
    both = threading.Barrier(2, timeout=300)
    relay.on(REGISTER, in_step, times=2)
    source = package(work, ONE_MORE)
    for process in [launch(meshpack, "import", source, "--format", "json", *QUICK) for _ in range(2)]:
        report = json.loads(process.communicate()[0])
        assert process.returncode == 1 and findings(report, "concurrent-import") and verdicts(report) == damage
    meshpack("import", source, "--replace", *QUICK)
    assert stored(relay.registry) == expected(models.model_files() | ONE_MORE)
