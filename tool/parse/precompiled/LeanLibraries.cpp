#include "tool/parse/precompiled/LeanLibraries.h"
#include "tool/load/StandIns.h"
#include "tool/load/text/RawTokens.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint {
namespace {

constexpr StringRef LibraryMacroPrefixes[] = {"CUB_", "THRUST_", "_CCCL_",
                                              "_LIBCUDACXX_", "_CG_"};

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, LeanParse &Outcome) : PP(PP), Outcome(Outcome) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Outcome.Differs |= File && rulesOutLeanForms(Name);
    Outcome.IsUsed |= (File && File->getName().starts_with(ModelDir)) ||
                      Name.starts_with("cooperative_groups");
  }

  void If(SourceLocation, SourceRange Test, ConditionValueKind) override {
    noteTest(Test);
  }
  void Elif(SourceLocation, SourceRange Test, ConditionValueKind,
            SourceLocation) override {
    noteTest(Test);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    noteTest(Name.getLocation());
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    noteTest(Name.getLocation());
  }

private:
  void noteTest(SourceRange Test) {
    const SourceManager &Sources = PP.getSourceManager();
    if (!Outcome.IsUsed || Sources.isInSystemHeader(Test.getBegin()))
      return;
    forEachRawStatement(Lexer::getSourceText(Sources.getExpansionRange(Test),
                                             Sources, PP.getLangOpts()),
                        [&](ArrayRef<RawToken> Tokens) {
                          for (const RawToken &Word : Tokens)
                            for (const StringRef Prefix : LibraryMacroPrefixes)
                              Outcome.Differs |=
                                  Word.Text.starts_with(Prefix) &&
                                  !PP.isMacroDefined(Word.Text);
                        });
  }

  Preprocessor &PP;
  LeanParse &Outcome;
};

class Stopper : public ASTConsumer {
public:
  Stopper(const ErrorLog &Errors, LeanParse &Outcome)
      : Errors(Errors), Outcome(Outcome) {}

  bool HandleTopLevelDecl(DeclGroupRef) override { return !judge(); }
  void HandleInterestingDecl(DeclGroupRef) override {}
  void HandleTranslationUnit(ASTContext &) override { judge(); }

private:
  bool judge() {
    return Outcome.Differs |= Outcome.IsUsed && !Errors.errors().empty();
  }

  const ErrorLog &Errors;
  LeanParse &Outcome;
};

} // namespace

std::vector<std::string> leanFlags() {
  return {"-D_CG_LIMIT_INCLUDED_DEPENDENCIES", "-I", ModelDir.str()};
}

bool hasLeanForm(StringRef Header) {
  return modelFor(Header) || Header.starts_with("cooperative_groups");
}

bool rulesOutLeanForms(StringRef Header) {
  return Header.starts_with("thrust/") ||
         (Header.starts_with("cub/") && Header != "cub/version.cuh" &&
          !modelFor(Header));
}

std::unique_ptr<ASTConsumer> guardLeanLibraries(CompilerInstance &Compiler,
                                                const ErrorLog &Errors,
                                                LeanParse &Outcome) {
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.addPPCallbacks(std::make_unique<Watcher>(PP, Outcome));
  return std::make_unique<Stopper>(Errors, Outcome);
}

} // namespace cudalint
