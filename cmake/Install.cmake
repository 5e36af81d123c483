# An installed tree has the shape of the build tree. The programs find the rest from their own
# place, so the folders' names are fixed, not taken from GNUInstallDirs.
foreach(target IN ITEMS casebook casebook-viewer casebook_cudart casebook_driver)
  if(TARGET ${target})
    # Libraries from outside the system's folders, such as conda's, are found where they were.
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} RUNTIME DESTINATION bin
                              LIBRARY DESTINATION lib/casebook/simulator)
  endif()
endforeach()
if(TARGET casebook-viewer)
  install(FILES packaging/casebook.desktop DESTINATION share/applications)
  install(FILES packaging/casebook.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()
install(DIRECTORY cases solutions DESTINATION share/casebook)
install(DIRECTORY docs DESTINATION share/doc/casebook)
install(FILES README.md environment.yml DESTINATION share/doc/casebook OPTIONAL)
install(FILES packaging/casebook.bash DESTINATION share/bash-completion/completions RENAME casebook)

set(CPACK_GENERATOR TGZ)
find_program(CASEBOOK_SHLIBDEPS dpkg-shlibdeps)
if(CASEBOOK_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME casebook)
set(CPACK_PACKAGE_CONTACT "The Casebook project")
set(CPACK_PACKAGE_DESCRIPTION
    "Real public bugs as exercises, with evidence captured on a GPU, a viewer, and a\nsimulator that checks a fix on a machine with no GPU. Checking needs nvcc 12 or 13.")
set(CPACK_PACKAGE_FILE_NAME "casebook-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A check compiles the case's test and links it with GoogleTest.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libgtest-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "bash-completion, fonts-inter, fonts-jetbrains-mono, libgl1, libgl1-mesa-dri")
include(CPack)
