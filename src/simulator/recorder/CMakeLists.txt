pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libdw libelf)

add_library(casebook_recorder STATIC)
casebook_add_sources(casebook_recorder . ../tracer)
target_compile_options(casebook_recorder PRIVATE $<$<CONFIG:Debug>:-O1> -fno-strict-aliasing)
target_link_libraries(casebook_recorder PUBLIC casebook_checks PRIVATE PkgConfig::elfutils)
