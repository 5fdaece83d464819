#ifndef CUDALINT_CHECKS_REWRITE_CALLERS_H
#define CUDALINT_CHECKS_REWRITE_CALLERS_H

#include "checks/analysis/KernelTrace.h"
#include "checks/analysis/Program.h"

namespace cudalint {

/// What holds for every launch that a kernel can have. That is nothing unless
/// all launches are in view, with all that leads to them.
class Callers {
public:
  static constexpr unsigned MostThreads = 1024;

  Callers(Program &Unit, const Kernel &Subject);

  /// The block's shape, if it is the same in every launch and every build.
  std::optional<std::array<unsigned, 3>> block() const;
  /// The most threads that a block can have: by the launches, by
  /// `__launch_bounds__`, or else 1024. What a build may set does not count.
  unsigned maxThreads() const;
  /// Whether two bases of the kernel's addresses may be in one buffer.
  bool mayAlias(const Term *A, const Term *B) const;
  /// The bytes of shared memory that a rewrite may add to the kernel's own.
  int64_t sharedRoom() const;

private:
  Program &Unit;
  const Kernel &Subject;
  /// Of all instantiations. Empty unless they are all that there can be.
  std::vector<const Launch *> Launches;
};

} // namespace cudalint

#endif
