"""Our archives and our client against code that we did not write: docker-registry, crane, oras and skopeo."""

import base64
import json
import os
import random
import re
import ssl
import subprocess
import time

import pytest
from support.images import digest, manifest_digest
from support.models import component, layer_files, read_files, write_model
from support.oci_registry import AUTH, PASSWORD, USER, Server, make_certificate, write_docker_config

pytestmark = pytest.mark.interop


def base64url(data):
    return base64.urlsafe_b64encode(data if isinstance(data, bytes) else json.dumps(data).encode()).rstrip(b"=")


class TokenService(Server):
    """Grants our user what is asked for, and anyone else only `pull`."""

    def __init__(self, tls):
        super().__init__(tls)
        self.certificate, self.key = tls

    def answer(self, request):
        _, name, actions = request.query["scope"].split(":")
        granted = actions.split(",") if request.headers.get("Authorization") == f"Basic {AUTH}" else ["pull"]
        chain = [base64.b64encode(ssl.PEM_cert_to_DER_cert(self.certificate.read_text())).decode()]
        claims = {"iss": "test", "sub": USER, "aud": request.query["service"], "exp": int(time.time()) + 600}
        claims["access"] = [{"type": "repository", "name": name, "actions": granted}]
        signed = base64url({"typ": "JWT", "alg": "RS256", "x5c": chain}) + b"." + base64url(claims)
        signature = subprocess.check_output(["openssl", "dgst", "-sha256", "-sign", self.key], input=signed)
        request.reply(200, {"token": (signed + b"." + base64url(signature)).decode()})


