# docs/operations/operations.md says what to do for each. Every instance shows a flow's whole counts, hence max.
groups:
  - name: refinery
    rules:
      # What the service scales on. More instances do nothing for a flow that is paused or failed.
      - record: namespace:refinery_running_lag:sum
        expr: >-
          sum by (namespace) (max by (namespace, flow) (
            refinery_flow_lag * ignoring (state) refinery_flow_state{state="running"}))

      - alert: RefineryInstanceDown
        expr: up{job=~"refinery-(service|profiles)"} == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.job }} at {{ $labels.instance }} does not answer"}

      - alert: RefineryNoController
        expr: >-
          max by (namespace) (max_over_time(refinery_control_active[1d]) * 0)
          unless max by (namespace) (refinery_control_active) == 1
        for: 3m
        labels: {severity: critical}
        annotations: {summary: No instance is the controller}

      - alert: RefineryHeapFull
        expr: >-
          jvm_gc_live_data_size_bytes{job=~"refinery-(service|profiles)"}
          / jvm_gc_max_data_size_bytes > 0.9
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The heap of {{ $labels.instance }} stays nearly full"}

      - alert: RefineryRequestsFailing
        expr: >-
          sum by (namespace) (rate(http_server_requests_seconds_count{job="refinery-service", status="500"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: The API keeps answering with errors of its own}

      - alert: RefineryFlowFailed
        expr: max by (namespace, flow) (refinery_flow_state{state="failed"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The flow {{ $labels.flow }} has failed"}

      - alert: RefineryFlowWaiting
        expr: max by (namespace, flow) (refinery_flow_state{state="waiting"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The flow {{ $labels.flow }} has waited for 10 minutes"}

      - alert: RefineryFlowStalled
        expr: >-
          max by (namespace, flow) (refinery_flow_lag + refinery_records_pending) > 0
          and max by (namespace, flow) (sum without (fate) (rate(refinery_records_total[5m]))) == 0
          and min by (namespace, flow) (refinery_flow_state{state="running"}) == 1
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The flow {{ $labels.flow }} has records, and ends none"}

      - alert: RefineryLagGrowing
        expr: >-
          max by (namespace, flow) (refinery_flow_lag) > 100000
          and max by (namespace, flow) (deriv(refinery_flow_lag[10m])) > 0
          and max by (namespace, flow) (refinery_flow_state{state="running"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The flow {{ $labels.flow }} is falling behind"}

      - alert: RefineryRecordsExpiring
        expr: max by (namespace, flow) (refinery_records_expiring) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Records will soon expire before {{ $labels.flow }} has read them"}

      # Compared across instances, as records may have expired while none was running.
      - alert: RefineryRecordsMissed
        expr: >-
          max by (namespace, flow) (refinery_records_missed) > (
            max by (namespace, flow) (last_over_time(refinery_records_missed[7d] offset 1h))
            or max by (namespace, flow) (refinery_records_missed) * 0)
        labels: {severity: critical}
        annotations: {summary: "Records left the source before {{ $labels.flow }} had read them"}

      - alert: RefineryRejectsHigh
        expr: >-
          max by (namespace, flow) (rate(refinery_records_total{fate="rejected"}[10m]))
          / max by (namespace, flow) (rate(refinery_records_read_total[10m])) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The flow {{ $labels.flow }} rejects more than a fifth of its records"}

      - alert: RefineryWindowsRejected
        expr: max by (namespace, flow) (delta(refinery_windows_rejected[1h])) > 0
        labels: {severity: warning}
        annotations: {summary: "The flow {{ $labels.flow }} has rejected the rows of windows"}

      - alert: RefineryVersionsDiffer
        expr: >-
          max by (namespace, flow) (refinery_flow_version)
          != min by (namespace, flow) (refinery_flow_version)
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "An instance lacks the newest version of {{ $labels.flow }}"}

      - alert: RefinerySinkFailed
        expr: max by (namespace, flow, target) (refinery_sink_state{state="failed"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.flow }} cannot write {{ $labels.target }}"}

      - alert: RefinerySinkBehind
        expr: >-
          max by (namespace, flow, target) (refinery_sink_state{state="waiting"}) == 1
          or (
            max by (namespace, flow, target) (refinery_sink_lag) > 100000
            and max by (namespace, flow, target) (deriv(refinery_sink_lag[10m])) > 0)
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Rows of {{ $labels.flow }} wait for {{ $labels.target }}"}

      - alert: RefineryDatasetBehind
        expr: max by (namespace, dataset) (refinery_dataset_behind) == 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The dataset {{ $labels.dataset }} no longer follows its topic"}

      - alert: RefineryProfilesBehind
        expr: >-
          sum by (namespace) (refinery_profile_lag) > 1000000
          and sum by (namespace) (deriv(refinery_profile_lag[10m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: Live profiles are falling behind}

      - alert: RefineryColumnsVanished
        expr: >-
          max by (namespace, flow, side) (refinery_profile_drift{against="earlier", measure="vanished_columns", side="input"}) > 0
        for: 30m
        labels: {severity: info}
        annotations: {summary: "Columns have gone from the input of {{ $labels.flow }}"}

      - alert: RefineryMonitorBreached
        expr: max by (namespace, flow, monitor) (refinery_monitor_breached) == 1
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "The monitor {{ $labels.monitor }} of {{ $labels.flow }} is breached"}
