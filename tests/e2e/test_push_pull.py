"""`push`, `pull`, and oci:// and URLs as sources, against a registry that misbehaves on request."""

import gzip
import json
import os
import random
import re
import socket
import subprocess

import pytest
import yaml
from support.images import INDEX, MANIFEST, descriptor, digest, docker_files, manifest_digest, tar, untar
from support.models import as_bytes, component, layer_files, model_files, read_files, tar_gz, write_model
from support.oci_registry import AUTH, PASSWORD, USER, Server, make_certificate, write_docker_config

PLAIN = "--plain-http"
LOGIN = ["--username", USER, "--password-stdin"]


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def folder(work):
    return write_model(work)


@pytest.fixture
def oci(start_oci):
    return start_oci()


@pytest.fixture
def pushed(meshpack, oci, folder):
    """The reference of a model that is in `oci`."""
    meshpack("push", folder, oci.repository, PLAIN)
    oci.seen.clear()
    return f"{oci.repository}:v1.0.0"


def authorizations(server):
    return {headers["Authorization"] for _, _, headers in server.seen}


def test_a_pulled_archive_is_the_built_one_byte_for_byte(meshpack, work, oci, folder):
    built = meshpack.json("build", folder, "--output", "built.tar", env={"SOURCE_DATE_EPOCH": "1700000000"})
    pinned = meshpack("push", "built.tar", oci.repository, PLAIN).stdout
    assert pinned == f"{oci.host}/team/acme@{built['digest']}\n"
    assert digest(oci.manifests["v1.0.0"]) == built["digest"]
    for reference in f"{oci.repository}:v1.0.0", f"oci://{pinned.strip()}", pinned.strip():
        report = meshpack.json("pull", reference, PLAIN)
        assert (report["file"], report["reference"]) == ("acme-v1-0-0.tar", pinned.strip())
        assert (work / "acme-v1-0-0.tar").read_bytes() == (work / "built.tar").read_bytes()


def test_a_file_named_like_a_pinned_reference_is_a_file(meshpack, work, folder):
    name = f"dist/acme@sha256:{'0' * 64}"
    meshpack("build", folder, "--output", name)
    assert meshpack.json("inspect", name)["name"] == "acme"


def test_the_output_is_not_stdout(meshpack, work, pushed):
    assert "standard output" in meshpack("pull", pushed, PLAIN, "--output", "-", status=2).stderr
    assert not (work / "-").exists()


def test_the_output_may_be_a_folder(meshpack, work, pushed):
    assert meshpack.json("pull", pushed, PLAIN, "--output", "dist/")["file"] == "dist/acme-v1-0-0.tar"
    assert meshpack.json("pull", pushed, PLAIN, "--output", "dist")["file"] == "dist/acme-v1-0-0.tar"
    assert meshpack.json("inspect", "dist/acme-v1-0-0.tar")["name"] == "acme"


def test_a_folder_is_pushed_as_build_packs_it_and_only_once(meshpack, oci, folder, pushed):
    report = meshpack.json("push", folder, pushed, PLAIN)
    assert report["digest"] == meshpack.json("build", folder)["digest"]
    assert report["unchanged"] and report["summary"]["skippedBlobs"] == 2
    assert oci.count("^(PUT|POST)") == 0
    assert not meshpack.json("push", folder, f"{oci.repository}:latest", PLAIN)["unchanged"]
    assert oci.count("^(PUT|POST)") == 1
    assert meshpack.json("pull", oci.repository, PLAIN)["digest"] == report["digest"]


def test_progress_is_a_bar_only_on_a_terminal(meshpack, work, oci):
    def slowly(request):
        blob = oci.blobs[request.route.rpartition("/")[2]]
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % len(blob))
        for start in range(0, len(blob), 20_000):
            request.wfile.write(blob[start:][:20_000])
            oci.stopping.wait(0.2)

    meshpack("push", write_model(work, files={"a.png": random.Random(1).randbytes(99_000)}), oci.repository, PLAIN)
    oci.on("GET .*blobs", slowly)
    pull = ["pull", f"{oci.repository}:v1.0.0", PLAIN]
    assert meshpack(*pull).stderr == ""
    screen, terminal = os.openpty()
    env = {**meshpack.env, "TERM": "xterm"}
    subprocess.run([meshpack.binary, *pull], cwd=work, env=env, stderr=terminal, check=True, timeout=300)
    os.write(terminal, b"done")
    assert re.search(rb"Downloading sha256:\w+ .*\d+%", os.read(screen, 65536))
    os.close(screen)
    os.close(terminal)


