"""Relationships and designs in a few words, and what evaluating them gives."""

import json
import shutil
import uuid

from . import models

ENGINES = ["rego", "go"]
MODEL = {"name": "demo", "registrant": {"kind": "github"}}
REFERENCE = "edge/non-binding/reference"
PERMISSION = "edge/binding/permission"
INVENTORY = "hierarchical/parent/inventory"
WALLET = "hierarchical/parent/wallet"
ALIAS = "hierarchical/parent/alias"
LABELS = "hierarchical/sibling/matchlabels"


def paths(dotted):
    """Paths apart by spaces, with `cfg` for `configuration`."""
    return [["configuration" if part == "cfg" else part for part in path.split(".")] for path in dotted.split()]


def refs(src=None, dst=None):
    given = {"mutatorRef": src, "mutatedRef": dst}
    return {key: paths(value) if isinstance(value, str) else value for key, value in given.items() if value}


def item(kind, src=None, dst=None, matrix=None, **overrides):
    """A value of None in `overrides` leaves that key out."""
    fields = {"kind": kind, "model": MODEL, "patch": refs(src, dst), "match_strategy_matrix": matrix, **overrides}
    return {key: value for key, value in fields.items() if value not in (None, {})}


def link(kind, first, second):
    """An item of a binding. Each entry is (kind, source paths, sink paths)."""
    entries = [[{"kind": name, **refs(src, dst)}] for name, src, dst in (first, second)]
    return item(kind, match={"from": entries[0], "to": entries[1]})


def labelled(kind="*", where="cfg.metadata.labels"):
    return item(kind, model={"name": "*"}, match={"refs": paths(where)})


def selector_set(first, second, deny=((), ())):
    """`deny` holds two lists of kinds or items; None leaves the key out."""
    allow = {"from": first if isinstance(first, list) else [first]}
    allow["to"] = second if isinstance(second, list) else [second]
    if deny is None:
        return {"allow": allow}
    denied = [[item(each) if isinstance(each, str) else each for each in side] for side in deny]
    return {"allow": allow, "deny": {"from": denied[0], "to": denied[1]}}


def definition(triple, first, second, deny=((), ()), more=(), **overrides):
    fields = {"selectors": [selector_set(first, second, deny), *more], "model": MODEL, **overrides}
    return models.relationship(triple=triple, **fields)


def id_of(name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def part(kind, name, configuration=None, model=MODEL):
    return {
        "id": id_of(name),
        "displayName": name,
        "component": {"kind": kind, "version": ""},
        "model": model,
        "modelReference": model,
        "configuration": configuration or {},
    }


def instance(of, first, second, status):
    """An instance of a definition between two components, given by name."""
    allow = of["selectors"][0]["allow"]
    ends = {"from": [{**allow["from"][0], "id": id_of(first)}], "to": [{**allow["to"][0], "id": id_of(second)}]}
    return {**of, "id": id_of(f"{first} {second}"), "status": status, "selectors": [{"allow": ends}]}


def design(parts, instances=(), **overrides):
    envelope = {"id": id_of("design"), "name": "test", "schemaVersion": "designs.meshery.io/v1beta1"}
    return {**envelope, "version": "0.0.1", "components": list(parts), "relationships": list(instances), **overrides}


def write_demo(folder, definitions, components=None):
    """The model `demo`, anew. `components` maps kinds to the properties of their `spec`, or is a list of kinds."""
    shutil.rmtree(folder / "demo", ignore_errors=True)
    files = {"model.json": models.model("demo")}
    files.update({f"relationships/r{number}.json": each for number, each in enumerate(definitions)})
    for kind in components or ():
        spec = components[kind] if isinstance(components, dict) else None
        files[f"components/{kind}.json"] = models.component(kind, spec)
    return models.write_files(folder / "demo", files)


def names(components):
    return ",".join(component["displayName"] for component in components)


class Outcome:
    """The report of `evaluate` and the design that it wrote."""

    def __init__(self, report, design):
        self.report, self.design = report, design
        self.passes = report["summary"].get("passes")
        self.added = sorted((each["kind"], each["displayName"]) for each in report["addedComponents"])
        self.copies = [(each["to"]["displayName"], each["toPath"], each.get("value")) for each in report["copies"]]
        self.approved = self.having("approved")

    def having(self, status):
        """Such as "db>web", or "app:a,b" for a group."""
        return sorted(
            f"{each['label']}:{names(each['from'])}"
            if "label" in each
            else f"{names(each['from'])}>{names(each['to'])}"
            for each in self.report["relationships"]
            if each["status"] == status
        )

    def component(self, name):
        (found,) = [each for each in self.design["components"] if each["displayName"] == name]
        return found

    def configuration(self, name):
        return self.component(name)["configuration"]


class Evaluator:
    """Evaluates components against definitions of the model `demo`, under one engine."""

    def __init__(self, meshpack, engine):
        self.meshpack, self.engine = meshpack, engine

    def pick(self, rego, go):
        return rego if self.engine == "rego" else go

    def arguments(self, definitions, parts, instances=(), components=None, **overrides):
        write_demo(self.meshpack.cwd, definitions if isinstance(definitions, list) else [definitions], components)
        (self.meshpack.cwd / "design.json").write_text(json.dumps(design(parts, instances, **overrides)))
        return "evaluate", "design.json", "--with", "demo", "--engine", self.engine

    def __call__(self, *args, **options):
        return outcome_of(self.meshpack, *self.arguments(*args, **options))

    def error(self, *args, **options):
        return self.meshpack(*self.arguments(*args, **options), status=1).stderr


def outcome_of(meshpack, *arguments):
    report = meshpack.json(*arguments, "--output", "evaluated.json")
    return Outcome(report, json.loads((meshpack.cwd / "evaluated.json").read_text()))


SECRET = item("Secret", src="displayName")
APP = item("App", dst="cfg.secretName")
EDGE = definition(REFERENCE, SECRET, APP)
DB, WEB = part("Secret", "db"), part("App", "web", {"secretName": "db"})

ROLE = link("Role", ("self", "displayName", None), ("Grant", None, "cfg.role"))
USER = link("User", ("Grant", None, "cfg.subjects.0.name"), ("self", "displayName", None))
BINDING = definition(PERMISSION, ROLE, USER)
ADMIN, ANN = part("Role", "admin"), part("User", "ann")
GRANT = part("Grant", "g", {"role": "admin", "subjects": [{"name": "ann"}]})

CHILD = item("App", dst="cfg.metadata.namespace")
SPACE = item("Space", src="displayName")
HIERARCHY = definition(INVENTORY, CHILD, SPACE)
IN_PROD, PROD = part("App", "web", {"metadata": {"namespace": "prod"}}), part("Space", "prod")

PLUGGED = definition(WALLET, item("Plugin", src="cfg.config"), item("Proxy", dst="cfg.filter"))
CONTAINERS = definition(ALIAS, item("Container", src="cfg.spec.containers._"), item("Pod", dst="cfg.spec.containers._"))
SIBLINGS = definition(LABELS, labelled(), labelled())
