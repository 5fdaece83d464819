# Where files go below the prefix. The programs find them from their own place,
# so these folders are fixed.

set(CUDALINT_INSTALL_DATA lib/cuda-access-lint)
# Named `lib`, because libLLVM looks for its libraries in $ORIGIN/../lib.
set(CUDALINT_INSTALL_CARRIED ${CUDALINT_INSTALL_DATA}/lib)
set(CUDALINT_INSTALL_DOCS share/doc/cuda-access-lint)

# Installs the licences of other projects' files, parts of which a component holds.
function(cudalint_install_licences component)
  install(CODE "
    include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CopyLicences.cmake]])
    cudalint_copy_licences(${CUDALINT_INSTALL_DOCS}/licences [[${ARGN}]])"
    COMPONENT ${component})
endfunction()

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH cudalint_root)
foreach(component IN ITEMS linter runtime)
  install(FILES ${cudalint_root}/LICENSE DESTINATION ${CUDALINT_INSTALL_DOCS}
          RENAME copyright COMPONENT ${component})
endforeach()
