apiVersion: 1
providers:
  - {name: Refinery, type: file, options: {path: /etc/grafana/dashboards}}
