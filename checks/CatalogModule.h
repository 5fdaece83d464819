// What the clang-tidy plugin and the language server share: the catalog as a
// clang-tidy module. They differ in how they report a finding.

#ifndef CUDALINT_CHECKS_CATALOGMODULE_H
#define CUDALINT_CHECKS_CATALOGMODULE_H

#include "checks/Catalog.h"
#include "checks/analysis/Program.h"
#include "checks/check/CheckOptions.h"
#include "checks/check/MacroLines.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/NoLintDirectiveHandler.h"

namespace cudalint {

class CatalogCheck : public clang::tidy::ClangTidyCheck {
protected:
  CatalogCheck(const Check &Entry, clang::tidy::ClangTidyContext *Context)
      : ClangTidyCheck(Entry.Name, Context), Entry(Entry) {
    for (const auto &[Key, Given] : Context->getOptions().CheckOptions)
      if (Key.starts_with((Entry.Name + ".").str()))
        if (std::string Why = problemWithOption(Key, Given.Value); !Why.empty())
          OptionProblems.push_back(std::move(Why));
  }

  std::vector<Finding> findIn(Program &Unit) {
    std::vector<Finding> All = Entry.find(Unit, [&](llvm::StringRef Name) {
      const std::optional<llvm::StringRef> Value = Options.get(Name);
      return Value ? std::optional(Value->str()) : std::nullopt;
    });
    llvm::erase_if(All, [&](const Finding &F) {
      const auto IsSuppressed = [&](clang::SourceLocation Where) {
        return isSuppressed(Where, Unit.context());
      };
      const auto Lines = linesBehind(F.Where, Unit.preprocessor());
      // clang-tidy itself looks at the finding's own line, and counts it.
      return F.isSuppressedAtEveryUse(IsSuppressed) ||
             llvm::any_of(llvm::drop_begin(Lines), IsSuppressed);
    });
    return All;
  }

  bool isSuppressed(clang::SourceLocation Where,
                    const clang::ASTContext &Context) {
    clang::DiagnosticStorage NoArguments;
    const clang::Diagnostic Query(&Context.getDiagnostics(), Where, 0,
                                  NoArguments, "");
    llvm::SmallVector<clang::tooling::Diagnostic, 0> Complaints;
    return NoLint.shouldSuppress(clang::DiagnosticsEngine::Warning, Query,
                                 Entry.Name, Complaints, /*AllowIO=*/true,
                                 /*EnableNoLintBlocks=*/true);
  }

  const Check &Entry;
  /// What is wrong with the check's options.
  std::vector<std::string> OptionProblems;

private:
  clang::tidy::NoLintDirectiveHandler NoLint;
};

template <typename Reporter>
class CatalogModule : public clang::tidy::ClangTidyModule {
public:
  void
  addCheckFactories(clang::tidy::ClangTidyCheckFactories &Factories) override {
    for (const Check &Entry : allChecks())
      Factories.registerCheckFactory(
          Entry.Name,
          [&Entry](llvm::StringRef, clang::tidy::ClangTidyContext *Context) {
            return std::make_unique<Reporter>(Entry, Context);
          });
  }
};

} // namespace cudalint

#endif
