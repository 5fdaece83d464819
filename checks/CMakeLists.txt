file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(cudalint_checks STATIC Catalog.cpp Explanation.cpp ${sources})
cudalint_target(cudalint_checks)
