# Where files go below the prefix. The programs find them from their own place,
# so these folders are fixed.

set(CUDALINT_INSTALL_DATA lib/cuda-access-lint)
set(CUDALINT_INSTALL_DOCS share/doc/cuda-access-lint)

# Installs a program or a plugin. From a conda toolchain it needs only glibc.
function(cudalint_install target component)
  install(TARGETS ${target} ${ARGN} COMPONENT ${component})
  if(CUDALINT_CONDA)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc
                        LINKER:--gc-sections LINKER:--exclude-libs,ALL LINKER:--build-id)
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "")
  endif()
endfunction()

# Installs the licences of other projects, parts of which a component holds:
# cudalint_install_licences(COMPONENT FILES FILE... CONDA PACKAGE...)
function(cudalint_install_licences component)
  cmake_parse_arguments(PARSE_ARGV 1 of "" "" "FILES;CONDA")
  if(CUDALINT_CONDA)
    foreach(package IN LISTS of_CONDA)
      file(GLOB record ${CUDALINT_CONDA}/conda-meta/${package}-[0-9]*.json)
      file(READ ${record} record)
      string(JSON unpacked GET "${record}" extracted_package_dir)
      string(REGEX REPLACE "[*].*" "" name ${package})
      # conda's cache may be cleaned before the next installation.
      if(EXISTS ${unpacked}/info/licenses)
        file(COPY ${unpacked}/info/licenses/ DESTINATION ${PROJECT_BINARY_DIR}/licences/${name})
      endif()
      install(DIRECTORY ${PROJECT_BINARY_DIR}/licences/${name}
              DESTINATION ${CUDALINT_INSTALL_DOCS}/licences COMPONENT ${component})
    endforeach()
    # GCC's runtime libraries keep theirs in the environment.
    install(DIRECTORY ${CUDALINT_CONDA}/share/licenses/
            DESTINATION ${CUDALINT_INSTALL_DOCS}/licences COMPONENT ${component})
    return()
  endif()
  install(CODE "
    include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CopyLicences.cmake]])
    cudalint_copy_licences(${CUDALINT_INSTALL_DOCS}/licences [[${of_FILES}]])"
    COMPONENT ${component})
endfunction()

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH cudalint_root)
foreach(component IN ITEMS linter runtime)
  install(FILES ${cudalint_root}/LICENSE DESTINATION ${CUDALINT_INSTALL_DOCS}
          RENAME copyright COMPONENT ${component})
endforeach()
