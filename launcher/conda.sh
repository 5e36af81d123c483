# shellcheck shell=bash
# The conda-forge route: environment.yml, created in .env/.

readonly environment=$root/.env
# A copy of environment.yml, made once the environment is complete. It also selects this route.
readonly environment_stamp=$environment/casebook.yml

uses_conda() { [[ -e $environment_stamp ]]; }

environment_is_current() { [[ $(<"$root/environment.yml") == "$(<"$environment_stamp")" ]]; }

leave_conda() { rm -f "$environment_stamp"; }

# A tool that is set up as a shell function is not on the PATH, but exports where it is.
find_conda_tool() {
  for conda_tool in micromamba mamba "${MAMBA_EXE-}" conda "${CONDA_EXE-}"; do
    if have "$conda_tool"; then return; fi
  done
  return 1
}

create_environment() {
  local action=create prefix=$environment
  if ! find_conda_tool; then
    say "the conda-forge route needs micromamba, mamba or conda on the PATH: see docs/install.md"
    return 1
  fi
  # conda's compilers and scripts do not survive a space in their own path.
  if [[ $root == *[[:space:]]* && ! -e $environment ]]; then
    prefix=${XDG_DATA_HOME:-$HOME/.local/share}/casebook/env
    mkdir -p "${prefix%/*}" && ln -sfn "$prefix" "$environment" || return
  fi
  prefix=$(readlink -m "$prefix")
  [[ ! -d $prefix/conda-meta ]] || action=update
  say "getting the dependencies from conda-forge, into $prefix"
  if ! CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$conda_tool" env "$action" --prefix "$prefix" --file "$root/environment.yml" </dev/null >&2; then
    say "$conda_tool could not $action the environment"
    return 1
  fi
  cp "$root/environment.yml" "$environment_stamp"
}

# The environment's own activation scripts would add a package builder's compiler flags.
activate_environment() {
  CONDA_PREFIX=$(readlink -f "$environment")
  export CONDA_PREFIX PATH=$CONDA_PREFIX/bin:$PATH
  export CMAKE_PREFIX_PATH=$CONDA_PREFIX CXX=$CONDA_PREFIX/bin/g++
}

# Switches to this route, if the given way of asking for consent gives it.
offer_conda() {
  find_conda_tool && "$1" "Get the compilers, CUDA and libraries from conda-forge (2 GB on disk)?" &&
    lock && create_environment && select_tools
}

# With no one to ask, the program itself says how to get nvcc.
offer_toolkit() {
  if ! is_interactive || ! find_conda_tool; then return 0; fi
  say "this command needs nvcc, and there is none"
  offer_conda ask || true
}
