#!/usr/bin/env bash
# Runs the suites that use OpenBLAS or threads against each of Debian's builds of OpenBLAS. They are
# unpacked under build/, so the system's own stays as it is. Arguments name other suites.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/common.sh

suites=(test_address_space test_blas test_blas_builds rival_blas test_process test_contexts
    test_executor test_responses test_methods test_whitened test_factor test_keller test_regnann
    test_posterior test_completion test_direct_effects test_auto test_resampling test_jobs)
(($#)) && suites=("$@")
[[ -f build/build.ninja ]] || configure build -Dtests=enabled
mapfile -t programs < <(ninja -C build -t targets all | cut -d : -f 1 |
    grep -E "^tests/(.*/)?($(IFS='|' && echo "${suites[*]}"))$")
quietly ninja -C build tools/grn/grn tests/localedef.log "${programs[@]}"

# Usage: check PACKAGE WORDS, where the provenance must have those words.
check() {
    local folder=$PWD/build/openblas/$1
    step "$1"
    if [[ ! -e $folder/libopenblas.so.0 ]]; then
        mkdir -p "$folder"
        (cd "$folder" && quietly apt-get download "$1" && dpkg -x ./*.deb .)
        # The build with 64-bit integers has another name in Debian, but not everywhere.
        ln -s "$(find "$folder/usr" -name 'libopenblas*.so.0')" "$folder/libopenblas.so.0"
    fi
    local -x LD_LIBRARY_PATH=$folder
    build/tools/grn/grn infer --quiet --method correlation -o /dev/null --provenance - \
        tests/release/stored/experiment | grep -F "$2"
    run_tests build "${suites[@]}"
}

check libopenblas0-pthread '"threading": "pthreads"'
check libopenblas0-openmp '"threading": "openmp"'
check libopenblas0-serial '"threading": "serial"'
check libopenblas64-0-pthread USE64BITINT
