name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    # The distribution whose clang-format and clang-tidy the code is held to.
    container: debian:12
    timeout-minutes: 120
    steps:
      - name: Get what the checkout, micromamba and the window tests need
        run: |
          apt-get update -q
          apt-get install -q -y bzip2 ca-certificates curl git libgl1-mesa-dri xauth xclip xdotool xvfb
      - uses: actions/checkout@v4
      # There is no nvcc here, so .ci/run takes the conda-forge route.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Build, test and lint
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
      - name: Compile each file alone
        run: |
          if [ -d .env ]; then export PATH="$PWD/.env/bin:$PATH" CMAKE_PREFIX_PATH="$PWD/.env" CXX="$PWD/.env/bin/g++"; fi
          .ci/includes
