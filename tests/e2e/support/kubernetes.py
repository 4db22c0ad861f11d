"""etcd and kube-apiserver on loopback, and the few requests that the tests make of them."""

import http.client
import json
import secrets
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
PATIENCE = 180


class Reply(NamedTuple):
    status: int
    body: dict
    warnings: list

    @property
    def accepted(self):
        return self.status in (200, 201)

    @property
    def refusal(self):
        return None if self.accepted else self.body["message"][:1500]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)


class ApiServer:
    def __init__(self, port, token, certificate):
        self.port, self.token, self.certificate = port, token, certificate
        self.link = None

    def request(self, method, path, body=None):
        """A body of bytes is sent as YAML, and any other as JSON."""
        if not self.link:
            context = ssl.create_default_context(cafile=self.certificate)
            self.link = http.client.HTTPSConnection("127.0.0.1", self.port, context=context, timeout=PATIENCE)
        syntax = "yaml" if isinstance(body, bytes) else "json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{syntax}"}
        self.link.request(method, path, json.dumps(body).encode() if isinstance(body, dict) else body, headers)
        reply = self.link.getresponse()
        text = reply.read()
        decoded = json.loads(text) if text.startswith(b"{") else {"message": text.decode()}
        return Reply(reply.status, decoded, reply.headers.get_all("Warning", []))

    def disconnect(self):
        if self.link:
            self.link.close()
        self.link = None

    def is_ready(self):
        try:
            return self.request("GET", "/readyz").accepted
        except OSError:
            self.disconnect()
            return False

    def judge(self, crd):
        """What `kubectl create --dry-run=server` asks."""
        return self.request("POST", CRDS + "?dryRun=All&fieldValidation=Strict", crd)

    def install(self, *crds):
        """Gives the stored CRDs once they are served. Install many at once: new ones answer slowly for 5 seconds."""
        replies = [self.request("POST", CRDS + "?fieldValidation=Strict", crd) for crd in crds]
        assert [reply.refusal for reply in replies if not reply.accepted] == []
        for reply in replies:
            version = next(version["name"] for version in reply.body["spec"]["versions"] if version["served"])
            wait_until(lambda: self.request("GET", collection(reply.body, version)).accepted, "a CRD to be served")
        return [reply.body for reply in replies]

    def submit(self, crd, version, fields, dry_run=True):
        resource = {"apiVersion": f"{crd['spec']['group']}/{version}", "kind": crd["spec"]["names"]["kind"]}
        path = collection(crd, version) + ("?dryRun=All" if dry_run else "")
        reply = self.request("POST", path, {**resource, "metadata": {"name": "sample"}, **fields})
        assert reply.status in (201, 400, 422), reply.refusal
        return reply


def collection(crd, version):
    spec = crd["spec"]
    namespace = "/namespaces/default" if spec["scope"] == "Namespaced" else ""
    return f"/apis/{spec['group']}/{version}{namespace}/{spec['names']['plural']}"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in sockets]


@contextmanager
def running(folder, program, flags):
    path = shutil.which(program)
    assert path, f"{program} is not on PATH; `make interop` installs it"
    with open(folder / f"{program}.log", "wb") as log:
        command = [path, *(f"--{name}={value}" for name, value in flags.items())]
        process = subprocess.Popen(command, env={"HOME": str(folder)}, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def api_server(folder):
    client, peer, secure = free_ports(3)
    client_url, peer_url = f"http://127.0.0.1:{client}", f"http://127.0.0.1:{peer}"
    token, key = secrets.token_hex(16), folder / "accounts.key"
    (folder / "tokens.csv").write_text(f"{token},tester,1,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
    etcd_flags = {
        "data-dir": folder / "etcd",
        "listen-client-urls": client_url,
        "advertise-client-urls": client_url,
        "listen-peer-urls": peer_url,
        "initial-advertise-peer-urls": peer_url,
        "initial-cluster": f"default={peer_url}",
        "unsafe-no-fsync": "true",
    }
    server_flags = {
        "etcd-servers": client_url,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",
        "secure-port": secure,
        "cert-dir": folder,
        "service-account-key-file": key,
        "service-account-signing-key-file": key,
        "service-account-issuer": f"https://127.0.0.1:{secure}",
        "token-auth-file": folder / "tokens.csv",
        "authorization-mode": "AlwaysAllow",
    }
    with running(folder, "etcd", etcd_flags) as etcd, running(folder, "kube-apiserver", server_flags) as process:
        server = ApiServer(secure, token, folder / "apiserver.crt")

        def has_started():
            assert etcd.poll() is None and process.poll() is None, f"a server stopped; see the logs in {folder}"
            return server.is_ready() and server.request("GET", "/api/v1/namespaces/default").accepted

        wait_until(has_started, "kube-apiserver")
        yield server
        server.disconnect()
