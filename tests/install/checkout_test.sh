#!/usr/bin/env bash
# What must hold of the files that are handed round. Usage: checkout_test.sh SOURCE_TREE VERSION STAGE
set -euo pipefail
checkout=$1 version=$2 stage=$3

# Git for Windows sets core.autocrlf, and WSL2 then runs that clone.
stage_line_ends() {
  if ! command -v git >/dev/null; then
    echo "skipped: there is no git"
    exit 77
  fi
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
  unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
  git init -q "$scratch/origin"
  cp -r "$checkout"/{.gitattributes,casebook,launcher} "$checkout"/cases/case01_* "$scratch/origin"
  git -C "$scratch/origin" add .
  git -C "$scratch/origin" -c user.name=test -c user.email=test commit -qm test
  git clone -q -c core.autocrlf=true "$scratch/origin" "$scratch/clone"
  diff -rq --exclude=.git "$scratch/origin" "$scratch/clone"
}

# The recipe repeats the version, and what environment.yml asks for.
stage_recipe() {
  local recipe=$checkout/packaging/conda/recipe.yaml wanted status=0
  grep -qxF "  version: $version" "$recipe" || { echo "its version is not $version" && status=1; }
  while read -r wanted; do
    # Only the tests need those two.
    if [[ $wanted == xz || $wanted == gmock ]] || grep -qxF "    - $wanted" "$recipe"; then continue; fi
    echo "it lacks $wanted" && status=1
  done < <(sed -n '/^dependencies:/,$ { s/ *#.*//; s/^  - //p }' "$checkout/environment.yml")
  return "$status"
}

"stage_$stage"
