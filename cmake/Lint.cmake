# Casebook compiles the cases itself, so CMake knows nothing of them. This shows their host code to
# clang-tidy, which would spend minutes reading GoogleTest once for each case: all the tests make
# one unit and all the repros another, with each case in a namespace of its own.
foreach(role IN ITEMS test repro)
  file(GLOB sources "${PROJECT_SOURCE_DIR}/cases/*/${role}.cpp")
  set(shared_includes "")
  set(bodies "")
  foreach(source IN LISTS sources)
    get_filename_component(folder "${source}" DIRECTORY)
    get_filename_component(name "${folder}" NAME)
    # Included first, these headers' guards keep them out of the namespaces.
    file(GLOB headers "${folder}/*.hpp")
    foreach(file IN LISTS source headers)
      file(STRINGS "${file}" lines REGEX "^#include (<|\"harness/)")
      list(APPEND shared_includes ${lines})
    endforeach()
    string(APPEND bodies "namespace lint_${name} {\n#include \"${source}\"\n}\n")
  endforeach()
  list(REMOVE_DUPLICATES shared_includes)
  list(JOIN shared_includes "\n" shared_includes)

  set(unit "${PROJECT_BINARY_DIR}/cases/${role}s.cpp")
  file(WRITE "${unit}" "${shared_includes}\n${bodies}")
  add_library(lint_case_${role}s OBJECT EXCLUDE_FROM_ALL "${unit}")
endforeach()

add_library(lint_case_runner OBJECT EXCLUDE_FROM_ALL)
casebook_add_sources(lint_case_runner cases/harness/runner)
set_source_files_properties(cases/harness/runner/gpu_probe.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

foreach(target IN ITEMS lint_case_tests lint_case_repros lint_case_runner)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  target_include_directories(${target} PRIVATE cases)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE cccl_folders)
  target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${cccl_folders})
endforeach()
