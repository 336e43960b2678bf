{{- $name := include "refinery.name" . -}}
{{- $own := .Values.service -}}
{{- $self := list . "service" -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}-service
  labels:
    {{- include "refinery.labels" . | nindent 4 }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  serviceName: {{ $name }}-service-pods
  podManagementPolicy: Parallel
  minReadySeconds: 15
  selector:
    matchLabels:
      {{- include "refinery.selector" $self | nindent 6 }}
  template:
    {{- include "refinery.pod" $self | nindent 4 }}
      containers:
        - {{- include "refinery.container" $self | nindent 10 }}
            - -jar
            - /opt/refinery/service/quarkus-run.jar
          ports:
            - {name: http, containerPort: 8080}
          {{- include "refinery.probes" . | nindent 10 }}
          # Requests keep coming for a moment after a pod is told to stop.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          {{- include "refinery.connectionSecrets" . | nindent 10 }}
          env:
            {{- include "refinery.serviceEnv" . | nindent 12 }}
            {{- include "refinery.accessEnv" . | trim | nindent 12 }}
            - {name: REFINERY_WORKSPACE, value: /var/lib/refinery/workspace}
            - {name: REFINERY_STREAMS_STANDBYS, value: {{ quote $own.standbys }}}
            - {name: REFINERY_JOBS_AT_ONCE, value: {{ quote $own.jobs.atOnce }}}
            - {name: REFINERY_JOBS_MOST_MEMORY, value: {{ quote $own.jobs.mostMemory }}}
            {{- if .Values.profiles.enabled }}
            - name: REFINERY_PROFILES_URL
              value: http://{{ $name }}-profiles.{{ .Release.Namespace }}.svc:8082
            {{- end }}
            {{- if .Values.connect.urlSecret }}
            {{- include "refinery.fromSecret" (list "REFINERY_CONNECT_URL" .Values.connect.urlSecret.name .Values.connect.urlSecret.key) | nindent 12 }}
            {{- else if .Values.connect.enabled }}
            {{- include "refinery.fromSecret" (list "CONNECT_PASSWORD" .Values.secret "connect-password") | nindent 12 }}
            - name: REFINERY_CONNECT_URL
              value: http://refinery:$(CONNECT_PASSWORD)@{{ $name }}-connect.{{ .Release.Namespace }}.svc:8083
            {{- end }}
            {{- with $own.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts:
            {{- include "refinery.mounts" (list . .Values.plugins) | nindent 12 }}
            - {name: state, mountPath: /var/lib/refinery/state}
            - {name: workspace, mountPath: /var/lib/refinery/workspace}
            {{- if .Values.access.fileSecret }}
            - {name: access, mountPath: /etc/refinery/access, readOnly: true}
            {{- end }}
      volumes:
        {{- include "refinery.volumes" (list . .Values.plugins) | nindent 8 }}
        - name: workspace
          persistentVolumeClaim: {claimName: {{ include "refinery.workspace" . | quote }}}
        {{- with .Values.access.fileSecret }}
        - name: access
          secret: {secretName: {{ quote . }}}
        {{- end }}
  {{- include "refinery.state" $own.state | nindent 2 }}
---
{{ include "refinery.address" (list . "service" "" 8080 false) }}
---
{{ include "refinery.address" (list . "service" "-service-pods" 8080 true) }}
---
{{ include "refinery.budget" $self }}
