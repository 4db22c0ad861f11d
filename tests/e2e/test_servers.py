"""Choosing a server and credentials, and coping with the ways in which real servers differ."""

import io
import json
import random
import time
from urllib.parse import urlsplit

import pytest

from support import models
from support.importing import CHANGED, CLEAN, ONE_MORE, package, raw, verdicts
from support.oci_registry import make_certificate
from support.relay import LIST, REGISTER, RelayedRequest
from test_terminal import on_terminal

pytest_plugins = ["support.importing"]

NO_SERVER = {"MESHPACK_SERVER": None}
LOCAL = "token=; meshery-provider=None"
SECRET = "a-secret-token"


@pytest.fixture
def pair(start_embedded, start_relay):
    """Two addresses of one registry."""
    registry = start_embedded()
    return start_relay(registry), start_relay(registry)


def auth(path, token, provider="Meshery"):
    models.write_files(path.parent, {path.name: {"token": token, "meshery-provider": provider}})
    return path


def configure(folder, first, second, location="second.json"):
    """mesheryctl's files, with a context for each server; the first is current."""
    config = f"""
contexts:
  first: {{endpoint: "{first.url}/", token: Default, provider: Unused}}
  second: {{endpoint: "{second.url}", token: other}}
current-context: first
tokens:
  - {{name: other, location: "{location}"}}
"""
    auth(folder / "auth.json", "first-token")
    auth(folder / location, "second-token", "Layer5")
    return models.write_files(folder, {"config.yaml": config}) / "config.yaml"


def cookie_at(server, meshpack, *flags, **env):
    """The one cookie that a run sends, which must go to this server."""
    server.seen.clear()
    assert meshpack.json("verify", *flags, env=env)["server"] == server.url
    (cookie,) = {headers["Cookie"] for *_, headers in server.seen}
    return cookie


def test_the_flag_beats_the_variable_which_beats_the_context(meshpack, pair):
    first, second = pair
    configure(meshpack.home / ".meshery", first, second)
    assert cookie_at(first, meshpack, MESHPACK_SERVER="") == "token=first-token; meshery-provider=Meshery"
    assert (
        cookie_at(second, meshpack, "--context", "second", **NO_SERVER) == "token=second-token; meshery-provider=Layer5"
    )
    assert cookie_at(second, meshpack, MESHPACK_SERVER=second.url)
    assert cookie_at(first, meshpack, "--server", first.url, MESHPACK_SERVER=second.url)


def test_a_context_that_loses_to_the_variable_is_warned_of(meshpack, pair):
    first, second = pair
    configure(meshpack.home / ".meshery", first, second)
    warning = f"warning: MESHPACK_SERVER ({first.url}) wins over --context second ({second.url})"
    for command in ("verify", "list"):
        assert warning in meshpack(command, "--context", "second", env={"MESHPACK_SERVER": first.url}).stderr
    assert second.seen == []
    assert meshpack("list", "--context", "second", env={"MESHPACK_SERVER": second.url}).stderr == ""
    assert meshpack("list", env={"MESHPACK_SERVER": second.url}).stderr == ""


def test_a_contexts_token_goes_only_to_its_endpoint(meshpack, pair):
    first, second = pair
    configure(meshpack.home / ".meshery", first, second)
    assert cookie_at(first, meshpack, "--server", first.url).startswith("token=first-token")
    assert cookie_at(second, meshpack, "--server", second.url) == LOCAL
    first.prefix = "/elsewhere"
    first.seen.clear()
    meshpack("verify", "--server", f"{first.url}/elsewhere")
    assert {headers["Cookie"] for *_, headers in first.seen} == {LOCAL}


def test_the_token_flag_beats_the_variables_which_beat_the_context(meshpack, work, pair):
    first, second = pair
    configure(meshpack.home / ".meshery", first, second)
    env = NO_SERVER | {"MESHPACK_TOKEN": "variable"}
    assert cookie_at(first, meshpack, **env) == "token=variable; meshery-provider=Meshery"
    assert cookie_at(first, meshpack, **env, MESHPACK_PROVIDER="Layer5") == "token=variable; meshery-provider=Layer5"
    assert cookie_at(first, meshpack, **NO_SERVER, MESHPACK_PROVIDER="Local") == "token=; meshery-provider=Local"
    assert cookie_at(first, meshpack, "--token", auth(work / "auth.json", "flag"), **env).startswith("token=flag;")


@pytest.mark.parametrize("absolute", [False, True])
def test_another_config_finds_its_tokens(meshpack, work, pair, absolute):
    config = configure(work / "moved", *pair, meshpack.home / "kept/token.json" if absolute else "second.json")
    assert "second-token" in cookie_at(pair[1], meshpack, "--config", config, "--context", "second", **NO_SERVER)


