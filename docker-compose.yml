# Dragoman on one machine. Put DRAGOMAN_SECRET_KEY in .env first: see docs/deployment.md.
name: dragoman

x-dragoman: &dragoman
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    DRAGOMAN_DATABASE_URL: postgresql://dragoman:${POSTGRES_PASSWORD:-dragoman}@postgres:5432/dragoman
    TEMPORAL_ADDRESS: temporal:7233
    DRAGOMAN_TEMPORAL_UI_URL: http://localhost:8233
    DRAGOMAN_ALLOWED_HOSTS: ${DRAGOMAN_ALLOWED_HOSTS:-localhost}
    DRAGOMAN_CDN_BUCKET: bundles
    DRAGOMAN_CDN_ENDPOINT: http://s3:8333
    DRAGOMAN_CDN_REGION: us-east-1
    DRAGOMAN_CDN_ACCESS_KEY_ID: dragoman
    DRAGOMAN_CDN_SECRET_ACCESS_KEY: ${S3_PASSWORD:-dragoman}
  depends_on:
    postgres: {condition: service_healthy}
    temporal: {condition: service_healthy}
    s3: {condition: service_started}

services:
  api:
    <<: *dragoman
    command: [api, --host=0.0.0.0, --port=8000]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/readyz').raise_for_status()"]
      interval: 15s

  worker:
    <<: *dragoman
    command: [worker]
    stop_grace_period: 30s
    deploy:
      replicas: 2

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: dragoman
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-dragoman}
      POSTGRES_DB: dragoman
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=dragoman]
      interval: 5s
      retries: 12

  temporal:
    image: temporalio/temporal:1.7.0
    restart: unless-stopped
    command:
      - server
      - start-dev
      - --ip=0.0.0.0
      - --port=7233
      - --ui-port=8233
      - --db-filename=/home/temporal/temporal.db
      - --sqlite-pragma=journal_mode=WAL
      - --sqlite-pragma=synchronous=FULL
      - --dynamic-config-value=frontend.enableServerVersionCheck=false
      - --dynamic-config-value=matching.enableFairness=true
      - --dynamic-config-value=matching.numTaskqueueReadPartitions=1
      - --dynamic-config-value=matching.numTaskqueueWritePartitions=1
      - --dynamic-config-value=history.timerProcessorMaxTimeShift="10ms"
      - --dynamic-config-value=history.transferProcessorMaxPollRPS=1000
      - --dynamic-config-value=limit.historySize.suggestContinueAsNew=16777216
      - --dynamic-config-value=limit.historySize.warn=25165824
      - --dynamic-config-value=limit.historyCount.suggestContinueAsNew=8192
    environment:
      TEMPORAL_VERSION_CHECK_DISABLED: "1"
    # Neither asks for a password, so they are published to this machine only.
    ports: ["127.0.0.1:7233:7233", "127.0.0.1:8233:8233"]
    volumes: ["temporal:/home/temporal"]
    healthcheck:
      test: [CMD, temporal, operator, cluster, health, --address=127.0.0.1:7233]
      interval: 5s
      retries: 12

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command:
      - server
      - -dir=/data
      - -master.telemetry=false
      - -master.peers=none
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=256
      - -volume.max=100
      - -s3
      - -s3.port=8333
    environment:
      AWS_ACCESS_KEY_ID: dragoman
      AWS_SECRET_ACCESS_KEY: ${S3_PASSWORD:-dragoman}
    volumes: ["s3:/data"]

volumes:
  postgres:
  temporal:
  s3:
