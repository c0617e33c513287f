#!/usr/bin/env bash
# An untidy network file to marginals by name, with error bars, in a spreadsheet.
set -euo pipefail
inputs=$(dirname "$0")/inputs
out=${1:?give an output directory}
mkdir -p "$out"

# The file has a title, semicolons, blank rows, a loop and a repeated edge. This says what was read.
npx spinlane info "$inputs/network.csv"

# A network this small is solved exactly, so its errors are 0.
npx spinlane estimate hardcore "$inputs/network.csv" --lambda 2 --out "$out/marginals.csv"

# A large one is sampled, as this one is when the method is named. Each row then has its standard error.
npx spinlane estimate hardcore "$inputs/network.csv" --lambda 2 --method glauber --error 0.002 --seed 1 \
  --out "$out/sampled.csv"
