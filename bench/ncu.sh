#!/usr/bin/env bash
# Sets the time that `warpcup judge` reports beside Nsight Compute's duration of
# the same kernel from a cold cache, on a machine with a GPU, nvcc and ncu.
#
#   bench/ncu.sh PATH/TO/warpcup
set -euo pipefail

warpcup=$(realpath "$1")
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
arch=sm_$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader | tr -d .)
[[ $arch == sm_[78]? ]] || arch+=a
launches=15
# A house kernel, the size, the side of its block, and the side of the tile that a block computes.
runs=("tiled 384 32 32" "tiled 512 32 32" "register-tiled 1024 16 64" "tiled 1024 32 32"
    "register-tiled 2048 16 64" "naive 1024 16 16" "tiled 2816 32 32")

for run in "${runs[@]}"; do
    read -r name size block tile <<<"$run"
    nvcc -arch="$arch" -DKERNEL="\"../challenges/matmul/house/$name.cu\"" -DSIZE="$size" -DBLOCK="$block" \
        -DGRID=$((size / tile)) -DLAUNCHES=$launches by-hand.cu -o "$scratch/$name-$size" &
    # NVRTC's code differs from nvcc's, so the judge gets nvcc's too.
    nvcc -arch="$arch" --ptx "../challenges/matmul/house/$name.cu" -o "$scratch/$name-$size.ptx" &
done
wait

nvidia-smi --id=0 --query-gpu=name,driver_version --format=csv,noheader
for run in "${runs[@]}"; do
    read -r name size block tile <<<"$run"
    ours=$("$warpcup" judge --device gpu --json --size "$size" --block "$block,$block" --grid "$((size / tile)),$((size / tile))" \
        "$scratch/$name-$size.ptx" 2>/dev/null | sed -n 's/^  "time_us": \(.*\),/\1/p')
    ncu --clock-control none --cache-control all --metrics gpu__time_duration.sum --csv --print-units base "$scratch/$name-$size" |
        awk -F'"' '/gpu__time_duration/ { gsub(",", "", $(NF - 1)); print $(NF - 1) / 1000 }' | sort -g |
        awk -v name="$name" -v size="$size" -v ours="$ours" -v middle=$((launches / 2 + 1)) 'NR == middle {
            printf "%-15s %5d  warpcup %8.2f µs  ncu %8.2f µs  distance %+6.2f µs  of %5.2f allowed\n",
                name, size, ours, $1, ours - $1, 0.01 * $1 + 3 }'
done
