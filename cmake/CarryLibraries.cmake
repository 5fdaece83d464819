# Runs while installing. Copies the shared libraries that `programs` need into
# `folder` below the prefix, but for those named in `left_out`, and sets
# `carried` to their sources.

function(cudalint_carry_libraries folder programs left_out)
  # The machine's own C and C++ runtimes have to fit its kernel and its drivers.
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs}
       RESOLVED_DEPENDENCIES_VAR libraries
       CONFLICTING_DEPENDENCIES_PREFIX twice
       PRE_EXCLUDE_REGEXES ${left_out} "^ld-linux"
                           "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
  # Debian has LLVM's libraries in two folders.
  foreach(name IN LISTS twice_FILENAMES)
    list(GET twice_${name} 0 library)
    list(APPEND libraries "${library}")
  endforeach()
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" real)
    file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}"
         RENAME "${name}")
  endforeach()
  set(carried "${libraries}" PARENT_SCOPE)
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
