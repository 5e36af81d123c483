# shellcheck shell=bash
# Which packages are missing, and getting them: from apt where it can, else from conda-forge.

# Checks link the cases with GoogleTest, so it is needed to learn, not only to develop.
readonly core_packages=(g++ cmake ninja-build pkg-config libcli11-dev libdw-dev libedit-dev
  libfmt-dev libgmock-dev libgtest-dev liblz4-dev libpugixml-dev libssl-dev
  libtomlplusplus-dev libutf8proc-dev libzstd-dev nlohmann-json3-dev libarchive-dev)
readonly viewer_packages=(libfontconfig-dev libgl-dev libglfw3-dev libimgui-dev libpng-dev
  libstb-dev)
# Nothing needs these to build: the viewer falls back on other fonts, and tests skip.
readonly viewer_extras=(fonts-inter fonts-jetbrains-mono libgl1-mesa-dri)
readonly test_extras=(xauth xclip xdotool xvfb xz-utils)

only_apt=false
# Set once the user has agreed, so that a second attempt does not ask again.
apt_allowed=false

have() { command -v "$1" >/dev/null; }

may_install() { [[ $(id -u) == 0 || -n ${CI-} ]] || ask "$1"; }

# Prints those of the given packages that are not installed. Only dpkg can tell, so on other
# systems it prints none, and CMake has the last word.
missing_packages() {
  local installed package
  have dpkg-query || return 0
  # shellcheck disable=SC2016 # The fields are dpkg-query's.
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
  for package; do
    [[ $'\n'$installed$'\n' != *$'\n'"installed $package"$'\n'* ]] || continue
    # A tool that came by another route is as good.
    have "${package%-build}" || echo "$package"
  done
}

cmake_is_recent() {
  [[ $(cmake --version 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] >= 3025))
}

can_build() {
  cmake_is_recent && { uses_conda || [[ -z $(missing_packages "${core_packages[@]}") ]]; }
}

can_build_viewer() { uses_conda || [[ -z $(missing_packages "${viewer_packages[@]}") ]]; }

# Installs those of the given packages that are missing.
apt_install() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  say "these packages are missing: ${missing[*]}"
  [[ $(id -u) == 0 ]] || as_root=(sudo)
  if ! $apt_allowed && have "${as_root[0]-apt-get}" && may_install "Install them with apt?"; then
    apt_allowed=true
    # One unreachable source fails the update, though the others may serve.
    "${as_root[@]}" apt-get update -q </dev/null >&2 || true
  fi
  if $apt_allowed; then
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -q -y \
      --no-install-recommends "${missing[@]}" </dev/null >&2 && return
  fi
  say "to install them: sudo apt-get install ${missing[*]}"
  return 1
}

# Gets what the given targets need. Fails only if not even the command-line program can be built.
get_dependencies() {
  local wanted=("${core_packages[@]}") extras=() viewer=false
  if uses_conda; then
    environment_is_current || create_environment || say "going on with the environment as it is"
    return 0
  fi
  if [[ " $* " == *" casebook-viewer "* || $* == all ]]; then
    viewer=true
    wanted+=("${viewer_packages[@]}")
    # Asking for fonts alone would interrupt every rebuild of someone who did not want them.
    can_build_viewer || extras+=("${viewer_extras[@]}")
  fi
  [[ $* != all ]] || extras+=("${viewer_extras[@]}" "${test_extras[@]}")

  # apt installs all or nothing, and one package that it lacks must not cost the others.
  if ! apt_install "${wanted[@]}" "${extras[@]}" && $apt_allowed && $viewer; then
    apt_install "${wanted[@]}" || apt_install "${core_packages[@]}" || true
  fi

  # Without dpkg, only an earlier build shows that the libraries are there.
  if have dpkg-query || is_built casebook; then
    if can_build && { ! $viewer || can_build_viewer; }; then return; fi
  fi
  $only_apt || offer_conda may_install || true
  can_build
}
