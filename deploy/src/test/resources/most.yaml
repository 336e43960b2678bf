secret: refinery
image: {repository: registry.example.com/refinery, tag: "1.0", pullSecrets: [pull]}
kafka:
  bootstrapServers: a:9093,b:9093
  settings:
    security.protocol: SASL_SSL
    sasl.mechanism: SCRAM-SHA-512
    ssl.truststore.type: PEM
    ssl.truststore.location: /etc/refinery/kafka/ca.crt
  secretSettings:
    sasl.jaas.config: {name: kafka-user, key: jaas}
  filesSecret: kafka-ca
registry:
  urlSecret: {name: registry, key: url}
access:
  adminToken: false
  fileSecret: access
  oidc:
    issuer: https://id.example.com
    clientId: refinery
    clientSecret: {name: oidc, key: secret}
    audience: refinery
    rolesClaim: groups
  hosts: [refinery.internal]
connectionSecrets: [warehouse]
workspace: {storageClass: shared}
plugins: {persistentVolumeClaim: {claimName: plugins}}
service:
  javaOptions: ["-XX:+UseParallelGC"]
  state: {storageClass: fast}
  autoscaling: {enabled: true, lagPerReplica: 2000000}
  env: [{name: REFINERY_TYPES, value: infer}]
  podAnnotations: {team: data}
  nodeSelector: {pool: data}
  tolerations: [{key: data, operator: Exists}]
profiles:
  env: [{name: REFINERY_PROFILES_PARTITIONS, value: "8"}]
connect:
  settings: {config.storage.replication.factor: "3", plugin.discovery: service_load}
  plugins: {persistentVolumeClaim: {claimName: connectors}}
  env: [{name: TZ, value: UTC}]
serviceAccount: {annotations: {role: refinery}}
ingress:
  enabled: true
  className: web
  host: refinery.example.com
  tlsSecret: tls
  annotations: {team: data}
monitoring: {serviceMonitor: true, alerts: true, dashboards: true, labels: {release: prometheus}}
