// Follows asynchronous downloads until something may have waited for them.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "checks/analysis/summary/Linkage.h"

using namespace clang;

namespace cudalint {

bool mayWait(const FunctionDecl *Function) {
  if (!Function || isExternal(Function))
    return true;
  if (!isLibrary(Function))
    return false;
  const std::string Name = nameOf(Function).lower();
  const auto Has = [&](StringRef Part) {
    return StringRef(Name).contains(Part);
  };
  // A library such as cuBLAS may wait for its own result.
  if (!isCudaApi(Function))
    return Function->getOverloadedOperator() == OO_Call ||
           Name.starts_with("cu") || Name.starts_with("npp") ||
           llvm::any_of(std::array{"sync", "wait", "query", "fence", "join"},
                        Has) ||
           llvm::is_contained({"thrust", "at", "c10"}, namespaceOf(Function));
  return !Has("async") &&
         llvm::none_of(
             std::array{"error", "eventrecord", "callconfiguration", "launch"},
             Has);
}

/// Destructors are not run, and one of the project's own may wait.
static bool hasScopeGuard(const CallPath *Path) {
  bool Found = false;
  for (; Path && Path->Function->hasBody(); Path = Path->Caller)
    forEach<Expr>(Path->Function->getBody(), [&](const Expr *E) {
      const CXXRecordDecl *Class = E->isPRValue() && !E->getType().isNull()
                                       ? E->getType()->getAsCXXRecordDecl()
                                       : nullptr;
      Found |= Class && Class->hasDefinition() &&
               Class->hasNonTrivialDestructor() && !isLibrary(Class);
    });
  return Found;
}

void HostTracer::noteDownload(const ApiCall &Made) {
  if (!Made.is(ApiKind::Copy) || !Made.Name.ends_with("Async") ||
      Made.Model->Pointers[0] != 0 ||
      Made.Arguments[1].Value->space() != Space::Global ||
      hasScopeGuard(Made.Path))
    return;
  const Term *Target = Made.Arguments[0].Value;
  // A copy to pageable memory returns when it is done.
  if (llvm::any_of(Result.HostBuffers, [&](const Allocation &Buffer) {
        const auto *Maker = dyn_cast<CallExpr>(Buffer.Site);
        return Buffer.Address == Target && Maker && Maker->getDirectCallee() &&
               isCudaApi(Maker->getDirectCallee());
      }))
    Downloads.push_back(
        {Made.Site, Target, Made.Arguments[Made.Model->Width].Value, Guard});
}

void HostTracer::onAccess(const Expr *Site, const Term *Address,
                          QualType /*Type*/, AccessKind /*Kind*/,
                          const Term * /*Value*/) {
  // A volatile read is a way to wait.
  if (Downloads.empty() || isDead() || !Site ||
      Site->getType().isVolatileQualified())
    return;
  const std::vector<const Term *> Tested = conjuncts(Guard);
  for (const Download &Running : Downloads) {
    if (Address != Running.Target && Address->Base != Running.Target)
      continue;
    // An element that a loop counts to is taken to lie in what is copied, if
    // that is the whole buffer.
    const bool IsCovered =
        Address == Running.Target ||
        llvm::any_of(Result.HostBuffers, [&](const Allocation &Buffer) {
          return Buffer.Address == Running.Target &&
                 Buffer.Bytes == Running.Bytes;
        });
    if (IsCovered &&
        llvm::all_of(conjuncts(Running.Guard), [&](const Term *Part) {
          return Part->is(Op::Constant) || llvm::is_contained(Tested, Part);
        }))
      Result.EarlyReads.push_back({Site, Top->Path, Running.Site});
  }
}

} // namespace cudalint
