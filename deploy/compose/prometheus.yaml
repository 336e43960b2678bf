global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: refinery-service
    metrics_path: /q/metrics
    authorization: {credentials_file: /prometheus/token}
    static_configs: [{targets: ["service:8080"]}]
  - job_name: refinery-profiles
    metrics_path: /q/metrics
    authorization: {credentials_file: /prometheus/token}
    static_configs: [{targets: ["profiles:8082"]}]
