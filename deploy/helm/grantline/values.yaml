# What this release runs:
#   [run]               everything in one pod
#   [topology, serve]   the centre of a fleet
#   [bridge, sink]      one cluster of a fleet
# Add notify to any of these, to deliver alerts.
roles: [run]

# This cluster's name in the log. It can never change.
cluster: ""
# Instead, a Secret whose key `config` is a kubeconfig. Every context is served under its own name,
# and the chart grants no RBAC.
kubeconfigSecret: ""

# Whose ReferenceGrants: solar, gateway or both. Gateway API's objects are only ever read.
apis: [solar]

# none only records and alerts, status is safe beside SolAr's controllers, and all also creates and
# deletes objects. The sink's RBAC follows.
write: status

# Deletes each grant once the time in its annotation grantline.dev/expires-at has passed.
expireGrants: false

# For notify: a Secret whose key `url` has the receiver. Its other keys are files in
# /etc/grantline/receiver, for flags such as --token-file in notify.args.
receiverSecret: ""

tenants:
  # Grants the rights that GrantTemplates take. Their CRD is applied apart from the chart.
  enabled: false
  # The ClusterRoles that templates may bind. With none, Grantline has no right to RoleBindings.
  bindRoles: []

kafka:
  # HOST:PORT, with commas. Without it, `run` keeps an embedded broker on its volume.
  servers: ""
  # A Secret whose key `client.properties` has TLS and SASL settings. Its other keys are files in
  # /etc/grantline/kafka.
  secret: ""
  topicPrefix: grantline

http:
  # none leaves the API to `kubectl port-forward`. kubernetes asks the clusters who a caller is.
  auth: none
  # A kubernetes.io/tls Secret. With it, the API and the audit webhook speak HTTPS.
  tlsSecret: ""
  # A Secret with a key per cluster, which holds its token. With it, run or serve takes audit
  # events, or else the bridge.
  auditTokensSecret: ""

image:
  # Build it from the Dockerfile, and push it to a registry of your own.
  repository: grantline
  # Default: the chart's appVersion.
  tag: ""
  pullSecrets: []

# Each role also takes:
#   args          more flags, such as ["--schema-registry=https://schemas.example"]
#   kafkaSecret   in place of kafka.secret, for a Kafka user with only this role's ACLs
run:
  storage: 20Gi
  resources: {requests: {cpu: 250m, memory: 1536Mi}, limits: {memory: 1536Mi}}
topology:
  replicas: 2
  storage: 10Gi
  resources: {requests: {cpu: 250m, memory: 1Gi}, limits: {memory: 1Gi}}
serve:
  replicas: 1
  storage: 10Gi
  resources: {requests: {cpu: 100m, memory: 768Mi}, limits: {memory: 768Mi}}
bridge:
  replicas: 1
  resources: {requests: {cpu: 100m, memory: 768Mi}, limits: {memory: 1Gi}}
sink:
  replicas: 1
  resources: {requests: {cpu: 100m, memory: 768Mi}, limits: {memory: 1Gi}}
notify:
  replicas: 1
  resources: {requests: {cpu: 50m, memory: 384Mi}, limits: {memory: 384Mi}}

# Default: the cluster's own.
storageClass: ""

# These go into every pod as they are. Jars in a volume at /opt/grantline/plugins join the class
# path, for a Kafka that needs a login plug-in.
env: []
volumes: []
volumeMounts: []
podAnnotations: {}
nodeSelector: {}
tolerations: []
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

# A ServiceMonitor per role and a PrometheusRule, for the Prometheus Operator.
monitoring:
  enabled: false
  # Those that your Prometheus selects by.
  labels: {}
  # Where your people can read the runbook.
  runbookUrl: docs/reference/runbook.md
  # How Prometheus checks the certificate in http.tlsSecret. Default: by its ca.crt, for the name
  # SERVICE.NAMESPACE.svc.
  tlsConfig: {}
