#!/usr/bin/env bash
# Installs the manual alone, and looks for the file of each relative link.
#   links_test.sh CMAKE BUILD
set -euo pipefail
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
"$1" --install "$2" --component manual --prefix "$prefix" >/dev/null
cd "$prefix"

grep -roP --include '*.md' '\]\(\K[\w./-]+(?=[#)])' share >links
broken=0
while IFS=: read -r page target; do
  if [[ ! -e ${page%/*}/$target ]]; then
    echo "$page links to $target, which is not installed there" >&2
    broken=1
  fi
done <links
exit "$broken"
