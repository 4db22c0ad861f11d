"""What `verify` asks of a server, counted by a relay between the two."""

import http.client
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from . import models
from .measure import Bench, Command, table, verdict

NEIGHBOURS = 5
SMALL = models.Shape(components=4, relationships=2, size=8_000)
# The neighbours' counts are part of the replies, and larger counts have more digits.
BYTES_TOLERANCE = 1.01


@dataclass
class Traffic:
    requests: int = 0
    size: int = 0


def count_traffic(bench: Bench, registry: str, model: Path) -> Traffic:
    traffic = Traffic()

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            upstream = http.client.HTTPConnection(urlsplit(registry).netloc)
            upstream.request("GET", self.path, headers={"Cookie": self.headers.get("Cookie", "")})
            reply = upstream.getresponse()
            body = reply.read()
            upstream.close()
            traffic.requests += 1
            traffic.size += len(body)
            self.send_response_only(reply.status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever).start()
        try:
            bench.run(Command([bench.program, "verify", model, "--server", f"http://127.0.0.1:{relay.server_port}"]))
        finally:
            relay.shutdown()
    return traffic


def verify_among(bench: Bench, case: str, own: models.Shape, others: models.Shape) -> Traffic:
    model = models.generate(bench.folder / case, "subject", own)
    neighbours = [models.generate(bench.folder / case, f"other-{number}", others) for number in range(NEIGHBOURS)]
    with bench.registry() as registry:
        for folder in [model, *neighbours]:
            bench.run(Command([bench.program, "import", folder, "--server", registry]))
        return count_traffic(bench, registry, model)


def row(case: str, own: models.Shape, others: models.Shape, traffic: Traffic, target: str) -> list[str]:
    definitions = [own.components + own.relationships, NEIGHBOURS * (others.components + others.relationships)]
    return [case, *(f"{figure:,}" for figure in [*definitions, traffic.requests, traffic.size]), target]


def measure(bench: Bench) -> str:
    factor = bench.scaled(100, least=2)
    large = models.Shape(SMALL.components * factor, SMALL.relationships * factor, SMALL.size * factor)
    base = verify_among(bench, "base", SMALL, SMALL)
    grown = verify_among(bench, "grown", large, SMALL)
    crowded = verify_among(bench, "crowded", SMALL, large)
    same_requests = verdict("no more requests", grown.requests <= base.requests)
    same_bytes = verdict("no more bytes, within 1%", crowded.size <= base.size * BYTES_TOLERANCE)
    return table(
        "Verifying one model (generated models)",
        ["Registry", "Its definitions", "Other models' definitions", "Requests", "Bytes received", "Target"],
        [
            row("A small model among small ones", SMALL, SMALL, base, ""),
            row("A large model among small ones", large, SMALL, grown, same_requests),
            row("A small model among large ones", SMALL, large, crowded, same_bytes),
        ],
    )
