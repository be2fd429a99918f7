#!/bin/bash
# A worker on one of Slurm's GPUs. It leaves when idle, and hands its jobs back when Slurm signals.
#
#   sbatch deploy/worker.sbatch --server https://cup.example.org
#   sbatch --array=1-8 --partition=scavenger deploy/worker.sbatch --server https://cup.example.org --idle 30m
#
# The token is read from a file that only you can read, which keeps it out of Slurm's records.
# Nodes with no way to NVIDIA's or conda's servers need "warpcup doctor --install" on the login node first.

#SBATCH --job-name=warpcup
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=32G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --signal=B:TERM@60

set -euo pipefail
WARPCUP_TOKEN=$(cat "${WARPCUP_TOKEN_FILE:-$HOME/.config/warpcup/worker-token}")
export WARPCUP_TOKEN

# With exec the signal reaches the worker itself. CUDA shows it only the GPUs that Slurm has given it.
exec "${WARPCUP:-warpcup}" worker --device gpu --idle 10m --drain 0 "$@"
