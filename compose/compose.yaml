# A trial of the whole system, with each role apart. See docs/guides/install.md.
# Whatever starts before what it needs exits, and is started again.
name: grantline

x-role: &role
  build: ..
  restart: unless-stopped
  mem_limit: 1g
  environment:
    GRANTLINE_KAFKA: kafka:9092
    GRANTLINE_HTTP: :9464
  depends_on:
    kafka: {condition: service_healthy}
    credentials: {condition: service_completed_successfully}

x-kubectl: &kubectl
  build: kubernetes
  entrypoint: [kubectl]
  environment:
    KUBECONFIG: /credentials/admin.kubeconfig
  volumes:
  - credentials:/credentials:ro
  - ../deploy:/deploy:ro
  - ../examples:/examples:ro
  depends_on: [apiserver]

services:
  bridge:
    <<: *role
    command: [bridge, --kubeconfig=/credentials/bridge.kubeconfig]
    volumes: [credentials:/credentials:ro]
  topology:
    <<: *role
    command: [topology]
    volumes: [topology:/var/lib/grantline]
  sink:
    <<: *role
    command: [sink, --kubeconfig=/credentials/sink.kubeconfig, --write=all]
    volumes: [credentials:/credentials:ro]
  serve:
    <<: *role
    command: [serve, --kubeconfig=/credentials/serve.kubeconfig, --auth=kubernetes]
    volumes: [credentials:/credentials:ro]
    ports: [127.0.0.1:9464:9464]

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/kafka/9092"]
      interval: 2s
      retries: 60
    volumes: [kafka:/var/lib/kafka/data]

  # A Kubernetes API without nodes or controllers.
  credentials:
    build: kubernetes
    command: [bash, /credentials.sh, /credentials, apiserver]
    volumes: [credentials:/credentials]
  etcd:
    build: kubernetes
    environment:
      ETCD_UNSUPPORTED_ARCH: arm64
    restart: unless-stopped
    command:
    - etcd
    - --data-dir=/data
    - --listen-client-urls=http://0.0.0.0:2379
    - --advertise-client-urls=http://etcd:2379
    volumes: [etcd:/data]
  apiserver:
    build: kubernetes
    restart: unless-stopped
    command:
    - kube-apiserver
    - --etcd-servers=http://etcd:2379
    - --endpoint-reconciler-type=none
    - --service-cluster-ip-range=10.0.0.0/24
    - --tls-cert-file=/credentials/server.crt
    - --tls-private-key-file=/credentials/server.key
    - --token-auth-file=/credentials/tokens.csv
    - --authorization-mode=RBAC
    - --service-account-issuer=https://apiserver:6443
    - --service-account-key-file=/credentials/service-accounts.key
    - --service-account-signing-key-file=/credentials/service-accounts.key
    volumes: [credentials:/credentials:ro]
    depends_on:
      etcd: {condition: service_started}
      credentials: {condition: service_completed_successfully}
  # The examples fail until their CRDs are served, so this takes at least two rounds.
  seed:
    <<: *kubectl
    restart: on-failure
    command: [apply, --server-side, -f, /deploy/trial, -f, /deploy/rbac.yaml, -f, /bindings.yaml, -f, /examples]
  # docker compose run --rm kubectl get releases -A
  kubectl:
    <<: *kubectl
    profiles: [tools]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
    - ./prometheus/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
    - ../deploy/helm/grantline/files/alerts.yaml:/etc/grantline/alerts.yaml:ro
    ports: [127.0.0.1:9090:9090]
  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grantline/dashboard.json
    volumes:
    - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/datasource.yaml:ro
    - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/provider.yaml:ro
    - ./grafana/dashboard.json:/etc/grantline/dashboard.json:ro
    ports: [127.0.0.1:3000:3000]

volumes:
  credentials:
  etcd:
  kafka:
  topology:
