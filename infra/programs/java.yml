# Runs Kafka.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=25
