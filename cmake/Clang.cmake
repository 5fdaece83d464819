# Finds LLVM and Clang 22.
#
#   cudalint_clang        their headers and libraries, which are static in a conda toolchain
#   cudalint_clang_tidy   clang-tidy's core library, on top of those
#   CUDALINT_LLVM_BINDIR  the folder of lit, FileCheck and clang-tidy
#   CUDALINT_CLANG_RESOURCE_DIR  the parent of Clang's own include folder
#
# This asks llvm-config. ClangConfig.cmake fails unless every Clang tool is
# installed, and this project needs three libraries.

function(cudalint_is_llvm_22 result program)
  execute_process(COMMAND ${program} --version OUTPUT_VARIABLE version)
  if(NOT version MATCHES "^22\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(CUDALINT_LLVM_CONFIG NAMES llvm-config-22 llvm-config
             VALIDATOR cudalint_is_llvm_22 DOC "llvm-config of LLVM 22")
if(NOT CUDALINT_LLVM_CONFIG)
  message(FATAL_ERROR "LLVM 22 was not found. Install it (docs/building.md) "
                      "or set CUDALINT_LLVM_CONFIG to its llvm-config.")
endif()

foreach(query IN ITEMS bindir includedir libdir has-rtti)
  string(TOUPPER CUDALINT_LLVM_${query} variable)
  string(REPLACE - _ variable ${variable})
  execute_process(COMMAND ${CUDALINT_LLVM_CONFIG} --${query}
                  OUTPUT_VARIABLE ${variable} OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()

foreach(library IN ITEMS LLVM clang-cpp clangTidy)
  find_library(CUDALINT_LIBRARY_${library} ${library}
               PATHS ${CUDALINT_LLVM_LIBDIR} NO_DEFAULT_PATH REQUIRED)
endforeach()
find_path(CUDALINT_CLANG_RESOURCE_DIR include/__clang_cuda_runtime_wrapper.h
          PATHS ${CUDALINT_LLVM_LIBDIR}/clang/22 NO_DEFAULT_PATH REQUIRED)

add_library(cudalint_clang INTERFACE)
target_include_directories(cudalint_clang SYSTEM INTERFACE
                           ${CUDALINT_LLVM_INCLUDEDIR})
if(CUDALINT_CONDA)
  # lld takes from these what is needed, in any order.
  file(GLOB libraries ${CUDALINT_LLVM_LIBDIR}/libclang[A-Z]*.a ${CUDALINT_LLVM_LIBDIR}/libLLVM*.a
       ${CUDALINT_LLVM_LIBDIR}/libz.a ${CUDALINT_LLVM_LIBDIR}/libzstd.a)
  list(FILTER libraries EXCLUDE REGEX "/libclang(Tidy|Daemon|IncludeCleaner|Query)[^/]*$")
  list(APPEND libraries -pthread -ldl -lrt)
  # A plugin takes them from the clang-tidy that loads it.
  list(TRANSFORM libraries REPLACE "(.+)"
       "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:\\1>")
else()
  set(libraries ${CUDALINT_LIBRARY_clang-cpp} ${CUDALINT_LIBRARY_LLVM})
endif()
target_link_libraries(cudalint_clang INTERFACE ${libraries})
if(NOT CUDALINT_LLVM_HAS_RTTI)
  target_compile_options(cudalint_clang INTERFACE -fno-rtti)
endif()

add_library(cudalint_clang_tidy STATIC IMPORTED)
set_target_properties(cudalint_clang_tidy PROPERTIES
                      IMPORTED_LOCATION ${CUDALINT_LIBRARY_clangTidy}
                      INTERFACE_LINK_LIBRARIES cudalint_clang)
