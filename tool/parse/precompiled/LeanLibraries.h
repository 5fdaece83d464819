// CUB and cooperative groups include much of libcu++, which takes longer to
// parse than anything else in most units. The checks look into neither. So a
// first parse reads a small model of CUB, and cooperative groups without
// libcu++.

#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_LEANLIBRARIES_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_LEANLIBRARIES_H

#include "tool/parse/dialect/ErrorLog.h"
#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace cudalint {

/// They go after the unit's own flags.
std::vector<std::string> leanFlags();

/// Whether those flags make the header quick to parse.
bool hasLeanForm(llvm::StringRef Header);

/// Whether the header needs the whole of CUB.
bool rulesOutLeanForms(llvm::StringRef Header);

struct LeanParse {
  /// Whether the unit includes a header in its lean form.
  bool IsUsed = false;
  /// Whether the whole libraries might read otherwise.
  bool Differs = false;
};

/// This consumer sets `Differs`, and ends the parse, if the unit includes
/// a header that rules the lean forms out, or uses a lean form and then has an
/// error or tests a macro that only the whole library defines.
///
/// Call once the compiler has a preprocessor.
std::unique_ptr<clang::ASTConsumer>
guardLeanLibraries(clang::CompilerInstance &Compiler, const ErrorLog &Errors,
                   LeanParse &Outcome);

} // namespace cudalint

#endif
