#include "checks/analysis/summary/Summary.h"
#include "checks/analysis/cuda/Api.h"

namespace cudalint {

template <class T>
static const T *lookUp(const std::vector<T> &Sorted, llvm::StringRef Usr,
                       auto UsrOf) {
  const auto Found = llvm::partition_point(
      Sorted, [&](const T &Each) { return UsrOf(Each) < Usr; });
  return Found != Sorted.end() && UsrOf(*Found) == Usr ? &*Found : nullptr;
}

const Export *UnitSummary::exported(llvm::StringRef Usr) const {
  return lookUp(Exports, Usr, [](const Export &E) -> llvm::StringRef {
    return E.Body.Id.Usr;
  });
}

const External *UnitSummary::external(llvm::StringRef Usr) const {
  return lookUp(Externals, Usr,
                [](const External &E) -> llvm::StringRef { return E.Id.Usr; });
}

void UnitSummary::forEachPath(llvm::function_ref<void(std::string &)> Visit) {
  for (Export &Function : Exports) {
    Visit(Function.DeclaredIn);
    Visit(Function.Errors.LaunchedAt.File);
    for (SummaryStep &Step : Function.Body.Steps)
      Visit(Step.Site.File);
  }
  for (External &Function : Externals)
    Visit(Function.DeclaredIn);
  for (UnusedKernel &Kernel : UnusedKernels)
    Visit(Kernel.File);
}

const FunctionSummary *Imports::function(llvm::StringRef Usr) const {
  return lookUp(
      Functions, Usr,
      [](const FunctionSummary &F) -> llvm::StringRef { return F.Id.Usr; });
}

const ErrorEffect *Imports::effect(llvm::StringRef Usr) const {
  const Effect *Found = lookUp(
      Effects, Usr, [](const Effect &E) -> llvm::StringRef { return E.Usr; });
  return Found ? &Found->Errors : nullptr;
}

bool setsUp(const SummaryStep &Step) {
  return Step.Does == SummaryStep::Api &&
         apiFunction(Step.Callee.Name)->setsUp();
}

} // namespace cudalint
