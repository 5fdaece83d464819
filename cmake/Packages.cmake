# CPack makes a .deb, and a .tar.xz that runs from any folder. scripts/package
# runs it.

set(CPACK_GENERATOR DEB TXZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME
    ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "linter for slow and faulty memory accesses in CUDA code")
set(CPACK_PACKAGE_DESCRIPTION "\
Predicts the memory sectors that each warp touches, checks pitches, textures
and error handling, and offers rewrites. Comes with a language server, a
clang-tidy plugin, and a runtime that verifies and times rewrites on a GPU.")
set(CPACK_PACKAGE_CONTACT ${PROJECT_NAME} CACHE STRING
    "The maintainer that the .deb names")
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
    WORLD_READ WORLD_EXECUTE)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageContents.cmake)
set(CPACK_CUDALINT_BUILD_DIR ${PROJECT_BINARY_DIR})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps does not name libLLVM for every build type. Every parse reads
# the headers of Clang and of the C++ library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libllvm22, libclang-common-22-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-22, nvidia-cuda-toolkit")

include(CPack)
