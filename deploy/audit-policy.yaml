# The audit events that tell Grantline who changed a grant. Give this to --audit-policy-file of the
# server that stores ReferenceGrants: SolAr's own, or kube-apiserver where they are CRDs.
# If that server has a policy already, put this rule first in it.
apiVersion: audit.k8s.io/v1
kind: Policy
rules:
# The request shows a dry run. The response has the uid and resourceVersion, and the grants that a
# deletecollection took.
- level: RequestResponse
  verbs: [create, update, patch, delete, deletecollection]
  resources:
  - group: solar.opendefense.cloud
    resources: [referencegrants]
  - group: gateway.networking.k8s.io
    resources: [referencegrants]
  omitStages: [RequestReceived]
  omitManagedFields: true
