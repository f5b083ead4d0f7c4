#!/usr/bin/env bash
# Follows the README, the examples of --help and the tutorial. Then it installs Wormfold in each way
# of docs/install.md, hides the checkout, and runs outside projects.
#   check.sh [STEP...]
# It takes root, for mounts of its own that discard what it writes to the checkout and the system.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/../../scripts/setup.sh"

if [[ $$ != 1 ]]; then
  with_build_lock build_for_users
  with_build_lock quietly compile --target wormfold_installables
  install_packages git dpkg-dev file
  isolate=(unshare --mount --net --pid --fork --kill-child --mount-proc)
  ((EUID == 0)) || isolate=(sudo --preserve-env "${isolate[@]}")
  exec "${isolate[@]}" bash "$0" "$@"
fi

discard_writes_to() {
  local folder layer
  mount -t tmpfs layers /run
  for folder in "$@"; do
    layer=$(mktemp -d -p /run)
    mkdir "$layer/upper" "$layer/work"
    (cd "$folder" &&
      mount -t overlay overlay -o "lowerdir=.,upperdir=$layer/upper,workdir=$layer/work" "$folder")
  done
}
discard_writes_to /usr /var /etc "$root"

# Always the same path, and the user's own ccache, so that a second check compiles little.
export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache} XDG_CONFIG_HOME=${XDG_CONFIG_HOME:-$HOME/.config}
export HOME=/var/tmp/wormfold-reader CMAKE_CXX_COMPILER_LAUNCHER=ccache
export WORMFOLD_CACHE=$HOME/models
unset WORMFOLD_RTL
mkdir "$HOME"
cp -r "$root/docs" "$root/README.md" "$root/tests/manual/follow.sh" "$HOME"
printf '#!/bin/sh\nexec "$@"\n' | install /dev/stdin /usr/local/bin/sudo

follow() {
  "$HOME/follow.sh" "$HOME/$1" "${@:2}"
}

hide_checkout() {
  mount -t tmpfs nothing "$root"
  trap 'umount "$root"' EXIT
}

enter_new_folder() {
  mkdir "$HOME/$1"
  cd "$HOME/$1"
}

# Runs the outside project of docs/install.md, which must compile a parameter set for itself.
run_project() {
  export WORMFOLD_CACHE=$PWD/models
  follow docs/install.md "A project" "$1"
  [[ $(find "$WORMFOLD_CACHE" -name '*.so' | wc -l) == 1 ]]
}

check_readme() {
  follow README.md
}

check_help() {
  local command
  PATH=$build/bin:$PATH
  {
    echo '```sh'
    for command in $(wormfold --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
      wormfold "$command" --help | sed -n '/^Examples:/,$s/^  //p'
    done
    echo '```'
  } >"$HOME/help.md"
  follow help.md
  follow docs/sweeps.md Sweeps
}

check_tutorial() {
  follow docs/tutorial.md
}

check_folder() {
  follow docs/install.md "Any folder"
  mv "$HOME/wormfold" "$HOME/moved folder"
  PATH="$HOME/moved folder/bin:$PATH"
  enter_new_folder from-folder
  hide_checkout
  run_project "From an installation"
}

check_package() {
  follow docs/install.md "A Debian package"
  enter_new_folder from-package
  hide_checkout
  [[ $(command -v wormfold) -ef /usr/bin/wormfold ]]
  run_project "From an installation"
  enter_new_folder design
  follow docs/systemc.md "The example"
  quietly apt-get remove --yes wormfold
}

check_git() {
  local git=(git --git-dir "$HOME/wormfold.git" --work-tree . -c user.name=Test -c user.email=)
  git init --quiet --bare --initial-branch main "$HOME/wormfold.git"
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --message "The checkout as it is"
  enter_new_folder from-git
  hide_checkout
  URL=file://$HOME/wormfold.git run_project "From a git URL"
}

(($#)) || set -- readme help tutorial folder package git
for step in "$@"; do
  echo "== $step"
  TIMEFORMAT="== $step took %0U s of user and %0S s of system CPU time"
  time (
    cd "$root"
    "check_$step"
  )
done
