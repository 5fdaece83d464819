#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_KERNELINSTANCES_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_KERNELINSTANCES_H

#include "tool/parse/precompiled/Purpose.h"
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace cudalint {

/// A consumer that holds back the instantiation of the user's kernels until the
/// unit's end, and then gives a body to those that the purpose then calls for.
/// It sets `LeftOut` if any goes without.
std::unique_ptr<clang::ASTConsumer>
chooseKernelInstances(clang::CompilerInstance &Compiler, const Purpose &Wanted,
                      bool &LeftOut);

} // namespace cudalint

#endif
