// SPDX-License-Identifier: Apache-2.0
/* Names Kubernetes' built-in kinds, so that they are known when its model is not loaded. */
#include "references/kubernetes.h"

#include "base/text.h"

#include <stddef.h>

/* clang-format off */
const char *const mp_kubernetes_kinds[] = {
    "APIGroup", "APIGroupList", "APIResourceList", "APIService", "APIVersions", "AuditSink", "Binding", "CSIDriver",
    "CSINode", "CSIStorageCapacity", "CertificateSigningRequest", "ClusterCIDR", "ClusterRole", "ClusterRoleBinding",
    "ClusterTrustBundle", "ComponentStatus", "ConfigMap", "ControllerRevision", "CronJob", "CustomResourceDefinition",
    "DaemonSet", "DeleteOptions", "Deployment", "DeviceClass", "DeviceTaintRule", "EndpointSlice", "Endpoints", "Event",
    "Eviction", "FlowSchema", "HorizontalPodAutoscaler", "IPAddress", "Ingress", "IngressClass", "Job",
    "KubernetesConnection", "KubernetesCredential", "Lease", "LeaseCandidate", "LimitRange", "LocalSubjectAccessReview",
    "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration", "Namespace",
    "NetworkPolicy", "Node", "PersistentVolume", "PersistentVolumeClaim", "Pod", "PodCertificateRequest",
    "PodDisruptionBudget", "PodGroup", "PodPreset", "PodScheduling", "PodSchedulingContext", "PodSecurityPolicy",
    "PodTemplate", "PriorityClass", "PriorityLevelConfiguration", "ReplicaSet", "ReplicationController",
    "ResourceClaim", "ResourceClaimParameters", "ResourceClaimTemplate", "ResourceClass", "ResourceClassParameters",
    "ResourcePoolStatusRequest", "ResourceQuota", "ResourceSlice", "Role", "RoleBinding", "RuntimeClass", "Scale",
    "Secret", "SelfSubjectAccessReview", "SelfSubjectReview", "SelfSubjectRulesReview", "Service", "ServiceAccount",
    "ServiceCIDR", "StatefulSet", "Status", "StorageClass", "StorageVersion", "StorageVersionMigration",
    "SubjectAccessReview", "TokenRequest", "TokenReview", "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration", "VolumeAttachment", "VolumeAttributesClass",
    "WatchEvent", "Workload", NULL,
};

static const char *const cluster_wide_kinds[] = {
    "APIService", "AuditSink", "CSIDriver", "CSINode", "CertificateSigningRequest", "ClusterCIDR", "ClusterRole",
    "ClusterRoleBinding", "ClusterTrustBundle", "ComponentStatus", "CustomResourceDefinition", "DeviceClass",
    "DeviceTaintRule", "FlowSchema", "IPAddress", "IngressClass", "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume",
    "PodSecurityPolicy", "PriorityClass", "PriorityLevelConfiguration", "ResourceClass", "ResourcePoolStatusRequest",
    "ResourceSlice", "RuntimeClass", "SelfSubjectAccessReview", "SelfSubjectReview", "SelfSubjectRulesReview",
    "ServiceCIDR", "StorageClass", "StorageVersion", "StorageVersionMigration", "SubjectAccessReview", "TokenReview",
    "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
    "VolumeAttachment", "VolumeAttributesClass", NULL,
};
/* clang-format on */

bool mp_kubernetes_is_namespaced(const char *kind) {
    return !mp_text_in(kind, cluster_wide_kinds);
}
