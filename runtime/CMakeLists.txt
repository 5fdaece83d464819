# Part of the whole build, or configured alone on a machine without LLVM:
#   cmake -S runtime -B build && cmake --build build

cmake_minimum_required(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  file(STRINGS ${root}/CMakeLists.txt declaration REGEX "^project\\(")
  string(REGEX MATCH "[0-9]+\\.[0-9.]+" version "${declaration}")
  project(cuda-access-verify VERSION ${version} LANGUAGES CXX)
  option(CUDALINT_WERROR "Treat compiler warnings as errors" OFF)
  option(CUDALINT_BUILD_TESTS "Build the tests" OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_STANDARD_REQUIRED ON)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  include(${root}/cmake/BuildSpeed.cmake)
  include(${root}/cmake/CudaHeaders.cmake)
  include(${root}/cmake/InstallLayout.cmake)
  add_subdirectory(${root}/toolkit toolkit)
endif()

# Everything is header-only or static, so the program can be copied to a GPU
# machine that has none of these.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
set(OPENSSL_USE_STATIC_LIBS TRUE)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

# The files that the program hands to nvcc, as string literals.
set(entries "")
foreach(file IN ITEMS bundle/Scalar.h compile/RemovedApis.cuh
                      compile/TextureReferences.cuh gpu/Elements.h gpu/Kernels.cu)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} content)
  string(APPEND entries "{\"runtime/${file}\", R\"file(${content})file\"},\n")
endforeach()
file(CONFIGURE OUTPUT Embedded.cpp @ONLY CONTENT [[
#include "runtime/compile/Embedded.h"
const cudalint::verify::FileSet &cudalint::verify::embeddedFiles() {
  static const FileSet Files{@entries@};
  return Files;
}
]])

set(folders base bundle capture compare compile gpu inputs report trial)
list(TRANSFORM folders APPEND /*.cpp)
file(GLOB sources CONFIGURE_DEPENDS ${folders})
add_library(cudalint_runtime STATIC
            ${CMAKE_CURRENT_BINARY_DIR}/Embedded.cpp Verify.cpp ${sources})
# The search for races takes seconds for each kernel unless it is optimised.
set_source_files_properties(inputs/Footprints.cpp inputs/Interval.cpp PROPERTIES
                            COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
# The capture library takes a few of its objects.
set_target_properties(cudalint_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cudalint_runtime PUBLIC ${root})
# fmt's own header-only target would compile its implementation into each file.
get_target_property(fmt_headers fmt::fmt-header-only
                    INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(cudalint_runtime SYSTEM PUBLIC
                           ${CUDALINT_CUDA_INCLUDE_DIR} ${fmt_headers})
target_compile_options(cudalint_runtime PUBLIC
  -Wall -Wextra -Wno-missing-field-initializers -Wimplicit-fallthrough
  $<$<BOOL:${CUDALINT_WERROR}>:-Werror>
  # ccache restores the precompiled header with a new time stamp.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_precompile_headers(cudalint_runtime PRIVATE Precompiled.h)
target_link_libraries(cudalint_runtime PRIVATE
  cudalint_toolkit nlohmann_json::nlohmann_json OpenSSL::Crypto Threads::Threads
  ${CMAKE_DL_LIBS})

add_executable(cuda-access-verify Main.cpp)
target_link_libraries(cuda-access-verify PRIVATE cudalint_runtime cudalint_toolkit CLI11::CLI11)
# These two spend their time in templates, and run for milliseconds.
set_source_files_properties(Main.cpp report/Json.cpp PROPERTIES
                            COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
cudalint_install(cuda-access-verify runtime)
cudalint_install_licences(runtime
  FILES ${OPENSSL_CRYPTO_LIBRARY} ${CLI11_CONFIG} ${fmt_CONFIG} ${nlohmann_json_CONFIG}
  CONDA libopenssl-static cli11 fmt nlohmann_json)

# The library that `capture` puts inside a program. It loads CUPTI at run time.
find_path(CUDALINT_CUPTI_INCLUDE_DIR cupti.h
          HINTS ${CUDALINT_CUDA_INCLUDE_DIR}
                ${CUDALINT_CUDA_INCLUDE_DIR}/../extras/CUPTI/include
          DOC "The folder of cupti.h")
if(CUDALINT_CUPTI_INCLUDE_DIR)
  add_library(cuda-access-capture MODULE inject/Callbacks.cpp inject/Cupti.cpp
                                         inject/KernelTimes.cpp inject/Recorder.cpp)
  target_include_directories(cuda-access-capture SYSTEM PRIVATE
                             ${CUDALINT_CUPTI_INCLUDE_DIR})
  target_link_libraries(cuda-access-capture PRIVATE cudalint_runtime)
  # The program may have its own fmt, which must not meet this one.
  target_link_options(cuda-access-capture PRIVATE
                      LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  set_target_properties(cuda-access-capture PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_dependencies(cuda-access-verify cuda-access-capture)
  cudalint_install(cuda-access-capture runtime DESTINATION ${CUDALINT_INSTALL_DATA})
else()
  message(STATUS "CUPTI's headers were not found: `cuda-access-verify capture` "
                 "will not be available")
endif()

if(PROJECT_NAME STREQUAL "cuda-access-verify" AND CUDALINT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(${root}/test/runtime test)
endif()
