# Shared by the scripts, which source it from the top of the source tree.
# shellcheck shell=bash disable=SC2034

BUILD_PACKAGES=(gcc libc6-dev meson ninja-build pkg-config libgsl-dev libopenblas-dev zlib1g-dev
    libjansson-dev libxxhash-dev libhdf5-dev opencl-c-headers ocl-icd-libopencl1)
TEST_PACKAGES=(check groff-base libopenmpi-dev openmpi-bin locales pocl-opencl-icd python3)
# What tools/tidy.sh needs. One example includes R's headers.
CLANG_PACKAGES=(clang clang-tidy git r-base-core)
# The suites that hold each vector kernel to its plain version.
KERNEL_SUITES=(test_ges test_information test_keller test_kinetic test_lars test_lasso_cv
    test_perceptron test_selection test_spline_mi test_trees)

step() {
    printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local log
    log=$("$@" 2>&1) || { echo "$log" >&2; return 1; }
}

# Installs the Debian packages that are missing. Elsewhere, says what is needed and goes on.
install_packages() {
    if ! command -v apt-get > /dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y --no-install-recommends install "${missing[@]}" > /dev/null
}

# Usage: configure FOLDER [MESON OPTION]...
configure() {
    local again=()
    [[ -f $1/build.ninja ]] && again=(--reconfigure)
    quietly meson setup "${again[@]}" "$@"
}

# The same, and builds everything.
build() {
    configure "$@" && quietly meson compile -C "$1"
}

# Usage: run_tests FOLDER [MESON TEST OPTION]...
run_tests() {
    local folder=$1 data scratch=/tmp
    shift
    data=$(realpath -m "${GRN_TEST_DATA:-../shared}")
    # The tests replace many small files, and on a disk each of those waits for a write.
    [[ -w /dev/shm ]] && (($(df --output=avail /dev/shm | tail -n 1) > 2000000)) && scratch=/dev/shm
    GRN_TEST_DATA=$data TMPDIR=${TMPDIR:-$scratch} \
        meson test -C "$folder" --no-rebuild --print-errorlogs "$@"
}

# Puts the Python tools of the benchmark and of the checks in build-python/bin. Arguments go to pip.
# shellcheck disable=SC2120
install_python_tools() {
    install_packages python3-venv
    [[ -x build-python/bin/pip ]] || python3 -m venv build-python
    build-python/bin/pip install --quiet --disable-pip-version-check -r tests/requirements.txt "$@"
}

# Puts Arrow in build-arrow, for the reader of motif databases. Debian has no package of it.
install_arrow() {
    [[ -e build-arrow/lib/libarrow-glib.so ]] && return
    if ! command -v micromamba > /dev/null; then
        echo "Skipping Arrow, and so the reader of Feather files: there is no micromamba" >&2
        return
    fi
    quietly micromamba create -y -p "$PWD/build-arrow" --override-channels -c conda-forge arrow-c-glib
}

# The Meson option that builds with it, if it is there.
arrow_option() {
    local prefix=
    [[ -e build-arrow/lib/libarrow-glib.so ]] && prefix=$PWD/build-arrow
    echo "-Darrow_prefix=$prefix"
}
