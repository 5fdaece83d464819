// The declarations of a conversion that other files can use. Each unit converts
// what it sees of them, and tells of those that it came upon in turn.

#include "checks/access/structs/SoaConversion.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/summary/Linkage.h"

using namespace clang;

namespace cudalint {

/// The same in all units.
static std::string identify(const DeclaratorDecl *Variable) {
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  if (!Parameter)
    return symbolOf(Variable).Usr;
  return symbolOf(cast<FunctionDecl>(Parameter->getDeclContext())).Usr + "#" +
         std::to_string(Parameter->getFunctionScopeIndex());
}

bool SoaConversion::share(const DeclaratorDecl *Variable, bool IsDefinedHere) {
  // A file may use a `void *` without the header that has the struct.
  if (Extent != Project || typeOf(Variable)->isVoidPointerType())
    return false;
  const std::string Id = identify(Variable);
  if (!llvm::is_contained(Shared.Declarations, Id)) {
    Shared.Declarations.push_back(Id);
    const NamedDecl *Named =
        isa<ParmVarDecl>(Variable)
            ? cast<FunctionDecl>(Variable->getDeclContext())
            : Variable;
    // A call of an operator has no word of its own.
    Shared.Names.push_back(Named->getIdentifier() ? Named->getName().str()
                                                  : "");
  }
  if (IsDefinedHere)
    Shared.Defined.push_back(Id);
  return true;
}

void SoaConversion::resume(const SharedChange &Change) {
  Arrays.adopt(Change.Members);
  const auto Consider = [&](const DeclaratorDecl *Variable) {
    if (isPointerToElement(typeOf(Variable)) &&
        llvm::is_contained(Change.Declarations,
                           identify(Mentions::asWritten(Variable))))
      convert(Variable);
  };
  for (const ValueDecl *Named : Code.named()) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Named))
      llvm::for_each(Function->parameters(), Consider);
    if (isa<VarDecl, FieldDecl, FunctionDecl>(Named) &&
        !isa<ParmVarDecl>(Named))
      Consider(cast<DeclaratorDecl>(Named));
  }
}

} // namespace cudalint
