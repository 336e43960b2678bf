{{- /* A pod's template up to its containers. */ -}}
{{- define "refinery.pod" -}}
{{- $root := first . -}}
{{- $own := index $root.Values (last .) -}}
metadata:
  labels:
    {{- include "refinery.selector" . | nindent 4 }}
  {{- with $own.podAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  serviceAccountName: {{ include "refinery.name" $root }}
  automountServiceAccountToken: false
  {{- /* A Service named refinery-kafka would otherwise turn into Kafka settings. */}}
  enableServiceLinks: false
  terminationGracePeriodSeconds: 60
  securityContext:
    {{- toYaml $root.Values.podSecurityContext | nindent 4 }}
  {{- with $root.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- with $own.nodeSelector }}
  nodeSelector:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with $own.tolerations }}
  tolerations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "refinery.selector" . | nindent 10 }}
{{- end -}}

{{- /* A container up to the last of Java's options. */ -}}
{{- define "refinery.container" -}}
{{- $root := first . -}}
{{- $own := index $root.Values (last .) -}}
name: {{ last . }}
image: {{ printf "%s:%s" $root.Values.image.repository ($root.Values.image.tag | default $root.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
workingDir: /tmp
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
resources:
  {{- toYaml $own.resources | nindent 2 }}
command:
  - java
  - -Xmx{{ $own.heap }}
  {{- range $own.javaOptions }}
  - {{ quote . }}
  {{- end }}
{{- end -}}

{{- /* Liveness does not depend on Kafka, so an outage restarts nothing. */ -}}
{{- define "refinery.probes" -}}
startupProbe:
  httpGet: {path: /q/health/live, port: http}
  periodSeconds: 2
  timeoutSeconds: 5
  failureThreshold: 90
livenessProbe:
  httpGet: {path: /q/health/live, port: http}
  periodSeconds: 10
  timeoutSeconds: 10
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /q/health/ready, port: http}
  periodSeconds: 5
  timeoutSeconds: 5
{{- end -}}

{{- /* The volumes that every pod has. This and the next take the root and a volume of plugins. */ -}}
{{- define "refinery.volumes" -}}
{{- $root := first . -}}
- name: scratch
  emptyDir: {sizeLimit: {{ $root.Values.scratchSize }}}
{{- with $root.Values.kafka.filesSecret }}
- name: kafka
  secret: {secretName: {{ quote . }}}
{{- end }}
{{- with last . }}
- name: plugins
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}

{{- define "refinery.mounts" -}}
- {name: scratch, mountPath: /tmp}
{{- if (first .).Values.kafka.filesSecret }}
- {name: kafka, mountPath: /etc/refinery/kafka, readOnly: true}
{{- end }}
{{- if last . }}
- {name: plugins, mountPath: /opt/refinery/plugins, readOnly: true}
{{- end }}
{{- end -}}

{{- /* A StatefulSet's claims. Their fields cannot change later, so they carry no labels. */ -}}
{{- define "refinery.state" -}}
volumeClaimTemplates:
  - metadata:
      name: state
    spec:
      accessModes: [ReadWriteOnce]
      {{- with .storageClass }}
      storageClassName: {{ quote . }}
      {{- end }}
      resources:
        requests: {storage: {{ .size }}}
{{- end -}}

{{- /* A Service. It takes the root, the component, a suffix, the port, and whether it names pods. */ -}}
{{- define "refinery.address" -}}
{{- $root := first . -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "refinery.name" $root }}{{ index . 2 }}
  labels:
    {{- include "refinery.labels" $root | nindent 4 }}
    app.kubernetes.io/component: {{ index . 1 }}
    {{- if last . }}
    refinery.io/job: refinery-{{ index . 1 }}
    {{- end }}
spec:
  {{- if last . }}
  clusterIP: None
  publishNotReadyAddresses: true
  {{- end }}
  selector:
    {{- include "refinery.selector" (list $root (index . 1)) | nindent 4 }}
  ports:
    - {name: http, port: {{ index . 3 }}, targetPort: http}
{{- end -}}

{{- define "refinery.budget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "refinery.name" (first .) }}-{{ last . }}
  labels:
    {{- include "refinery.labels" (first .) | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "refinery.selector" . | nindent 6 }}
{{- end -}}
