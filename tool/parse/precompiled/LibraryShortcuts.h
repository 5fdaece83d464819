#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_LIBRARYSHORTCUTS_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_LIBRARYSHORTCUTS_H

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace cudalint {

/// Spares a parse the library code that no check reads:
///
/// - A template's body in a system header is parsed only when instantiated.
/// - The checks follow no call from host code into the C++ library, Thrust, CUB
///   or libcu++. So their host functions get no body, and a template of theirs
///   that host code calls is not instantiated, unless its arguments could lead
///   it back to the user's code: a functor, an allocator, an iterator.
/// - Matchers traverse the user's declarations only.
///
/// Call once the compiler has a preprocessor, and give it the consumer.
std::unique_ptr<clang::ASTConsumer>
takeLibraryShortcuts(clang::CompilerInstance &Compiler);

} // namespace cudalint

#endif
