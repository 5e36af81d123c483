add_library(casebook_support STATIC)
casebook_add_sources(casebook_support .)
target_include_directories(casebook_support PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(casebook_support PUBLIC fmt::fmt
                      PRIVATE Iconv::Iconv OpenSSL::Crypto PkgConfig::utf8proc
                              tomlplusplus::tomlplusplus)
