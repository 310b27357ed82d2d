#!/usr/bin/env bash
# Usage: run.sh [accuracy | groups | halves | priors | regulons | screens] [ARGUMENT]...
# Installs the peers, builds, and times both. Arguments go to bench.py; try --help.
# With accuracy, groups, halves, priors, regulons or screens, it runs that script instead, which measures accuracy.
set -euo pipefail
here=$PWD
cd "$(dirname "$0")/../.."
source tools/common.sh

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
install_python_tools
script=bench
if [[ ${1-} =~ ^(accuracy|groups|halves|priors|regulons)$ ]]; then
    script=$1
    shift
else
    if [[ ${1-} == screens ]]; then
        script=$1
        shift
    fi
    install_packages libfann-dev python3-numpy r-cran-glmnet r-cran-parmigene time
    install_python_tools -r tests/bench/requirements.txt -r tests/interop/requirements.txt
    # Its other needs, which the benchmark does not use, would hold pandas to an older and slower version.
    build-python/bin/pip install --quiet --disable-pip-version-check --no-deps rustscenic==0.5.1
fi
build build -Dtests=enabled -Dhdf5=enabled -Dmpi=enabled
top=$PWD
cd "$here"
# These two would hold NumPy's own OpenBLAS to older, slower kernels.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 RAYON_NUM_THREADS=1 \
    "$top/build-python/bin/python" "$top/tests/bench/$script.py" --build "$top/build" "$@"
