#!/usr/bin/env bash
# Usage: tools/coverage.sh FOLDER
#
# Prints the line coverage of the library from the tests that were run in a build folder, and fails
# if it is under 90%. It builds and runs nothing. First configure the folder with Clang and
#
#     -Dc_args='-fprofile-instr-generate -fcoverage-mapping' -Dc_link_args=-fprofile-instr-generate
#
# and run its tests, both with LLVM_PROFILE_FILE=$PWD/FOLDER/profiles/%m.profraw. The profiles are
# used up, so that no later run counts them. FOLDER/coverage.txt shows each line.
set -euo pipefail

LEAST=90
folder=$(realpath "${1:?give a build folder}")
cd "$(dirname "$0")/.."

shopt -s nullglob
profiles=("$folder"/profiles/*.profraw)
((${#profiles[@]})) || { echo "There are no profiles in $folder/profiles" >&2; exit 1; }
# A test that kills a process may tear its profile.
llvm-profdata merge --sparse --failure-mode=all -o "$folder/coverage.profdata" "${profiles[@]}"
rm "${profiles[@]}"

# The shared library has every function, whereas a suite has only those that it links.
subject=(--instr-profile "$folder/coverage.profdata" "$folder/libgrn/libgrn.so")
llvm-cov show "${subject[@]}" > "$folder/coverage.txt"
llvm-cov report --show-region-summary=false --show-branch-summary=false "${subject[@]}" |
    awk -v least=$LEAST '
        $1 ~ /\.[ch]$/ && $5 > 0 && $7 + 0 < least { print $1 ": " $7 }
        $1 == "TOTAL" { lines = $5; run = $5 - $6 }
        END {
            printf "The tests ran %d of the %d lines of the library, which is %.1f%%.\n",
                run, lines, 100 * run / lines
            exit !(lines > 0 && 100 * run >= least * lines)
        }'
