# Countersign on one host, with your own sign-in provider. It reads .env: see .env.example and docs/deploying.md.
# No password has a default, and a service that lacks one refuses to start. Ports are published on loopback only.
name: countersign

x-countersign: &countersign
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  # A service allows itself 20 s to drain.
  stop_grace_period: 25s

x-settings: &settings
  COUNTERSIGN_OIDC_ISSUER: ${OIDC_ISSUER:-}
  COUNTERSIGN_OIDC_ROLES_CLAIM: ${OIDC_ROLES_CLAIM:-}
  COUNTERSIGN_SEAM_TRANSPORT: kafka
  COUNTERSIGN_KAFKA_BROKERS: kafka:9092
  COUNTERSIGN_TEMPORAL_NAMESPACE: countersign
  COUNTERSIGN_TEMPORAL_WEB_URL: ${TEMPORAL_WEB_URL:-}

services:
  payments:
    <<: *countersign
    command: [dist/payments.js]
    restart: unless-stopped
    environment:
      <<: *settings
      COUNTERSIGN_DATABASE_URL: postgres://payments:${PAYMENTS_DATABASE_PASSWORD:-}@postgres:5432/payments
      COUNTERSIGN_OIDC_CLIENT_ID: ${PAYMENTS_CLIENT_ID:-}
      COUNTERSIGN_OIDC_CLIENT_SECRET: ${PAYMENTS_CLIENT_SECRET:-}
      COUNTERSIGN_SEAM_PEER: tasks:9090
      COUNTERSIGN_SEAM_SIGNING_KEY_FILE: /keys/payments/seam.pem
      COUNTERSIGN_SEAM_PEER_KEYS_FILE: /keys/payments/peer.pub.pem
      COUNTERSIGN_AUDIT_KEYS_FILE: /keys/payments/audit.pem
      COUNTERSIGN_TEMPORAL_ADDRESS: temporal:7233
      COUNTERSIGN_CONSOLE_URL: ${CONSOLE_URL:-}
      COUNTERSIGN_BANK_TIME_ZONE: ${BANK_TIME_ZONE:-}
    volumes: ['payments-keys:/keys/payments:ro']
    ports: ['127.0.0.1:7401:8080', '127.0.0.1:7402:9090']
    depends_on:
      keys: { condition: service_completed_successfully }
      postgres: { condition: service_healthy }
      kafka: { condition: service_healthy }
      temporal-namespace: { condition: service_completed_successfully }

  tasks:
    <<: *countersign
    command: [--max-semi-space-size=8, --heap-growing-percent=30, dist/tasks.js]
    restart: unless-stopped
    environment:
      <<: *settings
      COUNTERSIGN_DATABASE_URL: postgres://tasks:${TASKS_DATABASE_PASSWORD:-}@postgres:5432/tasks
      COUNTERSIGN_OIDC_CLIENT_ID: ${TASKS_CLIENT_ID:-}
      COUNTERSIGN_OIDC_CLIENT_SECRET: ${TASKS_CLIENT_SECRET:-}
      COUNTERSIGN_SEAM_PEER: payments:9090
      COUNTERSIGN_SEAM_SIGNING_KEY_FILE: /keys/tasks/seam.pem
      COUNTERSIGN_SEAM_PEER_KEYS_FILE: /keys/tasks/peer.pub.pem
      COUNTERSIGN_AUDIT_KEYS_FILE: /keys/tasks/audit.pem
      COUNTERSIGN_CONSOLE_CLIENT_ID: ${CONSOLE_CLIENT_ID:-}
      COUNTERSIGN_PAYMENTS_URL: ${PAYMENTS_URL:-}
    volumes: ['tasks-keys:/keys/tasks:ro']
    ports: ['127.0.0.1:7400:8080']
    depends_on:
      keys: { condition: service_completed_successfully }
      postgres: { condition: service_healthy }
      kafka: { condition: service_healthy }

  keys:
    <<: *countersign
    command: [dist/cli.js, keys, /keys]
    healthcheck: { disable: true }
    volumes: ['payments-keys:/keys/payments', 'tasks-keys:/keys/tasks']

  postgres:
    image: postgres:18
    command: [-c, max_connections=300, -c, shared_buffers=512MB]
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
      PAYMENTS_DATABASE_PASSWORD: ${PAYMENTS_DATABASE_PASSWORD:-}
      TASKS_DATABASE_PASSWORD: ${TASKS_DATABASE_PASSWORD:-}
      TEMPORAL_DATABASE_PASSWORD: ${TEMPORAL_DATABASE_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql
      - ./infra/postgres/create-databases.sql:/docker-entrypoint-initdb.d/create-databases.sql:ro
    healthcheck:
      # By TCP, which is off while the databases are being made.
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 3s
      retries: 40

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    entrypoint: [sh, /infra/update-schema.sh]
    environment:
      SQL_PASSWORD: ${TEMPORAL_DATABASE_PASSWORD:-}
    volumes: ['./infra/temporal:/infra:ro']
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_DATABASE_PASSWORD:-}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /infra/dynamic-config.yaml
    volumes: ['./infra/temporal:/infra:ro']
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    entrypoint: [sh, /infra/create-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: countersign
    volumes: ['./infra/temporal:/infra:ro']
    depends_on: [temporal]

  temporal-web:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: countersign
    ports: ['127.0.0.1:7405:8080']
    depends_on: [temporal]

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      # With no replica to hold a message, the disk must have it before the producer is answered.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    volumes: ['kafka:/var/lib/kafka/data']
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, '9092']
      interval: 3s
      retries: 40

volumes:
  postgres:
  kafka:
  payments-keys:
  tasks-keys:
