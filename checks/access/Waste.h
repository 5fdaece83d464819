#ifndef CUDALINT_CHECKS_ACCESS_WASTE_H
#define CUDALINT_CHECKS_ACCESS_WASTE_H

#include "checks/analysis/warp/Prediction.h"
#include "checks/check/Check.h"

namespace cudalint {

CheckFamily accessFamily();

/// Why an access wastes sectors. Each kind has a check of its own.
enum class WasteKind : uint8_t { Strided, Float3, ArrayOfStructs, Indirect };

struct Waste {
  WasteKind Kind;
  /// Completes "each warp reads 32 sectors where 4 would do: ...".
  std::string Cause;
};

/// The kind and cause of a prediction that wastes sectors.
Waste diagnose(const Prediction &Wasteful, const LaunchConfig &Launched,
               Arena &Shared);

/// The findings of one kind. Accesses of one function that share a cause make
/// one finding. An access counts from `Threshold` times its ideal sectors.
std::vector<Finding> findWaste(Program &P, WasteKind Kind, double Threshold);

} // namespace cudalint

#endif
