#!/usr/bin/env bash
# Runs the named linters, or all of them, after a build of the tests. One that fails does not stop
# the others.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"
cd "$root"

# These are compiled on first use, against a Verilated node.
model_sources=(systemc/model/verilated_fabric.cpp systemc/model/signal_writer.cpp)
pulsed_node=systemc/model/wf_pulsed_node.sv

# The project's files that match any pattern, one on each line.
files() {
  git -c safe.directory="$root" ls-files --cached --others --exclude-standard -- "$@"
}

# verilate TOP [OPTIONS]
verilate() {
  verilator -F rtl/wormfold.f --top-module "$@"
}

lint_rtl() {
  verilate wf_node --lint-only -Wall && verilate wf_network --lint-only -Wall &&
    verilate wf_node --lint-only -Wall -GRetryWindow=32 &&
    verilate wf_pulsed_node --lint-only -Wall "$pulsed_node" &&
    verilate wf_node --lint-only -Wall -y waveforms/decoders \
      waveforms/decoders/wf_{decoder_pkg,node_decoder}.sv
}

lint_format() {
  files '*.c' '*.h' '*.cpp' '*.hpp' | xargs -d '\n' clang-format --dry-run --Werror
}

# The build's unity files, and every source that is in none of them.
translation_units() {
  local unity
  mapfile -t unity < <(grep -oP '"file": "\K.*/Unity/[^"]*' "$build/compile_commands.json")
  printf '%s\n' "${unity[@]}"
  files '*.c' '*.cpp' "${model_sources[@]/#/:!}" | while IFS= read -r source; do
    grep -qF "/$source\"" "${unity[@]}" </dev/null || echo "$source"
  done
}

tidy() {
  xargs -r -d '\n' -I {} -P "$(nproc)" clang-tidy --quiet {} "$@" 2>&1 |
    sed '/^[0-9]* warnings* generated\.$/d'
}

lint_cpp() {
  translation_units | tidy -p "$build"
}

lint_models() {
  local node=$build/lint-node
  verilate wf_pulsed_node "$pulsed_node" --cc --trace-fst --prefix Vnode --Mdir "$node" &&
    files "${model_sources[@]}" | tidy -- -std=c++20 -DWORMFOLD_VCS=4 -I systemc/include \
      -I "$build/generated" -isystem "$node" -isystem "$(verilator --getenv VERILATOR_ROOT)/include"
}

lint_shell() {
  files '*.sh' '*.sh.in' .ci/run | xargs -d '\n' shellcheck --external-sources
}

lint_python() {
  ruff check --quiet . && ruff format --quiet --diff . &&
    mypy --strict --cache-dir "$build/mypy" formal synth
}

lint_javascript() {
  # The report's scripts share one scope in the page.
  files 'testbench/report/*.js' | xargs -d '\n' cat >"$build/report.cjs" &&
    cp tests/observe/probe.js "$build/probe.cjs" &&
    (cd "$build" && biome lint --error-on-warnings report.cjs probe.cjs)
}

(($#)) || set -- rtl format shell python javascript models cpp
failed=()
for linter in "$@"; do
  echo "== lint $linter"
  "lint_$linter" || failed+=("$linter")
done
if ((${#failed[@]})); then
  echo "Linters that failed: ${failed[*]}" >&2
  exit 1
fi
