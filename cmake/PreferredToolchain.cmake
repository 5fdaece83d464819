# Picks Clang 22 where the user named no compiler, so that clang-tidy can read
# the precompiled header of the build.

if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX}
   AND NOT DEFINED CMAKE_TOOLCHAIN_FILE)
  find_program(CUDALINT_CLANGXX clang++-22)
  if(CUDALINT_CLANGXX)
    set(CMAKE_CXX_COMPILER ${CUDALINT_CLANGXX})
  endif()
endif()
