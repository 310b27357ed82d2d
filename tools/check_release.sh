#!/usr/bin/env bash
# The checks that are too slow for .ci/run. Run both before a release, and this one after any change
# to the packaging, the kernels, the report or the papers' experiments. It installs the last commit.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/common.sh

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" "${CLANG_PACKAGES[@]}" ccache g++
install_python_tools
build build -Dtests=enabled -Dhdf5=enabled

step "The papers' experiments, on simulated data"
PATH=$PWD/build/tools/grn:$PATH build-python/bin/python examples/papers/greenfield.py \
    --networks 1 --plots build
PATH=$PWD/build/tools/grn:$PATH build-python/bin/python examples/papers/grimaldi.py \
    --repeats 2 --plots build

step "The paper's own trainer, on a compendium"
GRN_SLOW_TESTS=1 run_tests build test_command --test-args '-k on_a_compendium'

step "The report in a browser, and the workflows"
tests/interop/run.sh test_report test_workflows

step "Each build of OpenBLAS"
tools/check_blas.sh

step "Installation and packaging"
tests/install/run.sh

step "aarch64, emulated"
tests/emulated/aarch64.sh

step "The OpenCL kernels in Oclgrind"
tests/emulated/oclgrind.sh

if [[ $(uname -m) == x86_64 ]] && ! grep -qw avx512dq /proc/cpuinfo; then
    step "AVX-512, emulated"
    tests/emulated/avx512.sh
fi

step "clang-tidy, at the static analyzer's full depth"
tools/tidy.sh

step "Done"
