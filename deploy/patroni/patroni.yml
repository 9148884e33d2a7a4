# Patroni's settings for each of three PostgreSQL servers under a Holdfast ledger. The failover test runs this
# file. What differs between the servers, and the passwords, come from variables: docs/cluster.md lists them.

scope: holdfast

bootstrap:
  # Read only when the cluster is first made. Later, change these with `patronictl edit-config`.
  dcs:
    # Only a standby that has every confirmed commit may be promoted.
    synchronous_mode: true
    # Without this, a primary that has lost its standbys goes on confirming commits that nobody else has.
    synchronous_mode_strict: true
    # In effect no limit. What the synchronous standby lacks was never confirmed, but with the default of 1 MB
    # Patroni would hold it against that standby, and promote nobody.
    maximum_lag_on_failover: 1099511627776
    # A lost primary is replaced once its lease of `ttl` seconds has run out. Patroni's manual allows no less
    # than 20, and asks that loop_wait + 2 * retry_timeout <= ttl.
    ttl: 20
    loop_wait: 2
    retry_timeout: 5
    postgresql:
      # An old primary may have commits that were never confirmed, and must drop them to become a standby.
      use_pg_rewind: true
  initdb:
    - encoding: UTF8
    - data-checksums

postgresql:
  authentication:
    superuser: {username: postgres}
    replication: {username: replicator}
  pg_hba:
    - host all all samenet scram-sha-256
    - host replication replicator samenet scram-sha-256
