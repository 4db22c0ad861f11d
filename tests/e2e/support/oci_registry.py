"""A small OCI registry on loopback that can be told to misbehave, and certificates for it."""

import base64
import json
import re
import ssl
import subprocess
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from .images import digest

USER, PASSWORD = "robot", "s3cret:with colon"
AUTH = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()


def make_certificate(folder):
    """A self-signed certificate for 127.0.0.1, as (certificate, key)."""
    certificate, key = folder / "cert.pem", folder / "key.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return certificate, key


def write_docker_config(home, config):
    (home / ".docker").mkdir(exist_ok=True)
    (home / ".docker" / "config.json").write_text(config if isinstance(config, str) else json.dumps(config))


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.route = urlsplit(self.path).path
        self.query = {name: values[0] for name, values in parse_qs(urlsplit(self.path).query).items()}
        self.server.dispatch(self)

    do_GET = do_HEAD = do_POST = do_PUT = serve

    def reply(self, status, body=b"", headers=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def refuse(self, status, code, headers=None):
        self.reply(status, {"errors": [{"code": code, "message": code.lower()}]}, headers)

    def hang_up(self, after=b""):
        self.wfile.write(after)
        self.close_connection = True

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """Answers 404 but where `on` says otherwise. `seen` holds (method, path, headers) of each request."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Request)
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*tls)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        self.seen, self.rules, self.stopping = [], [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def on(self, pattern, action, times=float("inf")):
        """Lets action(request) answer requests whose "METHOD /path" matches."""
        self.rules.append({"pattern": pattern, "action": action, "left": times})

    def count(self, pattern):
        return sum(bool(re.search(pattern, f"{method} {path}")) for method, path, _ in self.seen)

    def dispatch(self, request):
        self.seen.append((request.command, request.path, request.headers))
        for rule in self.rules:
            if rule["left"] and re.search(rule["pattern"], f"{request.command} {request.path}"):
                rule["left"] -= 1
                return rule["action"](request)
        return self.answer(request)

    def answer(self, request):
        request.reply(404)

    def handle_error(self, *_):
        """Clients hang up on purpose here."""


class OciRegistry(Server):
    """`auth` is None, "basic" or "bearer"; a token lasts for `token_uses` requests."""

    def __init__(self, auth=None, tls=None, token_uses=1000):
        super().__init__(tls)
        self.auth, self.token_uses, self.realm = auth, token_uses, f"{self.url}/token"
        self.blobs, self.manifests, self.uploads, self.tokens = {}, {}, set(), {}
        self.challenge = None
        self.repository = f"oci://{self.host}/team/acme"

    def answer(self, request):
        if request.route == "/token":
            return self.issue_token(request)
        if not self.admits(request.headers.get("Authorization", "")):
            bearer = f'Bearer service="a, \\"b\\"", realm="{self.realm}",scope="repository:team/acme:pull"'
            challenge = self.challenge or (bearer if self.auth == "bearer" else 'Basic realm="test"')
            return request.refuse(401, "UNAUTHORIZED", {"WWW-Authenticate": challenge})
        collection, name = re.fullmatch("/v2/team/[a-z-]+/(manifests|blobs|tags)/(.*)", request.route).groups()
        return getattr(self, f"answer_{collection}")(request, name)

    def admits(self, authorization):
        if self.auth != "bearer":
            return not self.auth or authorization == f"Basic {AUTH}"
        self.tokens[authorization] = self.tokens.get(authorization, 0) - 1
        return self.tokens[authorization] >= 0

    def issue_token(self, request):
        form = {**request.query, **{name: values[0] for name, values in parse_qs(request.body.decode()).items()}}
        known = request.headers.get("Authorization") == f"Basic {AUTH}" or form.get("refresh_token") == "refresh&me"
        if not known or form["service"] != 'a, "b"' or not form["scope"].startswith("repository:team/acme:pull"):
            return request.refuse(401, "DENIED")
        token = uuid.uuid4().hex
        self.tokens[f"Bearer {token}"] = self.token_uses
        return request.reply(200, {"access_token" if request.command == "POST" else "token": token})

    def answer_tags(self, request, _):
        request.reply(200, {"tags": [name for name in self.manifests if ":" not in name]})

    def answer_manifests(self, request, name):
        if request.command == "PUT":
            self.manifests[name] = self.manifests[digest(request.body)] = request.body
            return request.reply(201)
        if name not in self.manifests:
            return request.refuse(404, "MANIFEST_UNKNOWN")
        return request.reply(200, self.manifests[name], {"Docker-Content-Digest": digest(self.manifests[name])})

    def answer_blobs(self, request, name):
        if request.command == "POST":
            upload = f"uploads/{uuid.uuid4()}"
            self.uploads.add(upload)
            return request.reply(202, headers={"Location": f"/v2/team/acme/blobs/{upload}?state=1"})
        if request.command != "PUT":
            return request.reply(200, self.blobs[name]) if name in self.blobs else request.refuse(404, "BLOB_UNKNOWN")
        if name not in self.uploads or request.query != {"state": "1", "digest": digest(request.body)}:
            return request.refuse(404, "BLOB_UPLOAD_UNKNOWN")
        self.uploads.remove(name)
        self.blobs[digest(request.body)] = request.body
        return request.reply(201)


def server_starter():
    """The body of a fixture: it yields a function that starts a server, and stops them all afterwards."""
    started = []

    def start(kind=OciRegistry, **options):
        started.append(kind(**options))
        return started[-1]

    yield start
    for server in started:
        server.stop()
