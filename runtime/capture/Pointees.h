#ifndef CUDALINT_RUNTIME_CAPTURE_POINTEES_H
#define CUDALINT_RUNTIME_CAPTURE_POINTEES_H

#include "runtime/bundle/Bundle.h"

namespace cudalint::verify {

/// For each parameter in a mangled name, the element that it points to, if that
/// is a built-in scalar or vector type. Empty for a kernel with C linkage.
std::vector<std::optional<Record>> pointeesOf(const std::string &Symbol);

} // namespace cudalint::verify

#endif
