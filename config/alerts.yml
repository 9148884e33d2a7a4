# Prometheus alert rules, for nodes that are scraped as the job "holdfast". docs/monitoring.md explains them.
# "critical" means that buyers are being turned away or the books are wrong; "warning" can wait for the morning.

groups:
  - name: holdfast-selling
    rules:
      - alert: HoldfastCannotSell
        # Also fires when no node answers the scrape at all.
        expr: absent(holdfast_ready == 1)
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: No node is ready to sell
          description: Check that the nodes run and can write to the ledger. Their logs name the cause.

      - alert: HoldfastNodeDown
        expr: up{job="holdfast"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer the scrape"
          description: Start it again. If it runs, check the key and the certificate that Prometheus uses.

      - alert: HoldfastNodeNotReady
        expr: holdfast_ready == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} runs but cannot sell"
          description: It is building its index, cannot write, or cannot reach its peers. Its log says which.

      - alert: HoldfastTurningRequestsAway
        # Sold out and rate limited are right answers, and a readiness probe's 503 is no lost sale.
        expr: |
          sum by (instance) (rate(holdfast_requests_total{call=~"reserve|step", outcome=~"busy|unknown_outcome"}[2m]))
            / sum by (instance) (rate(holdfast_requests_total{call=~"reserve|step"}[2m])) > 0.05
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} answers {{ $value | humanizePercentage }} of orders and steps with 503"
          description: If commits are slow, look at the disk or PostgreSQL. If not, set rate limits.

      - alert: HoldfastSlowReservations
        expr: |
          histogram_quantile(0.99,
            sum by (instance, le) (rate(holdfast_request_seconds_bucket{call="reserve"}[5m]))) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "One reservation in a hundred takes over {{ $value | humanizeDuration }} on {{ $labels.instance }}"
          description: Compare the commit time and the queue depth, to tell a slow ledger from too much load.

      - alert: HoldfastExpiryBehind
        expr: holdfast_expiry_lag_seconds > 5
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Holds end {{ $value | humanizeDuration }} late on {{ $labels.instance }}"
          description: Their units are not back on sale. After an outage this clears by itself.

  - name: holdfast-ledger
    rules:
      - alert: HoldfastCommitsFailing
        # The window is shorter than the wait, so that one failure at a failover wakes nobody.
        expr: increase(holdfast_commit_failures_total[1m]) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Commits keep failing on {{ $labels.instance }}"
          description: Look for a full disk, or for PostgreSQL being out of reach. The log has the error.

      - alert: HoldfastSlowCommits
        expr: histogram_quantile(0.9, rate(holdfast_commit_seconds_bucket[5m])) > 0.25
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "One commit in ten takes over {{ $value | humanizeDuration }} on {{ $labels.instance }}"
          description: Every write waits for a commit. Look at the disk's sync time, or at the standby.

      - alert: HoldfastIndexerBehind
        expr: holdfast_indexer_lag_entries > 1000000
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The stored index on {{ $labels.instance }} lacks {{ $value | humanize }} entries"
          description: At two million, new reservations wait. Check the disk of the data folder.

      - alert: HoldfastBooksUnbalanced
        expr: increase(holdfast_reconciler_differences_total{kind="unbalanced_level"}[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: A stock level is not the sum of its movements
          description: The ledger was edited or damaged, and nothing repairs that by itself. Run holdfast audit.

      - alert: HoldfastReconcilerFoundDifferences
        expr: increase(holdfast_reconciler_differences_total{kind!="unbalanced_level"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The reconciler found {{ $labels.kind }}"
          description: It repairs these unless reconciler.alert_only is set. The log names the SKUs.

      - alert: HoldfastReconcilerSilent
        # One node makes the passes for the whole cluster.
        expr: sum(increase(holdfast_reconciler_passes_total[15m])) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The reconciler finishes no passes
          description: Check reconciler.interval_ms, and look in the logs for passes that were given up.

      - alert: HoldfastRepeatedTakeovers
        # A rolling restart causes one or two on each node.
        expr: increase(holdfast_takeovers_total[15m]) > 4
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps taking over from other nodes"
          description: A node is crashing or stalling, or peers.silence_ms is too short for the network.

  - name: holdfast-subscribers
    rules:
      - alert: HoldfastSubscriberFailing
        expr: max by (name) (holdfast_subscriber_failing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Delivery to {{ $labels.name }} is failing"
          description: Selling goes on, and the events wait in the ledger. GET /v1/subscribers has the error.

      - alert: HoldfastSubscriberBehind
        expr: max by (name) (holdfast_subscriber_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }} is {{ $value | humanizeDuration }} behind"
          description: The receiver is away or too slow. For a slow webhook, raise its parallel setting.
