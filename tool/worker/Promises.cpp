#include "tool/worker/Promises.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Intrinsics.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace cudalint {

static bool isRestricted(const ValueDecl *Declaration) {
  return Declaration && Declaration->getType().isRestrictQualified();
}

namespace {

class BodySurvey : public ConstDynamicRecursiveASTVisitor {
public:
  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    UsesWarps |= llvm::is_contained(
        {Intrinsic::Shuffle, Intrinsic::Vote, Intrinsic::Collective},
        intrinsicOf(Callee));
    Restricts |= nameOf(Callee) == "__ldg";
    return true;
  }
  bool VisitAsmStmt(const AsmStmt * /*Statement*/) override {
    UsesWarps = Restricts = true;
    return true;
  }
  bool VisitVarDecl(const VarDecl *Variable) override {
    Restricts |= isRestricted(Variable);
    return true;
  }
  bool VisitMemberExpr(const MemberExpr *Member) override {
    Restricts |= isRestricted(Member->getMemberDecl());
    return true;
  }

  bool UsesWarps = false;
  bool Restricts = false;
};

} // namespace

Promises::Promises(const KernelTrace &Trace, const FunctionDecl *Kernel) {
  for (const FunctionDecl *Function : Trace.Functions) {
    if (isLibrary(Function))
      continue;
    BodySurvey Body;
    Body.TraverseStmt(Function->getBody());
    WholeWarps |= Body.UsesWarps;
    if (Body.Restricts || (!declaresSameEntity(Function, Kernel) &&
                           llvm::any_of(Function->parameters(), isRestricted)))
      Restricting.insert(Function);
  }
  // Lanes that talk through volatile memory count on running in step.
  WholeWarps |= llvm::any_of(Trace.Accesses, [](const Access &A) {
    return A.Site->getType().isVolatileQualified();
  });
}

bool Promises::isExclusive(const Access &A) const {
  const Term *Base = A.Address->Base;
  if (Base && isRestricted(Base->About->Declaration))
    return true;
  for (const CallPath *Path = A.Path; Path; Path = Path->Caller)
    if (Restricting.contains(Path->Function))
      return true;
  // An access through a reference is recorded at the caller.
  return llvm::any_of(Restricting, [](const FunctionDecl *Function) {
    return llvm::any_of(Function->parameters(), [](const ParmVarDecl *P) {
      return P->getType()->isReferenceType();
    });
  });
}

} // namespace cudalint
