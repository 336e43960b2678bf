# The whole stack on one machine, published on loopback only. docs/operations/operations.md says how to start it.
x-refinery: &refinery
  image: refinery:local
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  # RocksDB and the codecs unpack native libraries here.
  tmpfs: ["/tmp:exec,mode=1777"]
  restart: unless-stopped
  depends_on:
    kafka: {condition: service_healthy}

x-settings: &settings
  QUARKUS_HTTP_HOST: 0.0.0.0
  QUARKUS_LOG_CONSOLE_JSON_ENABLED: "true"
  REFINERY_DATA: /var/lib/refinery/state
  REFINERY_KAFKA_BOOTSTRAP_SERVERS: kafka:19092
  REFINERY_REGISTRY_URL: http://registry:8081
  REFINERY_ACCESS_HOSTS: service,profiles
  REFINERY_ACCESS_SERVICE_TOKEN: ${SERVICE_TOKEN:?see docs/operations/operations.md}
  REFINERY_ACCESS_METRICS_TOKEN: ${METRICS_TOKEN:?see docs/operations/operations.md}

services:
  kafka:
    image: apache/kafka:4.2.2
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://localhost:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_MS: -1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/localhost/19092"]
      interval: 5s
      retries: 30

  registry:
    image: confluentinc/cp-schema-registry:8.0.0
    ports: ["127.0.0.1:8081:8081"]
    restart: unless-stopped
    depends_on:
      kafka: {condition: service_healthy}
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: kafka:19092

  service:
    <<: *refinery
    build: .
    command: [java, -Xmx2g, -jar, /opt/refinery/service/quarkus-run.jar]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["service:/var/lib/refinery/state", "workspace:/var/lib/refinery/workspace"]
    environment:
      <<: *settings
      REFINERY_WORKSPACE: /var/lib/refinery/workspace
      REFINERY_ACCESS_TOKEN: ${REFINERY_TOKEN:?see docs/operations/operations.md}
      REFINERY_PROFILES_URL: http://profiles:8082
      REFINERY_CONNECT_URL: http://refinery:${CONNECT_PASSWORD:?see docs/operations/operations.md}@connect:8083

  profiles:
    <<: *refinery
    command: [java, -Xmx1536m, -jar, /opt/refinery/profiles/quarkus-run.jar]
    volumes: ["profiles:/var/lib/refinery/state"]
    environment:
      <<: *settings
      REFINERY_PROFILES_ADDRESS: profiles:8082

  connect:
    <<: *refinery
    command: [java, -Xmx1g, -cp, /opt/refinery/connect/local-servers.jar, io.refinery.local.connect.ClusterConnect]
    volumes: ["workspace:/var/lib/refinery/workspace"]
    environment:
      REFINERY_KAFKA_BOOTSTRAP_SERVERS: kafka:19092
      REFINERY_CONNECT_PASSWORD: ${CONNECT_PASSWORD:?see docs/operations/operations.md}
      REFINERY_WORKER_PLUGIN_PATH: /opt/refinery/sinks
      REFINERY_WORKER_REST_ADVERTISED_HOST_NAME: connect

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped
    # Prometheus reads a token from a file, never from a variable.
    entrypoint:
      - sh
      - -c
      - printf %s "$$METRICS_TOKEN" >/prometheus/token && exec prometheus --config.file=/etc/prometheus/prometheus.yaml
    environment:
      METRICS_TOKEN: ${METRICS_TOKEN:?see docs/operations/operations.md}
    volumes:
      - prometheus:/prometheus
      - ./deploy/compose/prometheus.yaml:/etc/prometheus/prometheus.yaml:ro
      - ./helm/alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?see docs/operations/operations.md}
    volumes:
      - ./deploy/compose/datasource.yaml:/etc/grafana/provisioning/datasources/refinery.yaml:ro
      - ./deploy/compose/dashboards.yaml:/etc/grafana/provisioning/dashboards/refinery.yaml:ro
      - ./helm/dashboards:/etc/grafana/dashboards:ro

volumes:
  kafka:
  service:
  profiles:
  workspace:
  prometheus:
