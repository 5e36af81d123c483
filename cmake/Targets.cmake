# Adds every .cpp file in and below the given folders to a target, so that a new file needs no
# edit here. A unity build compiles each folder as one file: file-local names must be unique in it.
function(casebook_add_sources target)
  foreach(folder IN LISTS ARGN)
    get_filename_component(folder "${folder}" ABSOLUTE)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    list(FILTER sources EXCLUDE REGEX "/fixtures/")
    foreach(source IN LISTS sources)
      get_filename_component(parent "${source}" DIRECTORY)
      file(RELATIVE_PATH group "${PROJECT_SOURCE_DIR}" "${parent}")
      string(MAKE_C_IDENTIFIER "${group}" group)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
    endforeach()
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CASEBOOK_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Keeps a target from including any header of the given folders, even by way of another header.
# All parts share their include path, so each such header gets a namesake that is found first.
function(casebook_forbid_includes target)
  set(fence "${CMAKE_CURRENT_BINARY_DIR}/forbidden/${target}")
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
         "${PROJECT_SOURCE_DIR}/${folder}/*.hpp")
    list(TRANSFORM headers REPLACE "^src/" "")
    foreach(header IN LISTS headers)
      file(CONFIGURE OUTPUT "${fence}/${header}" @ONLY CONTENT
           "#error \"${target} must not depend on ${folder}: see docs/architecture.md\"\n")
    endforeach()
  endforeach()
  target_include_directories(${target} BEFORE PRIVATE "${fence}")
endfunction()

# A GoogleTest program of the sources in the current folder. Its tests get NAME as their label,
# but those of the suites after SLOW get NAME.slow, which `./casebook test` leaves to --all.
function(casebook_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" SLOW)
  add_executable(${name}_tests)
  casebook_add_sources(${name}_tests .)
  target_link_libraries(${name}_tests PRIVATE casebook_testing GTest::gtest_main
                                              ${arg_UNPARSED_ARGUMENTS})
  # Optimising test code costs more time than it saves.
  target_compile_options(${name}_tests PRIVATE -O0)
  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
  list(TRANSFORM arg_SLOW APPEND ".*")
  list(JOIN arg_SLOW ":" slow)
  gtest_discover_tests(${name}_tests ${discovery} TEST_FILTER "*-${slow}"
                       PROPERTIES LABELS ${name} TIMEOUT 600)
  if(slow)
    gtest_discover_tests(${name}_tests ${discovery} TEST_FILTER "${slow}"
                         PROPERTIES LABELS ${name}.slow TIMEOUT 600)
  endif()
endfunction()

# Adds each folder below the current one that has a CMakeLists.txt.
function(casebook_add_subdirectories)
  file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(part IN LISTS parts)
    get_filename_component(folder "${part}" DIRECTORY)
    add_subdirectory("${folder}")
  endforeach()
endfunction()
