#!/usr/bin/env bash
# Usage: browser_test.sh WORMFOLD MPI_PROGRAM
# Opens reports in Chromium, where probe.js presses every button and says what it finds.
set -euo pipefail
wormfold=$(readlink -f "$1")
program=$(readlink -f "$2")
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/observe/viewer_setup.sh
source "$here/viewer_setup.sh"
skip_without chromium

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --user-data-dir="$scratch/profile"
  --enable-logging=stderr)
((EUID != 0)) || flags+=(--no-sandbox)

# report NAME STATUS ARGUMENTS...: leaves the probe's findings in NAME.txt.
report() {
  local name=$1 expected=$2 status=0
  shift 2
  "$wormfold" "$1" --report "$name.html" "${@:2}" >/dev/null 2>"$name.err" || status=$?
  ((status == expected)) || fail "$* exited with $status: $(<"$name.err")"
  printf '<script>%s</script>' "$(<"$here/probe.js")" >>"$name.html"
  chromium "${flags[@]}" --dump-dom "file://$scratch/$name.html" >"$name.dom" 2>"$name.log"
  ! grep CONSOLE "$name.log" || fail "the page of $name logged that"
  sed -n 's/^found: //p' "$name.dom" >"$name.txt"
  expect "$name.txt" "0 bad numbers" "0 elements that name a file"
}

mkdir '<'
report mesh 0 collective allreduce --topology mesh:4x4 --count 9 --algorithm offload \
  --seed 18446744073709551615 --output '</script><img src=x>&amp;.csv'
# A spanning tree of 16 nodes has 15 branches, and a header and 9 flits cross each both ways.
expect mesh.txt "title allreduce on mesh:4x4" \
  "links: 16 node, 48 link" "links.svg: 16 node, 48 link" "links.csv: 300 flits" \
  "links.csv: 48 rows of from,to,port,dimension,flits,flits_per_cycle" \
  "tree: 16 node, 15 branch" "tree.svg: 16 node, 15 branch" "sizes: 2 series" \
  "cells -1,'=A1,\"x;=B1\"\"\",,-0.5" \
  "config seed 18446744073709551615" \
  "config output &lt;/script&gt;&lt;img src=x&gt;&amp;amp;.csv"

report torus 0 traffic --topology torus:4x4 --pattern tornado --loads 0.1,0.4,1 --cycles 500
expect torus.txt "latency: 4 series" "latency.svg: 4 series" "throughput: 2 series" \
  "latency.csv: 3 rows of offered_load,accepted_load,saturated,mean_latency,p99_latency,channel_load_bound" \
  "links: 16 node, 64 link" "shown Load on each link: load 0.4" \
  "after choosing, Load on each link: load 0.1"

report hypercube 0 compare allreduce --topology hypercube:3 --sizes 8,1KiB --algorithms offload,ring
expect hypercube.txt "sizes: 3 series" "speed-up: 2 series" \
  "sizes.csv: 4 rows of bytes,algorithm,cycles,lower_bound_cycles" \
  "links: 8 node, 24 link" "tree: 8 node, 7 branch" "shown Load on each link: offload, 1024 B"

# The chain runs along the first row and back, down a link, and along the second row.
report scan 0 collective scan --topology mesh:3x2 --algorithm offload
expect scan.txt "tree: 6 node, $((5 + 7)) branch" "tree: 1 marked"

report mpi 0 mpirun -n 6 --topology torus:3x2 --algorithm offload --trace mpi.json "$program"
expect mpi.txt "links: 6 node, 24 link" "tree: 6 node, 5 branch"
grep -q '"name":"MPI_Reduce: ' mpi.json || fail "the trace names no MPI call"

report failed 3 collective barrier --topology mesh:2x2 --max-cycles 5
expect failed.txt "links: 4 node, 8 link" "error the limit of 5 cycles is reached:"

printf '%s\n' 'command = "traffic"' 'cycles = 500' 'seeds = 2' 'grid.load = [0.1, 0.2, 1]' \
  'grid.topology = ["mesh:3x3", "torus:3x3"]' >'<b>.toml'
report sweep 0 sweep '<b>.toml' --out sweep.csv
expect sweep.txt "title &lt;b&gt;.toml" "latency_mean: 2 series" "accepted_load.svg: 2 series" \
  "config cycles 500"
