#!/usr/bin/env bash
# Checks that includes point down the layers of libgrn/meson.build, and that no modules form a cycle.
set -euo pipefail
cd "$(dirname "$0")/../libgrn"

# A source and its header are one module. Each line is a module, and one that it includes.
includes() {
    grep -rP --include='*.[ch]' '^#include "(?!kernels/)' -- * | sed -E 's/\.[ch]:#include "(.*)\.h".*/ \1/'
}

{
    includes | sed -E 's,/\S*,,g'
    grep -oP "^subdir\('\K\w+" meson.build | awk 'below { print $1, below } { below = $1 }'
} | tsort > /dev/null
includes | tsort > /dev/null
