#!/usr/bin/env bash
# Does what a page of the manual says, or the named sections of it, as a reader would in one shell.
#   follow.sh PAGE [HEADING...]
# A block that starts with a file's name in a comment is saved as that file, and an `sh` block is
# run. Each line of a `text` block right after it must be among what it printed, spaces aside.
set -euo pipefail
page=$1
headings=$(printf '%s\n' "${@:2}")
printed=$(mktemp)
trap 'rm -f "$printed"' EXIT

exec {report}>&2

report_failure() {
  cat "$printed" >&"$report"
  echo "$page: the commands above failed" >&"$report"
  rm -f "$printed"
}

squeeze() {
  sed -E 's/ +/ /g; s/^ | $//g' "$@"
}

follow_block() {
  if [[ ${block%%$'\n'*} =~ ^(#|//)\ ([[:alnum:]_-]+\.[a-z]+)$ ]]; then
    printf '%s' "$block" >"${BASH_REMATCH[2]}"
  elif [[ $language == sh ]]; then
    printf '%s' "$block" | sed 's/^/$ /'
    trap report_failure EXIT
    # The test suite is a step of its own.
    eval "$(grep -v '^\./test\.sh' <<<"$block")" >"$printed" 2>&1 </dev/null
    trap 'rm -f "$printed"' EXIT
    blocks_run=$((blocks_run + 1))
  elif [[ $language == text && $previous == sh ]] &&
    squeeze <<<"$block" | grep -v '^\(\.\.\.\)\?$' | grep -vxFf <(squeeze "$printed"); then
    echo "$page shows the lines above, but the commands printed:" >&2
    cat "$printed" >&2
    exit 1
  fi
}

blocks_run=0
section=''
language=''
previous=''
in_block=false
mapfile -t lines <"$page"
for line in "${lines[@]}"; do
  if $in_block && [[ $line == '```' ]]; then
    if [[ -z $headings ]] || grep -qxF "$section" <<<"$headings"; then follow_block; fi
    in_block=false
    previous=$language
  elif $in_block; then
    block+=$line$'\n'
  elif [[ $line == '```'* ]]; then
    in_block=true
    language=${line:3}
    block=''
  elif [[ $line == '#'* ]]; then
    section=${line#* }
  fi
done
if ((blocks_run == 0)); then
  echo "$page has no commands${headings:+ under $headings}" >&2
  exit 1
fi
