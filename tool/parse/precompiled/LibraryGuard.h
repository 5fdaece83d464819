#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_LIBRARYGUARD_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_LIBRARYGUARD_H

#include "tool/load/Unit.h"
#include "tool/parse/dialect/ErrorLog.h"
#include "tool/parse/precompiled/Precompile.h"

namespace clang {
class ASTConsumer;
} // namespace clang

namespace cudalint {

/// Precompiled, a unit's `Headers` come before its first line and not where
/// it includes them. This consumer sets `Differs`, and ends the parse, at a
/// sign that the order matters:
///
/// - The unit does not include one of them after all.
/// - One of its include folders has its own copy of a header that they include.
/// - Before it has included them all, it sets a macro that they mention, tests
///   one that they define, or has an error.
///
/// Call once the compiler has a preprocessor.
std::unique_ptr<clang::ASTConsumer>
guardLibraries(clang::CompilerInstance &Compiler, const Unit &U,
               llvm::ArrayRef<std::string> Headers,
               const Precompiled &Libraries, const ErrorLog &Errors,
               bool &Differs);

} // namespace cudalint

#endif