def test_a_tag_moves_only_by_force(meshpack, work, oci, pushed):
    before = oci.manifests["v1.0.0"]
    changed = write_model(work / "next", files={"components/New.json": component("New")})
    assert "--force" in meshpack("push", changed, pushed, PLAIN, status=1).stderr
    assert oci.count("^(PUT|POST)") == 0
    meshpack("push", changed, pushed, PLAIN, "--force")
    assert oci.manifests["v1.0.0"] != before
    assert meshpack.json("validate", f"{pushed}@{digest(before)}", PLAIN)["summary"]["components"] == 2


def test_a_push_by_digest_must_match_and_makes_no_tag(meshpack, oci, folder):
    built = meshpack.json("build", folder)["digest"]
    assert built in meshpack("push", folder, f"{oci.repository}@{digest(b'')}", PLAIN, status=1).stderr
    meshpack("push", folder, f"{oci.repository}@{built}", PLAIN)
    assert list(oci.manifests) == [built]


def test_nothing_is_sent_for_an_invalid_model_a_lone_file_or_a_catalog(meshpack, work, oci, folder):
    broken = write_model(work, "broken", files={"components/Gadget.json": "{"})
    meshpack("push", broken, oci.repository, PLAIN, status=1)
    meshpack("push", folder / "components" / "Gadget.json", oci.repository, PLAIN, status=1)
    meshpack("push", folder / "model.json", oci.repository, PLAIN, status=1)
    assert "2 models" in meshpack("push", ".", oci.repository, PLAIN, status=2).stderr
    assert not oci.seen


def test_an_export_keeps_its_layer(meshpack, work, oci):
    files = docker_files(model_files())
    (work / "export.tar").write_bytes(tar(files))
    report = meshpack.json("push", "export.tar", oci.repository, PLAIN)
    assert report["digest"] == meshpack.json("inspect", "export.tar")["digest"]
    assert files[files["manifest.json"][0]["Layers"][0]] in oci.blobs.values()


V1BETA3 = {**component("New"), "schemaVersion": "components.meshery.io/v1beta3"}


@pytest.mark.parametrize(
    "more",
    [{"notes.txt": "x"}, {"components/New.json": V1BETA3}, {"components/New.yaml": yaml.safe_dump(component("New"))}],
)
def test_an_image_that_a_server_would_not_take_whole_is_packed_anew(meshpack, work, oci, more):
    (work / "a.tar").write_bytes(tar(docker_files({**model_files(), **more})))
    done = meshpack("push", "a.tar", oci.repository, PLAIN)
    assert "anew" in done.stderr
    assert done.stdout.strip().endswith(meshpack.json("build", "a.tar")["digest"])


def test_a_reference_is_a_source_like_any_other(meshpack, work, start_oci, registry, folder, pushed):
    meshpack("import", pushed, PLAIN)
    meshpack("verify", pushed, PLAIN)
    meshpack("diff", pushed, folder, PLAIN)
    meshpack("pull", pushed, PLAIN, "--extract", "out")
    assert read_files(work / "out") == read_files(folder) and not list(work.glob("*.tar"))
    meshpack("pull", pushed, PLAIN, "--extract", "out", status=1)
    mirror = start_oci()
    copied = meshpack.json("push", pushed, mirror.repository, PLAIN)
    assert copied["digest"] == meshpack.json("inspect", pushed, PLAIN)["digest"]


def put_artifact(oci, layer):
    manifest = as_bytes({"schemaVersion": 2, "config": descriptor(b"{}"), "layers": [descriptor(layer)]})
    oci.blobs.update({digest(blob): blob for blob in (layer, b"{}")})
    oci.manifests[digest(manifest)] = manifest
    oci.manifests["latest"] = as_bytes({"mediaType": INDEX, "manifests": [descriptor(manifest, MANIFEST)]})


def test_an_artifact_of_loose_files_is_pulled_as_an_image(meshpack, work, oci):
    put_artifact(oci, tar_gz(model_files()))
    report = meshpack.json("pull", oci.repository, PLAIN, "--output", "a.tar")
    assert report["reference"].endswith(digest(oci.manifests["latest"]))
    assert report["digest"] == manifest_digest(work / "a.tar")
    assert layer_files(work / "a.tar") == untar(tar(model_files()))


def test_an_image_that_is_no_model_is_not_saved(meshpack, work, oci):
    put_artifact(oci, gzip.compress(tar({"bin/sh": "x"})))
    assert "no readable model" in meshpack("pull", oci.repository, PLAIN, status=1).stderr
    assert not list(work.iterdir())


