#!/usr/bin/env bash
# Usage: tools/tidy.sh [STATES]
#
# Runs clang-tidy on every C file. The static analyzer explores up to STATES states of each
# function, which is where nearly all the time goes. The default is Clang's own.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/common.sh

CC=clang configure build-tidy -Dtests=enabled "$(arrow_option)"
files=('*.c')
grep -q grn-feather/main.c build-tidy/compile_commands.json || files+=(':!tools/grn-feather')
git ls-files "${files[@]}" | xargs -P "$(nproc)" -n 1 clang-tidy -p build-tidy --quiet \
    --extra-arg=-isystem/usr/share/R/include --extra-arg=-Xclang --extra-arg=-analyzer-config \
    --extra-arg=-Xclang --extra-arg="max-nodes=${1:-225000}" 2>&1 |
    sed '/ warnings\? generated/d'
