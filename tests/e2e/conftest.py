"""Fixtures of the end-to-end tests, which run the real binary in a folder and a HOME of their own."""

import os
import socket
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support.cli import SHARED_DATA, Meshpack  # noqa: E402
from support.oci_registry import server_starter  # noqa: E402
from support.registries import Registry  # noqa: E402


def pytest_collection_modifyitems(items):
    for item in items:
        if "start_registry" in item.fixturenames:
            item.add_marker(pytest.mark.registry)


@pytest.fixture
def meshpack(tmp_path):
    """The binary. Until a test starts a registry, its server is a port that the test holds and that refuses."""
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        yield Meshpack(tmp_path, server=f"http://127.0.0.1:{refusing.getsockname()[1]}")


@pytest.fixture
def work(meshpack):
    """The folder that the binary runs in."""
    return meshpack.cwd


@pytest.fixture
def start_embedded(meshpack, tmp_path):
    """Starts `meshpack serve` with further flags, and points the binary at it."""
    yield from registry_starter(meshpack, tmp_path / "embedded", [meshpack.binary, "serve"])


@pytest.fixture
def start_registry(meshpack, tmp_path):
    """Starts a registry, the embedded one or under `make interop` Meshery's library, and points the binary at it."""
    library = os.environ.get("MESHPACK_TEST_REGISTRY")
    yield from registry_starter(meshpack, tmp_path / "registry", [library] if library else [meshpack.binary, "serve"])


@pytest.fixture
def registry(start_registry):
    return start_registry()


@pytest.fixture
def start_oci():
    """Starts an OCI registry or another HTTP server of the tests, and stops it after the test."""
    yield from server_starter()


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of real models, archives, CRDs and designs."""
    if not SHARED_DATA.is_dir():
        pytest.skip("../shared/data is not there")
    return SHARED_DATA


def registry_starter(meshpack, folder, command):
    started = []

    def start(*flags, db=None):
        home = folder / str(len(started))
        home.mkdir(parents=True)
        started.append(Registry([*command, *flags], db or home / "registry.db", {**meshpack.env, "HOME": str(home)}))
        meshpack.env["MESHPACK_SERVER"] = started[-1].url
        return started[-1]

    yield start
    for server in started:
        server.stop()
