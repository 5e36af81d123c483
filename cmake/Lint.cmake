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
  set_target_properties(lint_case_${role}s PROPERTIES CXX_STANDARD 17)
  target_include_directories(lint_case_${role}s PRIVATE cases)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE cccl_folders)
  target_include_directories(lint_case_${role}s SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${cccl_folders})
endforeach()
