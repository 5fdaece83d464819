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

/// Clang adds both attributes to any lambda and to `constexpr` functions.
template <class Attribute> bool isWritten(const FunctionDecl &Function) {
  return Function.hasAttr<Attribute>() &&
         !Function.getAttr<Attribute>()->isImplicit();
}

class Survey {
public:
  explicit Survey(Program &P) {
    const Index::Functions &Functions = P.index().functions();
    llvm::SetVector<const FunctionDecl *> OnDevice;
    for (const Kernel &K : P.kernels())
      OnDevice.insert(K.Function);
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
      if (isWritten<CUDAHostAttr>(*Operator) && !HandedOver.contains(Class) &&
          !Reached.contains(Class))
        continue;
      const CXXRecordDecl &Parent = *Operator->getParent();
      const auto *Around = dyn_cast<NamedDecl>(Parent.getDeclContext());
      const std::string Name =
          !Parent.isLambda() ? Parent.getQualifiedNameAsString()
          : Around           ? Around->getQualifiedNameAsString() + "::lambda"
                             : "lambda";
      Found.push_back({.Id = {Places.place(Class), Name},
                       .IsLambda = Parent.isLambda(),
                       .IsReachedByKernel = Reached.contains(Class),
                       .IsUsed = Parent.isLambda() || Used.contains(Class)});
    }
    return Found;
  }

private:
  void addOperator(const FunctionDecl &Function) {
    const auto *Method = dyn_cast<CXXMethodDecl>(writtenForm(&Function));
    if (Method && Method->getOverloadedOperator() == OO_Call &&
        isWritten<CUDADeviceAttr>(*Method))
      Operators.try_emplace(whereWritten(*Method->getParent()), Method);
  }

  void read(const FunctionDecl &Function, bool IsOnDevice) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
    if (Method && IsOnDevice && Method->getOverloadedOperator() == OO_Call)
      Reached.insert(whereWritten(*Method->getParent()));
    if (Method && !Method->getParent()->isLambda())
      addOperator(Function);
    forEach<Expr>(Function.getBody(), [&](const Expr *E) {
      addClassOf(E, IsOnDevice ? Reached : Used);
      if (const auto *Lambda = dyn_cast<LambdaExpr>(E);
          Lambda && runsOnHost(&Function))
        addOperator(*Lambda->getCallOperator());
      if (leavesView(E))
        for (const Stmt *Argument : E->children())
          addClassOf(dyn_cast_or_null<Expr>(Argument), HandedOver);
    });
  }

  /// Whether it calls code that may launch a kernel and that no check reads.
  static bool leavesView(const Expr *E) {
    const auto *Call = dyn_cast<CallExpr>(E);
    if (!Call)
      return isa<RecoveryExpr>(E);
    const FunctionDecl *Callee = Call->getDirectCallee();
    return Callee && isLibrary(Callee) && namespaceOf(Callee) != "std";
  }

  llvm::MapVector<SourceLocation, const CXXMethodDecl *> Operators;
  Classes Reached, Used, HandedOver;
};

} // namespace

std::vector<Callable> deviceCallables(Program &P, Locator &Places) {
  return Survey(P).callables(Places);
}

} // namespace cudalint
