"""`serve --emulate v0.7` against the exchanges that were recorded with a whole Meshery server of October 2024."""

import base64
import json
import re
import tarfile

import pytest
from support import models
from support.wire import API, send, untar

ID = re.compile(r"(?!0{8})[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# The server's own wording, times and file names: only their type is compared.
FREE_TEXT = re.compile(r"/(build|commitsha|(cre|upd)ated_at|err_msg|model_name|unsuccessful_component_names/name)$")
PROSE = re.compile(r"/error/(Code|ShortDescription|LongDescription|ProbableCause|SuggestedRemediation)$")
EVALUATIONS = [
    "fault-01-prove-never-imported",
    "fault-01-prove-never-imported-control",
    "fault-04-evaluate-copy",
    "fault-04-evaluate-prettified-keys",
]

# Every difference, by recording. One that is mended must be taken out here.
FOR_THE_INTERFACE = ["capabilities", "extensions", "package_version", "provider_description", "restrictedAccess"]
COUNTS = ["comp_count", "rel_count", "model_count", "err_model_count", "total_err_count"]
LISTS = ["successful_components", "successful_relationships", "successful_models", "unsuccessful_component_names"]
DIFFERENCES = {
    # The provider lacks what only the web interface reads.
    "route-03-providers": {f"/None/{key}" for key in FOR_THE_INTERFACE},
    "fault-11-mesheryctl-2": {f"/None/{key}" for key in FOR_THE_INTERFACE},
    # The recorded server held more models than the recordings show.
    "fault-02-hidden-status-database": {"/record_count", "/tables/count"},
    "fault-11-mesheryctl-4": {"/models", "/page_size", "/total_count"},
    # The recorded server had lost a folder of its own, and failed a good upload.
    "fault-09-register-path-error": {f"/entity_count/{key}" for key in COUNTS}
    | {f"/entity_type_summary/{key}" for key in LISTS},
}


@pytest.fixture(scope="module")
def recordings(shared):
    with tarfile.open(shared / "server-2024.tar.gz") as archive:
        found = {entry.name.split("/")[-1]: archive.extractfile(entry).read() for entry in archive if entry.isfile()}
    return {name.removesuffix(".json"): json.loads(found[name]) for name in sorted(found)}


@pytest.fixture
def server(start_embedded):
    return start_embedded("--emulate", "v0.7")


def layer(archive):
    """The files of a tar.gz, or of an image's layer."""
    files = untar(archive)
    return untar(files[json.loads(files["manifest.json"])[0]["Layers"][0]]) if "manifest.json" in files else files


def export_layout(archive):
    """The last folder and the extension of each definition."""
    return sorted(re.sub(r".*?(\w+s/)?[^/]*(\.\w+)$", r"\1*\2", path) for path in layer(archive))


def differences(recorded, ours, path=""):
    """The paths, without their indexes, at which the keys, types, lengths or values differ."""
    if type(recorded) is not type(ours):
        return {path}
    if PROSE.search(path):
        return set()
    if isinstance(recorded, dict):
        inner = [differences(recorded[key], ours[key], f"{path}/{key}") for key in recorded.keys() & ours.keys()]
        return {f"{path}/{key}" for key in recorded.keys() ^ ours.keys()}.union(*inner)
    if isinstance(recorded, list):
        if len(recorded) != len(ours):
            return {path}
        return set().union(*(differences(*pair, path) for pair in zip(recorded, ours)))
    if isinstance(recorded, str):
        is_free = FREE_TEXT.search(path) or (ID.fullmatch(recorded) and ID.fullmatch(ours))
        return set() if is_free or recorded == ours else {path}
    return set() if recorded == ours else {path}


def replay(server, recording):
    """What differs between the recorded reply and the registry's."""
    request, recorded = recording["request"], recording["response"]
    method, path, _ = request["line"].split()
    # An id in a request is that of the first model.
    path = ID.sub(lambda found: (server.sql("SELECT id FROM model_dbs ORDER BY rowid") or [found])[0][0], path)
    headers = {name: value for name, value in request["headers"].items() if name in ("Cookie", "Content-Type")}
    try:
        reply = send(server, path, request.get("body", "").encode() or None, method, headers)
    except ConnectionError:
        return set() if "dropped" in recorded else {"dropped"}
    if reply.status != recorded.get("status"):
        return {"status"}
    if reply.status == 302:
        return set() if recorded["headers"]["Location"].startswith(reply.headers["Location"]) else {"Location"}
    if reply.status != 200:
        return set()
    found = {
        name for name in ("Content-Type", "Content-Disposition") if reply.headers[name] != recorded["headers"].get(name)
    }
    if "body_base64" in recorded:
        return found | differences(export_layout(base64.b64decode(recorded["body_base64"])), export_layout(reply.body))
    return found | differences(json.loads(recorded["body"]), reply.json)


def check(server, recordings, names):
    found = {name: replay(server, recordings[name]) for name in names}
    assert found == {name: DIFFERENCES.get(name, set()) for name in names}


def register_copies(server, recordings, *names):
    """Uploads the model of the route recordings under other names."""
    body = json.loads(recordings["route-12-register-ok"]["request"]["body"])
    files = layer(base64.b64decode(body["importBody"]["model_file"]))
    for name in names:
        server.upload_raw(models.tar_gz({path: text.replace(b"demo", name.encode()) for path, text in files.items()}))


def test_the_routes_in_their_recorded_order(server, recordings):
    names = [name for name in recordings if name.startswith("route-")]
    assert len(names) == 78
    check(server, recordings, names)


def test_the_faults_of_the_registry(server, recordings):
    first = ["fault-05-register-default-target", "fault-05-register-with-matrix", "fault-05-model-without-matrix"]
    check(server, recordings, [*first, "fault-02-hidden-status-register"])
    server.upload_raw(base64.b64decode(recordings["fault-12-export-yaml"]["response"]["body_base64"]))
    (istio,) = json.loads(recordings["fault-06-model-by-name"]["response"]["body"])["models"]
    istio["metadata"].update(svgColor="<svg/>", svgWhite="<svg/>")
    components = {f"c{n}.json": models.component(f"Kind{n}") for n in range(istio["components_count"])}
    relationships = {f"r{n}.json": models.relationship() for n in range(istio["relationships_count"])}
    server.upload_raw(models.tar_gz({"model.json": istio, **components, **relationships}))
    done = {*first, "fault-02-hidden-status-register", *EVALUATIONS}
    check(server, recordings, [name for name in recordings if name.startswith("fault-") and name not in done])


def outcome(reply):
    """What an evaluation decided. The other keys of its design and trace are those of today's servers."""
    design = reply["design"]
    instances = sorted((each["model"]["name"], each["status"]) for each in design["relationships"] or [])
    return sorted(reply), [each["configuration"] for each in design["components"]], instances


@pytest.mark.parametrize("name", EVALUATIONS)
def test_evaluations_have_the_recorded_outcome(server, recordings, name):
    register_copies(server, recordings, "demo", "shop", "ctl", "ctl", "ctl2")
    request, recorded = recordings[name]["request"], recordings[name]["response"]
    reply = send(server, f"{API}/relationships/evaluate", request["body"].encode())
    assert (reply.status, reply.headers["Content-Type"]) == (200, recorded["headers"]["Content-Type"])
    assert outcome(reply.json) == outcome(json.loads(recorded["body"]))
