#!/usr/bin/env bash
# Usage: closed_pipe_test.sh WORMFOLD
# The counters are more than a pipe holds, so `head` ends the program while it prints them.
set -eu
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
"$1" traffic --topology mesh:12x12 --warmup 0 --cycles 20 --counters \
  --report "$scratch/report.html" --trace "$scratch/trace.json" | head -1
test -s "$scratch/report.html"
test -s "$scratch/trace.json"
