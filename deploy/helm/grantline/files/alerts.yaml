# The alerts of both the chart and the Compose stack. compose/prometheus has their tests.
groups:
# From topology, serve or run. Every replica reports the whole fleet.
- name: grantline-fleet
  rules:
  # The counter misses what happens during a restart, and the timestamp what a backlog has delayed.
  - alert: GrantlineAccessRevoked
    expr: |
      max by (cluster) (increase(grantline_revocations_total{in_use="true"}[10m])) > 0
      or time() - max by (cluster) (grantline_last_revocation_timestamp_seconds{in_use="true"}) < 600
    labels: {severity: warning}
    annotations:
      summary: Objects in {{ $labels.cluster }} lost access when a ReferenceGrant was taken away.
      runbook_url: docs/reference/runbook.md#grantlineaccessrevoked
  - alert: GrantlineClusterSilent
    expr: |
      min by (cluster) (grantline_last_heard_seconds) > 60
      unless max by (cluster) (grantline_file_fed) == 1
    for: 1m
    labels: {severity: critical}
    annotations:
      summary: Nothing is recorded or enforced in {{ $labels.cluster }}.
      runbook_url: docs/reference/runbook.md#grantlineclustersilent
  # A busy cluster is often a few records behind, but not at every look.
  - alert: GrantlineTopologyBehind
    expr: min by (cluster) (grantline_lag_records) > 0
    for: 5m
    labels: {severity: critical}
    annotations:
      summary: The topology is not keeping up with the log of {{ $labels.cluster }}.
      runbook_url: docs/reference/runbook.md#grantlinetopologybehind
  - alert: GrantlineDeadLetters
    expr: sum(increase(grantline_dead_letters_total[10m])) > 0
    labels: {severity: warning}
    annotations:
      summary: The log has records that could not be applied.
      runbook_url: docs/reference/runbook.md#grantlinedeadletters
  - alert: GrantlineMirrorDown
    expr: max(grantline_mirror_up) == 0
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: The trail is not being mirrored for the Schema Registry's consumers.
      runbook_url: docs/reference/runbook.md#grantlinemirrordown
  - alert: GrantlineAbsent
    expr: absent(grantline_last_heard_seconds)
    for: 5m
    labels: {severity: critical}
    annotations:
      summary: Nothing reports on the fleet, so no revocation would raise an alert.
      runbook_url: docs/reference/runbook.md#grantlineabsent
# From every role. A repair takes seconds, so this stays for an hour, until somebody has seen it.
- name: grantline-topics
  rules:
  - alert: GrantlineTopicLost
    expr: |
      time() - max by (topic) (grantline_topic_lost_timestamp_seconds > 0) < 3600
    labels: {severity: warning}
    annotations:
      summary: The Kafka topic {{ $labels.topic }} was deleted.
      runbook_url: docs/reference/runbook.md#grantlinetopiclost
# From bridge, sink or run.
- name: grantline-clusters
  rules:
  - alert: GrantlineNotReady
    expr: min by (cluster, role) (grantline_ready) == 0
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: A {{ $labels.role }} of {{ $labels.cluster }} is not doing its work.
      runbook_url: docs/reference/runbook.md#grantlinenotready
  - alert: GrantlineWritesStuck
    expr: max by (cluster) (grantline_sink_unwritten) > 0
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: Objects in {{ $labels.cluster }} do not show what their grants allow.
      runbook_url: docs/reference/runbook.md#grantlinewritesstuck
  - alert: GrantlineDisagreement
    expr: sum by (cluster) (increase(grantline_sink_disagreements_total[15m])) > 10
    labels: {severity: warning}
    annotations:
      summary: Another controller in {{ $labels.cluster }} keeps rewriting Grantline's conditions.
      runbook_url: docs/reference/runbook.md#grantlinedisagreement
  - alert: GrantlineWatchBehind
    expr: sum by (cluster) (increase(grantline_sink_unconfirmed_total[5m])) > 10
    labels: {severity: warning}
    annotations:
      summary: The API server of {{ $labels.cluster }} contradicts the log.
      runbook_url: docs/reference/runbook.md#grantlinewatchbehind
  # Every edit that renames an object holds the old one for a moment.
  - alert: GrantlineTemplateHeld
    expr: max by (cluster) (grantline_held_templates) > 0
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: An edit of a GrantTemplate in {{ $labels.cluster }} is being held back.
      runbook_url: docs/reference/runbook.md#grantlinetemplateheld
  - alert: GrantlineGrantExpiring
    expr: max by (cluster) (grantline_expiring_grants_in_use) > 0
    labels: {severity: warning}
    annotations:
      summary: A grant that is in use in {{ $labels.cluster }} expires within a day.
      runbook_url: docs/reference/runbook.md#grantlinegrantexpiring
  - alert: GrantlineExpiryInvalid
    expr: max by (cluster) (grantline_invalid_expiries) > 0
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: A grant in {{ $labels.cluster }} is meant to expire, and never will.
      runbook_url: docs/reference/runbook.md#grantlineexpiryinvalid
# From notify.
- name: grantline-notify
  rules:
  - alert: GrantlineNotifyFailing
    expr: |
      max by (job) (grantline_notify_delay_seconds) > 600
      or sum by (job) (increase(grantline_notify_refused_total[1h])) > 0
    labels: {severity: warning}
    annotations:
      summary: Openings and revocations are not reaching their receiver.
      runbook_url: docs/reference/runbook.md#grantlinenotifyfailing