def test_a_missing_tag_names_those_that_exist(meshpack, oci, pushed):
    assert "v1.0.0" in meshpack("pull", oci.repository, PLAIN, status=2).stderr


@pytest.mark.parametrize(
    "path", ["", "/", "/Upper", "/a//b", "/a/../b", "/a?x=1", "/a:", "/a:-x", "/a:x/y", "/a@sha256:12", "/a-", "#/a"]
)
def test_a_malformed_reference_is_refused_unsent(meshpack, oci, path):
    assert "not a valid reference" in meshpack("pull", f"oci://{oci.host}{path}", PLAIN, status=2).stderr
    assert not oci.seen


def test_a_password_in_a_reference_is_refused_and_not_shown(meshpack, oci):
    done = meshpack("pull", f"oci://me:hunter2@{oci.host}/a", "--format", "json", status=2)
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize("part", ["blob", "manifest by tag", "manifest by digest"])
def test_content_with_a_wrong_digest_is_refused(meshpack, work, oci, pushed, part):
    manifest = oci.manifests["v1.0.0"]
    if part == "blob":
        name = json.loads(manifest)["layers"][0]["digest"]
        oci.blobs[name] = oci.blobs[name][:4] + b"\1" + oci.blobs[name][5:]
    else:
        promised = digest(manifest if "tag" in part else manifest + b" ")
        oci.on("manifests", lambda request: request.reply(200, manifest + b" ", {"Docker-Content-Digest": promised}))
    reference = f"{oci.repository}@{digest(manifest)}" if "digest" in part else pushed
    assert "wrong digest" in meshpack("pull", reference, PLAIN, status=1).stderr
    assert not list(work.glob("*.tar"))


def test_a_push_that_the_registry_forgets_fails(meshpack, oci, folder):
    oci.on("PUT .*manifests", lambda request: request.reply(201))
    assert "serves nothing" in meshpack("push", folder, oci.repository, PLAIN, status=3).stderr


@pytest.mark.parametrize("route", ["", "POST", "PUT .*blobs", "PUT .*manifests"])
@pytest.mark.parametrize("answer, status", [(403, 4), (500, 3)])
def test_a_refusal_is_told_in_the_registrys_words(meshpack, oci, folder, route, answer, status):
    oci.on(route, lambda request: request.refuse(answer, "NO\x1b[31m"))
    done = meshpack("push", folder, oci.repository, PLAIN, status=status)
    assert f"replied {answer} NO" in done.stderr and "\x1b" not in done.stderr and not done.stdout


