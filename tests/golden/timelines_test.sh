#!/usr/bin/env bash
# Compares the timelines on the shipped cases' Root Cause pages with fixtures/expected/timelines.txt.
# Usage: timelines_test.sh CASEBOOK. CASEBOOK_UPDATE_GOLDEN works as for golden_test.sh.
set -euo pipefail
casebook=$1
root=$(cd "$(dirname "$0")/../.." && pwd)
expected=$root/tests/golden/fixtures/expected/timelines.txt
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CASEBOOK_CASES=$root/cases CASEBOOK_WORKSPACE=$scratch/work

for folder in "$root"/cases/case*; do
  name=${folder##*/}
  "$casebook" show "$name" --review --page 4 |
    sed -En "/^(Warps of block|Streams, in)/,/^(Time runs|Work waits)/{s/^(Warps|Streams)/$name: &/;p}"
done >"$scratch/actual"
if [[ -n ${CASEBOOK_UPDATE_GOLDEN-} ]]; then cp "$scratch/actual" "$expected"; fi
diff -u "$expected" "$scratch/actual"
