#!/usr/bin/env bash
# Compares the pages and the JSON of one target with fixtures/expected. The targets are cases and
# packs of format 1 that never change, so this also shows that what people stored still reads alike.
# Usage: golden_test.sh CASEBOOK TARGET. After a change that you meant, run it with
# CASEBOOK_UPDATE_GOLDEN=1 and read the diff.
set -euo pipefail
casebook=$1 target=$2
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cp -r "$fixtures"/{cases,solutions} "$fixtures"/packs/* "$fixtures"/../../end_to_end/fixtures/logs/* .
for folder in cases/*; do cp "$folder"/evidence/source/* "$folder"; done
export CASEBOOK_CASES=cases CASEBOOK_WORKSPACE=work

status=0
compare() {
  local expected=$fixtures/expected/${target%.log}.$1
  shift
  "$casebook" "$@" >actual
  if [[ -n ${CASEBOOK_UPDATE_GOLDEN-} ]]; then cp actual "$expected"; fi
  diff -u "$expected" actual || status=1
}

compare txt show "$target" --review
compare md export "$target" --format markdown
compare json show "$target" --review --json
if [[ $target == case* ]]; then compare unsolved.txt show "$target"; fi
exit "$status"
