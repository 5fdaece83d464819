find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_executable(cudalint-runtime-tests
  ArenaTest.cpp
  CaptureTest.cpp
  CompileTest.cpp
  InputsTest.cpp
  IntervalTest.cpp
  ProcessTest.cpp
  VariationsTest.cpp
  VerdictTest.cpp)
target_compile_options(cudalint-runtime-tests PRIVATE -O0)
target_precompile_headers(cudalint-runtime-tests PRIVATE <gmock/gmock.h>
                          <filesystem>)
target_link_libraries(cudalint-runtime-tests PRIVATE
                      cudalint_runtime GTest::gmock GTest::gtest_main)
add_test(NAME runtime-unit COMMAND cudalint-runtime-tests --gtest_brief=1)

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH tests)
add_test(NAME runtime-command-line COMMAND Python3::Interpreter
         ${tests}/runtime/test_command_line.py -v)
add_test(NAME runtime-capture-format COMMAND Python3::Interpreter
         ${tests}/runtime/test_capture_format.py -v)
add_test(NAME runtime-gpu COMMAND Python3::Interpreter
         ${tests}/gpu/test_verify.py)
add_test(NAME runtime-gpu-capture COMMAND Python3::Interpreter
         ${tests}/gpu/test_capture.py)
add_test(NAME runtime-gpu-timing COMMAND Python3::Interpreter
         ${tests}/gpu/test_timing.py)
set(on_gpu runtime-gpu runtime-gpu-capture runtime-gpu-timing)
set_tests_properties(runtime-command-line runtime-capture-format ${on_gpu}
  PROPERTIES ENVIRONMENT
  "CUDA_ACCESS_VERIFY=$<TARGET_FILE:cuda-access-verify>;PYTHONPATH=${tests}/gpu")
# Timings need the GPU to themselves.
set_tests_properties(${on_gpu} PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON)
