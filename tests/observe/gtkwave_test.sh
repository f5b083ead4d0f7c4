#!/usr/bin/env bash
# Usage: gtkwave_test.sh WORMFOLD
# Has GTKWave itself say what the views show, and checks what waveforms/README.md tells of them.
set -euo pipefail
wormfold=$(readlink -f "$1")
here=$(dirname "$(readlink -f "$0")")
examples=$here/../../waveforms/examples
# shellcheck source=tests/observe/viewer_setup.sh
source "$here/viewer_setup.sh"
skip_without gtkwave xvfb-run xauth

# view NAME FILE...: leaves what GTKWave shows in NAME.txt. The last file is the view.
view() {
  local name=$1 missing
  shift
  xvfb-run --auto-servernum gtkwave --script "$here/read_view.tcl" "$@" >"$name.out" 2>"$name.log"
  grep -v '^signal ' "$name.out" >"$name.txt"
  missing=$(comm -23 <(sed -n 's/^+{.*} //p' "${@: -1}" | sort -u) \
    <(sed -n 's/^signal //p' "$name.out" | sort -u))
  [[ -z $missing ]] || fail "the view of $name has signals that the waveform lacks: $missing"
}

for example in worm reduction; do
  "$wormfold" collective --config "$examples/$example.toml" --wave $example.fst >/dev/null
  view $example $example.fst "$examples/$example.gtkw"
done
expect worm.txt \
  "node 0, from its host: destination: 3 3 3 3 3 0 0 0 0" \
  "node 1, in from node 0: kind: HEAD BODY BODY BODY BODY TAIL idle idle idle" \
  "node 1, in from node 0: VC: VC0 VC0 VC0 VC0 VC0 VC0 none none none" \
  "node 1, its queues: occupied VCs: 0 1 1 1 1 1 1 0 0" \
  "node 1, out to node 3: data: 0 big big big 11 22 33 0 0" \
  "node 3, to its host: kind: idle idle HEAD BODY BODY BODY BODY TAIL idle"
expect reduction.txt \
  "in from node 0: kind: HEADER DATA DATA LAST idle idle idle idle idle" \
  "in from node 0: opcode: SUM SUM SUM SUM no_op no_op no_op no_op no_op" \
  "in from node 2: data: big 100 200 300 0 0 0 0 0" \
  "fold engine: host: 0 0 big 10 20 30 0 0 0" \
  "fold engine: result: 0 0 0 big 111 222 333 0 0" \
  "out to node 0: rule: none none none none none FAN0 FAN0 FAN0 FAN0"

# The generated view, moved together with its waveform. Node 7's address is 9, and the way there
# from node 1 wraps around.
folder="a \$node folder"
mkdir "$folder"
"$wormfold" collective broadcast --topology torus:3x3 --nodes 1,7 --algorithm binomial --count 1 \
  --wave-nodes 7,1 --wave "$folder/torus.fst" >/dev/null
mv "$folder" moved
# Unfolds every group.
sed -i 's/^@c00200$/@800200/; s/^@1401200$/@1000200/' moved/torus.gtkw
view torus moved/torus.gtkw
expect torus.txt \
  "y+ (node 1): in kind: HEAD BODY BODY TAIL idle idle idle idle idle" \
  "details: in source: 1 1 1 1 0 0 0 0 0" \
  "details: in destination: 7 7 7 7 0 0 0 0 0" \
  "host packets: out kind: idle HEAD BODY BODY TAIL idle idle idle idle"
