# cudalint_target(NAME) sets up a target that uses Clang: includes from the
# repository root, warnings, and the one shared precompiled header.
#
# A precompiled header fits only sources with its own flags, so every such
# target gets the same ones. Link Clang's libraries through `cudalint_clang`.

function(cudalint_flags name)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${name} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers -Wimplicit-fallthrough
    -Wnon-virtual-dtor -fno-exceptions
    $<$<BOOL:${CUDALINT_WERROR}>:-Werror>
    # Clang blames std::stable_sort for the deprecated insides of libstdc++ 12.
    -U__DEPRECATED
    # ccache restores the header with a new time stamp.
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  # CMake's own property would give programs -fPIE and libraries -fPIC.
  target_compile_options(${name} PRIVATE -fPIC)
  set_target_properties(${name} PROPERTIES DEFINE_SYMBOL "")
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES cudalint_clang)
  set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
               cudalint_clang)
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(cudalint_precompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
cudalint_flags(cudalint_precompiled)
target_precompile_headers(cudalint_precompiled PRIVATE
                          ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

function(cudalint_target name)
  cudalint_flags(${name})
  target_precompile_headers(${name} REUSE_FROM cudalint_precompiled)

  # The build has the search path of the installed files. CMake would otherwise
  # pad it with empty entries, each of which means the working directory.
  set_target_properties(${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                           INSTALL_RPATH ${CUDALINT_LLVM_LIBDIR})
endfunction()
