"""`push` and `pull` against the habits of particular registries, and with the variables that Go programs read."""

import gzip
import json
import socket
from urllib.parse import parse_qs, urlsplit

import pytest
from support.cli import TESTDATA, rules
from support.images import config_of, digest, layout_files, tar, untar, zstd
from support.models import as_bytes, component, layer_files, model_files, tar_gz, write_files, write_model
from support.oci_registry import AUTH, OciRegistry, Server, make_certificate, write_docker_config

PLAIN = "--plain-http"


@pytest.fixture
def folder(work):
    return write_model(work)


@pytest.fixture
def changed(work):
    return write_model(work / "next", files={"components/New.json": component("New")})


class Harbor(OciRegistry):
    """Serves no manifest until it is signed."""

    def answer_manifests(self, request, name):
        if request.command != "PUT" and name in self.manifests:
            return request.refuse(412, "PROJECTPOLICYVIOLATION")
        return super().answer_manifests(request, name)


class Artifactory(OciRegistry):
    """Answers 403 for a manifest that does not exist."""

    def answer_manifests(self, request, name):
        if request.command != "PUT" and name not in self.manifests:
            return request.refuse(403, "DENIED")
        return super().answer_manifests(request, name)


def test_a_push_that_harbor_holds_back_gives_the_reference_to_sign(meshpack, start_oci, folder):
    oci = start_oci(Harbor)
    done = meshpack("push", folder, oci.repository, PLAIN)
    assert done.stdout == f"{oci.host}/team/acme@{digest(oci.manifests['v1.0.0'])}\n"
    assert "could not be read back" in done.stderr and "412" in done.stderr
    again = meshpack.json("push", folder, oci.repository, PLAIN)
    assert again["reference"] == done.stdout.strip() and "could not check that the tag" in again["unchecked"]
    assert "signed or scanned" in meshpack("pull", again["reference"], PLAIN, status=3).stderr


def test_a_tag_that_harbor_holds_back_moves_only_by_force(meshpack, start_oci, folder, changed):
    oci = start_oci(Harbor)
    meshpack("push", folder, oci.repository, PLAIN)
    meshpack("push", changed, f"{oci.repository}:latest", PLAIN)
    before = dict(oci.manifests)
    assert "--force" in meshpack("push", folder, f"{oci.repository}:latest", PLAIN, status=1).stderr
    assert "--force sets the tag" in meshpack("push", changed, oci.repository, PLAIN).stderr
    assert oci.manifests == before
    del oci.manifests[digest(before["latest"])]
    assert "--force" in meshpack("push", changed, oci.repository, PLAIN, status=1).stderr
    assert oci.manifests["v1.0.0"] == before["v1.0.0"]
    meshpack("push", changed, oci.repository, PLAIN, "--force")
    assert oci.manifests["v1.0.0"] == before["latest"]


def test_an_unread_push_fails_if_the_registry_names_another_digest(meshpack, start_oci, folder):
    oci = start_oci(Artifactory)
    oci.on("PUT .*manifests", lambda request: request.reply(201, headers={"Docker-Content-Digest": digest(b"")}))
    assert digest(b"") in meshpack("push", folder, oci.repository, PLAIN, status=3).stderr


def test_artifactorys_403_for_a_missing_tag_is_no_refusal(meshpack, start_oci, folder, changed):
    oci = start_oci(Artifactory)
    assert "unchecked" not in meshpack.json("push", folder, oci.repository, PLAIN)
    assert "--force" in meshpack("push", changed, oci.repository, PLAIN, status=1).stderr
    assert "the tags are v1.0.0" in meshpack("pull", f"{oci.repository}:v2", PLAIN, status=2).stderr


def test_a_403_for_a_tag_that_is_listed_is_a_refusal(meshpack, start_oci, folder, changed):
    oci = start_oci()
    meshpack("push", folder, oci.repository, PLAIN)
    oci.on("GET .*manifests", lambda request: request.refuse(403, "DENIED"))
    meshpack("pull", f"{oci.repository}:v1.0.0", PLAIN, status=4)
    assert "--force" in meshpack("push", changed, oci.repository, PLAIN, status=1).stderr


def test_a_push_with_the_right_only_to_write_says_what_it_could_not_check(meshpack, start_oci, folder):
    oci = start_oci()
    oci.on("GET|HEAD", lambda request: request.refuse(403, "DENIED"))
    unchecked = meshpack.json("push", folder, oci.repository, PLAIN)["unchecked"]
    assert "whether the tag was in use" in unchecked and "read back" in unchecked and "v1.0.0" in oci.manifests
    meshpack("pull", oci.repository, PLAIN, status=4)


