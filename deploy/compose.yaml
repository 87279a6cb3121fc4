# One host. Ports are published on loopback only: put a TLS proxy in front. See docs/operations.md.
# It needs Compose 2.30 or later.
name: fd-advisor

x-advisor: &advisor
  image: fd-advisor
  pull_policy: never
  env_file:
    # Raw, so that a `$`, a `#` or a quote in a secret reaches the process as it was written.
    - {path: settings.env, required: false, format: raw}
  environment:
    FD_ADVISOR_DATABASE_URL: postgresql://fd_advisor@postgres/fd_advisor
    PGPASSWORD: ${RECORD_PASSWORD:?}
    FD_ADVISOR_AUDIT_KEY: ${FD_ADVISOR_AUDIT_KEY:?}
    FD_ADVISOR_PAYLOAD_KEYS: ${FD_ADVISOR_PAYLOAD_KEYS:?}
    FD_ADVISOR_BOOKING: ${FD_ADVISOR_BOOKING:?}
    FD_ADVISOR_QDRANT_URL: http://qdrant:6333
    FD_ADVISOR_QDRANT_API_KEY: ${FD_ADVISOR_QDRANT_API_KEY:?}
    FD_ADVISOR_TEMPORAL_UI_URL: ${FD_ADVISOR_TEMPORAL_UI_URL:-http://localhost:8233}
    FD_ADVISOR_METRICS_HOST: 0.0.0.0
    FD_ADVISOR_METRICS_PORT: 9464
    TEMPORAL_ADDRESS: temporal:7233
    TEMPORAL_NAMESPACE: fd-advisor
  volumes:
    - models:/var/cache/fd-advisor
    - ./certificates:/certificates:ro
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 1m

services:
  api:
    <<: *advisor
    restart: unless-stopped
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8000/readyz", timeout=8)
      interval: 15s
      timeout: 10s
      start_period: 30s
    # Not on Temporal: jobs are accepted and kept while it is down.
    depends_on:
      migrate: {condition: service_completed_successfully}

  worker:
    <<: *advisor
    command: [worker]
    restart: unless-stopped
    deploy: {replicas: 2}
    depends_on:
      migrate: {condition: service_completed_successfully}
      temporal-namespace: {condition: service_completed_successfully}
      qdrant: {condition: service_started}

  migrate:
    <<: *advisor
    command: [migrate]
    build: {context: .., dockerfile: deploy/Dockerfile}
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:15
    command: [postgres, -c, max_connections=300]
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      RECORD_PASSWORD: ${RECORD_PASSWORD:?}
      TEMPORAL_DB_PASSWORD: ${TEMPORAL_DB_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    healthcheck:
      # Over TCP, which stays closed until the first start has made the databases.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 5s
      retries: 30

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    entrypoint: [sh, /temporal-setup.sh, schema]
    environment:
      SQL_PASSWORD: ${TEMPORAL_DB_PASSWORD:?}
    volumes: ["./temporal-setup.sh:/temporal-setup.sh:ro"]
    depends_on:
      postgres: {condition: service_healthy}

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_DB_PASSWORD:?}
      BIND_ON_IP: 0.0.0.0
      # Read at the first start only. A cluster that exists keeps the number that it began with.
      NUM_HISTORY_SHARDS: ${TEMPORAL_HISTORY_SHARDS:-512}
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic.yaml
    volumes: ["./temporal-dynamic.yaml:/etc/temporal/dynamic.yaml:ro"]
    depends_on:
      temporal-schema: {condition: service_completed_successfully}

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    entrypoint: [sh, /temporal-setup.sh, namespace]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: fd-advisor
    volumes: ["./temporal-setup.sh:/temporal-setup.sh:ro"]
    depends_on: [temporal]

  temporal-ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    ports: ["127.0.0.1:8233:8080"]
    env_file:
      - {path: temporal-ui.env, required: false, format: raw}
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: fd-advisor
      TEMPORAL_DISABLE_WRITE_ACTIONS: "true"
      # The browser calls this, with the token from the UI's own sign-in.
      TEMPORAL_CODEC_ENDPOINT: ${API_URL:-http://localhost:8000}/codec
      TEMPORAL_CODEC_PASS_ACCESS_TOKEN: "true"
    volumes: ["./certificates:/certificates:ro"]
    depends_on:
      temporal-namespace: {condition: service_completed_successfully}

  qdrant:
    image: qdrant/qdrant:v1.21.0
    restart: unless-stopped
    environment:
      QDRANT__SERVICE__API_KEY: ${FD_ADVISOR_QDRANT_API_KEY:?}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yaml:/etc/prometheus/alerts.yaml:ro

volumes:
  models:
  postgres:
  prometheus:
  qdrant:
