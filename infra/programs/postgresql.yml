# A data folder belongs to one major version.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=18
