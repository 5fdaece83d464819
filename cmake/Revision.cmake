# Usage: cmake -DROOT=DIR -DVERSION=X.Y.Z -DOUTPUT=FILE -P Revision.cmake
# Writes the source that holds the version and the commit, if either has changed.

set(revision "")
if(EXISTS ${ROOT}/.git)
  execute_process(COMMAND git describe --always --abbrev=12 --dirty=-modified --exclude=*
                  WORKING_DIRECTORY ${ROOT} OUTPUT_VARIABLE revision
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(revision STREQUAL "")
  set(revision unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "toolkit/Version.h"
const char *const cudalint::toolkit::Version = "@VERSION@";
const char *const cudalint::toolkit::Revision = "@revision@";
]])
