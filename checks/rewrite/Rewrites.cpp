#include "checks/rewrite/Rewrites.h"

namespace cudalint {

std::vector<RewriteResult> offerRewrites(const Target &Wanted) {
  if (Wanted.Wasteful.front()->State != Prediction::Predicted)
    return {Refusal{"any rewrite", "no order of the threads is known to suit "
                                   "addresses that cannot be predicted"}};
  return swapAxes(Wanted);
}

} // namespace cudalint
