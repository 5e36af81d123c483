# Tells the launcher which of its targets exist with these options and libraries.
set(launcher_targets "all\n")
foreach(target IN ITEMS casebook casebook-viewer casebook_cudart benchmarks)
  if(TARGET ${target})
    string(APPEND launcher_targets "${target}\n")
  endif()
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/launcher/targets" "${launcher_targets}")
