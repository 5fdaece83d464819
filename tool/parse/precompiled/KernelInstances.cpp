#include "tool/parse/precompiled/KernelInstances.h"
#include "checks/analysis/ast/Instances.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudalint {
namespace {

class InstanceChooser : public ASTConsumer {
public:
  InstanceChooser(CompilerInstance &Compiler, const Purpose &Wanted,
                  bool &LeftOut)
      : Compiler(Compiler), Wanted(Wanted), LeftOut(LeftOut) {}

  /// Clang has just queued the function for instantiation.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Callee) override {
    auto &Queue = Compiler.getSema().PendingInstantiations;
    if (!isKernel(Callee) || isLibrary(Callee) ||
        !Callee->getPrimaryTemplate() ||
        Callee->getTemplateSpecializationKind() != TSK_ImplicitInstantiation ||
        Queue.empty() || Queue.back().first != Callee)
      return;
    HeldBack[Callee->getPrimaryTemplate()].emplace_back(Callee,
                                                        Queue.back().second);
    Queue.pop_back();
  }

  void HandleTranslationUnit(ASTContext &) override {
    Sema &S = Compiler.getSema();
    // The parser has left the file's scope, which builtins are declared in.
    const llvm::SaveAndRestore Scope(S.TUScope, S.getCurScope());
    // A kernel may launch further ones.
    while (Wanted != Purpose::Summary && !HeldBack.empty())
      for (const auto &[Template, Uses] : HeldBack.takeVector()) {
        const auto Repetitions = repetitionsOf(Template);
        for (const auto &[Instance, Where] : Uses)
          if (Repetitions.contains(Instance->getCanonicalDecl()))
            LeftOut = true;
          else
            S.InstantiateFunctionDefinition(Where, Instance, /*Recursive=*/true,
                                            /*DefinitionRequired=*/false,
                                            /*AtEndOfTU=*/true);
      }
  }

private:
  CompilerInstance &Compiler;
  const Purpose &Wanted;
  bool &LeftOut;
  llvm::MapVector<const FunctionTemplateDecl *,
                  std::vector<std::pair<FunctionDecl *, SourceLocation>>>
      HeldBack;
};

} // namespace

std::unique_ptr<ASTConsumer> chooseKernelInstances(CompilerInstance &Compiler,
                                                   const Purpose &Wanted,
                                                   bool &LeftOut) {
  return std::make_unique<InstanceChooser>(Compiler, Wanted, LeftOut);
}

} // namespace cudalint
