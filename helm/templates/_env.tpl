{{- /* A variable from a Secret. It takes the variable, the Secret's name and the key. */ -}}
{{- define "refinery.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }}}
{{- end -}}

{{- define "refinery.kafkaEnv" -}}
- name: REFINERY_KAFKA_BOOTSTRAP_SERVERS
  value: {{ .Values.kafka.bootstrapServers | quote }}
{{- range $name, $value := .Values.kafka.settings }}
- name: REFINERY_KAFKA_{{ $name | replace "." "_" | upper }}
  value: {{ $value | quote }}
{{- end }}
{{- range $name, $secret := .Values.kafka.secretSettings }}
{{ include "refinery.fromSecret" (list (printf "REFINERY_KAFKA_%s" ($name | replace "." "_" | upper)) $secret.name $secret.key) }}
{{- end }}
{{- end -}}

{{- /* What both services take. */ -}}
{{- define "refinery.serviceEnv" -}}
{{- $name := include "refinery.name" . -}}
{{- $namespace := .Release.Namespace -}}
{{- $hosts := list $name (printf "%s.%s" $name $namespace) (printf "*.%s.svc" $namespace) (printf "*.%s.svc.cluster.local" $namespace) .Values.ingress.host -}}
{{ include "refinery.kafkaEnv" . }}
{{- if .Values.registry.urlSecret }}
{{ include "refinery.fromSecret" (list "REFINERY_REGISTRY_URL" .Values.registry.urlSecret.name .Values.registry.urlSecret.key) }}
{{- else if .Values.registry.url }}
- name: REFINERY_REGISTRY_URL
  value: {{ .Values.registry.url | quote }}
{{- end }}
- {name: QUARKUS_HTTP_HOST, value: 0.0.0.0}
- {name: QUARKUS_LOG_CONSOLE_JSON_ENABLED, value: "true"}
- {name: REFINERY_DATA, value: /var/lib/refinery/state}
- {name: REFINERY_PLUGINS, value: /opt/refinery/plugins}
- name: REFINERY_ACCESS_HOSTS
  value: {{ concat $hosts .Values.access.hosts | compact | join "," | quote }}
{{ include "refinery.fromSecret" (list "REFINERY_ACCESS_SERVICE_TOKEN" .Values.secret "service-token") }}
{{ include "refinery.fromSecret" (list "REFINERY_ACCESS_METRICS_TOKEN" .Values.secret "metrics-token") }}
{{- end -}}

{{- define "refinery.accessEnv" -}}
{{- $access := .Values.access -}}
{{- if not (or $access.adminToken $access.fileSecret $access.oidc.issuer) -}}
{{- fail "nobody could sign in; set access.adminToken, access.fileSecret or access.oidc.issuer" -}}
{{- end -}}
{{- if $access.adminToken }}
{{ include "refinery.fromSecret" (list "REFINERY_ACCESS_TOKEN" .Values.secret "admin-token") }}
{{- end }}
{{- if $access.fileSecret }}
- {name: REFINERY_ACCESS_FILE, value: /etc/refinery/access/access.yaml}
{{- end }}
{{- if $access.oidc.issuer }}
- name: REFINERY_ACCESS_OIDC_ISSUER
  value: {{ $access.oidc.issuer | quote }}
- name: REFINERY_ACCESS_OIDC_CLIENT_ID
  value: {{ required "access.oidc.clientId is needed with an issuer" $access.oidc.clientId | quote }}
{{ include "refinery.fromSecret" (list "REFINERY_ACCESS_SESSION_KEY" .Values.secret "session-key") }}
{{- with $access.oidc.clientSecret }}
{{ include "refinery.fromSecret" (list "REFINERY_ACCESS_OIDC_CLIENT_SECRET" .name .key) }}
{{- end }}
{{- with $access.oidc.audience }}
- {name: REFINERY_ACCESS_OIDC_AUDIENCE, value: {{ quote . }}}
{{- end }}
{{- with $access.oidc.rolesClaim }}
- {name: REFINERY_ACCESS_OIDC_ROLES_CLAIM, value: {{ quote . }}}
{{- end }}
{{- end }}
{{- end -}}

{{- define "refinery.connectionSecrets" -}}
{{- with .Values.connectionSecrets -}}
envFrom:
  {{- range . }}
  - secretRef: {name: {{ quote . }}}
  {{- end }}
{{- end -}}
{{- end -}}
