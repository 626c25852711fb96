#!/bin/sh
# Makes TEMPORAL_NAMESPACE at TEMPORAL_ADDRESS, with the search attributes that Countersign sets. Safe to repeat.
set -eu

# The server may still be starting, and takes some seconds to learn of a new namespace.
patiently() {
  for _ in $(seq 60); do
    "$@" && return
    sleep 2
  done
  return 1
}

namespace() {
  temporal operator namespace describe --namespace "$TEMPORAL_NAMESPACE" >/dev/null 2>&1 ||
    temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 168h
}

patiently namespace
for name in CorrelationId SagaStatus SagaStep Currency; do
  patiently temporal operator search-attribute create --namespace "$TEMPORAL_NAMESPACE" --name "$name" --type Keyword
done
