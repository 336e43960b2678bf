# For promtool test rules. Each alert is silent after 20 minutes, and fires by the end of the hour.
rule_files: [../helm/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="refinery-service", instance="a"}', values: 1x20 0x40}
      - {series: 'up{job="other", instance="b"}', values: 0x60}
    alert_rule_test:
      - {alertname: RefineryInstanceDown, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryInstanceDown
        eval_time: 59m
        exp_alerts:
          - exp_labels: {job: refinery-service, instance: a, severity: warning}
            exp_annotations: {summary: "refinery-service at a does not answer"}

  - interval: 1m
    input_series:
      - {series: 'refinery_control_active{instance="a"}', values: 1x20 stale}
      - {series: 'refinery_control_active{instance="b"}', values: 0x20 stale}
    alert_rule_test:
      - {alertname: RefineryNoController, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryNoController
        eval_time: 59m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No instance is the controller"}

  - interval: 1m
    input_series:
      - {series: 'jvm_gc_live_data_size_bytes{job="refinery-service", instance="a"}', values: 80x20 95x40}
      - {series: 'jvm_gc_max_data_size_bytes{job="refinery-service", instance="a"}', values: 100x60}
    alert_rule_test:
      - {alertname: RefineryHeapFull, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryHeapFull
        eval_time: 59m
        exp_alerts:
          - exp_labels: {job: refinery-service, instance: a, severity: warning}
            exp_annotations: {summary: "The heap of a stays nearly full"}

  - interval: 1m
    input_series:
      - {series: 'http_server_requests_seconds_count{job="refinery-service", status="500"}', values: 1x20 1+2x40}
      - {series: 'http_server_requests_seconds_count{job="refinery-service", status="400"}', values: 0+9x60}
    alert_rule_test:
      - {alertname: RefineryRequestsFailing, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryRequestsFailing
        eval_time: 59m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The API keeps answering with errors of its own"}

  - interval: 1m
    input_series:
      - {series: 'refinery_flow_state{flow="f", state="failed"}', values: 0x20 1x40}
    alert_rule_test:
      - {alertname: RefineryFlowFailed, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryFlowFailed
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, severity: critical}
            exp_annotations: {summary: "The flow f has failed"}

  - interval: 1m
    input_series:
      - {series: 'refinery_flow_state{flow="f", state="waiting"}', values: 0x15 1x45}
    alert_rule_test:
      - {alertname: RefineryFlowWaiting, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryFlowWaiting
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, severity: warning}
            exp_annotations: {summary: "The flow f has waited for 10 minutes"}

  - interval: 1m
    input_series:
      - {series: 'refinery_flow_lag{flow="f"}', values: 5x60}
      - {series: 'refinery_records_pending{flow="f"}', values: 0x60}
      - {series: 'refinery_records_total{flow="f", fate="out"}', values: 0x60}
      - {series: 'refinery_records_total{flow="f", fate="filtered"}', values: 0+1x20 20x40}
      - {series: 'refinery_flow_state{flow="f", state="running"}', values: 1x60}
    alert_rule_test:
      - {alertname: RefineryFlowStalled, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryFlowStalled
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, severity: critical}
            exp_annotations: {summary: "The flow f has records, and ends none"}

  - interval: 1m
    input_series:
      - {series: 'refinery_flow_lag{flow="f"}', values: 900000-9000x20 720000+9000x40}
      - {series: 'refinery_flow_state{flow="f", state="running"}', values: 1x60}
      - {series: 'refinery_flow_lag{flow="paused"}', values: 900000+9000x60}
      - {series: 'refinery_flow_state{flow="paused", state="running"}', values: 0x60}
    alert_rule_test:
      - {alertname: RefineryLagGrowing, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryLagGrowing
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, severity: warning}
            exp_annotations: {summary: "The flow f is falling behind"}

  - interval: 1m
    input_series:
      - {series: 'refinery_records_read_total{flow="f"}', values: 0+100x60}
      - {series: 'refinery_records_total{flow="f", fate="rejected"}', values: 0+10x20 250+50x40}
    alert_rule_test:
      - {alertname: RefineryRejectsHigh, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryRejectsHigh
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, severity: warning}
            exp_annotations: {summary: "The flow f rejects more than a fifth of its records"}

  - interval: 1m
    input_series:
      - {series: 'refinery_windows_rejected{flow="f"}', values: 0x20 3x40}
    alert_rule_test:
      - {alertname: RefineryWindowsRejected, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryWindowsRejected
        eval_time: 30m
        exp_alerts:
          - exp_labels: {flow: f, severity: warning}
            exp_annotations: {summary: "The flow f has rejected the rows of windows"}

  - interval: 1m
    input_series:
      - {series: 'refinery_flow_version{flow="f", instance="a"}', values: 1x15 2x45}
      - {series: 'refinery_flow_version{flow="f", instance="b"}', values: 1x60}
    alert_rule_test:
      - {alertname: RefineryVersionsDiffer, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryVersionsDiffer
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, severity: warning}
            exp_annotations: {summary: "An instance lacks the newest version of f"}

  - interval: 1m
    input_series:
      - {series: 'refinery_sink_state{flow="f", target="t", state="failed"}', values: 0x20 1x40}
    alert_rule_test:
      - {alertname: RefinerySinkFailed, eval_time: 20m, exp_alerts: []}
      - alertname: RefinerySinkFailed
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, target: t, severity: critical}
            exp_annotations: {summary: "f cannot write t"}

  - interval: 1m
    input_series:
      - {series: 'refinery_sink_state{flow="f", target="t", state="waiting"}', values: 0x15 1x45}
    alert_rule_test:
      - {alertname: RefinerySinkBehind, eval_time: 20m, exp_alerts: []}
      - alertname: RefinerySinkBehind
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, target: t, severity: warning}
            exp_annotations: {summary: "Rows of f wait for t"}

  - interval: 1m
    input_series:
      - {series: 'refinery_sink_lag{flow="f", target="t"}', values: 900000-9000x20 720000+9000x40}
    alert_rule_test:
      - {alertname: RefinerySinkBehind, eval_time: 20m, exp_alerts: []}
      - alertname: RefinerySinkBehind
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, target: t, severity: warning}
            exp_annotations: {summary: "Rows of f wait for t"}

  - interval: 1m
    input_series:
      - {series: 'refinery_dataset_behind{dataset="d"}', values: 0x20 1x40}
    alert_rule_test:
      - {alertname: RefineryDatasetBehind, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryDatasetBehind
        eval_time: 59m
        exp_alerts:
          - exp_labels: {dataset: d, severity: warning}
            exp_annotations: {summary: "The dataset d no longer follows its topic"}

  - interval: 1m
    input_series:
      - {series: 'refinery_profile_lag{instance="a"}', values: 0+100000x60}
    alert_rule_test:
      - {alertname: RefineryProfilesBehind, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryProfilesBehind
        eval_time: 59m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Live profiles are falling behind"}

  - interval: 1m
    input_series:
      - {series: 'refinery_profile_drift{flow="f", side="input", against="earlier", measure="vanished_columns"}', values: 0x20 2x40}
    alert_rule_test:
      - {alertname: RefineryColumnsVanished, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryColumnsVanished
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, side: input, severity: info}
            exp_annotations: {summary: "Columns have gone from the input of f"}

  - interval: 1m
    input_series:
      - {series: 'refinery_monitor_breached{flow="f", monitor="m"}', values: 0x20 1x40}
    alert_rule_test:
      - {alertname: RefineryMonitorBreached, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryMonitorBreached
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, monitor: m, severity: warning}
            exp_annotations: {summary: "The monitor m of f is breached"}

  - interval: 1m
    input_series:
      - {series: 'refinery_records_expiring{flow="f", instance="a"}', values: 0x20 5+5x40}
      - {series: 'refinery_records_missed{flow="f", instance="a"}', values: 0x20 stale}
      - {series: 'refinery_records_missed{flow="f", instance="b"}', values: _x40 80x100}
    alert_rule_test:
      - {alertname: RefineryRecordsExpiring, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryRecordsExpiring
        eval_time: 30m
        exp_alerts:
          - exp_labels: {flow: f, severity: warning}
            exp_annotations: {summary: "Records will soon expire before f has read them"}
      - {alertname: RefineryRecordsMissed, eval_time: 20m, exp_alerts: []}
      - alertname: RefineryRecordsMissed
        eval_time: 59m
        exp_alerts:
          - exp_labels: {flow: f, severity: critical}
            exp_annotations: {summary: "Records left the source before f had read them"}
      - {alertname: RefineryRecordsMissed, eval_time: 110m, exp_alerts: []}

  # The lag to scale on counts each running flow once.
  - interval: 1m
    input_series:
      - {series: 'refinery_flow_lag{flow="f", instance="a"}', values: 70x5}
      - {series: 'refinery_flow_state{flow="f", instance="a", state="running"}', values: 1x5}
      - {series: 'refinery_flow_lag{flow="f", instance="b"}', values: 70x5}
      - {series: 'refinery_flow_state{flow="f", instance="b", state="running"}', values: 1x5}
      - {series: 'refinery_flow_lag{flow="g", instance="a"}', values: 5x5}
      - {series: 'refinery_flow_state{flow="g", instance="a", state="running"}', values: 1x5}
      - {series: 'refinery_flow_lag{flow="paused", instance="a"}', values: 900x5}
      - {series: 'refinery_flow_state{flow="paused", instance="a", state="running"}', values: 0x5}
    promql_expr_test:
      - expr: namespace:refinery_running_lag:sum
        eval_time: 2m
        exp_samples: [{labels: 'namespace:refinery_running_lag:sum', value: 75}]
