# Fetches Kafka.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - maven=3
  # As in java.yml, so that Java is downloaded once.
  - openjdk=25
