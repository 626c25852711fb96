# Scrapes a stack that `countersign up` runs in this checkout, on its default ports. Paths count from this folder.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: countersign-payments
    static_configs: [{ targets: ['127.0.0.1:7401'] }]
    oauth2: &sign-in
      client_id: prometheus
      client_secret_file: ../../.countersign/secrets/prometheus.secret
      token_url: http://127.0.0.1:7404/token
  - job_name: countersign-tasks
    static_configs: [{ targets: ['127.0.0.1:7400'] }]
    oauth2: *sign-in
