# promtool test rules compose/prometheus/alerts.test.yaml
# Samples start at time 0.
rule_files: [../../deploy/helm/grantline/files/alerts.yaml]
tests:
- name: a revocation fires once, only if something lost access, and ends by itself
  interval: 1m
  input_series:
  - {series: 'grantline_revocations_total{cluster="used", in_use="true", instance="a"}', values: 0x19 1x20}
  - {series: 'grantline_revocations_total{cluster="used", in_use="true", instance="b"}', values: 0x19 1x20}
  - {series: 'grantline_last_revocation_timestamp_seconds{cluster="used", in_use="true"}', values: _x20 1190x20}
  - {series: 'grantline_revocations_total{cluster="unused", in_use="true"}', values: 0x40}
  - {series: 'grantline_revocations_total{cluster="unused", in_use="false"}', values: 0x19 1x20}
  - {series: 'grantline_last_revocation_timestamp_seconds{cluster="unused", in_use="false"}', values: _x20 1190x20}
  alert_rule_test:
  - {eval_time: 19m, alertname: GrantlineAccessRevoked}
  - eval_time: 20m
    alertname: GrantlineAccessRevoked
    exp_alerts:
    - exp_labels: {cluster: used, severity: warning}
      exp_annotations:
        summary: Objects in used lost access when a ReferenceGrant was taken away.
        runbook_url: docs/reference/runbook.md#grantlineaccessrevoked
  - {eval_time: 31m, alertname: GrantlineAccessRevoked}

- name: a revocation fires though a restart or a backlog hides it from one metric, and an old one does not
  interval: 1m
  input_series:
  - {series: 'grantline_revocations_total{cluster="restarted", in_use="true"}', values: 0x25 _x4 0x5}
  - {series: 'grantline_last_revocation_timestamp_seconds{cluster="restarted", in_use="true"}', values: _x30 1680x5}
  - {series: 'grantline_revocations_total{cluster="backlog", in_use="true"}', values: 0x29 1x5}
  - {series: 'grantline_last_revocation_timestamp_seconds{cluster="backlog", in_use="true"}', values: _x30 60x5}
  - {series: 'grantline_revocations_total{cluster="old", in_use="true"}', values: 3x25 _x4 0x5}
  - {series: 'grantline_last_revocation_timestamp_seconds{cluster="old", in_use="true"}', values: 60x35}
  promql_expr_test:
  - expr: count by (cluster) (ALERTS{alertname="GrantlineAccessRevoked", alertstate="firing"})
    eval_time: 31m
    exp_samples:
    - {labels: '{cluster="restarted"}', value: 1}
    - {labels: '{cluster="backlog"}', value: 1}

- name: a busy fleet with an air-gapped site is quiet
  interval: 1m
  input_series:
  - {series: 'grantline_last_heard_seconds{cluster="hub", instance="a"}', values: 1x20}
  - {series: 'grantline_last_heard_seconds{cluster="hub", instance="cut-off"}', values: 0+60x20}
  - {series: 'grantline_last_heard_seconds{cluster="vault"}', values: 86400+60x20}
  - {series: 'grantline_file_fed{cluster="vault"}', values: 1x20}
  - {series: 'grantline_lag_records{cluster="hub"}', values: 0x11 9 9 9 0 9 9 9 9 9}
  - {series: 'grantline_dead_letters_total', values: 4x20}
  - {series: 'grantline_mirror_up', values: 1x15 0x4}
  - {series: 'grantline_topic_lost_timestamp_seconds{topic="desired"}', values: 0x20}
  - {series: 'grantline_ready{cluster="hub", role="sink"}', values: 1x17 0x2}
  - {series: 'grantline_sink_unwritten{cluster="hub"}', values: 0x12 50000-5000x7}
  - {series: 'grantline_sink_disagreements_total{cluster="hub"}', values: 0x15 3x4}
  - {series: 'grantline_sink_unconfirmed_total{cluster="hub"}', values: 0+1x20}
  promql_expr_test:
  - {expr: 'ALERTS{alertstate="firing"}', eval_time: 20m}

- name: each lasting trouble fires its alert
  interval: 1m
  input_series:
  - {series: 'grantline_last_heard_seconds{cluster="hub"}', values: 0+60x20}
  - {series: 'grantline_file_fed{cluster="hub"}', values: 0x20}
  - {series: 'grantline_lag_records{cluster="hub"}', values: 9x20}
  - {series: 'grantline_dead_letters_total', values: 0x15 1x4}
  - {series: 'grantline_mirror_up', values: 0x20}
  - {series: 'grantline_topic_lost_timestamp_seconds{topic="desired"}', values: 0x9 600x10}
  - {series: 'grantline_ready{cluster="hub", role="sink"}', values: 0x20}
  - {series: 'grantline_sink_unwritten{cluster="hub"}', values: 1x20}
  - {series: 'grantline_sink_disagreements_total{cluster="hub"}', values: 0+2x20}
  - {series: 'grantline_sink_unconfirmed_total{cluster="hub"}', values: 0+5x20}
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - {labels: '{alertname="GrantlineClusterSilent"}', value: 1}
    - {labels: '{alertname="GrantlineTopologyBehind"}', value: 1}
    - {labels: '{alertname="GrantlineDeadLetters"}', value: 1}
    - {labels: '{alertname="GrantlineMirrorDown"}', value: 1}
    - {labels: '{alertname="GrantlineTopicLost"}', value: 1}
    - {labels: '{alertname="GrantlineNotReady"}', value: 1}
    - {labels: '{alertname="GrantlineWritesStuck"}', value: 1}
    - {labels: '{alertname="GrantlineDisagreement"}', value: 1}
    - {labels: '{alertname="GrantlineWatchBehind"}', value: 1}

- name: the loss of the metrics is an alert too
  interval: 1m
  input_series:
  - {series: 'grantline_last_heard_seconds{cluster="hub"}', values: 1x5 stale}
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 12m
    exp_samples:
    - {labels: '{alertname="GrantlineAbsent"}', value: 1}

- name: a hold fires only if it lasts
  interval: 1m
  input_series:
  - {series: 'grantline_held_templates{cluster="lasting"}', values: 1x20}
  - {series: 'grantline_held_templates{cluster="passing"}', values: 0x10 1x10}
  promql_expr_test:
  - expr: count by (cluster) (ALERTS{alertname="GrantlineTemplateHeld", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - {labels: '{cluster="lasting"}', value: 1}

- name: expiry and delivery
  interval: 1m
  input_series:
  - {series: 'grantline_expiring_grants_in_use{cluster="lent"}', values: 0x19 1}
  - {series: 'grantline_expiring_grants_in_use{cluster="quiet"}', values: 0x20}
  - {series: 'grantline_invalid_expiries{cluster="typo"}', values: 1x20}
  - {series: 'grantline_notify_delay_seconds{job="stuck"}', values: 0+60x20}
  - {series: 'grantline_notify_delay_seconds{job="slow"}', values: 30x20}
  - {series: 'grantline_notify_refused_total{job="refusing"}', values: 0x10 1x10}
  promql_expr_test:
  - expr: count by (alertname, cluster, job) (ALERTS{alertstate="firing", alertname!="GrantlineAbsent"})
    eval_time: 20m
    exp_samples:
    - {labels: '{alertname="GrantlineGrantExpiring", cluster="lent"}', value: 1}
    - {labels: '{alertname="GrantlineExpiryInvalid", cluster="typo"}', value: 1}
    - {labels: '{alertname="GrantlineNotifyFailing", job="stuck"}', value: 1}
    - {labels: '{alertname="GrantlineNotifyFailing", job="refusing"}', value: 1}
