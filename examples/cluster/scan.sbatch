#!/usr/bin/env bash
# One shard of a scan for each task of a Slurm job array:
#
#   sbatch --array=1-16 --cpus-per-task=4 scan.sbatch results estimate hardcore gnp:n=1e6,d=5 \
#     --vary lambda=0.1:1:64 --seed 1
#
# It writes results/1.jsonl to results/16.jsonl, and records the 16 in results/shard-count. After a timeout or a lost
# node, submit the same line again, or only some of its tasks with --array=3,7: each resumes its own file.
# spinlane takes its thread count and memory limit from the allocation. Options of sbatch override these defaults.
#SBATCH --job-name=spinlane
#SBATCH --mem=2G
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

: "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}"
output_directory=${1:?give an output directory, and then the arguments of spinlane scan}
shift
mkdir -p "$output_directory"

# Slurm describes only the current submission, so the first one records the shard count. SHARDS=N overrides it.
count_file=$output_directory/shard-count
if [[ ! -e $count_file ]]; then
  if [[ -z ${SHARDS:-} && ($SLURM_ARRAY_TASK_MIN != 1 || $SLURM_ARRAY_TASK_COUNT != "$SLURM_ARRAY_TASK_MAX") ]]; then
    echo "$count_file does not exist: submit --array=1-N first, or set SHARDS=N" >&2
    exit 2
  fi
  # A rename is atomic, so no other task reads a partial file.
  echo "${SHARDS:-$SLURM_ARRAY_TASK_MAX}" >"$count_file.$SLURM_JOB_ID"
  mv "$count_file.$SLURM_JOB_ID" "$count_file"
fi

exec spinlane scan "$@" \
  --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$(<"$count_file")}" \
  --out "$output_directory/$SLURM_ARRAY_TASK_ID.jsonl"
