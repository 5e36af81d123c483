# Programs find their data in ../share/casebook. In a build tree these are relative links, so an
# edited case needs no build and the whole checkout can be copied to another machine.
set(data_folder "${PROJECT_BINARY_DIR}/share/casebook")
file(MAKE_DIRECTORY "${data_folder}")
foreach(name IN ITEMS cases solutions)
  file(RELATIVE_PATH link_target "${data_folder}" "${PROJECT_SOURCE_DIR}/${name}")
  file(CREATE_LINK "${link_target}" "${data_folder}/${name}" SYMBOLIC)
endforeach()
