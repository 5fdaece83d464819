#include "tool/parse/precompiled/LibraryGuard.h"
#include "tool/support/Paths.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint {
namespace {

class Watcher : public PPCallbacks {
public:
  Watcher(const SourceManager &Sources, ArrayRef<std::string> Headers,
          const Precompiled &Libraries, const ErrorLog &Errors, bool &Differs)
      : Sources(Sources), Libraries(Libraries), Errors(Errors),
        Differs(Differs), Awaited(Headers) {}

  bool sawAll() const { return Awaited.empty(); }

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!SrcMgr::isSystem(Kind) || !llvm::is_contained(Awaited, Name))
      return;
    llvm::erase(Awaited, Name);
    Differs |= !Errors.errors().empty();
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    noteSetting(Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    noteSetting(Name);
  }

  void Defined(const Token &Name, const MacroDefinition &Macro,
               SourceRange) override {
    Differs |= Macro && isEarly(Name) &&
               Libraries.defines(Name.getIdentifierInfo()->getName());
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &Macro) override {
    Defined(Name, Macro, {});
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &Macro) override {
    Defined(Name, Macro, {});
  }

private:
  /// System headers are made to be included in any order.
  bool isEarly(const Token &Name) const {
    return !sawAll() && !Sources.isInSystemHeader(Name.getLocation());
  }

  void noteSetting(const Token &Name) {
    Differs |= isEarly(Name) &&
               Libraries.mentions(Name.getIdentifierInfo()->getName());
  }

  const SourceManager &Sources;
  const Precompiled &Libraries;
  const ErrorLog &Errors;
  bool &Differs;
  std::vector<std::string> Awaited;
};

class Stopper : public ASTConsumer {
public:
  Stopper(const Watcher &Includes, bool &Differs)
      : Includes(Includes), Differs(Differs) {}

  bool HandleTopLevelDecl(DeclGroupRef) override { return !Differs; }
  void HandleInterestingDecl(DeclGroupRef) override {}
  void HandleTranslationUnit(ASTContext &) override {
    Differs |= !Includes.sawAll();
  }

private:
  const Watcher &Includes;
  bool &Differs;
};

bool shadowsAny(CompilerInstance &Compiler, const Unit &U,
                ArrayRef<StringRef> Headers) {
  for (const std::string &Dir : llvm::concat<const std::string>(
           U.Flags.IncludeDirs, U.Flags.SystemIncludeDirs)) {
    // A folder that is searched anyway shadows nothing.
    const auto &Searched = Compiler.getHeaderSearchOpts().UserEntries;
    if (Dir == "/usr/include" ||
        llvm::count_if(Searched, [&](auto &E) { return E.Path == Dir; }) > 1)
      continue;
    for (StringRef Header : Headers)
      if (Compiler.getFileManager().getOptionalFileRef(joinPath(Dir, Header)))
        return true;
  }
  return false;
}

} // namespace

std::unique_ptr<ASTConsumer>
guardLibraries(CompilerInstance &Compiler, const Unit &U,
               ArrayRef<std::string> Headers, const Precompiled &Libraries,
               const ErrorLog &Errors, bool &Differs) {
  Differs = shadowsAny(Compiler, U, Libraries.includes());
  auto Includes = std::make_unique<Watcher>(
      Compiler.getSourceManager(), Headers, Libraries, Errors, Differs);
  auto Consumer = std::make_unique<Stopper>(*Includes, Differs);
  Compiler.getPreprocessor().addPPCallbacks(std::move(Includes));
  return Consumer;
}

} // namespace cudalint
