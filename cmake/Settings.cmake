if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The simulator is a shared library that links the static ones.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# The build tree is laid out like an installed one: bin/, lib/casebook/, share/casebook/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# Tests and benchmarks compile CUDA for the targets that the program does.
set(architecture_header "${PROJECT_SOURCE_DIR}/src/support/architecture.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${architecture_header}")
file(READ "${architecture_header}" architectures)
string(REGEX MATCH "int simulated_architecture = ([0-9]+)" _ "${architectures}")
set(CASEBOOK_PTX_TARGET compute_${CMAKE_MATCH_1})
string(REGEX MATCH "int case_architecture = ([0-9]+)" _ "${architectures}")
set(CASEBOOK_CASE_ARCHITECTURE ${CMAKE_MATCH_1})

find_program(CASEBOOK_CCACHE ccache)
if(CASEBOOK_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CASEBOOK_CCACHE}")
endif()

# Designated initialisers leave out the members that keep their defaults.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wno-sign-conversion
                    -Wno-missing-field-initializers $<$<BOOL:${CASEBOOK_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these wrongly inside std::string and std::optional when it optimises.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # Later ones do so with these, wherever a std::vector of one element is copied.
    add_compile_options(-Wno-array-bounds -Wno-stringop-overread -Wno-stringop-overflow)
  endif()
endif()
