# cuda-access-clangd: clangd's own static libraries with the checks linked in.

file(GLOB tidy_modules ${CUDALINT_LLVM_LIBDIR}/libclangTidy*Module.a)
foreach(name IN ITEMS clangdMain clangDaemonTweaks clangDaemon clangdSupport
                      clangIncludeCleaner clangQuery clangTidyUtils)
  set(${name} ${CUDALINT_LLVM_LIBDIR}/lib${name}.a)
  if(NOT EXISTS ${${name}})
    message(NOTICE "cuda-access-clangd will not be built: ${${name}} is missing. "
                   "Debian and Ubuntu have it in libclang-22-dev.")
    return()
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cuda-access-clangd ${sources})
cudalint_target(cuda-access-clangd)
# Refactorings register themselves, and tidy's modules refer to each other.
target_link_libraries(cuda-access-clangd PRIVATE
  cudalint_tool "$<LINK_LIBRARY:WHOLE_ARCHIVE,${clangDaemonTweaks}>"
  -Wl,--start-group ${clangdMain} ${clangDaemon} ${clangdSupport}
  ${clangIncludeCleaner} ${clangQuery} ${tidy_modules} ${clangTidyUtils}
  ${CUDALINT_LIBRARY_clangTidy} -Wl,--end-group)
target_link_options(cuda-access-clangd PRIVATE LINKER:--gc-sections)

# Each function that Hooks.cpp stands in front of.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Hooks.cpp)
file(READ Hooks.cpp hooks)
string(REGEX MATCHALL "_Z[A-Za-z0-9_]+" symbols "${hooks}")
list(TRANSFORM symbols PREPEND LINKER:--wrap=)
target_link_options(cuda-access-clangd PRIVATE ${symbols})

cudalint_install(cuda-access-clangd linter)
