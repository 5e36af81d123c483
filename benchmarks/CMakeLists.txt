# The `benchmarks` target builds every part's programs. Each part lists them for benchmarks/run.
add_custom_target(benchmarks)

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  get_filename_component(folder "${part}" DIRECTORY)
  get_filename_component(name "${folder}" NAME)
  add_subdirectory("${folder}")

  set(programs "")
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    add_dependencies(benchmarks ${target})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      string(APPEND programs "$<TARGET_FILE:${target}>\n")
    endif()
  endforeach()
  file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${name}.programs" CONTENT "${programs}")
endforeach()

file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/ptx_target" "${CASEBOOK_PTX_TARGET}")