@pytest.mark.parametrize(
    "header",
    [
        'Basic realm="Bearer realm=x", Bearer realm="{}",service="s",scope="{}"',
        'bearer Realm = "{}", service=s, scope="{}", Basic realm="other"',
        'Negotiate, Bearer realm="{}",service="s",scope="{}"',
    ],
)
def test_a_token_is_asked_for_with_the_scope_of_the_bearer_challenge(meshpack, start_oci, folder, header):
    oci, scopes = start_oci(auth="bearer"), ["repository:mirror/team/acme:pull,push", "registry:catalog:*"]
    oci.challenge = header.format(oci.realm, " ".join(scopes))
    oci.tokens["Bearer granted"] = 100
    oci.on("/token", lambda request: request.reply(200, {"token": "granted"}))
    meshpack("push", folder, oci.repository, PLAIN)
    asked = [parse_qs(urlsplit(path).query) for _, path, _ in oci.seen if path.startswith("/token")]
    assert asked == [{"service": ["s"], "scope": scopes}]


def test_a_push_asks_for_the_right_to_push_at_once(meshpack, start_oci, folder):
    oci = start_oci(auth="bearer")
    write_docker_config(meshpack.home, {"auths": {oci.host: {"auth": AUTH}}})
    meshpack("push", folder, oci.repository, PLAIN)
    assert oci.count("/token") == oci.count("/token.*pull%2Cpush") == 1


def put_layout(oci, files):
    """Serves the files of an OCI layout as the tag `latest`."""
    blobs = {digest(data): data for path, data in files.items() if path.startswith("blobs/")}
    oci.blobs.update(blobs)
    oci.manifests.update(
        {**blobs, "latest": blobs[json.loads(as_bytes(files["index.json"]))["manifests"][0]["digest"]]}
    )


def test_the_attestation_that_buildx_adds_is_passed_over(meshpack, start_oci):
    oci, archive = start_oci(), TESTDATA / "buildx" / "attested.tar"
    assert meshpack.json("validate", archive)["summary"]["components"] == 1
    put_layout(oci, untar(archive.read_bytes()))
    assert meshpack.json("pull", oci.repository, PLAIN)["digest"] == meshpack.json("inspect", archive)["digest"]


FILES = {path: as_bytes(content) for path, content in model_files().items()}
OLD = {"components/Old.json": component("Old"), "gone/deep/a.json": "{", "relationships/old.json": "{"}
WHITEOUTS = dict.fromkeys(["components/.wh.Old.json", ".wh.gone", "relationships/.wh..wh..opq"], "")
LAYERS = {
    "whiteouts": ([tar({**FILES, **OLD}), tar({**WHITEOUTS, **FILES, "model.json": None})], gzip.compress),
    "a file that comes back": ([tar(FILES), tar({".wh..wh..opq": ""}), tar({**FILES, ".wh.model.json": ""})], bytes),
    "zstd": ([tar(FILES)], zstd),
    "zstd in two frames": ([tar(FILES)], lambda data: zstd(data[:700]) + zstd(data[700:])),
}


@pytest.mark.parametrize("case", LAYERS)
def test_layers_that_meshery_cannot_read_are_pulled_as_one_that_it_can(meshpack, work, start_oci, registry, case):
    oci, (layers, compress) = start_oci(), LAYERS[case]
    put_layout(oci, layout_files([compress(layer) for layer in layers], config_of(*layers)))
    meshpack("pull", oci.repository, PLAIN, "--output", "a.tar")
    assert layer_files(work / "a.tar") == FILES
    assert registry.upload_raw((work / "a.tar").read_bytes())["entity_count"]["comp_count"] == 2
    assert "anew" in meshpack("push", oci.repository, start_oci().repository, PLAIN).stderr


@pytest.mark.parametrize("case", ["whiteouts", "zstd"])
def test_validate_warns_of_layers_that_meshery_cannot_read(meshpack, work, case):
    layers, compress = LAYERS[case]
    write_files(work, {"dist/a.tar": tar(layout_files([compress(layer) for layer in layers], config_of(*layers)))})
    for source in ("dist/a.tar", "dist"):
        assert rules(meshpack.json("validate", source, "--strict", status=1), "warning") == ["unread-layers"]
    meshpack("build", "dist/a.tar", "--strict", "--output", "b.tar")
    meshpack("validate", "b.tar", "--strict")


@pytest.mark.parametrize(
    "layer, cause",
    [
        (lambda: zstd(tar(FILES))[:-9], "zstd data is damaged"),
        (lambda: zstd(tar(FILES))[:-1] + b"?", "zstd data is damaged"),
        (lambda: zstd(zstd(tar(FILES))), "zstd data is damaged"),
        (lambda: zstd(tar({**FILES, "more": ""})), "diff_ids"),
    ],
)
def test_a_damaged_zstd_layer_is_refused(meshpack, work, layer, cause):
    (work / "a.tar").write_bytes(tar(layout_files([layer()], config_of(tar(FILES)))))
    assert cause in meshpack("validate", "a.tar", status=1).stderr


def test_a_version_with_a_plus_is_pulled_as_it_was_pushed(meshpack, work, start_oci):
    oci = start_oci()
    write_files(work / "plus", {path: data.replace(b'"v1.0.0"', b'"v1.0.0+b7"') for path, data in FILES.items()})
    pinned = meshpack("push", "plus", oci.repository, PLAIN).stdout.strip()
    assert "v1.0.0_b7" in oci.manifests
    assert meshpack.json("pull", f"{oci.repository}:v1.0.0+b7", PLAIN)["reference"] == pinned
    assert meshpack.json("push", "plus", f"{oci.repository}:v1.0.0+b7", PLAIN)["unchanged"]


