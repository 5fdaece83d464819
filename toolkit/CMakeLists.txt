# The one library that both the linter and the runtime link.
add_library(cudalint_toolkit STATIC Places.cpp)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
target_include_directories(cudalint_toolkit PUBLIC ${root})
target_compile_options(cudalint_toolkit PRIVATE
                       -Wall -Wextra $<$<BOOL:${CUDALINT_WERROR}>:-Werror>)
set_target_properties(cudalint_toolkit PROPERTIES POSITION_INDEPENDENT_CODE ON)
