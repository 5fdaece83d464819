# A layer is a folder whose sources may include only their own folder and the
# layers that were declared before it.

# Lets a target include FOLDER/NAME.cuh.inc: the text of NAME.cuh as a string,
# less the comment that opens it.
function(cudalint_embed_helpers target folder)
  file(GLOB helpers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       ${PROJECT_SOURCE_DIR}/${folder}/*.cuh)
  foreach(helper IN LISTS helpers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
                 ${PROJECT_SOURCE_DIR}/${helper})
    file(READ ${PROJECT_SOURCE_DIR}/${helper} text)
    string(FIND "${text}" "\n\n" start)
    math(EXPR start "${start} + 2")
    string(SUBSTRING "${text}" ${start} -1 text)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${helper}.inc
         CONTENT "R\"helper(@text@)helper\"\n" @ONLY)
    target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded)
  endforeach()
endfunction()

# cudalint_layer(FOLDER [SOURCE]...) makes a library of a folder's sources, named
# as in cudalint_checks_analysis_ast. Linking it brings all earlier layers.
function(cudalint_layer folder)
  string(MAKE_C_IDENTIFIER cudalint_${folder} name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(${name} STATIC ${sources} ${ARGN})
  cudalint_target(${name})
  cudalint_embed_helpers(${name} ${folder})
  get_property(below GLOBAL PROPERTY CUDALINT_TOP_LAYER)
  target_link_libraries(${name} PUBLIC ${below})
  set_property(GLOBAL PROPERTY CUDALINT_TOP_LAYER ${name})
  set_property(GLOBAL APPEND PROPERTY CUDALINT_LAYERS ${folder})
endfunction()

# cudalint_check_layers(TARGET FOLDER...) fails the build of a target if one of
# the folders includes a later one. The compiler cannot tell, since all includes
# start at the root.
function(cudalint_check_layers target)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/*.*" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set(script ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
  add_custom_command(OUTPUT ${target}.layers DEPENDS ${files} ${script}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DLAYERS=${ARGN}" -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.layers
    COMMENT "Checking the layers of ${target}" VERBATIM)
  add_custom_target(${target}-layers DEPENDS ${target}.layers)
  add_dependencies(${target} ${target}-layers)
endfunction()
