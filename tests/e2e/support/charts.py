"""Small Helm charts, and a repository that serves them."""

import hashlib
import json

from support.crds import crd, stream
from support.models import read_files, tar_gz

NO_TOOLS = {"PATH": "/nonexistent"}


def chart(files, name="acme", version="1.2.3", **metadata):
    return {"Chart.yaml": stream({"apiVersion": "v2", "name": name, "version": version, **metadata}), **files}


def below(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


def packed(files, name="acme"):
    return tar_gz(below(name, files))


def template(kind="Widget", *replacements, before="", after=""):
    """A CRD as YAML, with the first occurrence of each (old, new) replaced."""
    text = stream(crd(kind))
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new, 1)
    return before + text + after


def switched(kind, *replacements, condition=".Values.crds"):
    return template(kind, *replacements, before=f"{{{{- if {condition} }}}}\n", after="{{- end }}\n")


def kinds(report):
    return sorted(component["kind"] for component in report["components"])


def components(folder):
    """The files of a model's components, parsed, with their schemas parsed too."""
    parsed = {path: json.loads(data) for path, data in read_files(folder / "components").items()}
    for component in parsed.values():
        component["component"]["schema"] = json.loads(component["component"]["schema"])
    return parsed


def serve_repository(server, archives, **overrides):
    """`archives` maps versions of the chart acme to their bytes. Gives the repository's URL."""
    releases = []
    for number, (version, data) in enumerate(archives.items()):
        server.on(f"GET /charts/{number}.tgz", lambda request, data=data: request.reply(200, data))
        release = {"version": version, "urls": [f"{number}.tgz"], "digest": hashlib.sha256(data).hexdigest()}
        releases.append({**release, **overrides})
    index = stream({"apiVersion": "v1", "entries": {"acme": releases}}).encode()
    server.on("GET /charts/index.yaml", lambda request: request.reply(200, index))
    return f"{server.url}/charts"
