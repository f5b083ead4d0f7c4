# shellcheck shell=bash
# For the tests that open our files in another program. They work in a scratch folder.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip_without() {
  local program
  for program in "$@"; do
    command -v "$program" >/dev/null || {
      echo "Skipped: $program is not installed"
      exit 77
    }
  done
}

# expect FILE LINE...: the file has each of these lines.
expect() {
  local file=$1 line
  shift
  for line in "$@"; do
    grep -qxF -- "$line" "$file" || fail "$file lacks '$line' in:"$'\n'"$(<"$file")"
  done
}
