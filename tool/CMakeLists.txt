# Sets a variable to C++ that lists files as pairs of strings: the NAME_PART of
# each one's path, and its text.
function(cudalint_spell_files variable name_part)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(READ ${file} text)
    cmake_path(GET file ${name_part} name)
    string(APPEND pairs "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set(${variable} "${pairs}" PARENT_SCOPE)
endfunction()

cudalint_spell_files(embedded_headers FILENAME parse/include/*.h)
configure_file(parse/dialect/EmbeddedHeaders.cpp.in parse/EmbeddedHeaders.cpp @ONLY)
cudalint_spell_files(embedded_pages STEM ../docs/checks/*.md ../docs/rewrites/*.md)
file(CONFIGURE OUTPUT generated/tool/Pages.inc CONTENT "@embedded_pages@" @ONLY)
configure_file(BuildSettings.h.in generated/tool/BuildSettings.h @ONLY)

cudalint_layer(tool/support)
target_include_directories(cudalint_tool_support PUBLIC
                           ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(cudalint_tool_support PUBLIC cudalint_clang_tidy cudalint_toolkit)
cudalint_layer(tool/load/text)
cudalint_layer(tool/load/buildfiles)
cudalint_layer(tool/load)
cudalint_layer(tool/link)
cudalint_layer(tool/parse/dialect ${CMAKE_CURRENT_BINARY_DIR}/parse/EmbeddedHeaders.cpp)
foreach(folder IN ITEMS parse/precompiled parse worker run merge scope fix verify output)
  cudalint_layer(tool/${folder})
endforeach()
add_library(cudalint_tool ALIAS cudalint_tool_output)

file(GLOB sources CONFIGURE_DEPENDS lint/*.cpp)
add_executable(cuda-access-lint ${sources})
cudalint_target(cuda-access-lint)
find_package(CLI11 REQUIRED)
target_link_libraries(cuda-access-lint PRIVATE cudalint_tool CLI11::CLI11)
# CLI11 throws.
set_source_files_properties(lint/Options.cpp PROPERTIES
                            COMPILE_OPTIONS -fexceptions SKIP_PRECOMPILE_HEADERS ON)
get_property(layers GLOBAL PROPERTY CUDALINT_LAYERS)
cudalint_check_layers(cuda-access-lint ${layers} tool/lint tool/tidy tool/clangd)
cudalint_install(cuda-access-lint linter)

add_subdirectory(tidy)
add_subdirectory(clangd)
