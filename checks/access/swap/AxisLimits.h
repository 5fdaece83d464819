#ifndef CUDALINT_CHECKS_ACCESS_SWAP_AXISLIMITS_H
#define CUDALINT_CHECKS_ACCESS_SWAP_AXISLIMITS_H

#include "checks/rewrite/legality/Target.h"

namespace cudalint {

/// Lanes that walk along an axis mostly idle where the data is narrow along it.
/// Gives the tests, for the top of the kernel, that it is a warp wide or more.
/// There is no need of any where the data is as wide as along x. Nothing if
/// they cannot be written, or would fail for a launch in view.
std::optional<std::vector<std::string>> spellWidthTests(const Target &Wanted,
                                                        unsigned Axis);

} // namespace cudalint

#endif
