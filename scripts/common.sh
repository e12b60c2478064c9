# shellcheck shell=bash
# Sourced by dev and by the scripts that it calls. Leaves the caller in the repository's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  else
    say "Using sudo for: $*"
    sudo "$@"
  fi
}

# need GROUP...: installs the missing packages of these groups of scripts/debian-packages.txt.
need() {
  local wanted present missing=() package
  wanted=$(IFS='|' && sed -nE "s/^($*): *//p" scripts/debian-packages.txt | xargs)
  if ! command -v apt-get >/dev/null; then
    say "This needs your system's equivalents of these Debian packages: $wanted"
    return
  fi
  # Another package may provide one, as Node's own does npm, and then conflicts with Debian's.
  present=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
    sed -n 's/^installed //p' | tr -s ', ' '\n')
  for package in $wanted; do
    grep -qxF "$package" <<<"$present" || missing+=("$package")
  done
  [ ${#missing[@]} != 0 ] || return 0
  say "Installing ${missing[*]}"
  # One unreachable third-party source must not stop the installation.
  as_root apt-get update -qq >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
}

# build_preset PRESET [TARGET...]
build_preset() {
  local preset=$1
  shift
  cmake --preset "$preset" --log-level=WARNING >/dev/null
  cmake --build --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${@:-all}"
}

# Debian's python3-* packages belong to its own Python, which need not be the first on PATH.
system_python=python3
if command -v apt-get >/dev/null; then system_python=/usr/bin/python3; fi
# shellcheck disable=SC2034
pytest=("$system_python" -B -m pytest -q -p no:cacheprovider)

# conda_create PREFIX ARGUMENT...
conda_create() {
  local output
  output=$(micromamba create --yes --override-channels --channel conda-forge --prefix "$@" 2>&1) ||
    fail "micromamba could not create $1: $output"
}

# Makes a second copy of the calling script wait until the first has ended.
run_alone() {
  mkdir -p build
  exec 9>"build/.$(basename "$0").lock"
  flock 9
}
