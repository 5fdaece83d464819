#ifndef CUDALINT_RUNTIME_COMPILE_EMBEDDED_H
#define CUDALINT_RUNTIME_COMPILE_EMBEDDED_H

#include "runtime/bundle/Bundle.h"

namespace cudalint::verify {

/// The files that the runtime hands to nvcc, by their path in the repository.
/// The build copies them into the program, so that it needs no nvcc to be built
/// and no data files to run.
const FileSet &embeddedFiles();

} // namespace cudalint::verify

#endif
