# Temporal's development server, with its Web UI.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - temporalio-cli=1.7
