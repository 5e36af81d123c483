#!/usr/bin/env bash
# Usage: launcher_test.sh NAME, which runs test_NAME on a fresh pretended machine.
# shellcheck disable=SC2317 # The tests are called by name.
set -euo pipefail
# shellcheck source=tests/launcher/machine.sh
source "$(dirname "$0")/machine.sh"
exec </dev/null

test_builds_only_what_the_command_needs() {
  run 0 list
  expect calls '--target casebook$'
  expect calls 'WERROR= '
  run 0 --workspace view check 1
  expect calls '--target casebook casebook_cudart$'
  expect_no calls 'cmake -S'
}

test_run_builds_the_simulator() {
  run 0 run --tool memcheck
  expect calls '--target casebook casebook_cudart$'
}

test_inspect_builds_the_simulator() {
  run 0 inspect
  expect calls '--target casebook casebook_cudart$'
}

test_class_builds_the_viewer_only_for_its_window() {
  run 0 class room
  expect calls '--target casebook$'
  run 0 class room --view
  expect calls '--target casebook casebook-viewer$'
}

test_passes_arguments_input_and_status_through() {
  variables+=(STATUS=1)
  cd "$MACHINE"
  run 1 show - 'a b' '*' '' <<<'the log'
  [[ $(<out) == "ran in $MACHINE on '': <show> <-> <a b> <*> <>"$'\nthe log' ]] || fail "wrong stdout"
  expect err 'building, on stdout'
}

test_works_through_a_link() {
  mkdir "$MACHINE/elsewhere"
  ln -s "$checkout/casebook" "$MACHINE/elsewhere/casebook"
  checkout=$MACHINE/elsewhere
  run 0 list
  expect calls 'my checkout/build'
}

test_warm_start_is_silent_and_needs_no_tools() {
  run 0 check
  remove_tool cmake dpkg-query id
  run 0 check
  expect_no err .
}

test_rebuilds_after_an_edit_or_a_deletion() {
  run 0 list
  for change in touch rm; do
    let_time_pass
    run 0 list
    expect_no calls .
    "$change" "$checkout/src/main.cpp"
    run 0 list
    expect calls --build
  done
}

test_failed_build_runs_nothing_and_is_tried_again() {
  run 0 list
  let_time_pass
  touch "$checkout/src/main.cpp" "$MACHINE/build_fails"
  run 3 list
  expect_no out .
  rm "$MACHINE/build_fails"
  run 0 list
  expect calls --build
}

test_failed_configure_shows_the_cause() {
  set_machine configure_fails -S
  run 3 list
  expect err 'Could NOT find a library'
}

test_window_does_not_wait_for_the_simulator() {
  variables+=(DISPLAY=:mock)
  set_machine hold casebook_cudart
  run 0
  expect out "on ':mock'"
  expect calls '--target casebook casebook-viewer$'
  await calls '--target casebook_cudart$'
  run 0 list
  rm "$MACHINE/hold"
  run 0 check
  expect_no calls --build
}

test_two_at_once_build_once() {
  set_machine hold casebook
  launcher list >"$MACHINE/first" 2>&1 &
  await calls --build
  launcher list >"$MACHINE/second" 2>&1 &
  await second waiting
  rm "$MACHINE/hold"
  wait
  expect first '<list>'
  expect second '<list>'
  [[ $(grep -c -- --build "$MACHINE/calls") == 1 ]] || fail "built twice"
}

test_root_installs_without_asking() {
  set_machine uid 0
  set_machine missing libfmt-dev libimgui-dev xvfb
  run 0 list
  expect calls '^apt-get install .*recommends libfmt-dev$'
  expect_no calls sudo
}

test_ci_installs_without_asking() {
  variables+=(CI=true)
  set_machine missing libfmt-dev libimgui-dev xvfb
  run 0 test
  expect calls '^sudo .*apt-get install .* libfmt-dev libimgui-dev xvfb$'
  expect calls 'WERROR=ON'
}

test_a_user_is_asked_first() {
  set_machine missing libfmt-dev
  run_on_terminal 3 'n\n' list
  expect_no calls apt-get
  run_on_terminal 0 '\n' list
  expect out 'Install them with apt\?'
  expect calls '^sudo .*apt-get install'
}

