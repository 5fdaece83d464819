# The one library that both the linter and the runtime link.
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
set(version ${CMAKE_CURRENT_BINARY_DIR}/Version.cpp)
add_custom_target(cudalint_revision BYPRODUCTS ${version} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${version}
          -P ${root}/cmake/Revision.cmake)
add_library(cudalint_toolkit STATIC Places.cpp ${version})
target_include_directories(cudalint_toolkit PUBLIC ${root})
target_compile_options(cudalint_toolkit PRIVATE
                       -Wall -Wextra $<$<BOOL:${CUDALINT_WERROR}>:-Werror>)
set_target_properties(cudalint_toolkit PROPERTIES POSITION_INDEPENDENT_CODE ON)
