# Runs the services and the tests when the Node.js on PATH is older.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=24
