#!/usr/bin/env bash
# Holds the ABI to the baselines in abi/: additions pass, and anything removed or changed fails.
# Usage: abi.sh [--rewrite]
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/common.sh
[[ $* == "" || $* == --rewrite ]] || { echo "Usage: $0 [--rewrite]" >&2; exit 2; }

install_packages "${BUILD_PACKAGES[@]}" abigail-tools
baselines=tests/release/abi
folder=build-bare

# No struct is public, so none is described, and all may change.
CC=gcc build "$folder" -Dbuildtype=debug -Dc_args=-femit-struct-debug-detailed=none -Dwerror=true \
    -Dtests=disabled -Dopencl=disabled -Dhdf5=disabled -Dmpi=disabled

# abidiff sees only the types that exports reach, and signs travel as int8_t.
grep -ohP 'typedef enum \Kgrn_\w+' include/grn/*.h | sed 's/.*/& &_value;/' > "$folder/enums.c"
(cd "$folder" && gcc -g -shared -I../include -include grn/grn.h enums.c -o enums.so)

describe() {
    abidw --exported-interfaces-only --no-architecture --no-comp-dir-path --no-corpus-path \
        --no-elf-needed --no-parameter-names --no-show-locs --short-locs --type-id-style hash "$1"
}

keeps() {
    abidiff --no-default-suppression --no-added-syms "$1" "$2"
}

# Usage: expect_break NAME SED-SCRIPT. A tool that saw no types would pass every library.
expect_break() {
    sed "$2" "$folder/$1.abi" > "$folder/broken.abi"
    local status=0 changed=4
    keeps "$folder/$1.abi" "$folder/broken.abi" > /dev/null || status=$?
    ((status & changed)) || { echo "abidiff missed this change: $2" >&2; exit 1; }
}

describe "$folder/libgrn/libgrn.so" > "$folder/libgrn.abi"
describe "$folder/enums.so" > "$folder/enums.abi"
expect_break libgrn 's/grn_job_free/grn_job_drop/g'
expect_break libgrn "/<function-decl name='grn_context_set_seed'/ { n; d }"
expect_break enums "s/'GRN_SIGN_NEGATIVE' value='-1'/'GRN_SIGN_NEGATIVE' value='2'/"

# A function without a description would be held by its name alone.
diff <(grep -oP "<elf-symbol name='\K\w+" "$folder/libgrn.abi" | sort) \
    <(grep -oP "<function-decl .*elf-symbol-id='\K\w+" "$folder/libgrn.abi" | sort -u)

# Every function of the headers is exported.
diff <(grep -ohP '^(GRN_API|GRN_FALLIBLE) [^(]*?\Kgrn_\w+(?=\()' include/grn/*.h | sort) \
    <(grep -oP "<elf-symbol name='\K\w+" "$folder/libgrn.abi" | sort)

# abidiff passes any addition, even one to a released symbol version.
released() {
    grep -oP "<elf-symbol name='\K\w+' version='GRN_1(?=')" "$1" | sort
}
diff <(released "$baselines/libgrn.abi") <(released "$folder/libgrn.abi")

for name in libgrn enums; do
    [[ $* == --rewrite ]] && cp "$folder/$name.abi" "$baselines"
    keeps "$baselines/$name.abi" "$folder/$name.abi"
done
echo "The ABI keeps all that the baselines hold"
