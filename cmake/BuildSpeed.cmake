# Uses lld and ccache where they are installed.

include(CheckLinkerFlag)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  check_linker_flag(CXX -fuse-ld=lld CUDALINT_HAVE_LLD)
  if(CUDALINT_HAVE_LLD)
    add_link_options(-fuse-ld=lld)
  endif()
endif()

find_program(CUDALINT_CCACHE ccache)
if(CUDALINT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this sloppiness ccache refuses precompiled headers. Its depend mode
  # saves a run of the preprocessor on each miss.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1
      ${CUDALINT_CCACHE})
endif()
