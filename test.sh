#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest, such as -R PATTERN.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/scripts/setup.sh"

with_build_lock build_for_tests
if ! command -v mpicc.openmpi >/dev/null; then
  echo "Open MPI is not installed, so the tests named 'Open MPI: ...' are skipped" >&2
fi
exec ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error \
  --output-junit "$build/junit.xml" "$@"
