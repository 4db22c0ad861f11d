"""Small valid definitions for tests to bend, and the folders and archives that hold them."""

import io
import json
import tarfile

NIL = "00000000-0000-0000-0000-000000000000"


def model(name="acme", version="v1.0.0", registrant="github", **overrides):
    return {
        "schemaVersion": "models.meshery.io/v1beta1",
        "version": "v1.0.0",
        "name": name,
        "displayName": name.title(),
        "status": "enabled",
        "registrant": {"kind": registrant},
        "category": {"name": "Tools"},
        "metadata": {"primaryColor": "#336699"},
        "model": {"version": version},
        **overrides,
    }


def component(kind, spec=None, api_version="acme.example.com/v1", **overrides):
    """`spec` holds the properties of the schema's `spec`."""
    spec = spec or {"size": {"type": "integer"}, "target": {"type": "string"}}
    schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": spec}}}
    return {
        "schemaVersion": "components.meshery.io/v1beta1",
        "version": "v1.0.0",
        "displayName": kind,
        "format": "JSON",
        "status": "enabled",
        "metadata": {"isAnnotation": False, "isNamespaced": True},
        "component": {"kind": kind, "version": api_version, "schema": json.dumps(schema)},
        **overrides,
    }


def selector(kind, model_name="acme", source=None, sink=None, **overrides):
    """`source` and `sink` are one dotted path each."""
    patch = {"patchStrategy": "replace"}
    if source:
        patch["mutatorRef"] = [source.split(".")]
    if sink:
        patch["mutatedRef"] = [sink.split(".")]
    return {"kind": kind, "model": {"name": model_name}, "patch": patch, **overrides}


def relationship(source="Gadget", sink="Widget", model_name="acme", triple="edge/non-binding/reference", **overrides):
    """`source` and `sink` are kinds (the one's name flows into the other's spec.target), or whole selectors."""
    kind, type_, sub_type = triple.split("/")
    if isinstance(source, str):
        source = selector(source, model_name, source="displayName")
    if isinstance(sink, str):
        sink = selector(sink, model_name, sink="configuration.spec.target")
    return {
        "schemaVersion": "relationships.meshery.io/v1alpha3",
        "version": "v1.0.0",
        "kind": kind,
        "type": type_,
        "subType": sub_type,
        "status": "enabled",
        "evaluationQuery": "",
        "metadata": {"description": "", "isAnnotation": False},
        "selectors": [{"allow": {"from": [source], "to": [sink]}, "deny": {"from": [], "to": []}}],
        **overrides,
    }


def model_files(name="acme", version="v1.0.0", registrant="github"):
    """A clean model of two components and one relationship, as {path: definition}."""
    return {
        "model.json": model(name, version, registrant),
        "components/Gadget.json": component("Gadget"),
        "components/Widget.json": component("Widget"),
        "relationships/edge-non-binding-reference-target.json": relationship(model_name=name),
    }


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content, indent=2, ensure_ascii=False) + "\n").encode()


def write_files(folder, files):
    """Values are definitions, text or bytes; None leaves the file out. Returns the folder."""
    for path, content in files.items():
        if content is not None:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(as_bytes(content))
    return folder


def write_model(parent, name="acme", version="v1.0.0", files=None, registrant="github"):
    """Writes the clean model as parent/name/version, with `files` laid over it."""
    return write_files(parent / name / version, {**model_files(name, version, registrant), **(files or {})})


def tar_gz(files):
    """The files, unread, as the bytes of a tar.gz."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for path, content in files.items():
            if content is not None:
                entry = tarfile.TarInfo(path)
                entry.size = len(as_bytes(content))
                archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return out.getvalue()


def layer_files(archive):
    """{path: bytes} of the layer in an image archive, read without the binary."""
    with tarfile.open(archive) as outer:
        layer = json.load(outer.extractfile("manifest.json"))[0]["Layers"][0]
        with tarfile.open(fileobj=io.BytesIO(outer.extractfile(layer).read())) as inner:
            return {entry.name: inner.extractfile(entry).read() for entry in inner if entry.isfile()}


def read_files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
