"""Archives in every form, made without the binary, for tests to bend."""

import gzip
import hashlib
import io
import json
import subprocess
import tarfile
import zipfile

from .models import as_bytes

MANIFEST = "application/vnd.oci.image.manifest.v1+json"
INDEX = "application/vnd.oci.image.index.v1+json"


def digest(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()


def blob_path(data):
    return "blobs/" + digest(data).replace(":", "/")


def link(name, target, kind=tarfile.SYMTYPE):
    entry = tarfile.TarInfo(name)
    entry.type, entry.linkname = kind, target
    return entry


def tar(files, *more):
    """`more` holds further (path, content) pairs, which may repeat a path, and entries without content."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for item in [*files.items(), *more]:
            if isinstance(item, tarfile.TarInfo):
                archive.addfile(item)
            elif item[1] is not None:
                entry, content = tarfile.TarInfo(item[0]), as_bytes(item[1])
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def untar(data):
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        return {entry.name: archive.extractfile(entry).read() for entry in archive if entry.isfile()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for path, content in files.items():
            archive.writestr(path, as_bytes(content))
    return out.getvalue()


def zstd(data):
    return subprocess.run(["zstd", "--stdout"], input=data, capture_output=True, check=True).stdout


def descriptor(data, media_type="application/octet-stream", title=None):
    annotations = {"annotations": {"org.opencontainers.image.title": title}} if title else {}
    return {"mediaType": media_type, "digest": digest(data), "size": len(data), **annotations}


def config_of(*plain_layers):
    return as_bytes({"rootfs": {"type": "layers", "diff_ids": [digest(layer) for layer in plain_layers]}})


def docker_files(files, config=None, compress=gzip.compress):
    """The files of a docker-save archive, as Meshery exports it."""
    plain = tar(files)
    config, layer = config or config_of(plain), compress(plain)
    layer_name = digest(layer)[7:] + ".tar.gz"
    listing = [{"Config": digest(config), "RepoTags": ["acme:latest"], "Layers": [layer_name]}]
    return {digest(config): config, layer_name: layer, "manifest.json": listing}


def layout_files(layers, config=b"{}", titles=None, **overrides):
    """The files of an OCI layout with these layers; `overrides` go into the manifest."""
    described = [descriptor(layer, title=title) for layer, title in zip(layers, titles or [None] * len(layers))]
    manifest = as_bytes({"schemaVersion": 2, "config": descriptor(config), "layers": described, **overrides})
    return {
        "oci-layout": {"imageLayoutVersion": "1.0.0"},
        "index.json": {"schemaVersion": 2, "manifests": [descriptor(manifest, MANIFEST)]},
        **{blob_path(blob): blob for blob in [manifest, config, *layers]},
    }


def behind_index(layout):
    """The same layout with one more index before its manifest."""
    inner = as_bytes(layout["index.json"])
    return {**layout, blob_path(inner): inner, "index.json": {"manifests": [descriptor(inner, INDEX)]}}


def manifest_digest(archive):
    return json.loads(untar(archive.read_bytes())["index.json"])["manifests"][0]["digest"]
