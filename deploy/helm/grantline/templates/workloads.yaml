{{- range include "grantline.roles" . | fromYamlArray }}
{{- $own := get $.Values .role | default dict }}
---
apiVersion: apps/v1
kind: {{ if $own.storage }}StatefulSet{{ else }}Deployment{{ end }}
metadata:
  name: {{ .name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- toYaml .labels | nindent 4 }}
spec:
  replicas: {{ dig "replicas" 1 $own }}
  selector:
    matchLabels: {{- toYaml .labels | nindent 6 }}
  {{- if $own.storage }}
  serviceName: {{ .name }}
  podManagementPolicy: Parallel
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes: [ReadWriteOnce]
      {{- with $.Values.storageClass }}
      storageClassName: {{ quote . }}
      {{- end }}
      resources:
        requests:
          storage: {{ quote $own.storage }}
  {{- else if .alone }}
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  template:
    metadata:
      labels: {{- toYaml .labels | nindent 8 }}
      annotations: {{- toYaml $.Values.podAnnotations | nindent 8 }}
    spec:
      serviceAccountName: {{ .name }}
      automountServiceAccountToken: {{ .inCluster }}
      # A Service's variables start with GRANTLINE_ too, and would be taken for flags.
      enableServiceLinks: false
      securityContext: {{- toYaml $.Values.podSecurityContext | nindent 8 }}
      imagePullSecrets: {{- toYaml $.Values.image.pullSecrets | nindent 8 }}
      nodeSelector: {{- toYaml $.Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml $.Values.tolerations | nindent 8 }}
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {{- toYaml .labels | nindent 12 }}
      containers:
      - name: grantline
        image: {{ $.Values.image.tag | default $.Chart.AppVersion | print $.Values.image.repository ":" | quote }}
        args: {{- toYaml .args | nindent 8 }}
        env: {{- concat .env $.Values.env | toYaml | nindent 8 }}
        ports:
        - {name: http, containerPort: 9464}
        startupProbe:
          httpGet: {path: /healthz, port: http, scheme: {{ upper .scheme }}}
          periodSeconds: 2
          failureThreshold: 90
        # Never /readyz: a restart mends neither Kafka nor a cluster, and leaves a gap in the trail.
        livenessProbe:
          httpGet: {path: /healthz, port: http, scheme: {{ upper .scheme }}}
          timeoutSeconds: 5
          failureThreshold: 6
        readinessProbe:
          httpGet: {path: /readyz, port: http, scheme: {{ upper .scheme }}}
          timeoutSeconds: 5
          periodSeconds: 5
        resources: {{- toYaml $own.resources | nindent 10 }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: data, mountPath: /var/lib/grantline}
        # RocksDB and SQLite unpack their native libraries here.
        - {name: tmp, mountPath: /tmp}
        {{- range $key, $secret := .secrets }}
        - {name: {{ $key }}, mountPath: /etc/grantline/{{ $key }}, readOnly: true}
        {{- end }}
        {{- with $.Values.volumeMounts }}{{ toYaml . | nindent 8 }}{{ end }}
      volumes:
      - {name: tmp, emptyDir: {}}
      {{- if not $own.storage }}
      - {name: data, emptyDir: {}}
      {{- end }}
      {{- range $key, $secret := .secrets }}
      - {name: {{ $key }}, secret: {secretName: {{ quote $secret }}}}
      {{- end }}
      {{- with $.Values.volumes }}{{ toYaml . | nindent 6 }}{{ end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- toYaml .labels | nindent 4 }}
spec:
  selector: {{- toYaml .labels | nindent 4 }}
  {{- if eq .role "run" }}
  # The trail is wanted most while a cluster is down, and there is no other pod to ask.
  publishNotReadyAddresses: true
  {{- end }}
  ports:
  - {name: http, port: 9464, targetPort: http, appProtocol: {{ .scheme }}}
{{- end }}
