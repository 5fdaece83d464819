cmake_minimum_required(VERSION 3.25)

include(cmake/PreferredToolchain.cmake)
project(cuda-access-lint VERSION 0.2.0 LANGUAGES CXX)

option(CUDALINT_WERROR "Treat compiler warnings as errors" OFF)
option(CUDALINT_BUILD_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/BuildSpeed.cmake)
include(cmake/Clang.cmake)
include(cmake/CudaHeaders.cmake)
include(cmake/InstallLayout.cmake)
include(cmake/Layers.cmake)
include(cmake/Target.cmake)

add_subdirectory(toolkit)
add_subdirectory(checks)
add_subdirectory(tool)
add_subdirectory(runtime)
cudalint_check_layers(cuda-access-verify
  runtime/base runtime/bundle runtime/inputs runtime/compile runtime/gpu runtime/capture
  runtime/compare runtime/trial runtime/report runtime/inject runtime)
include(cmake/InstallLinter.cmake)
include(cmake/Packages.cmake)

if(CUDALINT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(scripts)
  add_subdirectory(test)
endif()
