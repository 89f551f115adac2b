# Alert rules for Apportion's /metrics. Servers that share a database report the same clusters, so
# each rule about a cluster drops the instance.
groups:
  - name: apportion
    rules:
      - alert: ApportionRoleNearLimit
        expr: max by (cluster, role, resource) (apportion_role_limit_used_ratio) >= 0.9
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.role }} in {{ $labels.cluster }} is at {{ $value | humanizePercentage }} of its {{ $labels.resource }} limit."

      - alert: ApportionGuaranteesUnbacked
        expr: max by (cluster, resource) (apportion_cluster_owed - apportion_cluster_free) > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "The nodes of {{ $labels.cluster }} have less {{ $labels.resource }} free than guarantees are owed."

      - alert: ApportionLongWait
        expr: max by (cluster, role) (apportion_role_oldest_wait_seconds) > 1800
        labels:
          severity: warning
        annotations:
          summary: "A task of {{ $labels.role }} in {{ $labels.cluster }} has waited {{ $value | humanizeDuration }}."

      - alert: ApportionMirrorStale
        expr: time() - max by (cluster) (apportion_cluster_refreshed_timestamp_seconds) > 3600
        labels:
          severity: warning
        annotations:
          summary: "The observed cluster {{ $labels.cluster }} was last refreshed {{ $value | humanizeDuration }} ago."

      - alert: ApportionDatabaseDown
        expr: apportion_database_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot reach its database."
