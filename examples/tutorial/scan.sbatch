#!/usr/bin/env bash
#SBATCH --job-name=scan
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --time=0:10:00
#SBATCH --output=scan-%j.out

# Add your cluster's partition above, and here the module that puts nvcc on PATH, as in: module load cuda
set -euo pipefail

# With --device gpu, a job that has no GPU fails, where it would else get modelled times.
# Options after the script's name come last, and so they win.
warpcup sweep hillis-steele.cu @cub --sizes 2^10..2^20 --device gpu --csv scan.csv --plot scan.pdf "$@"
