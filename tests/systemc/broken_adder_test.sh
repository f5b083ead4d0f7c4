#!/usr/bin/env bash
# Usage: broken_adder_test.sh WORMFOLD RTL_FOLDER
# One stuck bit in a copy of the RTL's adders must reach the user as wrong data, so the sums are
# really the Verilog's and the check really looks at them.
set -euo pipefail

wormfold=$1
original=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$original" "$scratch/rtl"
export WORMFOLD_RTL=$scratch/rtl WORMFOLD_CACHE=$scratch/cache

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# allreduce STATUS [OPTIONS]
allreduce() {
  local expected=$1 status=0
  shift
  "$wormfold" collective allreduce --count 100 "$@" >/dev/null 2>"$scratch/err" || status=$?
  ((status == expected)) || fail "$* exited with $status, not $expected: $(<"$scratch/err")"
}

# plant FILE SED_COMMAND
plant() {
  sed -i "$2" "$WORMFOLD_RTL/$1"
  ! cmp -s "$WORMFOLD_RTL/$1" "$original/$1" || fail "the edit no longer fits $1"
}

original=$2
allreduce 0 --algorithm offload
# The lowest bit that survives rounding, so that the sum is off by one unit in the last place.
plant alu/wf_float_lane.sv 's/unrounded_q <= sum << zeros;/unrounded_q <= sum << zeros | 16;/'

allreduce 1 --algorithm offload --output "$scratch/out.csv"
grep -Eq "rank [0-9]+.*element [0-9]+.*expected" "$scratch/err" || fail "it said: $(<"$scratch/err")"
[[ ! -e $scratch/out.csv ]] || fail "a wrong result was written"

# Neither hosts nor the integer adders use the broken unit.
allreduce 0 --algorithm software
allreduce 0 --algorithm offload --dtype i64
