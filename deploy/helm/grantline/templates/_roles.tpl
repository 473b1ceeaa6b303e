{{/* Short enough for a role's name and a StatefulSet's suffixes. */}}
{{- define "grantline.name" -}}
{{ contains "grantline" .Release.Name | ternary .Release.Name (print .Release.Name "-grantline") | trunc 43 | trimSuffix "-" }}
{{- end }}

{{- define "grantline.labels" -}}
app.kubernetes.io/name: grantline
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* All that differs between the roles, as a YAML list. The other templates only lay it out. */}}
{{- define "grantline.roles" }}
{{- include "grantline.check" . }}
{{- $v := .Values }}
{{- /* `helm upgrade --reuse-values` leaves out a value that an older chart lacked. */}}
{{- $apis := $v.apis | default (list "solar") }}
{{- $solar := has "solar" $apis }}
{{- range $role := $v.roles }}
{{- $own := get $v $role | default dict }}
{{- $watches := has $role (list "run" "bridge" "sink") }}
{{- $writes := and $solar (has $role (list "run" "sink")) }}
{{- $serves := has $role (list "run" "serve") }}
{{- $signsIn := and $serves (eq $v.http.auth "kubernetes") }}
{{- $kubeconfig := and (or $watches $signsIn) $v.kubeconfigSecret }}
{{- $inCluster := and (or $watches $signsIn) (not $kubeconfig) }}
{{- $leads := and $watches $solar (ne $v.write "none") }}
{{- $kafkaSecret := $own.kafkaSecret | default $v.kafka.secret }}
{{- /* Without a serve beside it, a bridge takes its own cluster's audit events. */}}
{{- $listens := or $serves (and (eq $role "bridge") (not (has "serve" $v.roles))) }}
{{- $webhook := and $listens $v.http.auditTokensSecret }}
{{- $tls := and (or $serves $webhook) $v.http.tlsSecret }}
{{- $expires := and $writes $v.expireGrants }}
{{- $receiver := and (eq $role "notify") $v.receiverSecret }}
{{- $generates := and $writes (eq $v.write "all") }}
- role: {{ $role }}
  name: {{ include "grantline.name" $ }}-{{ $role }}
  labels:
    {{- include "grantline.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $role }}
  scheme: {{ if $tls }}https{{ else }}http{{ end }}
  inCluster: {{ not (not $inCluster) }}
  leads: {{ $leads }}
  {{- /* Without a Lease, two bridges would fence each other, so the old one goes first. */}}
  alone: {{ and $watches (not $leads) }}
  {{- /* Variables, so that a command under `kubectl exec` finds the same log. */}}
  env:
  - {name: GRANTLINE_TOPIC_PREFIX, value: {{ quote $v.kafka.topicPrefix }}}
  {{- with $v.kafka.servers }}
  - {name: GRANTLINE_KAFKA, value: {{ quote . }}}
  {{- end }}
  {{- if $kafkaSecret }}
  - {name: GRANTLINE_KAFKA_CONFIG, value: /etc/grantline/kafka/client.properties}
  {{- end }}
  args:
  - {{ $role }}
  - --http=:9464
  - --data-dir=/var/lib/grantline
  {{- if $kubeconfig }}
  - --kubeconfig=/etc/grantline/clusters/config
  - --all-contexts
  {{- else if $inCluster }}
  - {{ required "Give this cluster its name in the log, with --set cluster=NAME." $v.cluster | print "--cluster=" | quote }}
  {{- end }}
  {{- if has "gateway" $apis }}
  - --api={{ join "," $apis }}
  {{- end }}
  {{- if $watches }}
  - --write={{ $v.write }}
  {{- end }}
  {{- if $writes }}
  {{- range $v.tenants.bindRoles }}
  - {{ print "--bind-role=" . | quote }}
  {{- end }}
  {{- end }}
  {{- if $expires }}
  - --expire-grants
  {{- end }}
  {{- if $receiver }}
  - --url-file=/etc/grantline/receiver/url
  - {{ print "--name=" $.Release.Namespace "." $.Release.Name | quote }}
  {{- end }}
  {{- if $serves }}
  - --auth={{ $v.http.auth }}
  {{- end }}
  {{- if $tls }}
  - --tls-cert=/etc/grantline/tls/tls.crt
  - --tls-key=/etc/grantline/tls/tls.key
  {{- end }}
  {{- if $webhook }}
  - --audit-tokens=/etc/grantline/audit-tokens
  {{- end }}
  {{- range $own.args }}
  - {{ quote . }}
  {{- end }}
  {{- /* Each is mounted at /etc/grantline/KEY. */}}
  secrets:
    {{- range $key, $secret := dict "kafka" $kafkaSecret "clusters" $kubeconfig "tls" $tls "audit-tokens" $webhook "receiver" $receiver }}
    {{- with $secret }}
    {{ $key }}: {{ quote . }}
    {{- end }}
    {{- end }}
  {{- /* Roles of rbac.yaml, without their prefix. */}}
  clusterRoles:
  {{- if $inCluster }}
  {{- range $name, $needed := dict
        "read" (and $watches $solar)
        "read-gateway" (and (has $role (list "run" "bridge")) (has "gateway" $apis))
        "write-status" (and $writes $leads)
        "write-all" $generates
        "expire" $expires
        "read-tenants" (and $watches $v.tenants.enabled)
        "write-tenants" (and $generates $v.tenants.enabled)
        "read-rolebindings" (and $watches $v.tenants.bindRoles)
        "bind-roles" (and $generates $v.tenants.bindRoles)
        "review" $signsIn }}
  {{- if $needed }}
  - {{ $name }}
  {{- end }}
  {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "grantline.check" }}
{{- $v := .Values }}
{{- $single := has "run" $v.roles }}
{{- if and $single (without $v.roles "run" "notify") }}
{{- fail "run is bridge, topology, sink and serve in one pod. List either it or them in roles." }}
{{- end }}
{{- if gt (int $v.run.replicas) 1 }}
{{- fail "run is one pod. For replicas, use --set 'roles={topology,serve,bridge,sink}'." }}
{{- end }}
{{- if and (not $v.kafka.servers) (or (without $v.roles "run") $v.kafka.secret $v.run.kafkaSecret) }}
{{- fail "Name the brokers with --set kafka.servers=HOST:PORT. Only run has one of its own, which takes no Secret." }}
{{- end }}
{{- if and $single (not $v.kafka.servers) (not $v.run.storage) }}
{{- fail "The embedded broker would lose the log with its pod. Set run.storage, or kafka.servers." }}
{{- end }}
{{- if and (eq $v.write "none") (has "bridge" $v.roles) (gt (int $v.bridge.replicas) 1) }}
{{- fail "With write=none a bridge holds no Lease. Set bridge.replicas=1." }}
{{- end }}
{{- if and $v.apis (not (has "solar" $v.apis)) (or (has "sink" $v.roles) (gt (int $v.bridge.replicas) 1)) }}
{{- fail "Nothing of Gateway API is written, not even a Lease. Leave sink out of roles, and set bridge.replicas=1." }}
{{- end }}
{{- if and (has "notify" $v.roles) (not $v.receiverSecret) }}
{{- fail "notify needs a receiver. Put its URL in a Secret under the key url, and set receiverSecret." }}
{{- end }}
{{- if and $v.expireGrants (eq $v.write "none") }}
{{- fail "expireGrants deletes grants, and write=none forbids that." }}
{{- end }}
{{- if and $v.tenants.bindRoles (not $v.tenants.enabled) }}
{{- fail "tenants.bindRoles is for GrantTemplates. Set tenants.enabled=true too." }}
{{- end }}
{{- end }}
