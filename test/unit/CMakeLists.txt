find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(cudalint-unit-tests ${sources})
cudalint_target(cudalint-unit-tests)
target_link_libraries(cudalint-unit-tests PRIVATE
                      cudalint_tool GTest::gmock GTest::gtest_main)
target_compile_definitions(cudalint-unit-tests PRIVATE
                           CUDA_INCLUDE_DIR="${CUDALINT_CUDA_INCLUDE_DIR}")
add_test(NAME unit COMMAND cudalint-unit-tests --gtest_brief=1)
