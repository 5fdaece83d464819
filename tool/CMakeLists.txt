# The headers of parse/include become strings in the program.
file(GLOB headers CONFIGURE_DEPENDS parse/include/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
foreach(header IN LISTS headers)
  file(READ ${header} text)
  cmake_path(GET header FILENAME name)
  string(APPEND embedded_headers "{\"${name}\", R\"header(${text})header\"},\n")
endforeach()
configure_file(parse/dialect/EmbeddedHeaders.cpp.in parse/EmbeddedHeaders.cpp @ONLY)
configure_file(BuildSettings.h.in generated/tool/BuildSettings.h @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS fix/*.cpp load/*.cpp merge/*.cpp output/*.cpp
     parse/*.cpp run/*.cpp scope/*.cpp support/*.cpp verify/*.cpp worker/*.cpp)
add_library(cudalint_tool STATIC ${sources}
            ${CMAKE_CURRENT_BINARY_DIR}/parse/EmbeddedHeaders.cpp)
cudalint_target(cudalint_tool)
target_include_directories(cudalint_tool PUBLIC
                           ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(cudalint_tool PUBLIC
                      cudalint_checks cudalint_clang_tidy cudalint_toolkit)

file(GLOB sources CONFIGURE_DEPENDS lint/*.cpp)
add_executable(cuda-access-lint ${sources})
cudalint_target(cuda-access-lint)
target_link_libraries(cuda-access-lint PRIVATE cudalint_tool)
install(TARGETS cuda-access-lint COMPONENT linter)

add_subdirectory(tidy)
add_subdirectory(clangd)
