file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalint_checks STATIC ${sources})
cudalint_target(cudalint_checks)
