#!/usr/bin/env bash
# A scan in shards under GNU parallel, one core each:
#
#   parallel.sh 16 results estimate hardcore gnp:n=1e6,d=5 --vary lambda=0.1:1:64 --seed 1
#
# It writes results/1.jsonl to results/16.jsonl, and resumes when it is run again. For several machines that share this
# directory and have spinlane installed, set PARALLEL="--sshloginfile hosts --workdir $PWD".
set -euo pipefail

shards=${1:?give the number of shards, an output directory, and then the arguments of spinlane scan}
output_directory=${2:?give an output directory}
shift 2
mkdir -p "$output_directory"
seq "$shards" | parallel --quote spinlane scan "$@" --shard "{}/$shards" --workers 1 --out "$output_directory/{}.jsonl"
