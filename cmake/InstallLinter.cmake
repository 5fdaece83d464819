# What is installed beside the linter's programs. docs/install.md lists the
# components.

install(FILES README.md CONTRIBUTING.md DESTINATION ${CUDALINT_INSTALL_DOCS}
        COMPONENT linter)
install(DIRECTORY docs examples DESTINATION ${CUDALINT_INSTALL_DOCS}
        COMPONENT linter)
# CLI11 and parts of clang-tidy and clangd are linked statically.
find_package(CLI11 REQUIRED)
cudalint_install_licences(linter ${CUDALINT_LIBRARY_clangTidy} ${CLI11_CONFIG})

# Headers that the scripts fetched would vanish with the build folder. They are
# NVIDIA's, so no package holds them.
cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${CUDALINT_CUDA_INCLUDE_DIR} NORMALIZE
           fetched)
if(fetched)
  install(DIRECTORY ${CUDALINT_CUDA_INCLUDE_DIR}/
          DESTINATION ${CUDALINT_INSTALL_DATA}/include COMPONENT cuda-headers)
endif()

install(DIRECTORY ${CUDALINT_CLANG_RESOURCE_DIR}/include/
        DESTINATION ${CUDALINT_INSTALL_DATA}/clang/include
        COMPONENT llvm EXCLUDE_FROM_ALL)
include(${CMAKE_CURRENT_LIST_DIR}/StandIns.cmake)
set(programs $<TARGET_FILE:cuda-access-lint>)
if(TARGET cuda-access-clangd)
  list(APPEND programs $<TARGET_FILE:cuda-access-clangd>)
endif()
install(CODE "
  include([[${CMAKE_CURRENT_LIST_DIR}/CarryLibraries.cmake]])
  include([[${CMAKE_CURRENT_LIST_DIR}/CopyLicences.cmake]])
  cudalint_carry_libraries(${CUDALINT_INSTALL_CARRIED} [[${programs}]]
                           [[${CUDALINT_STAND_INS}]])
  list(APPEND carried [[${CUDALINT_CLANG_RESOURCE_DIR}/include/stddef.h]])
  cudalint_copy_licences(${CUDALINT_INSTALL_DOCS}/licences \"\${carried}\")"
  COMPONENT llvm EXCLUDE_FROM_ALL)
