#include "checks/pitch/BufferNames.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/warp/LaunchConfig.h"

using namespace clang;

namespace cudalint {

std::string pointerText(const Expr *E, const ASTContext &Context) {
  E = E->IgnoreParenCasts();
  const auto *AddressOf = dyn_cast<UnaryOperator>(E);
  const auto *Element = dyn_cast<ArraySubscriptExpr>(
      AddressOf ? AddressOf->getSubExpr()->IgnoreParens() : E);
  if (Element && (AddressOf || !E->getType()->isPointerType()))
    return pointerText(Element->getBase(), Context);
  if (const auto *Sum = dyn_cast<BinaryOperator>(E);
      Sum && (Sum->isAdditiveOp() || Sum->isCompoundAssignmentOp()))
    return pointerText(Sum->getRHS()->getType()->isPointerType()
                           ? Sum->getRHS()
                           : Sum->getLHS(),
                       Context);
  return isa<OpaqueValueExpr>(E) ? "" : textOf(E, Context);
}

bool BufferNames::hasOwnName(const Allocation &Buffer) const {
  for (const CallPath *Around = Path; Around; Around = Around->Caller)
    if (Around == Buffer.Path &&
        (Around == Path || !isa<CXXMethodDecl>(Around->Function)))
      return true;
  const auto *Allocates = dyn_cast<CallExpr>(Buffer.Site);
  if (!Allocates || Allocates->getNumArgs() == 0)
    return false;
  bool IsLocal = false, IsMember = false;
  forEachStatement(Allocates->getArg(0), [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    IsLocal |= Variable && Variable->hasLocalStorage();
    IsMember |= isa<CXXThisExpr>(S);
  });
  return !IsLocal &&
         (!IsMember ||
          llvm::count_if(Unit.host().Allocations, [&](const Allocation &Other) {
            return Other.Address->About->Name == Buffer.Address->About->Name;
          }) == 1);
}

std::string BufferNames::nameAtFault(const Allocation &Buffer) const {
  Pitches Host(Unit);
  if (Where.Subject && Where.From) {
    const KernelTrace &Trace = Unit.trace(*Where.Subject);
    Pitches View(Host, bind(Trace, *Where.From));
    if (Taken && Taken->Pointer->Base &&
        View.bufferOf(Taken->Pointer) == &Buffer)
      return Taken->Pointer->Base->About->Name;
    for (const auto &Symbols : Trace.Parameters)
      for (const Term *Symbol : Symbols)
        if (View.bufferOf(Symbol) == &Buffer)
          return Symbol->About->Name;
    return "";
  }
  if (Taken && Host.bufferOf(Taken->Pointer) == &Buffer)
    return pointerText(Taken->Site, Unit.context());
  std::string Name;
  const auto Read = [&](const Operand &Passed) {
    if (Name.empty() && Passed.Source &&
        (Passed.Value == Buffer.Address ||
         Host.bufferOf(Passed.Value) == &Buffer))
      Name = pointerText(Passed.Source, Unit.context());
  };
  if (Call)
    for (const ApiCall::Argument &Passed : Call->Arguments) {
      Read(Passed);
      llvm::for_each(llvm::make_second_range(Passed.Fields), Read);
    }
  return Name;
}

std::string BufferNames::operator()(const Allocation &Buffer) {
  for (const auto &[Known, Name] : Given)
    if (Known == &Buffer)
      return Name;
  const auto Give = [&](const std::string &Name) {
    const std::string Quoted = "'" + Name + "'";
    if (Name.empty() ||
        llvm::is_contained(llvm::make_second_range(Given), Quoted))
      return false;
    Given.emplace_back(&Buffer, Quoted);
    return true;
  };
  const std::string &Own = Buffer.Address->About->Name;
  if (!(hasOwnName(Buffer) && Give(Own)) && !Give(nameAtFault(Buffer)) &&
      !Give(Own))
    Given.emplace_back(&Buffer, Given.empty() ? "a buffer" : "another buffer");
  return Given.back().second;
}

} // namespace cudalint
