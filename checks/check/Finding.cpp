#include "checks/check/Finding.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudalint {

Offers Finding::offers(FixesWanted Wanted) const {
  Offers Made;
  if (!Rewrite || Wanted == FixesWanted::None)
    return Made;
  const llvm::TimeTraceScope Timed("Rewrite", Message);
  for (RewriteResult &Result : Rewrite(Wanted))
    if (auto *Offered = std::get_if<Fix>(&Result))
      Made.Fixes.push_back(std::move(*Offered));
    else
      Made.Refusals.push_back(std::get<Refusal>(std::move(Result)));
  return Made;
}

} // namespace cudalint
