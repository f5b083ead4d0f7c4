# shellcheck shell=bash
# The set-up that run.sh, test.sh and .ci/run share. All of it writes to standard error.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build

build_packages=(
  g++
  cmake
  ninja-build
  make
  ccache
  verilator
  libsystemc-dev
  libfmt-dev
  libcli11-dev
  nlohmann-json3-dev
  libtomlplusplus-dev
  libcsv-dev
  libjs-d3
  zlib1g-dev
)

test_packages=(
  catch2
  libmpfr-dev
  parallel
  python3
)

fail() {
  echo "wormfold: $*" >&2
  exit 2
}

# Prints those of the named Debian packages that are not installed.
missing_packages() {
  local installed package
  installed=$(dpkg-query -W -f='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || echo "$package"
  done
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    is_configured || echo "Not a Debian system; it needs the likes of: $*" >&2
    return
  fi
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0

  echo "Installing missing packages: ${missing[*]}" >&2
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  local install=("${apt[@]}" install -y --no-install-recommends "${missing[@]}")
  # The first try fails if the package lists are absent or out of date.
  if ! "${install[@]}" </dev/null >/dev/null 2>&1; then
    echo "Updating the package lists" >&2
    "${apt[@]}" update </dev/null >&2 || true
    "${install[@]}" </dev/null >&2 || fail "could not install: ${missing[*]}"
  fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}

# configure [CMAKE OPTIONS]: an existing build/ keeps its generator and its settings.
configure() {
  local options=("$@")
  if [[ ! -e $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then
    options+=(-G Ninja)
  fi
  quietly cmake -S "$root" -B "$build" "${options[@]}" || fail "cmake could not configure $build"
}

is_configured() {
  [[ -e $build/build.ninja || -e $build/Makefile ]]
}

# Runs a command while no other script works in build/.
with_build_lock() {
  mkdir -p "$build"
  {
    flock 9
    "$@" </dev/null
  } 9>"$build/.lock"
}

# compile [CMAKE --build OPTIONS]
compile() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" >&2
}

build_for_users() {
  install_packages "${build_packages[@]}"
  if ! is_configured; then
    # Where the tests can be configured they stay on, so that a plain ctest finds them later.
    local tests=ON
    [[ -z $(missing_packages "${test_packages[@]}") ]] || tests=OFF
    configure -DWORMFOLD_TESTS=$tests
  fi
  if [[ -x $build/bin/wormfold ]]; then
    # A build file that names a source which has since been removed cannot renew itself.
    compile --target wormfold_programs &>/dev/null ||
      { configure && quietly compile --target wormfold_programs; }
  else
    echo "Building into $build; the first time takes a few minutes" >&2
    compile --target wormfold_programs
  fi || fail "the build failed"
}

build_for_tests() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  configure -DWORMFOLD_TESTS=ON
  compile || fail "the build failed"
}
