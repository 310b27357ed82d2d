#!/usr/bin/env bash
# Checks libgrn against other programs: the readers and writers of its files, a browser, Snakemake,
# Python and R; and checks the manual. Arguments name modules, such as test_manual; none runs all.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/common.sh

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" bitshuffle graphviz make r-base-core r-cran-matrix
if [[ $* == "" || $* == *test_report* ]]; then
    install_packages chromium chromium-driver
fi
install_python_tools -r tests/interop/requirements.txt
if [[ $* == "" || $* == *test_motif_databases* ]]; then
    install_arrow
fi
build build -Dtests=enabled -Dhdf5=enabled "$(arrow_option)"

modules=("$@")
(($#)) || mapfile -t modules < <(basename -s .py tests/interop/test_*.py)
export GRN=$PWD/build/tools/grn/grn GRN_BUILD=$PWD/build PYTHONPATH=$PWD/tests/cli:$PWD/tests/interop
GRN_TEST_DATA=$(realpath -m "${GRN_TEST_DATA:-../shared}") PATH=$PWD/build-python/bin:$PATH \
    xargs -P "$(nproc)" -n 1 python -m unittest <<< "${modules[*]}"
