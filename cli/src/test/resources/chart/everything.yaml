roles: [topology, serve, bridge, sink, notify]
receiverSecret: chat
expireGrants: true
notify: {args: [--format=slack, --token-file=/etc/grantline/receiver/token]}
cluster: hub
write: all
tenants: {enabled: true, bindRoles: [solar-tenant, "system:viewer"]}
kafka: {servers: "a:9092,b:9092", secret: kafka, topicPrefix: prod}
http: {auth: kubernetes, tlsSecret: tls, auditTokensSecret: tokens}
image: {repository: registry.example/grantline, tag: "1.0", pullSecrets: [{name: pull}]}
bridge: {replicas: 2, kafkaSecret: kafka-bridge, args: [--grant-annotation=example.org/ticket]}
topology: {args: ["--schema-registry=https://schemas.example"]}
storageClass: fast
env: [{name: GRANTLINE_PARTITIONS, value: "12"}]
volumes: [{name: ca, configMap: {name: ca}}]
volumeMounts: [{name: ca, mountPath: /etc/ca}]
podAnnotations: {example.org/team: platform}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: dedicated, operator: Exists}]
monitoring: {enabled: true, labels: {release: prometheus}, runbookUrl: "https://wiki.example/runbook?a=1&b=2"}
