#ifndef CUDALINT_RUNTIME_BUNDLE_FLAGS_H
#define CUDALINT_RUNTIME_BUNDLE_FLAGS_H

#include "runtime/bundle/Bundle.h"

namespace cudalint::verify {

/// Sorts a unit's flags into macros and options. Only flags that shape device
/// code are accepted: others can make nvcc run programs or write files.
CompileFlags parseFlags(const std::vector<std::string> &Flags);

} // namespace cudalint::verify

#endif
