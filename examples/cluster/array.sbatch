#!/usr/bin/env bash
# One shard for each task of a Slurm array. To run it, and merge when all have finished:
#
#   array=$(sbatch --parsable array.sbatch experiment)
#   sbatch --dependency=afterok:$array --wrap 'grn merge -o network.tsv shards/*.shard'
#
# A task that meets its time limit resumes from the checkpoint: sbatch --array=7 array.sbatch experiment
#
#SBATCH --array=1-16
#SBATCH --cpus-per-task=8
#SBATCH --mem=8G
#SBATCH --time=12:00:00
#SBATCH --requeue
set -euo pipefail
shards=16 # the whole array's, also when only some tasks are run again

# A checkpoint is of one input, so each version of the input has its own.
version=$(find -L "$1" -type f -printf '%p %s %T@\n' | sort | sha256sum | cut -c -16)

mkdir -p shards checkpoint
grn infer --method boosting --checkpoint "checkpoint/$version" \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" -o "shards/$SLURM_ARRAY_TASK_ID.shard" "$1"
