# What is installed beside the linter's programs. docs/install.md lists the
# components.

install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${CUDALINT_INSTALL_DOCS}
        COMPONENT linter)
install(DIRECTORY docs examples DESTINATION ${CUDALINT_INSTALL_DOCS}
        COMPONENT linter)
# CLI11 and parts of clang-tidy and clangd are linked statically.
find_package(CLI11 REQUIRED)
cudalint_install_licences(linter FILES ${CUDALINT_LIBRARY_clangTidy} ${CLI11_CONFIG}
                          CONDA clangdev llvmdev cli11 zlib zstd sysroot*64)

# Headers that the scripts fetched would vanish with the build folder. They are
# NVIDIA's, so no package holds them.
cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${CUDALINT_CUDA_INCLUDE_DIR} NORMALIZE
           fetched)
if(fetched)
  install(DIRECTORY ${CUDALINT_CUDA_INCLUDE_DIR}/
          DESTINATION ${CUDALINT_INSTALL_DATA}/include COMPONENT cuda-headers)
endif()

# A conda toolchain vanishes with the build folder, so its headers are always installed.
if(NOT CUDALINT_CONDA)
  set(on_request EXCLUDE_FROM_ALL)
endif()
install(DIRECTORY ${CUDALINT_CLANG_RESOURCE_DIR}/include/
        DESTINATION ${CUDALINT_INSTALL_DATA}/clang/include COMPONENT llvm ${on_request})

# The headers of the standard libraries, for a machine that has no compiler.
if(CUDALINT_CONDA)
  set(host ${CUDALINT_INSTALL_DATA}/host)
  file(GLOB cxx ${CUDALINT_CONDA}/lib/gcc/*/*/include/c++)
  file(GLOB target ${cxx}/*-conda-linux-gnu)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${host})
  set(names c++ c++-target c)
  set(folders ${cxx} ${target} ${CUDALINT_SYSROOT}/usr/include)
  foreach(name folder IN ZIP_LISTS names folders)
    file(CREATE_LINK ${folder} ${PROJECT_BINARY_DIR}/${host}/${name} SYMBOLIC)
    install(DIRECTORY ${folder}/ DESTINATION ${host}/${name} COMPONENT llvm)
  endforeach()
endif()
