{{- if not .Values.workspace.existingClaim -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "refinery.workspace" . }}
  labels:
    {{- include "refinery.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ .Values.workspace.accessMode }}]
  {{- with .Values.workspace.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ .Values.workspace.size }}}
{{- end }}
