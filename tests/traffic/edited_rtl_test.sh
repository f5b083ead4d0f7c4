#!/usr/bin/env bash
# Usage: edited_rtl_test.sh WORMFOLD RTL_FOLDER
# Overloads a ring, first with a copy of the RTL and then with the copy's VC classes removed.
set -euo pipefail

wormfold=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$2" "$scratch/rtl"
export WORMFOLD_RTL=$scratch/rtl WORMFOLD_CACHE=$scratch/cache

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Leaves NAME.json, NAME.err and NAME.status.
overload() {
  local status=0
  "$wormfold" traffic --topology torus:16 --pattern tornado --load 1 --packet-flits 16 --json \
    >"$scratch/$1.json" 2>"$scratch/$1.err" || status=$?
  echo "$status" >"$scratch/$1.status"
}

expect() {
  [[ $(<"$scratch/$1.status") == "$2" ]] || fail "$1 did not exit with $2: $(<"$scratch/$1.err")"
  grep -q "\"status\": \"$3\"" "$scratch/$1.json" || fail "$1 did not end as $3"
}

overload before
expect before 0 saturated
[[ ! -e $WORMFOLD_CACHE ]] || fail "an unchanged copy of the RTL was compiled again"

route=$WORMFOLD_RTL/router/wf_route.sv
sed -i 's/route\.vcs &= ring_class(/route.vcs \&= AllVcs | ring_class(/' "$route"
! cmp -s "$route" "$2/router/wf_route.sv" || fail "the edit no longer fits wf_route.sv"

overload first &
overload second &
wait
expect first 3 deadlock
expect second 3 deadlock
cmp "$scratch/first.json" "$scratch/second.json"
cached=("$WORMFOLD_CACHE"/*)
[[ ${#cached[@]} == 1 && ${cached[0]} == *.so ]] || fail "the cache holds ${cached[*]}"

# A cycle on a ring takes in every one of its links.
grep -q "wait in a cycle" "$scratch/first.err" || fail "no cycle was printed"
for node in {0..15}; do
  grep -q "node $node -> node $(((node + 1) % 16)), VC" "$scratch/first.err" ||
    fail "the cycle leaves out node $node"
done

cp "$2/router/wf_route.sv" "$route"
overload restored
cmp "$scratch/before.json" "$scratch/restored.json"
