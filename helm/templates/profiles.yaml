{{- if .Values.profiles.enabled -}}
{{- $name := include "refinery.name" . -}}
{{- $own := .Values.profiles -}}
{{- $self := list . "profiles" -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}-profiles
  labels:
    {{- include "refinery.labels" . | nindent 4 }}
spec:
  replicas: {{ $own.replicas }}
  serviceName: {{ $name }}-profiles-pods
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "refinery.selector" $self | nindent 6 }}
  template:
    {{- include "refinery.pod" $self | nindent 4 }}
      containers:
        - {{- include "refinery.container" $self | nindent 10 }}
            - -jar
            - /opt/refinery/profiles/quarkus-run.jar
          ports:
            - {name: http, containerPort: 8082}
          {{- include "refinery.probes" . | nindent 10 }}
          env:
            {{- include "refinery.serviceEnv" . | nindent 12 }}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: REFINERY_PROFILES_ADDRESS
              value: $(POD_NAME).{{ $name }}-profiles-pods.{{ .Release.Namespace }}.svc:8082
            - {name: REFINERY_PROFILES_RETENTION, value: {{ quote $own.retention }}}
            {{- with $own.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts:
            {{- include "refinery.mounts" (list . .Values.plugins) | nindent 12 }}
            - {name: state, mountPath: /var/lib/refinery/state}
      volumes:
        {{- include "refinery.volumes" (list . .Values.plugins) | nindent 8 }}
  {{- include "refinery.state" $own.state | nindent 2 }}
---
{{ include "refinery.address" (list . "profiles" "-profiles" 8082 false) }}
---
{{ include "refinery.address" (list . "profiles" "-profiles-pods" 8082 true) }}
---
{{ include "refinery.budget" $self }}
{{- end }}
