rule_files: [../../docs/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: 'apportion_role_limit_used_ratio{cluster="c",role="ci",resource="cpu",instance="a"}'
        values: "0.95x30"
      - series: 'apportion_role_limit_used_ratio{cluster="c",role="ci",resource="cpu",instance="b"}'
        values: "0.95x30"
      - series: 'apportion_role_limit_used_ratio{cluster="c",role="web",resource="cpu",instance="a"}'
        values: "0.89x30"
    alert_rule_test:
      - { alertname: ApportionRoleNearLimit, eval_time: 10m, exp_alerts: [] }
      - alertname: ApportionRoleNearLimit
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, cluster: c, role: ci, resource: cpu }
            exp_annotations:
              summary: ci in c is at 95% of its cpu limit.

  - interval: 1m
    input_series:
      - series: 'apportion_cluster_owed{cluster="c",resource="cpu"}'
        values: "8x40"
      - series: 'apportion_cluster_free{cluster="c",resource="cpu"}'
        values: "8x19 7x20"
    alert_rule_test:
      - { alertname: ApportionGuaranteesUnbacked, eval_time: 19m, exp_alerts: [] }
      - alertname: ApportionGuaranteesUnbacked
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical, cluster: c, resource: cpu }
            exp_annotations:
              summary: The nodes of c have less cpu free than guarantees are owed.

  - interval: 1m
    input_series:
      - series: 'apportion_role_oldest_wait_seconds{cluster="c",role="ci"}'
        values: "0+60x40"
    alert_rule_test:
      - { alertname: ApportionLongWait, eval_time: 30m, exp_alerts: [] }
      - alertname: ApportionLongWait
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning, cluster: c, role: ci }
            exp_annotations:
              summary: A task of ci in c has waited 40m 0s.

  - interval: 1m
    input_series:
      - series: 'apportion_cluster_refreshed_timestamp_seconds{cluster="c"}'
        values: "0x120"
    alert_rule_test:
      - { alertname: ApportionMirrorStale, eval_time: 60m, exp_alerts: [] }
      - alertname: ApportionMirrorStale
        eval_time: 90m
        exp_alerts:
          - exp_labels: { severity: warning, cluster: c }
            exp_annotations:
              summary: The observed cluster c was last refreshed 1h 30m 0s ago.

  - interval: 1m
    input_series:
      - series: 'apportion_database_up{instance="a"}'
        values: "1x4 0x10"
    alert_rule_test:
      - { alertname: ApportionDatabaseDown, eval_time: 6m, exp_alerts: [] }
      - alertname: ApportionDatabaseDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations:
              summary: a cannot reach its database.
