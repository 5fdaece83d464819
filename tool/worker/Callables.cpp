#include "tool/worker/Callables.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cudalint {
namespace {

/// Classes are known by where they are written, which instantiations share.
using Classes = llvm::DenseSet<SourceLocation>;

SourceLocation whereWritten(const CXXRecordDecl &Class) {
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  const CXXRecordDecl *Written = Pattern ? Pattern : &Class;
  return (Written->hasDefinition() ? Written->getDefinition() : Written)
      ->getLocation();
}

void addClassOf(const Expr *E, Classes &To) {
  if (E && !E->getType().isNull())
    if (const CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl())
      To.insert(whereWritten(*Class));
}

class Survey {
public:
  explicit Survey(Program &P) {
    const Index::Functions &Functions = P.index().functions();
    llvm::SetVector<const FunctionDecl *> OnDevice;
    for (const Kernel &K : P.allKernels()) {
      OnDevice.insert(K.Function);
      if (K.isCallable())
        Reached.insert(
            whereWritten(*cast<CXXMethodDecl>(K.Written)->getParent()));
      if (isLibrary(K.Function))
        OnDevice.insert(K.Written);
    }
    for (size_t Next = 0; Next < OnDevice.size(); ++Next)
      if (const auto *Found = Functions.find(OnDevice[Next]);
          Found != Functions.end())
        OnDevice.insert_range(Found->second.Uses);
    for (const FunctionDecl *Function : llvm::make_first_range(Functions))
      read(*Function, OnDevice.contains(Function));
    for (const FunctionDecl *Template : P.index().templates())
      read(*Template, OnDevice.contains(Template));
  }

  std::vector<Callable> callables(Locator &Places) const {
    std::vector<Callable> Found;
    for (const auto &[Class, Operator] : Operators) {
      // What also runs on the host may be meant for the host alone.
      if (Operator->hasAttr<CUDAHostAttr>() && !HandedOver.contains(Class) &&
          !Reached.contains(Class))
        continue;
      const CXXRecordDecl &Parent = *Operator->getParent();
      Found.push_back({.Id = {Places.place(Class), nameOfCallable(&Parent)},
                       .IsLambda = Parent.isLambda(),
                       .IsReachedByKernel = Reached.contains(Class),
                       .IsUsed = Used.contains(Class)});
    }
    return Found;
  }

private:
  void addOperator(const FunctionDecl &Function) {
    const auto *Method = dyn_cast<CXXMethodDecl>(writtenForm(&Function));
    if (Method && isDeviceCallable(Method))
      Operators.try_emplace(whereWritten(*Method->getParent()), Method);
  }

  void read(const FunctionDecl &Function, bool IsOnDevice) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
    if (Method && IsOnDevice && Method->getOverloadedOperator() == OO_Call)
      Reached.insert(whereWritten(*Method->getParent()));
    if (Method && !Method->getParent()->isLambda())
      addOperator(Function);
    forEach<Expr>(Function.getBody(), [&](const Expr *E) {
      // A template that nothing here instantiates makes no use of anything.
      if (!Function.isDependentContext())
        addClassOf(E, IsOnDevice ? Reached : Used);
      if (const auto *Lambda = dyn_cast<LambdaExpr>(E);
          Lambda && runsOnHost(&Function))
        addOperator(*Lambda->getCallOperator());
      for (const HandOver &Given : handOversIn(E))
        HandedOver.insert(whereWritten(*Given.Class));
    });
  }

  llvm::MapVector<SourceLocation, const CXXMethodDecl *> Operators;
  Classes Reached, Used, HandedOver;
};

} // namespace

std::vector<Callable> deviceCallables(Program &P, Locator &Places) {
  return Survey(P).callables(Places);
}

} // namespace cudalint