def test_a_pull_without_a_tag_names_the_newest_tags_of_every_page(meshpack, start_oci, folder):
    oci = start_oci()
    meshpack("push", folder, f"{oci.repository}:v1.12.0", PLAIN)
    first = {"tags": ["sha256-0a.sig", *(f"v1.{minor}.0" for minor in range(12))]}
    oci.on("tags/list$", lambda request: request.reply(200, first, {"Link": '<list?last=v1.11.0>; rel="next"'}))
    said = meshpack("pull", oci.repository, PLAIN, status=2).stderr
    assert "no tag is given" in said and "the tags are v1.12.0, v1.11.0, v1.10.0, v1.9.0" in said
    assert "v1.3.0 and 3 more" in said
    meshpack("pull", said.partition("help: use ")[2].partition(";")[0], PLAIN)


def test_docker_auth_config_comes_before_the_file_for_the_hosts_that_it_names(meshpack, start_oci, folder):
    oci, right, wrong = start_oci(auth="basic"), {"auth": AUTH}, {"username": "me", "password": "hunter2"}

    def push(variable, file, status=0):
        write_docker_config(meshpack.home, {"auths": {oci.host: file}})
        text = variable if isinstance(variable, str) else json.dumps({"auths": variable})
        return meshpack("push", folder, oci.repository, PLAIN, env={"DOCKER_AUTH_CONFIG": text}, status=status).stderr

    push({oci.host: right}, wrong)
    push({"other.test": wrong}, right)
    push("", right)
    for broken in {oci.host: wrong}, '{"auths": hunter2':
        said = push(broken, right, status=4)
        assert "DOCKER_AUTH_CONFIG" in said and "hunter2" not in said


def test_the_trusted_authorities_come_from_ssl_cert_file_and_ssl_cert_dir(meshpack, work, start_oci, folder):
    for name in "ours", "other":
        (work / name).mkdir()
    ours, other = make_certificate(work / "ours"), make_certificate(work / "other")
    write_files(work / "ours", {"notes.txt": "no certificate", "below/a": ""})
    oci = start_oci(tls=ours)

    def push(*flags, status=0, **env):
        env = {name: str(value) for name, value in env.items()}
        return meshpack("push", folder, oci.repository, *flags, env=env, status=status).stderr

    push(SSL_CERT_FILE=ours[0])
    push(SSL_CERT_DIR="absent::ours", SSL_CERT_FILE="absent.pem")
    push(SSL_CERT_FILE=ours[0], SSL_CERT_DIR="absent")
    push("--ca-cert", ours[0], SSL_CERT_FILE=other[0], SSL_CERT_DIR="other")
    assert "--ca-cert" in push(SSL_CERT_FILE=other[0], SSL_CERT_DIR="other", status=3)
    assert "SSL_CERT_FILE" in push(SSL_CERT_FILE="absent.pem", status=3)


@pytest.mark.parametrize(
    "env, is_proxied",
    [
        ({"HTTP_PROXY": "{proxy}"}, True),
        ({"HTTP_PROXY": "{proxy}", "http_proxy": "{site}"}, True),
        ({"HTTP_PROXY": "", "http_proxy": "{proxy}"}, True),
        ({"HTTPS_PROXY": "{proxy}"}, False),
        ({"HTTP_PROXY": "{proxy}", "NO_PROXY": "other.test, *.localhost"}, False),
        ({"HTTP_PROXY": "{proxy}", "no_proxy": "models.localhost:{port}"}, False),
        ({"HTTP_PROXY": "{proxy}", "NO_PROXY": "models.localhost:1", "no_proxy": "*"}, True),
    ],
)
def test_the_proxy_is_chosen_as_by_go(meshpack, start_oci, env, is_proxied):
    site, proxy = start_oci(Server), start_oci(Server)
    for server in site, proxy:
        server.on("", lambda request: request.reply(200, tar_gz(model_files())))
    env = {name: text.format(proxy=proxy.host, site=site.host, port=site.server_port) for name, text in env.items()}
    meshpack("validate", f"http://models.localhost:{site.server_port}/a.tar.gz", env=env)
    assert (len(proxy.seen), len(site.seen)) == (is_proxied, not is_proxied)
    for loopback in "127.0.0.1", "localhost":
        meshpack("validate", f"http://{loopback}:{site.server_port}/a.tar.gz", env=env)
    assert len(proxy.seen) == is_proxied


@pytest.mark.parametrize("form", ["http://me:hunter2@{}", "ftp://me:hunter2@{}", "http://me:hunter2@{}:x"])
def test_a_proxy_that_fails_is_named_by_its_variable(meshpack, form):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        port = refusing.getsockname()[1]
        env = {"HTTPS_PROXY": form.format(f"127.0.0.1:{port}")}
        said = meshpack("pull", f"oci://models.localhost:{port}/a", env=env, status=3).stderr
    assert "HTTPS_PROXY" in said and "hunter2" not in said
