{{- if and .Values.connect.enabled (not .Values.connect.urlSecret) -}}
{{- $name := include "refinery.name" . -}}
{{- $own := .Values.connect -}}
{{- $self := list . "connect" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-connect
  labels:
    {{- include "refinery.labels" . | nindent 4 }}
spec:
  replicas: {{ $own.replicas }}
  selector:
    matchLabels:
      {{- include "refinery.selector" $self | nindent 6 }}
  template:
    {{- include "refinery.pod" $self | nindent 4 }}
      containers:
        - {{- include "refinery.container" $self | nindent 10 }}
            - -cp
            - /opt/refinery/connect/local-servers.jar
            - io.refinery.local.connect.ClusterConnect
          ports:
            - {name: http, containerPort: 8083}
          # Its health depends on Kafka, and an outage is no reason to restart it.
          startupProbe:
            tcpSocket: {port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            tcpSocket: {port: http}
            periodSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 10
            timeoutSeconds: 10
          {{- include "refinery.connectionSecrets" . | nindent 10 }}
          env:
            {{- include "refinery.kafkaEnv" . | nindent 12 }}
            {{- include "refinery.fromSecret" (list "REFINERY_CONNECT_PASSWORD" .Values.secret "connect-password") | nindent 12 }}
            - name: REFINERY_WORKER_REST_ADVERTISED_HOST_NAME
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            {{- $settings := dict "plugin.path" "/opt/refinery/sinks" }}
            {{- if $own.plugins }}
            {{- $settings = dict "plugin.path" "/opt/refinery/sinks,/opt/refinery/plugins" "plugin.discovery" "hybrid_warn" }}
            {{- end }}
            {{- range $setting, $value := mergeOverwrite $settings $own.settings }}
            - name: REFINERY_WORKER_{{ $setting | replace "." "_" | upper }}
              value: {{ quote $value }}
            {{- end }}
            {{- with $own.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts:
            {{- include "refinery.mounts" (list . $own.plugins) | nindent 12 }}
            - {name: workspace, mountPath: /var/lib/refinery/workspace}
      volumes:
        {{- include "refinery.volumes" (list . $own.plugins) | nindent 8 }}
        - name: workspace
          persistentVolumeClaim: {claimName: {{ include "refinery.workspace" . | quote }}}
---
{{ include "refinery.address" (list . "connect" "-connect" 8083 false) }}
---
{{ include "refinery.budget" $self }}
{{- end }}
