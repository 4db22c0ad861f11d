"""Seeded inputs of any size for the commands that make models: charts, OpenAPI documents, sheets and manifests."""

import csv
import json
from pathlib import Path

from . import models
from .models import GROUP, Json, kind_name

SCHEMA_BYTES = 20_000
ICON = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><path d="M0 0h2"/></svg>'


def reference_field(number: int) -> str:
    return f"{kind_name(number).lower()}Ref"


def referring_schema(number: int, kinds: int) -> Json:
    """Each kind refers to the next one, and to a Secret."""
    schema = models.schema(number, SCHEMA_BYTES)
    reference = {"type": "object", "properties": {"name": {"type": "string"}}}
    schema["properties"]["spec"]["properties"] |= {
        reference_field((number + 1) % kinds): reference,
        "secretRef": reference,
    }
    return schema


def write_referring_model(parent: Path, name: str, kinds: int) -> Path:
    folder = models.generate(parent, name, models.Shape(components=0))
    for number in range(kinds):
        component = models.component(number, 0)
        component["component"]["schema"] = json.dumps(referring_schema(number, kinds))
        models.write_json(folder / f"components/{kind_name(number)}.json", component)
    return folder


def write_manifests(path: Path, count: int) -> Path:
    """Objects of the two kinds of a referring model, each of which names the next."""
    objects = [
        {
            "apiVersion": f"{GROUP}/v1",
            "kind": kind_name(number % 2),
            "metadata": {"name": f"part-{number}", "namespace": "default"},
            "spec": {reference_field((number + 1) % 2): {"name": f"part-{number + 1}"}},
        }
        for number in range(count)
    ]
    path.write_text("\n---\n".join(map(json.dumps, objects)))
    return path


def write_chart(folder: Path, kinds: int) -> Path:
    """Each CRD is a template behind a switch."""
    (folder / "templates").mkdir(parents=True)
    (folder / "Chart.yaml").write_text(f"apiVersion: v2\nname: {folder.name}\nversion: 1.0.0\n")
    for number in range(kinds):
        plural = f"{kind_name(number).lower()}s"
        schema = {"openAPIV3Schema": referring_schema(number, kinds)}
        spec = {
            "group": GROUP,
            "scope": "Namespaced",
            "names": {"kind": kind_name(number), "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        }
        (folder / f"templates/{plural}.yaml").write_text(
            "{{- if .Values.crds }}\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
            f"metadata:\n  name: {plural}.{GROUP}\nspec: {json.dumps(spec, indent=2)[:-1]} }}\n{{{{- end }}}}\n"
        )
    return folder


def write_openapi(path: Path, kinds: int) -> Path:
    schemas: Json = {"Shared": models.schema(0, SCHEMA_BYTES)}
    paths: Json = {}
    for number in range(kinds):
        kind = {"group": GROUP, "version": "v1", "kind": kind_name(number)}
        schemas[kind_name(number)] = {
            "type": "object",
            "properties": {"spec": {"$ref": "#/components/schemas/Shared"}},
            "x-kubernetes-group-version-kind": [kind],
        }
        create = {"x-kubernetes-action": "post", "x-kubernetes-group-version-kind": kind}
        paths[f"/apis/{GROUP}/v1/namespaces/{{namespace}}/{kind_name(number).lower()}s"] = {"post": create}
    return models.write_json(path, {"openapi": "3.0.0", "paths": paths, "components": {"schemas": schemas}})


def write_sheet(path: Path, rows: list[dict[str, str]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def write_sheets(folder: Path, count: int, kinds: int) -> Path:
    """Sheets of `count` models with `kinds` components each."""
    folder.mkdir(parents=True)
    owners = [{"registrant": "meshery", "model": f"model-{number}"} for number in range(count)]
    looks = {"category": "Tools", "primaryColor": "#336699", "svgColor": ICON, "publishToRegistry": "TRUE"}
    model_rows = [
        {**owner, **looks, "modelDisplayName": owner["model"], "sourceURL": "git://example.com/o/r/tree/m/1.0.0/c"}
        for owner in owners
    ]
    component_rows = [
        {**owner, "component": kind_name(number), "version": "v1", "schema": json.dumps(models.schema(number, 0))}
        for owner in owners
        for number in range(kinds)
    ]
    write_sheet(folder / "Models.csv", model_rows)
    write_sheet(folder / "Components.csv", component_rows)
    return folder
