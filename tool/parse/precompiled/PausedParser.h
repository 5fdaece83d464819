// Most units of a project begin by including the same headers. A process reads
// those once and pauses, and a fork of it goes on with each unit. Unlike a
// precompiled header, that leaves all of the AST and of the preprocessor's
// history where the checks look for it.

#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_PAUSEDPARSER_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_PAUSEDPARSER_H

#include "tool/parse/precompiled/Precompile.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"

namespace cudalint {

class LeadingIncludes;

/// Does the work of `ParseAST` in steps.
class PausedParser {
public:
  /// Adds the file that stands in for the unit so far, and gives its path.
  static std::string addPlaceholder(SourceFileSystem &Files);

  /// Call in place of an action's `ExecuteAction`. `Libraries` may be null.
  PausedParser(clang::CompilerInstance &Compiler, const Precompiled *Libraries);

  /// Takes names with their quotes or brackets. False if no unit can go on from
  /// there, as when a header leaves a brace open.
  bool readHeaders(llvm::ArrayRef<std::string> Headers);

  /// Makes `File` the main file, and reads up to its first token of code. False
  /// unless it has by then included those headers in their order, and done
  /// nothing that could have changed them.
  bool enter(llvm::StringRef File);

  void readRest();

private:
  /// False if the consumer ends the parse.
  bool readDeclaration();

  clang::CompilerInstance &Compiler;
  LeadingIncludes *Includes;
  clang::Parser Parser;
  clang::EnterExpressionEvaluationContext Evaluated;
  clang::Sema::ModuleImportState Imports =
      clang::Sema::ModuleImportState::FirstDecl;
};

} // namespace cudalint

#endif
