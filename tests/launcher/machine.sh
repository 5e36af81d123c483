# shellcheck shell=bash
# A pretended machine for one test: a copy of the launcher under a path with spaces, and a PATH
# that holds harmless tools and mocks, so that nothing is really installed or built.

source_root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
MACHINE=$(readlink -f "$(mktemp -d)")
export MACHINE MOCK=$source_root/tests/launcher/mock_tool
trap 'rm -f "$MACHINE/hold"; wait; rm -rf "$MACHINE"' EXIT
checkout="$MACHINE/my checkout"

add_tool() { for tool; do ln -sf "$MOCK" "$MACHINE/bin/$tool"; done; }
remove_tool() { for tool; do rm "$MACHINE/bin/$tool"; done; }
set_machine() { printf '%s\n' "${@:2}" >"$MACHINE/$1"; }

mkdir -p "$MACHINE/bin" "$checkout"/{cmake,src,viewer,benchmarks}
cp -r "$source_root"/{casebook,launcher,environment.yml} "$checkout"
cp "$source_root/benchmarks/run" "$checkout/benchmarks"
touch "$checkout"/{CMakeLists.txt,src/main.cpp} "$MACHINE"/{calls,missing,unavailable}
for tool in awk bash cat cp cut dirname env find flock grep ln mkdir nproc readlink renice rm sed \
  sleep stat tail; do
  ln -s "$(command -v "$tool")" "$MACHINE/bin/$tool"
done
add_tool apt-get cmake ctest dpkg-query id ninja nvcc sudo
set_machine uid 1000
set_machine cmake_version 3.25.1

# What the launcher's environment holds; a test may add to it.
variables=("PATH=$MACHINE/bin" "HOME=$MACHINE/home" "CUDA_HOME=$MACHINE/cuda" "MACHINE=$MACHINE"
  "MOCK=$MOCK")

launcher() { env -i "${variables[@]}" "$checkout/casebook" "$@"; }

fail() {
  echo "FAILED: $*"
  tail -n 50 "$MACHINE"/{out,err,calls}
  exit 1
}

# Usage: run STATUS ARGUMENTS. Leaves `out`, `err` and this run's `calls` for `expect`.
run() {
  local status=0
  : >"$MACHINE/calls"
  launcher "${@:2}" >"$MACHINE/out" 2>"$MACHINE/err" || status=$?
  ((status == $1)) || fail "casebook ${*:2} exited with $status, not $1"
}

# Usage: run_on_terminal STATUS ANSWERS ARGUMENTS. All that the terminal showed is in `out`.
run_on_terminal() {
  local status=0
  if ! command -v script >/dev/null; then
    echo "skipped: there is no script(1) to give the launcher a terminal"
    exit 77
  fi
  : >"$MACHINE/calls"
  printf '%b' "$2" | SHELL=$BASH script -qec \
    "$(printf '%q ' env -i "${variables[@]}" "$checkout/casebook" "${@:3}")" /dev/null \
    >"$MACHINE/out" || status=$?
  ((status == $1)) || fail "casebook ${*:3} exited with $status, not $1"
}

expect() { grep -qE -- "$2" "$MACHINE/$1" || fail "$1 lacks /$2/"; }
expect_no() { ! grep -qE -- "$2" "$MACHINE/$1" || fail "$1 has /$2/"; }

# For what another process will do. The limit only ends a test that has already failed.
await() {
  for _ in {1..1200}; do
    if grep -qsE -- "$2" "$MACHINE/$1"; then return; fi
    sleep 0.05
  done
  fail "$1 never had /$2/"
}

# Makes the stamps and sources old, so that the next edit is newer whatever the clock's resolution.
let_time_pass() { find "$checkout/" -exec touch -h -d "@$((EPOCHSECONDS - 3600))" {} +; }
