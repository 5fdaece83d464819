#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_LEADINGINCLUDES_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_LEADINGINCLUDES_H

#include "tool/parse/precompiled/Precompile.h"
#include "clang/Lex/Preprocessor.h"
#include <deque>

namespace cudalint {

/// Matches the headers that a `PausedParser` has read with the `#include`s of
/// the unit that follows, and has each of those read nothing. On its way to
/// them, the unit may enter files that the headers did not, and test or set
/// macros that they do not mention, as an include guard does.
class LeadingIncludes : public clang::PPCallbacks {
public:
  LeadingIncludes(clang::Preprocessor &PP, const Precompiled *Libraries)
      : PP(PP), Sources(PP.getSourceManager()), Libraries(Libraries) {}

  /// The last `Count` includes of the predefines are those headers. False if
  /// the unit could read them otherwise, whatever it says.
  bool pause(size_t Count);
  bool areMet() const { return Awaited.empty() && !Differs; }

  void InclusionDirective(clang::SourceLocation Hash,
                          const clang::Token &Directive, llvm::StringRef, bool,
                          clang::CharSourceRange Name,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID From, clang::SourceLocation) override;
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *) override;
  void MacroExpands(const clang::Token &Name,
                    const clang::MacroDefinition &Macro, clang::SourceRange,
                    const clang::MacroArgs *) override;
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override;
  void Ifndef(clang::SourceLocation Where, const clang::Token &Name,
              const clang::MacroDefinition &) override;
  void Ifdef(clang::SourceLocation Where, const clang::Token &,
             const clang::MacroDefinition &) override;
  void If(clang::SourceLocation Where, clang::SourceRange,
          ConditionValueKind) override;
  void PragmaDirective(clang::SourceLocation Where,
                       clang::PragmaIntroducerKind) override;

private:
  struct Header {
    /// `pause` fails if one was not found.
    clang::OptionalFileEntryRef File;
    /// Invalid if a guard kept it from being read.
    clang::FileID Reading = {};
    bool WasIncludeOnce = false;
  };

  bool isEarly() const { return IsPaused && !Awaited.empty(); }
  bool isEarlyAndOwn(clang::SourceLocation Where) const {
    return isEarly() && !Sources.isInSystemHeader(Where);
  }
  void noteMacro(const clang::Token &Name);
  void awaitNext();
  void meetNext(clang::SourceLocation Directive);

  clang::Preprocessor &PP;
  clang::SourceManager &Sources;
  const Precompiled *Libraries;
  std::deque<Header> Awaited;
  /// Without the system headers that defined no macro, since they were
  /// precompiled and guard themselves.
  llvm::DenseSet<const clang::FileEntry *> Read;
  llvm::DenseSet<const clang::IdentifierInfo *> Mentioned;
  bool IsPaused = false, Differs = false;
};

/// Whether the pragma whose `#` is there is `#pragma once`.
bool isPragmaOnce(clang::SourceLocation Hash, const clang::Preprocessor &PP);

} // namespace cudalint

#endif
