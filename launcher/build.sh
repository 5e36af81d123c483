# shellcheck shell=bash
# Keeps the build tree current. Each target has a stamp, so that a warm start costs one `find`
# and needs no build tool.

locked=false

# Sets `tree`, `nvcc`, and `setting`: what a build depends on besides the sources.
select_tools() {
  tree=$root/build
  if uses_conda; then
    activate_environment
    tree=$root/build-conda
  fi
  nvcc=$(command -v nvcc || command -v "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/nvcc") ||
    true
  setting="$root $nvcc ${nvcc:+$(stat -L -c '%s %Y' "$nvcc")}"
}

is_built() { [[ -x $tree/bin/$1 ]]; }

forget() { rm -f "$tree/launcher/$1.stamp" 2>/dev/null || true; }

# A folder's own time shows a file that was deleted from it.
is_current() {
  local target stamp
  is_built casebook || return
  for target; do
    stamp=$tree/launcher/$target.stamp
    [[ -e $stamp && $(<"$stamp") == "$setting" ]] || return
    [[ -z $(find "$root"/{CMakeLists.txt,environment.yml,cmake,src,viewer} -newer "$stamp" \
      -print -quit) ]] || return
  done
}

# Held until `unlock` or the end of this process, however it ends.
lock() {
  if $locked; then return; fi
  if ! { mkdir -p "$root/.cache" && exec 9>"$root/.cache/launcher.lock"; } 2>/dev/null; then
    give_up "cannot build: $root is not writable"
  fi
  if ! flock -n 9; then
    say "waiting for another build of this checkout"
    flock 9
  fi
  locked=true
}

unlock() {
  exec 9>&-
  locked=false
}

# One compiler takes up to a gigabyte.
job_count() {
  local jobs gigabytes
  jobs=$(nproc)
  gigabytes=$(awk '/^MemAvailable/ { print int($2 / 1048576) + 1 }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((gigabytes < jobs ? gigabytes : jobs))}"
}

run_cmake() {
  local options=(-S "$root" -B "$tree" -U '*CUDAToolkit*' -U 'CUDA_*' "-DCASEBOOK_VIEWER=$1")
  # A cache that was made in another place is of no use. One made by hand keeps its options.
  if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$tree/CMakeCache.txt"; then
    # A newer compiler's new warning must not keep a learner out.
    options+=(--fresh "-DCASEBOOK_WERROR=${CI:+ON}")
    if have ninja; then options+=(-G Ninja); fi
  fi
  [[ -z $nvcc ]] || options+=("-DCUDAToolkit_NVCC_EXECUTABLE=$nvcc")
  cmake "${options[@]}" </dev/null >>"$tree/launcher/configure.log" 2>&1
}

configure() {
  local viewer=OFF stamp=$tree/launcher/configure.stamp
  if can_build_viewer; then viewer=ON; fi
  if [[ -e $tree/CMakeCache.txt && -e $stamp && $(<"$stamp") == "$setting $viewer" ]]; then return; fi
  say "configuring ${tree#"$root"/}/"
  mkdir -p "$tree/launcher"
  rm -f "$stamp" "$tree/launcher/configure.log"
  run_cmake "$viewer" || { [[ $viewer == ON ]] && viewer=OFF && run_cmake OFF; } || return
  echo "$setting $viewer" >"$stamp"
}

# Builds those of the targets that this machine can have: CMake lists them.
compile() {
  local target targets=() started=$tree/launcher/started
  for target; do
    if grep -qxF "$target" "$tree/launcher/targets"; then
      targets+=("$target")
    elif [[ $target == casebook-viewer ]]; then
      say "no viewer, as its libraries are missing: \`show\` prints the same evidence"
    fi
  done
  # A stamp bears the time of the start, so that an edit during the build is not missed.
  echo "$setting" >"$started"
  if ((${#targets[@]})); then
    say "building ${targets[*]}"
    cmake --build "$tree" --parallel "$(job_count)" --target "${targets[@]}" </dev/null >&2 ||
      give_up "the build failed: the first error above says why"
  fi
  [[ $* != all ]] || set -- casebook casebook-viewer casebook_cudart
  for target; do cp -p "$started" "$tree/launcher/$target.stamp"; done
}

explain_missing_tools() {
  if ! cmake_is_recent; then say "CMake 3.25 or later is missing"; fi
  give_up "cannot build without those. With no root, use ./casebook setup --conda: see docs/install.md"
}

explain_failed_configure() {
  tail -n 30 "$tree/launcher/configure.log" >&2
  give_up "CMake failed. ./casebook setup --conda brings all that it needs: see docs/install.md"
}

# Builds the targets, or exits.
build() {
  lock
  get_dependencies "$@" || explain_missing_tools
  configure || explain_failed_configure
  compile "$@"
  unlock
}

# Like `build`, but does nothing if all is current, and makes do with a tree that was built
# elsewhere: on a cluster's GPU node, say, or by an administrator.
ensure() {
  if is_current "$@"; then return; fi
  if is_built casebook && ! { [[ -w $root && -w $tree ]] && can_build; }; then
    say "this machine cannot rebuild ${tree#"$root"/}/, so it is used as it is"
    return
  fi
  lock
  # The build that we waited for may have done the work, or changed the route.
  select_tools
  if ! is_current "$@"; then
    get_dependencies "$@" || explain_missing_tools
    if configure; then
      compile "$@"
    elif is_built casebook; then
      say "CMake failed (see $tree/launcher/configure.log), so the old build is used as it is"
    else
      explain_failed_configure
    fi
  fi
  unlock
}

# The outer subshell ends at once, so the program that we become has no stray child.
build_in_background() {
  if is_current "$@" || [[ ! -w $tree/launcher ]]; then return; fi
  (
    {
      trap '' HUP
      renice -n 10 -p "$BASHPID" || true
      ensure "$@"
    } </dev/null >"$tree/launcher/background.log" 2>&1 &
  )
}
