# Three nodes and one PostgreSQL, on one host:
#
#   deploy/make-secrets deploy/secrets a b c
#   docker compose --file deploy/compose.yaml up --build

name: holdfast

x-node: &node
  build: {context: .., dockerfile: Containerfile}
  restart: unless-stopped
  depends_on:
    postgres: {condition: service_healthy}
  # A node whose ledger hangs gives up after 12 s.
  stop_grace_period: 15s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  HOLDFAST_LEDGER_FILE: /run/secrets/ledger-url
  HOLDFAST_KEYS_FILE: /run/secrets/keys.toml
  HOLDFAST_CLUSTER: 0.0.0.0:7481
  HOLDFAST_PEERS_CA: /run/secrets/ca.pem

services:
  a:
    <<: *node
    environment:
      <<: *settings
      HOLDFAST_NODE: a
      HOLDFAST_PEERS_ADVERTISE: a:7481
      HOLDFAST_PEERS_CERTIFICATE: /run/secrets/a.pem
      HOLDFAST_PEERS_KEY: /run/secrets/a.key
    secrets: [ledger-url, keys.toml, ca.pem, a.pem, a.key]
    volumes: ["index-a:/var/lib/holdfast"]
    ports: ["127.0.0.1:7480:7480", "127.0.0.1:7479:7479"]

  b:
    <<: *node
    environment:
      <<: *settings
      HOLDFAST_NODE: b
      HOLDFAST_PEERS_ADVERTISE: b:7481
      HOLDFAST_PEERS_CERTIFICATE: /run/secrets/b.pem
      HOLDFAST_PEERS_KEY: /run/secrets/b.key
    secrets: [ledger-url, keys.toml, ca.pem, b.pem, b.key]
    volumes: ["index-b:/var/lib/holdfast"]
    ports: ["127.0.0.1:7490:7480", "127.0.0.1:7489:7479"]

  c:
    <<: *node
    environment:
      <<: *settings
      HOLDFAST_NODE: c
      HOLDFAST_PEERS_ADVERTISE: c:7481
      HOLDFAST_PEERS_CERTIFICATE: /run/secrets/c.pem
      HOLDFAST_PEERS_KEY: /run/secrets/c.key
    secrets: [ledger-url, keys.toml, ca.pem, c.pem, c.key]
    volumes: ["index-c:/var/lib/holdfast"]
    ports: ["127.0.0.1:7500:7480", "127.0.0.1:7499:7479"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: holdfast
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres-password
    secrets: [postgres-password]
    volumes: ["ledger:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the server that makes the database at the first start does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, holdfast]
      interval: 2s
      start_period: 60s

volumes: {index-a: {}, index-b: {}, index-c: {}, ledger: {}}

secrets:
  postgres-password: {file: secrets/postgres-password}
  ledger-url: {file: secrets/ledger-url}
  keys.toml: {file: secrets/keys.toml}
  ca.pem: {file: secrets/ca.pem}
  a.pem: {file: secrets/a.pem}
  a.key: {file: secrets/a.key}
  b.pem: {file: secrets/b.pem}
  b.key: {file: secrets/b.key}
  c.pem: {file: secrets/c.pem}
  c.key: {file: secrets/c.key}
