# A layer is a folder whose sources may include only their own folder and the
# layers that were declared before it.

# cudalint_layer(FOLDER [SOURCE]...) makes a library of a folder's sources, named
# as in cudalint_checks_analysis_ast. Linking it brings all earlier layers.
function(cudalint_layer folder)
  string(MAKE_C_IDENTIFIER cudalint_${folder} name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(${name} STATIC ${sources} ${ARGN})
  cudalint_target(${name})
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
