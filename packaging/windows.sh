#!/usr/bin/env bash
# Builds the .zip and the installer for Windows into build/windows/packages/, and tests them under Wine.
# Arguments go to pytest. ./dev windows installs Debian's packages first; hwloc comes through micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

build=$PWD/build/windows
prefix=$build/prefix
[[ -f $prefix/Library/bin/hwloc-15.dll ]] || CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes \
  --platform win-64 --prefix "$prefix" -c conda-forge libhwloc=2.12.2

cmake -S . -B "$build" -G Ninja --log-level=WARNING --toolchain "$PWD/packaging/windows-toolchain.cmake" \
  -DHAT_WINDOWS_PREFIX="$prefix" -DHAT_WARNINGS_AS_ERRORS=ON >/dev/null
cmake --build "$build" --parallel "$(nproc)"
cpack --config "$build/CPackConfig.cmake"
HAT_BUILD=$build pytest-3 -q -p no:cacheprovider tests/windows "$@"
