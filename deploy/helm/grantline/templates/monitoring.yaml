{{- if .Values.monitoring.enabled }}
{{- range include "grantline.roles" . | fromYamlArray }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- merge (dict) $.Values.monitoring.labels .labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- toYaml .labels | nindent 6 }}
  endpoints:
  - port: http
    scheme: {{ .scheme }}
    interval: 30s
    # `cluster` is the one that a metric is about, not the one that Prometheus runs in.
    honorLabels: true
    {{- if eq .scheme "https" }}
    {{- $ca := dict "secret" (dict "name" $.Values.http.tlsSecret "key" "ca.crt") }}
    {{- $default := dict "ca" $ca "serverName" (printf "%s.%s.svc" .name $.Release.Namespace) }}
    tlsConfig: {{- $.Values.monitoring.tlsConfig | default $default | toYaml | nindent 6 }}
    {{- end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "grantline.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "grantline.labels" . | fromYaml | merge (dict) .Values.monitoring.labels | toYaml | nindent 4 }}
spec:
  groups:
  {{- $wanted := dict
        "grantline-fleet" (without .Values.roles "bridge" "sink" "notify")
        "grantline-topics" .Values.roles
        "grantline-clusters" (without .Values.roles "topology" "serve" "notify")
        "grantline-notify" (has "notify" .Values.roles) }}
  {{- range (.Files.Get "files/alerts.yaml" | fromYaml).groups }}
  {{- if get $wanted .name }}
  {{- range .rules }}
  {{- $_ := replace "docs/reference/runbook.md" $.Values.monitoring.runbookUrl .annotations.runbook_url | set .annotations "runbook_url" }}
  {{- end }}
  {{- list . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
{{- end }}
