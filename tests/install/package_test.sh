#!/usr/bin/env bash
# Makes a package, unpacks it and runs it. Usage: package_test.sh CPACK BUILD_TREE TGZ|DEB
set -euo pipefail
cpack=$1 tree=$2 generator=$3

if [[ $generator == DEB && (-n ${CONDA_PREFIX-} || -z $(command -v dpkg-shlibdeps)) ]]; then
  echo "skipped: a .deb needs dpkg-dev, and a build with the system's libraries"
  exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$cpack" --config "$tree/CPackConfig.cmake" -G "$generator" -B "$scratch"
mkdir unpacked
if [[ $generator == DEB ]]; then
  dpkg-deb --field casebook_*.deb Depends | grep 'libgtest-dev.*libfmt\|libfmt.*libgtest-dev'
  dpkg-deb --extract casebook_*.deb unpacked
else
  tar -xf casebook-*.tar.gz -C unpacked
fi
"$(echo unpacked/*/bin/casebook)" --workspace work list | grep 'case[0-9]'
