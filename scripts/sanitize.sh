#!/usr/bin/env bash
# Builds the C++ with the address and undefined-behaviour sanitizers, and runs the test programs
# named below. Run ./test.sh first: its Verilated models, which are not instrumented, serve here too.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

results=$build
export WORMFOLD_CACHE=$build/test-models
mkdir -p "$build/sanitized"
cp -r "$build/models" "$build/sanitized"
build=$build/sanitized

# SystemC's coroutines make the sanitizer lose track of the main stack, so stacks are not checked.
flags="-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all --param=asan-stack=0"
programs=(reliable_tests testbench_tests collectives_tests driver_tests systemc_tests)

configure -DCMAKE_BUILD_TYPE=Sanitized -DCMAKE_CXX_FLAGS_SANITIZED="$flags"
quietly compile --target "${programs[@]}"

# SystemC never frees its pool of timed events.
echo 'leak:sc_event_timed::allocate' >"$build/known-leaks"
export LSAN_OPTIONS="suppressions='$build/known-leaks':print_suppressions=0"

run() {
  local report=$results/sanitized-$1.xml
  echo "$1"
  "$build/bin/$1" -r junit -o "$report" || { grep -A10 '<failure\|<error' "$report" && false; }
}
export -f run
export build results
printf '%s\n' "${programs[@]}" | xargs -P "$(nproc)" -I {} bash -c 'run {}'
