#!/usr/bin/env bash
# The mixing time of hard-core Glauber dynamics against n on G(n,5/n), below the threshold, plotted.
set -euo pipefail
out=${1:?give an output directory}
mkdir -p "$out"

npx spinlane scan mixing hardcore gnp:d=5 --lambda 0.5 --vary n=100:1600:5:log --blocks 32 --seed 1 \
  --out "$out/mixing.csv"
npx spinlane plot "$out/mixing.csv" --x n --y steps --log-x --log-y --out "$out/mixing.svg"
