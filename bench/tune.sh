#!/usr/bin/env bash
# Times warpcup tune from the start of its process, on spaces of about 100 configurations of a 1024³ product.
#
#   bench/tune.sh PATH/TO/warpcup
set -euo pipefail

warpcup=$(realpath "$1")
cd "$(dirname "$0")"
house=../challenges/matmul/house
TIMEFORMAT='  Whole      %R s'

search() {
    echo "$1"
    time "$warpcup" tune "${@:2}" 2>/dev/null | grep -E '^  (Best|Tried|Device)'
}

search "block shapes" $house/naive.cu --try block.x=2..32:2 --try block.y=4..28:4
search "each compiled" tunable.cu --try BM=32,64,128 --try BN=32,64,128 --try BK=8,16,32 --try TM=4,8 --try TN=4,8
search "nearly all wrong" $house/tiled.cu --try TILE=4..32:4 \
    --try block=4x4,8x8,12x12,16x16,20x20,24x24,28x28,32x32,32x1,64x1,32x8,16x8,8x4
