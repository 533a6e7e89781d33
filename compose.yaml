# A shared server, with HTTPS. docs/deploying.md says what to put in .env.
name: drugreviews

x-drugreviews: &drugreviews
  build: .
  restart: unless-stopped
  init: true
  environment:
    DRUGREVIEWS_URL: https://${DOMAIN:?Set DOMAIN in .env}
    DRUGREVIEWS_WEB_PROCESSES: ${DRUGREVIEWS_WEB_PROCESSES:-4}
    DRUGREVIEWS_WORKERS: ${DRUGREVIEWS_WORKERS:-2}
    DATABASE_URL: postgres://drugreviews@database/drugreviews
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    CELERY_BROKER_URL: redis://broker:6379/0
  volumes:
    - home:/data # the secret key
  depends_on:
    database: {condition: service_healthy}
    broker: {condition: service_started}

services:
  web:
    <<: *drugreviews
    command: drugreviews serve --host 0.0.0.0 --no-worker
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *drugreviews
    command: drugreviews worker

  database:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    command: postgres -c max_connections=200
    environment:
      POSTGRES_USER: drugreviews
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username drugreviews
      interval: 5s
      retries: 12

  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # lost messages are sent again from the database

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN:?Set DOMAIN in .env} --to web:8000
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data

volumes:
  home:
  database:
  certificates:
