# CPack reads this once for each generator. The .deb depends on LLVM, and an
# archive carries Clang's headers.

set(components linter runtime)
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  list(APPEND components llvm)
endif()

set(CPACK_INSTALL_CMAKE_PROJECTS "")
foreach(component IN LISTS components)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS
       ${CPACK_CUDALINT_BUILD_DIR} ${CPACK_PACKAGE_NAME} ${component} /)
endforeach()
set(CPACK_MONOLITHIC_INSTALL ON)