test_a_script_installs_nothing_and_says_how() {
  add_tool micromamba
  set_machine missing libfmt-dev
  run 3 list <<<y
  expect err 'sudo apt-get install libfmt-dev'
  expect_no calls .
}

test_headless_when_apt_lacks_the_viewers_libraries() {
  variables+=(DISPLAY=:mock CI=true)
  set_machine missing libfmt-dev libimgui-dev
  set_machine unavailable libimgui-dev
  run 0
  expect calls VIEWER=OFF
  expect err 'no viewer'
  expect out "on ''"
  run 0
  expect_no calls .
  set_machine missing
  run 0 view --screenshot page.png
  expect calls '--target casebook casebook-viewer$'
}

test_headless_when_cmake_rejects_the_viewers_libraries() {
  remove_tool dpkg-query apt-get
  set_machine configure_fails VIEWER=ON
  run 0 list
  expect calls VIEWER=OFF
}

test_copied_tree_runs_where_it_cannot_be_rebuilt() {
  run 0 check
  mv "$checkout" "$MACHINE/on the gpu node"
  checkout="$MACHINE/on the gpu node"
  set_machine uid 0
  set_machine missing libfmt-dev
  run 0 check
  expect err 'used as it is'
  expect_no calls .
  set_machine missing
  run 0 check
  expect calls --fresh
}

test_picks_up_an_nvcc_that_arrives_later() {
  remove_tool nvcc
  run 0 check
  expect_no calls casebook_cudart
  mkdir -p "$MACHINE/cuda/bin"
  ln -s "$MOCK" "$MACHINE/cuda/bin/nvcc"
  run 0 check
  expect calls 'NVCC_EXECUTABLE=.*/cuda/bin/nvcc'
  expect calls casebook_cudart
}

test_first_check_offers_the_toolkit() {
  remove_tool nvcc
  add_tool micromamba
  run_on_terminal 0 'n\n' check
  expect_no calls micromamba
  run_on_terminal 0 'y\n' check
  expect calls 'build-conda .*casebook_cudart$'
}

test_old_cmake_leads_to_conda() {
  variables+=(CI=true)
  set_machine cmake_version 3.22.1
  run 3 list
  expect err 'CMake 3.25'
  add_tool micromamba
  run 0 list
  expect calls '--build .*/build-conda'
}

test_setup_chooses_a_route_that_lasts() {
  run 3 setup --conda
  expect err 'needs micromamba, mamba or conda'
  add_tool micromamba
  run 0 setup --conda
  expect calls "env create --prefix $MACHINE/home/.local/share/casebook/env "
  let_time_pass
  echo '  - ccache' >>"$checkout/environment.yml"
  run 0 list
  expect calls 'micromamba env update'
  expect calls '--build .*/build-conda'
  run 0 setup --apt
  expect calls "NVCC_EXECUTABLE=$MACHINE/bin/nvcc"
  run 0 test
  expect calls '--test-dir .*/build '
}

test_half_made_environment_is_not_used() {
  add_tool micromamba
  touch "$MACHINE/conda_fails"
  run 3 setup --conda
  run 0 list
  expect_no calls build-conda
}

test_test_builds_all_and_reports_failure() {
  run 0 test -L evidence
  expect calls '--target all$'
  expect calls '^ctest .*--parallel [1-9].* -L evidence$'
  variables+=(STATUS=8)
  run 1 test
}

test_only_all_runs_the_slow_tests() {
  run 0 test --all -L cases
  expect calls '^ctest .*--no-tests=error -L cases$'
  run 0 test
  expect calls '^ctest .*--label-exclude slow$'
}

test_bench_runs_every_part_despite_a_failure() {
  for status in 0 1 3; do
    mkdir "$checkout/benchmarks/part$status"
    printf '#!/usr/bin/env bash\necho measured %s\nexit %s\n' $status $status \
      >"$checkout/benchmarks/part$status/run"
    chmod +x "$checkout/benchmarks/part$status/run"
  done
  run 1 bench
  expect out 'measured 3'
  expect err '^failed: part1$'
  run 0 bench part0 part3
  expect out skipped
  run 2 bench nonesuch
}

test_help_completion_and_bad_usage_build_nothing() {
  run 0 --help
  expect out 'setup \[--apt'
  run 0 complete ch
  expect_no calls .
  run 2 setup --pip
  expect_no calls .
}

"test_$1"
