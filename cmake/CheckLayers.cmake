# Usage: cmake -DROOT=DIR "-DLAYERS=FOLDER;..." -P CheckLayers.cmake
# Fails if a source includes a header of a later layer than its own.

cmake_minimum_required(VERSION 3.25)

set(above ${LAYERS})
foreach(layer IN LISTS LAYERS)
  list(POP_FRONT above)
  file(GLOB files RELATIVE ${ROOT} ${ROOT}/${layer}/*.cpp ${ROOT}/${layer}/*.h)
  foreach(file IN LISTS files)
    file(STRINGS ${ROOT}/${file} lines REGEX "^#include \"")
    foreach(line IN LISTS lines)
      if(line MATCHES "\"((.+)/[^/]+)\"" AND CMAKE_MATCH_2 IN_LIST above)
        message(SEND_ERROR "${file} includes ${CMAKE_MATCH_1}, of a layer above it")
      endif()
    endforeach()
  endforeach()
endforeach()
