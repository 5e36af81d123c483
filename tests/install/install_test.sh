#!/usr/bin/env bash
# Uses Casebook as it is after `cmake --install`: moved elsewhere, read-only, from another folder.
# Usage: install_test.sh CMAKE BUILD_TREE SOURCE_TREE STAGE
set -euo pipefail
cmake=$1 tree=$2 checkout=$3 stage=$4

scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
prefix="$scratch/read only"

fail() {
  echo "FAILED: $*"
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

# Usage: expect STATUS PATTERN COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}") || status=$?
  ((status == $1)) || fail "${*:3} exited with $status, not $1: $output"
  grep -qE -- "$2" <<<"$output" || fail "${*:3} did not print /$2/: $output"
}

# Root can write whatever the modes say, so the test also compares the prefix before and after.
listing() { find "$prefix" -printf '%P %s %T@\n' | sort; }

stage_reading() {
  [[ -f $prefix/share/doc/casebook/docs/install.md ]] || fail "the manual is missing"
  ! grep -rlF "$checkout/" "$prefix/share" || fail "those files name the checkout"
  [[ -z $(find "$prefix" -lname '/*' -o -lname '../*') ]] || fail "a link leaves its folder"
  expect 0 "$case" casebook list --json
  expect 0 '"backend"' casebook show "$case" --json
  expect 0 . casebook solution "$case"

  # shellcheck source=packaging/casebook.bash
  source "$prefix/share/bash-completion/completions/casebook"
  COMP_WORDS=(casebook start "${case%?}") COMP_CWORD=2
  _casebook casebook
  [[ ${COMPREPLY[*]} == "$case" ]] || fail "completion offered '${COMPREPLY[*]}'"
}

stage_learning() {
  [[ -d $prefix/lib/casebook/simulator ]] || skip "this build has no simulator"
  expect 0 casebook-work casebook start "$case"
  expect 1 '"verdict": *"fail"' casebook check --on cpu --json
  cat "$cases/$case/fixed.cu" >"$(find "$HOME/casebook-work/$case" -maxdepth 1 -name '*.cu')"
  expect 0 '"verdict": *"pass"' casebook check --on cpu --json

  cat >overrun.cu <<'EOF'
__global__ void fill(int* values) { values[threadIdx.x] = 1; }
int main() {
  int* values;
  cudaMalloc(&values, 4 * sizeof(int));
  fill<<<1, 5>>>(values);
  cudaDeviceSynchronize();
}
EOF
  expect 1 . casebook capture overrun.cu --on cpu -o pack
  expect 0 out_of_bounds casebook show pack --json
}

stage_viewing() {
  [[ -x $prefix/bin/casebook-viewer ]] || skip "this build has no viewer"
  command -v xvfb-run >/dev/null || skip "there is no xvfb-run"
  [[ -f $prefix/share/applications/casebook.desktop ]] || fail "the desktop entry is missing"
  xvfb-run -a casebook view "$case" --screenshot page.png
  expect 0 PNG head -c 4 page.png
}

"$cmake" --install "$tree" --prefix "$scratch/first place" >/dev/null
mv "$scratch/first place" "$prefix"
chmod -R a-w "$prefix"
before=$(listing)

mkdir "$scratch"/{home,elsewhere}
cd "$scratch/elsewhere"
unset "${!CASEBOOK_@}" XDG_CACHE_HOME WAYLAND_DISPLAY
export HOME=$scratch/home PATH=$prefix/bin:$PATH
cases=$prefix/share/casebook/cases
# The first on the path, which is the smallest.
case=$(grep -om1 '^  "case[^"]*' "$cases/path.toml" | cut -d'"' -f2)

"stage_$stage"
[[ $(listing) == "$before" ]] || fail "the prefix was written to"
