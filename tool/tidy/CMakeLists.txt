# The plugin for `clang-tidy --load`. clang-tidy itself supplies the symbols of
# its core library.
add_library(cuda-access-tidy MODULE Plugin.cpp)
cudalint_target(cuda-access-tidy)
target_link_libraries(cuda-access-tidy PRIVATE cudalint_checks)
set_target_properties(cuda-access-tidy PROPERTIES PREFIX "")
cudalint_install(cuda-access-tidy linter DESTINATION ${CUDALINT_INSTALL_DATA})
