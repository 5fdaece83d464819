#ifndef CUDALINT_TOOL_PARSE_DIALECT_USERFUNCTIONS_H
#define CUDALINT_TOOL_PARSE_DIALECT_USERFUNCTIONS_H

#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace cudalint {

/// The function definitions written outside system headers, in source order.
/// A template appears as its pattern.
std::vector<clang::FunctionDecl *> userFunctions(clang::ASTContext &Context);

} // namespace cudalint

#endif
