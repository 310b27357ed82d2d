#!/usr/bin/env bash
# Installs to a scratch prefix, and uses the library from there as another project would.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/common.sh
top=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/prefix

build build-install -Dtests=disabled -Dprefix="$prefix" -Dlibdir=lib
meson install -C build-install --quiet
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
read -ra compile <<< "$(pkg-config --cflags grn)"
read -ra link <<< "$(pkg-config --libs grn)"
read -ra link_static <<< "$(pkg-config --libs --static grn)"
cd "$scratch"

echo "Each header stands alone, in C and in C++"
for header in "$prefix"/include/grn/*.h; do
    gcc -std=c11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only "${compile[@]}" -x c "$header"
    g++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only "${compile[@]}" -x c++ "$header"
done

echo "The library exports what the headers declare, and nothing else"
diff <(gcc -E -P "${compile[@]}" "$prefix/include/grn/grn.h" | grep -oP '\bgrn_\w+(?=\()' | sort -u) \
    <(nm -D --defined-only "$prefix/lib/libgrn.so" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort)
readelf -d "$prefix/lib/libgrn.so" | grep 'SONAME.*libgrn\.so\.0\]' > /dev/null

echo "The examples run: shared, static, and as C++"
"$prefix/bin/grn" simulate --set genes=20 -o experiment
"$prefix/bin/grn" infer --method tlclr-inferelator --set bins=8 --top 10 experiment |
    tail -n +2 | cut -f 1,2 > expected.tsv
gcc "$top/examples/infer.c" -o shared "${compile[@]}" "${link[@]}" -Wl,-rpath,"$prefix/lib"
gcc "$top/examples/infer.c" -o static -static "${compile[@]}" "${link_static[@]}"
g++ -x c++ "$top/examples/pipeline.c" -o pipeline "${compile[@]}" "${link[@]}" -Wl,-rpath,"$prefix/lib"
./shared experiment | cut -f 1,2 | diff expected.tsv -
./static experiment | cut -f 1,2 | diff expected.tsv -
./pipeline | awk '$1 == "aupr" && $2 > 0.3 { good = 1 } END { exit !good }'
