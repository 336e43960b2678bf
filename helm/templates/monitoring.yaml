{{- $name := include "refinery.name" . -}}
{{- $own := .Values.monitoring -}}
{{- $labels := merge (include "refinery.labels" . | fromYaml) $own.labels -}}
{{- if $own.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  labels:
    {{- toYaml $labels | nindent 4 }}
spec:
  jobLabel: refinery.io/job
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ quote .Release.Name }}
    matchExpressions:
      - {key: refinery.io/job, operator: Exists}
  endpoints:
    - port: http
      path: /q/metrics
      interval: {{ $own.interval }}
      authorization:
        credentials: {name: {{ quote .Values.secret }}, key: metrics-token}
{{- end }}
{{- if $own.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels:
    {{- toYaml $labels | nindent 4 }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $own.dashboards }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboards
  labels:
    {{- merge (include "refinery.labels" . | fromYaml) $own.dashboardLabels | toYaml | nindent 4 }}
data:
  {{- (.Files.Glob "dashboards/*.json").AsConfig | nindent 2 }}
{{- end }}
