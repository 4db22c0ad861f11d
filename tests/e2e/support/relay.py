"""A server that stands before a test's registry, records what passes, and fails where it is told to."""

import base64
import http.client
import json
import random
import subprocess
import threading
from contextlib import closing
from urllib.parse import urlsplit

from . import models
from .oci_registry import Request, Server

REGISTER = "POST .*/register"
LIST = "GET .*/models"
DELETE_MODEL = f"DELETE .*/models/(?!{models.NIL})"
QUICK = ("--settle", "20ms")
TABLES = {"model": "model_dbs", "component": "component_definition_dbs", "relationship": "relationship_definition_dbs"}


class RelayedRequest(Request):
    do_DELETE = Request.serve


class Relay(Server):
    """Passes on whatever no `on` rule answers. `prefix` is a path that the registry appears to live under."""

    def __init__(self, registry, tls=None, prefix=""):
        self.registry, self.prefix = registry, prefix
        self.lock = threading.RLock()
        self.uploads, self.reply_bytes, self.pending = [], 0, []
        super().__init__(tls)
        self.RequestHandlerClass = RelayedRequest

    def dispatch(self, request):
        self.insert_pending(1)
        super().dispatch(request)

    def answer(self, request):
        request.reply(*self.forward(request))

    def forward(self, request, path=None):
        """The registry's (status, body, headers)."""
        path = (path or request.path).removeprefix(self.prefix)
        if request.command == "POST" and path.endswith("/register"):
            self.uploads.append(base64.b64decode(json.loads(request.body)["importBody"]["model_file"]))
        with self.lock, closing(http.client.HTTPConnection(urlsplit(self.registry.url).netloc, timeout=300)) as onward:
            onward.request(request.command, path, request.body or None, {"Cookie": request.headers["Cookie"]})
            reply = onward.getresponse()
            body = reply.read()
        self.reply_bytes += len(body)
        return reply.status, body, {name: reply.headers[name] for name in ["Location"] if name in reply.headers}

    def rewrite(self, pattern, change, **times):
        """Lets change(reply) edit the decoded replies to matching requests."""

        def action(request):
            status, body, _ = self.forward(request)
            if not body.startswith(b"{"):  # a route that Meshery lacks gives its web page
                return request.reply(status, body)
            reply = json.loads(body)
            change(reply)
            request.reply(status, reply)

        self.on(pattern, action, **times)

    def cut_reply(self, request):
        """The registry does all that was asked, and the client hears nothing."""
        self.forward(request)
        request.hang_up()

    def cut_and_go_on(self, request, rows=None):
        """As cut_reply, but the upload's rows come one with each later request, and only the first `rows` of them."""
        with self.lock:
            self.insert_pending()
            known = {table: self.rows(table) for table in [*TABLES.values(), "registries"]}
            self.forward(request)
            events = self.registry.sql("SELECT id, type, entity FROM registries ORDER BY rowid")
            for event, kind, entity in events:
                if event not in known["registries"]:
                    both = [(TABLES[kind], entity), ("registries", event)]
                    self.pending.append([self.take_out(*row) for row in both if row[1] not in known[row[0]]])
            self.pending = self.pending[:rows]
        request.hang_up()

    def rows(self, table):
        return {id_ for (id_,) in self.registry.sql(f"SELECT id FROM {table}")}

    def take_out(self, table, id_):
        (row,) = self.registry.sql(f"DELETE FROM {table} WHERE id = ? RETURNING *", id_)
        return table, row

    def insert_pending(self, count=None):
        with self.lock:
            for step in self.pending[:count]:
                for table, row in step:
                    self.registry.sql(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
            del self.pending[:count]

    def writes(self):
        return [(method, path) for method, path, _ in self.seen if method != "GET"]

    def uploaded(self):
        """The definitions of the last upload."""
        archive = self.registry.db.with_name("upload.tar")
        archive.write_bytes(self.uploads[-1])
        return [json.loads(content) for content in models.layer_files(archive).values()]


def relay_starter(meshpack):
    """The body of a fixture: it yields a function that puts a relay before a registry and points the binary at it."""
    started = []

    def start(registry, **options):
        started.append(Relay(registry, **options))
        meshpack.env["MESHPACK_SERVER"] = started[-1].url
        return started[-1]

    yield start
    for relay in started:
        relay.stop()


def launch(meshpack, *args):
    """The binary, left running."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([meshpack.binary, *map(str, args)], cwd=meshpack.cwd, env=meshpack.env, **pipes)


class Saboteur:
    """Answers for the relay. Each run of the client may meet a few faults, most of them at its writes."""

    def __init__(self, relay, seed, command="import"):
        self.relay, self.command, self.faults_left, self.struck = relay, command, 0, 0
        # The number of reads depends on the machine's speed, and must not change what happens to the writes.
        self.reads, self.writes = random.Random(f"reads {seed}"), random.Random(f"writes {seed}")
        self.client, self.started = None, threading.Event()
        relay.on("", self.answer)

    def answer(self, request):
        self.started.wait()
        rng, chance = (self.reads, 0.04) if request.command == "GET" else (self.writes, 0.7)
        if not self.faults_left or rng.random() > chance:
            return self.relay.answer(request)
        self.faults_left -= 1
        self.struck += 1
        with self.relay.lock:
            self.strike(request, rng)

    def strike(self, request, rng):
        if rng.random() < 0.3:
            self.client.kill()
        if rng.random() < 0.25:
            request.hang_up()
        elif request.command == "POST":
            self.relay.cut_and_go_on(request, rng.choice([None, rng.randrange(6)]))
        else:
            self.relay.cut_reply(request)

    def run(self, meshpack, *args, faults):
        self.faults_left = faults
        with launch(meshpack, self.command, *args, *QUICK) as self.client:
            self.started.set()
            output = self.client.communicate(timeout=300)
        self.started.clear()
        with self.relay.lock:  # a killed client's last request may still be in hand
            return self.client.returncode, output
