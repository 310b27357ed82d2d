#!/usr/bin/env bash
# Builds, checks and times the OpenCL back end. The argument is a device that `grn devices` lists;
# without one it takes the GPU with the most memory, or else the first device.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/common.sh
device=${1:-opencl}

install_packages "${BUILD_PACKAGES[@]}" check locales python3
build build -Dtests=enabled -Dopencl=enabled
PATH=$PWD/build/tools/grn:$PATH
grn devices
GRN_TEST_DEVICE=$device run_tests build test_opencl

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
TIMEFORMAT=%R

# Usage: seconds DEVICE FOLDER [OPTION]...
seconds() {
    { time grn infer --quiet --method regnann --top 1000 -o "$scratch/net.tsv" --device "$@" 2>&3; } 3>&2 2>&1
}

# Usage: compare GENES SAMPLES TRAINER EPOCHS
compare() {
    local folder=$scratch/$1x$2 options=(--set "trainer=$3" --set "epochs=$4")
    [[ -d $folder ]] || grn simulate --generator slc --set "genes=$1" --set "samples=$2" -o "$folder"
    local first again cpu
    first=$(seconds "$device" "$folder" "${options[@]}")
    again=$(seconds "$device" "$folder" "${options[@]}")
    cpu=$(seconds cpu "$folder" "${options[@]}")
    echo "$1 genes x $2 samples, $3, $4 epochs: $again s on $device ($first s at first), $cpu s on the CPU"
}

compare 200 200 condensed 1000
compare 200 200 online 20
compare 1146 524 condensed 1000
# A device that is no GPU would take far too long over the rest.
grn devices | grep -q ', a GPU$' || exit 0
compare 1146 524 online 20
compare 4218 266 condensed 1000
if python3 -c 'import torch; assert torch.cuda.is_available()' 2> /dev/null; then
    for size in "1146 524" "4218 266"; do
        read -r genes samples <<< "$size"
        python3 tests/bench/torch_peer.py cuda "$genes" "$samples" |
            awk -v n="$genes" '{ printf "%d genes, batched PyTorch, scaled to 1000 epochs: %.2f s\n", n, $1 * n }'
    done
fi
