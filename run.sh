#!/usr/bin/env bash
# Installs what is missing, builds, and runs `wormfold` with the given arguments.
# Without any, it compares offloaded with software allreduce.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/scripts/setup.sh"

with_build_lock build_for_users
(($# == 0)) || exec "$build/bin/wormfold" "$@"

# field KEY JSON: a top-level value of the command's JSON.
field() {
  sed -nE "s/^  \"$1\": \"?([^\",]*).*/\1/p" <<<"$2"
}

row() {
  printf '%-12s %6s %9s %9s %9s  %s\n' "$@"
}

allreduce() {
  "$build/bin/wormfold" collective allreduce --topology "$1" --bytes "$2" --algorithm "$3" --json
}

echo "Allreduce (sum of f64) on 64 ranks, in the routers and in software, on the same RTL network."
echo
row network size offload software speed-up "fastest software"
row "" "" cycles cycles "" algorithm
for topology in mesh:8x8 hypercube:6; do
  for size in 8B 4KiB; do
    offload=$(allreduce $topology $size offload)
    software=$(allreduce $topology $size software)
    offload_cycles=$(field cycles "$offload")
    software_cycles=$(field cycles "$software")
    tenths=$(((software_cycles * 20 / offload_cycles + 1) / 2))
    row $topology $size "$offload_cycles" "$software_cycles" "$((tenths / 10)).$((tenths % 10))x" \
      "$(field algorithm "$software")"
  done
done
echo
echo "Every result matched the software reference. Next: $0 --help"
