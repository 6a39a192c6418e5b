# Two workers on Postgres and Redis, behind Caddy. Set SMALLHOURS_PUBLIC_URL and POSTGRES_PASSWORD in deploy/.env.
name: smallhours

services:
  # One worker a container, so that Caddy can keep a table's sockets on one of them.
  app: &worker
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      SMALLHOURS_PUBLIC_URL: ${SMALLHOURS_PUBLIC_URL:?set it in deploy/.env, such as https://play.example.org}
      SMALLHOURS_TABLE_STARTERS: ${SMALLHOURS_TABLE_STARTERS:-anyone}
      SMALLHOURS_OTHER_HOSTS: ${SMALLHOURS_OTHER_HOSTS:-}
      SMALLHOURS_LIMIT_SCALE: ${SMALLHOURS_LIMIT_SCALE:-}
      SMALLHOURS_CAMPAIGN_LOG_MB: ${SMALLHOURS_CAMPAIGN_LOG_MB:-}
      SMALLHOURS_SERVER_LOG_MB: ${SMALLHOURS_SERVER_LOG_MB:-}
      SMALLHOURS_CAMPAIGN_PICTURES_MB: ${SMALLHOURS_CAMPAIGN_PICTURES_MB:-}
      SMALLHOURS_SERVER_PICTURES_MB: ${SMALLHOURS_SERVER_PICTURES_MB:-}
      SMALLHOURS_NOTICES: ${SMALLHOURS_NOTICES:-}
      SMALLHOURS_ACCESS_LOG: ${SMALLHOURS_ACCESS_LOG:-}
      SECRET_KEY: ${SECRET_KEY:-}
      DATABASE_URL: postgres://smallhours@postgres/smallhours
      # Apart from the URL, so that any character may be in it.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      REDIS_URL: redis://redis:6379/0
      # No port is published, so only Caddy can say who a visitor is.
      FORWARDED_ALLOW_IPS: "*"
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy
    stop_grace_period: 30s
    restart: unless-stopped

  app2: *worker

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: smallhours
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, smallhours]
      interval: 5s
      retries: 12
    restart: unless-stopped

  redis:
    image: redis:7
    # It only carries news between workers, so there is nothing to save.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      SMALLHOURS_PUBLIC_URL: ${SMALLHOURS_PUBLIC_URL}
      SMALLHOURS_WORKERS: app:8000 app2:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    depends_on:
      - app
      - app2
    restart: unless-stopped

volumes:
  data:
  postgres:
  caddy:
