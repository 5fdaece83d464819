# Runs while installing. Copies the licence of the Debian package that each of
# `files` belongs to into `folder` below the prefix, with the texts that it cites.

function(cudalint_copy_licences folder files)
  set(destination "${CMAKE_INSTALL_PREFIX}/${folder}")
  foreach(file IN LISTS files)
    file(REAL_PATH "${file}" file)
    # dpkg knows some files of /usr/lib by their older names under /lib.
    string(REGEX REPLACE "^/usr/" "/" older "${file}")
    execute_process(COMMAND dpkg-query --search "${file}" "${older}"
                    OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:, ]+" package "${owner}")
    set(licence "/usr/share/doc/${package}/copyright")
    if(NOT package OR NOT EXISTS "${licence}")
      message(STATUS "No licence is known for ${file}; add it to ${folder} "
                     "before you pass this installation on")
      continue()
    endif()
    file(REAL_PATH "${licence}" licence)
    file(INSTALL "${licence}" DESTINATION "${destination}" RENAME "${package}")

    file(READ "${licence}" text)
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]"
           cited "${text}")
    list(REMOVE_DUPLICATES cited)
    foreach(common IN LISTS cited)
      if(EXISTS "${common}")
        file(INSTALL "${common}" DESTINATION "${destination}/common-licenses"
             FOLLOW_SYMLINK_CHAIN)
      endif()
    endforeach()
  endforeach()
  # `file(INSTALL)` notes what it installs in this variable.
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
