"""Plain HTTP to a test's own registry, with nothing added and no redirect followed, and uploads in every form."""

import base64
import gzip
import hashlib
import http.client
import io
import json
import tarfile
import zipfile
from collections import namedtuple
from contextlib import closing
from urllib.parse import urlsplit

from .models import as_bytes, tar_gz

API = "/api/meshmodels"
LOCAL = {"Cookie": "token=; meshery-provider=None"}


class Reply(namedtuple("Reply", "status headers body")):
    @property
    def json(self):
        return json.loads(self.body)


def connect(registry):
    return closing(http.client.HTTPConnection(urlsplit(registry.url).netloc, timeout=300))


def send(registry, path, body=None, method=None, headers=LOCAL):
    """A dict or list is sent as JSON, and an iterator in chunks."""
    data = json.dumps(body).encode() if isinstance(body, (dict, list)) else body
    with connect(registry) as connection:
        connection.request(method or ("GET" if body is None else "POST"), path, data, headers)
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())


def register_body(archive, **upload):
    content = {"file_name": "model.tar", "model_file": base64.b64encode(archive).decode(), **upload}
    return {"uploadType": "file", "register": True, "importBody": content}


def upload(registry, files):
    """Gives the reply's counts."""
    return registry.upload_raw(tar_gz(files))["entity_count"]


def rows(registry, path, key=None):
    """Every row of a list. `key` is by default the last segment of the path."""
    reply = registry.request(f"{API}/{path}{'&' if '?' in path else '?'}pagesize=all")
    return reply[key or path.split("?")[0].split("/")[-1]] or []


def tar(files):
    return gzip.decompress(tar_gz(files))


def zip_of(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, as_bytes(content))
    return out.getvalue()


def untar(archive):
    with tarfile.open(fileobj=io.BytesIO(archive)) as opened:
        return {entry.name: opened.extractfile(entry).read() for entry in opened if entry.isfile()}


def image(files, docker_save=True, members=1, diff_id=None):
    """An OCI layout, by default with a docker-save manifest too. Its layer has that many gzip members."""
    blobs = {}

    def blob(media_type, content):
        digest = hashlib.sha256(content).hexdigest()
        blobs[f"blobs/sha256/{digest}"] = content
        return {"mediaType": media_type, "digest": f"sha256:{digest}", "size": len(content)}

    plain = tar(files)
    step = -(-len(plain) // members)
    packed = b"".join(gzip.compress(plain[at:][:step]) for at in range(0, len(plain), step))
    layer = blob("application/vnd.cncf.flux.content.v1.tar+gzip", packed)
    rootfs = {"type": "layers", "diff_ids": [diff_id or f"sha256:{hashlib.sha256(plain).hexdigest()}"]}
    config = blob("application/vnd.cncf.flux.config.v1+json", as_bytes({"rootfs": rootfs}))
    layer_path, config_path = blobs
    kind = "application/vnd.oci.image.manifest.v1+json"
    manifest = blob(kind, as_bytes({"schemaVersion": 2, "mediaType": kind, "config": config, "layers": [layer]}))
    top = {"oci-layout": {"imageLayoutVersion": "1.0.0"}, "index.json": {"schemaVersion": 2, "manifests": [manifest]}}
    if docker_save:
        top["manifest.json"] = [{"Config": config_path, "RepoTags": ["acme:latest"], "Layers": [layer_path]}]
    return tar({**top, **blobs})
