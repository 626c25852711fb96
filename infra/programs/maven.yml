# Fetches Kafka.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - maven=3
