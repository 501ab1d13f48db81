# The web role on App Engine's standard environment, against Cloud SQL. It only stores deliveries:
# workers run elsewhere, where models can be sandboxed. See docs/production.md.
runtime: python314
instance_class: F2
entrypoint: python -m bot serve --no-worker --host 0.0.0.0 --port $PORT

automatic_scaling:
  min_instances: 1  # A cold start would eat into the 10 seconds that GitHub waits.
  max_instances: 2
  max_concurrent_requests: 16

inbound_services: [warmup]  # `min_instances` depends on it.

env_variables:
  ONNX_TRIAGE_DATA_DIR: /tmp/onnx-triage

# Kept out of git. It sets the webhook secret, the operator token and the database's address.
includes:
  - app.secrets.yaml

handlers:
  - url: /.*
    script: auto
    secure: always
