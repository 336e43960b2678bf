apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "refinery.name" . }}
  labels:
    {{- include "refinery.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
