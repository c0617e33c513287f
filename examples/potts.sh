#!/usr/bin/env bash
# The energy and log Z of the Potts model across its transition, on a graph with given degrees, plotted.
# The energy is minus the number of monochromatic edges, whose expectation is `mean`.
set -euo pipefail
inputs=$(dirname "$0")/inputs
out=${1:?give an output directory}
mkdir -p "$out"

# One seed gives both scans the same graph.
points=(potts "degrees:$inputs/degrees.txt" --q 3 --vary beta=0:1.8:10 --seed 1)

npx spinlane scan estimate "${points[@]}" --out "$out/energy.csv"
npx spinlane plot "$out/energy.csv" --x beta --y mean --title "Potts, q = 3" --out "$out/energy.svg"

npx spinlane scan count "${points[@]}" --epsilon 0.2 --out "$out/log-z.csv"
npx spinlane plot "$out/log-z.csv" --x beta --y logZ --title "Potts, q = 3" --out "$out/log-z.svg"
