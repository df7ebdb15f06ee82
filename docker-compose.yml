# Moot for a team. Its settings go in .env; see docs/deployment.md.
name: moot

x-moot: &moot
  build: .
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://moot@postgres:5432/moot
    # Apart from the URL, so that its punctuation needs no escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a long random one in .env}
    REDIS_URL: redis://redis:6379/0
    MOOT_DATA_DIR: /data
    PORT: "8000"
  volumes:
    - data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 30s

services:
  migrate:
    <<: *moot
    command: [moot, migrate, --no-input]
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      disable: true
    restart: "no"

  web:
    <<: *moot
    command: [moot, serve, --host, 0.0.0.0]
    deploy:
      replicas: ${SERVERS:-1}
    # Only a proxy on this machine can reach it. Several servers take a range, such as 8000-8001.
    ports:
      - 127.0.0.1:${WEB_PORTS:-8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import http.client, os;
          c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT']));
          c.request('GET', '/ready');
          exit(c.getresponse().status != 200)
      interval: 15s
      timeout: 15s
      start_period: 60s

  worker:
    <<: *moot
    command: [moot, worker, --touch, /tmp/alive]
    deploy:
      replicas: ${WORKERS:-2}
    healthcheck:
      test: [CMD-SHELL, find /tmp/alive -mmin -1 | grep -q .]
      interval: 15s
      start_period: 60s

  postgres:
    image: postgres:15
    # Each server and worker holds up to MOOT_DATABASE_CONNECTIONS.
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: moot
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, moot]
      interval: 5s
      retries: 12
    restart: unless-stopped

  redis:
    image: redis:7
    # It only wakes things up, so it keeps nothing.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  database:
