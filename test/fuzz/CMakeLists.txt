# docs/testing.md says how to run these.
option(CUDALINT_FUZZ "Build cudalint-fuzz, which needs Clang's libFuzzer" OFF)

# The linter and the runtime are compiled with different flags.
add_library(cudalint_linter_targets OBJECT LinterTargets.cpp)
cudalint_target(cudalint_linter_targets)
target_link_libraries(cudalint_linter_targets PRIVATE cudalint_tool)
add_library(cudalint_runtime_targets OBJECT RuntimeTargets.cpp Target.cpp)
target_link_libraries(cudalint_runtime_targets PRIVATE cudalint_runtime)
set(targets cudalint_linter_targets cudalint_runtime_targets)

add_executable(cudalint-properties Replay.cpp)
target_include_directories(cudalint-properties PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(cudalint-properties PRIVATE ${targets})

set(names baseline bundle capture chevrons command diff ignore)
set(trials 1000 200 1000 2000 500 500 1000)
foreach(name count IN ZIP_LISTS names trials)
  add_test(NAME properties-${name} COMMAND cudalint-properties ${name}
           ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/${name} ${count})
endforeach()

# Compiled in any case, so that it is checked like all other sources.
add_library(cudalint_guided OBJECT Guided.cpp)
target_include_directories(cudalint_guided PRIVATE ${PROJECT_SOURCE_DIR})

if(CUDALINT_FUZZ)
  # The parsers once more, with coverage. They take the libraries' place.
  set(root ${PROJECT_SOURCE_DIR})
  add_library(cudalint_linter_parsers OBJECT
    ${root}/tool/fix/Diff.cpp
    ${root}/tool/fix/MatchLines.cpp
    ${root}/tool/parse/dialect/Chevrons.cpp
    ${root}/tool/load/CompileFlags.cpp
    ${root}/tool/load/IgnorePatterns.cpp
    ${root}/tool/support/InputFile.cpp
    ${root}/tool/load/text/RawTokens.cpp
    ${root}/tool/load/text/SourceScan.cpp
    ${root}/tool/scope/Baseline.cpp)
  cudalint_flags(cudalint_linter_parsers)
  target_precompile_headers(cudalint_linter_parsers PRIVATE
                            ${root}/cmake/Precompiled.h)
  target_link_libraries(cudalint_linter_parsers PRIVATE cudalint_tool)
  file(GLOB sources CONFIGURE_DEPENDS ${root}/runtime/inputs/*.cpp)
  add_library(cudalint_runtime_parsers OBJECT ${sources}
    ${root}/runtime/bundle/Flags.cpp
    ${root}/runtime/bundle/Manifest.cpp
    ${root}/runtime/capture/Capture.cpp)
  target_link_libraries(cudalint_runtime_parsers PRIVATE cudalint_runtime)
  set(parsers cudalint_linter_parsers cudalint_runtime_parsers)
  foreach(name IN LISTS parsers)
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()

  add_executable(cudalint-fuzz)
  target_link_libraries(cudalint-fuzz PRIVATE cudalint_guided ${parsers}
                                              ${targets})
  target_link_options(cudalint-fuzz PRIVATE -fsanitize=fuzzer)
endif()