def test_passing_faults_are_retried(meshpack, work, oci, folder):
    oci.on("GET .*manifests", lambda request: request.reply(429, headers={"Retry-After": 1}), times=1)
    oci.on("POST", lambda request: request.reply(503), times=1)
    oci.on("PUT .*blobs", lambda request: (oci.uploads.clear(), request.hang_up()), times=1)
    said = meshpack("push", folder, oci.repository, PLAIN).stderr
    assert "in 1s (HTTP 429)" in said and "in 0.25s (HTTP 503)" in said
    oci.on("GET .*blobs", lambda request: request.hang_up(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf"), 1)
    oci.on("GET .*manifests", lambda request: request.hang_up(b"HTTP/1.1 200 OK\r\nServer: half"), 1)
    meshpack("pull", f"{oci.repository}:v1.0.0", PLAIN, "--extract", "out")
    assert read_files(work / "out") == read_files(folder)


@pytest.mark.parametrize("headers, tries", [({}, 4), ({"Retry-After": 3600}, 1)])
def test_retries_end(meshpack, oci, headers, tries):
    oci.on("", lambda request: request.reply(503, headers=headers))
    assert "503" in meshpack("pull", oci.repository, PLAIN, status=3).stderr
    assert len(oci.seen) == tries


def endless(start, piece):
    def action(request):
        request.wfile.write(start)
        while True:
            request.wfile.write(piece)

    return action


def drip(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
    while not request.server.stopping.wait(0.1):
        request.wfile.write(b" ")


FAULTS = {
    "a drip": (drip, "--timeout"),
    "an endless body": (endless(b"HTTP/1.1 200 OK\r\n\r\n", bytes(9999)), "limit"),
    "endless headers": (endless(b"HTTP/1.1 200 OK\r\n", b"X: " + b"y" * 999 + b"\r\n"), "header"),
    "silence": (lambda request: request.server.stopping.wait(), "--timeout"),
    "a redirect loop": (lambda request: request.reply(302, headers={"Location": request.path}), "more than 10"),
    "a redirect to a file": (lambda request: request.reply(302, headers={"Location": "file:///absent"}), "no http"),
    "a lost blob": (lambda request: request.refuse(404, "BLOB_UNKNOWN"), "BLOB_UNKNOWN"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_download_that_cannot_finish_says_why(meshpack, work, oci, pushed, fault):
    action, cause = FAULTS[fault]
    oci.on("GET .*blobs", action)
    timeout = ["--timeout", "2s"] if cause == "--timeout" else []
    assert cause in meshpack("pull", pushed, PLAIN, *timeout, status=3).stderr
    assert not list(work.glob("*.tar"))


def test_an_unreachable_registry_is_named(meshpack):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{refusing.getsockname()[1]}"
        assert host in meshpack("pull", f"oci://{host}/a", status=3).stderr


def test_tls_is_verified_unless_told_otherwise(meshpack, start_oci, tls, folder):
    secure, plain = start_oci(tls=tls), start_oci()
    assert "--ca-cert" in meshpack("push", folder, secure.repository, status=3).stderr
    assert not secure.seen
    meshpack("push", folder, secure.repository, "--ca-cert", "absent.pem", status=2)
    assert "PEM" in meshpack("push", folder, secure.repository, "--ca-cert", folder / "model.json", status=3).stderr
    meshpack("push", folder, secure.repository, "--ca-cert", tls[0])
    meshpack("pull", f"{secure.repository}:v1.0.0", "--insecure")
    assert PLAIN in meshpack("pull", plain.repository, status=3).stderr


@pytest.mark.parametrize("way", ["redirect", "upload", "realm"])
def test_nothing_falls_back_from_tls(meshpack, start_oci, tls, folder, way):
    secure, plain = start_oci(tls=tls, auth="bearer"), start_oci(Server)
    if way == "realm":
        secure.realm = plain.url
    else:
        secure.on(
            "POST", lambda request: request.reply(202 if way == "upload" else 307, headers={"Location": plain.url})
        )
    done = meshpack("push", folder, secure.repository, "--ca-cert", tls[0], *LOGIN, stdin=PASSWORD, status=3)
    assert "not encrypted" in done.stderr and not plain.seen


@pytest.mark.parametrize("auth", ["basic", "bearer"])
def test_a_password_comes_from_standard_input(meshpack, start_oci, folder, auth):
    oci = start_oci(auth=auth, token_uses=2)
    assert "docker login" in meshpack("push", folder, oci.repository, PLAIN, status=4).stderr
    wrong = meshpack("push", folder, oci.repository, PLAIN, *LOGIN, stdin="hunter2\n", status=4).stderr
    assert "--username" in wrong and "hunter2" not in wrong
    done = meshpack("push", folder, oci.repository, PLAIN, "--verbose", *LOGIN, stdin=PASSWORD + "\n")
    assert "v1.0.0" in oci.manifests and PASSWORD not in done.stderr and AUTH not in done.stderr


@pytest.mark.parametrize(
    "key, entry",
    [
        ("{}", {"auth": AUTH}),
        ("https://{}/v1/", {"username": USER, "password": PASSWORD}),
        ("{}", {"identitytoken": "refresh&me"}),
        ("{}", {"registrytoken": "ready"}),
    ],
)
def test_credentials_come_from_dockers_config(meshpack, work, start_oci, folder, key, entry):
    oci = start_oci(auth="bearer")
    oci.tokens["Bearer ready"] = 100
    write_docker_config(work, {"auths": {"other.test": {"auth": "!"}, key.format(oci.host): entry}})
    meshpack("push", folder, oci.repository, PLAIN, env={"DOCKER_CONFIG": str(work / ".docker")})
    assert "v1.0.0" in oci.manifests


def install_helper(meshpack, script):
    program = meshpack.home / "docker-credential-test"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    meshpack.env["PATH"] += f":{meshpack.home}"


@pytest.mark.parametrize("user, secret", [(USER, PASSWORD), ("<token>", "refresh&me")])
def test_credentials_come_from_the_hosts_own_helper(meshpack, start_oci, folder, user, secret):
    oci = start_oci(auth="bearer")
    answer = json.dumps({"Username": user, "Secret": secret})
    install_helper(meshpack, f"[ \"$1 $(cat)\" = 'get {oci.host}' ] && echo '{answer}'")
    write_docker_config(meshpack.home, {"credsStore": "absent", "credHelpers": {oci.host: "test"}})
    meshpack("push", folder, oci.repository, PLAIN)
    install_helper(meshpack, "echo 'credentials not found in native keychain'; exit 1")
    write_docker_config(meshpack.home, {"credsStore": "test", "auths": {oci.host: {"auth": AUTH}}})
    meshpack("pull", f"{oci.repository}:v1.0.0", PLAIN)


@pytest.mark.parametrize(
    "config, cause",
    [
        ('{"auths": hunter2', "not valid JSON"),
        ('{"auths": {"HOST": {"auth": "hunter2="}}}', "USER:PASSWORD"),
        ('{"credsStore": "absent"}', "docker-credential-absent"),
        ('{"credsStore": "../test"}', "not the name"),
        ('{"credsStore": "test"}', "docker-credential-test failed"),
    ],
)
def test_broken_docker_settings_are_named_without_their_secrets(meshpack, start_oci, config, cause):
    oci = start_oci(auth="basic")
    install_helper(meshpack, "echo hunter2; exit 1")
    write_docker_config(meshpack.home, config.replace("HOST", oci.host))
    said = meshpack("pull", oci.repository, PLAIN, status=4).stderr
    assert "config.json" in said and cause in said and "hunter2" not in said


def test_a_token_cannot_add_a_header(meshpack, start_oci):
    oci = start_oci(auth="bearer")
    oci.on("/token", lambda request: request.reply(200, {"token": "a\r\nX-Added: 1"}))
    assert "control character" in meshpack("pull", oci.repository, PLAIN, status=2).stderr
    assert not any("X-Added" in headers for _, _, headers in oci.seen)


def test_credentials_stay_with_the_registry(meshpack, work, start_oci, folder):
    oci, storage = start_oci(auth="basic"), start_oci()
    oci.blobs = storage.blobs
    write_docker_config(meshpack.home, {"auths": {oci.host: {"auth": AUTH}}})
    storage.uploads.update({"uploads/0", "uploads/1"})
    places = iter(f"{storage.url}/v2/team/acme/blobs/uploads/{number}?state=1" for number in (0, 1))
    oci.on("POST", lambda request: request.reply(202, headers={"Location": next(places)}))
    oci.on("GET .*blobs", lambda request: request.reply(307, headers={"Location": storage.url + request.path}))
    meshpack("push", folder, oci.repository, PLAIN)
    meshpack("pull", f"{oci.repository}:v1.0.0", PLAIN)
    assert (storage.count("^PUT"), storage.count("^GET")) == (2, 2)
    storage.auth = "bearer"
    meshpack("pull", f"{oci.repository}:v1.0.0", PLAIN, status=4)
    assert authorizations(storage) == {None} and storage.count("/token") == 0


def test_the_targets_password_is_not_offered_to_the_source(meshpack, start_oci, oci, pushed):
    oci.auth = "basic"
    meshpack("push", pushed, start_oci(auth="basic").repository, PLAIN, *LOGIN, stdin=PASSWORD, status=4)
    assert authorizations(oci) == {None}


def test_a_url_is_a_source_and_its_secrets_go_no_further(meshpack, start_oci):
    site, storage = start_oci(Server), start_oci(Server)
    site.on("", lambda request: request.reply(302, headers={"Location": f"{storage.url}/file"}))
    storage.on("", lambda request: request.reply(200, tar_gz(model_files())))
    report = meshpack.json("inspect", f"http://me:hunter2@{site.host}/acme.tar.gz?key=hunter2")
    assert (report["name"], report["source"]) == ("acme", f"{site.url}/acme.tar.gz")
    assert None not in authorizations(site) and authorizations(storage) == {None}


@pytest.mark.parametrize("answer, status", [(404, 2), (401, 4), (500, 3), (200, 1)])
def test_a_url_that_gives_no_model_fails_without_showing_its_secrets(meshpack, start_oci, answer, status):
    site = start_oci(Server)
    site.on("", lambda request: request.reply(answer, b"<html>", {"Content-Type": "text/html"}))
    done = meshpack("validate", f"http://me:hunter2@{site.host}/a.tar?key=hunter2", "--format", "json", status=status)
    assert f"{site.url}/a.tar" in done.stdout + done.stderr and "hunter2" not in done.stdout + done.stderr


def test_a_proxy_is_used_but_not_for_loopback(meshpack, start_oci, oci, pushed):
    proxy = start_oci(Server)
    proxy.on("", lambda request: request.reply(200, tar_gz(model_files())))
    meshpack("validate", "http://models.test/a.tar.gz", env={"http_proxy": proxy.url})
    meshpack("validate", pushed, PLAIN, env={"http_proxy": proxy.url})
    assert [path for _, path, _ in proxy.seen] == ["http://models.test/a.tar.gz"]
