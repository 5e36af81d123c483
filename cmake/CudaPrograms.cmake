# Compiles SOURCE as the workshop compiles a case, to programs/NAME in the current build folder,
# and appends that path to LIST. It depends on the .cuh files beside it. FLAGS replace the defaults,
# and ARCHITECTURE, as in 80, that of the cases.
function(casebook_add_cuda_program list name source)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" ARCHITECTURE FLAGS)
  if(NOT arg_ARCHITECTURE)
    set(arg_ARCHITECTURE ${CASEBOOK_CASE_ARCHITECTURE})
  endif()
  if(NOT arg_FLAGS)
    set(arg_FLAGS -lineinfo -no-compress)
  endif()
  get_filename_component(source "${source}" ABSOLUTE)
  get_filename_component(folder "${source}" DIRECTORY)
  file(GLOB headers CONFIGURE_DEPENDS "${folder}/*.cuh")
  set(program "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}")
  set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -gencode
           arch=compute_${arg_ARCHITECTURE},code=compute_${arg_ARCHITECTURE})
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/programs")
  # Compiled and linked apart, since ccache keeps only objects. conda's compiler adds a path to
  # the real runtime: as a RUNPATH, it gives way to the simulator's LD_LIBRARY_PATH.
  add_custom_command(OUTPUT "${program}" BYPRODUCTS "${program}.o" DEPENDS "${source}" ${headers}
                     COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${nvcc} -std=c++17 -g ${arg_FLAGS}
                             -c "${source}" -o "${program}.o"
                     COMMAND ${nvcc} -cudart shared --no-device-link -Xlinker --enable-new-dtags
                             "${program}.o" -o "${program}"
                     COMMENT "Building CUDA program ${name}" VERBATIM)
  set(${list} ${${list}} "${program}" PARENT_SCOPE)
endfunction()
