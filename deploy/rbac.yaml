# What Grantline needs in a cluster. The roles add up: bind those that match your --write.
#
#   --write none     grantline-read
#   --write status   grantline-read, grantline-write-status
#   --write all      grantline-read, grantline-write-status, grantline-write-all
#
# For --api gateway add grantline-read-gateway. Without SolAr, that one is enough.
# For --expire-grants add grantline-expire.
# For GrantTemplates add grantline-read-tenants, and with --write all grantline-write-tenants.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-read
rules:
- apiGroups: [solar.opendefense.cloud]
  resources:
  - components
  - componentversions
  - profiles
  - referencegrants
  - registries
  - registrybindings
  - releasebindings
  - releases
  - renderartifacts
  - renderbindings
  - rendertasks
  - targets
  verbs: [list, watch]
# Its uid tells this cluster from any other.
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [kube-system]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-write-status
rules:
- apiGroups: [solar.opendefense.cloud]
  resources: [profiles/status, releases/status, targets/status]
  verbs: [patch]
# Bindings have no status subresource, so this also allows changing their spec.
- apiGroups: [solar.opendefense.cloud]
  resources: [registrybindings, releasebindings]
  verbs: [patch]
- apiGroups: [grantline.dev]
  resources: [granttemplates/status]
  verbs: [patch]
- apiGroups: [""]
  resources: [events]
  verbs: [create, get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-write-all
rules:
- apiGroups: [solar.opendefense.cloud]
  resources: [releasebindings]
  verbs: [create, delete]
# Setting blockOwnerDeletion takes this where OwnerReferencesPermissionEnforcement is on.
- apiGroups: [solar.opendefense.cloud]
  resources: [profiles/finalizers]
  verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-read-tenants
rules:
- apiGroups: [grantline.dev]
  resources: [granttemplates]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [namespaces]
  verbs: [list, watch]
---
# Whoever holds this can open any namespace to any other. RoleBindings take more; see docs/guides/onboard-tenants.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-write-tenants
rules:
- apiGroups: [solar.opendefense.cloud]
  resources: [referencegrants]
  verbs: [create, delete, patch]
---
# For --expire-grants. Whoever holds this can revoke any access, and can open none.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-expire
rules:
- apiGroups: [solar.opendefense.cloud]
  resources: [referencegrants]
  verbs: [delete]
---
# For --api gateway, also in `grantline scan`. No Secret, Service or ConfigMap is read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-read-gateway
rules:
- apiGroups: [gateway.networking.k8s.io]
  resources:
  - gateways
  - grpcroutes
  - httproutes
  - listenersets
  - referencegrants
  - tcproutes
  - tlsroutes
  - udproutes
  verbs: [list, watch]
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [kube-system]
  verbs: [get]
---
# For `grantline scan` of SolAr, which needs no other role.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-scan
rules:
- apiGroups: [solar.opendefense.cloud]
  resources:
  - componentversions
  - profiles
  - referencegrants
  - registries
  - registrybindings
  - releasebindings
  - releases
  - renderartifacts
  - targets
  verbs: [list]
---
# For replicas. Bind it with a RoleBinding, in --lease-namespace only.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-lead
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create, get, update]
---
# For `run` or `serve` with --auth kubernetes: to ask who a caller is, and what it may list.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-review
rules:
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [kube-system]
  verbs: [get]
---
# For people, with a ClusterRoleBinding: shows them the whole fleet in the API and on the page.
# No server has this resource, so the role allows nothing in the cluster itself.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grantline-auditor
rules:
- apiGroups: [grantline.dev]
  resources: [fleet]
  verbs: [audit]
