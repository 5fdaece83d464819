add_library(own-code-only MODULE OwnCodeOnly.cpp)
cudalint_target(own-code-only)
set_target_properties(own-code-only PROPERTIES PREFIX "")
