"""Which fields `relationship infer` takes for references, and how sure it is."""

import pytest
from support.crds import INTEGER, STRING, array, record
from support.inferring import KEYED, NAMED, infer, write_kinds

SECRET, SERVICE, CONFIG_MAP = "kubernetes/Secret", "kubernetes/Service", "kubernetes/ConfigMap"
OTHERS = dict.fromkeys(["Oven", "ClusterOven", "FlourSack", "BakeryShelf", "Tray"])
TYPED = record(["kind"], name=STRING, kind=STRING)
MANAGED = record(name=STRING, namespace=STRING, external=STRING)


def said(text, schema=STRING):
    return {**schema, "description": text}


def kinded(required=None, **about_kind):
    return record(required, name=STRING, kind={**STRING, **about_kind})


# The fields of a spec, and the targets that are found in them. A doubtful target ends in "?".
CASES = {
    "ref": ({"ovenRef": NAMED}, ["Oven"]),
    "plural": ({"flourSackRefs": array(NAMED)}, ["FlourSack"]),
    "wrapped": ({"trayRef": record(**{"from": NAMED})}, ["Tray"]),
    "filler": ({"trayIdRef": NAMED}, ["Tray"]),
    "short name": ({"shelfRef": NAMED}, ["BakeryShelf"]),
    "bare reference": ({"tray": record(reference=record(name=STRING, armId=STRING))}, ["Tray"]),
    "bare revision": ({"tray": record(ref=STRING)}, []),
    "snake case": ({"flour_sack_name": STRING}, ["FlourSack"]),
    "pull secrets": ({"imagePullSecrets": array(NAMED)}, [SECRET]),
    "key selector": ({"secretKeyRef": KEYED, "password": KEYED}, [SECRET, SECRET]),
    "key of a config map": ({"script": said("Selects a key of a ConfigMap.", KEYED)}, [CONFIG_MAP]),
    "service account": ({"serviceAccountName": STRING}, ["kubernetes/ServiceAccount"]),
    "claim": ({"claimName": STRING}, ["kubernetes/PersistentVolumeClaim"]),
    "backend": ({"backend": record(service=STRING, port=INTEGER)}, [SERVICE]),
    "probe": ({"grpc": record(service=STRING, port=INTEGER)}, [SERVICE + "?"]),
    "governing service": ({"serviceName": said("The headless service of the pods.")}, [SERVICE]),
    "secret itself": ({"clientSecret": STRING}, [SECRET + "?"]),
    "secret elsewhere": ({"remoteKey": said("Name of the provider secret.")}, [SECRET + "?"]),
    "enum": ({"source": kinded(enum=["Tray", "ConfigMap", "Absent"])}, ["Tray", CONFIG_MAP]),
    "default and twin": ({"heat": kinded(default="Oven")}, ["Oven", "ClusterOven"]),
    "open kind": ({"targetRef": TYPED}, [None]),
    "kind after examples": ({"caRefs": said("Any, e.g. a bundle. A Kubernetes ConfigMap works.", TYPED)}, [CONFIG_MAP]),
    "scale target": ({"scaleTargetRef": TYPED}, ["kubernetes/Deployment", "kubernetes/StatefulSet"]),
    "scale target of one kind": ({"scaleTargetRef": NAMED}, [None]),
    "subjects": ({"subjects": array(TYPED), "mail": record(subjects=array(STRING))}, ["kubernetes/ServiceAccount"]),
    "sentence": ({"supply": said("The name of the FlourSack to draw from.")}, ["FlourSack"]),
    "sentence on the name": ({"supply": record(name=said("Name of a FlourSack."), grams=INTEGER)}, ["FlourSack"]),
    "part of a kind": ({"entry": said("The name of the key in the Secret.")}, []),
    "string said to refer": ({"shelf": said("A reference to the shelf that holds it.")}, ["BakeryShelf"]),
    "string with a short name": ({"shelfName": STRING, "shelf": STRING}, ["BakeryShelf?"]),
    "title": ({"title": said("The name of the Loaf, for people.")}, []),
    "stated owner": (
        {"owner": said("Who owns it. It is an acme.example.com/Tray resource", record(name=STRING, armId=STRING))},
        ["Tray"],
    ),
    "populated": ({"baseRef": said("Reference to a Tray in acme to populate base.", NAMED)}, ["Tray"]),
    "outside name": ({"trayName": STRING, "trayRef": NAMED}, ["Tray"]),
    "managed is not built in": ({"serviceAccountRef": MANAGED}, [None]),
    "managed resource": ({"resourceID": STRING, "secretName": STRING}, [SECRET + "?"]),
    "identifier further down": ({"identity": record(resourceID=STRING), "secretName": STRING}, [SECRET]),
    "choice": ({"secretName": {**STRING, "enum": ["a"]}, "ovenName": INTEGER}, []),
    "longer name in the source": ({"sackRef": said("SugarSackRef is where sugar goes.", NAMED)}, [None]),
    "same name in the source": ({"sackRef": said("FlourSackRef is where it goes.", NAMED)}, ["FlourSack"]),
    "services by role": ({"canaryService": STRING, "mailService": STRING}, [SERVICE, SERVICE + "?"]),
    "secrets by use": ({"credentialsSecret": STRING, "credentialSecret": STRING}, [SECRET, SECRET + "?"]),
    "class of storage": ({"storage": record(className=STRING), "className": STRING}, ["kubernetes/StorageClass"]),
    "claim's spec": (
        {"disk": record(accessModes=array(STRING), dataSource=TYPED, volumeName=STRING), "dataSource": TYPED},
        ["kubernetes/PersistentVolumeClaim", "kubernetes/PersistentVolume", None],
    ),
    "status": ({"status": record(secretName=STRING)}, []),
}


def targets_in(meshpack):
    rows = infer(meshpack)["references"]
    return [row["target"] and row["target"] + "?" * (row["confidence"] != "sure") for row in rows]


@pytest.mark.parametrize("spec, targets", CASES.values(), ids=CASES)
def test_a_convention(meshpack, work, spec, targets):
    write_kinds(work, {"Loaf": spec, **OTHERS})
    assert targets_in(meshpack) == targets


@pytest.mark.parametrize(
    "field, others, targets",
    [
        ("instanceRef", ["Oven"], ["Oven?"]),
        ("instanceRef", ["Oven", "MillTimer", "MixerTimer"], ["Oven"]),
        ("vaultRef", ["Oven", "MillTimer", "MixerTimer"], [None]),
        ("poolRef", ["MillPool", "OvenPool"], ["OvenPool"]),
        ("poolRef", ["MillPool", "MixerPool"], ["MillPool?", "MixerPool?"]),
        ("heat_curve_name", ["OvenHeatCurve"], ["OvenHeatCurve"]),
    ],
)
def test_the_names_of_the_kinds_around_it(meshpack, work, field, others, targets):
    write_kinds(work, {"OvenTimer": {field: STRING if "_" in field else NAMED}, **dict.fromkeys(others)})
    assert targets_in(meshpack) == targets
