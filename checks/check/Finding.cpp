#include "checks/check/Finding.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudalint {

Offers sortOut(std::vector<RewriteResult> Results) {
  Offers Made;
  for (RewriteResult &Result : Results)
    if (auto *Offered = std::get_if<Fix>(&Result))
      (Offered->Shared.Type.empty() ? Made.Fixes : Made.Unfinished)
          .push_back(std::move(*Offered));
    else
      Made.Refusals.push_back(std::get<Refusal>(std::move(Result)));
  return Made;
}

Offers Finding::offers(FixesWanted Wanted) const {
  if (!Rewrite || Wanted == FixesWanted::None)
    return {};
  const llvm::TimeTraceScope Timed("Rewrite", Message);
  return sortOut(Rewrite(Wanted));
}

} // namespace cudalint
