#!/usr/bin/env bash
# Installs what is needed, builds, simulates a 100-gene experiment, infers its network and scores it.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/common.sh

install_packages "${BUILD_PACKAGES[@]}"
echo "Building in build-demo/" >&2
build build-demo -Dtests=disabled

PATH=$PWD/build-demo/tools/grn:$PATH
cd build-demo
rm -rf experiment
PS4='$ '
set -x
grn simulate --set genes=100 --set links=2 -o experiment
grn infer -o network.tsv experiment
head -n 4 network.tsv
grn score --all-pairs --gold experiment/gold.tsv network.tsv
