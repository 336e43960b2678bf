{{- /* Leaves room for the longest suffix and a StatefulSet's revision in 63 characters. */ -}}
{{- define "refinery.name" -}}
{{- $name := ternary .Release.Name (printf "%s-refinery" .Release.Name) (contains "refinery" .Release.Name) -}}
{{- $name | trunc 42 | trimSuffix "-" -}}
{{- end -}}

{{- define "refinery.labels" -}}
app.kubernetes.io/name: refinery
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- /* This and the templates in _pod.tpl take the root and a component's name, as a list. */ -}}
{{- define "refinery.selector" -}}
app.kubernetes.io/name: refinery
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "refinery.workspace" -}}
{{- .Values.workspace.existingClaim | default (printf "%s-workspace" (include "refinery.name" .)) -}}
{{- end -}}
