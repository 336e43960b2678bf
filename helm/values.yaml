# docs/operations/operations.md describes an installation. No value is a secret: those are named by reference.

image:
  # Build the Dockerfile, and push the image where the cluster can pull it.
  repository: refinery
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required: a Secret with these keys, each of 16 or more letters and digits.
#   service-token      between the services
#   connect-password   between the service and the Connect workers
#   metrics-token      for Prometheus
#   admin-token        with access.adminToken
#   session-key        with access.oidc
secret: ""

kafka:
  # Required: HOST:PORT, with commas between.
  bootstrapServers: ""
  # Settings of every client, such as security.protocol: SASL_SSL.
  settings: {}
  # The same from Secrets, such as sasl.jaas.config: {name: kafka, key: jaas}.
  secretSettings: {}
  # A Secret whose keys become files in /etc/refinery/kafka, for trust and key stores.
  filesSecret: ""

# Leave these empty if you have no schema registry. A URL with a password belongs in a Secret: {name, key}.
registry:
  url: ""
  urlSecret: {}

# At least one way in is needed.
access:
  adminToken: true
  # A Secret whose key access.yaml lists tokens and groups.
  fileSecret: ""
  oidc:
    issuer: ""
    clientId: ""
    clientSecret: {}
    audience: ""
    rolesClaim: ""
  # More DNS names to answer to, beside the Ingress's and the Services'.
  hosts: []

# Secrets whose keys, REFINERY_SECRET_* and REFINERY_CONNECTION_*, go to the service and the workers.
connectionSecrets: []

# Users' files. The service and the workers share it, and it outlasts the release.
workspace:
  existingClaim: ""
  size: 20Gi
  storageClass: ""
  # ReadWriteOnce will do only on a cluster of one node.
  accessMode: ReadWriteMany

# A volume with plugins' jars, such as persistentVolumeClaim: {claimName: plugins}.
plugins: {}

service:
  replicas: 2
  heap: 2g
  javaOptions: []
  # How many other instances keep a copy of each flow's state, ready to take over.
  standbys: 0
  # Each run is a process beside the heap, within the same memory limit.
  jobs:
    atOnce: 1
    mostMemory: 2g
  resources:
    requests: {cpu: "1", memory: 4Gi}
    limits: {memory: 6Gi}
  state:
    size: 20Gi
    storageClass: ""
  # Needs an adapter that serves the metric from Prometheus.
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 6
    metric: refinery_running_lag
    lagPerReplica: 100000
  env: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

profiles:
  enabled: true
  replicas: 1
  heap: 1536m
  javaOptions: []
  retention: 14d
  resources:
    requests: {cpu: 500m, memory: 2Gi}
    limits: {memory: 2560Mi}
  state:
    size: 10Gi
    storageClass: ""
  env: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

connect:
  enabled: true
  # In place of the chart's workers: the URL of an existing cluster, from a Secret, {name, key}.
  urlSecret: {}
  replicas: 1
  heap: 1g
  javaOptions: []
  # Worker settings, such as config.storage.replication.factor: "3".
  settings: {}
  # A volume with other connectors' plugins.
  plugins: {}
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1536Mi}
  env: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

# The pods' /tmp: uploads, datasets' indexes, and files that sinks have not finished.
scratchSize: 8Gi

# Set the ids to null where the cluster chooses them, as OpenShift does.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

serviceAccount:
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

monitoring:
  # These two need the Prometheus operator.
  serviceMonitor: false
  alerts: false
  interval: 30s
  # What the operator selects by.
  labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboards: false
  dashboardLabels:
    grafana_dashboard: "1"
