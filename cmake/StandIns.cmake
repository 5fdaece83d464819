# libLLVM links two large libraries for features that no program here reaches:
# Z3 for the static analyser, and libxml2, which needs ICU, for Windows
# manifests. They would add 16 MB to the tarball, so it carries stand-ins whose
# every function stops the program with a message.
#
#   CUDALINT_STAND_INS  the file names of the libraries that have one

execute_process(COMMAND ${CMAKE_OBJDUMP} --private-headers ${CUDALINT_LIBRARY_LLVM}
                OUTPUT_VARIABLE llvm_headers ERROR_QUIET)
execute_process(COMMAND ${CMAKE_NM} --dynamic --undefined-only
                        ${CUDALINT_LIBRARY_LLVM}
                OUTPUT_VARIABLE llvm_imports ERROR_QUIET)
set(CUDALINT_STAND_INS "")

# `prefix` begins the name of each of the library's symbols.
function(cudalint_stand_in library prefix)
  if(NOT llvm_headers MATCHES "NEEDED +(lib${library}\\.so[.0-9]*)")
    return()
  endif()
  set(name ${CMAKE_MATCH_1})
  string(REGEX MATCHALL "U ${prefix}[A-Za-z0-9_@.]+" imports "${llvm_imports}")
  set(functions "")
  set(versions "")
  foreach(import IN LISTS imports)
    string(REGEX MATCH "U ([^@]+)@*(.*)" import ${import})
    string(APPEND functions "void ${CMAKE_MATCH_1}() { stop(); }\n")
    if(CMAKE_MATCH_2)
      list(APPEND versions ${CMAKE_MATCH_2})
      string(APPEND symbols_of_${CMAKE_MATCH_2} " ${CMAKE_MATCH_1};")
    endif()
  endforeach()

  set(folder ${PROJECT_BINARY_DIR}/stand-ins)
  file(CONFIGURE OUTPUT ${folder}/${library}.cpp @ONLY CONTENT [[
#include <stdio.h>
#include <stdlib.h>
static void stop() {
  fputs("this package carries only a stand-in for @name@\n", stderr);
  abort();
}
extern "C" {
@functions@}
]])
  set(target cudalint_stand_in_${library})
  add_library(${target} MODULE ${folder}/${library}.cpp)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} PREFIX ""
                        SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder})
  if(versions)
    list(REMOVE_DUPLICATES versions)
    set(script "")
    foreach(version IN LISTS versions)
      string(APPEND script "${version} {${symbols_of_${version}} };\n")
    endforeach()
    file(CONFIGURE OUTPUT ${folder}/${library}.map CONTENT "${script}")
    target_link_options(${target} PRIVATE
                        LINKER:--version-script=${folder}/${library}.map)
  endif()
  install(TARGETS ${target} DESTINATION ${CUDALINT_INSTALL_CARRIED}
          COMPONENT llvm EXCLUDE_FROM_ALL)
  set(CUDALINT_STAND_INS ${CUDALINT_STAND_INS} ${name} PARENT_SCOPE)
endfunction()

cudalint_stand_in(z3 Z3_)
cudalint_stand_in(xml2 xml)
