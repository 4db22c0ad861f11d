// SPDX-License-Identifier: Apache-2.0
/* The table of conventions by which references are recognised, which names no kind but Kubernetes' own. */
#include "references/conventions.h"

#include <stddef.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NONE ((const char *const[]){NULL})

static const struct mp_built_in_convention built_ins[] = {
    {"Secret", NONE,
     LIST("secret containing", "secret that contains", "secret which contains", "secret holding", "secret that holds",
          "secret with", "secret of type", "kubernetes secret", "k8s secret", "secret name", "secret resource",
          "secret object", "list of secrets", "same namespace", "secret names", "certsecret", "casecret",
          "certificatessecret", "pullsecret", "tlssecret", "existingsecret", "secret where", "secret storing",
          "secret that stores", "secret which holds", "ca secret", "credentialssecret", "basicauthsecret", "sslsecret",
          "certificatesecret", "configsecret", "storesecret"),
     true},
    {"ConfigMap", NONE, LIST("configmap"), true},
    {"ServiceAccount", NONE, LIST("kubernetes", "k8s", "pod", "namespace"), true},
    {"StorageClass", NONE, LIST("pvc", "volume", "kubernetes"), true},
    {"PersistentVolumeClaim", LIST("pvc", "volumeclaim", "existingclaim"), LIST("name of", "existing", "the pvc"),
     true},
    {"PersistentVolume", NONE, NONE, true},
    {"PriorityClass", NONE, LIST("pod"), true},
    {"RuntimeClass", NONE, LIST("pod"), true},
    {"IngressClass", NONE, LIST("ingressclass"), true},
    {"VolumeAttributesClass", NONE, NONE, true},
    {"ResourceClaim", NONE, NONE, true},
    {"ResourceClaimTemplate", NONE, NONE, true},
    {"ClusterTrustBundle", NONE, NONE, true},
    {"ClusterRole", NONE, NONE, true},
    {"StatefulSet", NONE, NONE, true},
    {"DaemonSet", NONE, NONE, true},
    {"Service", NONE,
     LIST("kubernetes service", "k8s service", "headless service", "governing service", "selects pods", "canaryservice",
          "stableservice", "activeservice", "previewservice", "headlessservice")},
    {"Deployment", NONE, LIST("kubernetes deployment")},
    {"Ingress", NONE, LIST("ingress resource", "ingress object", "stableingress")},
    {0},
};

static const struct mp_field_convention fields[] = {
    {"claimName", LIST("PersistentVolumeClaim")},
    {"scaleTargetRef", LIST("Deployment", "StatefulSet"), true},
    {"workloadRef", LIST("Deployment", "StatefulSet"), true},
    {"roleRef", LIST("Role", "ClusterRole"), true},
    {"subjects", LIST("ServiceAccount"), true},
    {"dataSource", LIST("PersistentVolumeClaim"), true, .sibling = "accessModes"},
    {"dataSourceRef", LIST("PersistentVolumeClaim"), true, .sibling = "accessModes"},
    {"volumeName", LIST("PersistentVolume"), .sibling = "accessModes"},
    {"class", LIST("StorageClass"), .parent = "storage"},
    {"className", LIST("StorageClass"), .parent = "storage"},
    {0},
};

const struct mp_conventions mp_conventions = {
    .reference_endings = LIST("ref", "refs", "reference", "references"),
    .name_endings = LIST("name", "names"),
    .filler_endings = LIST("key", "selector", "target", "object", "source", "id", "ids", "arn", "arns", "name", "to"),
    .wrappers = LIST("from"),
    .members =
        LIST("name", "namespace", "kind", "apiVersion", "apiGroup", "group", "key", "optional", "uid",
             "resourceVersion", "fieldPath", "port", "path", "items", "defaultMode", "external", "policy", "armId"),
    .managed_members = LIST("external", "policy", "armId"),
    .managed_fields = LIST("forProvider", "initProvider", "resourceID"),
    .skipped = LIST("status", "metadata", "affinity", "ownerReferences", "livenessProbe", "readinessProbe",
                    "startupProbe", "volumeDevices", "volumeMounts"),
    .ports = LIST("port", "servicePort"),
    .probes = LIST("grpc"),
    .volume_members = LIST("emptyDir", "persistentVolumeClaim", "iscsi"),
    .common_volumes = LIST("secret", "configMap", "persistentVolumeClaim"),
    .rare_containers = LIST("initContainers", "ephemeralContainers"),
    .credentials = LIST("secret", "password", "token", "credential", "key", "auth", "cert", "ssl", "tls", "user"),
    .subjects = LIST("database", "db", "cluster", "instance", "server", "target"),
    .cluster_prefix = "Cluster",
    .referent_phrases = LIST("referent", "being referenced", "being referred", "referenced object"),
    .leads = LIST("name of", "names of", "reference to", "references to", "reference of", "refers to", "refer to",
                  "references", "points to", "selects a key of", "to reference"),
    .plain_leads = LIST("reference to", "references to"),
    .lead_breaks = LIST("for", "of", "this", "that", "which", "when", "if", "with", "by", "on", "to", "from", "used",
                        "containing", "in", "inside", "within", "where", "as", "is", "and", "whose"),
    .object_nouns = LIST("resource", "resources", "object", "objects", "cr", "crd", "custom"),
    .part_nouns = LIST("key", "keys", "field", "port", "namespace", "version", "entry", "label", "annotation", "type",
                       "value", "engine", "store", "manager", "volume", "mount", "user", "group", "s", "container",
                       "account", "class", "domain", "provider", "token", "template", "controller"),
    .default_leads = LIST("defaults to", "default is", "default value is", "default:", "not set", "unspecified"),
    .example_leads = LIST("for example", "e.g.", "such as", "example:"),
    .foreign_phrases =
        LIST("secret manager", "secrets manager", "secretmanager", "secretsmanager", "keyvault", "key vault", "email",
             "e-mail", " arn ", "(arn)", " url ", " uri ", "projects/", " inside ", "external ", "externally",
             "provider secret", "remote secret", "fully qualified", "fully-qualified", "dns name", "hostname"),
    .built_ins = built_ins,
    .fields = fields,
};
