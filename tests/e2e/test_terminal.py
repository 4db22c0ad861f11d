"""Colour, progress and cut tables appear on a terminal, and only there."""

import contextlib
import fcntl
import os
import pty
import random
import struct
import subprocess
import termios
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.models import model_files, tar_gz, write_model


def on_terminal(meshpack, *args, width=0, **env):
    """All that the command shows on a terminal."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    env = {**meshpack.env, "TERM": "xterm", **env}
    shown = b""
    with subprocess.Popen([meshpack.binary, *args], cwd=meshpack.cwd, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):  # how Linux says that the other end is closed
            while piece := os.read(ours, 65536):
                shown += piece
    os.close(ours)
    return shown.decode()


def test_findings_are_coloured_on_a_terminal_alone(meshpack, work):
    write_model(work, files={"components/Broken.json": "{"})
    assert "\033[1;31merror[syntax]" in on_terminal(meshpack, "validate", "acme")
    assert "\033" not in meshpack("validate", "acme", status=1).stdout


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_turned_off(meshpack, work, env):
    write_model(work, files={"components/Broken.json": "{"})
    shown = on_terminal(meshpack, "validate", "acme", **env)
    assert "error[syntax]" in shown and "\033[1" not in shown


class SlowDownload(BaseHTTPRequestHandler):
    def do_GET(self):
        archive = tar_gz({**model_files(), "icon.png": random.Random(1).randbytes(8000)})
        self.send_response(200)
        self.send_header("Content-Length", str(len(archive)))
        self.end_headers()
        for start in range(0, len(archive), 2000):
            self.wfile.write(archive[start : start + 2000])
            time.sleep(0.25)  # longer than a frame of the bar


def test_slow_work_draws_a_bar_on_a_terminal_alone_and_erases_it(meshpack):
    with HTTPServer(("127.0.0.1", 0), SlowDownload) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/acme.tar.gz"
        shown, piped = on_terminal(meshpack, "validate", url), meshpack("validate", url)
        server.shutdown()
    assert "[#" in shown and "\r\033[KChecked 1 model" in shown
    assert "[#" not in piped.stderr + piped.stdout


def test_tables_are_cut_to_fit_a_terminal_alone(meshpack, work):
    name = "start" + "é" * 80 + "end"
    write_model(work, name)
    write_model(work, "short")
    table = on_terminal(meshpack, "inspect", ".", width=60).split("\r\n\r\n")[-1].splitlines()
    assert max(map(len, table)) == 60 and table[-1].startswith("(cut to fit")
    assert table[2].startswith("starté") and "é…é" in table[2] and table[2].endswith("end/v1.0.0")
    for whole in (meshpack("inspect", ".").stdout, on_terminal(meshpack, "inspect", ".", width=250)):
        assert f"{name}/v1.0.0" in whole and "cut to fit" not in whole


def test_narrow_list_gives_up_its_ids_before_its_names(meshpack, work, start_embedded):
    start_embedded()
    meshpack("import", write_model(work, "a-long-operator-name"))
    headings, row, *_ = on_terminal(meshpack, "list", width=80).splitlines()
    assert headings.split()[0] == "MODEL" and row.split()[:2] == ["a-long-operator-name", "v1.0.0"]
