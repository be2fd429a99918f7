#!/usr/bin/env bash
# Times a cold `warpcup judge` beside nvcc plus a run of the same kernel, and of
# two host functions, in turns, on a machine with a GPU and nvcc.
#
#   bench/cold-start.sh PATH/TO/warpcup [ROUNDS]
set -euo pipefail

warpcup=$(realpath "$1")
rounds=${2:-9}
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
arch=sm_$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader | tr -d .)

judge() { "$warpcup" judge --device gpu ../challenges/matmul/house/tiled.cu; }
# With an empty cache, the baseline is measured too.
judge_first_ever() { WARPCUP_CACHE=$(mktemp -d -p "$scratch") judge; }
host_function() { "$warpcup" judge --device gpu ../examples/split-k.cu; }
# This one is called at seven test sizes too. The first round measures CUB.
host_with_tests() { "$warpcup" judge --device gpu ../internal/runner/testdata/hosts/levels.cu; }
nvcc_and_run() { nvcc -arch="$arch" by-hand.cu -o "$scratch/by-hand" && "$scratch/by-hand"; }
ways=(judge judge_first_ever host_function host_with_tests nvcc_and_run)

for ((round = 0; round < rounds; round++)); do
    for way in "${ways[@]}"; do
        # The process before may still be handing the GPU back.
        sleep 0.5
        start=$(date +%s%N)
        "$way" >"$scratch/log" 2>&1 || { cat "$scratch/log"; exit 1; }
        echo $((($(date +%s%N) - start) / 1000000)) >>"$scratch/$way"
    done
done

nvidia-smi --id=0 --query-gpu=name,driver_version --format=csv,noheader
for way in "${ways[@]}"; do
    mapfile -t times < <(sort -n "$scratch/$way")
    printf '%-17s median %5d ms of %s\n' "$way" "${times[rounds / 2]}" "${times[*]}"
done