def test_a_context_with_no_token_file_uses_the_local_provider(meshpack, pair):
    configure(meshpack.home / ".meshery", *pair).with_name("auth.json").unlink()
    assert cookie_at(pair[0], meshpack, **NO_SERVER) == LOCAL


def test_a_bad_config_matters_only_when_it_is_needed(meshpack, pair):
    config = configure(meshpack.home / ".meshery", *pair)
    assert "--context: first, second" in meshpack("verify", "--context", "third", status=2).stderr
    assert "absent.yaml" in meshpack("verify", "--config", "absent.yaml", status=2).stderr
    config.write_text("contexts: [")
    assert "config.yaml" in meshpack("verify", "--context", "first", status=2).stderr
    assert cookie_at(pair[1], meshpack) == LOCAL


def test_bad_addresses_and_credentials_are_refused_without_showing_the_secret(meshpack, work, pair):
    server = pair[1]
    (work / "bare").write_text(SECRET)
    for flags, env, status in [
        (["--server", ""], {}, 2),
        (["--server", server.host], {}, 2),
        (["--server", f"http://user:{SECRET}@{server.host}"], {}, 2),
        (["--server", f"{server.url}?token={SECRET}"], {}, 2),
        (["--token", SECRET], {}, 2),
        (["--token", "bare"], {}, 4),
        ([], {"MESHPACK_TOKEN": f"{SECRET}\r\nX-Other: 1"}, 2),
        ([], {"MESHPACK_TOKEN": f"{SECRET}; other=1"}, 2),
    ]:
        done = meshpack("verify", *flags, "--format", "json", env=env, status=status)
        assert SECRET not in done.stdout + done.stderr
    assert server.seen == []


def test_a_server_that_needs_a_token(meshpack, work, start_embedded):
    registry = start_embedded("--token", auth(work / "auth.json", SECRET))
    assert 'provider "None" and no token' in meshpack("import", package(work), status=4).stderr
    done = meshpack("import", "acme", env={"MESHPACK_TOKEN": "a-wrong-token"}, status=4)
    assert 'provider "Meshery" and a token' in done.stderr and "a-wrong-token" not in done.stderr
    meshpack("import", "acme", "--token", "auth.json")
    assert registry.counts() == CLEAN


@pytest.mark.parametrize("status", [301, 302, 307])
@pytest.mark.parametrize("route", [LIST, REGISTER])
def test_credentials_follow_no_redirect(meshpack, work, pair, status, route):
    elsewhere, server = pair
    server.on(route, lambda request: request.reply(status, headers={"Location": f"{elsewhere.url}/{SECRET}"}))
    done = meshpack("import", package(work), env={"MESHPACK_TOKEN": SECRET}, status=4)
    assert elsewhere.url in done.stderr and SECRET not in done.stderr and elsewhere.seen == []


def test_a_server_that_quotes_the_token_does_not_get_it_printed(meshpack, pair):
    pair[1].on(LIST, lambda request: request.reply(500, {"error": f"bad cookie {request.headers['Cookie']}"}))
    stderr = meshpack("verify", "--verbose", env={"MESHPACK_TOKEN": SECRET}, status=3).stderr
    assert "bad cookie" in stderr and SECRET not in stderr


def test_tls_is_verified(meshpack, work, start_embedded, start_relay):
    certificate, key = make_certificate(work)
    relay = start_relay(start_embedded(), tls=(certificate, key))
    stderr = meshpack("import", package(work), status=3).stderr
    assert "certificate" in stderr and "--ca-cert" in stderr and relay.seen == []
    meshpack("import", "acme", "--ca-cert", certificate)
    meshpack("verify", "acme", "--insecure")


def test_a_proxy_comes_from_the_environment(meshpack, work, pair):
    proxy, server = pair
    # libcurl takes any name under localhost for 127.0.0.1, but only the bare name is exempt from proxies.
    proxy.prefix = f"http://meshery.localhost:{server.server_port}"
    meshpack("import", package(work), "--server", proxy.prefix, env={"http_proxy": proxy.url})
    assert proxy.count(REGISTER) == 1 and server.seen == []


def live_a_life(meshpack, work, registry):
    """Every step of the plan, beside a model with orphans."""
    for name in ("neighbour", "neighbour", "third"):
        registry.upload_raw(raw(name=name))
    for files, action in [({}, "upload"), ({}, "none"), (ONE_MORE, "add"), (ONE_MORE | CHANGED, "replace")]:
        assert (
            meshpack.json("import", package(work, files), "--replace", "--settle", "20ms")["models"][0]["action"]
            == action
        )
    assert verdicts(meshpack.json("verify", "acme")) == {"unattributed": 1}
    report = meshpack.json("verify", status=1)
    assert verdicts(report) == {"duplicated": 2, "orphaned": 1} and len(report["models"]) == 3


