#!/usr/bin/env bash
# A wireless conflict graph under CSMA: rates to throughputs, and target throughputs back to rates.
# A link's rate is its mean time sending over its mean time backing off, and its throughput the share of time it sends.
set -euo pipefail
inputs=$(dirname "$0")/inputs
out=${1:?give an output directory}
mkdir -p "$out"

npx spinlane estimate hardcore "$inputs/conflicts.txt" --weights "$inputs/rates.csv" --out "$out/throughputs.csv"

npx spinlane fit hardcore "$inputs/conflicts.txt" --targets "$inputs/wanted.csv" --tolerance 1e-6 \
  --out "$out/fitted-rates.csv"
