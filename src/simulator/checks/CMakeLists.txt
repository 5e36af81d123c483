add_library(casebook_checks STATIC)
casebook_add_sources(casebook_checks .)
target_link_libraries(casebook_checks PUBLIC casebook_machine casebook_evidence
                      PRIVATE casebook_simulator_options)
