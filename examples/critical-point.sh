#!/usr/bin/env bash
# Critical points on the square lattice from the crossing of Binder ratios: the Ising model, and hard squares.
set -euo pipefail
out=${1:?give an output directory}
mkdir -p "$out"

find_crossing() {
  local model=$1 parameter=$2 range=$3 sides=$4
  npx spinlane scan estimate "$model" torus: --vary "side=$sides" --vary "$parameter=$range" \
    --error 0.001 --error-field binder --seed 1 --out "$out/$model-binder.csv"
  npx spinlane plot "$out/$model-binder.csv" --x "$parameter" --y binder --crossing \
    --out "$out/$model-binder.svg" --json >"$out/$model-binder.json"
}

find_crossing ising beta 0.43:0.45:5 16,32
find_crossing hardcore lambda 3.4:4.2:5 12,24

# The susceptibility collapses with the exponents 1/nu = 1 and gamma/nu = 7/4.
npx spinlane plot "$out/ising-binder.csv" --x beta --y susceptibility \
  --x-centre 0.4407 --x-power 1 --y-power -1.75 --out "$out/ising-collapse.svg"
