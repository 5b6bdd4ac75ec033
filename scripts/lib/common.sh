# shellcheck shell=bash
# Sourced by every script: the project's paths, and how to fail.
# shellcheck disable=SC2034  # The scripts that source this file use the variables.

set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$root/build
llvm=/usr/lib/llvm-22
kokkos=$(realpath -m "${Kokkos_ROOT:-$build/deps/kokkos}")

die() {
  echo "${0##*/}: error: $*" >&2
  exit 1
}
