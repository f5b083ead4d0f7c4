#!/usr/bin/env bash
# The package set-up of run.sh, against stand-ins for dpkg-query, apt-get and sudo.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../../scripts/setup.sh"

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

stand_in() {
  printf '#!/bin/sh\n%s\n' "$2" >"$1"
  chmod +x "$1"
}
stand_in dpkg-query 'echo "installed g++"; echo "not-installed cmake"; exit 1'
stand_in sudo 'exec "$@"'
# As on a new machine, nothing can be installed before an update.
stand_in apt-get 'echo "$*" | tee -a calls; grep -q update calls && ! grep -q no-such calls'
PATH=$scratch:$PATH

expect() {
  "$@" || fail "not true: $*"
}

install_packages g++ >out 2>err
expect test ! -e calls -a ! -s out -a ! -s err

install_packages g++ cmake catch2 >out 2>err
expect test ! -s out
expect grep -qx "Installing missing packages: cmake catch2" err
expect grep -q "install .*recommends cmake catch2$" <(tail -n 1 calls)

status=0
(install_packages no-such) 2>err || status=$?
expect test $status = 2
expect grep -q "could not install: no-such" err