@pytest.mark.parametrize("prefix, ending", [("", "/"), ("/meshery/prod", "//")])
def test_an_endpoint_may_have_a_path_and_a_trailing_slash(meshpack, work, registry, start_relay, prefix, ending):
    relay = start_relay(registry, prefix=prefix)
    meshpack.env["MESHPACK_SERVER"] = relay.url + prefix + ending
    live_a_life(meshpack, work, registry)
    assert all(urlsplit(path).path.startswith(f"{prefix}/api/") for _, path, _ in relay.seen)


def respell(reply, names):
    for node in [reply, *(reply.get("models") or [])]:
        for old, new in names.items():
            if old in node:
                node[new] = node.pop(old)


SNAKE = {"totalCount": "total_count", "pageSize": "page_size", "totalTables": "total_tables"}
CAMEL = {snake: camel for camel, snake in SNAKE.items()} | {
    "components_count": "componentsCount",
    "relationships_count": "relationshipsCount",
    "connection_id": "connectionId",
}


@pytest.mark.parametrize("names", [SNAKE, CAMEL], ids=["snake", "camel"])
def test_either_spelling_of_the_keys_is_read(meshpack, work, relay, names):
    relay.rewrite("GET /api/", lambda reply: respell(reply, names))
    live_a_life(meshpack, work, relay.registry)


@pytest.mark.parametrize("cap", [1, 2])
def test_pages_are_followed_when_all_is_capped(meshpack, work, relay, cap):
    def capped(request):
        request.reply(*relay.forward(request, request.path.replace("pagesize=all", f"pagesize={cap}")))

    relay.on("pagesize=all", capped)
    live_a_life(meshpack, work, relay.registry)
    assert relay.count("page=1") > 0


def test_capped_pages_do_not_hide_a_registrants_orphans(meshpack, work, relay):
    def capped(request):
        request.reply(*relay.forward(request, request.path.replace("pagesize=all", "pagesize=2")))

    for kind in "abcde":
        relay.registry.upload_raw(raw(name=kind, registrant=kind))
    for name in "abd":
        meshpack("delete", name)
    relay.registry.upload_raw(raw(name="e", registrant="e"))
    relay.on("pagesize=all", capped)
    assert verdicts(meshpack.json("verify", "--model", "e", status=1)) == {"duplicated": 2, "orphaned": 1}


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda reply: reply.update(total_count=9, totalCount=9), "counts 9 models but lists only 1"),
        (lambda reply: reply["models"][0].update(components=None), "fewer definitions"),
        (lambda reply: reply.update(models=[1]), "did not answer with a list"),
    ],
)
def test_an_incomplete_answer_is_never_taken_for_what_is_missing(meshpack, work, relay, change, message):
    relay.registry.upload_raw(raw())
    relay.rewrite(LIST, change)
    assert message in meshpack("import", package(work), status=3).stderr and relay.writes() == []


def test_a_model_that_is_read_in_mid_change_is_read_again(meshpack, work, relay):
    relay.registry.upload_raw(raw())
    relay.rewrite("components=true", lambda reply: reply["models"][0]["components"].pop(), times=1)
    assert verdicts(meshpack.json("verify", package(work))) == {}


def test_the_upload_has_the_form_that_the_server_decodes(meshpack, work, relay):
    bodies = []
    relay.on(REGISTER, lambda request: (bodies.append(json.loads(request.body)), relay.answer(request)))
    meshpack("import", package(work))
    (body,) = bodies
    assert sorted(body.pop("importBody")) == ["file_name", "model_file"]
    assert body == {"uploadType": "file", "register": True}


class SlowlyRead(RelayedRequest):
    def do_POST(self):
        body, size = io.BytesIO(), int(self.headers["Content-Length"])
        while body.tell() < size:
            body.write(self.rfile.read(min(2**19, size - body.tell())))
            time.sleep(0.05)
        self.body = body.getvalue()
        self.server.dispatch(self)


def test_a_large_upload_shows_its_progress_on_a_terminal(meshpack, work, pair):
    pair[1].RequestHandlerClass = SlowlyRead
    package(work, {"picture.png": random.Random(0).randbytes(10 * 2**20)})
    shown = on_terminal(meshpack, "import", "acme")
    assert "Uploading" in shown and "%" in shown and "Imported acme" in shown


def test_a_web_page_under_a_path_casts_doubt_on_the_path(meshpack, relay):
    relay.on("GET ", lambda request: request.reply(200, b"<!doctype html>"))
    assert "does not live under /api" in meshpack("list", "--server", f"{relay.url}/api", status=4).stderr
    assert "does not live under" not in meshpack("list", status=4).stderr