@pytest.fixture
def tool(meshpack):
    def run(*args):
        done = subprocess.run([*map(str, args)], cwd=meshpack.cwd, env=meshpack.env, capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    return run


@pytest.fixture
def start_distribution(tmp_path):
    """Starts docker-registry on a free port, and gives its host."""
    processes = []

    def start(tls=None, auth=None):
        config = {"version": 0.1, "storage": {"filesystem": {"rootdirectory": str(tmp_path / "storage")}}}
        config["http"] = {"addr": "127.0.0.1:0"}
        if tls:
            config["http"]["tls"] = {"certificate": str(tls[0]), "key": str(tls[1])}
            config["auth"] = auth
        (tmp_path / "config.yml").write_text(json.dumps(config))
        log = tmp_path / "distribution.log"
        with log.open("w") as output:
            command = ["docker-registry", "serve", tmp_path / "config.yml"]
            processes.append(subprocess.Popen(command, stdout=output, stderr=output, env={"PATH": os.environ["PATH"]}))
        while not (listening := re.search(r"listening on (127\.0\.0\.1:\d+)", log.read_text())):
            assert processes[-1].poll() is None, log.read_text()
            time.sleep(0.05)
        return listening[1]

    yield start
    for process in processes:
        process.terminate()
        process.wait()


@pytest.fixture
def built(meshpack, work):
    """An archive whose layer has several gzip members and a long name."""
    large = component("Widget", description=random.Random(1).randbytes(3 << 20).hex())
    files = {"components/Widget.json": None, "components/" + "long-" * 30 + "é.json": large}
    meshpack("build", write_model(work, files=files), "--output", "built.tar")
    return work / "built.tar"


def test_peers_read_our_archive(tool, work, built):
    assert b"PASS" in tool("crane", "validate", "--tarball", built)
    assert digest(tool("oras", "manifest", "fetch", "--oci-layout", "built.tar:v1.0.0")) == manifest_digest(built)
    assert digest(tool("skopeo", "inspect", "--raw", "oci-archive:built.tar:v1.0.0")) == manifest_digest(built)
    tool("oras", "pull", "--oci-layout", "built.tar:v1.0.0", "--output", "saved")
    tool("tar", "xzf", "saved/acme.tar.gz", "--one-top-level=unpacked")
    assert read_files(work / "unpacked") == layer_files(built)


def test_we_read_what_mesheryctls_code_packs(meshpack, tool, work):
    folder = write_model(work)
    tool("meshery-pack", folder, "theirs.tar", "acme")
    assert meshpack.json("inspect", "theirs.tar", "--extract", "out")["form"] == "docker-save"
    assert read_files(work / "out") == read_files(folder)


def test_peers_pull_what_we_push_with_the_same_digest(meshpack, tool, start_distribution, built):
    reference, expected = f"{start_distribution()}/team/acme:v1.0.0", manifest_digest(built)
    assert meshpack.json("push", built, f"oci://{reference}", "--plain-http")["digest"] == expected
    assert meshpack.json("push", built, f"oci://{reference}", "--plain-http")["unchanged"]
    tool("crane", "pull", "--insecure", "--format", "oci", reference, "crane")
    tool("oras", "copy", "--from-plain-http", "--to-oci-layout", reference, "oras:v1")
    tool("skopeo", "--insecure-policy", "copy", "--src-tls-verify=false", f"docker://{reference}", "oci-archive:skopeo")
    for copy in "crane", "oras", "skopeo":
        assert meshpack.json("inspect", copy)["digest"] == expected


SKOPEO = "skopeo --insecure-policy copy --dest-tls-verify=false"
PUSHES = {
    "crane": "crane push --insecure model.tar {}",
    "oras as a file": "oras push --plain-http {} model.tar",
    "oras": "oras copy --to-plain-http --from-oci-layout model.tar:v1.0.0 {}",
    "skopeo": SKOPEO + " oci-archive:model.tar docker://{}",
    "skopeo from docker-save": SKOPEO + " docker-archive:model.tar docker://{}",
}


@pytest.fixture
def round_trip(meshpack, tool, work, start_distribution, registry):
    def run(archive, peer):
        reference = f"{start_distribution()}/team/model:v1"
        (work / "model.tar").write_bytes(archive.read_bytes())
        tool(*PUSHES[peer].format(reference).split())
        report = meshpack.json("pull", f"oci://{reference}", "--plain-http", "--output", "pulled.tar")
        assert report["reference"].endswith(tool("crane", "digest", "--insecure", reference).decode().strip())
        assert layer_files(work / "pulled.tar") == layer_files(archive)
        tool("crane", "validate", "--tarball", "pulled.tar")
        meshpack("import", f"oci://{reference}", "--plain-http")
        meshpack("verify", "pulled.tar")
        return registry.counts()

    return run


@pytest.mark.parametrize("peer", PUSHES)
def test_we_import_what_peers_push_from_our_archive(round_trip, built, peer):
    assert round_trip(built, peer) == {"models": 1, "components": 2, "relationships": 1, "orphans": 0}


@pytest.mark.parametrize("peer", ["crane", "oras as a file", "skopeo from docker-save"])
def test_we_import_what_peers_push_from_a_real_export(round_trip, shared, peer):
    counts = round_trip(shared / "archives" / "dapr.tar", peer)
    assert counts == {"models": 1, "components": 5, "relationships": 1, "orphans": 0}


def test_peers_pull_a_real_export_that_we_push(meshpack, tool, work, start_distribution, shared):
    export, reference = shared / "archives" / "kubedb-crds.tar", f"{start_distribution()}/team/model:v1"
    pushed = meshpack.json("push", export, f"oci://{reference}", "--plain-http")["digest"]
    assert digest(tool("oras", "manifest", "fetch", "--plain-http", reference)) == pushed
    assert digest(tool("skopeo", "inspect", "--raw", "--tls-verify=false", f"docker://{reference}")) == pushed
    tool("crane", "pull", "--insecure", reference, "crane.tar")
    assert layer_files(work / "crane.tar") == layer_files(export)


def test_basic_auth_over_tls(meshpack, tool, tmp_path, work, start_distribution, built):
    tls = make_certificate(tmp_path)
    tool("htpasswd", "-Bbc", "users", USER, PASSWORD)
    host = start_distribution(tls, {"htpasswd": {"realm": "test", "path": str(work / "users")}})
    push = ["push", built, f"oci://{host}/acme", "--ca-cert", tls[0]]
    meshpack(*push[:3], status=3)
    meshpack(*push, status=4)
    meshpack(*push, "--username", USER, "--password-stdin", stdin="wrong", status=4)
    meshpack(*push, "--username", USER, "--password-stdin", stdin=PASSWORD)
    tool("crane", "auth", "login", host, "--username", USER, "--password", PASSWORD)
    meshpack("pull", f"oci://{host}/acme:v1.0.0", "--ca-cert", tls[0])
    assert (work / "acme-v1-0-0.tar").read_bytes() == built.read_bytes()


def test_token_auth(meshpack, tmp_path, work, start_distribution, built):
    tls = make_certificate(tmp_path)
    tokens = TokenService(tls)
    try:
        token = {"realm": tokens.url, "service": "registry", "issuer": "test", "rootcertbundle": str(tls[0])}
        host = start_distribution(tls, {"token": token})
        meshpack("push", built, f"oci://{host}/acme", "--ca-cert", tls[0], status=4)
        write_docker_config(meshpack.home, {"auths": {host: {"auth": AUTH}}})
        meshpack("push", built, f"oci://{host}/acme", "--ca-cert", tls[0])
        write_docker_config(meshpack.home, {})
        meshpack("pull", f"oci://{host}/acme:v1.0.0", "--ca-cert", tls[0])
    finally:
        tokens.stop()
    assert (work / "acme-v1-0-0.tar").read_bytes() == built.read_bytes()
