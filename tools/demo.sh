#!/usr/bin/env bash
# Installs what is needed, builds, simulates a study of cells, and finds the regulators that its treatment changed.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/common.sh

install_packages "${BUILD_PACKAGES[@]}"
echo "Building in build-demo/" >&2
build build-demo -Dtests=disabled

PATH=$PWD/build-demo/tools/grn:$PATH
cd build-demo
rm -rf study findings
PS4='$ '
set -x
grn simulate --generator cells -o study
grn analyse -o "$PWD/findings" study
head -n 4 findings/contrasts.tsv
grep treated study/gene_annotations.tsv # the regulators that the simulation raised
