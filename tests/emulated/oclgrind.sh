#!/usr/bin/env bash
# Runs the OpenCL kernels in Oclgrind, which finds the races and stray accesses that a CPU device hides.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/common.sh

install_packages "${BUILD_PACKAGES[@]}" oclgrind
build build -Dopencl=enabled
PATH=$PWD/build/tools/grn:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so OCLGRIND_LOG=$scratch/log
export OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_CHECK_API=1
grn devices | grep Oclgrind

grn simulate --generator slc --set genes=40 --set samples=5 -o data
printf 'G3\nG38\n' > regulators.txt

# Usage: check LARGEST-GROUP [OPTION]...
check() {
    local group=$1 device
    shift
    echo "Groups of up to $group: $*"
    for device in cpu opencl; do
        OCLGRIND_MAX_WGSIZE=$group grn infer --quiet --method regnann --threads 1 --format matrix \
            --regulators regulators.txt --device "$device" -o "$device.tsv" "$@" data
    done
    if [[ -s log ]]; then
        head -n 60 log
        exit 1
    fi
    paste <(tr '\t' '\n' < cpu.tsv) <(tr '\t' '\n' < opencl.tsv) |
        awk '($1 - $2)^2 > 1e-6 { wrong = 1 } END { exit wrong || NR != 3 * 41 }'
}

# Fewer items than outputs or hidden units, and more sums than one chunk holds, take every loop twice.
check 64
check 8 --set bias=true --set hidden=9 --set nodes=3 --set epochs=20
check 64 --set trainer=online --set epochs=3
check 8 --set trainer=online --set epochs=3 --set bias=true --set hidden=9
