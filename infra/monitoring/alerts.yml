# Prometheus alert rules. Each runbook is a section of docs/runbooks.md.
groups:
  - name: countersign
    rules:
      - alert: ServiceDown
        expr: up{job=~"countersign-.+"} == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.instance }} of {{ $labels.job }} cannot be scraped.'
          runbook: docs/runbooks.md#servicedown
      - alert: GaugesUnreadable
        expr: min by (job, source) (countersign_source_up) == 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.job }} cannot read its {{ $labels.source }} gauges, so their alerts are blind.'
          runbook: docs/runbooks.md#gaugesunreadable
      - alert: RequestsFailing
        expr: |
          sum by (job) (rate(countersign_http_request_duration_seconds_count{status=~"5.."}[5m])) > 0.1
          or sum by (job) (rate(countersign_rpc_duration_seconds_count{code=~"INTERNAL|UNAVAILABLE"}[5m])) > 0.1
        for: 5m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.job }} fails {{ $value | humanize }} calls a second.'
          runbook: docs/runbooks.md#requestsfailing
      - alert: Overloaded
        expr: |
          sum by (job) (rate(countersign_http_request_duration_seconds_count{status="429"}[5m])) > 0.1
          or sum by (job) (rate(countersign_rpc_duration_seconds_count{code="RESOURCE_EXHAUSTED"}[5m])) > 0.1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $labels.job }} turns away {{ $value | humanize }} calls a second.'
          runbook: docs/runbooks.md#overloaded
      - alert: PaymentStuck
        expr: |
          max(countersign_oldest_unfinished_saga_age_seconds{status="processing"}) > 300
          unless max(countersign_processing_paused) == 1
        for: 5m
        labels: { severity: page }
        annotations:
          summary: 'A saga that waits for no person has been processing for {{ $value | humanizeDuration }}.'
          runbook: docs/runbooks.md#paymentstuck
      - alert: FileStalled
        expr: |
          max(countersign_oldest_due_chunk_age_seconds) > 3600
          unless max(countersign_processing_paused) == 1
        for: 10m
        labels: { severity: page }
        annotations:
          summary: 'A chunk of a payment file has been due for {{ $value | humanizeDuration }}.'
          runbook: docs/runbooks.md#filestalled
      - alert: ProcessingPaused
        expr: max(countersign_processing_paused) == 1
        for: 30m
        labels: { severity: page }
        annotations:
          summary: 'Processing has been paused for more than 30 minutes.'
          runbook: docs/runbooks.md#processingpaused
      - alert: ReviewWaiting
        expr: max(countersign_oldest_review_age_seconds) > 48 * 3600
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'A review has been open for {{ $value | humanizeDuration }}.'
          runbook: docs/runbooks.md#reviewwaiting
      - alert: ReviewOverdue
        expr: max(countersign_overdue_reviews) > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $value }} reviews are past their deadline.'
          runbook: docs/runbooks.md#reviewoverdue
      - alert: SeamBacklog
        expr: |
          max by (job) (countersign_oldest_outbox_row_age_seconds) > 60
          or max by (job) (countersign_oldest_message_in_flight_age_seconds) > 120
        for: 3m
        labels: { severity: page }
        annotations:
          summary: 'A seam message from {{ $labels.job }} has been on its way for {{ $value | humanizeDuration }}.'
          runbook: docs/runbooks.md#seambacklog
      - alert: EventsBacklog
        expr: max(countersign_oldest_event_outbox_row_age_seconds) > 60
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'Changes of status reach the event log {{ $value | humanizeDuration }} late.'
          runbook: docs/runbooks.md#eventsbacklog
      - alert: MessagesParked
        expr: max by (job) (countersign_parked_messages) > 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.job }} has {{ $value }} parked seam messages.'
          runbook: docs/runbooks.md#messagesparked
      - alert: DecisionDisputed
        expr: sum by (kind) (increase(countersign_alerts_total{kind=~"decision-refused|conflicting-decision"}[1h])) > 0
        labels: { severity: page }
        annotations:
          summary: 'The saga side did not count a decision: {{ $labels.kind }}.'
          runbook: docs/runbooks.md#decisiondisputed
      - alert: DeadLetters
        expr: max(countersign_dead_letter_jobs) > 0
        for: 1m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $value }} jobs have used up their attempts.'
          runbook: docs/runbooks.md#deadletters
      - alert: JobsLate
        expr: max by (kind) (countersign_oldest_due_job_age_seconds) > 300
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'A job of the kind {{ $labels.kind }} has been due for {{ $value | humanizeDuration }}.'
          runbook: docs/runbooks.md#jobslate
      - alert: TriggerFailed
        expr: sum(increase(countersign_alerts_total{kind="trigger-failed"}[1h])) > 0
        labels: { severity: ticket }
        annotations:
          summary: 'A model that a signal or a record should have started did not start.'
          runbook: docs/runbooks.md#triggerfailed
      - alert: ReconciliationBreaks
        expr: max(countersign_reconciliation_breaks) > 0
        labels: { severity: page }
        annotations:
          summary: 'The last reconciliation found {{ $value }} breaks.'
          runbook: docs/runbooks.md#reconciliationbreaks
      - alert: ReconciliationOverdue
        expr: max(countersign_reconciliation_age_seconds) > 30 * 3600
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'No reconciliation has ended for {{ $value | humanizeDuration }}.'
          runbook: docs/runbooks.md#reconciliationoverdue
      - alert: AuditTrailAltered
        expr: sum by (job) (increase(countersign_alerts_total{kind="audit-trail"}[1h])) > 0
        labels: { severity: page }
        annotations:
          summary: 'The audit trail of {{ $labels.job }} no longer holds a checkpoint that was signed.'
          runbook: docs/runbooks.md#audittrailaltered
      # The lists are those of COUNTERSIGN_REQUIRED_WATCHLISTS.
      - alert: WatchlistAgeing
        expr: max by (list) (countersign_watchlist_age_seconds{list=~"ofac-sdn|un"}) > 30 * 3600
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $labels.list }} was last imported {{ $value | humanizeDuration }} ago.'
          runbook: docs/runbooks.md#watchlistageing
      - alert: WatchlistStale
        expr: max(countersign_watchlist_problems) > 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: 'A required watchlist is stale or missing, so no payment is screened.'
          runbook: docs/runbooks.md#watchliststale
